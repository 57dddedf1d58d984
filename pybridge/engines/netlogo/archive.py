"""Java's class-data archive, from which later starts map NetLogo's classes ready parsed and verified.

The first process lists the classes that it loads. Once it has opened a model, a second Java makes the archive
from that list while the model runs. Java checks the archive's checksum and jars, and ignores one that is bad.
"""

import hashlib
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import jpype

from pybridge.folders import cache_root

_KEPT = 6
"""Each NetLogo has an archive of about 35 MB in each Python environment, and a larger one for its window."""
_DUMP_SECONDS = 120
# NetLogo's own Java may have no `java` program, so the second Java is started by Python too.
_DUMP = "import jpype, sys; jpype.startJVM(*sys.argv[2:], jvmpath=sys.argv[1])"


class Archive:
    def __init__(self, java: Path, jars: Sequence[Path], gui: bool) -> None:
        self._java, self._jars = java, jars
        files = [
            (str(path), path.stat().st_size, path.stat().st_mtime_ns)
            for path in (java, *jars, Path(jpype.__file__))
        ]
        name = hashlib.sha256(repr((files, gui)).encode()).hexdigest()[:32]
        self._path = cache_root().absolute() / "netlogo" / f"{name}.jsa"
        self._claim: ExitStack | None = None

    def options(self) -> list[str]:
        """Java's options to use the archive, or else to list classes for it, unless another process does."""
        if not all(str(path).isascii() for path in (*self._jars, jpype.__file__)):
            return []  # JPype then loads the jars itself, and turns archives off.
        with suppress(OSError):  # The cache cannot be written, or the lock is taken.
            if not self._path.exists():
                from filelock import FileLock

                self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                claim = ExitStack()
                claim.enter_context(FileLock(self._path.with_suffix(".lock"), timeout=0, thread_local=False))
                self._claim = claim
                return [f"-XX:DumpLoadedClassList={self._path.with_suffix('.loaded')}"]
            if self._path.stat().st_size:
                return [f"-XX:SharedArchiveFile={self._path}", "-XX:+VerifySharedSpaces"]
        return []

    def complete(self) -> None:
        """Make the archive, if this process lists the classes for it. Python waits for it as it exits."""
        claim, self._claim = self._claim, None
        if claim:
            threading.Thread(target=self._dump, args=[claim], name="pybridge-archive", daemon=False).start()

    def _dump(self, claim: ExitStack) -> None:
        classes, draft = self._path.with_suffix(".classes"), self._path.with_suffix(".draft")
        options = [
            "-Xshare:dump",
            "-XX:+UseSerialGC",
            f"-XX:SharedClassListFile={classes}",
            f"-XX:SharedArchiveFile={draft}",
            f"-Djava.class.path={os.pathsep.join(map(str, self._jars))}",
        ]
        with claim, suppress(OSError, subprocess.TimeoutExpired):
            # Java still writes to its list, so the last line may be half done.
            classes.write_bytes(self._path.with_suffix(".loaded").read_bytes().rpartition(b"\n")[0] + b"\n")
            command = [sys.executable, "-P", "-c", _DUMP, str(self._java), *options]
            status = subprocess.run(command, capture_output=True, timeout=_DUMP_SECONDS).returncode
            if status == 0:
                draft.replace(self._path)
            elif status == 1:  # This Java refuses, which an empty archive records. Others were interrupted.
                self._path.touch()
            self._forget_old()

    def _forget_old(self) -> None:
        folder = self._path.parent
        for old in sorted(folder.glob("*.jsa"), key=lambda path: path.stat().st_mtime)[:-_KEPT]:
            for file in folder.glob(f"{old.stem}.*"):
                file.chmod(0o600)  # Java makes an archive read-only, and Windows then refuses to delete it.
                file.unlink()
