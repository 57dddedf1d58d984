"""A run's results as the tables that the report draws."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from evolution.run import Run
from evolution.scores import Estimate

BEST_SHOWN = 10


def final_table(run: Run) -> pd.DataFrame:
    """The best rules, labelled R1, R2..., then the baselines, labelled B1, B2..."""
    best, baselines = run.top(BEST_SHOWN), run.baselines
    table = pd.concat([best.assign(baseline=False), baselines.assign(baseline=True)], ignore_index=True)
    labels = [
        f"{letter}{n + 1}" for letter, rows in (("R", best), ("B", baselines)) for n in range(len(rows))
    ]
    table.insert(0, "label", labels)
    return table


def replicate_table(run: Run, final: pd.DataFrame) -> pd.DataFrame:
    """The fitness of each fresh replicate of each rule."""
    return pd.concat(
        pd.DataFrame({"label": label, "rule": rule, "fitness": run.details(rule).samples})
        for label, rule in zip(final["label"], final["rule"], strict=True)
    )


def advantage_table(run: Run) -> pd.DataFrame:
    """The best rule's fitness less each baseline's, paired by seed, with its 95% interval."""
    best, rows = run.best, []
    for baseline in run.baseline_scores():
        for held_out, ours, theirs in ((False, best, baseline), (True, best.held_out, baseline.held_out)):
            if ours and theirs and (count := min(len(ours.samples), len(theirs.samples))) > 1:
                difference = Estimate.of(np.subtract(ours.samples[:count], theirs.samples[:count]))
                rows.append((baseline.rule, held_out, difference.fitness, difference.low, difference.high))
    return pd.DataFrame(rows, columns=["baseline", "held_out", "difference", "low", "high"])


def parts_table(run: Run, final: pd.DataFrame) -> pd.DataFrame:
    """The parts of the objective, a row for each rule."""
    parts = pd.DataFrame([run.details(rule).parts for rule in final["rule"]], index=final.index)
    return pd.concat([final[["label", "rule"]], parts], axis="columns")


def series_table(run: Run, rules: Mapping[str, str]) -> pd.DataFrame:
    """Simulated beside observed values, a row for each rule, case, metric and point. `rules` is by label."""
    frames = []
    for label, rule in rules.items():
        for case, metrics in run.details(rule).series.items():
            for metric, series in metrics.items():
                values = {
                    name: np.ravel(getattr(series, name)) for name in ("simulated", "low", "high", "observed")
                }
                x = np.arange(len(values["observed"])) if series.x is None else np.ravel(series.x)
                names = {"label": label, "rule": rule, "case": case, "metric": metric, "axis": series.x_label}
                frames.append(pd.DataFrame({**names, "x": x, **values}))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def robustness_table(samples: pd.DataFrame, sign: int) -> pd.DataFrame:
    """Each resampled rule's mean and spread, the best first."""
    fitness = samples.groupby(["rule", "baseline"])["fitness"]
    spread = {"sd": fitness.std(), "p5": fitness.quantile(0.05), "p95": fitness.quantile(0.95)}
    table = pd.DataFrame({"samples": fitness.size(), "fitness": fitness.mean(), **spread})
    return table.reset_index().sort_values("fitness", ascending=sign < 0, ignore_index=True)
