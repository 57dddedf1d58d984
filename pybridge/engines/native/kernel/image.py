"""Translates whole modules of the runtime, each to the IR of one object file."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from types import ModuleType

from pybridge.engines.native.kernel import operators
from pybridge.engines.native.kernel.api import TRAITS, static_offset
from pybridge.engines.native.kernel.builder import Builder, Module, Operand
from pybridge.engines.native.kernel.functions import (
    CLOSURE_INPUTS,
    Function,
    describe,
    string_symbol,
    template_of,
)
from pybridge.engines.native.kernel.statements import Frame, call
from pybridge.engines.native.kernel.types import ANY, INT, Pointer, tags_of


def translate(modules: Iterable[ModuleType]) -> Iterator[str]:
    """The IR of each module, and last that of the data which they share."""
    strings = {describe(python).symbol for python, traits in TRAITS.items() if "host" in traits}
    for source in modules:
        module = Module()
        for python in vars(source).values():
            if inspect.isfunction(python) and python.__module__ == source.__name__:
                function = describe(python)
                if function.traits.keys() & {"host", "intrinsic"}:
                    continue
                strings.update(_strings_in(function))
                if "inline" not in function.traits:
                    _define(module, function)
                if "export" in function.traits:
                    _define_export(module, function)
        yield str(module)
    state = f"@state = global [{static_offset()} x i64] zeroinitializer, align 64"
    yield "\n".join([state, *map(_string_definition, sorted(strings))])


def _define(module: Module, function: Function) -> None:
    out = Builder(module)
    inputs = [Operand(kind, f"%in.{name}") for name, kind in function.inputs.items()]
    result = Frame(out, function, "%site").expand(inputs)
    out.terminate(
        "ret void" if function.result_ir == "void" else f"ret {out.convert(result, function.result)}"
    )
    out.finish(function.symbol, function.header)


def _define_export(module: Module, function: Function) -> None:
    out, arguments = Builder(module), []
    for index, kind in enumerate(function.inputs.values()):
        value = out.assume(out.load(out.offset("%inputs", index), ANY), tags_of(kind))
        if isinstance(kind, Pointer):
            value = Operand(kind, value.ir)
        arguments.append(operators.to_int(out, value) if kind == INT else value)
    out.terminate(f"ret {out.convert(call(out, '0', function.python, arguments), ANY)}")
    out.finish(f"export.{function.symbol}", f"i64 @export.{function.symbol}({CLOSURE_INPUTS}) nounwind")


def _strings_in(function: Function) -> Iterator[str]:
    """Strings live in the runtime, since a value may outlive the rule that an inline function made it in."""
    for node in ast.walk(function.tree):
        if isinstance(node, ast.JoinedStr):
            yield template_of(node)
        elif isinstance(node, ast.Name) and isinstance(named := function.namespace.get(node.id), str):
            yield named
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _string_definition(text: str) -> str:
    data = text.encode("utf-16-le")
    escaped = "".join(f"\\{byte:02X}" for byte in data)
    kind = f"[{len(data)} x i8]"
    fields = f'i64 {len(data) // 2}, {kind} c"{escaped}"'
    return f"@{string_symbol(text)} = constant {{i64, {kind}}} {{{fields}}}, align 8"
