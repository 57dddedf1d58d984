"""From IR to machine code in this process, through llvmlite."""

import ctypes
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Literal, TypeAlias

import llvmlite
import llvmlite.binding as binding
from llvmlite.binding.newpassmanagers import NewPassManager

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
        with binding.create_pass_builder(target, options) as builder:
            passes = builder.getModulePassManager()
            passes.run(module, builder)
            # Its own `close` frees nothing, since llvmlite lists the class that does second among its bases.
            NewPassManager._dispose(passes)
            passes.detach()


class Library:
    """Linked code, with symbols of its own.

    Each has its own JIT, because one that is shared keeps about 10 KB for every library that it has freed.
    """

    def __init__(self, objects: Iterable[bytes], imports: Mapping[str, int]) -> None:
        _processor()
        # The older linker may place one object's sections too far apart for them to reach each other.
        self._jit = binding.create_lljit_compiler(use_jit_link=True, suppress_errors=True)
        builder = binding.JITLibraryBuilder().add_current_process()
        for image in objects:
            builder.add_object_img(image)
        for name, address in imports.items():
            builder.import_symbol(name, address)
        # Dropping any of a library's trackers frees its code.
        self._trackers = {"": builder.link(self._jit, "library")}

    def __getitem__(self, symbol: str) -> int:
        if symbol not in self._trackers:
            self._trackers[symbol] = self._jit.lookup("library", symbol)
        return int(self._trackers[symbol][symbol])

    def close(self) -> None:
        for tracker in self._trackers.values():
            tracker.close()
        self._jit.close()


@cache
def system_functions() -> dict[str, int]:
    """What the runtime imports."""
    windows = sys.platform == "win32"
    c = ctypes.CDLL("msvcrt" if windows else None)
    functions = {"set_jump": c["_setjmp"], "long_jump": c["longjmp" if windows else "_longjmp"]}
    functions |= {"write_stream": c["fwrite"], "flush_stream": c["fflush"], "close_stream": c["fclose"]}
    functions["open_stream"] = c["_wfopen" if windows else "fopen"]
    # msvcrt's does not round correctly.
    functions["read_double"] = (ctypes.CDLL("ucrtbase") if windows else c)["strtod"]
    functions |= {name: ctypes.pythonapi[name] for name in _PYTHON_FUNCTIONS}
    return {name: ctypes.cast(function, ctypes.c_void_p).value or 0 for name, function in functions.items()}
