"""Where a search stands, and how a script or a notebook shows that."""

import html
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

REDRAW_SECONDS = 0.25


@dataclass(frozen=True)
class Progress:
    """There is a `message` at a search's start and end, and after each generation."""

    rules: int = 0
    total: int | None = None
    message: str = ""


def print_progress(progress: Progress) -> None:
    if progress.message:
        print(progress.message, file=sys.stderr, flush=True)


def usual_display() -> Callable[[Progress], None]:
    """In Jupyter, one output that changes in place. Elsewhere, a line on stderr for each message."""
    import rich

    return _NotebookDisplay() if rich.get_console().is_jupyter else print_progress


class _NotebookDisplay:
    """Shows the first and the latest message around a bar. Unlike rich's bars, it needs no ipywidgets."""

    def __init__(self) -> None:
        self._output = import_module("IPython.display").DisplayHandle()
        self._first = self._latest = ""
        self._drawn = 0.0

    def __call__(self, progress: Progress) -> None:
        if not progress.message and time.monotonic() < self._drawn + REDRAW_SECONDS:
            return
        show = self._output.update if self._first else self._output.display
        if self._first:
            self._latest = progress.message or self._latest
        self._first = self._first or progress.message
        count, bar = f"{progress.rules:,} rules", ""
        if progress.total:
            count = f"{progress.rules:,} of {progress.total:,} rules"
            bar = f'<progress value="{progress.rules}" max="{progress.total}"></progress> '
        page = f"<pre>{html.escape(self._first)}\n{bar}{count}\n{html.escape(self._latest)}</pre>"
        show({"text/html": page, "text/plain": f"{self._first}\n{count}\n{self._latest}"}, raw=True)
        self._drawn = time.monotonic()
