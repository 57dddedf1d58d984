"""The whole runtime: importing this module registers every primitive, and `objects` compiles them."""

import importlib
import io
import logging
import pkgutil
import zipfile
from functools import cache, partial
from pathlib import Path
from types import ModuleType

from pybridge.engines.native import host, llvm, runtime
from pybridge.engines.native.cache import cached
from pybridge.engines.native.kernel.image import translate
from pybridge.language.primitives import Type


def _modules(package: ModuleType) -> list[ModuleType]:
    names = sorted(found.name for found in pkgutil.iter_modules(package.__path__))
    return [importlib.import_module(f"{package.__name__}.{name}") for name in names]


RUNTIME = _modules(runtime)
_modules(host)
# Read now, so that the key describes the code that was imported. The runtime also holds `Type` masks.
_SOURCE = "".join(
    path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("**/*.py"))
) + repr(Type.__members__)


def compile_cached(ir: str, effort: llvm.Effort) -> bytes:
    return cached(f"{llvm.fingerprint()} {effort} {ir}", partial(llvm.compile_ir, ir, effort))


@cache
def objects() -> list[bytes]:
    with zipfile.ZipFile(io.BytesIO(cached(llvm.fingerprint() + _SOURCE, _build))) as archive:
        return [archive.read(name) for name in archive.namelist()]


def _build() -> bytes:
    logging.getLogger("pybridge").warning("Compiling the native engine, which is needed only once...")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, ir in enumerate(translate(RUNTIME)):
            archive.writestr(str(number), compile_cached(ir, "runtime"))
    return buffer.getvalue()
