"""How much of each factor a rule holds, as Gunaratne and Garibay (2020) count it.

In `argmin(rand - util * alt)`, `rand` has presence -1 and the interaction `util * alt` has presence 1.
"""

from evolution.rules import Node, Rule, Symbol


def presence_in(rule: Rule) -> dict[Symbol | Node, int]:
    """For each factor and each interaction: the sum, over its occurrences, of the sign that reaches it.

    An interaction is one term, so the factors inside it have no presence of their own.
    """
    presence: dict[Symbol | Node, int] = {}
    waiting = [(tree, 1) for _, tree in rule.evolved()]
    while waiting:
        node, sign = waiting.pop()
        symbol = node.symbol
        if symbol.interaction:
            presence[node] = presence.get(node, 0) + sign
            continue
        if symbol.kind == "factor":
            presence[symbol] = presence.get(symbol, 0) + sign
        for place, argument in enumerate(node.args):
            waiting.append((argument, sign * symbol.structure[place] if symbol.structure else sign))
    return presence
