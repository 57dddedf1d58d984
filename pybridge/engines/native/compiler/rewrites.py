"""Rewrites a tree as NetLogo's optimiser does, since that changes which random numbers are drawn.

`one-of turtles with [ ripe? ]` becomes one call, "one-of/with", which stops at the first ripe turtle of a
shuffle. The pass also puts a few forms in the shape that the runtime's functions take.
"""

import zlib

from pybridge.engines.native.compiler.spatial_rewrites import rewrite_space
from pybridge.language.tree import (
    Block,
    Call,
    Const,
    Lambda,
    Let,
    Local,
    LocalRef,
    Node,
    Procedure,
    ProcedureCall,
    ReporterBlock,
    Set,
)

_FUSED = {
    "one-of/with",
    "any?/with",
    "count/with",
    "other/with",
    "any?/other/with",
    "count/other/with",
}
# With an empty block these skip the shuffle of the newborn, as do the link makers.
_MAKERS = {"create-turtles", "create-ordered-turtles", "hatch", "sprout"}


def rewrite(node: Node, message: Local | None = None) -> Node:
    """From the leaves up, and in place. `message` holds the error that the enclosing `carefully` caught."""
    match node:
        case Procedure():
            rewrite_space(node)
            rewrite(node.body)
        case Call(name="error-message") if message:
            return LocalRef(node.place, message)
        case Call(name="carefully", args=[attempt, Block() as handler]):
            caught = Local("error-message")
            rewrite(attempt, message)
            rewrite(handler, caught)
            handler.body.insert(0, Let(node.place, caught, Call(node.place, "error-message", [])))
            handler.steps = ("OTPL", *handler.steps)
        case Call():
            node.args = [rewrite(arg, message) for arg in node.args]
            return _rewrite_call(node)
        case ProcedureCall():
            node.args = [rewrite(arg, message) for arg in node.args]
        case Block():
            node.body = [rewrite(command, message) for command in node.body]
        case ReporterBlock() | Lambda():
            node.body = rewrite(node.body, message)
        case Let() | Set():
            node.value = rewrite(node.value, message)
    return node


def _rewrite_call(call: Call) -> Node:
    match call:
        case Call(name=name, args=[Call() as inner]) if f"{name}/{inner.name}" in _FUSED:
            return Call(call.place, f"{name}/{inner.name}", inner.args, display=inner.display)
        case Call(name="with", args=[Call(name="other", args=[agents]), test]):
            return Call(call.place, "other/with", [agents, test], display=call.display)
        case Call(name="=" | "!=" | "<" | ">"):
            return _rewrite_count(call)
        case Call(name=name, args=[_, Block(body=[])]) if name in _MAKERS or name.startswith("create-link"):
            call.args.pop()
        case Call(name="every", args=[seconds, block]):
            number = Const(call.place, float(zlib.crc32(repr(call).encode()) >> 1))
            due = Call(call.place, "every/due", [number, seconds], display=call.display)
            return Call(call.place, "if", [due, block], display=call.display)
        case Call(name="map", args=[reporter]):
            return Call(call.place, "n-values", [Const(call.place, 0.0), reporter], display=call.display)
        case Call(name="foreach"):
            call.args.insert(0, call.args.pop())
    return call


def _rewrite_count(call: Call) -> Node:
    """A count that is compared with a number as written."""
    flipped = isinstance(call.args[0], Const)
    match call.args[:: -1 if flipped else 1]:
        case [Call(name="count"), Const(value=float()) as limit]:
            # NetLogo compares with the number's whole part.
            limit.value = float(int(max(-(2**31), min(limit.value, 2**31 - 1))))  # type: ignore[arg-type,type-var]
        case [Call(name="count/with") as count, Const(value=float(0))] if call.name != (
            ">" if flipped else "<"
        ):
            found = Call(call.place, "any?/with", count.args, display=count.display)
            return Call(call.place, "not", [found], display="NOT") if call.name == "=" else found
    return call
