"""Tables to and from JSON, as the table extension's Gson does it.

Gson also takes much that is not JSON, and gives `null`, which NetLogo cannot hold. Both are refused here.
"""

from pybridge.engines.native.host.files import read_whole
from pybridge.engines.native.kernel.api import address, at
from pybridge.engines.native.kernel.intrinsics import bits
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import List, MutableArray, Table, Value, Vector
from pybridge.engines.native.runtime.complaints import NAME, extension_error
from pybridge.engines.native.runtime.control import poll, unsupported
from pybridge.engines.native.runtime.decimals import LOWER_CASE, is_digit, parse_decimal, unit_at
from pybridge.engines.native.runtime.drafts import PLAIN_BELOW, Draft, add_text, add_unit, new_draft
from pybridge.engines.native.runtime.entries import new_table, place_of, places, put
from pybridge.engines.native.runtime.files import full_path
from pybridge.engines.native.runtime.printing import add_value
from pybridge.engines.native.runtime.reading import END, Reader, is_in_name, peek, reader_of, spells
from pybridge.engines.native.runtime.strings import find_unit, units
from pybridge.engines.native.runtime.vectors import new_list, push

ESCAPED, ESCAPE_LETTERS = '"\\\b\f\n\r\t', '"\\bfnrt'
UNSAFE_IN_HTML = "<>&='\u2028\u2029"
BLANKS = " \t\r\n"
HEX_DIGITS = "0123456789abcdef"
BYTE_ORDER_MARK = 0xFEFF


def not_json(reader: Reader) -> Exception:
    raise unsupported(
        f"On the native engine, {NAME:lower} reads only a strict JSON object with no null in it. "
        f"This text is not one, at character {reader.position + 1}."
    )


def upcoming(reader: Reader) -> int:
    while find_unit(BLANKS, peek(reader)) >= 0:
        reader.position += 1
    return peek(reader)


def accept(reader: Reader, unit: int) -> bool:
    found = upcoming(reader) == unit
    reader.position += found
    return found


def expect(reader: Reader, unit: int) -> None:
    if not accept(reader, unit):
        raise not_json(reader)


def take(reader: Reader) -> int:
    unit = peek(reader)
    if unit == END:
        raise not_json(reader)
    reader.position += 1
    return unit


def read_escape(reader: Reader) -> int:
    letter, code = take(reader), 0
    if find_unit(ESCAPE_LETTERS, letter) >= 0:
        return units(ESCAPED)[find_unit(ESCAPE_LETTERS, letter)]
    if letter == ord("/"):
        return letter
    for _ in range(4):
        unit = take(reader)
        digit = find_unit(HEX_DIGITS, unit if unit < ord("A") else unit | LOWER_CASE)
        if letter != ord("u") or digit < 0:
            raise not_json(reader)
        code = 16 * code + digit
    return code


def read_text(reader: Reader) -> str:
    expect(reader, ord('"'))
    draft, unit = new_draft(), take(reader)
    while unit != ord('"'):
        add_unit(draft, read_escape(reader) if unit == ord("\\") else unit)
        unit = take(reader)
    return draft.text


def read_object(reader: Reader, is_outermost: bool) -> Table:
    table = new_table()
    expect(reader, ord("{"))
    while not accept(reader, ord("}")):
        if len(table):
            expect(reader, ord(","))
        key = read_text(reader)
        if is_outermost and place_of(table, key) >= 0:
            raise not_json(reader)
        expect(reader, ord(":"))
        put(table, key, read_value(reader))
    return table


def read_value(reader: Reader) -> Value:
    poll()
    if upcoming(reader) == ord("{"):
        return read_object(reader, False)
    if peek(reader) == ord('"'):
        return read_text(reader)
    if not accept(reader, ord("[")):
        return read_bare(reader)
    items = new_list(0)
    while not accept(reader, ord("]")):
        if len(items):
            expect(reader, ord(","))
        push(items, read_value(reader))
    return items


def read_bare(reader: Reader) -> Value:
    text, start = reader.text, reader.position
    while is_in_name(peek(reader)):
        if peek(reader) == ord(".") and not is_digit(unit_at(text, reader.position + 1, len(text))):
            raise not_json(reader)
        reader.position += 1
    stop = reader.position
    if spells("true", text, start, stop) or spells("false", text, start, stop):
        return spells("true", text, start, stop)
    first, number = start + (unit_at(text, start, stop) == ord("-")), parse_decimal(text, start, stop)
    if number is None or not is_digit(units(text)[first]):
        raise not_json(reader)
    if units(text)[first] == ord("0") and is_digit(unit_at(text, first + 1, stop)):
        raise not_json(reader)
    return number


@primitive("table:from-json")
def from_json(text: str) -> Table:
    reader = reader_of(text)
    reader.position = int(peek(reader) == BYTE_ORDER_MARK)
    table = read_object(reader, True)
    if upcoming(reader) != END:
        raise not_json(reader)
    return table


@primitive("table:from-json-file")
def from_json_file(name: str) -> Table:
    text = read_whole(full_path(name))
    if text is None:
        raise extension_error(f"{name} does not exist.")
    return from_json(text)


def add_json_text(draft: Draft, text: str) -> None:
    add_unit(draft, ord('"'))
    for index in range(len(text)):
        unit = units(text)[index]
        if find_unit(ESCAPED, unit) >= 0:
            add_unit(draft, ord("\\"))
            add_unit(draft, units(ESCAPE_LETTERS)[find_unit(ESCAPED, unit)])
        elif unit < ord(" ") or find_unit(UNSAFE_IN_HTML, unit) >= 0:
            add_text(draft, "\\u")
            for shift in range(12, -1, -4):
                add_unit(draft, units(HEX_DIGITS)[unit >> shift & 15])
        else:
            add_unit(draft, unit)
    add_unit(draft, ord('"'))


def add_json_scalar(draft: Draft, value: Value) -> None:
    if not isinstance(value, float | bool):
        raise unsupported(f"The native engine cannot write {value} there as JSON.")
    if isinstance(value, bool) or int(value) != value:
        add_value(draft, value, False)
    elif abs(value) < PLAIN_BELOW:
        add_text(draft, "-" if bits(value) < 0 else "")
        add_value(draft, abs(value), False)
        add_text(draft, ".0")
    else:
        add_text(draft, f"{value:java}")


def add_json_items(draft: Draft, items: Vector) -> None:
    add_unit(draft, ord("["))
    for index in range(len(items)):
        add_text(draft, "," if index else "")
        add_json(draft, items[index])
    add_unit(draft, ord("]"))


def add_json_table(draft: Draft, table: Table) -> None:
    add_unit(draft, ord("{"))
    start = len(draft.text)
    for place in places(table):
        add_text(draft, "," if len(draft.text) > start else "")
        key = table[place]
        if isinstance(key, str):
            add_json_text(draft, key)
        else:
            add_unit(draft, ord('"'))
            add_json_scalar(draft, key)
            add_unit(draft, ord('"'))
        add_unit(draft, ord(":"))
        add_json(draft, table[place + 1])
    add_unit(draft, ord("}"))


def add_json(draft: Draft, value: Value) -> None:
    poll()
    if isinstance(value, str):
        add_json_text(draft, value)
    elif isinstance(value, Table):
        add_json_table(draft, value)
    elif isinstance(value, List | MutableArray):
        add_json_items(draft, at(Vector, address(value)))
    else:
        add_json_scalar(draft, value)


@primitive("table:to-json")
def to_json(table: Table) -> str:
    draft = new_draft()
    add_json_table(draft, table)
    return draft.text
