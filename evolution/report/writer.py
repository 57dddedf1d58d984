"""Puts a report together, from a run or from a FactorScores.csv."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from evolution.analysis import Analysis, AnalysisError
from evolution.analysis.scores import as_calls
from evolution.analysis.sources import Source, open_source, prepare
from evolution.report.factor_sections import add_factors
from evolution.report.page import Page
from evolution.report.results import BEST_SHOWN
from evolution.report.run_sections import add_recipe, add_results
from evolution.report.saving import Saver
from evolution.report.style import styled
from evolution.run import Run


@dataclass(frozen=True)
class Report:
    path: Path
    analysis: Analysis
    tables: dict[str, pd.DataFrame] = field(repr=False)
    """Everything that the page shows, by the name that its CSV file has after "table-"."""


def write_report(
    source: Source,
    out: str | Path | None = None,
    *,
    goal: str | None = None,
    factors: Sequence[str] = (),
    interactions: bool = False,
    seed: int = 0,
    workers: int | None = None,
) -> Report:
    """Write report.html into `out`: by default the run's folder, or for X.csv a folder X-report beside it.

    Nothing is simulated, and none of the study's code runs. With `workers=1` no other process helps to save
    the figures. The other keywords are those of `analyze`.
    """
    opened = open_source(source)
    file = Path(source).expanduser() if isinstance(source, str | Path) else None
    if out is not None:
        folder = Path(out).expanduser()
    elif isinstance(opened, Run):
        folder = opened.folder
    elif file:
        folder = file.with_name(f"{file.stem}-report")
    else:
        raise AnalysisError("Give `out`, the folder that the report is written to.")
    analyse = prepare(opened, goal, factors, interactions, seed)
    with styled(), Saver(workers) as saver:
        if isinstance(opened, Run):
            study = opened.study
            page = Page(
                folder, f"Rules for {study.name or study.netlogo_model.path.stem}", study.description, saver
            )
            add_results(page, opened)  # First, so that its figures are saved during the analysis.
            add_factors(page, analysis := analyse())
            add_recipe(page, opened, seed)
            analysis.scores.to_csv((folder if folder == opened.folder else page.files) / "FactorScores.csv")
        else:
            counts = f"{len(opened.table):,} evaluations of {opened.table['Rule'].nunique():,} distinct rules"
            title = file.name if file else "Factor scores"
            page = Page(folder, title, f"{counts}. Analysed with seed {seed}.", saver)
            _add_best_rules(page, analysis := analyse())
            add_factors(page, analysis)
        return Report(page.write(), analysis, page.tables)


def _add_best_rules(page: Page, analysis: Analysis) -> None:
    fitness = analysis.scores.table.groupby("Rule")["Fitness"]
    rules = fitness.agg(Evaluations="size", Fitness="mean").reset_index()
    page.section("Best rules")
    if analysis.sign is None:
        page.text(
            "The file does not say whether a higher or a lower fitness is better, so no rule or presence is "
            "called best. Give the goal: --goal maximize, or --goal minimize.",
            "notice",
        )
    else:
        rules = rules.sort_values("Fitness", ascending=analysis.sign < 0, ignore_index=True)
        shown = rules.head(BEST_SHOWN).assign(Rule=lambda best: best["Rule"].map(as_calls))
        caption = "These are the search's own scores, so the best are partly the luckiest. Score them afresh."
        page.table("rules", rules, shown, caption)
