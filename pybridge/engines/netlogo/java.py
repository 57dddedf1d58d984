"""Choose the Java that runs an installation. A wrong one would end the process, so it is checked first."""

import os
import re
import struct
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pybridge.engines.netlogo.installation import Installation
from pybridge.errors import InstallationError

_RUNTIMES = (
    "lib/runtime",
    "runtime",
    "runtime/Contents/Home",
    "NetLogo*.app/Contents/runtime/Contents/Home",
    "JRE/Contents/Home",
)
_LIBRARY = {"win32": "jvm.dll", "darwin": "libjvm.dylib"}.get(sys.platform, "libjvm.so")
_LIBRARY_FOLDERS = ("lib/server", "bin/server", "lib/*/server", "jre/lib/*/server", "jre/bin/server")
_OLDEST_FOR_JPYPE = 11
# The processor's code in ELF, PE and Mach-O headers.
_PROCESSORS = {
    **dict.fromkeys((0x03, 0x14C, 0x07), "x86"),
    **dict.fromkeys((0x3E, 0x8664, 0x01000007), "x86-64"),
    **dict.fromkeys((0xB7, 0xAA64, 0x0100000C), "ARM64"),
}


@dataclass(frozen=True)
class Java:
    home: Path
    library: Path
    version: int | None
    processor: str | None


def find_java(installation: Installation) -> Java:
    """The installation's own Java if it suits, else that of JAVA_HOME, else the system's."""
    oldest, processor = _oldest_version(installation), _own_processor()
    problems = []
    for java in _candidates(installation):
        if java.processor and processor and java.processor != processor:
            problems.append(
                f"The Java in {java.home} is built for {java.processor}, and Python for {processor}."
            )
        elif java.version and java.version < oldest:
            problems.append(f"The Java in {java.home} is version {java.version}.")
        else:
            return java
    found = " ".join(dict.fromkeys(problems)) or "It has no Java of its own, and none was found elsewhere."
    wanted = f"Java {oldest} or later" + (f" for {processor}" if processor else "")
    raise InstallationError(
        f"NetLogo {installation.version} in {installation.home} needs {wanted}. {found} "
        "Install such a Java, and set JAVA_HOME to its folder."
    )


def _candidates(installation: Installation) -> Iterator[Java]:
    homes = [home for pattern in _RUNTIMES for home in installation.home.glob(pattern)]
    if java_home := os.environ.get("JAVA_HOME"):
        homes.append(Path(java_home).expanduser())
    for home in homes:
        for folder in _LIBRARY_FOLDERS:
            yield from map(_describe, home.glob(f"{folder}/{_LIBRARY}"))
    if library := _system_library():
        yield _describe(library)


def _system_library() -> Path | None:
    import jpype

    try:
        return Path(jpype.getDefaultJVMPath())
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError):
        return None


def _describe(library: Path) -> Java:
    for home in library.parents[:5]:
        if (home / "release").is_file():
            release = (home / "release").read_text(encoding="utf-8", errors="replace")
            found = re.search(r'^JAVA_VERSION="(?:1\.)?(\d+)', release, re.MULTILINE)
            return Java(home, library, int(found[1]) if found else None, _processor_of(library))
    return Java(library.parents[2], library, None, _processor_of(library))


def _processor_of(binary: Path) -> str | None:
    with binary.open("rb") as stream:
        header = stream.read(4096).ljust(4096, b"\0")
    if header.startswith(b"\x7fELF"):
        return _PROCESSORS.get(struct.unpack_from("<H", header, 18)[0])
    if header.startswith(b"MZ"):
        signature = struct.unpack_from("<I", header, 60)[0]
        return _PROCESSORS.get(struct.unpack_from("<H", header, min(signature + 4, 4094))[0])
    if header.startswith(b"\xcf\xfa\xed\xfe"):
        return _PROCESSORS.get(struct.unpack_from("<I", header, 4)[0])
    return None


def _own_processor() -> str | None:
    # Windows reports the computer's processor to an emulated Python, where other systems report Python's.
    name = sysconfig.get_platform() if sys.platform == "win32" else os.uname().machine
    names = {
        "x86-64": ("x86_64", "win-amd64"),
        "ARM64": ("arm64", "aarch64", "win-arm64"),
        "x86": ("i686", "win32"),
    }
    return next((processor for processor, aliases in names.items() if name in aliases), None)


def _oldest_version(installation: Installation) -> int:
    try:
        with zipfile.ZipFile(installation.jar) as jar:
            class_format = jar.read("org/nlogo/nvm/Context.class")[7]
    except (zipfile.BadZipFile, KeyError, OSError):
        raise InstallationError(f"{installation.jar} is damaged. Install NetLogo again.") from None
    return max(_OLDEST_FOR_JPYPE, class_format - 44)


def java_options(installation: Installation, gui: bool) -> list[str]:
    """The memory limit, and what NetLogo's own launchers pass."""
    heap = os.environ.get("PYBRIDGE_JAVA_HEAP", "2g")
    if not re.fullmatch(r"[1-9]\d*[gG]|[1-9]\d{2,}[mM]", heap):
        raise InstallationError(f"PYBRIDGE_JAVA_HEAP must be a size such as 500m or 8g, not {heap!r}.")
    options = [
        f"-Xmx{heap}",
        "-Dfile.encoding=UTF-8",
        f"-Djava.awt.headless={str(not gui).lower()}",
        # Else NetLogo goes online for these as it starts.
        *[f"-Dnetlogo.{news}.disabled=true" for news in ("libraries", "announcements")],
        *[f"-Dnetlogo.{name}.dir={installation.folder(name)}" for name in ("extensions", "models", "docs")],
    ]
    if not gui:  # Else parallel workers fight over the lock on NetLogo's preferences twice a minute.
        options.append("-Djava.util.prefs.syncInterval=2000000")
    packages = ("java.base/java.lang", "java.desktop/sun.awt", "java.desktop/sun.java2d")
    return options + [f"--add-exports={package}=ALL-UNNAMED" for package in packages]
