"""The `.nlogo` format: sections between separator lines, and widgets as one field a line."""

import re
from collections.abc import Iterable, Iterator, Mapping

from defusedxml.ElementTree import fromstring

from pybridge.errors import ModelFileError
from pybridge.language.experiments import read_experiments
from pybridge.language.literals import format_number, read_literal, to_netlogo
from pybridge.language.tokens import escape, unescape
from pybridge.language.widgets import (
    Button,
    Chooser,
    Contents,
    Control,
    InputBox,
    Monitor,
    Output,
    Pen,
    Plot,
    Slider,
    Switch,
    View,
    Widget,
)

SEPARATOR = "@#$#@#$#@"
_CODE, _WIDGETS, _INFO, _SHAPES, _VERSION, _, _DYNAMICS, _EXPERIMENTS, _HUBNET, _LINK_SHAPES = range(10)
_INPUT_KINDS = {
    "Number": "number",
    "Color": "color",
    "String": "string",
    "String (reporter)": "reporter",
    "String (commands)": "command",
}
_QUOTED = r'"((?:[^"\\]|\\.)*+)"'
_PEN = re.compile(rf"{_QUOTED} +(\S+) +(\S+) +(\S+) +\S+(?: +{_QUOTED} +{_QUOTED})?")
_KINDS = "GRAPHICS-WINDOW|SLIDER|SWITCH|CHOOSER|INPUTBOX|BUTTON|MONITOR|PLOT|OUTPUT|TEXTBOX"
_WIDGET_START = re.compile(rf"^(?=(?:{_KINDS})(?:\n-?\d+){{4}}$)", re.MULTILINE)
_PADDED = re.compile(rf"\n(?:{_KINDS})[ \t]+\n-?\d+[ \t]*\n")


def _sections(text: str) -> list[str]:
    sections = re.split(rf"{re.escape(SEPARATOR)}\n?", text)
    return sections + [""] * (_LINK_SHAPES + 1 - len(sections))


def _replace(text: str, index: int, section: str) -> str:
    if SEPARATOR in section:
        raise ModelFileError(f"A .nlogo file cannot hold the text {SEPARATOR}, which separates its sections.")
    sections = _sections(text)
    sections[index] = section + "\n"
    return f"{SEPARATOR}\n".join(sections)


def unpadded(text: str) -> str:
    """A file whose lines have gained blanks at their ends, which NetLogo refuses, as it was before.

    In any other file such blanks may belong to a title or to an input box's text.
    """
    if not _PADDED.search(text):
        return text
    code, separator, rest = text.partition(SEPARATOR)
    return code + "\n".join(line.rstrip(" \t") for line in (separator + rest).split("\n"))


def read_version(text: str) -> str:
    return _sections(text)[_VERSION].strip()


def read(text: str) -> Contents:
    sections = _sections(text)
    widgets = (_read_widget(block.split("\n")) for block in _WIDGET_START.split(sections[_WIDGETS]))
    experiments = sections[_EXPERIMENTS].strip()
    return Contents(
        code=sections[_CODE].removesuffix("\n"),
        info=sections[_INFO].removesuffix("\n"),
        widgets=tuple(widget for widget in widgets if widget),
        turtle_shapes=shape_names(sections[_SHAPES]),
        link_shapes=shape_names(sections[_LINK_SHAPES]),
        experiments=read_experiments(fromstring(experiments)) if experiments else (),
        has_system_dynamics=bool(re.search(r"Wrapped(Stock|Converter|Rate)", sections[_DYNAMICS])),
        has_hubnet=bool(sections[_HUBNET].strip()),
    )


def shape_names(section: str) -> tuple[str, ...]:
    return tuple(shape.strip().partition("\n")[0] for shape in section.split("\n\n") if shape.strip())


def _optional(line: str) -> str:
    return "" if line == "NIL" else line


def _read_widget(lines: list[str]) -> Widget | None:
    kind, f = lines[0], lines[5:]
    match kind:
        case "GRAPHICS-WINDOW":
            x0, x1, y0, y1 = map(int, f[12:16])
            return View(x0, x1, y0, y1, f[9] == "1", f[10] == "1", float(f[2]))
        case "SLIDER" if _optional(f[1]):
            return Slider(f[1].lower(), float(f[4]), f[2], f[3], f[5], _optional(f[7]))
        case "SWITCH" if _optional(f[1]):
            return Switch(f[1].lower(), f[2] == "0")
        case "CHOOSER" if _optional(f[1]):
            choices = read_literal(f"[{f[2]}]")
            assert isinstance(choices, list)
            return Chooser(f[1].lower(), choices[int(f[3])], tuple(choices))
        case "INPUTBOX" if _optional(f[0]):
            holds = _INPUT_KINDS[f[4]]
            value = float(f[1]) if holds in ("number", "color") else unescape(_optional(f[1]))
            return InputBox(f[0].lower(), value, holds)
        case "BUTTON":
            return Button(unescape(_optional(f[1])), _optional(f[0]), f[2] == "T", f[5].lower())
        case "MONITOR":
            return Monitor(unescape(_optional(f[1])), _optional(f[0]))
        case "PLOT":
            setup, update = map(unescape, re.findall(_QUOTED, f[9]) or ("", ""))
            pens = tuple(_read_pen(pen) for line in f[10:] if (pen := _PEN.match(line)))
            (left, right, low, high), auto = map(float, f[3:7]), f[7] == "true"
            return Plot(_optional(f[0]), pens, setup, update, left, right, low, high, auto, auto)
        case "OUTPUT":
            return Output()
    return None


