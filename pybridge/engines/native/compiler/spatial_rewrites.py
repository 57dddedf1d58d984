"""The rewrites of NetLogo's optimiser that concern space. Each changes an order, a rounding or a random draw.

`patches with [ pxcor = 3 ]` becomes "__patchcol", which lists the column from the bottom up.
"""

from collections.abc import Collection, Iterator

from pybridge.engines.native.compiler.analysis import children, locals_read, walk
from pybridge.language.tree import (
    Call,
    Const,
    Lambda,
    Let,
    Local,
    LocalRef,
    Node,
    Procedure,
    ReporterBlock,
    Variable,
)


def rewrite_space(procedure: Procedure) -> None:
    """In place, and before the other rewrites, as these take precedence."""
    nodes = list(walk(procedure))
    captured = {local for node in nodes if isinstance(node, Lambda) for local in locals_read(node)}
    in_frame = {*procedure.inputs, *(set(_outer_lets(procedure)) - captured)}
    for node in nodes:
        if isinstance(node, Call):
            _rewrite_call(node, in_frame)


def _outer_lets(node: Node) -> Iterator[Local]:
    if isinstance(node, Let):
        yield node.local
    elif not (
        isinstance(node, Lambda) or (isinstance(node, Call) and node.name in ("ask", "ask-concurrent"))
    ):
        for child in children(node):
            yield from _outer_lets(child)


def _rewrite_call(call: Call, in_frame: Collection[Local]) -> None:
    match call.name, call.args:
        case "forward", [Const(value=float(distance))] if abs(distance) <= 1:
            call.name = "jump"
        case "patch-at", [Const(value=float(east)), Const(value=float(north))] if {east, north} <= {-1, 0, 1}:
            call.name = "patch-at/adjacent"
        case "count" | "any?", [Call(name="turtles-here") as here]:
            call.name, call.args, call.breed = f"{call.name}/turtles-here", [], here.breed
        case "sum", [
            Call(name="of", args=[ReporterBlock(body=Variable(scope="patch") as variable), Call() as around])
        ]:
            if around.name in ("neighbors", "neighbors4"):
                call.name, call.args = f"sum/of/{around.name}", [variable]
        case "with", [Call(name="patches"), ReporterBlock(body=Call(name="=", args=sides))]:
            for one, other in (sides, sides[::-1]):
                if (
                    isinstance(one, Variable)
                    and one.name in ("pxcor", "pycor")
                    and _is_plain(other, in_frame)
                ):
                    call.name, call.args = "__patchcol" if one.name == "pxcor" else "__patchrow", [other]


def _is_plain(node: Node, in_frame: Collection[Local]) -> bool:
    """A number as written, a global, or a local that NetLogo keeps in the procedure's own frame."""
    match node:
        case Const(value=float()) | Variable(scope="observer"):
            return True
    return isinstance(node, LocalRef) and node.local in in_frame
