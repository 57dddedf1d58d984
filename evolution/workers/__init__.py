"""Where jobs are performed: in this process, in worker processes, or on a Dask cluster."""

from typing import Any

from evolution.study import Study
from evolution.workers.base import ThisProcess, Workers
from pybridge.errors import PybridgeError

__all__ = ["Workers", "start_workers"]


def start_workers(study: Study, engine: str, workers: int | None, scheduler: Any = None) -> Workers:
    """`scheduler` is a Dask scheduler's address or a client. Without one, None takes all cores."""
    # Dask and loky are slow to import, and commands that only read a run need neither.
    if scheduler is not None:
        from evolution.workers.cluster import Cluster

        return Cluster(study, engine, scheduler)
    from loky import cpu_count

    from evolution.workers.processes import Processes

    count = cpu_count() if workers is None else workers
    if count < 1:
        raise PybridgeError(f"The number of workers must be at least 1, not {count}.")
    return ThisProcess(study, engine) if count == 1 else Processes(study, engine, count)
