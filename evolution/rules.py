"""Rules as typed trees, and the three ways of writing one: as a formula, as NetLogo and as EMD does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from pybridge.errors import PybridgeError

Kind: TypeAlias = Literal["factor", "operator", "constant", "original"]

PRECEDENCE = {"or": 1, "and": 2, "<": 3, ">": 3, "+": 4, "-": 4, "*": 5, "/": 5}
ORIGINAL = "original"


class RuleError(PybridgeError):
    """The text is not a rule of the study."""


@dataclass(frozen=True, eq=False, slots=True)
class Symbol:
    """One kind of node. A grammar holds each once, so symbols compare by identity."""

    name: str
    """As formulas write it: "util", "argmax", "+". Symbols of different types may share a name."""
    key: str
    """Unique in its grammar. For an annotated procedure, its NetLogo name."""
    type: str
    parameters: tuple[str, ...]
    template: str
    """Its NetLogo code, with {0}, {1} for the arguments."""
    kind: Kind = "operator"
    """Only a factor has a presence."""
    structure: tuple[int, ...] = ()
    """The sign that each argument passes down, 1 or -1. Empty means all 1."""
    interaction: bool = False
    """The subtree counts as one term."""
    deterministic: bool = False
    """With equal arguments, all its occurrences in one decision have the same value."""
    bounds: tuple[float, float] = (0.0, 1.0)
    """The range of a constant."""

    def __repr__(self) -> str:
        return f"Symbol({self.key!r})"


class Node(NamedTuple):
    """A tree. `value` is a constant's number, and None in every other node."""

    symbol: Symbol
    args: tuple[Node, ...] = ()
    value: float | None = None

    @property
    def label(self) -> str:
        if self.value is None:
            return self.symbol.name
        return repr(self.value).removesuffix(".0")

    @property
    def size(self) -> int:
        return len(self.walk())

    def walk(self) -> list[Node]:
        """Every node, each before its arguments."""
        nodes, waiting = [], [self]
        while waiting:
            nodes.append(node := waiting.pop())
            waiting.extend(node.args[::-1])
        return nodes

    def __str__(self) -> str:
        if level := self._precedence():
            left, right = self.args
            return f"{left._enclosed(level)} {self.label} {right._enclosed(level + 1)}"
        return f"{self.label}({', '.join(map(str, self.args))})" if self.args else self.label

    def _precedence(self) -> int:
        return PRECEDENCE.get(self.symbol.name, 0) if len(self.args) == 2 else 0

    def _enclosed(self, level: int) -> str:
        return f"({self})" if 0 < self._precedence() < level else str(self)

    def netlogo(self) -> str:
        """The code that takes the place of the evolved line."""
        if self.value is not None:
            return self.label
        return self.symbol.template.format(*(argument.netlogo() for argument in self.args))

    def emd(self) -> str:
        """EMD's prefix form, as its FactorScores.csv has it."""
        name = self.label if self.value is not None else self.symbol.key
        return f"( {name} {''.join(f'({argument.emd()}) ' for argument in self.args)} ) "


@dataclass(frozen=True, slots=True)
class Rule:
    """A tree for each evolved decision. A decision whose tree is `original` keeps the model's own line."""

    sites: tuple[str, ...]
    trees: tuple[Node, ...]

    def evolved(self) -> Iterator[tuple[str, Node]]:
        """The decisions that differ from the model's own, by name."""
        for site, tree in zip(self.sites, self.trees, strict=True):
            if tree.symbol.kind != "original":
                yield site, tree

    @property
    def size(self) -> int:
        return sum(tree.size for _, tree in self.evolved())

    def __str__(self) -> str:
        return self._join({site: str(tree) for site, tree in self.evolved()})

    def emd(self) -> str:
        return self._join({site: tree.emd() for site, tree in self.evolved()})

    def _join(self, texts: dict[str, str]) -> str:
        if list(texts) == [self.sites[0]]:
            return texts[self.sites[0]]
        return "; ".join(f"{site}: {text}" for site, text in texts.items()) or ORIGINAL
