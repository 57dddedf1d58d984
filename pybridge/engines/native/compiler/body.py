"""The state of the function being written: who runs the code, its locals, and its ways out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from pybridge.engines.native.compiler.analysis import Locals
from pybridge.engines.native.compiler.unit import Unit, agent_tags
from pybridge.engines.native.host.text import mask_of
from pybridge.engines.native.kernel.api import Tag
from pybridge.engines.native.kernel.builder import Builder, Operand, literal
from pybridge.engines.native.kernel.expressions import Argument, Location
from pybridge.engines.native.kernel.statements import call
from pybridge.engines.native.kernel.types import ANY, INT, Tags, Type, narrowest, tags_of
from pybridge.engines.native.runtime import asking, closures, complaints, control, numbers
from pybridge.language.tree import Call, Local, Node, ProcedureCall, Variable

AGENTS = agent_tags("-TPL")
ANYONE = agent_tags("OTPL")


@dataclass(frozen=True, slots=True)
class Scope:
    """Each way out emits a jump, a return or an error."""

    me: Operand
    caller: Operand
    stop: Callable[[Node], object]
    leave_procedure: Callable[[Node], object]
    """What `stop` does in an anonymous command that is run here."""
    report: Callable[[Node, Operand], object]
    die: Callable[[Node], object]
    in_lambda: bool = False
    is_command_center: bool = False


class Body:
    scope: Scope

    def __init__(self, unit: Unit, usage: Locals, emit: Callable[["Body", Node], Operand]) -> None:
        self.unit = unit
        self.context = unit.context
        self.usage = usage
        self.emit = emit
        self.out = Builder(unit.module)
        self.locals: dict[Local, Operand | Location] = {}

    def value(self, node: Node) -> Operand:
        return self.emit(self, node)

    def call(self, node: Node, function: Callable[..., Any], *arguments: Argument) -> Operand:
        """Call the runtime on behalf of `node`, whose place and name its errors then give."""
        named = isinstance(node, Variable | ProcedureCall)
        name = node.display if isinstance(node, Call) else node.name.upper() if named else ""  # type: ignore[attr-defined]
        return call(self.out, str(self.context.sites.encode(node.place, name)), function, arguments)

    def text(self, text: str) -> Operand:
        return self.unit.constant(self.out, text, Tag.STRING)

    def fail(self, node: Node, message: str) -> None:
        self.call(node, control.error, self.text(message))

    @contextmanager
    def within(self, **changes: Any) -> Iterator[None]:
        """A nested scope. What is learnt in it of the agent's kind does not outlast it."""
        outer = self.scope
        self.scope = replace(outer, **changes)
        yield
        self.scope = outer

    def narrow(
        self, node: Node, value: Operand, tags: Tags, complaint: Callable[..., Any], mask: int
    ) -> Operand:
        if tags_of(value.type) <= tags:
            return value
        with self.out.when(self.out.has_tag(value, tags), holds=False):
            self.call(node, complaint, literal(mask), value)
        return self.out.assume(value, tags)

    def expect(self, node: Node, value: Operand, kind: Type) -> Operand:
        """An input of the primitive at `node`, checked as NetLogo checks it."""
        tags = tags_of(kind)
        in_extension = isinstance(node, Call) and ":" in node.name
        complaint = complaints.wrong_for_extension if in_extension else complaints.wrong_type
        value = self.narrow(node, value, tags, complaint, mask_of(tags))
        if kind == INT and value.type != INT:
            return self.call(node, numbers.java_int, value)
        if tags <= AGENTS:
            self.call(node, asking.alive, value)
        return value

    def require_agent(self, node: Node, tags: Tags) -> Operand:
        """The running agent, which must be of one of these kinds from here on."""
        me = self.narrow(node, self.scope.me, tags, complaints.wrong_agent, mask_of(tags))
        if me is not self.scope.me:
            self.scope = replace(self.scope, me=me)
        return me

    def bind(self, node: Node, local: Local, value: Operand) -> None:
        """A local that is never set is just its value. One that is set and captured lives on the heap."""
        if local not in self.usage.assigned:
            self.locals[local] = value
        elif local in self.usage.captured:
            self.locals[local] = Location(self.call(node, closures.new_cell, value).ir, ANY, "element")
        else:
            tags = tags_of(value.type).union(*map(self.context.knowledge.tags, self.usage.assigned[local]))
            slot = self.locals[local] = Location(self.out.slot("i64"), narrowest(tags))
            self.out.store(slot.pointer, slot.type, value)
