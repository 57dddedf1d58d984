"""Jobs on a Dask cluster. Its workers need this package, and get the study's files from the search."""

import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from evolution.bundle import bundle_study, restore_study
from evolution.evaluation import Evaluator
from evolution.jobs import Job, Result, perform
from evolution.study import Study
from evolution.workers.base import DIED, T, Workers, end_if_stuck, pack
from pybridge import __version__
from pybridge.errors import PybridgeError

CONNECT_SECONDS = 15


@dataclass(frozen=True)
class _Shipment:
    token: str
    version: str
    settings: dict[str, Any]
    files: dict[str, bytes]
    function: bytes
    engine: str


class Cluster(Workers):
    def __init__(self, study: Study, engine: str, scheduler: Any) -> None:
        try:
            import distributed
        except ImportError:
            raise PybridgeError('A scheduler needs Dask: pip install "netlogo-pybridge[cluster]"') from None
        self._dask = distributed
        bundle = bundle_study(study)
        files = {name: (bundle.root / name).read_bytes() for name in bundle.files}
        files[bundle.settings["model"]] = bundle.model_text.encode()
        function = pack(study.objective.function)
        shipment = _Shipment(uuid.uuid4().hex, __version__, bundle.settings, files, function, engine)
        self._own_client = not isinstance(scheduler, distributed.Client)
        self._client: Any = scheduler
        self._running: dict[Any, int] = {}
        if self._own_client:
            try:
                self._client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise PybridgeError(f"No Dask scheduler answers at {scheduler}: {error}") from None
        # A task, since scattered data would be lost with the workers that hold it.
        self._shipment = self._client.submit(_identity, shipment, pure=False)

    def _submit(self, *call: Any) -> Any:
        return self._client.submit(_with_evaluator, self._shipment, *call, pure=False)

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except CancelledError:
            raise PybridgeError("The Dask scheduler is gone. Run the same command again to resume.") from None

    def call(self, function: Callable[[Evaluator], T]) -> T:
        try:
            result: T = self._result(self._submit(function))
        except self._dask.KilledWorker:
            raise PybridgeError(
                "The cluster's workers die when they load the study. See their logs."
            ) from None
        return result

    def perform(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Result]]:
        running = self._running = {self._submit(perform, job): index for index, job in enumerate(jobs)}
        suspects = []
        for future in self._dask.as_completed(list(running), loop=self._client.loop):
            index = running.pop(future)
            try:
                yield index, self._result(future)
            except self._dask.KilledWorker:
                suspects.append(index)
            future.release()  # Or Dask would compute it again when its worker dies.
        # Dask blames every task that a dead worker had begun, so each gets a chance alone.
        for index in suspects:
            try:
                yield index, self._result(self._submit(perform, jobs[index]))
            except self._dask.KilledWorker:
                yield index, Result.failure(DIED)

    def close(self) -> None:
        # The user's own client lives on, and would finish the jobs of an interrupted search.
        for future in (*self._running, self._shipment):
            future.release()
        if self._own_client:
            self._client.close()


# What follows runs in a worker, which keeps the last study loaded.

_lock = threading.Lock()
_loaded: dict[str, tuple[Evaluator, "tempfile.TemporaryDirectory[str]"]] = {}


def _identity(shipment: _Shipment) -> _Shipment:
    return shipment


def _with_evaluator(shipment: _Shipment, function: Callable[..., T], *arguments: object) -> T:
    with _lock:
        if shipment.token not in _loaded:
            _load(shipment)
        return function(_loaded[shipment.token][0], *arguments)


def _load(shipment: _Shipment) -> None:
    from distributed import get_worker

    if shipment.version != __version__:
        raise PybridgeError(f"A worker has pybridge {__version__}, and the search has {shipment.version}.")
    while _loaded:
        evaluator, folder = _loaded.popitem()[1]
        evaluator.close()
        folder.cleanup()
    # Dask clears a worker's own folder away, also after the worker was killed.
    folder = tempfile.TemporaryDirectory(dir=get_worker().local_directory, ignore_cleanup_errors=True)
    for name, content in shipment.files.items():
        path = Path(folder.name, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    study = restore_study(shipment.settings, Path(folder.name), cloudpickle.loads(shipment.function))
    _loaded[shipment.token] = Evaluator(study, shipment.engine), folder
    threading.Thread(target=_watch, args=(shipment.token,), daemon=True).start()


def _watch(token: str) -> None:
    while loaded := _loaded.get(token):
        end_if_stuck(loaded[0])
        time.sleep(1)
