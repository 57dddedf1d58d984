"""Where pybridge keeps files of its own."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def cache_root() -> Path:
    """What is kept here only saves time."""
    return Path(os.environ.get("PYBRIDGE_CACHE") or user_cache_path("pybridge", appauthor=False))


def data_folder() -> Path:
    """Where `pybridge install-netlogo` puts NetLogo."""
    return user_data_path("pybridge", appauthor=False)
