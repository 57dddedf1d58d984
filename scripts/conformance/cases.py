"""The project's own language cases, and the command that records NetLogo's answers to them.

    python -m scripts.conformance.cases [TOPIC ...]

A file in tests/agreement/cases/ holds paragraphs. One that starts with `@model` declares a model, on the
lines below it; `@model -3 4 -2 5 box` also sets the world (torus, box, wrap-x or wrap-y). Every other
paragraph is a case, which starts from `clear-all` and a fixed seed. In a case `> code` is a command, any
other line is a reporter, and `#` starts a comment. No case states its result: a line's answer is its value
or error and what it printed, and the last answer of a case is a fingerprint of the generator and, after
commands, the whole world.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pybridge
from pybridge.engines.netlogo.installation import find_installations
from pybridge.errors import CompileError, RunError, UnsupportedError
from pybridge.language.model import Model, View, model_from_code
from pybridge.language.parser import parse_program
from pybridge.language.tree import Program
from pybridge.world_state import digest, read_state
from scripts.conformance.isolation import Worker

FOLDER = Path(__file__).parents[2] / "tests" / "agreement"
WRAPS = {"torus": (True, True), "box": (False, False), "wrap-x": (True, False), "wrap-y": (False, True)}
Answers = dict[str, list[str]]


@dataclass(frozen=True)
class Case:
    header: str
    """The `@model` paragraph."""
    lines: tuple[str, ...]

    @property
    def key(self) -> str:
        return digest("\n".join((self.header, *self.lines)).encode())

    def model(self, dialect: int) -> Model:
        first, _, code = self.header.partition("\n")
        *bounds, topology = first.split()[1:] or ["-5", "5", "-5", "5", "torus"]
        (x0, x1, y0, y1), (wrap_x, wrap_y) = map(int, bounds), WRAPS[topology]
        return model_from_code(
            code, dialect, View(x0, x1, y0, y1, wrap_x, wrap_y), FOLDER / "cases" / "model.nlogo"
        )


def topics() -> list[str]:
    return sorted(file.stem for file in (FOLDER / "cases").glob("*.txt"))


def read_cases(topic: str) -> Iterator[Case]:
    header = "@model"
    for paragraph in (FOLDER / "cases" / f"{topic}.txt").read_text(encoding="utf-8").split("\n\n"):
        lines = tuple(line for line in paragraph.splitlines() if line.strip() and not line.startswith("#"))
        if lines and lines[0].startswith("@model"):
            header = "\n".join(lines)
        elif lines:
            yield Case(header, lines)


def answers_file(topic: str, dialect: int) -> Path:
    return FOLDER / "answers" / f"{topic}.{dialect}.json"


def recorded(topic: str, dialect: int) -> Answers:
    """NetLogo's answers by the key of each case. The file for 7 holds only those that differ from 6."""
    file = answers_file(topic, dialect)
    found: Answers = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    return found if dialect == 6 else recorded(topic, 6) | found


def answer(world: pybridge.World, line: str) -> str:
    try:
        with world.time_limit(120):
            if line.startswith(">"):
                world.command(line[1:])
                result = "done"
            else:
                result = repr(_without_minus_zero(world.report(line)))
    except (CompileError, RunError) as error:
        result = f"{'COMPILER ' * isinstance(error, CompileError)}ERROR {error.message}"
    except UnsupportedError as error:
        result = f"UNSUPPORTED {error.message}"
    printed = world.take_output().replace("\r\n", "\n")
    return f"{result}, printing {printed!r}" if printed else result


def _without_minus_zero(value: object) -> object:
    if isinstance(value, list):
        return [_without_minus_zero(item) for item in value]
    return value + 0.0 if isinstance(value, float) else value


def run_case(world: pybridge.World, program: Program, case: Case) -> list[str]:
    world.command("clear-all random-seed 7")
    world.take_output()
    found = [answer(world, line) for line in case.lines]
    last = f"generator {digest(repr(world.engine.random_state()).encode())}"
    if any(line.startswith(">") for line in case.lines):
        state = read_state(world.engine, program).digests()
        del state["generator"]
        last += f", world {digest(repr(state).encode())}"
    return [*found, last]


def run_cases(cases: Iterable[Case], engine: str, dialect: int) -> Answers:
    found: Answers = {}
    for _, group in groupby(cases, lambda case: case.header):
        sharing = list(group)
        model = sharing[0].model(dialect)
        program = parse_program(model)
        with pybridge.load(model, engine, dialect=dialect) as world:
            found |= {case.key: run_case(world, program, case) for case in sharing}
    return found


def mismatches(cases: Iterable[Case], expected: Answers, found: Answers) -> Iterator[str]:
    for case in cases:
        if case.key not in expected:
            yield f"{case.lines[0]}\n  is not recorded: run `python -m scripts.conformance.cases`"
            continue
        lines = (*case.lines, f"the state after the case that starts with: {case.lines[0]}")
        wrong = [
            row for row in zip(lines, expected[case.key], found[case.key], strict=True) if row[1] != row[2]
        ]
        for line, theirs, ours in wrong[:-1] if len(wrong) > 1 and wrong[-1][0] == lines[-1] else wrong:
            yield f"{line}\n  NetLogo: {theirs[:400]}\n  found:   {ours[:400]}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("topics", nargs="*", default=topics())
    parser.add_argument("--show", action="store_true", help="print each line with NetLogo's answer")
    options = parser.parse_args()
    installed = {installation.dialect for installation in find_installations()}
    if 6 not in installed:
        parser.error("recording needs NetLogo 6.4, and for its answers NetLogo 7.0 too")
    for dialect in sorted(installed):
        with Worker() as worker:
            for topic in options.topics:
                cases = list(read_cases(topic))
                found = worker.call(600, run_cases, cases, "netlogo", dialect)
                same = recorded(topic, 6) if dialect != 6 else {}
                rows = [
                    f"{json.dumps(key)}: {json.dumps(answers, ensure_ascii=False)}"
                    for key, answers in found.items()
                    if same.get(key) != answers
                ]
                answers_file(topic, dialect).write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
                print(f"{topic}: {len(cases)} cases recorded from NetLogo {dialect}")
                for case in cases if options.show and dialect == 6 else ():
                    for line, result in zip(case.lines, found[case.key], strict=False):
                        print(f"  {line}  =>  {result}")


if __name__ == "__main__":
    main()
