"""The file primitives. Text is read and written in large pieces."""

from typing import cast

from pybridge.engines.native.host import files as disk
from pybridge.engines.native.kernel.api import Record, at, export, null, size_of, static
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, Table, Value
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.drafts import Draft, add_unit, cut_draft, new_draft
from pybridge.engines.native.runtime.entries import new_table, place_of, put
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.printing import add_printed, caption
from pybridge.engines.native.runtime.reading import END, Reader, peek, read_literal, skip_blanks, take_line
from pybridge.engines.native.runtime.streams import not_written, start_writing, write_out
from pybridge.engines.native.runtime.strings import same_text

UNUSED, READING, WRITING = range(3)
FLUSH_AT = 2**15
REMEMBERED_NAMES = 1000


class File(Reader):
    """Nothing happens on disk until it is first read or written."""

    mode: int
    stream: int
    unwritten: Draft
    other: "File"


class Files(Record):
    current: File
    first: File
    """The open files are chained through `other`."""
    paths: Table
    """The full paths of recent names."""


files = static(Files)


def full_path(name: str) -> str:
    if not files.paths or len(files.paths) > 2 * REMEMBERED_NAMES:
        files.paths = new_table()
    if place_of(files.paths, name) < 0:
        put(files.paths, name, disk.full_path(name))
    return cast(str, files.paths[place_of(files.paths, name) + 1])


@primitive("set-current-directory")
def set_current_directory(name: str) -> None:
    disk.change_directory(name)
    files.paths = null(Table)


def open_at(path: str) -> File:
    file = files.first
    while file and not same_text(file.path, path):
        file = file.other
    return file


@primitive("file-open")
def file_open(name: str) -> None:
    path = full_path(name)
    files.current = open_at(path)
    if not files.current:
        file = at(File, allocate(size_of(File)))
        file.path, file.text, file.other = path, "", files.first
        files.first = files.current = file


def close(file: File) -> None:
    if file is files.first:
        files.first = file.other
    else:
        before = files.first
        while before.other is not file:
            before = before.other
        before.other = file.other
    files.current = null(File)
    if file.mode == READING:
        disk.stop_reading(file.path)
    elif file.mode == WRITING and not write_out(file.stream, file.unwritten.text, True):
        raise not_written(file.path)


@export
def save_unclosed() -> None:
    """A model that never closes its files still has all its output kept. It is the engine's last act."""
    file = files.first
    while file:
        if file.mode == WRITING:
            write_out(file.stream, file.unwritten.text, True)
        file = file.other


@primitive("file-close")
def file_close() -> None:
    if files.current:
        close(files.current)


@primitive("file-close-all")
def file_close_all() -> None:
    while files.first:
        close(files.first)


@primitive("file-flush")
def file_flush() -> None:
    file = files.current
    if file and file.mode == WRITING:
        written = write_out(file.stream, file.unwritten.text, False)
        cut_draft(file.unwritten, 0)
        if not written:
            raise not_written(file.path)


@primitive("file-exists?")
def file_exists(name: str) -> bool:
    return disk.exists(full_path(name))


@primitive("file-delete")
def file_delete(name: str) -> None:
    if open_at(full_path(name)):
        raise error("You need to close the file before deletion")
    disk.delete(full_path(name))


def current(mode: int) -> File:
    file = files.current
    if not file:
        raise error("No file has been opened.")
    if file.mode == UNUSED:
        if mode == WRITING:
            file.unwritten, file.stream = new_draft(), start_writing(file.path, True)
        if not (file.stream != 0 if mode == WRITING else disk.start_reading(file.path)):
            raise error(f"The file {file.path} cannot be found")
        file.mode, file.has_more = mode, True
    elif file.mode == READING != mode:
        raise error("You can only use READING primitives with this file")
    elif file.mode != mode:
        raise error("You can only use WRITING primitives with this file")
    return file


@primitive("file-at-end?")
def file_at_end() -> bool:
    return peek(current(READING)) == END


def unfinished() -> File:
    if file_at_end():
        raise error("The end of file has been reached")
    return files.current


@primitive("file-read")
def file_read() -> Value:
    file = unfinished()
    start = file.passed + file.position
    value = read_literal(file)
    problem = file.problem
    if isinstance(problem, str):
        close(file)
        raise error(f"{problem} {disk.describe_position(file.path, start)}")
    skip_blanks(file)
    return value


@primitive("file-read-line")
def file_read_line() -> str:
    return take_line(unfinished())


@primitive("file-read-characters")
def file_read_characters(count: int) -> str:
    file, draft = unfinished(), new_draft()
    while len(draft.text) < count and peek(file) != END:
        add_unit(draft, peek(file))
        file.position += 1
    return draft.text


def write(before: str, value: Value, readable: bool, after: str) -> None:
    draft = current(WRITING).unwritten
    add_printed(draft, before, value, readable, after)
    if len(draft.text) > FLUSH_AT:
        file_flush()


@primitive("file-print")
def file_print(value: Value) -> None:
    write("", value, False, "\n")


@primitive("file-type")
def file_type(value: Value) -> None:
    write("", value, False, "")


@primitive("file-write")
def file_write(value: Value) -> None:
    write(" ", value, True, "")


@primitive("file-show")
def file_show(me: Agent | None, value: Value) -> None:
    write(caption(me), value, True, "\n")
