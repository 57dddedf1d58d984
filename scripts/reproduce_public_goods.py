"""Repeat the public goods study of Jäger and Reisinger (2022), and hold each result to its expected band.

Run as `python scripts/reproduce_public_goods.py [SEED ...]`. It ends with an error if any result is outside.
`pybridge learn public-goods` draws the paper's figures.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from netlogo_models.public_goods.figures import altruism_sweep
from pybridge.learning import TrainedAgents, learn, load_study, observed_responses, optimise

Result = tuple[str, float, float, float]
"""What was measured, its value, and the least and the most that is expected."""


def schedules(agents: TrainedAgents, group: str) -> np.ndarray:
    """A row for each agent of the group, and a column for each average of the others."""
    responses = agents.responses()
    return responses[responses.group == group].contribution.to_numpy().reshape(-1, 21)


def results(seed: int) -> Iterator[Result]:
    study = load_study("public-goods")
    strict = optimise(study, repeats=1)
    exact = np.array(strict.best_responses(conformity=0.8))

    agents, sweep = learn(study, seed=seed), learn(altruism_sweep(study), seed=seed)
    yield "free riders: highest mean", schedules(agents, "free-rider").mean(axis=0).max(), 0, 0.5
    yield "altruism 0.4: highest mean", schedules(sweep, "altruism 0.4").mean(axis=0).max(), 0, 0.5
    hump = schedules(agents, "hump").mean(axis=0)
    yield "hump: at 10", hump[10], 9.5, 10.5
    yield "hump: peak", hump.max(), 9.5, 10.5
    yield "hump: at 20", hump[20], 8.5, 9.5
    gap = schedules(sweep, "altruism 0.6").mean(axis=0) - strict.best_responses(
        self_interest=0.5, altruism=0.6
    )
    yield "altruism 0.6: mean distance from exact", np.abs(gap).mean(), 0, 0.3
    cooperators = schedules(agents, "conditional")
    yield "conditional: excess", (cooperators - exact).mean(), 0.2, 0.65
    yield "conditional: spread", cooperators.std(axis=0, ddof=1).mean(), 0.2, 0.6
    yield "conditional: at 20", cooperators[:, 20].mean(), 13.5, 14.5
    yield "conditional: distinct schedules", len(np.unique(cooperators, axis=0)), 15, 22

    people = observed_responses(study).query("group == 'conditional'").contribution.to_numpy()
    for accuracy, least, most in ((0.95, 2.3, 4.0), (0.99, 1.2, 2.6), (0.999, 0.5, 1.0)):
        cooperators = schedules(learn(study, seed=seed, mode="threshold", accuracy=accuracy), "conditional")
        yield f"threshold {accuracy}: excess", (cooperators - exact).mean(), least, most
        if accuracy == 0.99:
            yield "threshold 0.99: spread", cooperators.std(axis=0, ddof=1).mean(), 0.5, 1.5
            error = np.sqrt(np.mean((cooperators.mean(axis=0) - people) ** 2))
            yield "threshold 0.99: RMSE from people", error, 0, 1.0


def main(seeds: list[int]) -> int:
    rows = [(seed, *result) for seed in seeds for result in results(seed)]
    table = pd.DataFrame(rows, columns=["seed", "result", "value", "least", "most"])
    print(table.pivot_table("value", ["result", "least", "most"], "seed", sort=False).round(2).to_string())
    outside = int((~table.value.between(table.least, table.most)).sum())
    print(f"{outside} of {len(table)} results are outside their bands.")
    return min(outside, 1)


if __name__ == "__main__":
    sys.exit(main([int(seed) for seed in sys.argv[1:]] or [1]))
