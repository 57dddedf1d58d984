"""Saves figures as SVG, PNG and PDF, which is where most of a report's time goes."""

import os
import signal
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from string import printable
from tempfile import TemporaryDirectory
from typing import Self

from fontTools import subset
from loky import ProcessPoolExecutor, cpu_count
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from evolution.pools import end_pool
from evolution.report.style import styled

_MAX_HELPERS = 3
_COMMON_CHARACTERS = frozenset(printable + "²…\N{MINUS SIGN}")


class Saver:
    """Other processes save figures while this one goes on. `finish` saves those that none has begun."""

    def __init__(self, workers: int | None = None) -> None:
        helpers = min((workers or cpu_count()) - 1, _MAX_HELPERS)
        self._waiting: list[tuple[Figure, Path, Future[None] | None]] = []
        self._stack = ExitStack()
        self._scratch = self._stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        self._threads = None
        if helpers > 0:
            # A job that a process pool has queued cannot be taken back, so threads hand them over one by one.
            self._threads = self._stack.enter_context(ThreadPoolExecutor(helpers))
            self._processes = ProcessPoolExecutor(
                helpers,
                timeout=60,  # of idleness, so that none outlives a killed parent for long
                initializer=signal.signal,
                initargs=(signal.SIGINT, signal.SIG_IGN),  # Ctrl-C is this process's to handle.
                env={"OPENBLAS_NUM_THREADS": "1"},
            )
            self._stack.callback(end_pool, self._processes)
            self._stack.callback(self._threads.shutdown, wait=False, cancel_futures=True)

    def add(self, figure: Figure, stem: Path) -> None:
        def hand_over() -> None:
            self._processes.submit(_save, figure, stem.absolute(), self._scratch).result()

        self._waiting.append((figure, stem, self._threads.submit(hand_over) if self._threads else None))

    def finish(self) -> None:
        while self._waiting:
            figure, stem, job = self._waiting.pop()
            if job is None or job.cancel():
                _save(figure, stem, self._scratch)
            else:
                job.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()


@styled()
def _save(figure: Figure, stem: Path, scratch: str) -> None:
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if not axis.get_label_text():
                axis.set_label_coords(0.5, 0.5)  # Or every drawing measures the tick labels to place it.
    ConstrainedLayoutEngine().execute(figure)  # Once for all formats.
    figure.savefig(stem.with_suffix(".svg"), metadata={"Date": None})
    figure.savefig(stem.with_suffix(".png"), pil_kwargs={"compress_type": zlib.Z_RLE})
    for text in figure.findobj(Text):
        if _COMMON_CHARACTERS.issuperset(text.get_text()):
            font = text.get_fontproperties()
            file = _common_part(findfont(font), scratch)
            text.set_fontproperties(FontProperties(fname=file, size=font.get_size()))
    figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})


@cache
def _common_part(font_file: str, scratch: str) -> Path:
    """A font with only the common characters. To cut its own from a whole font takes each PDF 0.15 s."""
    options = subset.Options(layout_features=["kern"], hinting=False, name_IDs=["*"], glyph_names=True)
    options.drop_tables.append("FFTM")
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(_COMMON_CHARACTERS))
    with subset.load_font(font_file, options) as font:
        subsetter.subset(font)
        font.save(path := Path(scratch, f"{os.getpid()}-{Path(font_file).name}"))
    return path
