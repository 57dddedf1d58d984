"""Compare the two engines on random NetLogo programs: values, errors, output, the generator and the world.

    python -m scripts.conformance.random_programs [--seed N] [--models N] [--dialect 7]

A difference is printed as a model and a case that can be pasted into tests/agreement/cases/.
"""

import argparse
import random
from collections import Counter

from scripts.conformance.cases import WRAPS, Case, mismatches, run_cases
from scripts.conformance.isolation import Worker
from scripts.conformance.program_grammar import DECLARATIONS, START, Writer

CASES_PER_MODEL = 25
SECONDS = 900


def random_cases(seed: int) -> list[Case]:
    """Cases that share one model, which has a few random reporters for them to call."""
    generator = random.Random(seed)
    writer = Writer(generator)
    bounds = " ".join(str(sign * generator.randint(1, 5)) for sign in (-1, 1, -1, 1))
    header = "\n".join(
        [f"@model {bounds} {generator.choice(list(WRAPS))}", DECLARATIONS, *writer.procedures()]
    )
    return [
        Case(
            header, (f"> random-seed {generator.randrange(1000)} {START}", *[writer.line() for _ in range(4)])
        )
        for _ in range(CASES_PER_MODEL)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=0, help="of the first model; each next one adds 1")
    parser.add_argument("--models", type=int, default=10, help=f"each has {CASES_PER_MODEL} programs")
    parser.add_argument("--dialect", type=int, default=6, choices=[6, 7])
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    with Worker() as netlogo, Worker() as native:
        for seed in range(options.seed, options.seed + options.models):
            cases = random_cases(seed)
            expected = netlogo.call(SECONDS, run_cases, cases, "netlogo", options.dialect)
            try:
                found = native.call(SECONDS, run_cases, cases, "native", options.dialect)
            except Exception as error:
                print(f"# seed {seed}: {type(error).__name__}: {error}\n", flush=True)
                counts["differ"] += len(cases)
                continue
            wrong = {
                case: first for case in cases if (first := next(mismatches([case], expected, found), None))
            }
            counts.update(differ=len(wrong), agree=len(cases) - len(wrong))
            counts.update(
                text.split()[0] for answers in expected.values() for text in answers if "ERROR" in text[:15]
            )
            if wrong:
                print(f"# seed {seed}\n{cases[0].header}\n")
            for case, difference in wrong.items():
                print(
                    *case.lines, *[f"# {line}" for line in difference.splitlines()], "", sep="\n", flush=True
                )
    print(
        f"{counts['agree']} programs agree and {counts['differ']} differ. On NetLogo, {counts['ERROR']} "
        f"of their lines ended in a runtime error and {counts['COMPILER']} did not compile."
    )
    return int(counts["differ"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
