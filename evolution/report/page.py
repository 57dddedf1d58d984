"""A page that is put together block by block, and saves each figure and table as files beside it."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from evolution.report.saving import Saver
from pybridge.tables import write_frame

MAX_ROWS_SHOWN = 25
FILES = "report"
_LISTING = ".contents"


@dataclass
class Page:
    """Its files go to `folder`/report. Each block is a kind, which the template knows, and its values."""

    folder: Path
    title: str
    subtitle: str
    saver: Saver
    blocks: list[dict[str, Any]] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.files = self.folder / FILES
        self.files.mkdir(parents=True, exist_ok=True)
        self._names: set[str] = set()

    def section(self, title: str) -> None:
        self.blocks.append({"kind": "section", "title": title})

    def text(self, text: str, kind: str = "text") -> None:
        """`kind` may also be "notice", "formula" or "code"."""
        self.blocks.append({"kind": kind, "text": text})

    def facts(self, facts: Mapping[str, object], kind: str = "facts") -> None:
        """Names with their values: as a list, or with the kind "cards", as headline figures."""
        self.blocks.append({"kind": kind, "facts": facts})

    def figure(self, name: str, figure: Figure, caption: str, kind: str = "figure") -> None:
        self._names.add(name := f"figure-{name}")
        width = round(figure.get_figwidth() * 128)
        self.saver.add(figure, self.files / name)
        self.blocks.append({"kind": kind, "name": name, "caption": caption, "width": width})

    def data(self, name: str, table: pd.DataFrame) -> None:
        """Save a table whole, as CSV."""
        self.tables[name] = table
        self._names.add(f"table-{name}")
        write_frame(self.files / f"table-{name}.csv", table)

    def table(self, name: str, table: pd.DataFrame, shown: pd.DataFrame, caption: str) -> None:
        """Save `table` whole, and show its form for readers, which is also saved as LaTeX."""
        self.data(name, table)
        cells = shown.head(MAX_ROWS_SHOWN).map(_cell)
        styler = cells.style.hide().format(escape="latex").format_index(escape="latex", axis="columns")
        latex = re.sub("[<>]", r"$\g<0>$", styler.to_latex(hrules=True))
        (self.files / f"table-{name}.tex").write_text(latex, encoding="utf-8")
        if len(table) > len(cells):
            caption += f" The file has all {len(table):,} rows."
        self.blocks.append({"kind": "table", "name": f"table-{name}", "cells": cells, "caption": caption})

    def embedded(self, name: str) -> str:
        return b64encode((self.files / f"{name}.svg").read_bytes()).decode()

    def write(self) -> Path:
        """Write report.html, and remove what only an earlier report had, so that nothing stale gets cited."""
        self.saver.finish()
        templates = Environment(
            loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
        )
        path = self.folder / "report.html"
        path.write_text(templates.get_template("page.html").render(page=self, files=FILES), encoding="utf-8")
        listing = self.files / _LISTING
        stale = set(listing.read_text(encoding="utf-8").split() if listing.exists() else ()) - self._names
        for file in self.files.iterdir():
            if file.stem in stale and file.suffix in (".svg", ".pdf", ".png", ".csv", ".tex"):
                file.unlink()
        listing.write_text("\n".join(sorted(self._names)), encoding="utf-8")
        return path


def number(value: float) -> str:
    """Three decimals, or three significant digits where those would say too little or too much."""
    if pd.isna(value):
        return ""
    size = abs(value)
    if size == 0 or 0.01 <= size < 100:
        return f"{value:.3f}"
    return f"{value:,.0f}" if 100 <= size < 1e7 else f"{value:.3g}"


def intervals(low: pd.Series, high: pd.Series, decimals: int | None = None) -> list[str]:
    write = number if decimals is None else f"{{:z.{decimals}f}}".format
    return ["" if pd.isna(a) else f"{write(a)} to {write(b)}" for a, b in zip(low, high, strict=True)]


def _cell(value: object) -> str:
    return number(value) if isinstance(value, float) else str(value)
