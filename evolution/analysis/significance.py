"""Rank tests. Every family of tests is corrected by Holm's method, at the 5% level."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evolution.objective import Floats

LEVEL = 0.05
MIN_RULES_PER_SIDE = 10


def holm(p_values: ArrayLike) -> Floats:
    """P-values adjusted so that the chance of any false finding among them stays below the level used."""
    values = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(values)
    adjusted = np.empty_like(values)
    adjusted[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return np.minimum(adjusted, 1)


def compare(
    labels: list[str], pairs: Iterable[tuple[tuple[object, ...], ArrayLike, ArrayLike]]
) -> pd.DataFrame:
    """A two-sided Mann-Whitney test for each labelled pair of samples.

    `higher` is the chance that a value from the first sample exceeds one from the second.
    """
    from scipy.stats import mannwhitneyu

    rows = []
    for label, first, second in pairs:
        test = mannwhitneyu(first, second, method="asymptotic")
        p = np.nan_to_num(test.pvalue, nan=1)
        rows.append((*label, test.statistic / (np.size(first) * np.size(second)), p))
    table = pd.DataFrame(rows, columns=[*labels, "higher", "p"])
    table["p_adjusted"] = holm(table["p"])
    table["significant"] = table["p_adjusted"] < LEVEL
    return table


def compare_factors(by_part: pd.DataFrame) -> pd.DataFrame:
    """Whether each two factors differ in importance."""
    return compare(
        ["first", "second"], (((a, b), by_part[a], by_part[b]) for a, b in combinations(by_part, 2))
    )


def above_zero(by_part: pd.DataFrame) -> Floats:
    """For each factor, the adjusted p-value of a signed-rank test that its importance is positive."""
    from scipy.stats import wilcoxon

    columns = by_part.to_numpy().T
    return holm([wilcoxon(column, alternative="greater").pvalue if column.any() else 1 for column in columns])


def fitness_by_presence(presence: pd.DataFrame, fitness: pd.Series) -> pd.DataFrame:
    """The quartiles of fitness at each presence of each factor."""
    rows = [
        (factor, level, len(values), *np.percentile(values, [25, 50, 75]))
        for factor in presence
        for level, values in fitness.groupby(presence[factor])
    ]
    return pd.DataFrame(rows, columns=["factor", "presence", "rules", "q1", "median", "q3"])


def best_presence(presence: pd.DataFrame, fitness: pd.Series, sign: int) -> pd.DataFrame:
    """For each factor whose presence matters: the presence at which rules rank best, and those as good."""
    merit = (sign * fitness).rank()
    samples = {
        factor: {
            level: ranks
            for level, ranks in merit.groupby(presence[factor])
            if len(ranks) >= MIN_RULES_PER_SIDE
        }
        for factor in presence
    }
    # The best is picked from the data, so the correction has to cover every pair that it could be in.
    tests = compare(
        ["factor", "first", "second"],
        (((f, a, b), at[a], at[b]) for f, at in samples.items() for a, b in combinations(at, 2)),
    )
    differ = {(t.factor, frozenset((t.first, t.second))) for t in tests.itertuples() if t.significant}
    rows = []
    for factor, at in samples.items():
        best = max(at, key=lambda level: at[level].mean(), default=None)
        as_good = [
            level for level in at if level != best and (factor, frozenset((best, level))) not in differ
        ]
        if len(as_good) < len(at) - 1:
            rows.append((factor, best, as_good, len(at[best]), fitness[at[best].index].median()))
    return pd.DataFrame(rows, columns=["factor", "presence", "as_good", "rules", "median"])


def compare_interactions(presence: pd.DataFrame, fitness: pd.Series) -> pd.DataFrame:
    """The rules that add an interaction, and those that subtract it, each against the rules without it."""
    pairs = []
    for term in presence:
        without = fitness[presence[term] == 0]
        for sign in (1, -1):
            holders = fitness[sign * presence[term] > 0]
            if min(len(holders), len(without)) >= MIN_RULES_PER_SIDE:
                pairs.append(
                    ((term, sign, len(holders), holders.median(), without.median()), holders, without)
                )
    return compare(["interaction", "sign", "rules", "median", "median_without"], pairs)
