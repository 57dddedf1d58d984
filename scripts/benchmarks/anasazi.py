"""EMD's Artificial Anasazi example, with its string-building factors, on both engines.

Each rule is set, then run once from `setup`, after a run that warms the engine. NetLogo's plots are off.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pybridge
from pybridge.language.parser import parse_program
from pybridge.world_state import read_state
from scripts.benchmarks.measure import Row, cpu_seconds, load_without_plots

MODEL = Path("examples", "ArtificialAnasazi", "Artificial Anasazi Ver 6.nlogo")
# Together they use every factor.
RULES = (
    "get-max-one-of all-potential-farms compare-distance",
    "get-max-one-of all-potential-farms (combine compare-quality (subtract compare-yeild compare-dryness))",
    "get-min-one-of potential-family-farms (divide desire-migration homophily-age)",
    "get-max-one-of all-potential-farms (subtract desire-social-presence compare-water-availability)",
    "get-max-one-of potential-farms-near-best-performers homophily-agricultural-productivity",
    "get-max-one-of all-potential-farms (multiply homophily-age homophily-agricultural-productivity)",
    "get-max-one-of potential-neighborhood-farms (subtract compare-quality desire-migration)",
)
# The middle of the ranges in the example's script.
SETUP = """set harvest-adjustment 0.64 set harvest-variance 0.44 set base-nutrition-need 185
set min-death-age 40 set death-age-span 10 set min-fertility-ends-age 29 set fertility-ends-age-span 5
set min-fertility 0.17 set fertility-span 0.03 set maize-gift-to-child 0.47 set water-source-distance 11.5
setup"""


def _run(world: pybridge.World, rule: str) -> None:
    world.set_rule(f"({rule})")
    world.command(f"random-seed 1 {SETUP} repeat 200 [ go ]")


def _runs(model: Path, engine: str) -> Iterator[tuple[float, object]]:
    """Each rule's time, and the fingerprints of the world that it leaves."""
    with load_without_plots(model, engine) as world:
        _run(world, RULES[-1])
        for rule in RULES[:-1]:
            world.reset()
            seconds = cpu_seconds(partial(_run, world, rule))
            yield seconds, read_state(world.engine, parse_program(world.model)).digests()


def rows(checkout: Path) -> Iterator[Row]:
    both = zip(_runs(checkout / MODEL, "native"), _runs(checkout / MODEL, "netlogo"), strict=True)
    for number, ((ours, state), (theirs, expected)) in enumerate(both, 1):
        yield Row(
            f"Rule {number}", ours, "NetLogo", theirs, "identical" if state == expected else "DIFFERENT"
        )
