"""What `check` reports, and where in a study file a setting stands."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pybridge.errors import CodeError, Place, PybridgeError

_KEY = re.compile(r"""\s*(\[*)\s*((?:[\w\-. ]|"[^"]*"|'[^']*')+?)\s*[=\]]""")
_PART = re.compile(r"""[\w-]+|"[^"]*"|'[^']*'""")
_SETTING = re.compile(r"([\w\-?.]+): ")


@dataclass(frozen=True)
class Finding:
    severity: Literal["error", "warning"]
    """An error stops a search or spoils its result. A warning may be as the user intends."""
    message: str
    """The problem, and what to do about it."""
    place: Place | None = None

    def __str__(self) -> str:
        return f"{f'{self.place}: ' if self.place else ''}{self.severity}: {self.message}"


@dataclass
class Checked:
    """The outcome of `check`. What could not be reached because of an error is left empty."""

    findings: list[Finding] = field(default_factory=list)
    engine: str = ""
    """Which engine will run, and why."""
    agreement: str = ""
    """How the two engines compared, or why they were not run side by side."""
    seconds_per_run: float | None = None
    search_seconds: tuple[float, float] | None = None
    """The least and the most that the search should take. Racing decides where between them it ends."""
    workers: int | None = None

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]


class Findings:
    """Collects findings, each once."""

    def __init__(self, study_file: Path | None = None) -> None:
        self.checked = Checked()
        self.study_file = study_file
        self._lines = dict(_setting_lines(study_file)) if study_file else {}

    def setting(self, *keys: str) -> Place | None:
        """Where the setting stands in the study file, or else the nearest table around it."""
        path = tuple(key.lower() for key in keys)
        while self.study_file and path:
            lines = [line for known, line in self._lines.items() if known[: len(path)] == path]
            if lines:
                return Place(self.study_file.name, min(lines))
            path = path[:-1]
        return None

    def error(self, message: str, place: Place | None = None) -> None:
        self._add(Finding("error", message.strip(), place))

    def warn(self, message: str, place: Place | None = None) -> None:
        self._add(Finding("warning", message.strip(), place))

    def has_error_about(self, key: str) -> bool:
        return any(error.message.startswith(f"{key}: ") for error in self.checked.errors)

    def _add(self, finding: Finding) -> None:
        if finding not in self.checked.findings:
            self.checked.findings.append(finding)

    @contextmanager
    def catching(self, *keys: str) -> Iterator[None]:
        """Record an error and go on. Unless it has a place of its own, it belongs to this setting."""
        try:
            yield
        except CodeError as error:
            self.error(error.message, error.place or self.setting(*keys))
        except PybridgeError as error:
            for line in str(error).splitlines():
                self._add_line(line, keys)

    def _add_line(self, line: str, keys: tuple[str, ...]) -> None:
        if located := re.match(r"(.+?\.\w+), line (\d+)[,:]? (.*)", line):
            return self.error(located[3], Place(located[1], int(located[2])))
        named = _SETTING.match(line)
        path = (*keys, *named[1].split(".")) if named else keys
        path = path[1:] if path[:1] == path[1:2] else path
        return self.error(line, self.setting(*path, *re.findall(r'"([^"]*)"', line)[:1]))


def _setting_lines(path: Path) -> Iterator[tuple[tuple[str, ...], int]]:
    """The line of each table and key. TOML parsers do not keep them."""
    table: tuple[str, ...] = ()
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if found := _KEY.match(line[:300]):
            keys = tuple(part.strip("\"'").lower() for part in _PART.findall(found[2]))
            table = keys if found[1] else table
            yield (keys if found[1] else table + keys), number
