"""The part of the report that shows the analysis of factors."""

import pandas as pd

from evolution.analysis import Analysis
from evolution.report import factor_figures as figures
from evolution.report.page import Page, intervals

ROWS_SHOWN = 10


def add_factors(page: Page, analysis: Analysis) -> None:
    page.section("Factors")
    for name, table in analysis.tables().items():
        page.data(name, table)
    if analysis.trusted:
        _add_importance(page, analysis)
    else:
        page.text(analysis.verdict, "notice")
    if len(analysis.presence):
        best = " Orange marks a factor's best presence." if len(analysis.best_presence) else ""
        caption = f"Median and quartiles of fitness at each presence that ten or more rules have.{best}"
        page.figure("presence", figures.draw_presence(analysis), caption)
    if len(analysis.best_presence):
        _add_best_presence(page, analysis.best_presence)
    if len(analysis.interactions):
        _add_interactions(page, analysis.interactions)


def _add_importance(page: Page, analysis: Analysis) -> None:
    ranks = " It predicts ranks, since a few extreme rules hold most of the variance." * analysis.on_ranks
    page.text(
        f"A random forest predicts fitness from the factors of {analysis.rules:,} distinct rules, and is "
        f"tested on rules that it has not seen.{ranks} {analysis.verdict} In order of importance, with > "
        "where neighbours differ significantly and ≈ where they do not (factors further apart still may):"
    )
    page.text(analysis.order or "No single factor was shown to matter.", "formula")
    page.figure(
        "importance",
        figures.draw_importance(analysis),
        "Importance, with 95% intervals from resampling. Grey factors were not shown to matter. A factor can "
        "be important because it helps or because it harms, and only among the rules that this search tried.",
    )
    table = analysis.importance
    shown = pd.DataFrame(
        {
            "Factor": table["factor"],
            "Permutation": table["permutation"].map("{:z.3f}".format),
            "95% interval": intervals(table["permutation_low"], table["permutation_high"], 3),
            "Gini": table["gini"].map("{:.3f}".format),
            "Gini 95% interval": intervals(table["gini_low"], table["gini_high"], 3),
            "p (Holm)": table["p_adjusted"].map(_p),
        }
    )
    page.table("importance", table, shown, "p tests whether the permutation importance is above zero.")
    if len(analysis.comparisons):
        page.figure(
            "comparisons",
            figures.draw_comparisons(analysis),
            "Mann-Whitney tests of permutation importance between each two factors, with Holm's correction. "
            "Blue pairs differ at the 5% level.",
        )
        page.figure(
            "joint",
            figures.draw_joint(analysis),
            "Joint contributions: the pairs and triples that the forest misses most when shuffled.",
        )


def _add_best_presence(page: Page, table: pd.DataFrame) -> None:
    shown = pd.DataFrame(
        {
            "Factor": table["factor"],
            "Best presence": table["presence"].map("{:g}".format),
            "Not significantly worse": [", ".join(f"{level:g}" for level in row) for row in table["as_good"]],
            "Rules": table["rules"],
            "Median fitness": table["median"],
        }
    )
    caption = (
        "The presence at which rules rank best, for each factor where it makes a significant difference."
    )
    page.table("best_presence", table, shown, caption)


def _add_interactions(page: Page, table: pd.DataFrame) -> None:
    table = table.sort_values("p")
    shown = pd.DataFrame(
        {
            "Interaction": table["interaction"],
            "Sign": table["sign"].map({1: "+", -1: "-"}),
            "Rules": table["rules"],
            "Median fitness": table["median"],
            "Without it": table["median_without"],
            "p (Holm)": table["p_adjusted"].map(_p),
        }
    )
    caption = "Common interactions: the rules that hold one, against those that do not."
    page.table("interactions", table, shown.head(ROWS_SHOWN), caption)


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
