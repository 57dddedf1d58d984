"""A run's folder: taken by one search at a time, and resumed only by the study that began it."""

import platform
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from evolution.bundle import StudyBundle, differences, with_defaults
from evolution.store import DATABASE, STUDY_FOLDER, RunFolderError, Store
from evolution.study import BUDGETS
from evolution.trial import Trial
from pybridge import __version__

LOCK = "run.lock"
METHOD = 1
"""Raise this with any change to the course that a search takes from a seed, since resuming replays it."""
_ELSEWHERE = "To start a new search, choose another folder."


def new_folder(name: str) -> Path:
    """The first of runs/NAME-1, runs/NAME-2, ... that is free."""
    stem = re.sub(r"[^\w-]+", "-", name).strip("-") or "study"
    folders = (Path("runs", f"{stem}-{number}") for number in count(1))
    return next(folder for folder in folders if _is_free(folder))


def _is_free(folder: Path) -> bool:
    """Making it claims it, also against a search that starts at the same moment."""
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        return False
    return True


@contextmanager
def taken(folder: Path) -> Iterator[Store]:
    """The folder's store, for writing. The system frees the lock when the process ends in any way."""
    if folder.exists() and not folder.is_dir():
        raise RunFolderError(f"{folder} is a file. A run needs a folder.")
    if (folder / STUDY_FOLDER).exists() and not (folder / DATABASE).exists():
        raise RunFolderError(
            f"{folder} is not a run, and its `{STUDY_FOLDER}` would be overwritten. {_ELSEWHERE}"
        )
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise RunFolderError(
            f"Another search is running in {folder}. `top` and `report` can read it meanwhile."
        ) from None
    was_run = (folder / DATABASE).exists()
    try:
        with Store(folder, write=True) as store:
            yield store
    finally:
        try:
            if not was_run and not (folder / STUDY_FOLDER).exists():
                # Or the folder would pass for a run, and a `study` that is put there later be overwritten.
                (folder / DATABASE).unlink(missing_ok=True)
        finally:
            lock.release()


def refuse_changes(folder: Path, info: dict[str, Any], bundle: StudyBundle, seed: int) -> None:
    if info["method"] != METHOD:
        raise RunFolderError(
            f"{folder} was begun by pybridge {info['versions']['pybridge']}. Resume it with that."
        )
    changes = differences(with_defaults(info["study"]), bundle.settings)
    old, new = info["fingerprints"], bundle.fingerprints
    changes += [
        f"{name} has changed" for name in sorted(old.keys() | new.keys()) if old.get(name) != new.get(name)
    ]
    if seed != info["seed"]:
        changes.append(f"the seed was {info['seed']} and is now {seed}")
    if changes:
        raise RunFolderError(f"{folder} cannot be resumed, because {'; '.join(changes[:8])}. {_ELSEWHERE}")


def refuse_other_results(folder: Path, info: dict[str, Any], trial: Trial) -> None:
    """Allows for the last digits, in which NumPy's results differ between processors."""
    if not np.allclose(info["trial"], trial.fitnesses, rtol=1e-9, atol=0):
        raise RunFolderError(
            f"{folder} cannot go on, because the study gives other results than it did: its data, its "
            f"objective or NetLogo's version (then {info['engine_version']}) has changed. {_ELSEWHERE}"
        )


def is_finished(info: dict[str, Any], bundle: StudyBundle) -> bool:
    """Whether the stored search has ended, with the very budget that is asked for now."""
    return bool(info.get("finished")) and all(
        info["study"]["search"][budget] == bundle.settings["search"][budget] for budget in BUDGETS
    )


class OtherCourseError(Exception):
    """Replaying a stored search has bred other rules than it did then."""


@contextmanager
def replaying(folder: Path, store: Store, info: dict[str, Any]) -> Iterator[None]:
    """Refuses a search that leaves its stored course, as it may with other libraries, and restores `info`."""
    try:
        yield
    except OtherCourseError:
        store.set_info(**info)
        versions = ", ".join(f"{name} {number}" for name, number in info["versions"].items())
        raise RunFolderError(
            f"{folder} cannot be resumed, because its seed now leads to other rules. "
            f"It was begun with {versions}. {_ELSEWHERE}"
        ) from None


def begin(folder: Path, store: Store, bundle: StudyBundle, seed: int, trial: Trial) -> None:
    """Copy the study. The run exists once its `info` is committed."""
    shutil.rmtree(folder / STUDY_FOLDER, ignore_errors=True)
    bundle.copy_to(folder / STUDY_FOLDER)
    libraries = {name: version(name) for name in ("deap", "numpy", "llvmlite", "numba", "pynetlogo")}
    store.set_info(
        method=METHOD,
        seed=seed,
        study=bundle.settings,
        fingerprints=bundle.fingerprints,
        trial=trial.fitnesses,
        time_limit=trial.time_limit,
        engine=trial.engine,
        engine_version=trial.engine_version,
        versions={"pybridge": __version__, "python": platform.python_version(), **libraries},
        platform=platform.platform(),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        finished=False,
    )
