"""How much of each factor a rule holds, as Gunaratne and Garibay (2020) count it.

In `argmin(rand - util * alt)`, `rand` has presence -1 and the interaction `util * alt` has presence 1.
"""

from collections import Counter
from typing import NamedTuple

from evolution.rules import Node, Rule, Symbol


class Presence(NamedTuple):
    """For each factor and each interaction: the sum, over its occurrences, of the sign that reaches it."""

    factors: Counter[Symbol]
    interactions: Counter[Node]


def presence_in(rule: Rule) -> Presence:
    """An interaction is one term, so the factors inside it have no presence of their own."""
    presence = Presence(Counter(), Counter())
    waiting = [(tree, 1) for _, tree in rule.evolved()]
    while waiting:
        node, sign = waiting.pop()
        if node.symbol.interaction:
            presence.interactions[node] += sign
            continue
        if node.symbol.kind == "factor":
            presence.factors[node.symbol] += sign
        signs = node.symbol.structure or (1,) * len(node.args)
        waiting.extend((argument, sign * passed) for argument, passed in zip(node.args, signs, strict=True))
    return presence
