"""The csv extension, which reads and writes as Apache Commons CSV 1.0 does by default."""

import os

from pybridge.engines.native.host.files import read_whole
from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import List, Value
from pybridge.engines.native.runtime.complaints import NAME, extension_error
from pybridge.engines.native.runtime.control import FATAL_ERROR, fail, poll
from pybridge.engines.native.runtime.decimals import LOWER_CASE, is_digit
from pybridge.engines.native.runtime.drafts import Draft, add_text, add_unit, cut_draft, new_draft
from pybridge.engines.native.runtime.files import full_path
from pybridge.engines.native.runtime.printing import text_of
from pybridge.engines.native.runtime.reading import (
    END,
    Reader,
    ends_line,
    is_blank,
    peek,
    plain_value,
    reader_of,
    skip_line_end,
    take_line,
)
from pybridge.engines.native.runtime.streams import not_written, start_writing, write_out
from pybridge.engines.native.runtime.strings import slice_text, units
from pybridge.engines.native.runtime.vectors import list_of, new_list, push

QUOTE = ord('"')
LINE_END = os.linesep


@inline
def delimiter_in(*options: str) -> int:
    for option in options:
        return first_unit(option)
    return ord(",")


def first_unit(option: str) -> int:
    if not len(option) or ends_line(units(option)[0]) or units(option)[0] == QUOTE:
        raise fail(FATAL_ERROR, f"{NAME} cannot use {option!r} as a delimiter.")
    return units(option)[0]


@inline
def ends_cell(unit: int, delimiter: int) -> bool:
    return unit == delimiter or ends_line(unit) or unit == END


def cell_value(text: str, start: int, stop: int) -> Value:
    value = plain_value(text, start, stop)
    return slice_text(text, start, stop) if value is None else value


def malformed(reader: Reader, position: int, problem: str) -> Exception:
    """In NetLogo this is a Java exception, which `carefully` does not catch."""
    lines, number = reader_of(slice_text(reader.text, 0, position + 1)), 0
    while peek(lines) != END:
        take_line(lines)
        number += 1
    raise fail(FATAL_ERROR, f"{NAME} found {problem} on line {number}.")


def read_quoted(reader: Reader, delimiter: int) -> Value:
    start, draft = reader.position, new_draft()
    while True:
        reader.position += 1
        if peek(reader) == END:
            raise malformed(reader, start, "a quote that is never closed")
        if peek(reader) == QUOTE:
            reader.position += 1
            if peek(reader) != QUOTE:
                break
        add_unit(draft, peek(reader))
    while not ends_cell(peek(reader), delimiter):
        if not is_blank(peek(reader)):
            raise malformed(reader, reader.position, "text after a closing quote")
        reader.position += 1
    return cell_value(draft.text, 0, len(draft.text))


def read_row(reader: Reader, delimiter: int, expected: int) -> List:
    """With room for the expected number of cells, so that the rows of a large file waste none."""
    row, text = new_list(expected), reader.text
    row.count = 0
    while True:
        cell: Value = None
        if peek(reader) == QUOTE:
            cell = read_quoted(reader, delimiter)
        else:
            start, stop = reader.position, reader.position
            while stop < len(text) and not ends_cell(units(text)[stop], delimiter):
                stop += 1
            cell, reader.position = cell_value(text, start, stop), stop
        if len(row) < expected:
            row[len(row)] = cell
            row.count += 1
        else:
            push(row, cell)
        if peek(reader) != delimiter:
            return row
        reader.position += 1


def has_row(reader: Reader) -> bool:
    while ends_line(peek(reader)):
        skip_line_end(reader)
    return peek(reader) != END


def read_rows(text: str, delimiter: int) -> List:
    reader, rows, width = reader_of(text), new_list(0), 0
    while has_row(reader):
        poll()
        row = read_row(reader, delimiter, width)
        push(rows, row)
        width = len(row)
    return rows


def read_first_row(text: str, delimiter: int) -> List:
    reader = reader_of(text)
    return read_row(reader, delimiter, 0) if has_row(reader) else list_of("")


def read_file(name: str, delimiter: int) -> List:
    text = read_whole(full_path(name))
    if text is None:
        raise extension_error(f"Couldn't find file: {full_path(name)}")
    return read_rows(text, delimiter)


def needs_quotes(text: str, delimiter: int, is_first: bool) -> bool:
    if not len(text):
        return is_first
    first = units(text)[0]
    if is_first and not (is_digit(first) or ord("a") <= first | LOWER_CASE <= ord("z")):
        return True
    for index in range(len(text)):
        if units(text)[index] == QUOTE or ends_cell(units(text)[index], delimiter):
            return True
    return first <= ord("#") or units(text)[len(text) - 1] <= ord(" ")


def add_row(draft: Draft, row: List, delimiter: int) -> str:
    """Gives all the text so far."""
    poll()
    start = len(draft.text)
    for column in range(len(row)):
        if column:
            add_unit(draft, delimiter)
        text = text_of(row[column])
        if not needs_quotes(text, delimiter, column == 0):
            add_text(draft, text)
            continue
        add_unit(draft, QUOTE)
        for index in range(len(text)):
            if units(text)[index] == QUOTE:
                add_unit(draft, QUOTE)
            add_unit(draft, units(text)[index])
        add_unit(draft, QUOTE)
    # The row is trimmed, which loses empty last cells if the delimiter is a tab or a space.
    while len(draft.text) > start and units(draft.text)[len(draft.text) - 1] <= ord(" "):
        cut_draft(draft, len(draft.text) - 1)
    return draft.text


def not_a_row(row: Value) -> Exception:
    raise extension_error(f"Expected a list of lists, but {row} was one of the elements.")


def write_rows(rows: List, delimiter: int) -> str:
    draft = new_draft()
    for index in range(len(rows)):
        row = rows[index]
        if not isinstance(row, List):
            raise not_a_row(row)
        if index:
            add_unit(draft, ord("\n"))
        add_row(draft, row, delimiter)
    return draft.text


def write_file(name: str, rows: List, delimiter: int) -> None:
    """The rows before a mistake are written."""
    draft, count = new_draft(), 0
    for row in rows:
        if not isinstance(row, List):
            break
        add_row(draft, row, delimiter)
        add_text(draft, LINE_END)
        count += 1
    stream = start_writing(full_path(name), False)
    if not stream:
        raise extension_error(f"Couldn't create file: {full_path(name)}")
    if not write_out(stream, draft.text, True):
        raise not_written(full_path(name))
    if count < len(rows):
        raise not_a_row(rows[count])


@primitive("csv:from-row")
@inline
def from_row(text: str, *options: str) -> List:
    return read_first_row(text, delimiter_in(*options))


@primitive("csv:from-string")
@inline
def from_string(text: str, *options: str) -> List:
    return read_rows(text, delimiter_in(*options))


@primitive("csv:from-file")
@inline
def from_file(name: str, *options: str) -> List:
    return read_file(name, delimiter_in(*options))


@primitive("csv:to-row")
@inline
def to_row(row: List, *options: str) -> str:
    return add_row(new_draft(), row, delimiter_in(*options))


@primitive("csv:to-string")
@inline
def to_string(rows: List, *options: str) -> str:
    return write_rows(rows, delimiter_in(*options))


@primitive("csv:to-file")
@inline
def to_file(name: str, rows: List, *options: str) -> None:
    write_file(name, rows, delimiter_in(*options))
