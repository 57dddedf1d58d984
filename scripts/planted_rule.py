"""Check the search and the analysis on a study whose answer is known, and on one that has no answer.

    python scripts/planted_rule.py [--seeds 10]

Shoppers choose among offers by a planted rule. The search sees only how often its own rules choose the same.
"""

import argparse
from collections.abc import Callable
from tempfile import TemporaryDirectory

import numpy as np

import evolution
from evolution.analysis import Analysis
from evolution.objective import Floats
from pybridge.language.model import model_from_code

TRAITS = ["quality", "brand", "price", "novelty", "nearness", "fame", "looks", "age"]
PLANTED = {"quality", "brand", "price"}
CODE = """
globals [ offer matches ]

to setup
  set matches n-values 20 [ match ]
end

to-report match
  let offers n-values 4 [ n-values 8 [ random-float 1 ] ]
  report ifelse-value (pick offers [ -> appeal ]) = (pick offers [ -> quality + brand - price ]) [ 1 ] [ 0 ]
end

to-report pick [ offers judge ]
  let scores map [ each -> judgement each judge ] offers
  report position (max scores) scores
end

to-report judgement [ each judge ]
  set offer each
  report runresult judge
end

to-report appeal
  report
    ; @EMD @EvolveNextLine @return-type=number
    0
end
""" + "".join(
    f"\n; @EMD @Factor @return-type=number\nto-report {trait}\n  report item {index} offer\nend\n"
    for index, trait in enumerate(TRAITS)
)


def agreement(outcomes: evolution.Outcomes) -> Floats:
    return np.asarray(outcomes["matches"].mean(axis=1))


def noise(outcomes: evolution.Outcomes) -> Floats:
    """A hash of the choices: it differs from rule to rule and from seed to seed, and says nothing."""
    return np.asarray(1000 * np.sin(outcomes["matches"] @ np.sqrt(np.arange(2, 22))) % 1)


def planted_study(objective: Callable[[evolution.Outcomes], Floats] = agreement) -> evolution.Study:
    return evolution.Study(
        name="shoppers",
        model=model_from_code(CODE),
        ticks=0,
        reporters=["matches"],
        measure="end",
        objective=objective,
        goal="maximize",
        vectorized=True,
        replicates=20,
        grammar={"builtins": ["arithmetic"]},
        search={"population": 60, "generations": 11, "max_size": 11},
    )


def search(study: evolution.Study, seed: int) -> tuple[evolution.Score, Analysis]:
    with TemporaryDirectory() as folder:
        run = evolution.evolve(study, folder, seed=seed, workers=1, progress=False)
        return run.best, evolution.analyze(run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(1, parser.parse_args().seeds + 1)
    recovered = ranked = silent = 0
    for seed in seeds:
        best, found = search(planted_study(), seed)
        _, nothing = search(planted_study(noise), seed)
        recovered += best.fitness == 1
        ranked += set(found.ranking[: len(PLANTED)]) == PLANTED
        silent += not nothing.trusted
        print(f"Seed {seed}: {best.rule} scores {best.fitness:.3f}. {found.order}")
        print(f"  Planted: {found.verdict}\n  Noise: {nothing.verdict}", flush=True)
    print(
        f"Of {len(seeds)} seeds: recovered {recovered}, its factors first {ranked}, silent on noise {silent}"
    )


if __name__ == "__main__":
    main()
