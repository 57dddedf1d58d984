"""Brings equivalent rules to one short form: `argmin(rand - util + alt - alt)` becomes `argmax(util - rand)`.

Occurrences of a random factor are different draws, so they are reordered but never merged or cancelled.
Rounding can tell apart rules that algebra cannot, so the search simplifies a rule before it evaluates it:
a score always belongs to the very text that is shown.
"""

import math
from collections import Counter
from collections.abc import Iterator

from evolution.builtins import DIVISION_GUARD
from evolution.grammar import Grammar
from evolution.rules import Node, Rule, Symbol

_OPPOSITE = {"argmax": "argmin", "argmin": "argmax", "<": ">", ">": "<"}
_Terms = list[tuple[int, Node]]


def is_deterministic(tree: Node) -> bool:
    return tree.symbol.deterministic and all(map(is_deterministic, tree.args))


def rounded(value: float) -> float:
    """Constants keep three significant digits, so that rules stay readable."""
    return float(f"{value:.3g}") + 0.0


def _order(tree: Node) -> tuple[bool, bool, str]:
    return tree.value is not None, bool(tree.args), str(tree)


def _closed(tree: Node, *names: str) -> bool:
    """Whether the node is one of these operators, taking two of its own type."""
    symbol = tree.symbol
    return symbol.name in names and symbol.parameters == (symbol.type, symbol.type)


def _terms(tree: Node, sign: int = 1) -> Iterator[tuple[int, Node]]:
    if _closed(tree, "+", "-"):
        yield from _terms(tree.args[0], sign)
        yield from _terms(tree.args[1], -sign if tree.symbol.name == "-" else sign)
    else:
        yield sign, tree


def _operands(tree: Node, symbol: Symbol) -> list[Node]:
    return (
        [leaf for each in tree.args for leaf in _operands(each, symbol)] if tree.symbol is symbol else [tree]
    )


def _is_zero(tree: Node) -> bool:
    return tree.value == 0 or (_closed(tree, "-") and tree.args[0] == tree.args[1] and is_deterministic(tree))


def _chain(symbol: Symbol, operands: list[Node]) -> Node:
    tree = operands[0]
    for operand in operands[1:]:
        tree = Node(symbol, (tree, operand))
    return tree


