"""Arithmetic and comparison. Ints are 64 bits, wrap, and divide as in Java."""

import ast

from pybridge.engines.native.kernel.builder import FALSE, TRUE, Builder, Operand
from pybridge.engines.native.kernel.types import ANY, BOOL, FLOAT, INT, ArrayOf

_ARITHMETIC: dict[type[ast.AST], tuple[str | None, str | None]] = {
    ast.Add: ("add", "fadd"),
    ast.Sub: ("sub", "fsub"),
    ast.Mult: ("mul", "fmul"),
    ast.Div: (None, "fdiv"),
    ast.FloorDiv: ("sdiv", None),
    ast.Mod: ("srem", "frem"),
    ast.LShift: ("shl", None),
    ast.RShift: ("ashr", None),
    ast.BitAnd: ("and", None),
    ast.BitOr: ("or", None),
    ast.BitXor: ("xor", None),
}
_COMPARISONS: dict[type[ast.AST], tuple[str, str]] = {
    ast.Eq: ("eq", "oeq"),
    ast.NotEq: ("ne", "une"),
    ast.Lt: ("slt", "olt"),
    ast.LtE: ("sle", "ole"),
    ast.Gt: ("sgt", "ogt"),
    ast.GtE: ("sge", "oge"),
}


def arithmetic(out: Builder, operator: ast.AST, left: Operand, right: Operand) -> Operand:
    if isinstance(left.type, ArrayOf) and isinstance(operator, ast.Add):
        element = left.type.element
        return Operand(ArrayOf(element), out.offset(left.ir, out.convert(right, INT).ir, element.ir))
    on_ints, on_floats = _ARITHMETIC[type(operator)]
    if left.type == right.type == BOOL and on_ints in ("and", "or", "xor"):
        return out.op(BOOL, f"{on_ints} {left}, {right.ir}")
    real = on_floats and (not on_ints or FLOAT in (left.type, right.type))
    kind = FLOAT if real else INT
    left, right = out.convert(left, kind), out.convert(right, kind)
    return out.op(kind, f"{on_floats if real else on_ints} {left}, {right.ir}")


def compare(out: Builder, operator: ast.AST, left: Operand, right: Operand) -> Operand:
    if isinstance(operator, ast.Is | ast.IsNot):
        if not left.type.ir == right.type.ir == "ptr":
            left, right = out.convert(left, ANY), out.convert(right, ANY)
        return out.op(BOOL, f"icmp {'eq' if isinstance(operator, ast.Is) else 'ne'} {left}, {right.ir}")
    on_ints, on_floats = _COMPARISONS[type(operator)]
    if FLOAT in (left.type, right.type):
        return out.op(BOOL, f"fcmp {on_floats} {out.convert(left, FLOAT)}, {out.convert(right, FLOAT).ir}")
    return out.op(BOOL, f"icmp {on_ints} {out.convert(left, INT)}, {out.convert(right, INT).ir}")


def truth(out: Builder, value: Operand) -> Operand:
    if value.type == INT:
        return out.op(BOOL, f"icmp ne {value}, 0")
    if value.type.ir == "ptr":
        return out.op(BOOL, f"icmp ne {value}, null")
    return out.convert(value, BOOL)


def unary(out: Builder, operator: ast.AST, value: Operand) -> Operand:
    if isinstance(operator, ast.Not):
        value = truth(out, value)
        return {TRUE: FALSE, FALSE: TRUE}.get(value) or out.op(BOOL, f"xor {value}, true")
    if value.type == FLOAT:
        return out.op(FLOAT, f"fneg {value}")
    return out.op(
        INT, f"sub i64 {-1 if isinstance(operator, ast.Invert) else 0}, {out.convert(value, INT).ir}"
    )


def to_int(out: Builder, value: Operand) -> Operand:
    """Java's `(long)`: towards zero, and stopping at the largest ints."""
    if value.type == FLOAT:
        return out.op(INT, f"call i64 @llvm.fptosi.sat.i64.f64({value})")
    return out.convert(value, INT)


def absolute(out: Builder, value: Operand) -> Operand:
    if value.type == FLOAT:
        return out.op(FLOAT, f"call double @llvm.fabs.f64({value})")
    return out.op(INT, f"call i64 @llvm.abs.i64({out.convert(value, INT)}, i1 false)")


def extreme(out: Builder, operator: ast.AST, first: Operand, second: Operand) -> Operand:
    """`min` or `max`, which keep the first of two equals as Python's do."""
    kind = FLOAT if FLOAT in (first.type, second.type) else INT
    first, second = out.convert(first, kind), out.convert(second, kind)
    return out.op(kind, f"select {compare(out, operator, second, first)}, {second}, {first}")
