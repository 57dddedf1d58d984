"""Times pybridge beside whichever of its peers are present, and prints a Markdown table for each part.

    python -m scripts.benchmarks [PART...] [--authors DIR] [--emd DIR [--run-emd PYTHON NETLOGO]]

--authors is a checkout of github.com/LuxMiranda/irrigation at 2022e5a, and --emd one of
github.com/chathika/EvolutionaryModelDiscovery. --run-emd takes a Python in which EMD is installed, and
its `netlogo_path`. Run it on an idle machine.
"""

import argparse
import os
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from scripts.benchmarks import (
    anasazi,
    anasazi_emd,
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
from scripts.benchmarks.measure import Line, engines, print_table

# To start sooner, pybridge has Java optimise later. Where NetLogo is the peer, that is undone.
STOCK_JAVA = (
    "-XX:Tier4InvocationThreshold=5000 -XX:Tier4MinInvocationThreshold=600 "
    "-XX:Tier4CompileThreshold=15000 -XX:Tier4BackEdgeThreshold=40000"
)
WHOLE_COMMANDS = ("start", "commands", "behaviorspace")
Part = Callable[[], Iterator[Line]]


def available(options: argparse.Namespace) -> dict[str, Part]:
    parts: dict[str, Part] = {
        "irrigation": partial(irrigation.rows, options.authors),
        "search": partial(search.cost, options.authors),
        "workers": search.two_workers,
        "growth": growth.rows,
        "ticks": ticks.rows,
        "training": training.rows,
        "start": commands.starts,
        "commands": commands.rows,
        "large-run": report.rows,
    }
    if "netlogo" in engines():
        parts |= {
            "behaviorspace": behaviorspace.rows,
            "library": partial(library.rows, library.TUNED),
            "held-out": partial(library.rows, library.HELD_OUT),
            "extensions": extensions.rows,
        }
        if options.emd:
            parts["anasazi"] = partial(anasazi.rows, options.emd)
    if options.emd and options.run_emd:
        parts["emd"] = partial(anasazi_emd.rows, options.emd, *options.run_emd)
    return parts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--authors", type=Path, metavar="DIR")
    parser.add_argument("--emd", type=Path, metavar="DIR")
    parser.add_argument("--run-emd", nargs=2, metavar=("PYTHON", "NETLOGO"))
    options = parser.parse_args()
    parts, failed = available(options), []
    if unknown := set(options.parts) - set(parts):
        parser.error(f"{', '.join(unknown)}: the parts that can run here are {', '.join(parts)}")
    for name in options.parts or parts:
        print(f"\n### {name}\n", flush=True)
        os.environ["_JAVA_OPTIONS"] = "" if name in WHOLE_COMMANDS else STOCK_JAVA
        # A process each, so that no part runs on a Java that an earlier one has tuned to other code.
        process = get_context("spawn").Process(target=print_table, args=[parts[name]])
        process.start()
        process.join()
        failed += [name] if process.exitcode else []
    if failed:
        raise SystemExit(f"These parts failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
