"""The primitives that decide what runs next, and so cannot be functions of their inputs' values."""

from collections.abc import Callable

from pybridge.engines.native.compiler import procedures, variables
from pybridge.engines.native.compiler.body import Body
from pybridge.engines.native.kernel.api import Tag
from pybridge.engines.native.kernel.builder import FALSE, NONE, TRUE, Join, Operand, literal
from pybridge.engines.native.kernel.statements import count
from pybridge.engines.native.kernel.types import BOOL, FLOAT, Boxed
from pybridge.engines.native.runtime import closures, control, numbers
from pybridge.language.tree import Block, Call, LocalRef, Node, ReporterBlock

_NO_ELSE = (
    "IFELSE-VALUE found no true conditions and no else branch. "
    "If you don't wish to error when no conditions are true, add a final else branch."
)


def _inside(body: Body, node: Node) -> Operand:
    """Code that may not be reached."""
    with body.within():
        return body.value(node.body if isinstance(node, ReporterBlock) else node)


def _condition(body: Body, call: Call, node: Node) -> Operand:
    return body.out.convert(body.expect(call, _inside(body, node), BOOL), BOOL)


def _choose(body: Body, call: Call) -> Operand:
    out, result = body.out, Join(body.out)
    for condition, branch in zip(call.args[::2], call.args[1::2], strict=False):
        with out.when(_condition(body, call, condition)):
            result.add(_inside(body, branch))
    if len(call.args) % 2:
        result.add(_inside(body, call.args[-1]))
    elif call.name == "ifelse-value":
        body.fail(call, _NO_ELSE)
    result.add()
    return result.close()


def _short_circuit(body: Body, call: Call) -> Operand:
    result, every = Join(body.out), call.name == "and"
    with body.out.when(_condition(body, call, call.args[0]), holds=every):
        result.add(_condition(body, call, call.args[1]))
    result.add(FALSE if every else TRUE)
    return result.close()


def _while(body: Body, call: Call) -> Operand:
    head = body.out.start_loop()
    with body.out.when(_condition(body, call, call.args[0]) if call.name == "while" else TRUE):
        body.call(call, control.poll)
        _inside(body, call.args[-1])
        body.out.jump(head)
    return NONE


def _repeat(body: Body, call: Call) -> Operand:
    def once(_: Operand) -> None:
        body.call(call, control.poll)
        _inside(body, call.args[1])

    times = body.call(call, numbers.whole, body.expect(call, body.value(call.args[0]), FLOAT))
    count(body.out, literal(0), times, 1, once)
    return NONE


def _stop(body: Body, call: Call) -> Operand:
    body.scope.stop(call)
    return NONE


def _report(body: Body, call: Call) -> Operand:
    body.scope.report(call, body.value(call.args[0]))
    return NONE


def _carefully(body: Body, call: Call) -> Operand:
    attempt, handler = call.args
    assert isinstance(attempt, Block)
    # In NetLogo 6 an agent is its own `myself` inside `carefully`.
    caller = body.scope.me if body.context.program.dialect < 7 else body.scope.caller
    closure = procedures.make_closure(body, attempt)
    with body.out.when(body.call(call, closures.fails, closure, body.scope.me, caller)):
        _inside(body, handler)
    return NONE


def _run(body: Body, call: Call) -> Operand:
    out, result = body.out, Join(body.out)
    tag = Tag.COMMAND if call.name == "run" else Tag.REPORTER
    code = body.expect(call, body.value(call.args[0]), Boxed(frozenset({Tag.STRING, tag})))
    text, anonymous = frozenset({Tag.STRING}), frozenset({tag})
    with out.when(out.has_tag(code, text)):
        if len(call.args) > 1:
            body.call(call, closures.inputs_after_string)
        context = body.text(" ".join([call.name, *(local.name for local in call.visible)]))
        closure = body.call(call, closures.compiled, out.assume(code, text), context, body.scope.me)
        visible = [variables.get(body, LocalRef(call.place, local)) for local in call.visible]
        outcome = procedures.call_closure(body, call, closure, visible)
        if tag is Tag.COMMAND:
            body.call(call, closures.after_string, outcome)
        result.add(outcome if tag is Tag.REPORTER else NONE)
    with body.within():
        closure, inputs = out.assume(code, anonymous), [body.value(arg) for arg in call.args[1:]]
        run = procedures.call_closure if tag is Tag.REPORTER else procedures.run_command
        result.add(run(body, call, closure, inputs))
    return result.close()


FORMS: dict[str, Callable[[Body, Call], Operand]] = {
    "if": _choose,
    "ifelse": _choose,
    "ifelse-value": _choose,
    "and": _short_circuit,
    "or": _short_circuit,
    "while": _while,
    "loop": _while,
    "repeat": _repeat,
    "stop": _stop,
    "report": _report,
    "carefully": _carefully,
    "run": _run,
    "runresult": _run,
}
