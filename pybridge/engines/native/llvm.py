"""From IR to machine code in this process, through llvmlite."""

import ctypes
import itertools
import sys
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal, TypeAlias

import llvmlite
import llvmlite.binding as binding

# "quick" is for code without loops, where optimising takes longer than it saves.
Effort: TypeAlias = Literal["quick", "model", "runtime"]

_PYTHON_FUNCTIONS = ("PyEval_SaveThread", "PyEval_RestoreThread", "PyObject_CallNoArgs", "Py_DecRef")


@cache
def _processor() -> tuple[str, str]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def fingerprint() -> str:
    """Whatever, besides the IR, decides the machine code."""
    return " ".join([llvmlite.__version__, binding.get_process_triple(), *_processor()])


@cache
def _target(level: int) -> Any:
    cpu, features = _processor()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(cpu=cpu, features=features, opt=level, reloc="pic", codemodel="small")


def compile_ir(ir: str, effort: Effort) -> bytes:
    target = _target(0 if effort == "quick" else 2)
    # A context keeps every constant that it has seen, so each unit gets its own.
    with binding.create_context() as context, binding.parse_assembly(ir, context) as module:
        module.triple, module.data_layout = target.triple, str(target.target_data)
        module.verify()
        if effort != "quick":
            _optimise(module, target, effort)
        return bytes(target.emit_object(module))


def _optimise(module: Any, target: Any, effort: Effort) -> None:
    with binding.create_pipeline_tuning_options(speed_level=2) as options:
        options.loop_vectorization = options.loop_unrolling = options.loop_interleaving = effort == "runtime"
        options.slp_vectorization = False
        with (
            binding.create_pass_builder(target, options) as builder,
            builder.getModulePassManager() as passes,
        ):
            passes.run(module, builder)


class Library:
    """Linked code. It is freed with this object."""

    def __init__(self, tracker: Any) -> None:
        self._tracker = tracker
        self.name: str = tracker.name

    def __getitem__(self, symbol: str) -> int:
        return int(self._tracker[symbol])

    def close(self) -> None:
        self._tracker.close()


class Linker:
    """Each has symbols of its own, so that every engine has its own copy of the runtime's state."""

    def __init__(self) -> None:
        _processor()
        self._jit = binding.create_lljit_compiler(suppress_errors=True)
        self._names = itertools.count()

    def link(
        self, objects: Iterable[bytes], exports: Iterable[str], needs: Iterable[Library] = ()
    ) -> Library:
        builder = binding.JITLibraryBuilder()
        for image in objects:
            builder.add_object_img(image)
        libraries = list(needs)
        for library in libraries:
            builder.add_jit_library(library.name)
        for name, address in {} if libraries else _imports().items():
            builder.import_symbol(name, address)
        for symbol in exports:
            builder.export_symbol(symbol)
        return Library(builder.add_current_process().link(self._jit, f"library{next(self._names)}"))

    def close(self) -> None:
        self._jit.close()


@cache
def _imports() -> dict[str, int]:
    windows = sys.platform == "win32"
    c = ctypes.CDLL("msvcrt" if windows else None)
    functions = {"set_jump": c["_setjmp"], "long_jump": c["longjmp" if windows else "_longjmp"]}
    functions |= {name: ctypes.pythonapi[name] for name in _PYTHON_FUNCTIONS}
    return {name: ctypes.cast(function, ctypes.c_void_p).value or 0 for name, function in functions.items()}
