"""A study: a simulation, the objective that scores it, and the rules to search among."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from pybridge.spelling import suggestion
from pybridge.studies import Settings, Simulation, StudyError, StudyPath, find_study, read_study

Builtin: TypeAlias = Literal[
    "arithmetic", "comparisons", "logic", "if-then-else", "constants", "mix", "original"
]
USUAL_BUILTINS: tuple[Builtin, ...] = get_args(Builtin)[:5]
MAX_RULE_SIZE = 200
BUDGETS = ("generations", "rules", "minutes")
USUAL_GENERATIONS = 20
ONLY_CASE = "all"


def _american(goal: Any) -> Any:
    return goal.lower().replace("ise", "ize") if isinstance(goal, str) else goal


class Objective(Settings):
    """A function, or a file of observations whose further settings `evolution.observations` checks."""

    model_config = ConfigDict(extra="allow")

    goal: Annotated[Literal["maximize", "minimize"], BeforeValidator(_american)]
    function: Callable[..., Any] | str | None = None
    """The function, or "file.py:name"."""
    vectorized: bool = False
    observations: str | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.function is None) == (self.observations is None):
            raise ValueError("give either `function` or `observations`")
        if self.function is not None and self.model_extra:
            key = next(iter(self.model_extra))
            raise ValueError(f'"{key}" is not a setting. {suggestion(key, list(type(self).model_fields))}')
        return self

    @property
    def sign(self) -> int:
        """1 if a higher fitness is better, else -1."""
        return 1 if self.goal == "maximize" else -1


class Term(Settings):
    """A factor written in the study as NetLogo code. `{0}`, `{1}` stand for its parameters."""

    code: str
    type: str = "number"
    parameters: list[str] = Field(default_factory=list)
    deterministic: bool = False


def _term(term: Any) -> Any:
    return {"code": term} if isinstance(term, str) else term


class GrammarSettings(Settings):
    """Which decisions evolve, and what the search may build them from. None means all that are annotated."""

    sites: list[str] | None = None
    factors: list[str] | None = None
    exclude: list[str] = Field(default_factory=list)
    builtins: list[Builtin] | None = None
    constants: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """For a type, the range of its numeric constants."""
    terms: dict[str, Annotated[Term, BeforeValidator(_term)]] = Field(default_factory=dict)
    aliases: dict[str, str] = Field(default_factory=dict)
    mix_by: str | None = None
    """A reporter of the agent's own fixed number in [0, 1), by which `mix` assigns it a rule."""


class SearchSettings(Settings):
    """The genetic program. The search ends at the first budget reached: generations, rules or minutes."""

    population: int = Field(default=100, ge=2, le=100_000)
    generations: int | None = Field(default=None, ge=0)
    rules: int | None = Field(default=None, ge=1)
    minutes: float | None = Field(default=None, gt=0)
    runs: int = Field(default=1, ge=1, le=1000)
    exclude_by_run: list[list[str]] = Field(default_factory=list)
    """For each run in turn, what it leaves out of the grammar beyond `grammar.exclude`."""
    parsimony: float = Field(default=0, ge=0)
    """The fitness that a node must earn to be worth keeping. Reported scores never include it."""
    elites: int = Field(default=5, ge=1)
    tournament: int = Field(default=4, ge=1)
    crossover: float = Field(default=0.3, ge=0, le=1)
    effort: dict[str, Annotated[int, Field(ge=1, le=100)]] = Field(default_factory=dict)
    """How often each decision is the one that is varied, relative to the others."""
    max_size: int = Field(default=25, ge=1, le=MAX_RULE_SIZE)
    replicates: int | None = Field(default=None, ge=1)
    """The most that a rule gets during the search. None takes the study's."""
    racing: bool = True
    first_replicates: int | None = Field(default=None, ge=1)
    finalists: int = Field(default=10, ge=1)
    final_replicates: int | None = Field(default=None, ge=2)
    short_first: bool = False
    """Whether half of each generation goes to rules of up to three nodes, until all have been tried."""
    strategy: Literal["evolution", "random"] = "evolution"

    @property
    def last_generation(self) -> int | None:
        """The random rules that a run starts with are generation 0."""
        unlimited = all(getattr(self, budget) is None for budget in BUDGETS)
        return USUAL_GENERATIONS if unlimited else self.generations

    @property
    def most_rules(self) -> int | None:
        """In each run. None if only time ends it."""
        generations = self.last_generation
        limits = [self.rules, None if generations is None else (generations + 1) * self.population]
        return min(filter(None, limits), default=None)

    def offspring(self, generation: int, rules: int, seconds: float) -> int:
        """How many new rules the budget allows in a generation, after a run has spent this much."""
        out_of_time = self.minutes is not None and seconds >= 60 * self.minutes
        if out_of_time or (self.last_generation is not None and generation > self.last_generation):
            return 0
        return self.population if self.rules is None else max(0, min(self.population, self.rules - rules))


