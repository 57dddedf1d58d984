"""The native engine beside warm NetLogo, with plots off, on models of NetLogo's library.

The work is a seeded `setup` and 200 calls of `go`, and both engines must end with the same generator.
"""

import statistics
from collections.abc import Iterator
from functools import partial

import pybridge
from pybridge.engines.netlogo.installation import find_installation
from pybridge.language.model import Model, read_model
from scripts.benchmarks.measure import Row, least_seconds, load_without_plots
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


def _time(model: Model, engine: str) -> tuple[float, tuple[int, ...]]:
    setup, go = setup_and_go(model)
    with load_without_plots(model, engine) as world:
        work = partial(world.command, f"random-seed 1 {setup}\nrepeat 200 [ {go}\n]")
        return least_seconds(work, engine, world.reset), world.engine.random_state()


def rows(names: str) -> Iterator[Row]:
    folder, times = find_installation().folder("models"), []
    # So that the first model does not pay for warming NetLogo's own code.
    _time(read_model(max(folder.rglob("Wolf Sheep Predation.nlogo"))), "netlogo")
    for name in names.split(","):
        model = read_model(max(folder.rglob(f"{name}.nlogo")))
        (ours, state), (theirs, expected) = _time(model, "native"), _time(model, "netlogo")
        if state != expected:
            raise pybridge.PybridgeError(f"The engines disagree on {name}.")
        times.append((ours, theirs))
        yield Row(name, ours, "NetLogo", theirs)
    ours, theirs = map(statistics.geometric_mean, zip(*times, strict=True))
    yield Row(f"**Geometric mean of {len(times)}**", ours, "NetLogo", theirs)
