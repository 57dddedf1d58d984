"""Figures of the analysis of factors."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evolution.analysis import Analysis
from evolution.analysis.significance import MIN_RULES_PER_SIDE
from evolution.report.style import FOUND, LIGHT, MUTED, OBSERVED, WIDTH, baseline_color, shorten

MAX_BARS = 20
MAX_PANELS = 12
JOINT_BARS = 6


def draw_importance(analysis: Analysis) -> Figure:
    table = analysis.importance.head(MAX_BARS)
    figure = Figure(figsize=(WIDTH, 0.8 + 0.22 * len(table)))
    left, right = figure.subplots(1, 2, sharey=True)
    colors = [FOUND if matters else MUTED for matters in table["matters"]]
    _bars(left, table, "factor", "permutation", colors, "Permutation importance (held-out R² lost)")
    _bars(right, table, "factor", "gini", colors, "Gini importance")
    return figure


def draw_joint(analysis: Analysis) -> Figure:
    table = analysis.joint.groupby("size").head(JOINT_BARS)
    figure = Figure(figsize=(WIDTH, 0.6 + 0.2 * len(table)))
    colors = [FOUND if size == 2 else LIGHT for size in table["size"]]
    _bars(figure.subplots(), table, "factors", "joint", colors, "Held-out R² lost")
    return figure


def draw_comparisons(analysis: Analysis) -> Figure:
    names = list(analysis.importance["factor"].head(MAX_BARS))
    table = analysis.comparisons
    side = 1.2 + 0.4 * len(names)
    figure = Figure(figsize=(min(WIDTH, side + 0.6), side * 0.66))
    axes = figure.subplots()
    cells = np.full((len(names), len(names)), np.nan)
    for test in table[table["first"].isin(names) & table["second"].isin(names)].to_dict("records"):
        x, y, p = names.index(test["second"]), names.index(test["first"]), test["p_adjusted"]
        cells[y, x] = test["significant"]
        text = "1" if p >= 0.9995 else "<.001" if p < 0.001 else f"{p:.3f}".removeprefix("0")
        color = "white" if test["significant"] else OBSERVED
        axes.text(x, y, text, ha="center", va="center", fontsize=6.5, color=color, in_layout=False)
    edges, shades = np.arange(len(names) + 1) - 0.5, ListedColormap(["#E8EBEE", FOUND])
    axes.pcolor(edges, edges, cells, cmap=shades, vmin=0, vmax=1, edgecolors="white", linewidth=1.5)
    labels = [shorten(name, 24) for name in names]
    axes.set_xticks(range(1, len(names)), labels[1:], rotation=45, ha="left", rotation_mode="anchor")
    axes.set_yticks(range(len(names) - 1), labels[:-1])
    axes.set(xlim=(0.5, len(names) - 0.5), ylim=(len(names) - 1.5, -0.5))
    axes.tick_params(length=0, labeltop=True, labelbottom=False, labelleft=False, labelright=True)
    axes.spines[:].set_visible(False)
    return figure


def draw_presence(analysis: Analysis) -> Figure:
    names = list(analysis.importance["factor"].head(MAX_PANELS))
    best = {row["factor"]: row["presence"] for row in analysis.best_presence.to_dict("records")}
    columns = min(len(names), 3)
    rows = -(-len(names) // columns)
    figure = Figure(figsize=(WIDTH, 0.4 + 1.25 * rows))
    common = analysis.presence[analysis.presence["rules"] >= MIN_RULES_PER_SIDE]
    first = None
    for index, name in enumerate(names, 1):
        axes = figure.add_subplot(rows, columns, index, sharey=first)
        first = first or axes
        levels = common[common["factor"] == name]
        colors = [baseline_color(0) if level == best.get(name) else FOUND for level in levels["presence"]]
        axes.vlines(levels["presence"], levels["q1"], levels["q3"], colors=colors, linewidth=4, alpha=0.35)
        axes.scatter(levels["presence"], levels["median"], c=colors, s=14)
        axes.set_title(shorten(name, 30))
        axes.margins(x=0.15)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    figure.supxlabel("Presence", fontsize="medium")
    figure.supylabel("Fitness", fontsize="medium")
    return figure


def _bars(axes: Axes, table: pd.DataFrame, label: str, value: str, colors: list[str], title: str) -> None:
    rows = np.arange(len(table))
    axes.barh(rows, table[value], height=0.7, color=colors)
    axes.hlines(rows, table[f"{value}_low"], table[f"{value}_high"], color=OBSERVED, linewidth=1)
    axes.set_yticks(rows, [", ".join(shorten(n, 24) for n in names.split(", ")) for names in table[label]])
    axes.set(ylim=(len(table) - 0.4, -0.6), xlabel=title)
    axes.tick_params(axis="y", length=0)