class Study(Simulation):
    """Everything that a study.toml says. In Python, `objective` may be a function, with `goal` beside it."""

    objective: Objective
    replicates: int = Field(default=10, ge=1, le=1_000_000)
    time_limit: float | None = Field(default=None, gt=0)
    """Seconds for one run of the model."""
    baselines: list[str] = Field(default=["original"])
    grammar: GrammarSettings = Field(default_factory=GrammarSettings)
    search: SearchSettings = Field(default_factory=SearchSettings)

    def __init__(self, /, **data: Any) -> None:
        if callable(data.get("objective")):
            beside = {key: data.pop(key) for key in ("goal", "vectorized") if key in data}
            data["objective"] = {"function": data["objective"], **beside}
        super().__init__(**data)

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if not self.reporters:
            raise ValueError("reporters: name at least one, for the objective to score")
        if not self.case_names():
            raise ValueError("cases: all are held out, which leaves none to search on")
        return self

    def __repr__(self) -> str:
        values = [name if p.value is None else f"{name}={p.value!r}" for name, p in self.parameters.items()]
        cases = [name + " (held out)" * case.held_out for name, case in self.cases.items()]
        lists = {"reporters": [*self.reporters], "cases": cases, "parameters": values}
        model = self.model if isinstance(self.model, str) else self.model.path.name
        lines = [
            f"Study of {model}: {self.objective.goal}, {self.replicates} replicates, jitter {self.jitter:g}"
        ]
        lines += [f"{name}: {', '.join(items)}" for name, items in lists.items() if items]
        return "<" + "\n ".join(lines) + ">"

    __str__ = __repr__

    @property
    def search_replicates(self) -> int:
        return self.search.replicates or self.replicates

    @property
    def first_replicates(self) -> int:
        """What every rule of a search gets."""
        most = self.search_replicates
        usual = min(4, max(2, most // 5))
        return min(self.search.first_replicates or usual, most) if self.search.racing else most

    @property
    def final_replicates(self) -> int:
        return self.search.final_replicates or 2 * self.replicates

    def for_run(self, run: int) -> Self:
        """The study as one of its independent runs searches it."""
        if not (lists := self.search.exclude_by_run):
            return self
        exclude = [*self.grammar.exclude, *lists[run % len(lists)]]
        return self.replace(model=self.netlogo_model, grammar=self.grammar.replace(exclude=exclude))

    def with_search(self, **settings: Any) -> Self:
        """A copy with these `[search]` settings. Any budget among them replaces all of the study's."""
        cleared = dict.fromkeys(BUDGETS) if settings.keys() & BUDGETS else {}
        return self.replace(search=self.search.replace(**cleared | settings))

    def case_names(self, held_out: bool = False) -> tuple[str, ...]:
        """The cases that are searched on, or those held out. A study without cases has one, "all"."""
        if not self.cases:
            return () if held_out else (ONLY_CASE,)
        return tuple(name for name, case in self.cases.items() if case.held_out == held_out)

    def holding_out(self, names: Iterable[str]) -> Self:
        """A copy in which exactly these cases are kept from the search."""
        names = [names] if isinstance(names, str) else list(names)
        for name in names:
            if name not in self.cases:
                raise StudyError(f'The study has no case "{name}". {suggestion(name, self.cases)}')
        return self.replace(cases={n: case.replace(held_out=n in names) for n, case in self.cases.items()})


def load_study(study: Study | StudyPath) -> Study:
    """Read a study from a file, a folder with a study.toml, or a shipped name."""
    if isinstance(study, Study):
        return study
    table = read_study(study)
    try:
        return Study(**table)
    except StudyError as error:
        raise StudyError(f"{find_study(study)} has mistakes:\n{error}") from None
