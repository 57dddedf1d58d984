"""The files that a model reads, and copies of them that keep their places relative to each other."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from glob import escape
from itertools import pairwise
from pathlib import Path, PureWindowsPath

from pybridge.errors import ModelFileError
from pybridge.language.code import Code, Statement, flatten
from pybridge.language.model import Button, Chooser
from pybridge.language.tokens import tokenize

MAX_FILES = 10_000
MAX_BYTES = 2_000_000_000

_READERS = ("file-open", "file-exists?", "import-", "from-file", ":load", "bitmap:import")
WRITING = re.compile(r"file-(print|write|type|show|delete)|export-|:to-file|:save|:store", re.IGNORECASE)
"""Matches in the names of the primitives that change files, those of extensions too."""
_SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")


def is_reader(name: str) -> bool:
    return any(part in name for part in _READERS)


def _is_there(path: Path) -> bool:
    # A model's strings are mostly not file names, and some are too long to be one.
    return os.path.isfile(path)  # noqa: PTH113


@dataclass(frozen=True)
class Bundle:
    """A model, its includes and its data, as paths below one folder."""

    root: Path
    model: Path
    includes: list[Path]
    data: list[Path]
    absolute: list[str]
    """Files that the model names by an absolute path, which a copy still reads where they are."""

    def copy_to(self, folder: Path) -> Path:
        """Copy them all, and give the path of the model's copy."""
        for path in (self.model, *self.includes, *self.data):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.root / path, folder / path)
        return folder / self.model


def find_bundle(code: Code, commands: str = "", values: tuple[object, ...] = ()) -> Bundle:
    """`commands` and `values` are the study's own code and parameters, which may name files too."""
    model = code.model
    folder = Path(os.path.normpath(model.path.parent))
    includes = [folder / name for name in list(model.sources)[1:]]
    buttons = [widget.code for widget in model.widgets if isinstance(widget, Button)]
    tokens = [token for text in (*model.sources.values(), *buttons, commands) for token in tokenize(text)]
    choices = [value for widget in model.widgets if isinstance(widget, Chooser) for value in widget.choices]
    found = (*(token.value for token in tokens), *model.values.values(), *choices, *values)
    strings = [text for text in dict.fromkeys(text for text in found if isinstance(text, str)) if text]
    absolute = [text for text in strings if PureWindowsPath(text).anchor]
    relative = [text for text in strings if text not in absolute and "\0" not in text]

    data = [folder / text for text in relative if _is_there(folder / text)]
    if any(is_reader(token.name) for token in tokens):
        data += _limited(path for text in relative for path in _pieced_together(folder, text, relative))
    data += [path.with_suffix(part) for path in data if path.suffix == ".shp" for part in _SHAPEFILE_PARTS]
    data += _limited(path for name in model.extensions for path in (folder / name).glob("*.jar"))

    code_files = [Path(os.path.normpath(path)) for path in (model.path, *includes)]
    data = sorted({Path(os.path.normpath(path)) for path in data if _is_there(path)} - set(code_files))
    if sum(path.stat().st_size for path in data) > MAX_BYTES:
        raise ModelFileError(f"The files that the model names exceed the limit of {MAX_BYTES // 10**9} GB.")
    root = Path(os.path.commonpath([path.parent for path in (*code_files, *data)]))
    main, *included = (path.relative_to(root) for path in code_files)
    outside = [text for text in absolute if _is_there(Path(text))]
    return Bundle(root, main, included, [path.relative_to(root) for path in data], outside)


def _pieced_together(folder: Path, text: str, strings: list[str]) -> Iterator[Path]:
    """The files that a name such as `(word "maps/year-" n ".txt")` may mean, given its last piece."""
    suffix = text[text.rfind(".") :]
    if not (1 < len(suffix) <= 8 and suffix[0] == "." and suffix[1:].isalnum()) or _is_there(folder / text):
        return
    places = {"", *(other.rpartition("/")[0] or other for other in strings)}
    for place in (folder / place for place in places if os.path.isdir(folder / place)):  # noqa: PTH112
        yield from place.glob("*" + escape(text.rpartition("/")[2]))


def _limited(paths: Iterator[Path]) -> list[Path]:
    found: set[Path] = set()
    for path in paths:
        found.add(path)
        if len(found) > MAX_FILES:
            raise ModelFileError(f"The model seems to read more than the limit of {MAX_FILES:,} files.")
    return sorted(found)


def _is_writer(name: str) -> bool:
    return WRITING.match(name, max(name.find(":"), 0)) is not None


def first_writer(statements: list[Statement]) -> Statement | None:
    return next((each for each in statements if _is_writer(each.head.name)), None)


def files_read(code: Code, statements: list[Statement]) -> Iterator[tuple[Statement, str]]:
    """Each file that these statements read by a name that is written out in full."""
    writes = first_writer(statements) is not None
    for statement in statements:
        items = (statement.head, *statement.arguments)
        for item, following in pairwise(items):
            name = flatten([following])[0].value
            optional = item.name == "file-exists?" or (item.name == "file-open" and writes)
            if is_reader(item.name) and isinstance(name, str) and not optional:
                yield statement, name
