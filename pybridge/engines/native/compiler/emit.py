"""Turns procedures into a unit of IR, node by node."""

from pybridge.engines.native.compiler import procedures, variables
from pybridge.engines.native.compiler.analysis import Locals
from pybridge.engines.native.compiler.body import Body
from pybridge.engines.native.compiler.calls import call_primitive
from pybridge.engines.native.compiler.forms import FORMS
from pybridge.engines.native.compiler.rewrites import rewrite
from pybridge.engines.native.compiler.unit import Context, Unit, agent_tags
from pybridge.engines.native.kernel.api import Tag
from pybridge.engines.native.kernel.builder import NONE, NOTHING, Operand, literal
from pybridge.language.tree import (
    Block,
    Call,
    Const,
    Lambda,
    Let,
    LocalRef,
    Node,
    Procedure,
    ProcedureCall,
    Set,
    Variable,
)

ENTRY = "entry.point"
# Their blocks run as the same agent, and each command in them sees to the agent's death itself.
_TRANSPARENT = {"if", "ifelse", "while", "loop", "repeat", "foreach"}


def compile_program(context: Context) -> Unit:
    unit = Unit(context, "model")
    for name, procedure in context.program.procedures.items():
        body = Body(unit, Locals(procedure), _emit)
        if name in context.rules:
            procedures.define_entry(body, procedure, context.symbol(name))
        else:
            procedures.define_procedure(body, procedure)
    return unit


def compile_entry(context: Context, procedure: Procedure, is_command_center: bool = False) -> Unit:
    """A unit whose one function, `ENTRY`, runs the procedure."""
    unit = Unit(context, "unit")
    rewrite(procedure)
    procedures.define_entry(Body(unit, Locals(procedure), _emit), procedure, ENTRY, is_command_center)
    return unit


def _emit(body: Body, node: Node) -> Operand:
    if not body.out.current:
        return NOTHING
    result = NONE
    match node:
        case Call():
            result = FORMS.get(node.name, call_primitive)(body, node)
        case Const(value=str() | tuple()):
            result = body.unit.constant(
                body.out, node.value, Tag.STRING if isinstance(node.value, str) else Tag.LIST
            )
        case Const(value=float() | bool() | None as value):
            result = literal(value)
        case LocalRef() | Variable():
            result = variables.get(body, node)
        case ProcedureCall():
            result = procedures.call_procedure(body, node)
        case Lambda():
            result = procedures.make_closure(body, node)
        case Let():
            body.bind(node, node.local, body.value(node.value))
        case Set():
            variables.assign(body, node)
        case Block():
            _commands(body, node)
    return result if body.out.current else NOTHING


def _commands(body: Body, block: Block) -> None:
    for index, command in enumerate(block.body):
        if block.steps:
            body.require_agent(command, agent_tags(block.steps[index]))
        body.value(command)
        if isinstance(command, Call) and command.name == "die":
            body.scope.die(command)
        elif _can_end_its_agent(command) and body.context.knowledge.may_kill(command):
            procedures.end_if_dead(body, command)


def _can_end_its_agent(command: Node) -> bool:
    return isinstance(command, ProcedureCall) or (
        isinstance(command, Call) and command.name not in _TRANSPARENT
    )
