"""Stop NetLogo code at its deadline, on Ctrl-C, or when Python exits.

Code runs on the caller's thread, which saves two thread switches a call, so Python cannot run a signal
handler meanwhile. A second thread learns of Ctrl-C through `signal.set_wakeup_fd` and interrupts the first.
"""

import select
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import jpype

from pybridge.engines.netlogo.jvm import current_thread
from pybridge.engines.netlogo.shutdown import exiting
from pybridge.errors import TimeLimitError

_PERIOD = 0.05
_PATIENCE = 1.0
"""Seconds after which code that ignores a halt, in `carefully` or in one long primitive, is killed."""


@dataclass(slots=True, eq=False)
class _Call:
    thread: Any
    world: Any
    deadline: float | None
    tend: Callable[[], None]
    hears_signals: bool
    verdict: BaseException | None = None
    halted_at: float = 0.0


class Watchdog:
    def __init__(self) -> None:
        self._calls: set[_Call] = set()
        self._lock = threading.Lock()
        self._thread_class = jpype.JClass("java.lang.Thread")
        _take_signals_from_jpype()
        self._listener, self._speaker = socket.socketpair()
        self._speaker.setblocking(False)
        self._listener.setblocking(False)
        threading.Thread(target=self._watch, name="pybridge-watchdog", daemon=True).start()

    def run(
        self,
        work: Callable[[Any], Any],
        argument: Any,
        world: Any,
        deadline: float | None,
        tend: Callable[[], None],
    ) -> Any:
        """Report `work(argument)`, unless it is stopped. `tend` is called now and then while it runs."""
        if deadline is not None and time.monotonic() > deadline:
            raise _out_of_time()
        is_main = threading.current_thread() is threading.main_thread()
        if exiting.is_set() and not is_main:
            raise SystemExit
        call = _Call(current_thread(), world, deadline, tend, is_main)
        outer = signal.set_wakeup_fd(self._speaker.fileno(), warn_on_full_buffer=False) if is_main else -1
        try:
            try:
                self._calls.add(call)
                return work(argument)
            finally:
                self._end(call, outer)
        except KeyboardInterrupt:
            # Python's own may have come in the middle of `_end`. Nor must it stop the next call too.
            self._end(call, outer)
            with self._lock:
                self._heard_ctrl_c()
            raise
        finally:
            if call.verdict is not None:
                raise call.verdict from None

    def _end(self, call: _Call, outer: int) -> None:
        with self._lock:
            self._calls.discard(call)
        if call.hears_signals:
            signal.set_wakeup_fd(outer)
        if call.verdict is not None:
            self._thread_class.interrupted()
            call.world.comeUpForAir = False

    def _heard_ctrl_c(self) -> bool:
        try:
            return signal.SIGINT in self._listener.recv(4096)
        except BlockingIOError:
            return False

    def _watch(self) -> None:
        while jpype.isJVMStarted():
            select.select([self._listener], [], [], _PERIOD)
            with self._lock, suppress(jpype.JVMNotRunning):
                interrupted = self._heard_ctrl_c()
                for call in list(self._calls):
                    self._check(call, interrupted)

    def _check(self, call: _Call, interrupted: bool) -> None:
        now = time.monotonic()
        call.tend()
        if interrupted and call.hears_signals:
            call.verdict = KeyboardInterrupt()
        elif exiting.is_set() and not call.hears_signals:
            call.verdict = SystemExit()  # It ends a thread in silence.
        elif call.verdict is None and call.deadline is not None and now > call.deadline:
            call.verdict = _out_of_time()
        if call.verdict is None:
            return
        call.halted_at = call.halted_at or now
        call.thread.interrupt()
        call.world.comeUpForAir = True
        if now > call.halted_at + _PATIENCE:
            call.halted_at = now
            with suppress(jpype.JException, AttributeError):  # Java 20 and later cannot kill a thread.
                call.thread.stop()


def _take_signals_from_jpype() -> None:
    """JPype takes an interrupt of the thread that started Java for Ctrl-C, and aborts on the next error."""
    field = jpype.JClass("org.jpype.JPypeSignal").class_.getDeclaredField("main")
    field.setAccessible(True)
    field.set(None, None)
    # A Java that other code started has put its own handler in place of Python's.
    handler = signal.getsignal(signal.SIGINT)
    if handler is not None and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, handler)


def _out_of_time() -> TimeLimitError:
    return TimeLimitError("The model ran past its time limit and was stopped.")


@cache
def watchdog() -> Watchdog:
    return Watchdog()
