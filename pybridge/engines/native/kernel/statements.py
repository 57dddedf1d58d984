"""Translates statements and calls. An inline function or a generator is expanded where it is used."""

import ast
from collections.abc import Callable, Sequence
from typing import Any, cast

from pybridge.engines.native.kernel import operators
from pybridge.engines.native.kernel.api import HOOKS
from pybridge.engines.native.kernel.builder import NONE, NOTHING, Block, Builder, Join, Operand, literal
from pybridge.engines.native.kernel.expressions import (
    Argument,
    Expressions,
    Location,
    element_of,
    field_of,
    merged,
    pack,
    read,
    string_literal,
)
from pybridge.engines.native.kernel.functions import Function, assigned_names, describe
from pybridge.engines.native.kernel.types import (
    ANY,
    FLOAT,
    INT,
    NEVER,
    VOID,
    Boxed,
    Expanded,
    Type,
    resolve,
    tags_of,
)


def call(out: Builder, site: str, python: Callable[..., Any], arguments: Sequence[Argument]) -> Operand:
    """Emit a call of a runtime function, on behalf of the NetLogo code at `site`."""
    if not out.current:
        return NOTHING
    function = describe(python)
    if "inline" in function.traits:
        return Frame(out, function, site).expand(arguments)
    operands = cast(Sequence[Operand], arguments)
    if "host" in function.traits:
        inputs = [string_literal(out, function.symbol), literal(len(operands)), pack(out, operands)]
        result = out.assume(call(out, site, HOOKS["call_host"], inputs), tags_of(function.result))
        if function.result == NEVER:
            out.terminate("unreachable")
        return operators.to_int(out, result) if function.result == INT else result
    pairs = zip(function.inputs.items(), operands, strict=True)
    if "intrinsic" in function.traits:
        template, declaration = function.traits["intrinsic"]
        out.module.symbols[function.symbol] = declaration
        # An input annotated `object` is passed as it is.
        named = {name: value if kind == ANY else out.convert(value, kind) for (name, kind), value in pairs}
        instruction = template.format(**named)
    else:
        out.module.symbols.setdefault(function.symbol, f"declare {function.header}")
        passed = [f"i64 {site}", *(str(out.convert(value, kind)) for (_, kind), value in pairs)]
        instruction = f"call {function.result_ir} @{function.symbol}({', '.join(passed)})"
    if function.result_ir != "void":
        return out.op(function.result, instruction)
    out.do(instruction)
    if function.result == NEVER:
        out.terminate("unreachable")
    return NONE


