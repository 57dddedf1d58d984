"""The expressions in a model that may be agents' decisions, and how one is marked for evolving."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, TypeAlias

from pybridge.errors import Place
from pybridge.language.code import Code, Group, Item, Statement, flatten, one_line
from pybridge.language.tokens import Kind

Role: TypeAlias = Literal["chance", "condition", "preference", "value", "movement"]

_DRAWS = ("random", "random-float")
_ORDERS = ("<", "<=", ">", ">=")
_LOOSER_THAN_SUMS = (*_ORDERS, "=", "!=", "and", "or", "xor", "ifelse-value")
_MOVES = ("fd", "forward", "bk", "back", "jump", "rt", "right", "lt", "left")
_CHOICES = ("max-one-of", "min-one-of", "max-n-of", "min-n-of", "with-max", "with-min", "sort-on")
_LOOKS = ("color", "pcolor", "shape", "size", "label", "plabel", "label-color", "hidden?", "thickness")
_WEIGHTS = {"chance": 5, "preference": 5, "condition": 3, "value": 3, "movement": 1}
_TELLING_WORDS = ("decid", "decis", "choos", "choice", "consider", "happy", "util", "prob", "adopt", "rule")


@dataclass(frozen=True)
class Decision:
    statement: Statement
    items: tuple[Item, ...]
    role: Role
    label: str = ""
    """What `--line` calls it: "57", "57b" for a second one on that line, or "rules.nls:12"."""
    likeness: int = 0
    """How much it looks like a decision. Only the order matters."""
    by_agents_each_tick: bool = False
    type: str = ""
    """Number or boolean, once a run has shown which."""

    @property
    def code(self) -> str:
        return one_line(self.items)

    @property
    def description(self) -> str:
        target = self.statement.target
        return f"value of {target}" if target and self.role == "value" else self.role

    @property
    def has_asker(self) -> bool:
        """Whether `myself` means an agent here."""
        return _names_myself(self.items) or (self.role == "preference" and self.by_agents_each_tick)

    @property
    def is_literal(self) -> bool:
        return all(token.name in ("", "true", "false") for token in flatten(self.items))

    @property
    def span(self) -> tuple[int, int]:
        tokens = flatten(self.items)
        return tokens[0].start, tokens[-1].end

    @property
    def place(self) -> Place:
        return Place(self.statement.file, flatten(self.items)[0].line)

    def marked(self, source: str) -> str:
        """The file's code with this expression on a line of its own, below an `@EvolveNextLine`."""
        start, end = self.span
        before, after = source[:start].rstrip(" \t"), source[end:].lstrip(" \t")
        line = source[source.rfind("\n", 0, start) + 1 : start]
        indent = line[: len(line) - len(line.lstrip())]
        # A chance stands beside a comparison, which a rule's own operators must not reach.
        opening, closing = (" (", ") ") if self.role == "chance" else ("", "")
        before = (before + opening).removesuffix("\n")
        annotation = f"; @EMD @EvolveNextLine @return-type={self.type}"
        if closing or not after.startswith(("\n", ";")):
            after = f"\n{indent}{closing}{after}"
        elif after.startswith(";"):
            after = f"  {after}"
        return f"{before}\n{indent}  {annotation}\n{indent}  {self.code}{after}"


def _names_myself(items: Sequence[Item]) -> bool:
    """Outside blocks, within which `myself` is the deciding agent."""
    return any(
        not item.is_block and _names_myself(item.items) if isinstance(item, Group) else item.name == "myself"
        for item in items
    )


def find_decisions(code: Code, go: str) -> list[Decision]:
    """Every expression that could be evolved, in the order of the code."""
    statements = [statement for own in code.statements.values() for statement in own]
    in_ask = (statement for statement in (*statements, *code.parse(go)) if statement.in_ask)
    by_agents = set(code.reached(flatten(item for each in in_ask for item in (each.head, *each.arguments))))
    each_tick = set(code.reached(go))
    found: dict[tuple[str, int, int], Decision] = {}
    for statement in statements:
        for decision in _candidates(code, statement):
            if decision.items and not _has_doubtful_end(code, decision.items):
                agent = statement.in_ask or statement.procedure in by_agents
                in_go = statement.procedure in each_tick
                found[statement.file, *decision.span] = replace(
                    decision,
                    likeness=_likeness(code, decision) + 6 * in_go,
                    by_agents_each_tick=agent and in_go,
                )
    on_line: Counter[Place] = Counter()
    labelled = []
    for decision in found.values():
        place = decision.place
        on_line[place] += 1
        file = "" if place.file == code.model.path.name else f"{place.file}:"
        letter = chr(ord("a") + on_line[place] - 1) if on_line[place] > 1 else ""
        labelled.append(replace(decision, label=f"{file}{place.line}{letter}"))
    return labelled


