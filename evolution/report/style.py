"""How the report's figures look, and how they are saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from warnings import catch_warnings, filterwarnings

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
FOUND = "#0072B2"
LIGHT = "#56B4E9"
BASELINES = ("#D55E00", "#CC79A7", "#009E73", "#E69F00")
OBSERVED = "#1A1A1A"
MUTED = "#9AA3AB"
WIDTH = 7.0
"""Inches: a journal's full text width."""

_FORMATS = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": None}


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save in the report's style, whatever the user's own matplotlib settings are."""
    with mpl.rc_context(), catch_warnings():
        filterwarnings("ignore", "Glyph .* missing from")
        mpl.rcdefaults()
        mpl.rcParams.update(
            {
                "axes.edgecolor": "#555555",
                "axes.spines.right": False,
                "axes.spines.top": False,
                "axes.titlesize": 9,
                "font.size": 8.5,
                "legend.frameon": False,
                "pdf.fonttype": 42,
                "savefig.dpi": 300,
                "svg.hashsalt": "report",
                "text.parse_math": False,
            }
        )
        yield


def baseline_color(index: int) -> str:
    return BASELINES[index % len(BASELINES)]


def shorten(text: str, width: int = 44) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def save(figure: Figure, folder: Path, name: str) -> bytes:
    """Write the figure in every format, and return the SVG."""
    # Laying out takes longer than saving, so it is done once for all formats.
    ConstrainedLayoutEngine().execute(figure)
    for suffix, metadata in _FORMATS.items():
        figure.savefig(folder / f"{name}.{suffix}", metadata=metadata)
    return (folder / f"{name}.svg").read_bytes()
