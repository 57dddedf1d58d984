"""The text of a new study.toml, with comments that say what to change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import tomlkit

from evolution.porting.factors import Factor, Knowledge

ACTION = "chosen-action"
ACTION_STEPS = 5
MAX_SPARE = 30


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _plain(item) for key, item in value.items()})
        return table
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


@dataclass
class StudyText:
    lines: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join(self.lines) + "\n"

    def table(self, name: str, *comments: str) -> None:
        self.lines += ["", *(f"# {comment}" for comment in comments), f"[{name}]"]

    def add(self, key: str, value: object, comment: str = "", *, spare: bool = False) -> None:
        """A `spare` setting is written as a comment."""
        line = f"{'# ' * spare}{tomlkit.key(key).as_string()} = {tomlkit.item(_plain(value)).as_string()}"
        self.lines.append(f"{line:<38}  # {comment}" if comment else line)

    def add_all(self, settings: Mapping[str, object], spare: Mapping[str, object] | None = None) -> None:
        for key, value in settings.items():
            self.add(key, value)
        for key, value in list((spare or {}).items())[:MAX_SPARE]:
            if key not in settings:
                self.add(key, value, spare=True)

    def add_terms(self, knowledge: Knowledge) -> None:
        limit = knowledge.constant_limit()
        self.table("grammar", "Arithmetic, comparisons, logic, if-then-else and constants are built in.")
        self.add("constants", {"number": [-limit, limit]})
        self.table(
            "grammar.terms",
            "The factors that rules are built from: any NetLogo code that could stand on the marked line.",
            "Take the # from a line to use it too. Each one makes the search longer.",
        )
        terms = {
            factor: factor.code if factor.type == "number" else {"code": factor.code, "type": factor.type}
            for factor in knowledge.factors
        }
        self.add_all(*_chosen_and_spare(terms))

    def add_learning(self, knowledge: Knowledge, payoff: str, cumulative: bool, mortal: bool) -> None:
        step = (knowledge.high - knowledge.low or 1) / (ACTION_STEPS - 1)
        steps = [float(f"{knowledge.low + index * step:.3g}") for index in range(ACTION_STEPS)]
        self.table("learning")
        self.add("agents", knowledge.agents)
        if knowledge.type == "boolean":
            self.add("actions", [0, 1], "no and yes")
        else:
            self.add("actions", sorted(set(steps)), "spread over the values of the original line")
        self.add("action", ACTION, "the variable that receives the action")
        self.add(
            "rule",
            f"{ACTION} = 1" if knowledge.type == "boolean" else ACTION,
            "takes the marked line's place",
        )
        self.add("payoff", payoff)
        self.add("cumulative", cumulative, "true if the payoff is a running total")
        if mortal:
            seen = [abs(x) for f in knowledge.factors if f.code == payoff.lower() for x in (f.low, f.high)]
            loss = float(f"{max([*seen, 1]):.2g}")
            self.add("death_payoff", -loss, "for the tick in which an agent dies: keep it below any other")
        self.add("identity", "0", 'one network for all; "who" gives each turtle its own')
        self.add("experiences", 10_000)
        self.table("learning.senses", "What an agent knows when it decides.")
        self.add_all(*_chosen_and_spare({factor: factor.code for factor in senses(knowledge)}))


def senses(knowledge: Knowledge) -> Iterable[Factor]:
    """Senses are read before `go`, where the decision's local variables do not exist."""
    return (factor for factor in knowledge.factors if not factor.is_local and "myself" not in factor.code)


def _chosen_and_spare(values: Mapping[Factor, object]) -> tuple[dict[str, object], dict[str, object]]:
    chosen = [factor for factor in values if factor.chosen] or list(values)[:3]
    return {f.name: values[f] for f in chosen}, {f.name: value for f, value in values.items()}
