"""What all kinds of workers share, and the simplest kind."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Self, TypeVar

import cloudpickle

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
