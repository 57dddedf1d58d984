"""The whole runtime: importing this module registers every primitive, and `objects` compiles them."""

import hashlib
import importlib
import io
import logging
import pkgutil
import zipfile
from functools import cache, partial
from pathlib import Path
from types import ModuleType

from pybridge import language
from pybridge.engines.native import host, llvm, runtime
from pybridge.engines.native.cache import cached
from pybridge.engines.native.kernel.image import translate


def _modules(package: ModuleType) -> list[ModuleType]:
    names = sorted(found.name for found in pkgutil.iter_modules(package.__path__))
    return [importlib.import_module(f"{package.__name__}.{name}") for name in names]


RUNTIME = _modules(runtime)
_modules(host)
# Read now, so that it describes the code that was imported.
_SOURCE = hashlib.sha256(
    b"".join(
        path.read_bytes()
        for folder in (Path(__file__).parent, Path(language.__file__).parent)
        for path in sorted([*folder.glob("**/*.py"), *folder.glob("*.txt")])
    )
).hexdigest()


def version() -> str:
    """Changes whenever the same NetLogo code might give other machine code."""
    return llvm.fingerprint() + _SOURCE


def compile_cached(ir: str, effort: llvm.Effort) -> bytes:
    return cached(f"{llvm.fingerprint()} {effort} {ir}", partial(llvm.compile_ir, ir, effort))


@cache
def objects() -> list[bytes]:
    with zipfile.ZipFile(io.BytesIO(cached(version(), _build))) as archive:
        return [archive.read(name) for name in archive.namelist()]


def _build() -> bytes:
    logging.getLogger("pybridge").warning("Compiling the native engine, which is needed only once...")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, ir in enumerate(translate(RUNTIME)):
            archive.writestr(str(number), compile_cached(ir, "runtime"))
    return buffer.getvalue()
