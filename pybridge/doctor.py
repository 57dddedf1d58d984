"""Find out what is installed, try each engine for real, and say how to mend what is wrong."""

import importlib.metadata
import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pybridge
from pybridge.engines.netlogo.installation import (
    Installation,
    chosen_installation,
    find_installations,
    how_to_install,
    search_folders,
)
from pybridge.engines.netlogo.java import find_java
from pybridge.errors import InstallationError, PybridgeError
from pybridge.folders import cache_root
from pybridge.language.model import model_from_code
from pybridge.shipped import FOLDER, shipped_models

_LIBRARIES = ("numpy", "pandas", "llvmlite", "pynetlogo", "jpype1", "deap", "scikit-learn")
_JAVA_OPTIONS = "JAVA_TOOL_OPTIONS"
_SELF_TEST_SECONDS = 300
_SELF_TEST = """
turtles-own [ wealth ]
to setup clear-all create-turtles 20 [ set wealth 10 ] reset-ticks end
to go
  ask turtles [ if wealth > 0 [ set wealth wealth - 1 ask one-of other turtles [ set wealth wealth + 1 ] ] ]
  tick
end
"""
# What NetLogo 6.4.0 and 7.0.4 report for the three reporters of `self_test`.
_EXPECTED = [200.0, 2243.0, 92257.0]


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "note", "problem"]
    subject: str
    text: str


def diagnose() -> Iterator[Finding]:
    """Yield each finding as it is made. A missing NetLogo is a note, since the native engine needs none."""
    system = f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    yield Finding("ok", "pybridge", f"{pybridge.__version__} on {system}")
    yield _libraries()
    yield Finding("ok", "models", f"{', '.join(shipped_models())} in {FOLDER}")
    yield _try("native engine", "native")
    yield _cache()
    try:
        chosen = chosen_installation()
    except InstallationError as error:
        yield Finding("problem", "NetLogo", str(error))
        return
    installations = [chosen] if chosen else find_installations()
    if not installations:
        places = ", ".join(map(str, search_folders()))
        needs = "It is needed for the GUI and for models that the native engine refuses."
        yield Finding("note", "NetLogo", f"None found in {places}. {needs} {how_to_install()}")
    for installation in installations:
        yield from _netlogo(installation)


def _libraries() -> Finding:
    try:
        found = [f"{name} {importlib.metadata.version(name)}" for name in _LIBRARIES]
    except importlib.metadata.PackageNotFoundError as error:
        return Finding("problem", "libraries", f"{error.name} is missing. Install netlogo-pybridge again.")
    return Finding("ok", "libraries", ", ".join(found))


def _cache() -> Finding:
    folder = cache_root()
    sizes = [file.stat().st_size for file in folder.rglob("*") if file.is_file()]
    if not sizes:
        return Finding(
            "note", "cache", f"{folder} is empty. Make it writable, or every start will compile anew."
        )
    return Finding("ok", "cache", f"{folder} holds {sum(sizes) / 1e6:.1f} MB, and may be deleted at any time")


def _netlogo(installation: Installation) -> Iterator[Finding]:
    name = f"NetLogo {installation.version}"
    extensions = sorted(path.name for path in (installation.folder("extensions") / ".bundled").glob("*/"))
    yield Finding("ok", name, f"{installation.home}; extensions: {', '.join(extensions) or 'none'}")
    try:
        java = find_java(installation)
    except InstallationError as error:
        yield Finding("problem", "Java", str(error))
        return
    yield Finding("ok", "Java", f"version {java.version or 'unknown'} in {java.home}")
    yield _try("netlogo engine", "netlogo", installation.home)


def _try(subject: str, engine: str, home: Path | str = "") -> Finding:
    """In a process of its own, because a process has one Java, and a broken one ends it."""
    command = [sys.executable, "-P", "-m", "pybridge.doctor", engine, str(home)]
    # Java's optimising compiler would not repay its time in so short a run.
    java = {_JAVA_OPTIONS: f"{os.environ.get(_JAVA_OPTIONS, '')} -XX:TieredStopAtLevel=1"}
    try:
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SELF_TEST_SECONDS,
            env=os.environ | java,
        )
    except subprocess.TimeoutExpired:
        return Finding("problem", subject, f"The self-test did not end within {_SELF_TEST_SECONDS} seconds.")
    if done.returncode == 0:
        return Finding("ok", subject, "the self-test gives NetLogo's exact numbers")
    lines = [line for line in (done.stdout + done.stderr).strip().splitlines() if _JAVA_OPTIONS not in line]
    last = " ".join(lines[-2:]) or f"exit code {done.returncode}."
    mend = "Install NetLogo again." if home else "Delete the cache, or install netlogo-pybridge again."
    return Finding("problem", subject, f"The self-test failed: {last} {mend}")


def self_test(engine: str, home: str | None = None) -> None:
    """Run a small seeded model, and raise `PybridgeError` unless it gives NetLogo's numbers."""
    reporters = ["sum [wealth] of turtles", "sum [who * wealth] of turtles", "random 1000000"]
    with pybridge.load(model_from_code(_SELF_TEST), engine, netlogo_home=home) as world:
        *_, (_, *found) = world.rows(ticks=50, reporters=reporters, seed=7)
    if found != _EXPECTED:
        raise PybridgeError(f"It reported {found} where NetLogo reports {_EXPECTED}.")


if __name__ == "__main__":
    try:
        self_test(*sys.argv[1:])
    except PybridgeError as failure:
        sys.exit(str(failure))
