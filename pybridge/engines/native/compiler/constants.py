"""Finds the sums on constants that NetLogo works out while it compiles.

If one fails, as `1 / 0` does, NetLogo refuses the code, even where it would never run or is inside
`carefully`.
"""

from collections.abc import Iterable

from pybridge.engines.native.compiler.analysis import children
from pybridge.language.primitives import all_primitives
from pybridge.language.tree import Block, Call, Const, Node, Procedure

_NEVER_FAIL = {"list", "sentence", "word", "=", "!="}
_ARITHMETIC = {"+", "-", "*", "/", "unary-minus"}


def constants_check(procedures: Iterable[Procedure], dialect: int) -> Procedure | None:
    """A command that works out those which could fail, if there are any."""
    primitives = all_primitives(dialect)
    doubtful: list[Node] = []

    def is_constant(node: Node) -> bool:
        constant = [is_constant(child) for child in children(node)]
        syntax = primitives.get(node.name) if isinstance(node, Call) else None
        if syntax and syntax.pure and constant and all(constant):
            return True
        doubtful.extend(
            child
            for child, known in zip(children(node), constant, strict=True)
            if known and not _is_safe(child)
        )
        return isinstance(node, Const)

    for procedure in procedures:
        is_constant(procedure)
    if not doubtful:
        return None
    commands: list[Node] = [Call(node.place, "__ignore", [node]) for node in doubtful]
    place = commands[0].place
    return Procedure(place, "", [], Block(place, commands, steps=("OTPL",) * len(commands)), False, "O---")


def _is_safe(node: Node) -> bool:
    if not isinstance(node, Call):
        return True
    if node.name in _ARITHMETIC:
        return all(
            isinstance(arg, Const) and isinstance(arg.value, float) and 1e-100 < abs(arg.value) < 1e100
            for arg in node.args
        )
    return node.name in _NEVER_FAIL and all(map(_is_safe, node.args))
