"""Finding and reading study files, and the part of a study that says how its model is run."""

import tomllib
from collections.abc import Mapping
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    InstanceOf,
    JsonValue,
    ValidationError,
    model_validator,
)

from pybridge.errors import PybridgeError
from pybridge.language.model import Model, read_model
from pybridge.spelling import suggestion

MAX_STUDY_BYTES = 1_000_000
StudyPath: TypeAlias = str | Path


class StudyError(PybridgeError):
    """A mistake in a study."""


class Settings(BaseModel):
    """A table of a study. Unknown keys are mistakes, and mistakes raise `StudyError`."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    def __init__(self, /, **data: Any) -> None:
        try:
            super().__init__(**data)
        except ValidationError as error:
            raise StudyError("\n".join(_explain(problem) for problem in error.errors())) from None

    # Tells pydantic to validate nested tables itself, so that all mistakes are reported together.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, dict) and cls.model_config["extra"] == "forbid":
            known = list(cls.model_fields)
            if unknown := [key for key in data if key not in known]:
                raise ValueError(" ".join(f'"{k}" is not a setting. {suggestion(k, known)}' for k in unknown))
        return data

    def replace(self, **changes: Any) -> Self:
        """A checked copy with some settings changed."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return type(self)(**fields | (self.model_extra or {}) | changes)


def _explain(problem: Mapping[str, Any]) -> str:
    where = ".".join(str(part) for part in problem["loc"])
    message = "is missing" if problem["type"] == "missing" else problem["msg"].removeprefix("Value error, ")
    return f"{where}: {message}" if where else message


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's own, as a loop over `np.arange` gives them."""
    return value.tolist() if hasattr(value, "tolist") else value


Value: TypeAlias = Annotated[JsonValue, BeforeValidator(_plain)]


class Parameter(Settings):
    """A model variable that is set before `setup`. Without a value, its widget's value is used."""

    value: Value = None
    jitter: float | None = Field(default=None, ge=0, le=1)
    """Replaces the study's jitter for this parameter."""
    min: float | None = None
    max: float | None = None
    whole: bool = False

    @model_validator(mode="after")
    def _within_caps(self) -> Self:
        numbers = [x for x in (self.min, self.value, self.max) if isinstance(x, int | float)]
        if numbers != sorted(numbers):
            raise ValueError("the value must lie between min and max")
        return self


def _lower_keys(table: Any) -> Any:
    if not isinstance(table, Mapping):
        return table
    lowered = {str(name).lower(): value for name, value in table.items()}
    if len(lowered) < len(table):
        raise ValueError("two names differ only in letter case, which NetLogo ignores")
    return lowered


def _parameter(value: Any) -> Any:
    return value if isinstance(value, Mapping | Parameter) else {"value": value}


def _lines(code: Any) -> Any:
    return "\n".join(map(str, code)) if isinstance(code, list | tuple) else code


def by_name(reporters: Any) -> Any:
    if isinstance(reporters, str):
        reporters = [reporters]
    return {str(code): code for code in reporters} if isinstance(reporters, list | tuple) else reporters


def _model(model: Any) -> Any:
    return str(model) if isinstance(model, Path) else model


Code: TypeAlias = Annotated[str, BeforeValidator(_lines)]


class Case(Settings):
    """One condition, such as a treatment, under which every replicate runs the model."""

    parameters: Annotated[dict[str, Value], BeforeValidator(_lower_keys)] = {}
    held_out: bool = False


