"""The three figures of Jäger and Reisinger (2022), each saved with the numbers that it shows."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pybridge.learning import (
    Group,
    LearningStudy,
    Progress,
    TrainedAgents,
    learn,
    observed_responses,
    optimise,
)
from pybridge.tables import write_frame

ALTRUISM = (0.4, 0.45, 0.5, 0.6)
COLOURS = ("#0072b2", "#d55e00", "#e69f00", "#009e73")
MARKERS = "osD^"


def draw(agents: TrainedAgents, folder: Path, progress: Progress | None = None) -> None:
    """Figures 1 and 3 need agents of their own, which are trained here from the same seed."""
    run: dict[str, Any] = {key: agents.provenance[key] for key in ("seed", "engine")}

    def trained(study: LearningStudy, figure: int) -> pd.DataFrame:
        def tell(phase: str, done: int, total: int) -> None:
            if progress:
                progress(f"Figure {figure}: {phase.lower()}", done, total)

        return learn(study, progress=tell, **run).responses()

    sweep = trained(altruism_sweep(agents.study), 1)
    _save(_sweep_figure(sweep), sweep, folder / "figure-1-altruism")

    simulated, observed = agents.responses(), observed_responses(agents.study)
    figure = _people_figure(simulated, observed, agents.study.mode)
    _save(figure, _stacked(simulation=_means(simulated), people=observed), folder / "figure-2-people")

    four = cooperators(agents.study)
    learned, strict = trained(four, 3), optimise(four, repeats=1, **run).responses()
    figure = _strict_figure(learned, strict, four.accuracy)
    _save(figure, _stacked(networks=learned, strict=strict), folder / "figure-3-strict")


def altruism_sweep(study: LearningStudy) -> LearningStudy:
    """Ten converged agents for each altruism, all with a self-interest of 0.5."""
    groups = [
        Group(
            name=f"altruism {value}",
            where=f"who < {10 * i}",
            values={"self_interest": 0.5, "altruism": value},
        )
        for i, value in enumerate(ALTRUISM, 1)
    ]
    return study.with_parameters({"group-count": 10}).replace(groups=groups, mode="converged")


def cooperators(study: LearningStudy) -> LearningStudy:
    """Four conditional cooperators who stop training at the threshold."""
    groups = [Group(name="conditional", values={"conformity": 0.8})]
    return study.with_parameters({"group-count": 1}).replace(
        groups=groups, mode="threshold", experiences=None
    )


def _sweep_figure(responses: pd.DataFrame) -> Figure:
    figure, (axes,) = _panels("Self-interest 0.5: means of 10 converged agents")
    _lines(axes, _means(responses), "group")
    return figure


def _people_figure(simulated: pd.DataFrame, observed: pd.DataFrame, mode: str) -> Figure:
    figure, (left, right) = _panels(f"Simulation ({mode} mode)", "People (Fischbacher and Gächter 2010)")
    order = list(dict.fromkeys([*observed.group, *simulated.group]))
    _lines(left, _means(simulated), "group", order)
    _lines(right, observed, "group", order)
    return figure


def _strict_figure(learned: pd.DataFrame, strict: pd.DataFrame, accuracy: float) -> Figure:
    figure, panels = _panels(f"Networks, stopped at R² = {accuracy:g}", "Strict reinforcement learning")
    for axes, responses in zip(panels, (learned, strict), strict=True):
        _lines(axes, responses.assign(agent=[f"agent {agent}" for agent in responses.agent]), "agent")
    return figure


def _panels(*titles: str) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(0.6 + 4.4 * len(titles), 4.4), layout="constrained")
    panels: list[Axes] = list(figure.subplots(1, len(titles), sharey=True, squeeze=False)[0])
    for axes, title in zip(panels, titles, strict=True):
        axes.plot([0, 20], [0, 20], color="0.75", linestyle=":", linewidth=1)
        axes.set(xlabel="Others' average contribution", xticks=range(0, 21, 5), yticks=range(0, 21, 5))
        axes.set_title(title, fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Own contribution")
    return figure, panels


def _lines(axes: Axes, responses: pd.DataFrame, by: str, order: list[str] | None = None) -> None:
    for i, name in enumerate(order or list(responses[by].unique())):
        if len(rows := responses[responses[by] == name]):
            colour, marker = COLOURS[i % len(COLOURS)], MARKERS[i % len(MARKERS)]
            axes.plot(rows.others, rows.contribution, c=colour, marker=marker, ms=4.5, mfc="none", label=name)
    axes.legend(frameon=False, loc="upper left")


def _means(responses: pd.DataFrame) -> pd.DataFrame:
    return responses.groupby(["group", "others"], sort=False).contribution.mean().reset_index()


def _stacked(**tables: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table.assign(source=source) for source, table in tables.items()])


def _save(figure: Figure, numbers: pd.DataFrame, stem: Path) -> None:
    figure.savefig(stem.with_suffix(".png"), dpi=150)
    figure.savefig(stem.with_suffix(".pdf"))
    write_frame(stem.with_suffix(".csv"), numbers)
