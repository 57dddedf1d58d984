"""New rules from old, by DEAP's strongly typed crossover and mutations (Montana 1995)."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import product
from typing import Any, TypeAlias
from zlib import crc32

from deap import gp

from evolution.builtins import NUMBER
from evolution.grammar import Grammar
from evolution.rules import Node, Rule, RuleError, Symbol
from evolution.simplify import Simplifier, rounded
from pybridge.studies import StudyError

Genes: TypeAlias = Any
"""A `gp.PrimitiveTree`: a decision's nodes in prefix order."""

FIRST_SIZE = 14
"""The most nodes that a random decision has beyond the least possible."""
GRAFT_SIZE = 5
TUNING = 0.25
"""The share of the offspring of a rule with constants that differ from it in those alone."""


class _Type(type):
    """DEAP picks from sets of types, whose order would otherwise follow their addresses."""

    def __hash__(cls) -> int:
        return crc32(cls.__name__.encode())


@cache
def _type(name: str) -> type:
    return _Type(name, (), {})


class _MisplacedError(Exception):
    """The model's own line has landed where it cannot stand."""


@contextmanager
def seeded(seed: str) -> Iterator[None]:
    """DEAP draws from Python's global generator. Seed it for a while, and give the caller's state back."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)


class Breeder:
    """Its methods give a simplified rule within the size limit, or None. Call them within `seeded`."""

    def __init__(self, grammar: Grammar, max_size: int) -> None:
        if problems := grammar.problems():
            raise StudyError("\n".join(problems))
        self._grammar, self._max_size = grammar, max_size
        self._simplify = Simplifier(grammar)
        self._sites = [index for index, effort in enumerate(grammar.efforts) for _ in range(effort)]
        self._starts = tuple(map(self._start, grammar.sites, grammar.originals))
        self._symbols = {symbol.key: symbol for symbol in grammar.symbols}
        self._constants = {_type(s.type): s for s in grammar.searched if s.kind == "constant"}
        self._least = {_type(name): size for name, size in grammar.least_size.items()}
        self._set = pset = gp.PrimitiveSetTyped("rules", [], _type("@rule"))
        for symbol in grammar.searched:
            if symbol.parameters:
                pset.addPrimitive(symbol, [*map(_type, symbol.parameters)], _type(symbol.type), symbol.key)
            else:
                pset.addTerminal(symbol, _type(symbol.type), symbol.key)
        for type_, symbol in self._constants.items():
            # About a third of new leaves are constants, however many factors there are.
            pset.terminals[type_] += [pset.mapping[symbol.key]] * (len(pset.terminals[type_]) // 2 - 1)

    def _start(self, site: str, original: Symbol) -> Node | None:
        """The model's own line, as a tree if it reads as one. None if the study has excluded a part of it."""
        with suppress(RuleError):
            rule = self._grammar.parse(f"{site}: {self._grammar.sites[site].original}")
            for _, tree in rule.evolved():
                return tree if {node.symbol for node in tree.walk()} <= {*self._grammar.searched} else None
        return Node(original)

    def _site(self) -> int:
        """An offspring differs from its parent in one decision, so that it is plain which change has paid."""
        return random.choice(self._sites) if len(self._starts) > 1 else 0

    def random_rule(self) -> Rule | None:
        """With one random decision. The others keep the model's own lines, where the grammar allows."""
        chosen = random.choice(self._sites)
        trees = []
        for site, (start, original) in enumerate(zip(self._starts, self._grammar.originals, strict=True)):
            if start is None or site == chosen:
                type_ = _type(original.type)
                size = min(self._least[type_] + random.randint(0, FIRST_SIZE), self._max_size)
                try:
                    start = self._node(iter(self._grow(type_, size)), original, True)
                except _MisplacedError:
                    return None
            trees.append(start)
        return self._finished(trees)

    def short_rules(self) -> Iterator[Rule]:
        """Each lone factor, then each operator on one or two factors. Breeding can pass such a rule by."""
        symbols = self._grammar.searched
        leaves = [Node(each) for each in symbols if each.kind == "factor" and not each.parameters]
        calls = (
            Node(symbol, args)
            for symbol in symbols
            if len(symbol.parameters) in (1, 2)
            for args in product(*([n for n in leaves if n.symbol.type == t] for t in symbol.parameters))
        )
        for tree, site in product([*leaves, *calls], sorted(set(self._sites))):
            trees = [*self._starts[:site], tree, *self._starts[site + 1 :]]
            fits = tree.symbol.type == self._grammar.originals[site].type and all(trees)
            if fits and (rule := self._finished([*filter(None, trees)])):
                yield rule

    def cross(self, mother: Rule, father: Rule) -> Rule | None:
        site = self._site()
        own, other = self._genes(mother, site), self._genes(father, site)
        whole = len(self._starts) > 1 and random.random() < 1 / len(own)
        return self._rule(mother, site, other if whole else gp.cxOnePoint(own, other)[0])

    def mutate(self, parent: Rule) -> Rule | None:
        site = self._site()
        genes = self._genes(parent, site)
        choice = random.random()
        try:
            if choice < 0.25:
                gp.mutUniform(genes, self._graft, self._set)
            elif choice < 0.45:
                gp.mutNodeReplacement(genes, self._set)
            elif choice < 0.6:
                gp.mutInsert(genes, self._set)
            elif choice < 0.85:
                self._wrap(genes)
            else:
                gp.mutShrink(genes)
        except (IndexError, KeyError):
            return None  # The operator needed a leaf of a type that has none.
        return self._rule(parent, site, genes)

    def tune(self, parent: Rule) -> Rule | None:
        """Move one or more constants by a step of random scale."""
        site = self._site()
        genes = self._genes(parent, site)
        places = [i for i, gene in enumerate(genes) if isinstance(getattr(gene, "value", None), float)]
        if not places:
            return None
        for place in random.sample(places, random.choice([1, random.randint(1, len(places))])):
            symbol, value = self._constants[genes[place].ret], genes[place].value
            low, high = symbol.bounds
            reach = abs(value) if value and random.random() < 0.5 else (high - low) / 2
            value += random.gauss(0, reach * 10 ** random.uniform(-1.5, -0.3))
            value = rounded(value) if symbol.type == NUMBER else min(max(rounded(value), low), high)
            genes[place] = self._gene(Node(symbol, (), value))
        return self._rule(parent, site, genes)

    def _wrap(self, genes: Genes) -> None:
        """Combine a part with a small new tree, as in `x` to `x + 0.5 * y`. Large parts are picked most."""
        parts = [genes.searchSubtree(index) for index in range(len(genes))]
        [part] = random.choices(parts, [part.stop - part.start for part in parts])
        type_ = genes[part.start].ret
        if type_ in self._constants and (term := self._small_term(type_)):
            genes[part] = [term[0], *genes[part], *term[1:]]
            return
        operator = random.choice([each for each in self._set.primitives[type_] if type_ in each.args])
        place = random.choice([index for index, each in enumerate(operator.args) if each is type_])
        wrapped = [operator]
        for index, each in enumerate(operator.args):
            wrapped += genes[part] if index == place else self._grow(each, self._least[each] + 2)
        genes[part] = wrapped

    def _small_term(self, type_: type) -> list[Any] | None:
        """Half of the time, the genes of `+ 0.07 * y`: a change so slight that a tuned rule survives it."""
        closed = {self._symbols[p.name].name: p for p in self._set.primitives[type_] if p.args == [type_] * 2}
        if not closed.keys() >= {"+", "-", "*"} or random.random() < 0.5:
            return None
        symbol = self._constants[type_]
        weight = float(f"{max(map(abs, symbol.bounds)) * 10 ** random.uniform(-2.5, -0.5):.2g}")
        factor = self._grow(type_, self._least[type_] + random.choice((0, 0, 2)))
        return [closed[random.choice("+-")], closed["*"], self._gene(Node(symbol, (), weight)), *factor]

    def _graft(self, pset: Any, type_: type) -> list[Any]:
        return self._grow(type_, self._least[type_] + random.randint(0, GRAFT_SIZE))

    def _grow(self, type_: type, size: int) -> list[Any]:
        """A tree of at most `size` nodes. DEAP's own generators fail on types that have no leaves."""
        needs = {p.name: 1 + sum(self._least[each] for each in p.args) for p in self._set.primitives[type_]}
        operators = [p for p in self._set.primitives[type_] if needs[p.name] <= size]
        leaves = self._set.terminals[type_]
        if not operators or (leaves and random.random() < 0.1):
            return [random.choice(leaves)]
        operator = random.choice(operators)
        spare = size - needs[operator.name]
        cuts = sorted(random.randint(0, spare) for _ in operator.args[1:])
        genes = [operator]
        for argument, start, end in zip(operator.args, [0, *cuts], [*cuts, spare], strict=True):
            genes += self._grow(argument, self._least[argument] + end - start)
        return genes

    # Between rules and DEAP's trees

    def _gene(self, node: Node) -> Any:
        if node.value is not None:
            return gp.Terminal(node.value, False, _type(node.symbol.type))
        if node.symbol.kind == "original":
            return gp.Terminal(node.symbol.key, True, _type(node.symbol.type))
        return self._set.mapping[node.symbol.key]

    def _genes(self, rule: Rule, site: int) -> Genes:
        tree = rule.trees[site]
        if tree.symbol.kind == "original":
            tree = self._starts[site] or tree
        return gp.PrimitiveTree(map(self._gene, tree.walk()))

    def _rule(self, parent: Rule, site: int, genes: list[Any]) -> Rule | None:
        """The parent with these genes in one decision."""
        if len(genes) > 2 * self._max_size + 1:
            return None
        originals, trees = self._grammar.originals, list(parent.trees)
        try:
            trees[site] = self._node(iter(genes), originals[site], True)
        except _MisplacedError:
            return None
        return self._finished(trees)

    def _finished(self, trees: list[Node]) -> Rule | None:
        trees = list(self._simplify(self._grammar.rule(tuple(trees))).trees)
        if len(trees) > 1:
            # Where a decision's own line is a single factor, a rule that keeps it need not say so.
            pairs = zip(trees, self._starts, self._grammar.originals, strict=True)
            trees = [Node(own) if tree == start and not tree.args else tree for tree, start, own in pairs]
        rule = self._grammar.rule(tuple(trees))
        return rule if 0 < rule.size <= self._max_size else None

    def _node(self, remaining: Iterator[Any], original: Symbol, at_top: bool = False) -> Node:
        gene = next(remaining)
        if isinstance(getattr(gene, "value", None), float):
            return Node(self._constants[gene.ret], (), gene.value)
        symbol = self._symbols[gene.name]
        if symbol.kind == "constant":
            low, high = symbol.bounds
            return Node(symbol, (), min(max(float(f"{random.uniform(low, high):.2g}"), low), high) + 0.0)
        if symbol.kind == "original":
            if symbol.type != original.type or not (at_top or original.key in self._set.mapping):
                raise _MisplacedError
            return Node(original)
        return Node(symbol, tuple([self._node(remaining, original) for _ in symbol.parameters]))


def random_rules(grammar: Grammar, count: int, seed: int = 0, max_size: int = 25) -> list[Rule]:
    """Distinct random rules: `count` of them, or fewer if the grammar has no more."""
    breeder = Breeder(grammar, max_size)
    rules: dict[Rule, None] = {}
    with seeded(f"random {seed}"):
        for _ in range(50 * count):
            if len(rules) < count and (rule := breeder.random_rule()):
                rules[rule] = None
    return list(rules)
