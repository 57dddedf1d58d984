"""Lockstep over NetLogo's Models Library: the whole world and the generator after `setup` and each tick.

    python -m scripts.conformance.library "NETLOGO/models/Sample Models" [--only REGEX] [--explain]

Models that use an extension, HubNet or system dynamics are left out unless `--extensions` is given. NetLogo's
answers are kept in the user's cache folder, so a second run costs only the native engine's time.
"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_cache_path

import pybridge
from pybridge.agreement import compare_engines, steps
from pybridge.engines.netlogo.installation import find_installation
from pybridge.errors import PybridgeError, UnsupportedError
from pybridge.language.model import Button, Model, read_model
from pybridge.language.outline import outline
from pybridge.language.primitives import EXTENSIONS
from pybridge.language.tokens import tokenize
from pybridge.world_state import digest
from scripts.conformance.isolation import LostWorkerError, Worker

SEED = 1
CACHE = user_cache_path("pybridge-conformance")
# With these, NetLogo may not repeat its own results.
CLOCKS = {"every", "timer", "new-seed", "date-and-time"}
# Fractals multiply their turtles at every step, so they are followed only to about this many.
EXPLOSION = 5000
Trace = list[dict[str, str]]


def plain_models(folder: Path, only: str, extensions: bool) -> Iterator[Model]:
    allowed = set(EXTENSIONS if extensions else ())
    for path in sorted(folder.rglob("*.nlogo*")):
        if path.suffix in (".nlogo", ".nlogox") and re.search(only, path.as_posix(), re.IGNORECASE):
            try:
                model = read_model(path)
                if not (model.has_hubnet or model.has_system_dynamics or set(model.extensions) - allowed):
                    yield model
            except PybridgeError as error:
                print(f"unreadable  {error}")


def setup_and_go(model: Model) -> tuple[str, str]:
    """The procedures of those names, or else the first button that is like them."""
    names = {
        each.name for code in model.sources.values() for each in outline(code).definitions if not each.inputs
    }
    buttons = [widget for widget in model.widgets if isinstance(widget, Button)]

    def choose(name: str, candidates: list[Button]) -> str:
        exact = [button for button in buttons if button.code.strip().lower() == name]
        if name in names and not exact:
            return name
        for button in exact + candidates:
            agents = {"turtle": "turtles", "patch": "patches", "link": "links"}.get(button.agent)
            return f"ask {agents} [ {button.code}\n]" if agents else button.code
        return ""

    def says(button: Button, pattern: str) -> bool:
        return bool(re.search(pattern, f"{button.code} {button.display}", re.IGNORECASE))

    once = [button for button in buttons if not button.forever]
    setups = [button for button in once if says(button, "setup|set-up|reset|clear")] + once
    others = [b for b in buttons if b not in setups[:1] and not says(b, "highlight|draw|click|drag")]
    others.sort(key=lambda button: (not button.forever, not says(button, r"\bgo\b|step")))
    return choose("setup", setups), choose("go", others)


def commands(model: Model, ticks: int, every: int) -> list[str]:
    setup, go = setup_and_go(model)
    return [f"random-seed {SEED} {setup}", *["\n".join([go] * every)] * (ticks // every)]


def trace(model: Model, engine: str, script: list[str], expected: Trace | None = None) -> Trace:
    """The fingerprints after each step, up to the first that is not as expected."""
    found: Trace = []
    with pybridge.load(model, engine) as world:
        before = 0
        for step in steps(world, script):
            found.append({"error": step.error or "", **step.state.digests()})
            if expected and (found[-1] != expected[len(found) - 1] or len(found) == len(expected)):
                break
            agents = sum(len(table.numbers) for table in step.state.tables.values() if table.kind != "patch")
            if not expected and agents > 1.5 * before > EXPLOSION:
                break
            before = agents
    return found


def netlogo_trace(worker: Worker, model: Model, options: argparse.Namespace) -> Trace:
    version = find_installation(model.dialect).version
    key = digest(repr((model.text, model.sources, setup_and_go(model), SEED, options.ticks)).encode())
    key += f" every {options.every}" if options.every > 1 else ""
    file = CACHE / version / f"{model.path.stem} {key}.json"
    if not file.exists():
        found = worker.call(
            options.seconds, trace, model, "netlogo", commands(model, options.ticks, options.every)
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(".part")
        partial.write_text(json.dumps(found), encoding="utf-8")
        partial.replace(file)
    kept: Trace = json.loads(file.read_text(encoding="utf-8"))
    return kept


def judge(model: Model, netlogo: Worker, native: Worker, options: argparse.Namespace) -> tuple[str, str]:
    try:
        expected = netlogo_trace(netlogo, model, options)
    except (PybridgeError, LostWorkerError) as error:
        return "no answer", f"NetLogo: {error}"
    ending = f"both end at step {len(expected) - 1}: {expected[-1]['error']}" if expected[-1]["error"] else ""
    cut_short = len(expected) <= options.ticks // options.every and not ending
    if options.record_only:
        return "recorded", ending
    script = commands(model, options.ticks, options.every)
    try:
        found = native.call(options.seconds, trace, model, "native", script, expected)
    except UnsupportedError as error:
        return "refused", str(error)
    except Exception as error:
        return "FAILED", f"{type(error).__name__}: {error}"
    if found == expected:
        return ("cut short", f"identical for {len(found) - 1} steps") if cut_short else ("identical", ending)
    clocks = ", ".join(sorted(CLOCKS & {token.name for token in tokenize(model.code)}))
    if clocks:
        again = netlogo.call(options.seconds, trace, model, "netlogo", script[: len(found)], expected)
        if again != expected[: len(found)]:
            return "clock", f"by step {len(found) - 1} NetLogo differs from itself too, as it uses {clocks}"
    if options.explain:
        return "DIFFERENT", str(
            netlogo.call(options.seconds, compare_engines, model, *setup_and_go(model), options.ticks, SEED)
        )
    ours, theirs = found[-1], expected[len(found) - 1]
    keys = [key for key in {**theirs, **ours} if ours.get(key) != theirs.get(key)]
    detail = f"{ours['error']!r}, not {theirs['error']!r}" if "error" in keys else ", ".join(keys[:6])
    return "DIFFERENT", f"step {len(found) - 1}: {detail}"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression that the model's path must match")
    parser.add_argument("--ticks", type=int, default=50)
    parser.add_argument("--every", type=int, default=1, help="ticks between comparisons, for large worlds")
    parser.add_argument(
        "--seconds", type=float, default=600, help="the time limit for one model on one engine"
    )
    parser.add_argument(
        "--extensions", action="store_true", help=f"also run models with {', '.join(EXTENSIONS)}"
    )
    parser.add_argument(
        "--explain", action="store_true", help="run NetLogo again to name the agent and values"
    )
    parser.add_argument("--record-only", action="store_true", help="only fill the cache of NetLogo's answers")
    options = parser.parse_args()
    totals: dict[str, Counter[str]] = {"All": Counter(), "Social Science": Counter()}
    # A process holds one NetLogo, so each version has its own.
    with Worker() as six, Worker() as seven, Worker() as native:
        for model in plain_models(options.folder, options.only, options.extensions):
            start = time.monotonic()
            verdict, detail = judge(model, six if model.dialect == 6 else seven, native, options)
            print(f"{verdict:10} {time.monotonic() - start:5.1f} s  {model.path.stem}  {detail}", flush=True)
            for name, counts in totals.items():
                counts[verdict] += name == "All" or name in model.path.parts
    for name, counts in totals.items():
        print(
            f"{name}: {counts.total()} models; "
            + ", ".join(f"{n} {verdict}" for verdict, n in (+counts).items())
        )
    return int(totals["All"]["DIFFERENT"] + totals["All"]["FAILED"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
