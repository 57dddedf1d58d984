"""NetLogo's own language tests, read from a checkout of github.com/NetLogo/NetLogo.

    python -m scripts.conformance.language_tests CHECKOUT [--extensions FOLDER] [--only REGEX]

Tests of 3D are not counted. Tests of HubNet, dialogs and other extensions are left out, and counted apart.
Any other test that the engine refuses fails. Of an expected stack trace only the message is compared.
"""

import argparse
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pybridge
from pybridge.errors import CodeError, CompileError, PybridgeError, RunError, UnsupportedError
from pybridge.language.declarations import is_keyword
from pybridge.language.literals import read_literal, to_netlogo
from pybridge.language.model import Pen, Plot, View, model_from_code
from pybridge.language.nlogo import shape_names
from pybridge.language.primitives import EXTENSIONS
from scripts.conformance.isolation import LostWorkerError, Worker

PLOTS = [Plot(name, (Pen("pen1"), Pen("pen2"))) for name in ("plot1", "plot2")]
VIEW = View(-5, 5, -5, 5, patch_size=12)
RUNNERS = {"T": "turtles", "P": "patches", "L": "links"}
# NetLogo gives this to an error that it meets while working out constants.
FOLDED = "Runtime error: "
SECONDS = 120


@dataclass(frozen=True)
class LanguageTest:
    name: str
    lines: tuple[str, ...]

    @property
    def left_out(self) -> bool:
        text = "\n".join(self.lines).lower()
        listed = {name for names in re.findall(r"extensions\s*\[(.*?)\]", text) for name in names.split()}
        dialogs = r"\buser-(message|input|one-of|yes-or-no\?|file|new-file|directory)"
        return bool(listed - set(EXTENSIONS) or re.search(f"hubnet-|{dialogs}", text))


def read_tests(file: Path) -> Iterator[LanguageTest]:
    suite = file.parent.name if file.name == "tests.txt" else file.stem
    text = file.read_text(encoding="utf-8").replace("\\\n  ", "\\n")
    text = " ".join(part.strip() for part in text.split("/\n"))
    text = "\n".join(line for line in text.split("\n") if line.strip() and not line.strip().startswith("#"))
    for block in re.split(r"\n(?! )", text):
        name, *lines = (line.strip() for line in block.split("\n"))
        if name and not name.endswith(("_3D", "_Headless")) and not name.startswith("NoGenerator"):
            yield LanguageTest(f"{suite}::{name}", tuple(lines))


def default_shapes(checkout: Path) -> list[str]:
    """The names of the shapes that the tests' model has."""
    folder = checkout / "shared" / "resources" / "main" / "system"
    files = [*folder.glob("defaultShapes.txt"), *folder.glob("defaultTurtleShapes.txt")]
    return [name for file in files for name in shape_names(file.read_text(encoding="utf-8"))]


def expectation(text: str | None) -> str:
    if text is None:
        return "done"
    if text.startswith("STACKTRACE "):
        return "ERROR " + re.split(r"(\\n| )error while", text.removeprefix("STACKTRACE "))[0]
    return text if text.startswith(("ERROR ", "COMPILER ERROR ")) else to_netlogo(read_literal(text))


def wording(error: CodeError) -> str:
    if isinstance(error, CompileError) and not error.message.startswith(FOLDED):
        return f"COMPILER ERROR {error.message}"
    return f"ERROR {error.message.removeprefix(FOLDED)}"


def outcome(world: pybridge.World, code: str) -> str:
    try:
        with world.time_limit(SECONDS):
            if command := re.fullmatch(r"([OTPL])>\s+(.*)", code):
                agents = RUNNERS.get(command[1])
                world.command(f"ask {agents} [ {command[2]}\n]" if agents else command[2])
                return "done"
            return to_netlogo(world.report(code))
    except (CompileError, RunError) as error:
        return wording(error)


