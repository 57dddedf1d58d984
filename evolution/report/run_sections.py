"""The parts of the report that only a run has: its rules, its course, its fit, and how to repeat it."""

import json
from importlib.metadata import version

import pandas as pd

from evolution.report import results
from evolution.report import search_figures as figures
from evolution.report.page import Page, intervals, number
from evolution.report.trees import draw_tree
from evolution.run import Run

TREES = 3
METRICS_PER_FIGURE = 6
CASES_PER_FIGURE = 4
PARTS_SHOWN = 8


def add_results(page: Page, run: Run) -> None:
    best = run.best
    final = results.final_table(run)
    replicates = results.replicate_table(run, final)
    _add_summary(page, run)

    page.section("Best rules")
    caption = "The best rules (R) and the baselines (B), on seeds that the search never saw."
    page.table("rules", final, _with_intervals(final), caption)
    page.data("replicates", replicates)
    caption = "Fitness over fresh replicates: the mean, the middle half, and the 5th to 95th percentile."
    page.figure("distributions", figures.draw_distributions(final, replicates), caption)
    for rank, score in enumerate(run.scores()[:TREES], 1):
        page.figure(f"tree-{rank}", draw_tree(run.grammar.parse(score.rule)), f"R{rank}", "tree")
    _add_robustness(page, run)

    page.section("Fit against size")
    caption = (
        "Each rule on the front is fitter than all smaller ones. Grey dots are on the search's own seeds."
    )
    page.figure("front", figures.draw_front(run.front, run.rules, run.baselines), caption)
    page.table("front", run.front, _with_intervals(run.front), "The front, on fresh seeds.")

    page.section("Progress")
    page.data("generations", run.generations)
    caption = "The search by generation" + (
        ", with a line for each run." if run.study.search.runs > 1 else "."
    )
    page.figure("progress", figures.draw_progress(run.generations, run.baselines), caption)

    if best.parts or any(best.series.values()):
        _add_fit(page, run, final)


def _add_summary(page: Page, run: Run) -> None:
    page.section("Result")
    for caveat in run.caveats():
        page.text(caveat, "notice")
    best, totals = run.best, run.totals()
    page.text(best.rule, "formula")
    cards = {f"fitness, {'higher' if run.sign > 0 else 'lower'} is better": number(best.fitness)}
    if best.held_out:
        cards[f"on held-out {', '.join(run.study.case_names(held_out=True))}"] = number(best.held_out.fitness)
    cards["nodes"] = str(best.size)
    cards[f"rules tried, of which {totals['failed']:,} failed"] = f"{totals['rules']:,}"
    cards["of search"] = _duration(totals["seconds"])
    page.facts(cards, "cards")
    if len(advantages := results.advantage_table(run)):
        shown = pd.DataFrame(
            {
                "Baseline": advantages["baseline"],
                "Cases": advantages["held_out"].map({False: "searched on", True: "held out"}),
                "The best rule is": [
                    _verdict(run.sign, *ends) for ends in advantages[["low", "high"]].to_numpy()
                ],
                "Difference": advantages["difference"],
                "95% interval": intervals(advantages["low"], advantages["high"]),
            }
        )
        page.table(
            "advantages", advantages, shown, "The best rule less each baseline, on the seeds they share."
        )
    if best.held_out_error:
        page.text(f"It failed on the held-out cases: {best.held_out_error}", "notice")
    elif not best.held_out:
        page.text("No case was held out, so these are fits to the data that the search used.")


def _verdict(sign: int, low: float, high: float) -> str:
    if low <= 0 <= high:
        return "not distinguishable"
    return "better" if sign * low > 0 else "worse"


def _with_intervals(table: pd.DataFrame) -> pd.DataFrame:
    shown = {"": table["label"]} if "label" in table else {}
    shown |= {"Rule": table["rule"], "Size": table["size"], "Fitness": table["fitness"]}
    frame = pd.DataFrame({**shown, "95% interval": intervals(table["low"], table["high"])})
    if table["held_out"].notna().any():
        frame["Held out"] = table["held_out"]
        frame["Its 95% interval"] = intervals(table["held_out_low"], table["held_out_high"])
    return frame


