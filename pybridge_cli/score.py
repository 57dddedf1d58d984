"""`pybridge score`."""

import json
from typing import Annotated

import typer

from pybridge_cli.options import EngineName, EngineOption, JsonOption, SeedOption, SetOption, note
from pybridge_cli.results import StudyArgument, settings_for


def score(
    study: StudyArgument,
    rule: Annotated[str, typer.Argument(metavar="RULE", help='A formula such as "argmax(rand + util)".')],
    repeats: Annotated[
        int, typer.Option(min=1, metavar="N", help="Evaluations, each with its own seeds and jitter.")
    ] = 1,
    jitter: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="FRACTION", help="In place of the study's jitter.")
    ] = None,
    replicates: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="In one evaluation, in place of the study's.")
    ] = None,
    engine: EngineOption = EngineName.auto,
    seed: SeedOption = 0,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score one rule on a study."""
    from evolution import Evaluator, Grammar, load_study

    loaded = load_study(study).with_parameters(settings_for(study, settings))
    parsed = Grammar(loaded).parse(rule)
    with Evaluator(loaded if jitter is None else loaded.with_jitter(jitter), engine) as evaluator:
        note(f"Engine: {evaluator.world.describe_engine()}")
        result = evaluator.score(parsed, repeats=repeats, seed=seed or 0, replicates=replicates)
        used = {"engine": evaluator.world.engine.name, "seed": seed, "repeats": repeats}
    if as_json:
        details = {"sd": result.sd, "parts": result.parts, "cases": result.cases, "samples": result.samples}
        print(json.dumps(result.summary() | used | details))
        return
    rows = {
        "rule": result.rule,
        "fitness": f"{result.with_margin()}  (95% interval, {result.replicates} replicates)",
    }
    if result.held_out:
        rows["held out"] = result.held_out.with_margin()
    rows |= {f"part {name}": f"{value:.4g}" for name, value in result.parts.items()}
    rows |= {f"case {name}": f"{value:.4g}" for name, value in result.cases.items() if loaded.cases}
    for name, text in rows.items():
        print(f"{name:{max(map(len, rows))}}  {text}")
