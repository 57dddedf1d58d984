"""A model's code as statements, found from its tokens alone, so that any extension may be in use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

from pybridge.errors import Place
from pybridge.language.model import Model
from pybridge.language.outline import Definition, outline
from pybridge.language.primitives import Type, all_primitives
from pybridge.language.tokens import Kind, Token, tokenize

_OPENERS = (Kind.OPEN_BRACKET, Kind.OPEN_PAREN)
_CLOSERS = (Kind.CLOSE_BRACKET, Kind.CLOSE_PAREN)
_BREED_COMMANDS = ("create-", "hatch-", "sprout-")
_MAX_NESTING = 200


@dataclass(frozen=True)
class Group:
    """Code in brackets or parentheses."""

    items: tuple[Item, ...]
    tokens: Sequence[Token]
    """All of it, with the brackets."""
    name: str = ""

    @property
    def is_block(self) -> bool:
        return self.tokens[0].kind is Kind.OPEN_BRACKET


Item: TypeAlias = Token | Group


def flatten(items: Iterable[Item]) -> list[Token]:
    return [token for item in items for token in (item.tokens if isinstance(item, Group) else (item,))]


def one_line(items: Iterable[Item]) -> str:
    """The code as it was written, without its comments and line breaks."""
    tokens = flatten(items)
    rest = (" " * (token.start > before.end) + token.text for before, token in pairwise(tokens))
    return tokens[0].text + "".join(rest) if tokens else ""


def nest(tokens: Sequence[Token]) -> tuple[Item, ...]:
    """The tokens with each pair of brackets made one item. Brackets without a partner stay tokens."""
    items: list[Item] = []
    opened: list[tuple[int, int]] = []
    for index, token in enumerate(tokens):
        if token.kind in _CLOSERS and opened:
            first, position = opened.pop()
            items[position:] = [Group(tuple(items[position + 1 :]), tokens[first : index + 1])]
        elif token.kind is not Kind.EOF:
            if token.kind in _OPENERS and len(opened) < _MAX_NESTING:
                opened.append((index, len(items)))
            items.append(token)
    return tuple(items)


@dataclass(frozen=True)
class Statement:
    file: str
    procedure: str
    head: Token
    arguments: tuple[Item, ...]
    locals: tuple[str, ...]
    """The inputs and `let` variables that its arguments can read."""
    in_ask: bool
    """Whether it stands in a block that other agents run."""

    @property
    def place(self) -> Place:
        return Place(self.file, self.head.line)

    @property
    def target(self) -> str:
        """The variable that a `set` or `let` writes."""
        return self.arguments[0].name if self.head.name in ("set", "let") and self.arguments else ""


class Code:
    """The procedures of a model and its includes, their statements, and who calls whom."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.primitives = all_primitives(model.dialect)
        self._outlines = {file: outline(source) for file, source in model.sources.items()}
        files = self._outlines.items()
        self.procedures = {each.name: each for _, found in files for each in found.definitions}
        self._variables = {*model.controls, *self.declared("")}
        self.statements = {
            each.name: list(self._read(file, each)) for file, found in files for each in found.definitions
        }

    def declared(self, keyword_ending: str) -> list[str]:
        """The names that are declared under "globals", "-own" and the like."""
        declarations = (each for found in self._outlines.values() for each in found.declarations)
        chosen = (each for each in declarations if each.keyword.name.endswith(keyword_ending))
        return list(dict.fromkeys(item.name for each in chosen for item in each.items if item.name))

    def reached(self, tokens: Iterable[Token] | str) -> list[str]:
        """The procedures that this code names, directly or through others."""
        tokens = tokenize(tokens) if isinstance(tokens, str) else tokens
        found = list(dict.fromkeys(token.name for token in tokens if token.name in self.procedures))
        seen = set(found)
        for name in found:
            for token in self.procedures[name].tokens:
                if token.name in self.procedures and token.name not in seen:
                    seen.add(token.name)
                    found.append(token.name)
        return found

    def names_used(self, code: str) -> set[str]:
        """Every name in this code and in the procedures that it reaches."""
        bodies = [tokenize(code), *(self.procedures[name].tokens for name in self.reached(code))]
        return {token.name for tokens in bodies for token in tokens if token.name}

    def run_by(self, code: str) -> list[Statement]:
        """The statements of a button or a study's command, and of the procedures that it reaches."""
        reached = (statement for name in self.reached(code) for statement in self.statements[name])
        return [*self.parse(code), *reached]

    def parse(self, code: str) -> list[Statement]:
        """The statements of code that stands outside a procedure."""
        return list(self._walk(nest(tokenize(code)), _context("", "", ())))

    def is_command(self, item: Item) -> bool:
        if isinstance(item, Group):
            return not item.is_block and bool(item.items) and self.is_command(item.items[0])
        if item.name in self.procedures:
            return not self.procedures[item.name].reports
        if item.name in self.primitives:
            return not self.primitives[item.name].result
        return item.name.startswith(_BREED_COMMANDS) and item.name not in self._variables

    def is_unknown(self, item: Item) -> bool:
        """Whether it is a primitive of an extension whose syntax only NetLogo knows."""
        return ":" in item.name and not (
            item.name in self.primitives or item.name in self.procedures or item.name in self._variables
        )

    def wants_more(self, item: Item) -> bool:
        """Whether an input must follow it."""
        if item.name in self.procedures:
            return bool(self.procedures[item.name].inputs)
        return item.name in self.primitives and bool(self.primitives[item.name].right)

    def _read(self, file: str, definition: Definition) -> Iterator[Statement]:
        body = definition.tokens[2 + (len(definition.inputs) + 2) * bool(definition.inputs) : -1]
        return self._walk(nest(body), _context(file, definition.name, definition.inputs))

    def _walk(self, items: Sequence[Item], context: Statement) -> Iterator[Statement]:
        for head, *arguments in self._split(items):
            if isinstance(head, Token) and self.is_command(head):
                statement = replace(context, head=head, arguments=tuple(arguments))
                yield statement
                inner = replace(context, in_ask=context.in_ask or self._asks(head))
                if head.name == "let":
                    context = replace(context, locals=(*context.locals, statement.target))
            else:
                inner, arguments = context, [head, *arguments]
            for group in arguments:
                # LevelSpace's blocks hold the code of other models.
                if group.name.startswith("ls:"):
                    break
                if isinstance(group, Group):
                    inputs, body = _lambda_parts(group)
                    yield from self._walk(body, replace(inner, locals=(*inner.locals, *inputs)))

    def _asks(self, head: Token) -> bool:
        syntax = self.primitives.get(head.name)
        if syntax is None:
            return head.name not in self.procedures
        return syntax.block_agents is not None and any(wanted & Type.BLOCK for wanted in syntax.right)

    def _split(self, items: Sequence[Item]) -> list[list[Item]]:
        runs: list[list[Item]] = []
        for item in items:
            if not runs or self.is_command(item) or self._starts_a_line(item, runs[-1]):
                runs.append([])
            runs[-1].append(item)
        return runs

    def _starts_a_line(self, item: Item, before: list[Item]) -> bool:
        """An unknown primitive is taken for a command where it starts a line after a finished statement."""
        if not self.is_unknown(item) or self.wants_more(before[-1]):
            return False
        unfinished = len(before) == 2 and before[0].name in ("set", "let")
        return not unfinished and flatten([item])[0].line > flatten(before[-1:])[-1].line


def _context(file: str, procedure: str, inputs: tuple[str, ...]) -> Statement:
    return Statement(file, procedure, tokenize("")[0], (), inputs, in_ask=False)


def _lambda_parts(group: Group) -> tuple[list[str], tuple[Item, ...]]:
    """The inputs and the body of an anonymous procedure. Any other group is all body."""
    if len(group.items) > 1 and group.items[1].name == "->":
        return [token.name for token in flatten(group.items[:1]) if token.name], group.items[2:]
    return [], group.items
