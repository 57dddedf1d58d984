"""EMD's Artificial Anasazi example, with its string-building factors, on both engines, in CPU seconds.

    python -m scripts.benchmarks.anasazi CHECKOUT [--rules 0 1 ...] [--ticks N]

CHECKOUT is of github.com/chathika/EvolutionaryModelDiscovery. Each rule is set, then run once from `setup`,
after a run that warms the engine. NetLogo's plots are off. The whole worlds are compared at the end.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pybridge
from pybridge.language.parser import parse_program
from pybridge.world_state import read_state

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


def runs(model: Path, engine: str, rules: Sequence[int], ticks: int) -> Iterator[tuple[float, object]]:
    """Each rule's time, and the fingerprints of the world that it leaves."""
    with pybridge.load(model, engine) as world:
        if engine == "netlogo":
            bridge: Any = world.engine
            bridge.workspace.setShouldUpdatePlots(False)
        code = f"random-seed 1 {SETUP} repeat {ticks} [ go ]"
        world.command(code)
        for index in rules:
            world.reset()
            start = time.process_time()
            world.set_rule(f"({RULES[index]})")
            world.command(code)
            yield time.process_time() - start, read_state(world.engine, parse_program(world.model)).digests()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rules", type=int, nargs="+", default=[0, 1], choices=range(len(RULES)))
    parser.add_argument("--ticks", type=int, default=550)
    options = parser.parse_args()
    both = [
        runs(options.checkout / MODEL, name, options.rules, options.ticks) for name in ("native", "netlogo")
    ]
    agree = True
    for index, (ours, state), (theirs, expected) in zip(options.rules, *both, strict=True):
        agree &= state == expected
        verdict = "identical" if state == expected else "DIFFERENT"
        print(f"{ours:6.2f} s{theirs:7.2f} s{theirs / ours:6.1f}x  {verdict}  {RULES[index]}", flush=True)
    return int(not agree)


if __name__ == "__main__":
    raise SystemExit(main())