class Simplifier:
    """Uses only symbols that the search may use, and never makes a rule larger."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._symbols = {(symbol.name, symbol.type): symbol for symbol in grammar.searched}

    def __call__(self, rule: Rule) -> Rule:
        return self._grammar.rule(tuple(map(self._tree, rule.trees)))

    def _tree(self, tree: Node) -> Node:
        if not tree.args:
            return tree
        tree = Node(tree.symbol, tuple(map(self._tree, tree.args)))
        name, arity = tree.symbol.name, len(tree.args)
        if _closed(tree, "+", "-"):
            return self._sum(self._collect(list(_terms(tree))), tree) or tree
        if _closed(tree, "*"):
            return self._product(tree)
        if _closed(tree, "/"):
            return self._quotient(tree)
        if _closed(tree, "and", "or"):
            operands = sorted(_operands(tree, tree.symbol), key=_order)
            kept = [x for i, x in enumerate(operands) if x not in operands[:i] or not is_deterministic(x)]
            return _chain(tree.symbol, kept)
        if name in ("<", ">") and arity == 2 and _order(tree.args[1]) < _order(tree.args[0]):
            opposite = self._opposite(tree.symbol)
            return Node(opposite, tree.args[::-1]) if opposite else tree
        if name in ("argmax", "argmin") and arity == 1:
            return self._extreme(tree)
        if tree.symbol.key == "not@boolean" and tree.args[0].symbol is tree.symbol:
            return tree.args[0].args[0]
        if tree.symbol.key.startswith(("if@", "mix@")):
            return self._choice(tree)
        return tree

    def _opposite(self, symbol: Symbol) -> Symbol | None:
        other = self._symbols.get((_OPPOSITE[symbol.name], symbol.type))
        return other if other and other.parameters == symbol.parameters else None

    def _constant(self, type_: str, value: float) -> Node | None:
        symbol = self._symbols.get(("constant", type_))
        return Node(symbol, (), rounded(value)) if symbol and abs(value) < 1e15 else None

    def _collect(self, terms: _Terms) -> _Terms:
        """Cancel what is deterministic and add up the constants."""
        counts: Counter[Node] = Counter()
        kept, total = [], 0.0
        for sign, term in terms:
            if term.value is not None:
                total += sign * term.value
            elif is_deterministic(term):
                counts[term] += sign
            else:
                kept.append((sign, term))
        kept += [(1 if count > 0 else -1, term) for term, count in counts.items() for _ in range(abs(count))]
        if total:
            constant = self._constant(terms[0][1].symbol.type, abs(total))
            kept += [(1 if total > 0 else -1, constant)] if constant else [t for t in terms if t[1].value]
        return kept

    def _sum(self, terms: _Terms, source: Node) -> Node | None:
        """The terms as a tree, or None if the grammar cannot write them."""
        type_ = source.symbol.type
        terms = sorted(terms, key=lambda term: (-term[0], _order(term[1])))
        if not terms or terms[0][0] < 0:
            # A sum cannot start with a minus, so it starts with its constant, or with zero.
            if terms and (value := terms[-1][1].value) is not None:
                first = Node(terms.pop()[1].symbol, (), -value)
            elif zero := self._zero(source):
                first = zero
            else:
                return None
            terms.insert(0, (1, first))
        tree = terms[0][1]
        for sign, term in terms[1:]:
            symbol = self._symbols.get(("+" if sign > 0 else "-", type_))
            if symbol is None or symbol.parameters != (type_, type_):
                return None
            tree = Node(symbol, (tree, term))
        return tree

    def _zero(self, source: Node) -> Node | None:
        type_ = source.symbol.type
        if zero := self._constant(type_, 0):
            return zero
        minus = self._symbols.get(("-", type_))
        for symbol in self._grammar.searched:
            if minus and symbol.type == type_ and symbol.deterministic and not symbol.parameters:
                return Node(minus, (Node(symbol), Node(symbol)))
        return None

    def _product(self, tree: Node) -> Node:
        operands = sorted(_operands(tree, tree.symbol), key=_order)
        if zero := next(filter(_is_zero, operands), None):
            return zero
        rest = [operand for operand in operands if operand.value is None]
        product = math.prod(operand.value for operand in operands if operand.value is not None)
        if product == 1 and rest:
            return _chain(tree.symbol, rest)
        constant = self._constant(tree.symbol.type, product)
        return _chain(tree.symbol, [constant, *rest] if constant else operands)

    def _quotient(self, tree: Node) -> Node:
        top, bottom = tree.args
        if _is_zero(top) or bottom.value == 1:
            return top
        if top.value is not None and bottom.value is not None and bottom.value != -DIVISION_GUARD:
            return self._constant(tree.symbol.type, top.value / (bottom.value + DIVISION_GUARD)) or tree
        return tree

    def _extreme(self, tree: Node) -> Node:
        """Scaling the scores changes no choice, and negating them turns argmin into argmax."""
        symbol, scores = tree.symbol, tree.args[0]
        terms = self._collect(list(_terms(scores)))
        counts = Counter(terms)
        if terms and is_deterministic(scores) and (common := math.gcd(*counts.values())) > 1:
            terms = [term for term, count in counts.items() for _ in range(count // common)]
        signs = {sign for sign, _ in terms}
        opposite = self._opposite(symbol)
        if opposite and (signs == {-1} or (symbol.name == "argmin" and signs != {1})):
            symbol, terms = opposite, [(-sign, term) for sign, term in terms]
        simple = self._sum(terms, scores)
        return Node(symbol, (simple,)) if simple else tree

    def _choice(self, tree: Node) -> Node:
        test, yes, no = tree.args
        if yes == no:
            return yes
        if test.value is not None:
            return no if test.value <= 0 else yes if test.value >= 1 else tree
        if test.symbol.key == "not@boolean":
            return self._choice(Node(tree.symbol, (test.args[0], no, yes)))
        if test.symbol.name in ("<", ">") and len(test.args) == 2:
            left, right = test.args if test.symbol.name == "<" else test.args[::-1]
            if left.value is not None and right.value is not None:
                return yes if left.value < right.value else no
            if left == right and is_deterministic(left):
                return no
        return tree
