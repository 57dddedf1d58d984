"""Reads literals from text or from a file, for `read-from-string` and `file-read`."""

from pybridge.engines.native.host.files import next_chunk, read_word
from pybridge.engines.native.kernel.api import Record, at, inline, size_of
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import List, Value
from pybridge.engines.native.runtime.control import error, poll, unsupported
from pybridge.engines.native.runtime.decimals import LOWER_CASE, is_digit, parse_number, unit_at
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.strings import find_unit, same_text, slice_text, units
from pybridge.engines.native.runtime.vectors import new_list, push

END = -1
NAME_MARKS = ".-_?=*!<>:#+/%$^'&"


class Reader(Record):
    text: str
    """Whole lines, so that no word or string is cut in two."""
    position: int
    passed: int
    """How many characters came before `text`."""
    has_more: bool
    """Whether the file at `path` may have more lines."""
    path: str
    problem: Value
    """The message of a mistake in the text, or else a number."""


def reader_of(text: str) -> Reader:
    reader = at(Reader, allocate(size_of(Reader)))
    reader.text = text
    return reader


@inline
def peek(reader: Reader) -> int:
    if reader.position < len(reader.text):
        return units(reader.text)[reader.position]
    return refill(reader)


def refill(reader: Reader) -> int:
    if not reader.has_more:
        return END
    reader.passed += len(reader.text)
    reader.text, reader.position = next_chunk(reader.path), 0
    reader.has_more = len(reader.text) > 0
    return units(reader.text)[0] if reader.has_more else END


def is_blank(unit: int) -> bool:
    """Java's `isWhitespace`."""
    if unit < 0x1680:
        return 9 <= unit <= 13 or 28 <= unit <= 32
    if 0x2000 <= unit <= 0x200A:
        return unit != 0x2007
    return unit == 0x1680 or 0x2028 <= unit <= 0x2029 or unit == 0x205F or unit == 0x3000


@inline
def ends_line(unit: int) -> bool:
    return unit == ord("\n") or unit == ord("\r")


def skip_blanks(reader: Reader) -> int:
    """Gives the character after them."""
    while is_blank(peek(reader)):
        reader.position += 1
    return peek(reader)


def take_line(reader: Reader) -> str:
    text, start, stop = reader.text, reader.position, reader.position
    while stop < len(text) and not ends_line(units(text)[stop]):
        stop += 1
    reader.position = stop
    skip_line_end(reader)
    return slice_text(text, start, stop)


def skip_line_end(reader: Reader) -> None:
    reader.position += unit_at(reader.text, reader.position, len(reader.text)) == ord("\r")
    reader.position += unit_at(reader.text, reader.position, len(reader.text)) == ord("\n")


@inline
def has_failed(reader: Reader) -> bool:
    return isinstance(reader.problem, str)


def give_up(reader: Reader, problem: str) -> Value:
    if not has_failed(reader):
        reader.problem = problem
    return None


def read_literal(reader: Reader) -> Value:
    """A mistake is left in `reader.problem`."""
    poll()
    while skip_blanks(reader) == ord(";"):
        take_line(reader)
    unit = peek(reader)
    if unit == ord("{"):
        raise unsupported("The native engine does not read agents or extensions' objects from text.")
    if unit == ord('"'):
        return read_string(reader)
    if unit != ord("[") and unit != ord("("):
        return read_atom(reader)
    reader.position += 1
    if unit == ord("["):
        return read_items(reader)
    value = read_literal(reader)
    if has_failed(reader) or skip_blanks(reader) == ord(")"):
        reader.position += not has_failed(reader)
        return value
    blame_next(reader, "Expected a closing parenthesis.")
    return None


def blame_next(reader: Reader, complaint: str) -> None:
    """If what comes next is not even a token, that is the complaint instead."""
    if peek(reader) == ord('"'):
        read_string(reader)
    elif peek(reader) != ord("["):
        read_atom(reader)
    problem = reader.problem
    if not isinstance(problem, str) or same_text(problem, "Expected a literal value."):
        reader.problem = complaint


def read_items(reader: Reader) -> Value:
    items = new_list(0)
    while not has_failed(reader) and skip_blanks(reader) != ord("]"):
        if peek(reader) == END:
            return give_up(reader, "No closing bracket for this open bracket.")
        push(items, read_literal(reader))
    reader.position += not has_failed(reader)
    return items


def read_string(reader: Reader) -> Value:
    text, start, escaped = reader.text, reader.position + 1, False
    stop = start
    while stop < len(text) and units(text)[stop] != ord('"') and units(text)[stop] != ord("\n"):
        escaped = escaped or units(text)[stop] == ord("\\")
        stop += 1 + (units(text)[stop] == ord("\\") and unit_at(text, stop + 1, len(text)) >= ord(" "))
    if unit_at(text, stop, len(text)) != ord('"'):
        return give_up(reader, "Closing double quote is missing")
    if escaped:
        return read_rare(reader, stop + 1)
    reader.position = stop + 1
    return slice_text(text, start, stop)


@inline
def is_in_name(unit: int) -> bool:
    """Letters beyond ASCII are left to `read_word`."""
    if is_digit(unit) or ord("a") <= unit | LOWER_CASE <= ord("z"):
        return True
    return unit > ord(" ") and is_mark(unit)


def is_mark(unit: int) -> bool:
    return find_unit(NAME_MARKS, unit) >= 0 or (unit >= 0xC0 and not is_blank(unit))


def spells(word: str, text: str, start: int, stop: int) -> bool:
    """Whether the range holds these lower-case letters, in either case."""
    if stop - start != len(word):
        return False
    index = 0
    while index < len(word) and units(text)[start + index] | LOWER_CASE == units(word)[index]:
        index += 1
    return index == len(word)


def plain_value(text: str, start: int, stop: int) -> float | bool | None:
    number = parse_number(text, start, stop)
    if number is not None:
        return number
    if spells("true", text, start, stop):
        return True
    return False if spells("false", text, start, stop) else None


def read_atom(reader: Reader) -> Value:
    text, start, stop = reader.text, reader.position, reader.position
    while stop < len(text) and is_in_name(units(text)[stop]):
        stop += 1
    value = plain_value(text, start, stop)
    if value is None:
        return read_rare(reader, min(max(stop, start + 1), len(text)))
    reader.position = stop
    return value


def read_rare(reader: Reader, stop: int) -> Value:
    outcome = read_word(slice_text(reader.text, reader.position, stop))
    if isinstance(outcome, List):
        reader.position = stop
        return outcome[0]
    return give_up(reader, outcome)


@primitive("read-from-string")
def read_from_string(text: str) -> Value:
    number = parse_number(text, 0, len(text))
    if number is not None:
        return number
    reader = reader_of(text)
    value = read_literal(reader)
    if not has_failed(reader) and skip_blanks(reader) != END:
        blame_next(reader, "Extra characters after literal.")
    problem = reader.problem
    if isinstance(problem, str):
        raise error(problem)
    return value
