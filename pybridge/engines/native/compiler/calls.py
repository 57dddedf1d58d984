"""Calls a primitive's function: checks its inputs, and hands it blocks to expand in its loops."""

from collections.abc import Sequence

from pybridge.engines.native.compiler import procedures
from pybridge.engines.native.compiler.analysis import implementation
from pybridge.engines.native.compiler.body import ANYONE, Body
from pybridge.engines.native.compiler.unit import BreedNamed, agent_tags
from pybridge.engines.native.compiler.variables import peek, slot_of
from pybridge.engines.native.host.text import mask_of
from pybridge.engines.native.kernel.api import Tag
from pybridge.engines.native.kernel.builder import NONE, NOTHING, Operand, literal
from pybridge.engines.native.kernel.expressions import Argument, Macro
from pybridge.engines.native.kernel.functions import describe
from pybridge.engines.native.kernel.types import Expanded, Pointer, Tags, Type, tags_of
from pybridge.engines.native.primitives import FIXED_INPUTS, supplied_inputs
from pybridge.engines.native.records import Breed, Command, Reporter
from pybridge.engines.native.runtime import closures, complaints, control
from pybridge.language.agent_kinds import READERS
from pybridge.language.primitives import Type as Syntactic
from pybridge.language.primitives import all_primitives
from pybridge.language.tree import Block, Call, Lambda, LocalRef, Node, ReporterBlock, Variable

# They keep nothing of the list that is their last input, but perhaps an item.
_ONLY_LOOK = {"item", "first", "last", "length", "empty?", "one-of", "sum", "mean", "min", "max"}
_ONE_OR_MANY = {
    Tag.TURTLE: Syntactic.TURTLE | Syntactic.TURTLES,
    Tag.PATCH: Syntactic.PATCH | Syntactic.PATCHES,
    Tag.LINK: Syntactic.LINK | Syntactic.LINKS,
}


def call_primitive(body: Body, node: Call) -> Operand:
    python, kinds = implementation(node)
    function = describe(python)
    syntax = all_primitives(body.context.program.dialect).get(node.name)
    if syntax:
        body.require_agent(node, agent_tags(syntax.agents))
    given: dict[int, Argument] = {}
    for index in function.traits.get("order", range(len(kinds))):
        if node.name.startswith("sum/of/") or (
            syntax and syntax.input_types(len(kinds))[index] & Syntactic.VARIABLE
        ):
            given[index] = slot_of(body, node.args[index])
        else:
            runners = syntax.block_agents if syntax else None
            given[index] = _argument(body, node, node.args[index], kinds[index], runners)
        if index == 0 and "first check" in function.traits:
            body.call(node, function.traits["first check"], given[0])
    supplied = supplied_inputs(node.name)
    context = [_context(body, node, name, kind) for name, kind in function.inputs.items() if name in supplied]
    return body.call(node, python, *context, *(given[index] for index in range(len(kinds))))


def _context(body: Body, node: Call, name: str, kind: Type) -> Operand:
    if name in FIXED_INPUTS[node.name]:
        return literal(FIXED_INPUTS[node.name][name])
    if name == "me":
        return body.require_agent(node, tags_of(kind))
    if name == "caller":
        return body.scope.caller
    if node.breed is None:
        return NONE
    return Operand(Pointer(Breed), body.unit.constant(body.out, BreedNamed(node.breed), Tag.AGENTSET).ir)


def _argument(body: Body, call: Call, node: Node, kind: Type, runners: str | None) -> Argument:
    if not isinstance(kind, Expanded):
        only_looks = call.name in _ONLY_LOOK and node is call.args[-1]
        value = peek(body, node) if only_looks and isinstance(node, LocalRef | Variable) else body.value(node)
        if wanted := _wanted_in_message(call):
            value = body.narrow(call, value, tags_of(kind), complaints.wrong_type, int(wanted))
        return body.expect(call, value, kind)
    if isinstance(node, Block | ReporterBlock):
        return _as_agent(body, node, runners, _owners(call))
    if isinstance(node, Lambda):
        return _in_place(body, call, node)
    if call.name == "foreach":
        command = body.expect(call, body.value(node), Pointer(Command))
        return lambda inputs: procedures.run_command(body, call, command, inputs)
    reporter = body.expect(call, body.value(node), Pointer(Reporter))
    return lambda inputs: procedures.call_closure(body, call, reporter, inputs)


def _owners(call: Call) -> Tags | None:
    """For `[variable] of`, which has messages of its own: the agents that can read the variable."""
    match call:
        case Call(name="of", args=[ReporterBlock(body=Variable(scope=scope)), _]) if scope != "observer":
            return agent_tags(READERS[scope])
    return None


def _wanted_in_message(call: Call) -> Syntactic:
    """Where NetLogo's message asks for other kinds of agent than the primitive lets in."""
    if call.name.endswith("link-neighbor?"):
        return Syntactic.AGENT
    on_breed = call.name == "turtles-on" and call.breed
    wanted = Syntactic.VOID
    for tag in (Tag.TURTLE, Tag.PATCH) if on_breed else _owners(call) or ():
        wanted |= _ONE_OR_MANY[tag]
    return wanted


def _poll_if_long(body: Body, node: Node) -> None:
    if body.context.knowledge.may_take_long(node):
        body.call(node, control.poll)


def _as_agent(body: Body, block: Block | ReporterBlock, runners: str | None, owners: Tags | None) -> Macro:
    def expand(inputs: Sequence[Operand]) -> Operand:
        out, outer, done = body.out, body.scope, body.out.block()
        agent = out.assume(inputs[0], agent_tags(runners or "") or ANYONE)
        if owners:
            agent = body.narrow(block, agent, owners, complaints.cannot_read, mask_of(owners))
        _poll_if_long(body, block)
        with body.within(
            me=agent,
            caller=outer.me,
            # In an anonymous command, NetLogo's `stop` leaves the procedure even from inside `ask`.
            stop=outer.leave_procedure if outer.in_lambda else lambda _: out.jump(done),
            leave_procedure=outer.leave_procedure if outer.in_lambda else procedures.refuse_stop(body),
            report=procedures.refuse_report(body),
            die=lambda _: out.jump(done),
            is_command_center=False,
        ):
            if isinstance(block, ReporterBlock):
                body.require_agent(block, agent_tags(block.agents))
                return body.value(block.body)
            body.value(block)
        out.start(done)
        return NONE

    return expand


def _in_place(body: Body, call: Call, anonymous: Lambda) -> Macro:
    def expand(inputs: Sequence[Operand]) -> Operand:
        if len(inputs) < len(anonymous.inputs):
            body.call(call, closures.missing_inputs, literal(len(anonymous.inputs)), literal(len(inputs)))
        if not body.out.current:
            return NOTHING
        _poll_if_long(body, anonymous)
        with body.within(stop=body.scope.leave_procedure, in_lambda=True):
            body.require_agent(call, agent_tags(anonymous.agents))
            for local, value in zip(anonymous.inputs, inputs, strict=False):
                body.bind(anonymous, local, value)
            return body.value(anonymous.body)

    return expand
