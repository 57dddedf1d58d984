"""Let Python exit while Java runs.

A thread that passes from Java to Python once Python has begun to shut down aborts the process. So each thread
holds its gate while it uses Java, and the exiting thread takes all the gates and keeps them.
"""

import threading
import weakref
from collections.abc import Callable

import jpype
import jpype.config

exiting = threading.Event()
closers: set[Callable[[], object]] = set()
"""What is still open, and is closed last, so that models' files are written out."""

_PATIENCE = 30
_own = threading.local()
_gates: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_joining = threading.RLock()


def gate() -> "threading.RLock":
    if not hasattr(_own, "gate"):
        with _joining:
            _own.gate = threading.RLock()
            _gates.add(_own.gate)
    own: threading.RLock = _own.gate
    return own


def close(closer: Callable[[], object]) -> None:
    """Call one of the `closers`, unless that has been done."""
    if closer in closers:
        closers.discard(closer)
        with gate():
            closer()


def leave() -> None:
    exiting.set()
    _joining.acquire()
    for each in list(_gates):
        each.acquire(timeout=_PATIENCE)
    for closer in list(closers):
        close(closer)
    if jpype.isJVMStarted() and not jpype.config.destroy_jvm:
        # JPype's own thread calls into Python, and JPype stops it only if it ends Java too.
        jpype.JClass("org.jpype.ref.JPypeReferenceQueue").getInstance().stop()