class Frame(Expressions):
    """One expansion of one function."""

    def __init__(self, out: Builder, function: Function, site: str) -> None:
        super().__init__(out, function, site)
        self._result = Join(out)
        self._loops: list[tuple[Block, Block]] = []
        self._on_yield: Callable[[Operand], None] | None = None

    def call(self, python: Callable[..., Any], arguments: Sequence[Argument]) -> Operand:
        if python is HOOKS["current_site"]:
            return Operand(INT, self.site)
        return call(self.out, self.site, python, arguments)

    def expand(self, arguments: Sequence[Argument]) -> Operand:
        inputs = list(self.function.inputs.items())
        if self.function.variadic:
            name, kind = inputs.pop()
            rest = cast(Sequence[Operand], arguments[len(inputs) :])
            self.names[name] = tuple(self._as_declared(value, kind) for value in rest)
            arguments = arguments[: len(inputs)]
        for (name, kind), argument in zip(inputs, arguments, strict=True):
            if isinstance(argument, Operand):
                self._bind(name, argument, kind)
            else:
                self.names[name] = argument
        self._run(self.function.tree.body)
        if self.function.result != VOID and not isinstance(self.function.result, Expanded):
            self.out.terminate("unreachable")
        self._result.add()
        return self._result.close()

    def _as_declared(self, value: Operand, kind: Type) -> Operand:
        """Convert the value, but keep what is known of it where any of several tags would do."""
        if isinstance(kind, Boxed) and tags_of(value.type) <= kind.tags:
            return self.out.convert(value, FLOAT) if value.type == INT else value
        return self.out.convert(value, kind)

    def _bind(self, name: str, value: Operand, declared: Type | None = None) -> None:
        self.facts.pop(name, None)
        if self.function.assignments[name] == 1:
            self.names[name] = self._as_declared(value, declared) if declared else value
            return
        slot = self.names.get(name)
        if not isinstance(slot, Location):
            kind = declared or value.type
            slot = self.names[name] = Location(self.out.slot("i64"), kind)
        self.out.store(slot.pointer, slot.type, value)
        if isinstance(slot.type, Boxed):
            self.facts[name] = tags_of(value.type)

    def _assign(self, target: ast.expr, value: Operand) -> None:
        if isinstance(target, ast.Name):
            self._bind(target.id, value)
        else:
            location = self.location(target)
            self.out.store(location.pointer, location.type, value, location.alias)

    def _run(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            if not self.out.current:
                return
            try:
                getattr(self, f"_{type(statement).__name__}")(statement)
            except (TypeError, KeyError, ValueError, AttributeError) as error:
                error.add_note(f"while translating {self.function.symbol}, line {statement.lineno}")
                raise

    def _Pass(self, node: ast.Pass) -> None:
        pass

    def _Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Yield) and node.value.value and self._on_yield:
            self._on_yield(self.value(node.value.value))
        elif not isinstance(node.value, ast.Constant):
            self.value(node.value)

    def _Assign(self, node: ast.Assign) -> None:
        if isinstance(node.value, ast.Tuple):
            values = [self.value(element) for element in node.value.elts]
            for target, value in zip(cast(ast.Tuple, node.targets[0]).elts, values, strict=True):
                self._assign(target, value)
        else:
            value = self.value(node.value)
            for target in node.targets if self.out.current else ():
                self._assign(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        declared = resolve(self.python_value(node.annotation))
        self._bind(cast(ast.Name, node.target).id, self.value(cast(ast.expr, node.value)), declared)

    def _AugAssign(self, node: ast.AugAssign) -> None:
        self._assign(node.target, self.value(ast.BinOp(node.target, node.op, node.value)))

    def _Return(self, node: ast.Return) -> None:
        self._result.add(
            self._as_declared(self.value(node.value), self.function.result) if node.value else NONE
        )

    def _Raise(self, node: ast.Raise) -> None:
        """`raise error(...)`: a function that is annotated to give an Exception never comes back."""
        self.value(cast(ast.expr, node.exc))
        self.out.terminate("unreachable")

    def _If(self, node: ast.If) -> None:
        blocks, after, outcomes = (self.out.block(), self.out.block()), Join(self.out), []
        for block, facts, body in zip(
            blocks, self.test(node.test, *blocks), (node.body, node.orelse), strict=True
        ):
            self.out.start(block)
            self.facts = dict(facts)
            self._run(body)
            if self.out.current:
                outcomes.append(self.facts)
            after.add()
        self.facts = merged(outcomes) if outcomes else {}
        after.close()

    def _Break(self, node: ast.Break) -> None:
        self.out.jump(self._loops[-1][1])

    def _Continue(self, node: ast.Continue) -> None:
        self.out.jump(self._loops[-1][0])

    def _forget(self, loop: ast.stmt) -> None:
        """Drop what is known of the names that a loop changes."""
        self.facts = {name: tags for name, tags in self.facts.items() if name not in assigned_names(loop)}

    def _iteration(self, body: Sequence[ast.stmt], after: Block) -> None:
        onward = self.out.block()
        self._loops.append((onward, after))
        self._run(body)
        self._loops.pop()
        self.out.start(onward)

    def _While(self, node: ast.While) -> None:
        body, after = self.out.block(), self.out.block()
        self._forget(node)
        before = dict(self.facts)
        head = self.out.start_loop()
        self.facts = self.test(node.test, body, after)[0]
        self.out.start(body)
        self._iteration(node.body, after)
        self.out.jump(head)
        self.out.start(after)
        self.facts = before

    def _For(self, node: ast.For) -> None:
        out, after = self.out, self.out.block()

        def visit(value: Operand) -> None:
            self._forget(node)
            before = dict(self.facts)
            # The loop's name is its own, so that other loops can use it for another type.
            name = cast(ast.Name, node.target).id
            if any(name in assigned_names(statement) for statement in node.body):
                self.names.pop(name, None)
                self._bind(name, value)
            else:
                self.names[name] = value
            self._iteration(node.body, after)
            self.facts = before

        source = node.iter
        target = self.python_value(source.func) if isinstance(source, ast.Call) else None
        if isinstance(source, ast.Name) and isinstance(several := self.names.get(source.id), tuple):
            for value in several:
                visit(value)
        elif isinstance(source, ast.Call) and target is range:
            bounds = [out.convert(self.value(bound), INT) for bound in source.args[:2]]
            step = self.python_value(source.args[2]) if len(source.args) == 3 else 1
            count(out, bounds[0] if len(bounds) == 2 else literal(0), bounds[-1], step, visit)
        elif (
            isinstance(source, ast.Call)
            and target is not cast
            and isinstance(describe(target).result, Expanded)
        ):
            generator = Frame(out, describe(target), self.site)
            generator._on_yield = visit
            generator.expand(self.arguments(source.args))
        else:
            sequence = self.value(source)
            items, size = (read(out, field_of(out, sequence, name)) for name in ("items", "count"))
            count(out, literal(0), size, 1, lambda index: visit(read(out, element_of(out, items, index))))
        out.start(after)


def count(out: Builder, start: Operand, stop: Operand, step: int, visit: Callable[[Operand], None]) -> None:
    """Emit a loop over `range(start, stop, step)`."""
    counter, body, after = out.slot("i64"), out.block(), out.block()
    out.store(counter, INT, start)
    head = out.start_loop()
    index = out.load(counter, INT)
    out.branch(operators.compare(out, ast.Lt() if step > 0 else ast.Gt(), index, stop), body, after)
    out.start(body)
    visit(index)
    out.store(counter, INT, out.op(INT, f"add nsw {index}, {step}"))
    out.jump(head)
    out.start(after)
