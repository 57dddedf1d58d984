"""Writes whole functions, and calls them: named procedures, closures, and code given as text."""

from collections.abc import Callable, Sequence

from pybridge.engines.native.compiler.analysis import locals_read
from pybridge.engines.native.compiler.body import ANYONE, Body, Scope
from pybridge.engines.native.compiler.unit import agent_tags
from pybridge.engines.native.kernel.builder import NONE, NOTHING, Operand, literal
from pybridge.engines.native.kernel.expressions import Location, pack
from pybridge.engines.native.kernel.functions import CLOSURE_INPUTS
from pybridge.engines.native.kernel.types import ANY, BOOL, INT, Boxed, Pointer, Type
from pybridge.engines.native.records import FINISHED, STOPPED, Closure, Code, Command, Reporter
from pybridge.engines.native.runtime import closures, control
from pybridge.language.tree import Block, Lambda, Local, Node, Procedure, ProcedureCall

_SOMEONE = Boxed(ANYONE)
_CLOSURE_AGENTS = Operand(_SOMEONE, "%me"), Operand(_SOMEONE, "%caller")


def define_procedure(body: Body, procedure: Procedure) -> None:
    context = body.context
    agent, result = context.signature(procedure.name)
    body.scope = _procedure_scope(body, procedure, Operand(agent, "%me"), result)
    if procedure.name in context.knowledge.recursive:
        body.call(procedure, control.poll)
    for index, local in enumerate(procedure.inputs):
        body.bind(procedure, local, Operand(ANY, f"%in.{index}"))
    _run_procedure(body, procedure)
    body.out.finish(context.symbol(procedure.name), context.header(procedure.name))


def define_entry(body: Body, procedure: Procedure, symbol: str, is_command_center: bool = False) -> None:
    """A procedure that is called as a closure is, so that Python can run it or put it in another's place."""
    body.scope = _procedure_scope(body, procedure, _CLOSURE_AGENTS[0], ANY if procedure.reports else INT)
    with body.within(is_command_center=is_command_center):
        _enter_closure(body, procedure, procedure.inputs, procedure.agents)
        _run_procedure(body, procedure)
    body.out.finish(symbol, f"i64 @{symbol}({CLOSURE_INPUTS}) nounwind")


def _returning(body: Body, signal: int) -> Callable[[Node], None]:
    return lambda _: body.out.terminate(f"ret i64 {signal}")


def _procedure_scope(body: Body, procedure: Procedure, me: Operand, result: Type) -> Scope:
    out, caller = body.out, _CLOSURE_AGENTS[1]
    if not procedure.reports:
        return Scope(
            me,
            caller,
            stop=_returning(body, STOPPED),
            leave_procedure=_returning(body, STOPPED),
            report=lambda node, _: body.fail(node, "REPORT can only be used inside TO-REPORT."),
            die=_returning(body, FINISHED),
        )

    def cannot_stop(node: Node) -> None:
        body.fail(node, "STOP is not allowed inside TO-REPORT.")

    return Scope(
        me,
        caller,
        stop=cannot_stop,
        leave_procedure=cannot_stop,
        report=lambda _, value: out.terminate(f"ret {out.convert(value, result)}"),
        die=lambda node: body.fail(node, f"the {procedure.name.upper()} procedure failed to report a result"),
    )


def _run_procedure(body: Body, procedure: Procedure) -> None:
    body.value(procedure.body)
    if procedure.reports and body.out.current:
        body.fail(procedure, "Reached end of reporter procedure without REPORT being called.")
    body.out.terminate(f"ret i64 {FINISHED}")


def _enter_closure(body: Body, node: Node, inputs: Sequence[Local], agents: str) -> None:
    body.call(node, control.poll)
    body.require_agent(node, agent_tags(agents))
    for index, local in enumerate(inputs):
        body.bind(node, local, body.out.load(body.out.offset("%inputs", index), ANY))


