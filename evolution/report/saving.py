"""Saves a figure as SVG, PNG and PDF, which is where most of a report's time goes."""

import zlib
from functools import cache
from pathlib import Path
from string import printable
from tempfile import TemporaryDirectory

from fontTools import subset
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

_COMMON_CHARACTERS = frozenset(printable + "²…\N{MINUS SIGN}")


def save(figure: Figure, folder: Path, name: str) -> bytes:
    """Write the figure in every format, and return the SVG."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if not axis.get_label_text():
                axis.set_label_coords(0.5, 0.5)  # Or every drawing measures the tick labels to place it.
    ConstrainedLayoutEngine().execute(figure)  # Once for all formats.
    figure.savefig(svg := folder / f"{name}.svg", metadata={"Date": None})
    figure.savefig(folder / f"{name}.png", pil_kwargs={"compress_type": zlib.Z_RLE})
    for text in figure.findobj(Text):
        if _COMMON_CHARACTERS.issuperset(text.get_text()):
            font = text.get_fontproperties()
            font.set_file(_common_part(findfont(font)))
    figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
    return svg.read_bytes()


@cache
def _common_part(font_file: str) -> Path:
    """A font with only the common characters. To cut its own from a whole font takes each PDF 0.15 s."""
    options = subset.Options(layout_features=["kern"], hinting=False, name_IDs=["*"], glyph_names=True)
    options.drop_tables.append("FFTM")
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(_COMMON_CHARACTERS))
    with subset.load_font(font_file, options) as font:
        subsetter.subset(font)
        font.save(path := Path(_scratch().name, Path(font_file).name))
    return path


@cache
def _scratch() -> TemporaryDirectory[str]:
    """Lasts as long as the process, since matplotlib keeps the fonts open."""
    return TemporaryDirectory(ignore_cleanup_errors=True)
