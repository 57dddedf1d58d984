"""The native engine beside warm NetLogo, with plots off, on models of NetLogo's library.

    python -m scripts.benchmarks.library [--held-out] [--only REGEX] [--scaling]

The work is a seeded `setup` and 200 calls of `go`. Each engine repeats it, and its least CPU time counts.
"""

import argparse
import re
import statistics
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pybridge
from pybridge.engines.netlogo.installation import find_installation
from pybridge.language.model import Model, read_model
from scripts.conformance.library import setup_and_go

# Both lists were fixed before the engine was first timed on any of them.
TUNED = (
    "Ants,Cooperation,Daisyworld,El Farol,Ethnocentrism,Fire,Flocking,GasLab Gas in a Box,Ising,Life,"
    "Preferential Attachment,Rebellion,Segregation,Simple Birth Rates,Slime,Sugarscape 2 Constant Growback,"
    "Termites,Traffic Basic,Traffic Grid,Virus,Virus on a Network,Voting,Wealth Distribution,"
    "Wolf Sheep Predation"
)
HELD_OUT = (
    "Altruism,Erosion,Heatbugs,Language Change,Minority Game,Moths,Party,Rabbits Grass Weeds,Rumor Mill,"
    "Team Assembly"
)
STEPS = 200
# Java compiles while it runs, so NetLogo is given longer to reach its best.
SECONDS = {"native": 0.5, "netlogo": 4.0}


@dataclass(frozen=True)
class Timing:
    model: str
    native: float
    netlogo: float

    @property
    def ratio(self) -> float:
        return self.netlogo / self.native


def library_models(names: str, only: str = "") -> Iterator[Model]:
    folder = Path(find_installation(dialect=6).home) / "models"
    for name in names.split(","):
        if re.search(only, name, re.IGNORECASE):
            yield read_model(max(folder.rglob(f"{name}.nlogo")))


def least_seconds(model: Model, engine: str) -> tuple[float, tuple[int, ...]]:
    """Also gives the generator's final state, which shows that both engines did the same work."""
    setup, go = setup_and_go(model)
    with pybridge.load(model, engine) as world:
        if engine == "netlogo":
            bridge: Any = world.engine
            bridge.workspace.setShouldUpdatePlots(False)
        times: list[float] = []
        while len(times) < 3 or sum(times) < SECONDS[engine]:
            world.reset()
            start = time.process_time()
            world.command(f"random-seed 1 {setup}\nrepeat {STEPS} [ {go}\n]")
            times.append(time.process_time() - start)
        return min(times), world.engine.random_state()


def time_models(models: Iterable[Model]) -> Iterator[Timing]:
    for model in models:
        (native, ours), (netlogo, theirs) = least_seconds(model, "native"), least_seconds(model, "netlogo")
        if ours != theirs:
            raise pybridge.PybridgeError(f"The engines disagree on {model.path.name}.")
        yield Timing(model.path.stem, native, netlogo)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    ratios = []
    for timing in time_models(library_models(HELD_OUT if options.held_out else TUNED, options.only)):
        ratios.append(timing.ratio)
        print(f"{timing.model:32}{1e3 * timing.native:9.1f} ms{1e3 * timing.netlogo:9.1f} ms{timing.ratio:7.1f}x")
    print(f"geometric mean {statistics.geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")


if __name__ == "__main__":
    main()
