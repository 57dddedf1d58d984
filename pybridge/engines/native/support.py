"""Which primitives the native engine runs, read from its own tables."""

from enum import Enum

from pybridge.engines.native import library  # noqa: F401  (importing it registers every primitive)
from pybridge.engines.native.compiler.analysis import walk
from pybridge.engines.native.compiler.forms import FORMS
from pybridge.engines.native.kernel.api import TRAITS
from pybridge.engines.native.primitives import PRIMITIVES, refusal
from pybridge.errors import UnsupportedError
from pybridge.language.primitives import all_primitives
from pybridge.language.tree import Call, Const, ProcedureCall, Program


class Support(Enum):
    RUNS = "Runs"
    REFUSED_AT_LOAD = "Refused when the model loads"
    REFUSED_WHEN_REACHED = "Refused when reached"


def support_for(name: str) -> Support:
    # The parser and `rewrites` turn these three into other nodes.
    if name in FORMS or name in ("let", "set", "every"):
        return Support.RUNS
    if name not in PRIMITIVES:
        return Support.REFUSED_AT_LOAD
    refused = "refused when reached" in TRAITS.get(PRIMITIVES[name][0], {})
    return Support.REFUSED_WHEN_REACHED if refused else Support.RUNS


def support() -> dict[str, Support]:
    """For every primitive of NetLogo 6.4 and 7.0 that the parser knows."""
    names = {syntax.name for dialect in (6, 7) for syntax in all_primitives(dialect).values()}
    return {name: support_for(name) for name in names}


def foreseen_refusal(program: Program) -> UnsupportedError | None:
    """The first primitive that is refused when reached, if `setup` or `go` may reach one.

    One that only another button leads to, such as a button that exports the world, is no obstacle to a run.
    """
    usual = ["setup", "go"]
    waiting = usual if all(name in program.procedures for name in usual) else list(program.procedures)
    for name in waiting:
        for node in walk(program.procedures[name]):
            if isinstance(node, ProcedureCall) and node.name not in waiting:
                waiting.append(node.name)
            elif isinstance(node, Call) and _may_refuse(node):
                return refusal(node.name, node.place)
    return None


def _may_refuse(call: Call) -> bool:
    if call.name in ("import-pcolors", "import-pcolors-rgb"):
        return not (isinstance(file := call.args[0], Const) and str(file.value).lower().endswith(".png"))
    return support_for(call.name) is Support.REFUSED_WHEN_REACHED
