"""A rule drawn as a syntax tree."""

from matplotlib.figure import Figure

from evolution.report.style import FOUND, MUTED
from evolution.rules import Node, Rule

# In inches.
_LETTER = 0.075
_GAP = 0.2
_LEVEL = 0.36


def draw_tree(rule: Rule) -> Figure:
    """With several evolved decisions, their trees stand side by side under their names."""
    figure = Figure()
    axes = figure.subplots()
    axes.set_axis_off()
    deepest = 0

    def place(node: Node, left: float, depth: int) -> float:
        """Draw a subtree from `left` on, and return where its root is."""
        nonlocal deepest
        deepest = max(deepest, depth)
        start = left + (_width(node) - sum(map(_width, node.args))) / 2
        below = []
        for argument in node.args:
            below.append(place(argument, start, depth + 1))
            start += _width(argument)
        x = (below[0] + below[-1]) / 2 if below else left + _width(node) / 2
        for end in below:
            axes.plot([x, end], [depth, depth + 1], color=MUTED, linewidth=1)
        factor = node.symbol.kind == "factor"
        box = {
            "boxstyle": "round,pad=0.3",
            "fc": FOUND if factor else "white",
            "ec": FOUND if factor else MUTED,
        }
        axes.text(
            x, depth, node.label, ha="center", va="center", color="white" if factor else "black", bbox=box
        )
        return x

    trees = dict(rule.evolved()) or dict(zip(rule.sites, rule.trees, strict=True))
    named = list(trees) != [rule.sites[0]]
    left = 0.0
    for site, tree in trees.items():
        width = max(_width(tree), named * (len(site) * _LETTER + _GAP))
        x = place(tree, left + (width - _width(tree)) / 2, 0)
        if named:
            axes.text(x, -0.7, site, ha="center", va="center", style="italic")
        left += width
    top = -1.2 if named else -0.5
    axes.set(xlim=(-_GAP, left + _GAP), ylim=(deepest + 0.5, top))
    figure.set_size_inches(left + 2 * _GAP, (deepest + 0.5 - top) * _LEVEL)
    return figure


def _width(node: Node) -> float:
    return max(len(node.label) * _LETTER + _GAP, sum(map(_width, node.args)))
