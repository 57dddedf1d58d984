"""Jobs in worker processes on this machine, each of which keeps the model loaded."""

import faulthandler
import os
import shutil
import signal
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle
import psutil
from loky import ProcessPoolExecutor

from evolution.evaluation import Evaluator
from evolution.jobs import Job, Result, perform
from evolution.pools import end_pool
from evolution.study import Study
from evolution.workers.base import DEATHS, DIED, T, Workers, end_if_stuck, pack
from pybridge.errors import PybridgeError


class Processes(Workers):
    """Spawned by loky, which needs no `if __name__ == "__main__"` in the user's script."""

    def __init__(self, study: Study, engine: str, count: int) -> None:
        self._count = count
        # With the model as it was read, in case its file is edited before a worker is replaced.
        setup = pack((study.replace(model=study.netlogo_model), engine))
        # As an argument it would overfill the pipe to a new worker, and each would start only after the last.
        self._folder = TemporaryDirectory(prefix="pybridge-", ignore_cleanup_errors=True)
        self._setup = Path(self._folder.name, "study")
        self._setup.write_bytes(setup)
        self._pool = self._start()

    def _start(self) -> Any:
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        arguments = (self._setup, os.getpid())
        pool = ProcessPoolExecutor(self._count, initializer=_begin, initargs=arguments, env=threads)
        with _ignoring_interrupts():
            pool.submit(int)  # The first task spawns all workers.
        return pool

    def _restart(self) -> None:
        end_pool(self._pool)
        self._pool = self._start()

    def _submit(self, *call: Any) -> "Future[Any]":
        future: Future[Any] = Future()
        try:
            future = self._pool.submit(_with_evaluator, *call)
        except BrokenExecutor as error:
            future.set_exception(error)
        return future

    def call(self, function: Callable[[Evaluator], T]) -> T:
        for _ in range(DEATHS):
            try:
                result: T = self._submit(function).result()
                return result
            except BrokenExecutor:
                self._restart()
        raise PybridgeError("The workers die as soon as they start. Use one worker to see why.")

    def perform(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Result]]:
        waiting = deque(range(len(jobs)))
        deaths: Counter[int] = Counter()
        running: dict[Future[Result], int] = {}
        while waiting or running:
            # A death breaks the whole pool. The jobs that were under way then run alone, to find the cause.
            while waiting and len(running) < 3 * self._count:
                if running and (deaths[waiting[0]] or any(deaths[index] for index in running.values())):
                    break
                index = waiting.popleft()
                running[self._submit(perform, jobs[index])] = index
            done = wait(running, return_when=FIRST_COMPLETED).done
            broken = any(isinstance(future.exception(), BrokenExecutor) for future in done)
            for future in list(running) if broken else done:
                index = running.pop(future)
                if not isinstance(future.exception(), BrokenExecutor):
                    yield index, future.result()
                    continue
                deaths[index] += 1
                if deaths[index] > DEATHS:
                    yield index, Result.failure(DIED)
                else:
                    waiting.appendleft(index)
            if broken:
                self._restart()

    def close(self) -> None:
        end_pool(self._pool)
        self._folder.cleanup()


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    """A worker inherits this, or Ctrl-C during its imports would print a traceback."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is None:
        yield  # Python could not put the handler back.
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


# What follows runs in a worker.

_loaded: Evaluator | Exception | None = None


def _begin(setup: Path, parent: int) -> None:
    global _loaded
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    faulthandler.enable()  # Else loky does so after Java has started, and takes a signal that Java needs.
    threading.Thread(target=_watch, args=(parent, setup.parent), daemon=True).start()
    try:
        _loaded = Evaluator(*cloudpickle.loads(setup.read_bytes()))
    except Exception as error:
        _loaded = error


def _watch(parent: int, folder: Path) -> None:
    """End this worker when its parent is gone or it is stuck."""
    try:
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
            if isinstance(_loaded, Evaluator):
                end_if_stuck(_loaded)
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # The parent was killed before it could.
        os._exit(1)


def _with_evaluator(function: Callable[..., T], *arguments: object) -> T:
    if isinstance(_loaded, Exception):
        raise _loaded
    return function(_loaded, *arguments)
