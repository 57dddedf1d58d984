"""What a model's Interface tab and experiments say about how it is run and what is worth measuring."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pybridge.errors import PybridgeError
from pybridge.language.code import Code, Statement, nest, one_line
from pybridge.language.literals import read_literal
from pybridge.language.model import Button, Experiment, Model, Monitor, Plot, Slider
from pybridge.language.tokens import Token, tokenize
from pybridge.spelling import fold, suggest

CLEARING = frozenset({"clear-all", "ca", "clear-globals", "__clear-all-and-reset-ticks"})
MAX_LISTED = 20
_TICKING = frozenset({"tick", "tick-advance"})
_ASKED = {"turtle": "turtles", "patch": "patches", "link": "links"}


class PortError(PybridgeError):
    """A model cannot be made into a study in the way that was asked."""


def tidy(code: str) -> str:
    return one_line(nest(tokenize(code)))


def slug(text: str) -> str:
    """A name that rules, TOML and CSV all take as it is."""
    return "-".join(re.findall(r"[^\W_]+\??", fold(text)))[:40].strip("-")


def listed(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(names[:MAX_LISTED]) + ", ..." * (len(names) > MAX_LISTED) or "nothing"


def find_experiment(model: Model, name: str) -> Experiment:
    experiments = {experiment.name: experiment for experiment in model.experiments}
    for known, experiment in experiments.items():
        if fold(known) == fold(name):
            return experiment
    hint = suggest(name, experiments) or f" It has: {', '.join(experiments) or 'none'}."
    raise PortError(f'{model.path.name} has no BehaviorSpace experiment "{name}".{hint}')


def find_setup(code: Code) -> str:
    def merit(button: Button) -> tuple[bool, bool, bool]:
        clears = bool(code.names_used(button.code) & {*CLEARING, "reset-ticks"})
        named = re.search("set-?up|init|reset", f"{button.code} {button.display}".lower())
        return "setup" in (fold(button.code), fold(button.display)), clears, bool(named)

    buttons = [button for button in _buttons(code, "setup") if not button.forever and any(merit(button))]
    if not buttons:
        raise PortError("No button seems to set the model up. Name the command with --setup.")
    setup = _as_observer(max(buttons, key=merit))
    # The GUI runs `startup` when it opens the model. A setup that clears nothing may rely on what that left.
    needs_startup = "startup" in code.procedures and not code.names_used(setup) & {*CLEARING, "startup"}
    return f"startup {setup}" if needs_startup else setup


def find_go(code: Code) -> str:
    def merit(button: Button) -> tuple[bool, bool, bool]:
        names = code.names_used(button.code)
        ticks = bool(names & _TICKING) and not names & CLEARING
        return fold(button.code) == "go", ticks, button.forever and "mouse-down?" not in names

    buttons = [button for button in _buttons(code, "go") if any(merit(button))]
    if not buttons:
        raise PortError("No button seems to run the model. Name the command with --go.")
    return _as_observer(max(buttons, key=merit))


def _buttons(code: Code, fallback: str) -> list[Button]:
    """The buttons, and the commands that a model without suitable ones may still have."""
    model = code.model
    buttons = [widget for widget in model.widgets if isinstance(widget, Button)]
    buttons += [Button(getattr(experiment, fallback)) for experiment in model.experiments]
    if fallback in code.procedures and not any(fallback in code.reached(button.code) for button in buttons):
        buttons.append(Button(fallback))
    return buttons


def _as_observer(button: Button) -> str:
    code = tidy(button.code)
    return f"ask {_ASKED[button.agent]} [ {code} ]" if button.agent in _ASKED else code


def find_parameters(model: Model, values: dict[str, object]) -> dict[str, Any]:
    """Each widget's value, unless `values` has another, with a slider's range, as a study writes them."""
    parameters: dict[str, Any] = {}
    for name, value in (model.values | values).items():
        control = model.controls.get(name)
        if value is None:
            continue
        parameters[name] = value
        if isinstance(control, Slider) and isinstance(value, float | int):
            low, high, step = map(_number, (control.minimum, control.maximum, control.step))
            # NetLogo lets a slider hold a value outside its range.
            bounds = {"min": low if low is None else min(low, value), "max": high and max(high, value)}
            parameters[name] = {"value": value} | {key: x for key, x in bounds.items() if x is not None}
            if step is not None and step % 1 == 0 and value % 1 == 0:
                parameters[name]["whole"] = True
    return parameters


def _number(code: str) -> float | None:
    try:
        value = read_literal(code)
    except PybridgeError:
        return None
    return value if isinstance(value, float) else None


def find_reporters(code: Code, experiment: Experiment | None) -> dict[str, str]:
    """What the model shows or records, by name. Only a run tells which of them are numbers."""
    reporters: dict[str, str] = {}
    for title, reporter in _shown(code, experiment):
        reporter = tidy(reporter)
        name = slug(title) or slug(reporter)
        if name in reporters:
            name = slug(reporter)
        if name and name not in reporters and reporter.lower() not in map(str.lower, reporters.values()):
            reporters[name] = reporter
    return reporters


def _shown(code: Code, experiment: Experiment | None) -> Iterator[tuple[str, str]]:
    model = code.model
    yield from (("", metric) for metric in (experiment.metrics if experiment else ()))
    for widget in model.widgets:
        if isinstance(widget, Monitor):
            yield widget.display, widget.code
    for widget in model.widgets:
        for pen in widget.pens if isinstance(widget, Plot) else ():
            unnamed = re.fullmatch(r"default|pen-?\s*\d*", pen.display.lower())
            title = getattr(widget, "display", "") if unnamed else pen.display
            yield from _plotted(code.parse(pen.update), title)
    for statements in code.statements.values():
        yield from _plotted(statements, "")
    yield from (("", metric) for other in model.experiments for metric in other.metrics)


def _plotted(statements: list[Statement], title: str) -> Iterator[tuple[str, str]]:
    for statement in statements:
        name, arguments = statement.head.name, statement.arguments
        if name.startswith("set-current-plot") and arguments and isinstance(arguments[0], Token):
            title = str(arguments[0].value or "")
        elif name == "plot" or (name == "plotxy" and len(arguments) > 1):
            yield title, one_line(arguments[name == "plotxy" :])
