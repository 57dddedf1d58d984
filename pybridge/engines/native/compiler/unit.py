"""One piece of IR in the making, and what all the pieces of one model share."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from pybridge.engines.native.compiler.analysis import Knowledge
from pybridge.engines.native.compiler.layout import Layout
from pybridge.engines.native.compiler.rewrites import rewrite
from pybridge.engines.native.kernel.api import Tag
from pybridge.engines.native.kernel.builder import Builder, Module, Operand
from pybridge.engines.native.kernel.types import ANY, INT, ArrayOf, Tags, Type, narrowest
from pybridge.engines.native.sites import Sites
from pybridge.language.model import Model
from pybridge.language.tree import Program

PROCEDURE = "procedure."
# The observer is `nobody` in compiled code.
KINDS = {"O": Tag.NOBODY, "T": Tag.TURTLE, "P": Tag.PATCH, "L": Tag.LINK}


def agent_tags(agents: str) -> Tags:
    """From NetLogo's notation, such as "-TP-"."""
    return frozenset(KINDS[initial] for initial in agents if initial in KINDS)


@dataclass(frozen=True, slots=True)
class BreedNamed:
    """A constant that stands for a breed's agentset."""

    plural: str


class Context:
    """A loaded program. Its procedures are rewritten in place."""

    def __init__(self, model: Model, program: Program, replaceable: Sequence[str], sites: Sites) -> None:
        for procedure in program.procedures.values():
            rewrite(procedure)
        self.program = program
        self.controls = model.controls
        self.layout = Layout(program)
        self.rules = {name: index for index, name in enumerate(dict.fromkeys(replaceable))}
        self.knowledge = Knowledge(program, self.rules)
        self.sites = sites
        self._numbers = {name: number for number, name in enumerate(program.procedures)}

    def symbol(self, name: str) -> str:
        """Numbered, because a user's name may hold any character."""
        return f"{PROCEDURE}{self._numbers[name]}"

    def signature(self, name: str) -> tuple[Type, Type]:
        """The types of a procedure's agent and of its result. A command gives `FINISHED` or `STOPPED`."""
        procedure = self.program.procedures[name]
        result = narrowest(self.knowledge.result_of(name)) if procedure.reports else INT
        return narrowest(agent_tags(procedure.agents)), result

    def header(self, name: str) -> str:
        agent, result = self.signature(name)
        inputs = "".join(f", i64 %in.{index}" for index in range(len(self.program.procedures[name].inputs)))
        return f"{result.ir} @{self.symbol(name)}({agent.ir} %me, i64 %caller{inputs}) nounwind"


class Unit:
    """Strings, lists and breeds are not in the IR, but in a table that Python fills once it is linked."""

    def __init__(self, context: Context, name: str) -> None:
        self.context = context
        self.module = Module()
        self.table_symbol = f"{name}.constants"
        self.module.symbols[self.table_symbol] = f"@{self.table_symbol} = global ptr null"
        self.constants: list[object] = []
        self._indexes: dict[Hashable, int] = {}
        self._closures = 0

    def closure_symbol(self) -> str:
        self._closures += 1
        return f"closure.{self._closures}"

    def table(self, out: Builder) -> Operand:
        return out.op(ArrayOf(ANY), f"load ptr, ptr @{self.table_symbol}, !invariant.load !{{}}")

    def constant(self, out: Builder, value: object, tag: Tag) -> Operand:
        # The text tells [1] from [true] and [0] from [-0], which Python takes to be equal.
        index = self._indexes.setdefault(repr(value), len(self.constants))
        if index == len(self.constants):
            self.constants.append(value)
        boxed = out.op(ANY, f"load i64, ptr {out.offset(self.table(out).ir, index)}, !invariant.load !{{}}")
        return out.assume(boxed, frozenset({tag}))
