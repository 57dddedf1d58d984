"""One linked copy of the runtime, with its heap: the only place where Python calls machine code."""

import ctypes
import mmap
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import psutil

from pybridge.engines.native import llvm, records
from pybridge.engines.native.kernel.api import PAYLOAD, TAG_SHIFT, WORD, Record, Tag, static_offset
from pybridge.engines.native.kernel.functions import describe
from pybridge.engines.native.memory import NOBODY, WORDS, View, decode, number_bits, span
from pybridge.engines.native.runtime import control, entry, heap, strings, vectors
from pybridge.engines.native.sites import Sites
from pybridge.errors import RunError, UnsupportedError
from pybridge.values import as_number

# Windows counts all of it against its page file at once. Other systems count only what is used.
HEAP_BYTES = min(
    (1 if sys.platform == "win32" else 4) * 2**30, psutil.virtual_memory().total // 2**21 * 2**20
)
ALARM_SECONDS = 0.05
_CODE = records.Closure.FIELDS["code"]
_ENTER = ctypes.PYFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 6)


def _stack_room() -> int:
    """How much of the calling thread's stack a model may use. Python needs the rest to answer it."""
    if sys.platform == "win32":
        return 2**19
    import resource

    limit = resource.getrlimit(resource.RLIMIT_STACK)[0]
    return (min(limit, 2**23) if limit > 0 else 2**21) // 2


class Machine:
    """`answer` is called with the name and the encoded inputs of each request from running code."""

    def __init__(self, objects: Sequence[bytes], answer: Callable[[str, list[int]], int]) -> None:
        self.sites = Sites()
        self.runtime = llvm.Library(objects, llvm.system_functions())
        self._services: dict[object, int] = {}
        self._enter = _ENTER(self.runtime["entry.enter"])
        self._stack_room = _stack_room()
        self._regions: list[mmap.mmap] = []
        self._start_heap()
        self._door = self.static(entry.Door).word("cells")

        self.control = self.static(control.Control)
        self._control_words = {name: self.control.word(name) for name in control.Control.FIELDS}
        self._requests: dict[int, str] = {}
        self._answer = answer
        self._callback = self._serve
        self.control.set("python_host", id(self._callback))
        self._closed = threading.Event()
        self._alarm = threading.Thread(
            target=_ring, args=(self.control.word("alarm"), self._closed), name="pybridge alarm", daemon=True
        )
        self._alarm.start()

    def static(self, record: type[Record]) -> View:
        return View(record, self.runtime["state"] + WORD * static_offset(record))

    def _reserve(self, size: int) -> int:
        """Address space. The system provides memory only for the part that is used."""
        self._regions.append(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))
        return ctypes.addressof(ctypes.c_char.from_buffer(self._regions[-1]))

    def _start_heap(self) -> None:
        state, blocks = self.static(heap.Heap), HEAP_BYTES // heap.BLOCK
        for name, value in {
            "start": self._reserve(HEAP_BYTES),
            "capacity": blocks,
            "sizes": self._reserve(blocks * WORD),
            "onward": self._reserve(blocks * WORD),
            "marks": self._reserve(HEAP_BYTES // heap.GRAIN),
            "pending": self._reserve(HEAP_BYTES // heap.GRAIN * 4),
            "roots": self.runtime["state"],
            "root_count": static_offset(),
            "budget": heap.LEAST_BUDGET,
        }.items():
            state.set(name, value)
        if sys.platform == "linux":
            # Agents take their turns in random order, which with small pages keeps missing the address cache.
            with suppress(OSError):
                self._regions[0].madvise(mmap.MADV_HUGEPAGE)

    def close(self) -> None:
        self._closed.set()
        if self._alarm is not threading.current_thread():
            self._alarm.join()
        for region in self._regions:
            region.close()
        self.runtime.close()

    # Running

    def run(self, closure: int, inputs: Sequence[int], mode: int) -> int:
        """Run a closure on encoded values."""
        closure &= PAYLOAD
        code = WORDS[closure // WORD + _CODE]
        # The collector must see them, which it does in the heap and in the static records.
        cells = span(self.list_of(inputs))[0] if len(inputs) > entry.DOOR_WORDS else self._put_at_door(inputs)
        return self._checked(self._enter(0, code, closure, cells, mode, self._stack_room))

    def call(self, function: Callable[..., Any], *inputs: int) -> int:
        """Call an `@export` function of the runtime with encoded values. Nothing is collected meanwhile."""
        code = self._services.get(function)
        if code is None:
            code = self._services[function] = self.runtime[f"export.{describe(function).symbol}"]
        cells = self._put_at_door(inputs)
        return self._checked(self._enter(0, code, 0, cells, entry.SERVICE, self._stack_room))

    def _put_at_door(self, inputs: Sequence[int]) -> int:
        WORDS[self._door : self._door + len(inputs)] = inputs
        return self._door * WORD

    def _checked(self, result: int) -> int:
        if result != records.FAILED:
            return result
        message, place = self.control.message, self.sites.place(self.control.site)
        if self.control.failure == control.UNSUPPORTED:
            raise UnsupportedError(f"{message} Use the netlogo engine.", place)
        raise RunError(message, place)

    def _serve(self) -> None:
        # Going through the view's fields would cost more than most requests do.
        state, words = self.control, self._control_words
        first, site, name = WORDS[words["inputs"]] // WORD, WORDS[words["site"]], WORDS[words["request"]]
        if name not in self._requests:
            self._requests[name] = state.request
        try:
            result = self._answer(self._requests[name], WORDS[first : first + WORDS[words["input_count"]]])
        except (RunError, UnsupportedError, RecursionError) as error:
            message = (
                "stack overflow (recursion too deep)" if isinstance(error, RecursionError) else error.message
            )
            state.set("message", self.encode(message))
            state.set("site", site)
            state.set(
                "failure",
                control.UNSUPPORTED if isinstance(error, UnsupportedError) else control.NETLOGO_ERROR,
            )
        else:
            WORDS[words["result"]], WORDS[words["failure"]] = result, 0

    # Values

    def encode(self, value: object, other: Callable[[object], int] | None = None) -> int:
        """A Python value as the engine holds it. `other` encodes what is not a plain value or a `View`."""
        if value is None:
            return NOBODY
        if isinstance(value, bool):
            return Tag.BOOLEAN << TAG_SHIFT | value
        if isinstance(value, float | int | Real):
            return number_bits(as_number(value))
        if isinstance(value, str):
            data = value.encode("utf-16-le", "surrogatepass")
            string = self.call(strings.new_string, number_bits(len(data) // 2))
            ctypes.memmove((string & PAYLOAD) + WORD, data, len(data))
            return string
        if isinstance(value, View):
            return value.bits
        if isinstance(value, list | tuple | range):
            return self.list_of([self.encode(item, other) for item in value])
        if other is None:
            raise TypeError(f"{value!r} is not a NetLogo value")
        return other(value)

    def list_of(self, encoded: Sequence[int]) -> int:
        result = self.call(vectors.new_list, number_bits(len(encoded)))
        first = span(result)[0] // WORD
        WORDS[first : first + len(encoded)] = encoded
        return result

    def use(self, function: Callable[..., Any], *inputs: object) -> Any:
        """`call`, with Python's values."""
        return decode(self.call(function, *map(self.encode, inputs)))


def _ring(alarm: int, closed: threading.Event) -> None:
    while not closed.wait(ALARM_SECONDS):
        WORDS[alarm] = sys.maxsize
