"""A world's parameters: set as values, kept from run to run, and never lost in silence."""

import reprlib
from collections.abc import Iterable, Mapping

from pybridge.engines.base import Engine
from pybridge.errors import CompileError, ParameterError, PybridgeError, RunError
from pybridge.language.literals import read_literal
from pybridge.language.model import Chooser, Model
from pybridge.spelling import suggest
from pybridge.values import Value, variable_name


def read_settings(settings: Iterable[str], model: Model | None = None) -> dict[str, object]:
    """Read `NAME=VALUE` texts. A value is a NetLogo literal, or else the text as it stands.

    With the `model`, text such as `007` stays text for a widget that holds a string.
    """
    values: dict[str, object] = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        if not equals:
            raise ParameterError(f"Write a setting as NAME=VALUE, not as {setting!r}.")
        name = variable_name(name.strip())
        try:
            value: object = read_literal(text)
        except PybridgeError:
            value = text
        if model is not None and not isinstance(value, str) and _wants_text(model, name, value):
            value = text
        values[name] = value
    return values


def _wants_text(model: Model, name: str, value: object) -> bool:
    control = model.controls.get(name)
    if isinstance(control, Chooser):
        return value not in control.choices
    return control is not None and isinstance(control.value, str)


class Parameters:
    """The widgets' variables of one world, and the plain globals that were set beside them."""

    def __init__(self, model: Model, engine: Engine) -> None:
        self._engine = engine
        self._initial = model.values
        self._drift: dict[str, tuple[Value, Value]] = {}
        self._run_began_with: dict[str, Value] | None = None
        self.globals: dict[str, Value] = {}
        """The plain globals that were set. Unlike a widget's variable, they do not survive `clear-all`."""

    def read(self) -> dict[str, Value]:
        return self._read([*self._initial, *self.globals])

    def set(self, values: Mapping[str, object]) -> None:
        named = {variable_name(name): value for name, value in values.items()}
        try:
            self._write(named)
        except CompileError:
            raise ParameterError("\n".join(self._unknown(named))) from None
        except RunError as error:
            raise ParameterError(f"Cannot set {self._refused(named)}: {error.message}") from None
        self.globals |= self._read([name for name in named if name not in self._initial])
        for name in named:
            self._drift.pop(name, None)
        if self._run_began_with is not None:  # Set between two rows, which is not the run's doing.
            self._run_began_with |= self._read([name for name in named if name in self._initial])

    def restore_initial(self) -> None:
        self.globals = {}
        self._drift, self._run_began_with = {}, None
        self._write(self._initial)

    def begin_run(self) -> dict[str, Value]:
        """Undo what the last run did to the widgets, but not what the user did since. Reports them all."""
        if self._run_began_with is not None:  # The last run's rows were not all read.
            self.end_run(self._run_began_with)
        self._write(self.globals)
        now = self.read()
        undo = {name: before for name, (before, after) in self._drift.items() if now[name] == after}
        self._write(undo)
        self._run_began_with = now | undo
        return self._run_began_with

    def end_run(self, before: Mapping[str, Value]) -> None:
        """Note what the run that began with `before` changed, unless it has ended already."""
        if self._run_began_with is not before:
            return
        self._run_began_with = None
        after = self._read(list(self._initial))
        self._drift = {name: (before[name], value) for name, value in after.items() if value != before[name]}

    def check_globals(self, setup: str) -> None:
        lost = [name for name, value in self._read(list(self.globals)).items() if value != self.globals[name]]
        if lost:
            for name in lost:
                del self.globals[name]
            raise ParameterError(
                f"`{setup}` reset {', '.join(lost)}, so the value that was set is lost: clear-all clears "
                "every global but those of sliders, switches, choosers and input boxes. Give the variable "
                "such a widget, or set it after setup."
            )

    def _read(self, names: list[str]) -> dict[str, Value]:
        values = self._engine.report(f"(list {' '.join(names)})") if names else []
        assert isinstance(values, list)
        return dict(zip(names, values, strict=True))

    def _write(self, values: Mapping[str, object]) -> None:
        if values:
            inputs = {f"pybridge-{index}": value for index, value in enumerate(values.values())}
            code = " ".join(f"set {name} {local}" for name, local in zip(values, inputs, strict=True))
            self._engine.command(code, inputs)

    def _unknown(self, names: Iterable[str]) -> list[str]:
        problems = []
        for name in names:
            try:
                self._engine.command(f"if pybridge-0 [ set {name} pybridge-0 ]", {"pybridge-0": False})
            except CompileError:
                problems.append(f'The model has no parameter called "{name}".{suggest(name, self._initial)}')
        return problems

    def _refused(self, values: Mapping[str, object]) -> str:
        """The first of the settings that fails."""
        for name, value in values.items():
            try:
                self._write({name: value})
            except RunError:
                return f"{name} to {reprlib.repr(value)}"
        return ", ".join(values)
