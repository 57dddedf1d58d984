"""`pybridge report`."""

from pathlib import Path
from typing import Annotated

import typer

from pybridge_cli.options import EngineName, EngineOption, note, progress


def report(
    source: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder, or a FactorScores.csv.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write, by default the run's folder.")
    ] = None,
    goal: Annotated[
        str | None, typer.Option(metavar="maximize|minimize", help="For a CSV file: which fitness is better.")
    ] = None,
    factor: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Rank only these factors. May be repeated.")
    ] = None,
    interactions: Annotated[
        bool, typer.Option("--interactions", help="Rank the commonest interactions beside the factors.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The seed of the analysis.")] = 0,
    resample: Annotated[
        bool, typer.Option("--resample", help="First evaluate the best rules many times under jitter.")
    ] = False,
    best: Annotated[int, typer.Option(min=1, metavar="N", help="Rules to resample.")] = 100,
    samples: Annotated[int, typer.Option(min=1, metavar="N", help="Evaluations of each.")] = 100,
    replicates: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Replicates in each, by default the study's.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes, by default one for each core.")
    ] = None,
    engine: EngineOption = EngineName.auto,
) -> None:
    """Analyse a run's factors, and write its report."""
    import evolution

    if resample:
        with progress("Resampling") as update:
            evolution.open_run(source).resample(
                best,
                samples,
                replicates,
                workers=workers,
                engine=engine,
                progress=lambda done, total: update(completed=done, total=total),
            )
    elif (best, samples, replicates) != (100, 100, None):
        raise typer.BadParameter("--best, --samples and --replicates need --resample.")
    with progress("Analysing"):
        written = evolution.write_report(
            source,
            out,
            goal=goal,
            factors=factor or (),
            interactions=interactions,
            seed=seed,
            workers=workers,
        )
    note(written.analysis.verdict)
    if written.analysis.ranking:
        note(f"Importance: {written.analysis.order}")
    print(written.path)
