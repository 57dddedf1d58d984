"""Repeat the experiment of Miranda, Garibay and Baggio (2023), and test its result on held-out treatments.

    python scripts/irrigation_paper.py [--out DIR] [--seed N] [--rules N] [--replicates N]

Each held-out search gets a tenth of the rules.
Run again, it resumes. It writes DIR/search/report.html and DIR/result.png, and prints its tables.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import evolution
from evolution.report import style

STUDY = evolution.load_study("irrigation").with_parameters({"as-published?": True})
RUNS = 4
MODEL_OF_2013 = "sample(util)"
PAPERS_BEST = "argmax(rand + util)"
PAPERS_RULES = [
    PAPERS_BEST,
    "argmin(rand - util)",
    "argmax(down - (up - heur))",
    "argmax(rand + util * rand)",
    "argmin(pseu + down - rand - rand)",
]
PAPERS_ORDER = "rand > util > alt > inc > heur > pseu > self"


def held_out_row(treatment: str, folder: Path, seed: int, rules: int) -> dict[str, object]:
    """Search on the other two treatments, and score the winner and the baselines on this one."""
    study = STUDY.replace(baselines=[MODEL_OF_2013, PAPERS_BEST])
    run = evolution.evolve(study, folder, seed=seed, rules=rules, hold_out=[treatment])
    winner = run.top(1).iloc[0]
    baselines = dict(zip(run.baselines["rule"], run.baselines["held_out"], strict=True))
    return {"treatment": treatment, **winner[["rule", "fitness", "held_out"]].to_dict(), **baselines}


def draw_result(run: evolution.Run, papers_best: evolution.Score) -> Figure:
    """The front beside the published rules, and what the best rule gets right that they do not."""
    figure = Figure(figsize=(8.4, 2.9), layout="constrained")
    left, *panels = figure.subplots(1, 3, width_ratios=(1.5, 1, 1))
    front = run.front[run.front["size"] > 2]
    left.plot("size", "fitness", "o-", data=front, color=style.FOUND, ms=4, drawstyle="steps-post")
    left.set(title="The best rule of each size", xlabel="Size (nodes)", ylabel="Fit to the laboratory data")
    knee = front[front["fitness"] > run.best.fitness - 0.01].iloc[0]
    left.annotate(knee["rule"], (knee["size"], knee["fitness"]), (5, -13), textcoords="offset points")
    left.locator_params(axis="x", integer=True)
    shown = {
        "best rule found here": (run.best, style.FOUND, "-"),
        f"2023 paper: {PAPERS_BEST}": (papers_best, style.MUTED, "-"),
        f"2013 model: {MODEL_OF_2013}": (run.details(MODEL_OF_2013), style.baseline_color(0), "--"),
    }
    for score, color, line in list(shown.values())[1:]:
        left.axhline(score.fitness, color=color, linestyle=line)
    for axes, metric, unit in zip(panels, ("investment", "extraction"), ("Tokens", "Water"), strict=True):
        for name, (score, color, line) in shown.items():
            series = [metrics[f"{metric}_by_position"] for metrics in score.series.values()]
            axes.plot(np.mean([each.simulated for each in series], axis=0), line, color=color, label=name)
        people = np.mean([each.observed for each in series], axis=0)
        axes.plot(people, "o", color=style.OBSERVED, ms=5, label="people")
        axes.set(title=f"Mean {metric}", xlabel="Position (0 is upstream)", ylabel=unit, xticks=range(5))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("runs/irrigation-paper"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rules", type=int, default=10_000, help=f"in all, over {RUNS} independent runs")
    parser.add_argument("--replicates", type=int, default=100, help="in each sample of the best 100 rules")
    options = parser.parse_args()
    out, seed, rules = options.out, options.seed, options.rules

    run = evolution.evolve(STUDY, out / "search", seed=seed, runs=RUNS, rules=rules // RUNS)
    run.resample(best=100, samples=100, replicates=options.replicates)
    report = evolution.write_report(run)
    with evolution.Evaluator(STUDY) as evaluator:
        papers = [evaluator.score(rule, replicates=STUDY.final_replicates) for rule in PAPERS_RULES]
    held_out = [held_out_row(name, out / f"without-{name}", seed, rules // 10) for name in STUDY.cases]
    with style.styled():
        draw_result(run, papers[0]).savefig(out / "result.png", dpi=200)

    columns = ["rule", "size", "fitness", "low", "high"]
    tables = {
        "Our best rules": run.top(5)[columns],
        "The front": run.front[columns],
        "The paper's rules": pd.DataFrame(score.summary() for score in papers)[columns],
        "Baselines": run.baselines[columns],
        "Held-out treatments": pd.DataFrame(held_out),
    }
    for title, table in tables.items():
        print(f"\n{title}\n{table.to_string(index=False, float_format='{:.3f}'.format)}")
    print(f"\n{report.analysis.verdict}\nOur order:   {report.analysis.order}\nThe paper's: {PAPERS_ORDER}")
    print(f"\n{report.path}")


if __name__ == "__main__":
    main()