def _read_pen(pen: re.Match[str]) -> Pen:
    display, setup, update = (unescape(pen[group] or "") for group in (1, 5, 6))
    return Pen(display, setup, update, float(pen[2]), int(pen[3]), int(pen[4]))


def with_code(text: str, code: str) -> str:
    return _replace(text, _CODE, code)


def with_info(text: str, info: str) -> str:
    return _replace(text, _INFO, info)


def with_controls(text: str, controls: Mapping[str, Control]) -> str:
    """The file with the values of `controls` in the widgets of the same variables."""
    blocks = []
    for block in _WIDGET_START.split(_sections(text)[_WIDGETS]):
        lines = block.split("\n")
        old = _read_widget(lines)
        if isinstance(old, Control) and old.variable in controls:
            index, line = _value_line(controls[old.variable])
            lines[index] = line
        blocks.append("\n".join(lines))
    return _replace(text, _WIDGETS, "".join(blocks).removesuffix("\n"))


def _value_line(control: Control) -> tuple[int, str]:
    """Which line of a widget holds its value, and that line."""
    match control:
        case Slider():
            return 9, format_number(control.value)
        case Switch():
            return 7, str(int(not control.value))
        case Chooser():
            return 8, str([*map(to_netlogo, control.choices)].index(to_netlogo(control.value)))
    value = control.value
    return 6, (escape(value) or "NIL") if isinstance(value, str) else format_number(value)


def write(code: str, widgets: Iterable[Widget], shapes: Iterable[str], version: str) -> str:
    """A bare model file, whose widgets all lie in one spot and whose shapes are all discs."""
    blocks = ([kind, 0, 0, 200, 200, *fields] for kind, *fields in map(_write_widget, widgets))
    sections = [""] * (_LINK_SHAPES + 3)
    sections[_WIDGETS] = "".join("\n".join(map(str, block)) + "\n\n" for block in blocks)
    sections[_SHAPES] = "\n".join(f"{name}\ntrue\n0\nCircle -7500403 true true 0 0 300\n" for name in shapes)
    sections[_VERSION] = f"NetLogo {version}\n"
    sections[_LINK_SHAPES] = (
        "default\n0.0\n-0.2 0 0.0 1.0\n0.0 1 1.0 0.0\n0.2 0 0.0 1.0\n"
        "link direction\ntrue\n0\nLine -7500403 true 150 150 90 180\n"
    )
    sections[_LINK_SHAPES + 1] = "0\n"
    return with_code(f"{SEPARATOR}\n".join(sections), code)


def _write_widget(w: Widget) -> Iterator[object]:
    value = _value_line(w)[1] if isinstance(w, Control) else ""
    match w:
        case View():
            yield from (
                "GRAPHICS-WINDOW",
                -1,
                -1,
                w.patch_size,
                1,
                10,
                1,
                1,
                1,
                0,
                int(w.wrap_x),
                int(w.wrap_y),
            )
            yield from (1, w.min_pxcor, w.max_pxcor, w.min_pycor, w.max_pycor, 1, 1, 1, "ticks", 30.0)
        case Slider():
            yield from ("SLIDER", w.variable, w.variable, w.minimum, w.maximum, value, w.step, 1)
            yield from (w.units or "NIL", "HORIZONTAL")
        case Switch():
            yield from ("SWITCH", w.variable, w.variable, value, 1, -1000)
        case Chooser():
            yield from ("CHOOSER", w.variable, w.variable, " ".join(map(to_netlogo, w.choices)), value)
        case InputBox():
            label = next(label for label, kind in _INPUT_KINDS.items() if kind == w.kind)
            yield from ("INPUTBOX", w.variable, value, 1, 0, label)
        case Button():
            yield from ("BUTTON", w.display or "NIL", escape(w.code) or "NIL", "T" if w.forever else "NIL")
            yield from (1, "T", w.agent.upper(), "NIL", "NIL", "NIL", "NIL", 1)
        case Monitor():
            yield from ("MONITOR", w.display or "NIL", escape(w.code) or "NIL", 17, 1, 11)
        case Plot():
            yield from ("PLOT", w.display, "NIL", "NIL", w.x_min, w.x_max, w.y_min, w.y_max)
            yield from (
                str(w.auto_x).lower(),
                "false",
                f"{to_netlogo(w.setup)} {to_netlogo(w.update)}",
                "PENS",
            )
            for pen in w.pens:
                code = f"{to_netlogo(pen.setup)} {to_netlogo(pen.update)}"
                yield f"{to_netlogo(pen.display)} {pen.interval} {pen.mode} {pen.color} true {code}"
        case Output():
            yield from ("OUTPUT", 12)