def _add_robustness(page: Page, run: Run) -> None:
    samples = run.samples
    if samples.empty:
        return
    table = results.robustness_table(samples, run.sign)
    page.data("samples", samples)
    page.data("robustness", table)
    sampled = run.info["sampled"]
    page.figure(
        "robustness",
        figures.draw_robustness(table),
        f"The best {(~table['baseline']).sum()} rules, each evaluated {sampled['samples']} times with its "
        f"parameters jittered anew, at {sampled['replicates']} replicates a time: means, and the 5th to 95th "
        "percentile.",
    )


def _add_fit(page: Page, run: Run, final: pd.DataFrame) -> None:
    page.section("Simulated against observed")
    compared = final.groupby("baseline").head(1)
    series = results.series_table(run, dict(zip(compared["label"], compared["rule"], strict=True)))
    if len(series):
        page.data("series", series)
        sheets = [
            pd.factorize(series["metric"])[0] // METRICS_PER_FIGURE,
            pd.factorize(series["case"])[0] // CASES_PER_FIGURE,
        ]
        caption = "Means over fresh replicates. Nine in ten replicates lie within the shading."
        for index, (_, rows) in enumerate(series.groupby(sheets), 1):
            page.figure(f"fit-{index}", figures.draw_fit(rows, run.study.case_names(held_out=True)), caption)
    if run.best.parts:
        parts = results.parts_table(run, final)
        shown = parts.iloc[:, [0, *range(2, 2 + min(len(run.best.parts), PARTS_SHOWN))]]
        shown.columns = ["", *(name.replace("_", " ") for name in shown.columns[1:])]
        page.table("parts", parts, shown, "The parts of the objective.")


def add_recipe(page: Page, run: Run, analysis_seed: int) -> None:
    info, study = run.info, run.study
    page.section("Repeating the run")
    page.text("The run's folder holds a copy of the study and the model. This repeats the search from it:")
    function = ", objective" if callable(study.objective.function) else ""
    page.text(
        "import evolution\n\n"
        f"study = evolution.open_run({json.dumps(run.folder.as_posix())}{function}).study\n"
        f'evolution.evolve(study, seed={info["seed"]}, engine="{info["engine"]}")',
        "code",
    )
    if study.search.minutes is not None:
        page.text("Its budget was in minutes, so on another computer it may end at another generation.")
    parameters = {
        name: json.dumps(parameter.value) if parameter.value is not None else "as in the model"
        for name, parameter in study.parameters.items()
    }
    libraries = info["versions"] | {name: version(name) for name in ("scikit-learn", "scipy")}
    facts = {
        "Study": info.get("source") or study.name,
        "Seeds": f"{info['seed']} for the search, {analysis_seed} for the analysis",
        "Engine": f"{info['engine']}, as NetLogo {info['engine_version']}",
        "Search": _listed(study.search.model_dump(exclude_none=True), " = "),
        "Replicates": f"{study.first_replicates} to {study.search_replicates} in the search, "
        f"{study.final_replicates} fresh ones for the finalists",
        "Cases": ", ".join(name + " (held out)" * case.held_out for name, case in study.cases.items()),
        "Parameters": _listed(parameters, " = "),
        "Jitter": f"±{100 * study.jitter:g}%" if study.jitter else "",
        "Grammar": "  ".join(dict.fromkeys(symbol.name for symbol in run.grammar.searched)),
        "Files": _listed({name: digest[:12] for name, digest in info["fingerprints"].items()}, " "),
        "Versions": _listed(libraries, " "),
        "Started": f"{info['started']}, on {info['platform']}",
    }
    page.facts({name: fact for name, fact in facts.items() if fact})


def _listed(values: dict[str, object] | dict[str, str], between: str) -> str:
    return ", ".join(f"{name}{between}{value}" for name, value in values.items())


def _duration(seconds: float) -> str:
    if seconds < 180:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
