"""A worker process that is replaced when it crashes or overruns, so that one bad program ends no survey."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Self, TypeVar

import psutil

T = TypeVar("T")


class LostWorkerError(Exception):
    pass


class Worker:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            self._process = psutil.Process(self._pool.submit(os.getpid).result())
        try:
            return self._pool.submit(function, *arguments).result(seconds)
        except (BrokenProcessPool, TimeoutError) as error:
            self.close()
            crashed = isinstance(error, BrokenProcessPool)
            raise LostWorkerError(
                "the process crashed" if crashed else f"no end after {seconds:g} s"
            ) from None

    def close(self) -> None:
        if self._pool:
            if self._process.is_running():
                self._process.kill()
            self._pool.shutdown()
            self._pool = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
