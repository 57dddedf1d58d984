"""What a deciding agent can know, and so what rules may be built from."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from statistics import median

from evolution.porting.decisions import Decision, split_at, unwrapped
from evolution.porting.interface import PortError, slug
from evolution.porting.probe import Trial, type_of
from pybridge.language.code import Code, Group, Item, flatten, one_line
from pybridge.language.literals import to_netlogo
from pybridge.language.tokens import Kind, tokenize

MAX_CHOSEN = 10
"""Each further factor makes the search longer. The rest are written as comments, for the user to pick."""

_INFIX = ("+", "-", "*", "/", "^", "<", "<=", ">", ">=", "=", "!=", "and", "or", "xor")
_HARMLESS = ("let", "report", "if", "ifelse", "while", "foreach", "repeat", "carefully", "ask", "error")
_SURROUNDINGS = ("count other turtles-here", "count link-neighbors", "xcor", "ycor", "ticks")
_DECIDER = '(ifelse-value is-patch? self [ "patches" ] is-link? self [ "links" ] [ (word breed) ])'


@dataclass(frozen=True)
class Factor:
    name: str
    code: str
    type: str
    low: float
    high: float
    """The least and the greatest value seen."""
    chosen: bool
    is_local: bool
    """Whether it can be read at the decision only."""


@dataclass(frozen=True)
class Knowledge:
    """What one run showed about a decision."""

    factors: list[Factor]
    agents: str
    """Who decides: a breed, "turtles", "patches" or "links". Empty for the observer."""
    type: str
    low: float
    high: float
    """The type and the range of the decision's own value."""

    def constant_limit(self) -> float:
        """A round number that the search's constants should reach."""
        numbers = [factor for factor in self.factors if factor.chosen and factor.type == "number"]
        sizes = [max(abs(each.low), abs(each.high)) for each in numbers]
        return float(f"{max(median(sizes or [1]), 1):.1g}")


def find_factors(code: Code, trial: Trial, decision: Decision, shared: Collection[str]) -> Knowledge:
    """Try everything in reach at the decision. `shared` names what the observer can report too."""
    statement = decision.statement
    in_line = dict.fromkeys(one_line(term) for term in _terms(decision.items))
    local = [*in_line, *(name for name in reversed(statement.locals) if name)]
    nearby = {token.name for token in code.procedures[statement.procedure].tokens}
    reporters = [name for name in readable_reporters(code) if statement.procedure not in code.reached(name)]
    own = [*code.declared("-own"), *(name for name in reporters if name not in shared)]
    if decision.role == "preference":
        own.append("distance myself")
    own.sort(key=lambda name: name not in nearby)
    spare = [*(name for name in code.model.controls if name in nearby), *shared, *_SURROUNDINGS]
    candidates = list({text.lower(): text for text in (*local, *own, *spare)}.values())
    # Code in a string cannot see local variables, but fails at run time only where it does not fit.
    probes = [f"[ -> {text} ]" if text in local else to_netlogo(text) for text in candidates]
    (rows,) = trial.watch([decision], [to_netlogo(_DECIDER), *probes])
    if not type_of([row[0] for row in rows]):
        raise PortError(
            f"Line {decision.label} never ran in `{trial.go}`, or gave neither numbers nor booleans. "
            "Pick another, or make it run with --set or --ticks."
        )
    values, deciders, *columns = zip(*rows, strict=True)

    factors: dict[str, Factor] = {}
    for text, column in zip(candidates, columns, strict=True):
        if kind := type_of(column):
            numbers = [value for value in column if isinstance(value, float | bool)]
            low, high = min(numbers), max(numbers)
            if low == high and text in _SURROUNDINGS:
                continue
            wanted = text in in_line or (low < high and text in (*local, *own))
            chosen = wanted and sum(factor.chosen for factor in factors.values()) < MAX_CHOSEN
            name = _name(text, factors)
            is_local = text in local and (decision.role == "preference" or _reads(text, statement.locals))
            factors[name] = Factor(name, text, kind, low, high, chosen, is_local)
    breeds = set(deciders)
    agents = str(breeds.pop() or "") if len(breeds) == 1 else "turtles"
    seen = [value for value in values if isinstance(value, float | bool)]
    return Knowledge(list(factors.values()), agents, type_of(values), min(seen), max(seen))


def readable_reporters(code: Code) -> list[str]:
    """The reporter procedures that take no inputs and change nothing."""
    return [
        name
        for name, procedure in code.procedures.items()
        if procedure.reports
        and not procedure.inputs
        and not any(used.startswith(("file-", "user-")) for used in code.names_used(name))
        and all(
            each.head.name in _HARMLESS or each.head.name in code.procedures or each.target in each.locals
            for each in code.run_by(name)
        )
    ]


def _terms(items: tuple[Item, ...]) -> Iterator[tuple[Item, ...]]:
    """The operands of an expression, and of the inputs that it has in parentheses, but no plain numbers."""
    items = unwrapped(items)
    operands = split_at(items, _INFIX)
    compares_kinds = any(item.name in ("=", "!=") for item in items) and not any(
        item.name in ("and", "or", "xor") for item in items
    )
    if compares_kinds or any(item.name == "ifelse-value" for item in items) or not all(operands):
        yield items
    elif len(operands) > 1:
        logical = split_at(items, ("and", "or", "xor"))
        for operand in logical if len(logical) > 1 else operands:
            yield from _terms(operand)
    elif any(token.kind is Kind.NAME for token in flatten(items)):
        yield items
        for item in items[1:]:
            if isinstance(item, Group) and not item.is_block:
                yield from _terms((item,))


def _reads(text: str, names: Collection[str]) -> bool:
    return any(token.name in names for token in tokenize(text))


def _name(text: str, taken: Collection[str]) -> str:
    name = slug(text) or "term"
    if not name[0].isalpha():
        name = f"term-{name}"
    numbered = (f"{name}-{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)
