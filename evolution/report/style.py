"""How the report's figures look."""

from collections.abc import Iterator
from contextlib import contextmanager
from warnings import catch_warnings, filterwarnings

import matplotlib as mpl

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
FOUND = "#0072B2"
LIGHT = "#56B4E9"
BASELINES = ("#D55E00", "#CC79A7", "#009E73", "#E69F00")
OBSERVED = "#1A1A1A"
MUTED = "#9AA3AB"
WIDTH = 7.0
"""Inches: a journal's full text width."""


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
                "axes.titley": 1.0,  # Or every drawing measures all tick labels to place the title.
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
