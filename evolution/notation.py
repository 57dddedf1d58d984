"""Reads rules. One parser takes `f(a, b)`, `a + b`, NetLogo's `f a b` and EMD's `( f (( a ) ) (( b ) ) )`."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from evolution.rules import ORIGINAL, PRECEDENCE, Node, Rule, RuleError, Symbol
from evolution.study import MAX_RULE_SIZE
from pybridge.language.limits import room_to_recurse
from pybridge.spelling import suggestion
from pybridge.studies import StudyError

MAX_CHARACTERS = 20_000
MAX_NESTING = 2 * MAX_RULE_SIZE + 10
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{MULTIPLICATION SIGN}", "--*")

# Names may be shared, so an expression is kept in each type that it can have until its use decides.
Readings: TypeAlias = dict[str, Node]


class Notation:
    def __init__(
        self, symbols: Iterable[Symbol], originals: Mapping[str, Symbol], aliases: Mapping[str, str]
    ) -> None:
        self.originals = originals
        self.constants: list[Symbol] = []
        self.meanings: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in symbols:
            if symbol.kind == "constant":
                self.constants.append(symbol)
            else:
                for name in dict.fromkeys((symbol.name, symbol.key)):
                    self.meanings[name].append(symbol)
        self.names = [name for name in self.meanings if "@" not in name]
        for alias, name in aliases.items():
            if name and name.lower() not in self.meanings:
                raise StudyError(f'grammar.aliases: "{name}" is not a node. {suggestion(name, self.names)}')
            self.meanings[alias.lower()] = self.meanings[name.lower()] if name else []
        # Longest first, since NetLogo's names may hold the very signs that stand between names.
        names = sorted(self.meanings, key=len, reverse=True)
        known = "|".join(re.escape(name) + (r"(?!\w)" if name[-1:].isalnum() else "") for name in names)
        self._token = re.compile(rf"({known}|{_NUMBER}|[(),])|[^\s(),]+")

    def parse(self, text: str) -> Rule:
        if len(text) > MAX_CHARACTERS:
            raise RuleError(f"A rule may have at most {MAX_CHARACTERS:,} characters.")
        sites = tuple(self.originals)
        trees: dict[str, Node] = {}
        try:
            for part in text.lower().translate(_TYPOGRAPHY).strip().removesuffix(";").split(";"):
                site, formula = self._split_site(part, sites)
                if site in trees:
                    raise RuleError(f"It gives {site} twice. Name each decision, as in `{sites[-1]}: ...`.")
                with room_to_recurse():
                    trees[site] = _Parser(self, self._tokens(formula), self.originals[site]).tree()
        except RuleError as error:
            shown = text.strip() if len(text) < 200 else f"{text[:200]}..."
            raise RuleError(f'Cannot read the rule "{shown}". {error}') from None
        rule = Rule(sites, tuple(trees.get(site, Node(self.originals[site])) for site in sites))
        if rule.size > MAX_RULE_SIZE:
            raise RuleError(f"A rule may have at most {MAX_RULE_SIZE} nodes, and this has {rule.size}.")
        return rule

    def _split_site(self, part: str, sites: tuple[str, ...]) -> tuple[str, str]:
        labelled = re.match(r"\s*([^\s(),:]+)\s*:(.*)", part, re.DOTALL)
        if labelled is None or any(name.startswith(f"{labelled[1]}:") for name in self.names):
            return sites[0], part
        if labelled[1] not in sites:
            raise RuleError(
                f'The study evolves no decision "{labelled[1]}". {suggestion(labelled[1], list(sites))}'
            )
        return labelled[1], labelled[2]

    def _tokens(self, formula: str) -> list[str]:
        tokens = []
        for match in self._token.finditer(formula):
            if match[1] is None:
                word = re.split(r"[+*/<>]", match[0])[0] or match[0]
                raise RuleError(f'"{word}" is not a factor or operator. {suggestion(word, self.names)}')
            tokens.append(match[1])
        return tokens


class _Parser:
    def __init__(self, notation: Notation, tokens: list[str], original: Symbol) -> None:
        self._notation = notation
        self._tokens = ["", *reversed(tokens)]
        self._original = original
        self._depth = 0

    def tree(self) -> Node:
        readings = self._expression()
        if extra := self._tokens[-1]:
            raise RuleError(f'There is a "{extra}" where it should end.')
        wanted = self._original.type
        if wanted not in readings:
            makers = [
                f"{name}(...)"
                for name in self._notation.names
                for symbol in self._notation.meanings[name]
                if symbol.type == wanted
                and symbol.name == name
                and readings.keys() & {*symbol.parameters[:1]}
            ]
            hint = f" Put it inside {' or '.join(makers)}." if makers else ""
            raise RuleError(f"It gives {_types(readings)}, and the decision needs {wanted}.{hint}")
        return readings[wanted]

    def _take(self) -> str:
        if not self._tokens[-1]:
            raise RuleError("It ends too early.")
        return self._tokens.pop()

    def _expression(self, level: int = 1) -> Readings:
        left = self._primary()
        while (own := PRECEDENCE.get(self._tokens[-1], 0)) >= level:
            left = self._apply(self._take(), [left, self._expression(own + 1)])
        return left

    def _primary(self) -> Readings:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise RuleError(f"It is nested more than {MAX_NESTING} deep.")
        readings = self._operand(self._take())
        self._depth -= 1
        return readings

    def _operand(self, token: str) -> Readings:
        if token == "(":
            first, *rest = self._list()
            if rest:
                raise RuleError("It has a comma outside the arguments of an operator.")
            return first
        if token == "-":
            if re.fullmatch(_NUMBER, self._tokens[-1]):
                return self._constant(-float(self._take()))
            return self._apply("-", [self._constant(0.0), self._primary()])
        if token == ORIGINAL:
            return {self._original.type: Node(self._original)}
        if token in self._notation.meanings and token not in PRECEDENCE:
            return self._call(token)
        if re.fullmatch(_NUMBER, token):
            return self._constant(float(token))
        raise RuleError(f'There is a "{token}" where a factor should be.')

    def _list(self) -> list[Readings]:
        items = [self._expression()]
        while self._tokens[-1] == ",":
            self._take()
            items.append(self._expression())
        if (token := self._tokens.pop()) != ")":
            raise RuleError(f'There is a "{token}" where a ")" should be.' if token else 'A ")" is missing.')
        return items

    def _call(self, name: str) -> Readings:
        symbols = self._notation.meanings[name]
        if not symbols:
            return {}  # An alias that is dropped.
        least = min(len(symbol.parameters) for symbol in symbols)
        most = max(len(symbol.parameters) for symbol in symbols)
        arguments: list[Readings] = []
        while len(arguments) < most:
            if self._tokens[-1] == "(":
                self._take()
                arguments += filter(None, self._list())
            elif len(arguments) < least and self._tokens[-1] not in ("", ")", ","):
                arguments += filter(None, [self._primary()])
            else:
                break
        return self._apply(name, arguments)

    def _constant(self, value: float) -> Readings:
        if not math.isfinite(value) or abs(value) > 2**53:
            raise RuleError("A number in it is too large.")
        return {symbol.type: Node(symbol, (), value + 0.0) for symbol in self._notation.constants}

    def _apply(self, name: str, arguments: list[Readings]) -> Readings:
        readings: Readings = {}
        symbols = self._notation.meanings[name]
        for symbol in symbols:
            pairs = list(zip(symbol.parameters, arguments, strict=False))
            if len(symbol.parameters) == len(arguments) and all(type_ in given for type_, given in pairs):
                readings.setdefault(symbol.type, Node(symbol, tuple(given[type_] for type_, given in pairs)))
        if not readings:
            takes = " or ".join(f"({', '.join(symbol.parameters)})" for symbol in symbols)
            raise RuleError(f'"{name}" takes {takes}, not ({", ".join(map(_types, arguments))}).')
        return readings


def _types(readings: Readings) -> str:
    return next(iter(readings), "nothing")