def run_test(test: LanguageTest, engine: str, dialect: int, folder: Path, shapes: list[str]) -> str | None:
    """What went wrong, or None."""
    declarations = [
        line for line in test.lines if is_keyword(word := line.split()[0].lower()) or word == "breed"
    ]
    entries = [line for line in test.lines if line not in declarations]
    model = model_from_code("\n".join(declarations), dialect, VIEW, folder / "model.nlogo", PLOTS, shapes)
    wanted = next((line[8:].strip() for line in entries if line.startswith("COMPILE>")), "loaded")
    try:
        world = pybridge.load(model, engine)
    except CompileError as error:
        return None if wording(error) == wanted else f"wanted {wanted}\n    got    {wording(error)}"
    with world:
        if wanted != "loaded":
            return f"wanted {wanted}\n    got    loaded"
        for line in entries:
            checked = re.fullmatch(r"(.*)\s+=>\s+(.*)", line)
            code, wanted = (checked[1], expectation(checked[2])) if checked else (line, "done")
            if (got := outcome(world, code)) != wanted:
                return f"{code}\n    wanted {wanted}\n    got    {got[:300]}"
    return None


def judge(worker: Worker, test: LanguageTest, options: argparse.Namespace, folder: Path) -> tuple[str, str]:
    if test.left_out:
        return "left out", ""
    try:
        failure = worker.call(
            SECONDS * 5, run_test, test, options.engine, options.dialect, folder, options.shapes
        )
    except UnsupportedError as error:
        return "refused", error.message
    except (PybridgeError, LostWorkerError) as error:
        return "failed", str(error)
    except Exception as error:
        return "failed", f"{type(error).__name__}: {error}"
    return ("failed", failure) if failure else ("passed", "")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument(
        "--extensions", type=Path, help="holds table/tests.txt and so on (CHECKOUT/extensions)"
    )
    parser.add_argument("--only", default="", help="a regular expression that Suite::Test must match")
    parser.add_argument("--engine", default="native", choices=["native", "netlogo"])
    parser.add_argument("--dialect", type=int, default=6, choices=[6, 7], help="the checkout's major version")
    options = parser.parse_args()
    tests = options.checkout / "test"
    files = sorted([*tests.glob("commands/*.txt"), *tests.glob("reporters/*.txt")])
    if not files:
        parser.error(f"{tests} holds no commands/*.txt or reporters/*.txt")
    options.shapes = default_shapes(options.checkout)
    extensions = options.extensions or options.checkout / "extensions"
    files += [file for name in EXTENSIONS for file in extensions.glob(f"{name}/tests.txt")]
    totals: dict[str, Counter[str]] = {"Core": Counter(), "Extensions": Counter()}
    with tempfile.TemporaryDirectory() as name, Worker() as worker:
        # The tests read data by paths within the checkout, and write beside them.
        folder = Path(name)
        for data in [*tests.glob("file-prim-files"), *tests.glob("import*")]:
            shutil.copytree(data, folder / "test" / data.name)
        for data in [*extensions.glob("*/test"), *extensions.glob("*/examples")]:
            shutil.copytree(data, folder / "extensions" / data.parent.name / data.name)
        (folder / "tmp").mkdir()
        for file in files:
            for test in read_tests(file):
                if re.search(options.only, test.name):
                    verdict, detail = judge(worker, test, options, folder)
                    totals["Extensions" if file.name == "tests.txt" else "Core"][verdict] += 1
                    if detail:
                        print(f"{verdict} {test.name}: {detail}", flush=True)
    for name, counts in totals.items():
        if counted := counts.total() - counts["left out"]:
            print(
                f"{name}: {counts['passed']} of {counted} passed ({counts['passed'] / counted:.1%}); "
                f"{counts['refused']} refused, {counts['failed']} failed. {counts['left out']} more left out."
            )
    return int(any(counts["failed"] for counts in totals.values()))


if __name__ == "__main__":
    raise SystemExit(main())
