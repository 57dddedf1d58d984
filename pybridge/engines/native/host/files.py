"""Files on disk, with Java's messages. `runtime.files` keeps track of them and does the reading."""

# Paths stay strings: `pathlib` would cost more than the system calls, and raises where Java reports false.
# ruff: noqa: PTH100, PTH102, PTH107, PTH110, PTH113, PTH117, PTH118, PTH123

import os
import re
from contextlib import suppress
from typing import Any, TextIO, cast

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.primitives import primitive, refusal, refused_when_reached
from pybridge.engines.native.records import List
from pybridge.errors import CompileError, RunError
from pybridge.language.literals import read_literal
from pybridge.language.tokens import Kind, tokenize

CHUNK = 2**16


class Disk:
    def __init__(self, engine: Host) -> None:
        self.directory = os.path.abspath(engine.model.path.parent)
        self.readers: dict[str, TextIO] = {}

    def close(self) -> None:
        for reader in self.readers.values():
            reader.close()


def _open(path: str) -> TextIO:
    return open(path, encoding="utf-8", errors="replace", newline="\n")


@host
def full_path(engine: Host, name: str) -> str:
    if "\0" in name:
        raise RunError("Invalid file path")
    directory = engine.state(Disk).directory
    if os.path.isabs(name) or not directory:
        return os.path.abspath(name)
    return os.path.realpath(os.path.join(directory, name))


@host
def change_directory(engine: Host, name: str) -> None:
    disk = engine.state(Disk)
    disk.directory = name and os.path.join(disk.directory or os.sep, name)


@host
def exists(engine: Host, path: str) -> bool:
    return os.path.exists(path)


@host
def delete(engine: Host, path: str) -> None:
    if not os.path.exists(path):
        raise RunError("You cannot delete a non-existent file.")
    if not os.access(path, os.W_OK):
        raise RunError("Modification to this file is denied.")
    if not os.path.isfile(path):
        raise RunError("You can only delete files.")
    try:
        os.remove(path)
    except OSError:
        raise RunError("Deletion failed.") from None


@primitive("__mkdir")
@host
def make_directory(engine: Host, name: str) -> None:
    with suppress(OSError, ValueError):
        os.mkdir(os.path.join(engine.state(Disk).directory, name))


@host
def start_reading(engine: Host, path: str) -> bool:
    try:
        engine.state(Disk).readers[path] = _open(path)
    except OSError:
        return False
    return True


@host
def next_chunk(engine: Host, path: str) -> str:
    reader = engine.state(Disk).readers[path]
    try:
        return reader.read(CHUNK) + reader.readline()
    except OSError as error:
        raise RunError(str(error.strerror)) from None


@host
def stop_reading(engine: Host, path: str) -> None:
    engine.state(Disk).readers.pop(path).close()


@host
def read_whole(engine: Host, path: str) -> str | None:
    try:
        with _open(path) as reader:
            return reader.read()
    except OSError:
        return None


@host
def describe_position(engine: Host, path: str, position: int) -> str:
    """NetLogo blames the next line if nothing but a line end follows the position."""
    with _open(path) as stream:
        # Java counts a character beyond the basic plane as two.
        text = re.sub("[\U00010000-\U0010ffff]", "??", stream.read())
    for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", text), 1):
        if line.end() >= position:
            column = position - line.start()
            if column >= len(line[1]) and line.end() < len(text):
                number, column = number + 1, 0
            return f"(line number {number}, character {column + 1})"
    return ""


@host
def read_word(engine: Host, word: str) -> List | str:
    """One token's value in a list, or else what is wrong with it."""
    first = tokenize(word)[0]
    try:
        return first.name if first.kind is Kind.BAD else cast(Any, [read_literal(word)])
    except CompileError as error:
        return error.message


@primitive("export-all-plots", "export-interface", "export-output", "export-plot", "export-view")
@primitive("export-world", "import-world")
@refused_when_reached
@host
def refuse(engine: Host, *names: str) -> None:
    raise refusal(engine.primitive_name)
