"""What a search finds, and what it survives: `python -m scripts.benchmarks.trials NAME`.

Each trial takes several minutes.
"""

import argparse
import math
import random
import statistics
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

import evolution
from evolution.evaluation import FAILURES
from evolution.store import RunFolderError, Store
from scripts.benchmarks.measure import PYBRIDGE
from scripts.benchmarks.search import Figures, timed, timed_search

SEEDS = (1, 2, 3, 4, 5)


def default_search(seeds: Iterable[int] = SEEDS) -> Figures:
    """`pybridge evolve irrigation`."""
    runs = [timed_search("irrigation", seed) for seed in seeds]
    return {"least fitness": min(run["fitness"] for run in runs)} | {
        f"most {name} seconds": max(run[name] for run in runs) for name in ("cpu", "wall")
    }


def strategies(seeds: Iterable[int] = SEEDS[:3], rules: int = 2000) -> Figures:
    """The mean fitness found by racing, and by full evaluation and random search with as many replicates."""
    study = evolution.load_study("irrigation").with_search(finalists=3, final_replicates=100)
    found: dict[str, list[float]] = {"racing": [], "full evaluation": [], "random search": []}
    for seed in seeds:
        racing = timed_search(study, seed, rules=rules, workers=1)
        full, quick = (
            math.ceil(racing["replicates"] / n) for n in (study.search_replicates, study.first_replicates)
        )
        # As many generations as racing has, or full evaluation would hardly be an evolution.
        population = math.ceil(full * study.search.population / rules)
        others = (
            timed_search(study, seed, rules=full, racing=False, population=population, workers=1),
            timed_search(study, seed, rules=quick, strategy="random", workers=1),
        )
        for fitnesses, run in zip(found.values(), (racing, *others), strict=True):
            fitnesses.append(run["fitness"])
    return {name: statistics.mean(fitnesses) for name, fitnesses in found.items()}


def extended(seed: int = 1) -> Figures:
    """`irrigation-extended` on the published water table: its best rule, and its best of up to 12 nodes."""
    study = evolution.load_study("irrigation-extended").with_parameters({"as-published?": True})
    with TemporaryDirectory() as folder:
        with timed() as figures:
            run = evolution.evolve(study, folder, seed=seed)
        short = [score for score in run.front_scores() if score.size <= 12][-1]
        for name, score in {"best": run.best, "short": short}.items():
            figures[name] = evolution.score(study, score.rule, replicates=1000).fitness
            print(f"{figures[name]:.4f}, {score.size} nodes: {score.rule}")
    return figures


def engines_agree(rules: int = 200, replicates: int = 2) -> Figures:
    """Random rules whose every replicate has the same fitness on both engines, bit for bit."""

    def outcome(evaluator: evolution.Evaluator, rule: evolution.Rule) -> object:
        try:
            return evaluator.score(rule, replicates=replicates).samples
        except FAILURES as error:
            return type(error)

    figures: Figures = {}
    for name in ("irrigation", "irrigation-extended"):
        with evolution.Evaluator(name, "native") as native, evolution.Evaluator(name, "netlogo") as real:
            pairs = [
                (outcome(native, r), outcome(real, r)) for r in evolution.random_rules(native.grammar, rules)
            ]
        figures[f"{name}: same of {len(pairs)}"] = sum(ours == theirs for ours, theirs in pairs)
        figures[f"{name}: failing"] = sum(isinstance(theirs, type) for _, theirs in pairs)
    return figures


def memory(rules: int = 10_000, engine: str = "native") -> Figures:
    """A worker's megabytes after each fifth of so many distinct rules."""
    figures = {}
    with evolution.Evaluator("irrigation", engine) as evaluator:
        for number, rule in enumerate(evolution.random_rules(evaluator.grammar, rules), 1):
            with suppress(*FAILURES):
                evaluator.score(rule, replicates=1)
            if number == 100 or number % (rules // 5) == 0:
                figures[f"after {number:,}"] = psutil.Process().memory_info().rss / 1e6
    return figures


def _stored(folder: Path) -> set[tuple[Any, ...]]:
    try:
        with Store(folder) as store:
            return set(store.select("SELECT stream, rule, start, stop, fitnesses, score FROM evaluations"))
    except RunFolderError:
        return set()


def kills(count: int = 20) -> Figures:
    """Kill a search at random moments, resume it, and compare its store with an unbroken one's."""
    chance = random.Random(0)
    arguments = [*PYBRIDGE, "evolve", "irrigation", "--seed", "1", "--population", "30", "--generations", "9"]
    lost = killed = 0
    with TemporaryDirectory() as temporary:
        whole, broken = Path(temporary, "whole"), Path(temporary, "broken")
        subprocess.run([*arguments, "--out", str(whole), "--workers", "1"], check=True, capture_output=True)
        moments = sorted(chance.sample(range(len(_stored(whole)) - 20), count))
        for index, moment in enumerate(moments):
            before = _stored(broken)
            process = subprocess.Popen(
                [*arguments, "--out", str(broken)], stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL
            )
            if index % 4 == 0:
                time.sleep(chance.uniform(0, 2))  # While it starts, or replays what is stored.
            else:
                while process.poll() is None and len(_stored(broken)) <= max(moment, len(before)):
                    time.sleep(chance.uniform(0, 0.1))
            seen = _stored(broken)
            killed += process.poll() is None
            process.kill()
            process.wait()
            lost += len((before | seen) - _stored(broken))
        subprocess.run([*arguments, "--out", str(broken)], check=True, capture_output=True)
        return {
            "kills": killed,
            "evaluations lost": lost,
            "differences": len(_stored(whole) ^ _stored(broken)),
        }


TRIALS = (default_search, strategies, extended, engines_agree, memory, kills)


def main() -> None:
    by_name: dict[str, Any] = {function.__name__: function for function in TRIALS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("name", choices=by_name)
    figures = by_name[parser.parse_args().name]()
    print(", ".join(f"{key} {value:.4g}" for key, value in figures.items()))


if __name__ == "__main__":
    main()
