"""A learning study: who learns, what they sense and do, and what they want."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import product
from typing import Annotated, Any, Literal, Self, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field, StrictBool, StrictFloat, StrictStr, model_validator

from pybridge.functions import import_function
from pybridge.injection import Floats
from pybridge.language.annotations import Site, read_annotations
from pybridge.language.model import Model
from pybridge.learning.training import Mode
from pybridge.learning.utility import PERSONAL_VALUES, Utility
from pybridge.spelling import suggestion
from pybridge.studies import (
    Settings,
    Simulation,
    StudyError,
    StudyPath,
    by_name,
    find_study,
    read_study,
)

MAX_CHOICES = 1000
MAX_SITUATIONS = 10_000
_USUAL_EXPERIENCES = {"converged": 100_000, "threshold": 5000}
_SHARED = ("name", "folder", "model", "files", "setup", "go", "ticks", "parameters", "cases")


class _Range(Settings):
    start: float
    to: float
    step: float = Field(1, gt=0)


def _listed(given: Any) -> Any:
    """A list, from a list, an array, a range or a table {from, to, step}."""
    if isinstance(given, Mapping):
        try:
            span = _Range(**{"start" if key == "from" else key: value for key, value in given.items()})
        except StudyError:
            raise ValueError(
                "write a range as { from = 0, to = 20 }, with a positive `step` if not 1"
            ) from None
        steps = min((span.to - span.start) / span.step, MAX_CHOICES)
        return [round(span.start + i * span.step, 12) for i in range(math.floor(steps + 1e-9) + 1)]
    if isinstance(given, range):
        return list(given[: MAX_CHOICES + 1])
    return given.tolist() if isinstance(given, np.ndarray) else given


Numbers: TypeAlias = Annotated[
    list[float], BeforeValidator(_listed), Field(min_length=1, max_length=MAX_CHOICES)
]
Actions: TypeAlias = Annotated[
    list[StrictBool | StrictFloat | StrictStr],
    BeforeValidator(_listed),
    Field(min_length=2, max_length=MAX_CHOICES),
]
Reporter: TypeAlias = Annotated[
    str, BeforeValidator(lambda x: str(x).lower() if isinstance(x, int | float) else x)
]


class Group(Settings):
    """Agents that hold the same personal values. An agent belongs to the first group that takes it."""

    name: str
    where: Reporter = "true"
    values: dict[str, float | tuple[float, float] | str] = {}
    """A number, a range to draw each agent's value from, or an agent reporter."""


class FactorSettings(Settings):
    """How the networks become the factor `mlp` of evolved rules."""

    type: str
    reports: Literal["scores", "action"] = "scores"
    rule: str = "mlp"
    """The rule by which agents follow their networks and nothing else."""


