"""The `.nlogox` format of NetLogo 7, which is XML.

`read` refuses entities. Only text that it has accepted is edited, so the edits use the plain parser.
"""

import re
from collections.abc import Mapping
from xml.dom import minidom
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from pybridge.errors import ModelFileError
from pybridge.language.experiments import read_experiments
from pybridge.language.limits import MAX_NESTING
from pybridge.language.literals import format_number, read_literal, to_netlogo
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
from pybridge.values import Value

# NetLogo hides the end of a CDATA section behind a character of the private use area.
_CDATA_END, _HIDDEN_CDATA_END = "]]>", "]]\ue000>"


def read_version(text: str) -> str:
    found = re.search(r"""<model\s[^<>]*?version\s*=\s*["']([^"'<>]*)""", text)
    return found[1] if found else ""


def read(text: str) -> Contents:
    root = fromstring(text)
    level = [root]
    for _ in range(MAX_NESTING):
        level = [child for element in level for child in element]
    if level:
        raise ValueError(f"its elements are nested more than {MAX_NESTING} deep")
    widgets = map(_read_widget, root.iterfind("widgets/*"))
    return Contents(
        code=_text(root, "code"),
        info=_text(root, "info"),
        widgets=tuple(widget for widget in widgets if widget),
        turtle_shapes=tuple(shape.attrib["name"] for shape in root.iterfind("turtleShapes/shape")),
        link_shapes=tuple(shape.attrib["name"] for shape in root.iterfind("linkShapes/shape")),
        experiments=read_experiments(root),
        has_system_dynamics=root.find("systemDynamics/*") is not None,
        has_hubnet=root.find("hubNetClient/*") is not None,
    )


def _text(element: Element, path: str = ".") -> str:
    return element.findtext(path, "").replace(_HIDDEN_CDATA_END, _CDATA_END)


def _read_widget(element: Element) -> Widget | None:
    a, text = element.attrib, _text(element)
    variable, display = a.get("variable", "").lower(), a.get("display", "")
    match element.tag:
        case "view":
            x0, x1, y0, y1 = (int(a[key]) for key in ("minPxcor", "maxPxcor", "minPycor", "maxPycor"))
            wrap_x, wrap_y = a["wrappingAllowedX"] == "true", a["wrappingAllowedY"] == "true"
            return View(x0, x1, y0, y1, wrap_x, wrap_y, float(a["patchSize"]))
        case "slider" if variable:
            return Slider(variable, float(a["default"]), a["min"], a["max"], a["step"], a.get("units", ""))
        case "switch" if variable:
            return Switch(variable, a["on"] == "true")
        case "chooser" if variable:
            choices = tuple(map(_read_choice, element.iterfind("choice")))
            return Chooser(variable, choices[int(a["current"])], choices)
        case "input" if variable:
            return InputBox(variable, float(text) if a["type"] in ("number", "color") else text, a["type"])
        case "button":
            return Button(text, display, a["forever"] == "true", a["kind"].lower())
        case "monitor":
            return Monitor(text, display)
        case "plot":
            pens = tuple(map(_read_pen, element.iterfind("pen")))
            setup, update = _text(element, "setup"), _text(element, "update")
            left, right, low, high = (float(a[key]) for key in ("xMin", "xMax", "yMin", "yMax"))
            auto_x, auto_y = a["autoPlotX"] == "true", a["autoPlotY"] == "true"
            return Plot(display, pens, setup, update, left, right, low, high, auto_x, auto_y)
        case "output":
            return Output()
    return None


def _read_pen(pen: Element) -> Pen:
    a = pen.attrib
    setup, update = _text(pen, "setup"), _text(pen, "update")
    return Pen(a["display"], setup, update, float(a["interval"]), int(a["mode"]), int(a["color"]))


def _read_choice(choice: Element) -> Value:
    match choice.attrib["type"]:
        case "string":
            return choice.attrib["value"]
        case "list":
            # Early builds of NetLogo 7 saved the items as elements, without their types.
            return [item.attrib["value"] for item in choice] or read_literal(_text(choice))
    return read_literal(choice.attrib["value"])


def _set_text(document: minidom.Document, element: minidom.Element, text: str) -> None:
    if forbidden := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", text):
        raise ModelFileError(f"A .nlogox file cannot hold the control character {forbidden[0]!r}.")
    element.childNodes.clear()
    element.appendChild(document.createCDATASection(text.replace(_CDATA_END, _HIDDEN_CDATA_END)))


def _write(document: minidom.Document) -> str:
    # NetLogo keeps only the last piece of a text that holds entities, so such texts go into CDATA.
    for element in document.getElementsByTagName("*"):
        pieces = [node.data for node in element.childNodes if isinstance(node, minidom.Text)]
        if len(pieces) == len(element.childNodes) and re.search('["&<>]', "".join(pieces)):
            _set_text(document, element, "".join(pieces))
    return document.toxml()


def _with_section(text: str, tag: str, section: str) -> str:
    document = minidom.parseString(text)
    root = document.documentElement
    assert root is not None
    found = document.getElementsByTagName(tag) or [root.appendChild(document.createElement(tag))]
    _set_text(document, found[0], section)
    return _write(document)


def with_code(text: str, code: str) -> str:
    return _with_section(text, "code", code)


def with_info(text: str, info: str) -> str:
    return _with_section(text, "info", info)


def with_controls(text: str, controls: Mapping[str, Control]) -> str:
    """The file with the values of `controls` in the widgets of the same variables."""
    document = minidom.parseString(text)
    for element in document.getElementsByTagName("widgets")[0].getElementsByTagName("*"):
        match controls.get(element.getAttribute("variable").lower()):
            case Slider(value=number):
                element.setAttribute("default", format_number(number))
            case Switch(value=on):
                element.setAttribute("on", to_netlogo(on))
            case Chooser(value=choice, choices=choices):
                element.setAttribute("current", str([*map(to_netlogo, choices)].index(to_netlogo(choice))))
            case InputBox(value=value):
                _set_text(document, element, value if isinstance(value, str) else format_number(value))
    return _write(document)
