"""Times pybridge beside whichever of its peers are present, and prints a Markdown table for each part.

    python -m scripts.benchmarks [PART...] [--authors DIR] [--emd DIR]

--authors is a checkout of github.com/LuxMiranda/irrigation at 2022e5a, and --emd one of
github.com/chathika/EvolutionaryModelDiscovery. Run it on an idle machine.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from scripts.benchmarks import (
    anasazi,
    behaviorspace,
    commands,
    extensions,
    growth,
    irrigation,
    library,
    report,
    search,
    ticks,
    training,
)
from scripts.benchmarks.measure import Row, engines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--authors", type=Path, metavar="DIR")
    parser.add_argument("--emd", type=Path, metavar="DIR")
    options = parser.parse_args()
    parts: dict[str, Callable[[], Iterator[Row]]] = {
        "start": commands.starts,
        "irrigation": partial(irrigation.rows, options.authors),
        "search": partial(search.cost, options.authors),
        "workers": search.two_workers,
        "ticks": ticks.rows,
        "training": training.rows,
        "growth": growth.rows,
        "commands": partial(commands.rows, "native"),
        "large-run": report.rows,
    }
    if "netlogo" in engines():
        parts |= {
            "commands-netlogo": partial(commands.rows, "netlogo"),
            "behaviorspace": behaviorspace.rows,
            "library": partial(library.rows, library.TUNED),
            "held-out": partial(library.rows, library.HELD_OUT),
            "extensions": extensions.rows,
        }
        if options.emd:
            parts["anasazi"] = partial(anasazi.rows, options.emd)
    if unknown := set(options.parts) - set(parts):
        parser.error(f"{', '.join(unknown)}: the parts that can run here are {', '.join(parts)}")
    for name in options.parts or parts:
        print(f"\n### {name}\n\n| Work | Time | Beside | Ratio | |\n| --- | --- | --- | --- | --- |")
        for row in parts[name]():
            print(row, flush=True)


if __name__ == "__main__":
    main()
