"""Where jobs are performed: in this process, or in worker processes that each keep the model loaded."""

import os
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Any, Self, TypeVar

from evolution.evaluation import Evaluator
from evolution.jobs import Job, Result, perform
from evolution.study import Study
from pybridge.errors import PybridgeError

T = TypeVar("T")

DEATHS = 3
"""A rule fails once this many workers have died while they evaluated it."""
DIED = f"{DEATHS} workers in a row died or got stuck while they evaluated the rule."
GRACE = 20
"""Seconds past a time limit after which a worker counts as stuck."""


class Workers(ABC):
    @abstractmethod
    def call(self, function: Callable[[Evaluator], T]) -> T:
        """Run a function on any one worker."""

    @abstractmethod
    def perform(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Result]]:
        """Yield each job's index and result as it completes."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def start_workers(study: Study, engine: str, workers: int | None, scheduler: Any = None) -> Workers:
    """`scheduler` is a Dask scheduler's address or a client. Without one, None takes all cores."""
    if scheduler is not None:
        from evolution.cluster import Cluster

        return Cluster(study, engine, scheduler)
    if workers is None:
        from loky import cpu_count

        workers = cpu_count()
    if workers < 1:
        raise PybridgeError(f"The number of workers must be at least 1, not {workers}.")
    return ThisProcess(study, engine) if workers == 1 else Processes(study, engine, workers)


class ThisProcess(Workers):
    def __init__(self, study: Study, engine: str) -> None:
        self._evaluator = Evaluator(study, engine)

    def call(self, function: Callable[[Evaluator], T]) -> T:
        return function(self._evaluator)

    def perform(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Result]]:
        return enumerate(perform(self._evaluator, job) for job in jobs)

    def close(self) -> None:
        self._evaluator.close()


def pack(value: object) -> bytes:
    """For a worker of this very search. It takes along functions from a script or a notebook."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise PybridgeError(
            f"The objective cannot be sent to a worker ({error}). Use one worker, or define it in a file."
        ) from None


def end_if_stuck(evaluator: Evaluator) -> None:
    """Code outside the engine's reach, as in an extension, can be stopped only with its process."""
    deadline = evaluator.world.engine.deadline
    if deadline is not None and time.monotonic() > deadline + GRACE:
        os._exit(1)


class Processes(Workers):
    """Spawned by loky, which needs no `if __name__ == "__main__"` in the user's script."""

    def __init__(self, study: Study, engine: str, count: int) -> None:
        self._count = count
        # With the model as it was read, in case its file is edited before a worker is replaced.
        self._setup = pack((study.replace(model=study.netlogo_model), engine))
        self._pool = self._start()

    def _start(self) -> Any:
        from loky import ProcessPoolExecutor

        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        arguments = (self._setup, os.getpid())
        return ProcessPoolExecutor(self._count, initializer=_begin, initargs=arguments, env=threads)

    def _restart(self) -> None:
        self.close()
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
        self._pool.shutdown(kill_workers=True)


# What follows runs in a worker.

_loaded: Evaluator | Exception | None = None


def _begin(setup: bytes, parent: int) -> None:
    import cloudpickle

    global _loaded
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_watch, args=(parent,), daemon=True).start()
    try:
        _loaded = Evaluator(*cloudpickle.loads(setup))
    except Exception as error:
        _loaded = error


def _watch(parent: int) -> None:
    """End this worker when its parent is gone or it is stuck."""
    import psutil

    try:
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
            if isinstance(_loaded, Evaluator):
                end_if_stuck(_loaded)
    finally:
        os._exit(1)


def _with_evaluator(function: Callable[..., T], *arguments: object) -> T:
    if isinstance(_loaded, Exception):
        raise _loaded
    return function(_loaded, *arguments)
