"""The Python functions that a study file names as "file.py:name"."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from runpy import run_path
from typing import Any

from pybridge.spelling import suggestion
from pybridge.studies import StudyError


def split_reference(reference: str) -> tuple[str, str]:
    """The file and the name in "file.py:name"."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py"):
        raise StudyError(f'A study names a function as "file.py:name", not as "{reference}".')
    return file, name


def import_function(folder: Path, reference: str) -> Callable[..., Any]:
    file, name = split_reference(reference)
    path = folder / file
    if not path.is_file():
        raise StudyError(f"The study's file {path} does not exist.")
    sys.path.append(str(path.parent))
    try:
        names = run_path(str(path))
    except Exception as error:
        raise StudyError(f"{path} raised {describe(error, path)}") from error
    finally:
        sys.path.remove(str(path.parent))
    functions: dict[str, Callable[..., Any]] = {key: item for key, item in names.items() if callable(item)}
    if name not in functions:
        raise StudyError(f'{path} defines no function "{name}". {suggestion(name, functions)}')
    return functions[name]


def describe(error: Exception, source: Callable[..., Any] | Path) -> str:
    """The error, with the last line of the user's own file that it passed through."""
    code = getattr(source, "__code__", None)
    file = code.co_filename if code else str(source)
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return f"{type(error).__name__}: {error}" + (f" ({Path(file).name}, line {lines[-1]})" if lines else "")
