"""Ends a pool of loky's processes."""

import threading
from typing import Any


def end_pool(pool: Any) -> None:
    pool.shutdown(kill_workers=True)
    # This thread frees the pool's semaphores, and loky warns of a leak if Python exits while it does.
    for thread in threading.enumerate():
        if thread.name == "QueueFeederThread":
            thread.join(0.2)
