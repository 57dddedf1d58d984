"""Translates expressions. `isinstance` and `is None` narrow a name's type as they do for mypy."""

import ast
import builtins
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

from pybridge.engines.native.kernel import api, operators
from pybridge.engines.native.kernel.api import HOOKS, TAGGED, Record, static_offset
from pybridge.engines.native.kernel.builder import (
    FALSE,
    NOTHING,
    TRUE,
    Block,
    Builder,
    Join,
    Operand,
    literal,
)
from pybridge.engines.native.kernel.functions import Function, string_symbol, template_of
from pybridge.engines.native.kernel.types import (
    ANY,
    FLOAT,
    INT,
    NEVER,
    NOBODY,
    STRING,
    ArrayOf,
    Boxed,
    Pointer,
    Tags,
    Type,
    field,
    resolve,
    tags_of,
)

# Emits a block's or lambda's code in place, given its inputs.
Macro: TypeAlias = Callable[[Sequence[Operand]], Operand]
Argument: TypeAlias = Operand | Macro
Facts: TypeAlias = dict[str, Tags]


@dataclass(frozen=True, slots=True)
class Location:
    """Somewhere in memory that can be read and assigned."""

    pointer: str
    type: Type
    alias: str | None = None


def state_pointer(out: Builder, record: type[Record]) -> Operand:
    out.module.symbols.setdefault("state", "@state = external global i64, align 64")
    return Operand(Pointer(record), out.offset("@state", static_offset(record)))


def string_literal(out: Builder, text: str) -> Operand:
    symbol = string_symbol(text)
    out.module.symbols.setdefault(symbol, f"@{symbol} = external constant i64")
    return Operand(STRING, f"@{symbol}")


def pack(out: Builder, values: Sequence[Operand]) -> Operand:
    array = out.slot(f"[{len(values)} x i64]")
    for index, value in enumerate(values):
        out.store(out.offset(array, index), ANY, value)
    return Operand(ArrayOf(ANY), array)


def field_of(out: Builder, owner: Operand, name: str) -> Location:
    """A field of a record, or of a boxed value whose possible records all inherit that field."""
    if isinstance(owner.type, Pointer):
        records, pointer = [owner.type.record], owner.ir
    else:
        records, pointer = [TAGGED[tag] for tag in tags_of(owner.type)], out.pointer_in(owner)
    found = {field(record, name) for record in records}
    if len(found) != 1:
        raise TypeError(f"{owner.type} does not share a field {name}")
    position, kind, alias = found.pop()
    return Location(out.offset(pointer, position), kind, alias)


def read(out: Builder, location: Location) -> Operand:
    if isinstance(location.type, ArrayOf) and location.type.trailing:
        return Operand(ArrayOf(location.type.element), location.pointer)
    return out.load(location.pointer, location.type, location.alias)


def element_of(out: Builder, array: Operand, index: Operand) -> Location:
    if not isinstance(array.type, ArrayOf):
        array = read(out, field_of(out, array, "items"))
    element = cast(ArrayOf, array.type).element
    alias = "narrow element" if element.ir in ("i8", "i16", "i32") else "element"
    return Location(out.offset(array.ir, out.convert(index, INT).ir, element.ir), element, alias)


