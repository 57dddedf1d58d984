"""A study as data: its settings and its files, to be kept with a run or sent to another machine."""

import inspect
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from evolution.study import BUDGETS, Study
from pybridge.functions import split_reference
from pybridge.language.data_files import MAX_BYTES, WRITING
from pybridge.studies import StudyError
from pybridge.study_files import model_files

_QUOTED = re.compile(r"""["']([^"'\n\0]{1,200})["']""")
_IMPORTED = re.compile(r"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class StudyBundle:
    """All paths are relative to `root`, with forward slashes."""

    root: Path
    settings: dict[str, Any]
    """As JSON. An objective that is a Python object is left out."""
    model_text: str
    files: list[str]
    """Beside the model."""
    fingerprints: dict[str, str]
    """Of what must not change. A file that code names and may write is left out."""

    def copy_to(self, folder: Path) -> None:
        for name in (self.settings["model"], *self.files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / self.settings["model"]).write_text(self.model_text, encoding="utf-8")
        for name in self.files:
            shutil.copyfile(self.root / name, folder / name)


def bundle_study(study: Study) -> StudyBundle:
    model, objective = study.netlogo_model, study.objective
    model_path = _plain(model.path)
    watched = {_plain(model.path.parent / name) for name in list(model.sources)[1:]}
    listed = {path for pattern in study.files for path in _matches(study.folder, pattern)}
    watched |= listed
    if objective.observations:
        watched.add(_plain(study.folder / objective.observations))
    found = model_files(study)
    named = {_plain(found.root / path) for path in found.data}
    if not any(WRITING.search(code) for code in (*model.sources.values(), study.setup, study.go)):
        watched |= named
    if isinstance(objective.function, str):
        python = _python_files(study.folder / split_reference(objective.function)[0])
        watched |= {path for path in python if path.suffix == ".py"}
        named |= python
    paths = sorted((watched | named) - {model_path})
    if sum(path.stat().st_size for path in paths) > MAX_BYTES:
        raise StudyError(f"The study's files exceed the limit of {MAX_BYTES // 10**9} GB.")
    root = Path(os.path.commonpath([path.parent for path in (model_path, *paths)]))

    def relative(path: Path) -> str:
        return _plain(path).relative_to(root).as_posix()

    settings = _settings(study)
    settings.update(model=relative(model_path), files=sorted(map(relative, listed)))
    fingerprints = {relative(path): _digest(path) for path in sorted(watched - {model_path})}
    fingerprints[relative(model_path)] = sha256(model.text.encode()).hexdigest()
    if objective.observations:
        settings["objective"]["observations"] = relative(study.folder / objective.observations)
    elif isinstance(objective.function, str):
        file, name = split_reference(objective.function)
        settings["objective"]["function"] = f"{relative(study.folder / file)}:{name}"
    elif objective.function is not None:
        fingerprints["the objective function"] = _function_digest(objective.function)
    return StudyBundle(root, settings, model.text, [*map(relative, paths)], fingerprints)


def _settings(study: Study) -> dict[str, Any]:
    left_out: Any = {"folder": True, "model": True, "learning": True, "objective": {"function"}}
    return study.model_dump(mode="json", exclude=left_out)


def with_defaults(settings: dict[str, Any]) -> dict[str, Any]:
    """Stored settings, with the default of each that did not exist when they were stored."""
    filled = _settings(restore_study(settings, Path(), id))
    return settings | filled | {"objective": settings["objective"] | filled["objective"]}


def restore_study(settings: dict[str, Any], folder: Path, function: Callable[..., Any] | None) -> Study:
    """The study that a bundle's settings describe, with its files in `folder`."""
    objective = settings["objective"]
    if "function" not in objective and not objective["observations"]:
        objective = objective | {"function": function}
    return Study(**settings | {"objective": objective, "folder": folder})


def differences(old: dict[str, Any], new: dict[str, Any], path: str = "") -> list[str]:
    """The settings that would change a search's course. Files are compared by their fingerprints."""
    found = []
    for key in dict.fromkeys([*old, *new]):
        name, before, now = path + key, old.get(key), new.get(key)
        if name in ("name", "description", "files", *(f"search.{budget}" for budget in BUDGETS)):
            continue
        if isinstance(before, dict) and isinstance(now, dict):
            found += differences(before, now, f"{name}.")
        elif before != now:
            found.append(f"{name} was {_shown(before)} and is now {_shown(now)}")
    return found


def _shown(value: object) -> str:
    if isinstance(value, dict) and "value" in value:
        value = value["value"]
    return "not set" if value is None else f"{value!r:.80}"


def _plain(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _matches(folder: Path, pattern: str) -> set[Path]:
    exact = folder / pattern
    found = [exact] if exact.exists() or Path(pattern).is_absolute() else list(folder.glob(pattern))
    files = {_plain(file) for path in found for file in (path, *path.rglob("*")) if file.is_file()}
    if not files:
        raise StudyError(f'files: nothing in {folder} matches "{pattern}".')
    return files


def _python_files(file: Path) -> set[Path]:
    """The file, the modules beside it that it imports, and the files beside it that these name."""
    found = [_plain(file)]
    for path in found:
        if path.suffix == ".py":
            text = path.read_text(encoding="utf-8", errors="replace")
            names = [*_QUOTED.findall(text), *(f"{module}.py" for module in _IMPORTED.findall(text))]
            beside = (_plain(path.parent / name) for name in dict.fromkeys(names) if not Path(name).anchor)
            found += [each for each in beside if os.path.isfile(each) and each not in found]  # noqa: PTH113
    return set(found)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _function_digest(function: Callable[..., Any]) -> str:
    """Of what its code holds. A change that this misses shows when a stored evaluation is repeated."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    constants = [each for each in code.co_consts if isinstance(each, int | float | str)] if code else []
    return sha256(repr((code and code.co_names, constants)).encode()).hexdigest()
