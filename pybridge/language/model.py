"""A NetLogo model file, read into memory."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException

from pybridge.errors import CompileError, ModelFileError, PybridgeError
from pybridge.language import nlogo, nlogox
from pybridge.language.literals import read_literal, to_netlogo
from pybridge.language.outline import outline
from pybridge.language.sources import paste_together, read_sources, read_text
from pybridge.language.widgets import (
    Button,
    Chooser,
    Control,
    Experiment,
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
from pybridge.spelling import suggest
from pybridge.values import Value

__all__ = [
    "Button",
    "Chooser",
    "Control",
    "Experiment",
    "InputBox",
    "Model",
    "Monitor",
    "Output",
    "Pen",
    "Plot",
    "Slider",
    "Switch",
    "View",
    "Widget",
    "model_from_code",
    "model_from_text",
    "read_model",
]

_FORMATS = {"nlogo": nlogo, "nlogox": nlogox}
_SHAPES = (
    "default airplane arrow box bug circle dot house line person sheep square star triangle turtle wolf x"
)


@dataclass(frozen=True)
class Model:
    """Two models are equal when their paths and texts are."""

    path: Path
    """Absolute. Includes and data files are found beside it."""
    text: str = field(repr=False)
    format: Literal["nlogo", "nlogox"] = field(compare=False, repr=False)
    version: str = field(compare=False)
    """The NetLogo that saved it, such as "6.4.0"."""
    code: str = field(compare=False, repr=False)
    info: str = field(compare=False, repr=False)
    widgets: tuple[Widget, ...] = field(compare=False, repr=False)
    turtle_shapes: tuple[str, ...] = field(compare=False, repr=False)
    link_shapes: tuple[str, ...] = field(compare=False, repr=False)
    experiments: tuple[Experiment, ...] = field(compare=False, repr=False)
    has_system_dynamics: bool = field(compare=False, repr=False)
    has_hubnet: bool = field(compare=False, repr=False)

    @property
    def dialect(self) -> int:
        return 6 if self.format == "nlogo" and self.version.startswith("6") else 7

    @property
    def view(self) -> View:
        return next(widget for widget in self.widgets if isinstance(widget, View))

    @property
    def controls(self) -> dict[str, Control]:
        """The sliders, switches, choosers and input boxes, by variable."""
        return {widget.variable: widget for widget in self.widgets if isinstance(widget, Control)}

    @property
    def values(self) -> dict[str, Value]:
        return {variable: control.value for variable, control in self.controls.items()}

    @cached_property
    def sources(self) -> dict[str, str]:
        """File name to code: the code tab under `path.name`, then the includes, read on first use."""
        return read_sources(self.path, self.code)

    @property
    def extensions(self) -> list[str]:
        listed = (
            token.name for code in self.sources.values() for token in outline(code).listed("extensions")
        )
        return list(dict.fromkeys(listed))

    def with_code(self, code: str) -> "Model":
        return model_from_text(_FORMATS[self.format].with_code(self.text, code), self.path)

    def with_info(self, text: str) -> "Model":
        return model_from_text(_FORMATS[self.format].with_info(self.text, text), self.path)

    def with_values(self, values: Mapping[str, object]) -> "Model":
        """The model with other initial values in its widgets."""
        controls = self.controls
        for name in values:
            if name.lower() not in controls:
                hint = suggest(name, controls)
                raise PybridgeError(f"{self.path.name} has no widget for the variable {name}.{hint}")
        changed = {name.lower(): _holding(controls[name.lower()], value) for name, value in values.items()}
        return model_from_text(_FORMATS[self.format].with_controls(self.text, changed), self.path)

    def inlined(self) -> "Model":
        """The model with its includes pasted into the code tab."""
        return self.with_code(paste_together(self.sources.values())) if len(self.sources) > 1 else self


def _holding(control: Control, given: object) -> Control:
    code = to_netlogo(given)
    value = read_literal(code)
    if isinstance(control, Chooser):
        choices = [*map(to_netlogo, control.choices)]
        if code not in choices:
            raise PybridgeError(f"{control.variable} must be one of {', '.join(choices)}, not {code}.")
    elif type(value) is not type(control.value):
        wanted = {bool: "true or false", str: "a string"}.get(type(control.value), "a number")
        raise PybridgeError(f"{control.variable} must be {wanted}, not {code}.")
    return replace(control, value=value)  # type: ignore[arg-type]


def read_model(path: str | PathLike[str]) -> Model:
    """Read a `.nlogo` or `.nlogox` file. Raises `ModelFileError` unless NetLogo 6 or 7 saved it."""
    file = Path(path).expanduser().absolute()
    return model_from_text(read_text(file), file)


def model_from_text(text: str, path: Path) -> Model:
    """The model that a file at `path` would be if it held `text`."""
    text = text.replace("\r\n", "\n")
    kind: Literal["nlogo", "nlogox"] = "nlogox" if re.match(r"\s*<(\?xml|!|model\s)", text) else "nlogo"
    text = nlogo.unpadded(text) if kind == "nlogo" else text
    version = _checked_version(_FORMATS[kind].read_version(text), path)
    try:
        found = _FORMATS[kind].read(text)
    except DefusedXmlException:
        raise ModelFileError(f"{path} declares XML entities, which a model file may not do.") from None
    except (ParseError, CompileError, ValueError, ArithmeticError) as error:
        raise ModelFileError(f"{path} is damaged: {error}") from None
    except LookupError:
        raise ModelFileError(f"{path} is damaged: a widget or an experiment is incomplete.") from None
    views = [widget for widget in found.widgets if isinstance(widget, View)]
    if not views:
        raise ModelFileError(f"{path} is damaged: it has no view.")
    if not (views[0].min_pxcor <= 0 <= views[0].max_pxcor and views[0].min_pycor <= 0 <= views[0].max_pycor):
        raise ModelFileError(f"{path} is damaged: its world does not include the patch (0, 0).")
    return Model(
        path,
        text,
        kind,
        version,
        found.code,
        found.info,
        found.widgets,
        found.turtle_shapes or ("default",),
        found.link_shapes or ("default",),
        found.experiments,
        found.has_system_dynamics,
        found.has_hubnet,
    )


def _checked_version(line: str, path: Path) -> str:
    found = re.fullmatch(r"NetLogo (3D )?(?:Preview )?((\d{1,4})\S*).*", line)
    if not found:
        raise ModelFileError(f"{path} is not a NetLogo model: it does not say which NetLogo saved it.")
    if found[1]:
        raise ModelFileError(f"{path} is a NetLogo 3D model. Only 2D models are supported.")
    if int(found[3]) < 6:
        raise ModelFileError(
            f"{path} was saved by NetLogo {found[2]}, whose language differs. To convert it, open it in "
            "NetLogo 6.4, let NetLogo update the code, and save it."
        )
    return found[2]


def model_from_code(
    code: str,
    dialect: int = 6,
    view: View | None = None,
    path: str | PathLike[str] | None = None,
    widgets: Iterable[Widget] = (),
    shapes: Iterable[str] = tuple(_SHAPES.split()),
) -> Model:
    """A model that exists only in memory. Its text is in the `.nlogo` format, which both dialects read."""
    text = nlogo.write(code, [view or View(), *widgets], shapes, "6.4.0" if dialect == 6 else "7.0.4")
    return model_from_text(text, Path(path or "model.nlogo").absolute())
