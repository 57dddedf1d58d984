"""Forms that the parser writes out in plainer ones, so that an engine need not know them."""

from typing import TypeAlias

from pybridge.errors import CompileError, UnsupportedError
from pybridge.language.primitives import Type, syntax_of
from pybridge.language.tree import (
    Block,
    Call,
    Const,
    Lambda,
    Let,
    Local,
    LocalRef,
    Node,
    ReporterBlock,
    Set,
    Variable,
)

Target: TypeAlias = "Local | LocalRef | Variable | list[Target]"

# The primitives that call an anonymous procedure, and how many inputs they give it. None is one per list.
CALLERS = {
    "map": None,
    "foreach": None,
    "reduce": 2,
    "sort-by": 2,
    "filter": 1,
    "n-values": 1,
    "table:group-items": 1,
    "rnd:weighted-one-of-list": 1,
    "rnd:weighted-n-of-list": 1,
    "rnd:weighted-n-of-list-with-repeats": 1,
    "__apply": None,
    "__apply-result": None,
}


def widen_concise(call: Call, dialect: int) -> None:
    """A bare primitive with repeatable inputs, as in `(map word a b c)`, gets all that are passed."""
    for arg in call.args:
        if not isinstance(arg, Lambda) or arg.source.startswith("["):
            continue
        inner = arg.body.body[0] if isinstance(arg.body, Block) else arg.body
        if not isinstance(inner, Call) or not any(
            t & Type.REPEATABLE for t in syntax_of(inner.name, dialect).right
        ):
            continue
        count = CALLERS[call.name] or len(call.args) - 1
        if call.name.startswith("__apply"):
            passed = call.args[1]
            if not (isinstance(passed, Const) and isinstance(passed.value, tuple)):
                raise UnsupportedError(
                    f"{call.name} of a bare {inner.name} needs a literal list.", call.place
                )
            count = len(passed.value)
        arg.inputs += [Local(f"_{number}") for number in range(len(arg.inputs), count)]
        inner.args = [LocalRef(arg.place, local) for local in arg.inputs]


def alternate_branches(call: Call) -> None:
    """Leave `ifelse` and `ifelse-value` with a block after each condition, and perhaps one more block."""
    for index, arg in enumerate(call.args):
        wants_block = bool(index % 2) or index == len(call.args) - 1
        if wants_block == isinstance(arg, Block | ReporterBlock):
            continue
        if call.name == "ifelse":
            wanted, got = ("a command block", "a TRUE/FALSE") if wants_block else ("a reporter", "a block")
            raise CompileError(f"{call.display} expected {wanted} here but got {got}.", arg.place)
        call.args[index] = arg.body if isinstance(arg, ReporterBlock) else ReporterBlock(arg.place, arg)


def unpack(targets: list[Target], value: Node, keyword: str) -> list[Node]:
    """`let [a b] value` or `set [a b] value`: check the list's length, then assign item by item."""
    place, values = value.place, Local("values to unpack")

    def call(name: str, *args: Node | str | float | Local) -> Call:
        nodes = [
            arg
            if isinstance(arg, Node)
            else LocalRef(place, arg)
            if isinstance(arg, Local)
            else Const(place, arg)
            for arg in args
        ]
        return Call(place, name, nodes, display=keyword)

    text = (
        f"The list of values for {keyword} must be at least as long as the list of names.  "
        f"We need {len(targets)} value(s) but only got "
    )
    message = call("word", text, call("length", values), " from the list ", values, ".")
    # `fput` refuses a string, which `length` alone would take.
    too_short = call("<=", call("length", call("fput", 0.0, values)), float(len(targets)))
    commands: list[Node] = [
        Let(place, values, value),
        call("if", too_short, Block(place, [call("error", message)])),
    ]
    for index, target in enumerate(targets):
        item = call("item", float(index), values)
        if isinstance(target, list):
            commands += unpack(target, item, keyword)
        else:
            commands.append(
                Let(place, target, item) if isinstance(target, Local) else Set(place, target, item)
            )
    return commands