def _candidates(code: Code, statement: Statement) -> Iterator[Decision]:
    name, arguments = statement.head.name, statement.arguments
    if name in ("if", "ifelse"):
        for condition in _conditions(code, arguments, 1 if name == "if" else 2):
            yield from (Decision(statement, chance, "chance") for chance in _chances(condition))
            yield Decision(statement, condition, "condition")
    elif name == "report" or (statement.target and statement.target not in _LOOKS):
        value = arguments[bool(statement.target) :]
        yield from (Decision(statement, chance, "chance") for chance in _chances(value))
        yield Decision(statement, value, "value")
    elif name in _MOVES:
        yield Decision(statement, arguments, "movement")
    yield from (Decision(statement, block.items, "preference") for block in _preferences(arguments))


def _conditions(code: Code, arguments: tuple[Item, ...], blocks: int) -> Iterator[tuple[Item, ...]]:
    """The conditions of an `if` or `ifelse`, which in parentheses may have many."""
    start = 0
    for index, item in enumerate(arguments):
        is_block = isinstance(item, Group) and item.is_block
        commands = isinstance(item, Group) and (not item.items or code.is_command(item.items[0]))
        is_input = index == 0 or code.wants_more(arguments[index - 1])
        if is_block and not is_input and (commands or (start == 0 and index == len(arguments) - blocks)):
            yield arguments[start:index]
            start = index + 1


def unwrapped(items: tuple[Item, ...]) -> tuple[Item, ...]:
    """The expression without the parentheses around it, unless they give a primitive more inputs."""
    while len(items) == 1 and isinstance(items[0], Group) and not items[0].is_block:
        inner = items[0].items
        if not inner or inner[0].name in ("-", "list", "word", "sentence", "se", "map", "ifelse-value"):
            break
        if inner[0].name.endswith(("-set", "result", "range")) or ":" in inner[0].name:
            break
        items = inner
    return items


def split_at(items: tuple[Item, ...], operators: Sequence[str]) -> list[tuple[Item, ...]]:
    """The operands between these infix operators, outside parentheses."""
    operands: list[list[Item]] = [[]]
    for item in items:
        if item.name in operators:
            operands.append([])
        else:
            operands[-1].append(item)
    return [tuple(operand) for operand in operands]


def _chances(condition: tuple[Item, ...]) -> Iterator[tuple[Item, ...]]:
    """The `p` of each `random-float 1 < p` in a condition."""
    if any(item.name == "ifelse-value" for item in condition):
        return
    for clause in split_at(unwrapped(condition), ("and", "or")):
        sides = split_at(unwrapped(clause), _LOOSER_THAN_SUMS)
        if len(sides) == 2 and all(sides) and any(item.name in _ORDERS for item in unwrapped(clause)):
            drawn = [unwrapped(side)[0].name in _DRAWS for side in sides]
            if drawn.count(True) == 1:
                yield sides[drawn.index(False)]


def _preferences(items: Sequence[Item]) -> Iterator[Group]:
    """The blocks that say which agent `max-one-of` and its like pick."""
    waiting = False
    for before, item, after in zip((None, *items), items, (*items[1:], None), strict=False):
        waiting = waiting or item.name in _CHOICES
        if not isinstance(item, Group):
            continue
        if not item.is_block:
            yield from _preferences(item.items)
        elif waiting and before and before.name != "with" and not (after and after.name == "of"):
            waiting = False
            yield item


def _has_doubtful_end(code: Code, items: tuple[Item, ...]) -> bool:
    """Whether an extension's primitive follows a finished value, and so may start the next statement."""
    return any(
        code.is_unknown(item) and not (code.wants_more(before) or code.is_unknown(before))
        for before, item in pairwise(items)
    )


def _likeness(code: Code, decision: Decision) -> int:
    statement, tokens = decision.statement, flatten(decision.items)
    names = {token.name for token in tokens if token.kind is Kind.NAME}
    own = names - code.primitives.keys()
    words = f"{statement.procedure} {statement.target}"
    consequences = [token.name for token in flatten(statement.arguments)]
    only_looks = decision.role == "condition" and {
        name for verb, name in pairwise(consequences) if verb == "set"
    } & set(_LOOKS)
    return (
        _WEIGHTS[decision.role]
        + min(len(own - code.model.controls.keys()), 3)
        + 2 * bool(own & code.model.controls.keys())
        + 2 * any(word in words for word in _TELLING_WORDS)
        + 2 * (decision.role == "value" and any(item.name in _ORDERS for item in unwrapped(decision.items)))
        - 2 * bool(only_looks)
        - 3 * bool(names & {"nobody", "any?", "empty?", "ticks"} or "stop" in consequences)
        - 3 * (statement.target in names and len(unwrapped(decision.items)) == 3)
        - 3 * (decision.role == "condition" and any(_chances(decision.items)))
        - 4 * (not own)
    )
