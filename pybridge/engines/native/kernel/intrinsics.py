"""Operations that are single LLVM instructions, or calls into the C library and CPython."""

from collections.abc import Callable

from pybridge.engines.native.kernel.api import F, trait

# mypy: disable-error-code="empty-body"


def intrinsic(instruction: str, declaration: str = "") -> Callable[[F], F]:
    """The function stands for `instruction`, in which `{name}` is an input with its type."""
    return trait("intrinsic", (instruction, declaration))


@intrinsic("bitcast {x} to i64")
def bits(x: float) -> int: ...


@intrinsic("bitcast {pattern} to double")
def from_bits(pattern: int) -> float: ...


@intrinsic("call double @llvm.sqrt.f64({x})")
def sqrt(x: float) -> float: ...


@intrinsic("call double @llvm.floor.f64({x})")
def floor(x: float) -> float: ...


@intrinsic("call double @llvm.ceil.f64({x})")
def ceil(x: float) -> float: ...


@intrinsic("call double @llvm.rint.f64({x})")
def rint(x: float) -> float: ...


@intrinsic("lshr {x}, {places.ir}")
def shift_right(x: int, places: int) -> int:
    """Java's `>>>`."""


@intrinsic("urem {x}, {divisor.ir}")
def unsigned_remainder(x: int, divisor: int) -> int: ...


@intrinsic("call void @llvm.memmove.p0.p0.i64({target}, {source}, {size}, i1 false)")
def move_bytes(target: object, source: object, size: int) -> None:
    """`target` and `source` are records or arrays, and may overlap."""


@intrinsic("call void @llvm.memset.p0.i64({target}, i8 0, {size}, i1 false)")
def zero_bytes(target: object, size: int) -> None: ...


@intrinsic("call double @read_double({text}, {end})", "declare double @read_double(ptr, ptr)")
def read_double(text: object, end: object) -> float:
    """C's `strtod`."""


@intrinsic("call void @llvm.prefetch.p0({pointer}, i32 0, i32 3, i32 1)")
def prefetch(pointer: object) -> None: ...


@intrinsic("call i64 @open_stream({path}, {mode})", "declare i64 @open_stream(ptr, ptr)")
def open_stream(path: object, mode: object) -> int:
    """C's `fopen`, or `_wfopen` on Windows."""


@intrinsic(
    "call i64 @write_stream({data}, {size}, {count}, {stream})",
    "declare i64 @write_stream(ptr, i64, i64, i64)",
)
def write_stream(data: object, size: int, count: int, stream: int) -> int: ...


@intrinsic("call i1 @flush_stream({stream})", "declare i1 @flush_stream(i64)")
def flush_stream(stream: int) -> bool:
    """Whether it failed: the lowest bit of C's 0 or -1, as for the next."""


@intrinsic("call i1 @close_stream({stream})", "declare i1 @close_stream(i64)")
def close_stream(stream: int) -> bool: ...


@intrinsic("load volatile i64, {pointer}")
def read_shared(pointer: object) -> int:
    """The first word of a record, which another thread may write."""


@intrinsic("store volatile {pointer}, {cell}")
def keep_until_here(pointer: object, cell: object) -> None:
    """A use that LLVM cannot remove, so that the collector finds the pointer until now."""


@intrinsic("call void @llvm.eh.unwind.init()")
def spill_registers() -> None:
    """Make the calling function save every register that its callers keep values in."""


# The null second input asks Windows not to unwind the stack. Other systems ignore it.
@intrinsic(
    "call i1 @set_jump({buffer}, ptr null) returns_twice", "declare i1 @set_jump(ptr, ptr) returns_twice"
)
def set_jump(buffer: object) -> bool: ...


@intrinsic("call void @long_jump({buffer}, i32 1)", "declare void @long_jump(ptr, i32) noreturn")
def long_jump(buffer: object) -> Exception: ...


@intrinsic("call i64 {code.ir}({closure}, {me}, {caller}, {inputs})")
def call_code(code: object, closure: object, me: object, caller: object, inputs: object) -> object: ...


@intrinsic("call i64 @PyEval_SaveThread()", "declare i64 @PyEval_SaveThread()")
def release_python() -> int: ...


@intrinsic("call void @PyEval_RestoreThread({thread})", "declare void @PyEval_RestoreThread(i64)")
def acquire_python(thread: int) -> None: ...


@intrinsic("call i64 @PyObject_CallNoArgs({function})", "declare i64 @PyObject_CallNoArgs(i64)")
def call_python(function: int) -> int: ...


@intrinsic("call void @Py_DecRef({reference})", "declare void @Py_DecRef(i64)")
def drop_reference(reference: int) -> None: ...
