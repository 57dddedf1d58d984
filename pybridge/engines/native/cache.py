"""Compiled code on disk, named by a hash of all that it was made from.

The cache only saves time: a file that is missing, damaged or cannot be written is compiled again.
"""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pybridge.folders import cache_root

MOST_BYTES = 200_000_000
_DIGEST = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return cache_root() / "native"


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    path = cache_folder() / hashlib.sha256(key.encode()).hexdigest()
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:_DIGEST] == _checksum(path, stored[_DIGEST:]):
            with suppress(OSError):
                path.touch()
            return stored[_DIGEST:]
    data = make()
    with suppress(OSError):
        _store(path, _checksum(path, data) + data)
    return data


def _checksum(path: Path, data: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + data).digest()


def _store(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(data)
    Path(file.name).replace(path)
    total = 0
    for status, entry in sorted(
        ((each.stat(), each) for each in path.parent.iterdir()), key=lambda pair: -pair[0].st_mtime
    ):
        total += status.st_size
        if total > MOST_BYTES:
            entry.unlink()
