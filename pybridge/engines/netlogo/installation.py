"""Find the NetLogo installations on this computer."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pybridge.errors import InstallationError
from pybridge.folders import data_folder

# Linux, macOS and Windows from 6.3 on; macOS before it; and the folder of the jars itself.
_JAR_FOLDERS = ("lib/app", "app", "Java", ".")
_JAR = re.compile(r"netlogo-(\d+)\.(\d+)\.(\d+)[\w.-]*\.jar")


@dataclass(frozen=True)
class Installation:
    home: Path
    jar: Path
    """The main jar, whose manifest lists the others."""
    number: tuple[int, ...]

    @property
    def version(self) -> str:
        return ".".join(map(str, self.number))

    @property
    def dialect(self) -> int:
        return self.number[0]

    def folder(self, name: str) -> Path:
        """`extensions`, `models` or `docs`, which stood beside the jars before 6.3."""
        beside_jars = self.jar.parent / name
        return beside_jars if beside_jars.is_dir() and not (self.home / name).is_dir() else self.home / name


def how_to_install(dialect: int = 6) -> str:
    command = "pybridge install-netlogo" + " --version 7" * (dialect == 7)
    return f"Install it from www.netlogo.org or with `{command}`, or set NETLOGO_HOME to its folder."


def read_installation(home: Path) -> Installation | None:
    """The NetLogo 6 or 7 in `home`, which may also be the folder of its jars."""
    for folder in _JAR_FOLDERS:
        for jar in sorted((home / folder).glob("netlogo-*.jar"), reverse=True):
            if (found := _JAR.fullmatch(jar.name)) and found[1] in ("6", "7"):
                if folder == "." and home.name in _JAR_FOLDERS:
                    home = home.parents[1] if home.parent.name == "lib" else home.parent
                return Installation(home, jar, tuple(map(int, found.groups())))
    return None


def search_folders() -> list[Path]:
    """The folders in which an installation's own folder is looked for."""
    home = Path.home()
    if sys.platform == "win32":
        variables = ("ProgramW6432", "ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA")
        system = [Path(os.environ[name]) for name in variables if name in os.environ]
    elif sys.platform == "darwin":
        system = [Path("/Applications"), home / "Applications"]
    else:
        system = [Path("/opt"), Path("/usr/local"), Path("/usr/share"), home / "opt", home / ".local/share"]
    return [data_folder(), *system, home]


def find_installations() -> list[Installation]:
    """Every installation in the usual places, newest first."""
    found = {each.jar.resolve(): each for folder in search_folders() for each in _installations_in(folder)}
    return sorted(found.values(), key=lambda each: each.number, reverse=True)


def _installations_in(folder: Path) -> Iterator[Installation]:
    for child in sorted(folder.glob("[Nn]et[Ll]ogo*")):
        if installation := read_installation(child):
            yield installation


def chosen_installation(home: str | os.PathLike[str] | None = None) -> Installation | None:
    """The installation that `home` or else NETLOGO_HOME names, if either is set."""
    given = home or os.environ.get("NETLOGO_HOME")
    if not given:
        return None
    path = Path(given).expanduser().absolute()
    installation = read_installation(path) or next(_installations_in(path), None)
    if installation is None:
        source = "The NetLogo home" if home else "NETLOGO_HOME"
        problem = "holds no NetLogo 6 or 7" if path.is_dir() else "is not a folder"
        raise InstallationError(
            f"{source} is {path}, which {problem}. It should be the folder that has app/netlogo-VERSION.jar "
            "in it (lib/app/ on Linux)."
        )
    return installation


def find_installation(dialect: int = 6, home: str | os.PathLike[str] | None = None) -> Installation:
    """The chosen installation, or else the newest one of `dialect`, or else the newest of all."""
    if chosen := chosen_installation(home):
        return chosen
    found = find_installations()
    if not found:
        raise InstallationError(f"NetLogo is not installed. {how_to_install(dialect)}")
    return next((each for each in found if each.dialect == dialect), found[0])