class Simulation(Settings):
    """How a model is set up, run and measured. `evolution.Study` adds how it is scored and searched."""

    version: Literal[1] = 1
    name: str = ""
    description: str = ""
    folder: Path = Field(default_factory=Path.cwd)
    """Where relative paths start. For a study file, its folder."""
    model: Annotated[str | InstanceOf[Model], BeforeValidator(_model)]
    files: list[str] = []
    setup: Code = "setup"
    go: Code = "go"
    ticks: int | None = Field(default=None, ge=0)
    """How often `go` runs at most. None runs it until it stops."""
    reporters: Annotated[dict[str, str], BeforeValidator(by_name)] = {}
    measure: Literal["ticks", "end"] = "ticks"
    jitter: float = Field(default=0, ge=0, le=1)
    parameters: Annotated[
        dict[str, Annotated[Parameter, BeforeValidator(_parameter)]], BeforeValidator(_lower_keys)
    ] = {}
    cases: dict[str, Case] = {}
    learning: dict[str, Any] = {}
    """Checked by `pybridge.learning`."""

    @cached_property
    def netlogo_model(self) -> Model:
        return self.model if isinstance(self.model, Model) else read_model(self.folder / self.model)

    def with_parameters(self, values: Mapping[str, object]) -> Self:
        """A copy with these values. A parameter of the study keeps its jitter, and a new one has none."""
        parameters = dict(self.parameters)
        for name, value in _lower_keys(values).items():
            if any(name in case.parameters for case in self.cases.values()):
                raise StudyError(f'"{name}" is set by the study\'s cases, so it cannot be given one value.')
            try:
                parameters[name] = parameters.get(name, Parameter(jitter=0)).replace(value=value)
            except StudyError as error:
                raise StudyError(f"{name}: {error}") from None
        return self.replace(parameters=parameters)

    def with_jitter(self, fraction: float) -> Self:
        """A copy in which every parameter that is not exempt (`jitter = 0`) has this jitter."""
        parameters = {
            name: parameter.replace(jitter=None) if parameter.jitter else parameter
            for name, parameter in self.parameters.items()
        }
        return self.replace(jitter=fraction, parameters=parameters)


def shipped_studies() -> dict[str, Path]:
    """The study files that are installed with the project, by name."""
    spec = find_spec("netlogo_models")
    assert spec is not None and spec.origin is not None
    return dict(sorted((_name_of(path), path) for path in Path(spec.origin).parent.glob("*/*.toml")))


def _name_of(path: Path) -> str:
    folder = path.parent.name.replace("_", "-")
    return folder if path.stem.lower() == "study" else f"{folder}-{path.stem.replace('_', '-')}"


def find_study(study: StudyPath) -> Path:
    """The file meant by a path, a folder that holds a study.toml, or a shipped name."""
    path = Path(study).expanduser()
    for candidate in (path, path / "study.toml"):
        if candidate.is_file():
            return candidate.resolve()
    shipped = shipped_studies()
    if found := shipped.get(str(study).lower().replace("_", "-")):
        return found
    raise StudyError(
        f'"{study}" is not a study file, a folder with a study.toml or a shipped study '
        f"({', '.join(shipped)})."
    )


def read_study(study: StudyPath) -> dict[str, Any]:
    """A study file's settings, unchecked, with `extends` resolved and `name` and `folder` filled in."""
    path = find_study(study)
    return {"name": _name_of(path)} | _read_table(path, ()) | {"folder": path.parent}


def _read_table(path: Path, extended_by: tuple[Path, ...]) -> dict[str, Any]:
    if path.suffix.lower() in (".nlogo", ".nlogox"):
        raise StudyError(f"{path} is a model, not a study. `pybridge port` makes a study from a model.")
    try:
        if path.stat().st_size > MAX_STUDY_BYTES:
            raise StudyError(f"{path} is larger than a study file may be ({MAX_STUDY_BYTES:,} bytes).")
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise StudyError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise StudyError(f"{path} cannot be read as TOML: {error}") from None
    if table.get("version", 1) != 1:
        raise StudyError(f"{path} has version = {table['version']!r}, and this release reads version 1.")
    if "extends" not in table:
        return table
    base = path.parent / str(table.pop("extends"))
    if base.parent != path.parent or base in (path, *extended_by):
        raise StudyError(f"{path}: `extends` must name another study file in the same folder, with no cycle.")
    inherited = _read_table(base, (path, *extended_by))
    inherited.pop("name", None)
    return _merge(inherited, table)


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = base | changes
    for key in base.keys() & changes.keys():
        if isinstance(base[key], dict) and isinstance(changes[key], dict):
            merged[key] = _merge(base[key], changes[key])
    return merged


def load_simulation(study: StudyPath) -> Simulation:
    """The part of a study file that needs no objective. Its other tables are left unchecked."""
    table = read_study(study)
    return Simulation(**{key: value for key, value in table.items() if key in Simulation.model_fields})