def make_closure(outer: Body, node: Lambda | Block) -> Operand:
    """An anonymous procedure as a value. A `Block` is that of `carefully`, which `stop` only ends."""
    body, symbol = Body(outer.unit, outer.usage, outer.emit), outer.unit.closure_symbol()
    out, captured = body.out, locals_read(node)
    inputs, source = (node.inputs, node.source) if isinstance(node, Lambda) else ([], "")
    outer.unit.module.symbols[symbol] = ""
    made = outer.call(
        node,
        closures.new_closure,
        Operand(Pointer(Code), f"@{symbol}"),
        outer.unit.table(outer.out),
        literal(len(inputs)),
        outer.text(source),
        literal(len(captured)),
    )
    for slot, local in enumerate(captured, len(Closure.FIELDS)):
        home = outer.locals[local]
        held = Operand(Pointer(Code), home.pointer) if isinstance(home, Location) else home
        if outer.out.current:
            outer.out.store(outer.out.offset(made.ir, slot), held.type, held)
            value = out.load(out.offset("%closure", slot), held.type)
            body.locals[local] = Location(value.ir, ANY, home.alias) if isinstance(home, Location) else value
    if not outer.out.current:
        return NOTHING

    finish = _returning(body, FINISHED)
    if isinstance(node, Lambda):
        stop = _returning(body, STOPPED)
        body.scope = Scope(
            *_CLOSURE_AGENTS,
            stop,
            stop,
            lambda _, value: out.terminate(f"ret {out.convert(value, ANY)}"),
            finish,
            True,
        )
        _enter_closure(body, node, inputs, node.agents)
    else:
        leave = refuse_stop(body)
        stop_block = leave if outer.scope.in_lambda else finish
        body.scope = Scope(*_CLOSURE_AGENTS, stop_block, leave, refuse_report(body), finish)
    code = node.body if isinstance(node, Lambda) else node
    result = body.value(code)
    out.terminate(f"ret i64 {FINISHED}" if isinstance(code, Block) else f"ret {out.convert(result, ANY)}")
    out.finish(symbol, f"internal i64 @{symbol}({CLOSURE_INPUTS}) nounwind")
    return Operand(Pointer(Command if isinstance(code, Block) else Reporter), made.ir)


def refuse_stop(body: Body) -> Callable[[Node], object]:
    """NetLogo has the agent go on with the code of whoever called the procedure."""
    message = "The native engine does not support stop in an anonymous command inside an ask or carefully."
    return lambda node: body.call(node, control.unsupported, body.text(message))


def refuse_report(body: Body) -> Callable[[Node, Operand], None]:
    return lambda node, _: body.fail(node, "REPORT must be immediately inside a TO-REPORT.")


def call_closure(body: Body, node: Node, closure: Operand, inputs: Sequence[Operand]) -> Operand:
    scope, packed = body.scope, pack(body.out, inputs)
    return body.call(
        node, closures.call_closure, closure, scope.me, scope.caller, packed, literal(len(inputs))
    )


def run_command(body: Body, node: Node, closure: Operand, inputs: Sequence[Operand]) -> Operand:
    """A `stop` or `report` in an anonymous command leaves the procedure that runs it."""
    outcome, out = call_closure(body, node, closure, inputs), body.out
    with out.when(out.op(BOOL, f"icmp ne i64 {outcome.ir}, {FINISHED}")):
        with out.when(out.op(BOOL, f"icmp eq i64 {outcome.ir}, {STOPPED}")):
            body.scope.leave_procedure(node)
        body.scope.report(node, outcome)
    end_if_dead(body, node)
    return NONE


def end_if_dead(body: Body, node: Node) -> None:
    with body.out.when(body.call(node, closures.has_died, body.scope.me)):
        body.scope.die(node)


def call_procedure(body: Body, node: ProcedureCall) -> Operand:
    context, out = body.context, body.out
    procedure = context.program.procedures[node.name]
    inputs = [body.value(arg) for arg in node.args]
    if node.name in context.rules:
        rule = body.call(node, closures.rule, literal(context.rules[node.name]))
        result = call_closure(body, node, rule, inputs)
    else:
        agent, kind = context.signature(node.name)
        symbol, me = context.symbol(node.name), body.require_agent(node, agent_tags(procedure.agents))
        out.module.symbols.setdefault(symbol, f"declare {context.header(node.name)}")
        passed = [out.convert(me, agent), *(out.convert(each, ANY) for each in (body.scope.caller, *inputs))]
        result = out.op(kind, f"call {kind.ir} @{symbol}({', '.join(map(str, passed))})")
    if body.scope.is_command_center:
        stopped = literal(False) if procedure.reports else out.op(BOOL, f"icmp eq i64 {result.ir}, {STOPPED}")
        body.call(node, closures.note_stopping, stopped)
    return result
