"""The analysis of factors as a whole, and what it is willing to claim."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from evolution.analysis import significance
from evolution.analysis.forest import PARTS, HeldOutForests
from evolution.analysis.scores import FactorScores, count_names
from pybridge.errors import PybridgeError
from pybridge.spelling import suggest

MIN_R2 = 0.2
MIN_GROUPS = 2 * PARTS
MAX_RULES = 10_000
MAX_RULES_PER_GROUP = 5
RANKED_INTERACTIONS = 10


class AnalysisError(PybridgeError):
    """The analysis was asked for something that its source does not have."""


@dataclass(frozen=True)
class Analysis:
    """Which factors account for fitness. docs/analysis.md describes each table."""

    scores: FactorScores = field(repr=False)
    verdict: str
    rules: int
    """The distinct rules that were analysed."""
    sign: int | None
    """1 if a higher fitness is better, -1 if a lower one is, and None if that is unknown."""
    trusted: bool = False
    """Whether the forest predicts held-out rules well enough for anything to be claimed."""
    r2: float | None = None
    r2_interval: tuple[float, float] | None = None
    on_ranks: bool = False
    """Whether the rank of fitness was predicted, since a few extreme rules held most of its variance."""
    importance: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    presence: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    joint: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    comparisons: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    best_presence: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    interactions: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)

    @property
    def ranking(self) -> list[str]:
        """The factors that were shown to matter, the most important first. Empty if nothing is claimed."""
        return list(self.importance["factor"][self.importance["matters"]]) if self.trusted else []

    @property
    def order(self) -> str:
        """The ranking as text, with > between neighbours that differ significantly and ≈ between the rest."""
        tests = self.comparisons.to_dict("records")
        above = {(t["first"], t["second"]) for t in tests if t["significant"] and t["higher"] > 0.5}
        names = self.ranking
        signs = [" > " if pair in above else " ≈ " for pair in pairwise(names)]
        return "".join(name + sign for name, sign in zip(names, [*signs, ""], strict=False))

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables that have rows, by name."""
        tables = {name: table for name, table in vars(self).items() if isinstance(table, pd.DataFrame)}
        return {name: table for name, table in tables.items() if len(table)}


def analyze_scores(
    scores: FactorScores, sign: int | None, factors: list[str], interactions: bool, seed: int
) -> Analysis:
    rng = np.random.default_rng(seed)
    # A search can write one behaviour in thousands of ways, which would outweigh everything else.
    shuffled = scores.distinct().sample(frac=1, random_state=rng)
    rules = shuffled.groupby("Group").head(MAX_RULES_PER_GROUP).head(MAX_RULES).reset_index(drop=True)
    chosen = factors + (_commonest_interactions(scores, rules) if interactions else [])
    features, blocks = _features(scores, rules, chosen)
    groups = pd.factorize(rules["Group"])[0]
    if obstacle := _obstacle(rules["Fitness"], len(set(groups)), len(blocks)):
        return Analysis(scores, f"Nothing is claimed: {obstacle}.", len(rules), sign)

    on_ranks = _ruled_by_outliers(rules["Fitness"])
    fitness = rules["Fitness"].rank() if on_ranks else rules["Fitness"]
    forests = HeldOutForests(
        features.to_numpy(np.float64), np.asarray(fitness, np.float64), groups, blocks, rng
    )
    r2, low, high = forests.r2()
    trusted = low >= MIN_R2
    by_part = forests.importance_by_part()
    importance = forests.importance()
    importance["p_adjusted"] = significance.above_zero(by_part[importance["factor"]])
    importance["matters"] = trusted & (importance["p_adjusted"] < significance.LEVEL)

    # Tests take one rule of each class, since equivalent rules are not independent observations.
    single = rules.drop_duplicates("Group")
    presence = single[chosen].rename(columns=scores.label)[importance["factor"]]
    fit = f"The forest's held-out R² is {r2:.2f} (95% interval {low:.2f} to {high:.2f})"
    found = Analysis(
        scores,
        f"{fit}." if trusted else f"Nothing is claimed. {fit}, and a ranking needs {MIN_R2} at the low end.",
        len(rules),
        sign,
        trusted,
        r2,
        (low, high),
        on_ranks,
        importance,
        significance.fitness_by_presence(presence, single["Fitness"]),
    )
    if not trusted:
        return found
    terms = single[scores.interactions].rename(columns=scores.label)
    return replace(
        found,
        joint=forests.joint(list(importance["factor"])),
        comparisons=significance.compare_factors(by_part[importance["factor"]]),
        best_presence=significance.best_presence(presence, single["Fitness"], sign)
        if sign
        else pd.DataFrame(),
        interactions=significance.compare_interactions(terms, single["Fitness"]),
    )


def choose_factors(scores: FactorScores, names: Sequence[str]) -> list[str]:
    """The columns of these factors, or of all if none is named."""
    known = {name.lower(): column for column in scores.factors for name in (column, scores.label(column))}
    chosen = []
    for name in names:
        if (column := known.get(name.lower()) or known.get(name.lower().replace("-", "_"))) is None:
            raise AnalysisError(f'There is no factor "{name}".{suggest(name, known)}')
        chosen.append(column)
    return list(dict.fromkeys(chosen)) or scores.factors


def _commonest_interactions(scores: FactorScores, rules: pd.DataFrame) -> list[str]:
    return list((rules[scores.interactions] != 0).sum().nlargest(RANKED_INTERACTIONS).index)


def _features(
    scores: FactorScores, rules: pd.DataFrame, chosen: list[str]
) -> tuple[pd.DataFrame, dict[str, list[int]]]:
    """What the forest sees, and the columns that belong to each chosen factor that varies.

    Presence alone cannot tell `rand - rand` or `rand * util` from a rule with no `rand`, so each factor also
    has its plain count. The operators' counts are context, and are not ranked.
    """
    signed = rules[list(dict.fromkeys(scores.factors + chosen))]
    features = pd.concat([signed, count_names(rules["Rule"])], axis="columns")
    features = features.loc[:, (features.nunique() > 1).to_numpy()]
    blocks = {scores.label(name): np.flatnonzero(features.columns == name).tolist() for name in chosen}
    return features, {name: columns for name, columns in blocks.items() if columns}


def _obstacle(fitness: pd.Series, groups: int, factors: int) -> str | None:
    if groups < MIN_GROUPS:
        return f"the analysis needs {MIN_GROUPS} rules that are not equivalent, and has {groups}"
    if np.ptp(fitness) <= 1e-12 * fitness.abs().max():
        return "every rule has the same fitness"
    return None if factors else "the rules do not differ in any factor"


def _ruled_by_outliers(fitness: pd.Series) -> bool:
    """Whether 1% of the rules hold half of the variance, as when an error has no upper bound."""
    scaled = fitness / fitness.abs().max()
    squares = (scaled - scaled.mean()) ** 2
    return bool(squares.nlargest(-(-len(squares) // 100)).sum() > squares.sum() / 2)
