"""`pybridge learn` and `pybridge calibrate`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pybridge_cli.options import EngineName, EngineOption, SeedOption, SetOption, note, progress
from pybridge_cli.results import StudyArgument, settings_for

if TYPE_CHECKING:
    import pandas as pd

    from pybridge.learning import LearningStudy, TrainedAgents


class Mode(StrEnum):
    converged = "converged"
    threshold = "threshold"


OutOption = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder for the trained agents.")]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace the agents that DIR holds.")]


def learn(
    study: StudyArgument,
    out: OutOption = None,
    mode: Annotated[Mode | None, typer.Option(help="Train to the end, or stop at the accuracy.")] = None,
    accuracy: Annotated[float | None, typer.Option(metavar="R2", help="The held-out R² to reach.")] = None,
    experiences: Annotated[int | None, typer.Option(metavar="N", help="For each agent and round.")] = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="Of experience and training.")] = None,
    figures: Annotated[bool, typer.Option(help="Draw the study's figures.")] = True,
    workers: Annotated[int | None, typer.Option(min=1, metavar="N", help="Threads for training.")] = None,
    overwrite: OverwriteOption = False,
    engine: EngineOption = EngineName.auto,
    seed: SeedOption = None,
    settings: SetOption = None,
) -> None:
    """Train a neural network for each agent, from its own experience of the model."""
    from pybridge import learning

    given = {"mode": mode and mode.value, "accuracy": accuracy, "experiences": experiences, "rounds": rounds}
    loaded = _learning_study(study, settings).replace(**{k: v for k, v in given.items() if v is not None})
    folder = learning.free_folder(out, loaded.name, overwrite)
    if loaded.observations:
        learning.observed_responses(loaded)  # A mistake in them should not wait for the training.
    with _phases() as tell:
        agents = learning.learn(loaded, seed=seed, engine=engine, workers=workers, progress=tell)
        _describe(agents)
        learning.write_results(agents, folder, figures=figures, overwrite=overwrite, progress=tell)
    _print(learning.summarise_groups(agents))
    if loaded.factor:
        from evolution.hybrid import hybrid_study, save_study, score_baselines

        hybrid = hybrid_study(study, agents)
        file = save_study(hybrid, folder / "hybrid")
        print("\nFitness, with 95% intervals:")
        for score in score_baselines(hybrid, seed=agents.provenance["seed"], engine=engine):
            print(f"{score.with_margin()}  {score.rule}")
        note(f"To evolve rules that may use the networks as the factor mlp: pybridge evolve {file.parent}")
    note(f"Results are in {folder}. For a model that needs no Python: pybridge export {folder} -o FILE")


def calibrate(
    study: StudyArgument,
    fit: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=LOW:HIGH", help="A model parameter to fit. May be repeated."),
    ] = None,
    value: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=LOW:HIGH", help="A personal value to fit. By default, all four."),
    ] = None,
    rule: Annotated[str, typer.Option(help="The rule that agents follow, with --fit.")] = "original",
    evaluations: Annotated[int | None, typer.Option(min=1, metavar="N", help="Candidates to try.")] = None,
    replicates: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="For each candidate of --fit, by default the study's."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="By default, one for each core.")
    ] = None,
    out: OutOption = None,
    overwrite: OverwriteOption = False,
    engine: EngineOption = EngineName.auto,
    seed: SeedOption = 0,
    settings: SetOption = None,
) -> None:
    """Fit model parameters (--fit), or else each group's personal values, to a study's observations.

    With --out, agents are then trained with the fitted personal values.
    """
    from evolution import calibration, load_study
    from pybridge import learning

    if fit and (value or out):
        raise typer.BadParameter("--value and --out are for personal values, and do not go with --fit.")
    if not fit and (replicates or rule != "original"):
        raise typer.BadParameter("--rule and --replicates need --fit.")
    bounds, budget = (
        calibration.read_bounds(fit or value or []),
        {"evaluations": evaluations} if evaluations else {},
    )
    if fit:
        searched = load_study(study).with_parameters(settings_for(study, settings))
        with _phases() as tell:
            table = calibration.calibrate_parameters(
                searched,
                bounds,
                rule=rule,
                replicates=replicates,
                workers=workers,
                seed=seed or 0,
                engine=engine,
                progress=tell,
                **budget,
            ).table
        _print(table)
        return
    loaded = _learning_study(study, settings)
    folder = learning.free_folder(out, loaded.name, overwrite) if out else None
    with _phases() as tell:
        fitted = calibration.calibrate_values(
            loaded, bounds, seed=seed or 0, engine=engine, progress=tell, **budget
        )
    _print(fitted.table)
    if folder:
        with _phases() as tell:
            agents = learning.learn(fitted.study, seed=seed, engine=engine, workers=workers, progress=tell)
            learning.write_results(agents, folder, figures=False, overwrite=overwrite)
        print()
        _print(learning.summarise_groups(agents))


def _learning_study(study: str, settings: list[str] | None) -> "LearningStudy":
    from pybridge.learning import load_study
    from pybridge.parameters import read_settings

    loaded = load_study(study)
    return loaded.with_parameters(read_settings(settings or [], loaded.netlogo_model))


@contextmanager
def _phases() -> Iterator[Callable[[str, int, int], None]]:
    with progress("Loading the model") as update:
        yield lambda phase, done, total: update(description=phase, completed=done, total=total)


def _describe(agents: "TrainedAgents") -> None:
    run, study = agents.provenance, agents.study
    note(f"Engine: {run['engine']} (NetLogo {run['netlogo']}), because {run['engine_reason']}")
    note(f"Networks trained: {len(agents)}, in the mode {study.mode}, with seed {run['seed']}.")
    if short := sum(network.accuracy < study.accuracy for network in agents.networks):
        note(
            f"{short} stayed below R² = {study.accuracy:g} after {study.max_epochs} epochs, as happens with "
            "too few experiences, or when utility depends on what an agent cannot sense. See agents.csv."
        )


def _print(table: "pd.DataFrame") -> None:
    table.to_string(sys.stdout, index=False, na_rep="", float_format=lambda number: f"{number:.5g}")
    print()
