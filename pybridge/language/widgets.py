"""What a model file holds besides code: the Interface tab's widgets and BehaviorSpace's experiments."""

from dataclasses import dataclass, field
from typing import TypeAlias

from pybridge.values import Value


@dataclass(frozen=True, slots=True)
class View:
    min_pxcor: int = -16
    max_pxcor: int = 16
    min_pycor: int = -16
    max_pycor: int = 16
    wrap_x: bool = True
    wrap_y: bool = True
    patch_size: float = 13.0


@dataclass(frozen=True, slots=True)
class Slider:
    """The bounds and the step are NetLogo code, most often plain numbers."""

    variable: str
    value: float
    minimum: str = "0"
    maximum: str = "100"
    step: str = "1"
    units: str = ""


@dataclass(frozen=True, slots=True)
class Switch:
    variable: str
    value: bool


@dataclass(frozen=True, slots=True)
class Chooser:
    variable: str
    value: Value
    choices: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class InputBox:
    variable: str
    value: float | str
    kind: str = "string"
    """One of number, color, string, reporter and command."""


@dataclass(frozen=True, slots=True)
class Button:
    code: str
    display: str = ""
    forever: bool = False
    agent: str = "observer"
    """Who runs the code: observer, turtle, patch or link."""


@dataclass(frozen=True, slots=True)
class Monitor:
    code: str
    display: str = ""


@dataclass(frozen=True, slots=True)
class Pen:
    display: str
    setup: str = ""
    update: str = ""
    interval: float = 1.0
    mode: int = 0
    color: int = -16777216
    """Packed ARGB, as a signed integer."""


@dataclass(frozen=True, slots=True)
class Plot:
    display: str
    pens: tuple[Pen, ...] = ()
    setup: str = ""
    update: str = ""
    x_min: float = 0.0
    x_max: float = 10.0
    y_min: float = 0.0
    y_max: float = 10.0
    auto_x: bool = True
    auto_y: bool = True


@dataclass(frozen=True, slots=True)
class Output:
    """The output area."""


# Widgets that define a global. Their `variable` is in lower case.
Control: TypeAlias = Slider | Switch | Chooser | InputBox
Widget: TypeAlias = View | Control | Button | Monitor | Plot | Output


@dataclass(frozen=True, slots=True)
class Experiment:
    name: str
    setup: str = ""
    go: str = ""
    metrics: tuple[str, ...] = ()
    time_limit: int = 0
    """In steps; 0 is no limit."""
    exit_condition: str = ""
    values: dict[str, tuple[Value, ...]] = field(default_factory=dict)
    """The values that each variable takes, with stepped ranges written out."""


@dataclass(frozen=True, slots=True)
class Contents:
    """What a reader finds in a model file."""

    code: str
    info: str
    widgets: tuple[Widget, ...]
    turtle_shapes: tuple[str, ...]
    link_shapes: tuple[str, ...]
    experiments: tuple[Experiment, ...]
    has_system_dynamics: bool
    has_hubnet: bool