class Expressions(ABC):
    def __init__(self, out: Builder, function: Function, site: str) -> None:
        self.out = out
        self.function = function
        self.site = site
        self.names: dict[str, Argument | Location | tuple[Operand, ...]] = {}
        self.facts: Facts = {}

    @abstractmethod
    def call(self, python: Callable[..., Any], arguments: Sequence[Argument]) -> Operand: ...

    def value(self, node: ast.expr) -> Operand:
        if not self.out.current:
            return NOTHING
        result: Operand = getattr(self, f"_{type(node).__name__}")(node)
        return result if self.out.current else NOTHING

    def python_value(self, node: ast.expr) -> Any:
        """What a type, or a name at module level, stands for."""
        match node:
            case ast.Name(id=name):
                return self.function.namespace.get(name, vars(builtins).get(name))
            case ast.Attribute(value=owner, attr=name):
                return getattr(self.python_value(owner), name)
            case ast.Subscript(value=generic, slice=inner):
                return self.python_value(generic)[self.python_value(inner)]
            case ast.BinOp(left=left, right=right):
                return self.python_value(left) | self.python_value(right)
        return ast.literal_eval(node)

    def constant(self, value: Any, name: str = "") -> Operand:
        if isinstance(value, str):
            return string_literal(self.out, value)
        if isinstance(value, Record):
            return state_pointer(self.out, type(value))
        if isinstance(value, tuple):
            kind, symbol = literal(value[0]).type, f"table.{self.function.symbol}.{name}"
            elements = ", ".join(str(literal(element)) for element in value)
            self.out.module.symbols[symbol] = (
                f"@{symbol} = private constant [{len(value)} x {kind.ir}] [{elements}]"
            )
            return Operand(ArrayOf(kind), f"@{symbol}")
        return literal(value)

    def location(self, node: ast.expr) -> Location:
        if isinstance(node, ast.Attribute):
            owner = self.value(node.value)
            return field_of(self.out, owner, node.attr) if self.out.current else Location("poison", NEVER)
        assert isinstance(node, ast.Subscript)
        array, index = self.value(node.value), self.value(node.slice)
        return element_of(self.out, array, index) if self.out.current else Location("poison", NEVER)

    def test(self, node: ast.expr, yes: Block, no: Block) -> tuple[Facts, Facts]:
        """Branch on a condition. Gives what is known of names' tags on each way out."""
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                on_no, on_yes = self.test(operand, no, yes)
                return on_yes, on_no
            case ast.BoolOp(op=operator, values=[*leading, last]):
                every, early = isinstance(operator, ast.And), []
                for part in leading:
                    onward = self.out.block()
                    on_yes, on_no = self.test(part, *((onward, no) if every else (yes, onward)))
                    self.facts = on_yes if every else on_no
                    early.append(on_no if every else on_yes)
                    self.out.start(onward)
                on_yes, on_no = self.test(last, yes, no)
                return (on_yes, merged([*early, on_no])) if every else (merged([*early, on_yes]), on_no)
            case ast.Call(func=ast.Name(id="isinstance"), args=[subject, kind]):
                return self._test_tags(subject, tags_of(resolve(self.python_value(kind))), yes, no)
            case ast.Compare(left=subject, ops=[ast.Is()], comparators=[ast.Constant(value=None)]):
                return self._test_tags(subject, NOBODY.tags, yes, no)
            case ast.Compare(left=subject, ops=[ast.IsNot()], comparators=[ast.Constant(value=None)]):
                on_no, on_yes = self._test_tags(subject, NOBODY.tags, no, yes)
                return on_yes, on_no
        self.out.branch(operators.truth(self.out, self.value(node)), yes, no)
        return dict(self.facts), dict(self.facts)

    def _test_tags(self, subject: ast.expr, tags: Tags, yes: Block, no: Block) -> tuple[Facts, Facts]:
        value = self.value(subject)
        self.out.branch(self.out.has_tag(value, tags), yes, no)
        if not isinstance(subject, ast.Name):
            return dict(self.facts), dict(self.facts)
        possible = tags_of(value.type)
        return self.facts | {subject.id: possible & tags}, self.facts | {subject.id: possible - tags}

    def _choose(self, test: ast.expr, yes: Callable[[], Operand], no: Callable[[], Operand]) -> Operand:
        blocks, result, before = (self.out.block(), self.out.block()), Join(self.out), self.facts
        for block, facts, value in zip(blocks, self.test(test, *blocks), (yes, no), strict=True):
            self.out.start(block)
            self.facts = facts
            result.add(value())
        self.facts = before
        return result.close()

    def _IfExp(self, node: ast.IfExp) -> Operand:
        return self._choose(node.test, lambda: self.value(node.body), lambda: self.value(node.orelse))

    def _BoolOp(self, node: ast.expr) -> Operand:
        return self._choose(node, lambda: TRUE, lambda: FALSE)

    def _Constant(self, node: ast.Constant) -> Operand:
        return self.constant(node.value)

    def _Name(self, node: ast.Name) -> Operand:
        if node.id not in self.names:
            if node.id in self.function.assignments:
                raise TypeError(f"{node.id} has no value here")
            return self.constant(self.function.namespace[node.id], node.id)
        bound = self.names[node.id]
        value = read(self.out, bound) if isinstance(bound, Location) else cast(Operand, bound)
        if isinstance(value.type, Boxed):
            return self.out.assume(value, self.facts.get(node.id, value.type.tags))
        return value

    def _Attribute(self, node: ast.Attribute) -> Operand:
        if isinstance(node.value, ast.Name) and node.value.id not in self.names:
            owner = self.python_value(node.value)
            if not isinstance(owner, Record):
                return self.constant(getattr(owner, node.attr), node.attr)
        return read(self.out, self.location(node))

    def _Subscript(self, node: ast.Subscript) -> Operand:
        if isinstance(node.value, ast.Name) and isinstance(several := self.names.get(node.value.id), tuple):
            return several[int(self.python_value(node.slice))]
        return read(self.out, self.location(node))

    def _BinOp(self, node: ast.BinOp) -> Operand:
        if isinstance(node.op, ast.Pow):
            return literal(self.python_value(node.left) ** self.python_value(node.right))
        return operators.arithmetic(self.out, node.op, self.value(node.left), self.value(node.right))

    def _UnaryOp(self, node: ast.UnaryOp) -> Operand:
        return operators.unary(self.out, node.op, self.value(node.operand))

    def _Compare(self, node: ast.Compare) -> Operand:
        left, result = self.value(node.left), None
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            right = self.value(operand)
            step = operators.compare(self.out, operator, left, right)
            result = operators.arithmetic(self.out, ast.BitAnd(), result, step) if result else step
            left = right
        return cast(Operand, result)

    def _JoinedStr(self, node: ast.JoinedStr) -> Operand:
        fields = [self.value(part.value) for part in node.values if isinstance(part, ast.FormattedValue)]
        return self.call(HOOKS["format_text"], [string_literal(self.out, template_of(node)), *fields])

    def arguments(self, nodes: Sequence[ast.expr]) -> list[Argument]:
        result: list[Argument] = []
        for node in nodes:
            match node:
                case ast.Starred(value=ast.Name(id=name)):
                    result += cast(tuple[Operand, ...], self.names[name])
                case ast.Starred(value=ast.ListComp(elt=element, generators=[loop])):
                    for each in self.arguments([ast.Starred(loop.iter)]):
                        self.names[cast(ast.Name, loop.target).id] = each
                        result.append(self.value(element))
                case ast.Lambda():
                    result.append(self._macro(node))
                case ast.Name(id=name) if callable(bound := self.names.get(name)):
                    result.append(bound)
                case _:
                    result.append(self.value(node))
        return result

    def _macro(self, node: ast.Lambda) -> Macro:
        def expand(inputs: Sequence[Operand]) -> Operand:
            self.names.update(zip((each.arg for each in node.args.args), inputs, strict=True))
            return self.value(node.body)

        return expand

    def _Call(self, node: ast.Call) -> Operand:
        if isinstance(node.func, ast.Name) and callable(macro := self.names.get(node.func.id)):
            return macro(cast(list[Operand], self.arguments(node.args)))
        if node.keywords:
            raise TypeError("inputs are passed by position")
        target, out = self.python_value(node.func), self.out
        if target is isinstance:
            return self._BoolOp(node)
        if target in (cast, api.at, api.null, api.scratch, api.size_of):
            return self._typed_operation(target, self.python_value(node.args[0]), node.args[1:])
        if target is ord:
            return literal(ord(self.python_value(node.args[0])))
        if target is len and isinstance(several := self.names.get(ast.unparse(node.args[0])), tuple):
            return literal(len(several))
        arguments = self.arguments(node.args)
        if not out.current:
            return NOTHING
        if target in _BUILT_IN:
            return _BUILT_IN[target](out, *arguments)
        return self.call(target, arguments)

    def _typed_operation(self, operation: object, annotation: Any, inputs: list[ast.expr]) -> Operand:
        kind, out = resolve(annotation), self.out
        if operation is api.size_of:
            return literal(api.size_of(annotation))
        if operation is api.null:
            return Operand(kind, "null")
        value = self.value(inputs[0])
        if operation is api.scratch:
            return Operand(ArrayOf(kind), out.slot(f"[{int(value.ir)} x {kind.ir}]"))
        if operation is api.at:
            return out.op(kind, f"inttoptr {value} to ptr")
        if isinstance(value.type, Boxed) or isinstance(kind, Boxed) or value.type.ir != kind.ir:
            # The raw bits of a value and an int are cast to each other unchanged.
            if kind == INT:
                return Operand(INT, out.convert(value, ANY).ir)
            if value.type == INT and isinstance(kind, Boxed):
                return Operand(kind, value.ir)
            value = out.assume(value, tags_of(kind))
        return Operand(kind, value.ir) if isinstance(kind, Pointer | ArrayOf) else value


def merged(alternatives: Sequence[Facts]) -> Facts:
    first, *others = alternatives
    return {
        name: tags.union(*(other[name] for other in others))
        for name, tags in first.items()
        if all(name in other for other in others)
    }


def _address(out: Builder, pointer: Operand) -> Operand:
    ir = out.pointer_in(pointer) if isinstance(pointer.type, Boxed) else pointer.ir
    return out.op(INT, f"ptrtoint ptr {ir} to i64")


_BUILT_IN: dict[object, Callable[..., Operand]] = {
    int: operators.to_int,
    float: lambda out, value: out.convert(value, FLOAT),
    abs: operators.absolute,
    min: lambda out, first, second: operators.extreme(out, ast.Lt(), first, second),
    max: lambda out, first, second: operators.extreme(out, ast.Gt(), first, second),
    len: lambda out, sequence: read(out, field_of(out, sequence, "count")),
    api.address: _address,
    api.pack: lambda out, *values: pack(out, values),
}