class LearningStudy(Simulation):
    """A study's `[learning]` table, with the model and parameters from the rest of its file."""

    agents: str = "turtles"
    senses: Annotated[dict[str, str], BeforeValidator(by_name), Field(min_length=1, max_length=100)]
    actions: Actions
    action: str = Field(pattern=r"^[^\s\[\](){}\";,]+$")
    payoff: str
    ticks: int = Field(100, ge=1)
    until: Reporter = "false"
    rule: str | None = None
    decide: str | None = None
    hindsight: bool = False
    cumulative: bool = False
    identity: Reporter | None = None
    death_payoff: float | None = None

    groups: list[Group] = []
    utility: Callable[..., Any] | str | None = None
    min_payoff: Reporter = "0"
    max_payoff: Reporter | None = None
    team: Reporter | None = None
    ties: str | None = None
    strength: Reporter = "1"

    mode: Mode = "converged"
    experiences: int | None = Field(None, ge=20)
    accuracy: float = Field(0.99, le=1)
    max_epochs: int = Field(200, ge=1)
    hidden: int = Field(100, ge=1, le=10_000)
    standardise: bool = True
    rounds: int = Field(1, ge=1)
    exploration: float = Field(0.2, ge=0, le=1)

    situations: dict[str, Numbers] = {}
    stage: str | None = None
    observations: str | None = None
    figures: str | None = None
    factor: FactorSettings | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len({(type(action), action) for action in self.actions}) < len(self.actions):
            raise ValueError("actions: each may be listed only once")
        if self.team and self.ties:
            raise ValueError("give `team` or `ties`, not both: each says who an agent's others are")
        if self.situations and set(self.situations) != set(self.senses):
            raise ValueError(f"situations: give values for exactly these senses: {', '.join(self.senses)}")
        if math.prod(map(len, self.situations.values())) > MAX_SITUATIONS:
            raise ValueError(f"situations: their combinations may number at most {MAX_SITUATIONS:,}")
        if self.stage and not self.situations:
            raise ValueError("`stage` needs `situations`")
        if len({group.name for group in self.groups}) < len(self.groups):
            raise ValueError("groups: two have the same name")
        if self.utility is None:
            for name in self.value_names:
                if name not in PERSONAL_VALUES:
                    raise ValueError(
                        f'"{name}" is not a personal value. {suggestion(name, [*PERSONAL_VALUES])}'
                    )
        if self.max_payoff is None and (self.ties or (self.value_names and self.utility is None)):
            raise ValueError("personal values and ties need `max_payoff`, the greatest payoff of a tick")
        return self

    @property
    def experiences_per_round(self) -> int:
        return self.experiences or _USUAL_EXPERIENCES[self.mode]

    @property
    def value_names(self) -> list[str]:
        return list(dict.fromkeys(name for group in self.groups for name in group.values))

    @property
    def numeric_actions(self) -> bool:
        return all(type(action) is float for action in self.actions)

    @cached_property
    def action_codes(self) -> Floats:
        """What a network sees of each action: its number, or else a 1 in an input of its own."""
        return np.array(self.actions, float)[:, None] if self.numeric_actions else np.eye(len(self.actions))

    @property
    def situation_grid(self) -> Floats:
        return np.array(list(product(*(self.situations[name] for name in self.senses))))

    @property
    def response_columns(self) -> list[str]:
        """A sense or an action with another column's name is called "sensed NAME" or "chosen NAME"."""
        action = f"chosen {self.action}" if self.action in ("agent", "group") else self.action
        senses = [f"sensed {name}" if name in ("agent", "group", action) else name for name in self.senses]
        return ["agent", "group", *senses, action]

    def fixed_parameters(self) -> dict[str, object]:
        return {name: given.value for name, given in self.parameters.items() if given.value is not None}

    def load_utility(self) -> Utility | None:
        return import_function(self.folder, self.utility) if isinstance(self.utility, str) else self.utility

    def traits(self) -> dict[str, str]:
        """The agent reporters that the groups hold, by their place in the study."""
        traits = {}
        for group in self.groups:
            traits[f"groups {group.name} where"] = group.where
            traits |= {f"groups {group.name} {k}": v for k, v in group.values.items() if isinstance(v, str)}
        return traits

    @cached_property
    def obedient_model(self) -> Model:
        """The model with `rule` on its marked line, so that it takes the action it is given."""
        if self.rule is None:
            return self.netlogo_model
        model = self.netlogo_model.inlined()
        site = _only_site(model)
        return model.with_code(model.code.replace(site.source, site.procedure_source(self.rule), 1))


def _only_site(model: Model) -> Site:
    sites = read_annotations(model).sites
    if len(sites) != 1:
        raise StudyError(
            f"`rule` needs one line marked with @EMD @EvolveNextLine, and {model.path.name} has {len(sites)}."
        )
    return sites[0]


def load_study(study: LearningStudy | StudyPath) -> LearningStudy:
    """Read the learning study in a file, a folder with a study.toml, or a shipped study."""
    if isinstance(study, LearningStudy):
        return study
    table, path = read_study(study), find_study(study)
    learning = table.get("learning")
    if not isinstance(learning, dict):
        raise StudyError(f"{path} has no [learning] table, which says what its agents sense, do and want.")
    if learning.get("version", 1) != 1:
        raise StudyError(
            f"{path} has a [learning] table of version {learning['version']!r}; this release reads 1."
        )
    try:
        return LearningStudy(**{key: table[key] for key in _SHARED if key in table} | learning)
    except StudyError as error:
        raise StudyError(f"The [learning] table of {path} has mistakes:\n{error}") from None
