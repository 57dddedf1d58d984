"""What can be analysed: a run, or a FactorScores.csv."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from pathlib import Path
from typing import TypeAlias

from evolution.analysis.findings import Analysis, AnalysisError, analyze_scores, choose_factors
from evolution.analysis.scores import FactorScores, read_factor_scores, tabulate
from evolution.run import Run, open_run

Source: TypeAlias = Run | FactorScores | str | Path
_SIGNS = {"maximize": 1, "maximise": 1, "minimize": -1, "minimise": -1}


def analyze(
    source: Source,
    *,
    goal: str | None = None,
    factors: Sequence[str] = (),
    interactions: bool = False,
    seed: int = 0,
) -> Analysis:
    """Analyse a run, its folder, or a FactorScores.csv. Nothing is simulated.

    A CSV file does not say whether its fitness was maximized or minimized: without `goal`, no presence is
    called best. `factors` limits what is ranked, and `interactions` ranks the commonest of those too.
    """
    return prepare(open_source(source), goal, factors, interactions, seed)()


def prepare(
    source: Run | FactorScores, goal: str | None, factors: Sequence[str], interactions: bool, seed: int
) -> Callable[[], Analysis]:
    """Refuse a wrong request now, and give the function that does the slow part."""
    sign = _sign(source, goal)
    scores = factor_scores(source) if isinstance(source, Run) else source
    chosen = choose_factors(scores, [factors] if isinstance(factors, str) else factors)
    return partial(analyze_scores, scores, sign, chosen, interactions, seed)


def open_source(source: Source) -> Run | FactorScores:
    if isinstance(source, Run | FactorScores):
        return source
    path = Path(source).expanduser()
    return read_factor_scores(path) if path.is_file() or path.suffix.lower() == ".csv" else open_run(path)


def factor_scores(run: Run) -> FactorScores:
    """The rules of a run that did not fail, each with its mean over the replicates that all of them got."""
    rules = run.rules
    scored = rules["first_fitness"].notna()
    trees = compress(run.trees(), scored)
    factors = [symbol for symbol in run.grammar.searched if symbol.kind == "factor"]
    return tabulate(trees, rules[scored].rename(columns={"first_fitness": "fitness"}), factors)


def _sign(source: Run | FactorScores, goal: str | None) -> int | None:
    sign = None if goal is None else _SIGNS.get(goal.lower())
    if goal is not None and sign is None:
        raise AnalysisError(f'The goal must be "maximize" or "minimize", not "{goal}".')
    if isinstance(source, FactorScores):
        return sign
    if sign not in (None, source.sign):
        raise AnalysisError(f"The goal is that of the run's study: {source.study.objective.goal}.")
    return source.sign
