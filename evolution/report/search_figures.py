"""Figures of a search and its best rules."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evolution.report.style import FOUND, MUTED, OBSERVED, WIDTH, baseline_color, shorten

MAX_DOTS = 5000
MAX_MARKED_POINTS = 40


def draw_progress(generations: pd.DataFrame, baselines: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(WIDTH, 2.7))
    left, right = figure.subplots(1, 2, width_ratios=(2, 1))
    for _, rows in generations.groupby("run"):
        left.plot("generation", "fitness", ".-", data=rows, color=FOUND, ms=3, label="leader, on fresh seeds")
        left.plot("generation", "median", ".-", data=rows, color=MUTED, ms=3, label="population's median")
        right.plot("generation", "mean_size", ".-", data=rows, color=MUTED, ms=3)
    _mark_baselines(left, baselines)
    _widen_extremes(left, pd.concat([generations["fitness"], generations["median"], baselines["fitness"]]))
    left.set(xlabel="Generation", ylabel="Fitness")
    right.set(xlabel="Generation", ylabel="Mean size (nodes)", ylim=(0, None))
    for axes in (left, right):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(figure, left)
    return figure


def draw_front(front: pd.DataFrame, rules: pd.DataFrame, baselines: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(WIDTH, 3.1))
    axes = figure.subplots()
    front = front.sort_values("size")
    axes.step(front["size"], front["fitness"], where="post", color=FOUND, linewidth=1)
    axes.vlines(front["size"], front["low"], front["high"], color=FOUND, linewidth=1)
    axes.plot(front["size"], front["fitness"], "o", color=FOUND, ms=4, label="front, on fresh seeds")
    _mark_baselines(axes, baselines)
    _widen_extremes(axes, pd.concat([front["fitness"], baselines["fitness"]]))
    axes.margins(y=0.2)
    axes.set_ylim(axes.get_ylim())  # The front sets the scale, however bad the other rules are.
    dots = rules.dropna(subset="search_fitness")
    dots = dots.sample(min(len(dots), MAX_DOTS), random_state=0)
    sizes = dots["size"] + np.random.default_rng(0).uniform(-0.3, 0.3, len(dots))
    cloud = axes.scatter(
        sizes, dots["search_fitness"], 5, MUTED, alpha=0.5, linewidths=0, label="rules tried"
    )
    cloud.set(zorder=0, rasterized=True)
    axes.set(xlabel="Size (nodes)", ylabel="Fitness")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(figure, axes)
    return figure


def draw_distributions(final: pd.DataFrame, replicates: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(WIDTH, 0.7 + 0.25 * len(final)))
    axes = figure.subplots()
    for row, rule in enumerate(final.to_dict("records")):
        values = replicates["fitness"][replicates["label"] == rule["label"]].to_numpy()
        outer, inner = np.percentile(values, [[5, 95], [25, 75]])
        color = _color(rule["label"])
        axes.hlines(row, *outer, color=color, linewidth=1)
        axes.hlines(row, *inner, color=color, linewidth=8, alpha=0.4)
        axes.plot(values.mean(), row, "o", color=color, ms=4)
    names = [
        f"{shorten(rule)}   {label:>3}" for label, rule in zip(final["label"], final["rule"], strict=True)
    ]
    axes.set_yticks(range(len(final)), names, family="monospace", fontsize=7)
    axes.set(ylim=(len(final) - 0.4, -0.6), xlabel="Fitness of one replicate")
    axes.tick_params(axis="y", length=0)
    return figure


def draw_robustness(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(WIDTH, 2.8))
    axes = figure.subplots()
    found, baselines = table[~table["baseline"]], table[table["baseline"]]
    ranks = np.arange(1, len(found) + 1)
    axes.vlines(ranks, found["p5"], found["p95"], color=FOUND, alpha=0.4, linewidth=2)
    axes.plot(ranks, found["fitness"], "o", color=FOUND, ms=2.5, label="rules found")
    _mark_baselines(axes, baselines)
    for index, (low, high) in enumerate(zip(baselines["p5"], baselines["p95"], strict=True)):
        axes.axhspan(low, high, color=baseline_color(index), alpha=0.12, linewidth=0)
    axes.set(xlabel="Rank", ylabel="Fitness")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(figure, axes)
    return figure


def draw_fit(series: pd.DataFrame, held_out: Sequence[str]) -> Figure:
    """A row of panels for each metric, and a column for each case."""
    metrics, cases = list(series["metric"].unique()), list(series["case"].unique())
    heights = [1.5 if rows["x"].nunique() > 1 else 0.95 for _, rows in series.groupby("metric", sort=False)]
    figure = Figure(figsize=(WIDTH, 0.6 + sum(heights) * (1.6 if len(cases) == 1 else 1)))
    grid = figure.subplots(len(metrics), len(cases), sharey="row", squeeze=False, height_ratios=heights)
    for (metric, case), rows in series.groupby(["metric", "case"], sort=False):
        _draw_series(grid[metrics.index(metric), cases.index(case)], rows)
    for axes, metric in zip(grid[:, 0], metrics, strict=True):
        axes.set_ylabel(shorten(metric.replace("_", " "), 36).replace(" ", "\n", 1))
    for axes, case in zip(grid[0], cases, strict=True):
        if len(cases) > 1:
            axes.set_title(shorten(case, 24) + (" (held out)" if case in held_out else ""))
    figure.align_ylabels()
    _legend(figure, grid[0, 0])
    return figure


def _draw_series(axes: Axes, series: pd.DataFrame) -> None:
    rules = series.groupby("label", sort=False)
    for index, (label, rows) in enumerate(rules, 1):
        rows = rows.sort_values("x", kind="stable")
        color, name = _color(str(label)), f"{label}  {shorten(rows['rule'].iloc[0], 30)}"
        if len(rows) == 1:
            axes.vlines(index, rows["low"], rows["high"], color=color, linewidth=6, alpha=0.25)
            axes.plot(index, rows["simulated"], "o", color=color, ms=4, label=name)
        else:
            axes.fill_between(rows["x"], rows["low"], rows["high"], color=color, alpha=0.15, linewidth=0)
            axes.plot(rows["x"], rows["simulated"], color=color, linewidth=1.4, label=name)
    if len(rows) == 1:
        axes.axhline(rows["observed"].iloc[0], color=OBSERVED, linewidth=1, label="observed")
        axes.set_xticks(range(1, len(rules) + 1), series["label"].unique())
        axes.set_xlim(0.4, len(rules) + 0.6)
        axes.margins(y=0.15)
        return
    line = "o-" if len(rows) <= MAX_MARKED_POINTS else "-"
    axes.plot(rows["x"], rows["observed"], line, color=OBSERVED, ms=2.5, linewidth=0.8, label="observed")
    axes.set_xlabel(rows["axis"].iloc[0])
    if pd.api.types.is_numeric_dtype(rows["x"]):
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=bool((rows["x"] % 1 == 0).all())))


def _color(label: str) -> str:
    return baseline_color(int(label[1:]) - 1) if label.startswith("B") else FOUND


def _mark_baselines(axes: Axes, baselines: pd.DataFrame) -> None:
    for index, (rule, fitness) in enumerate(zip(baselines["rule"], baselines["fitness"], strict=True)):
        axes.axhline(
            fitness, color=baseline_color(index), linestyle="--", linewidth=1, label=shorten(rule, 30)
        )


def _widen_extremes(axes: Axes, values: pd.Series) -> None:
    """An error that falls by orders of magnitude needs a logarithmic scale."""
    if values.min() > 0 and values.max() > 100 * values.min():
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")


def _legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    entries = dict(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=4, fontsize=8)
