"""Values written as NetLogo code, and read back from it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

from pybridge.errors import CompileError, Place, PybridgeError
from pybridge.language.java_numbers import java_number
from pybridge.language.limits import MAX_NESTING
from pybridge.language.tokens import LARGEST_EXACT, Kind, Token, escape, tokenize
from pybridge.language.tree import Constant
from pybridge.values import AgentSet, Link, Patch, Turtle, Value

_HUES = "gray red orange brown yellow green lime turquoise cyan sky blue violet magenta pink"
CONSTANTS: dict[str, Constant] = {
    **{name: 5.0 + 10 * index for index, name in enumerate(_HUES.split())},
    "grey": 5.0,
    "black": 0.0,
    "white": 9.9,
    "true": True,
    "false": False,
    "nobody": None,
    "e": math.e,
    "pi": math.pi,
}


def format_number(x: float) -> str:
    """A number as NetLogo prints it. It reads back as the same number."""
    x = float(x)
    if not math.isfinite(x):
        raise PybridgeError(f"NetLogo has no such number: {x}")
    if x.is_integer() and abs(x) <= LARGEST_EXACT:
        return str(int(x))
    return java_number(x)


def to_netlogo(value: object) -> str:
    """Code that reports `value`, and stands alone as one input of a primitive."""
    return _write(value, 0)[0]


def _write(value: object, depth: int) -> tuple[str, bool]:
    """The code, and whether it may stand inside a literal list."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    match value:
        case None:
            return "nobody", True
        case bool():
            return str(value).lower(), True
        case str():
            return f'"{escape(value)}"', True
        case Real():
            return format_number(float(value)), True
        case Turtle(who):
            return f"(turtle {who})", False
        case Patch(pxcor, pycor):
            return f"(patch {pxcor} {pycor})", False
        case Link(end1, end2, breed):
            ends = f"[who] of end1 = {end1} and [who] of end2 = {end2}"
            return f"(first lput nobody sort {breed} with [{ends}])", False
        case AgentSet(agents):
            maker = f"{type(agents[0]).__name__.lower()}-set" if agents else "turtle-set"
            return f"({' '.join([maker, *map(to_netlogo, agents)])})", False
        case Iterable() if not isinstance(value, Mapping | bytes | set | frozenset):
            if depth >= MAX_NESTING:
                raise PybridgeError(f"Lists may be nested at most {MAX_NESTING} deep.")
            items = [_write(item, depth + 1) for item in value]
            text = " ".join(code for code, _ in items)
            return (f"[{text}]", True) if all(literal for _, literal in items) else (f"(list {text})", False)
    raise PybridgeError(
        f"NetLogo has no value like {value!r}. Use numbers, booleans, strings, agents or lists."
    )


def read_literal(text: str) -> Value:
    """What `read-from-string` reports for `text`. Anything but one literal raises `CompileError`."""
    tokens = tokenize(text)
    try:
        constant, end = literal_at(tokens, 0, "")
    except CompileError as error:
        raise CompileError(error.message) from None
    if tokens[end].kind is not Kind.EOF:
        raise CompileError("Extra characters after literal.")
    return _as_value(constant)


def _as_value(constant: Constant) -> Value:
    return [_as_value(item) for item in constant] if isinstance(constant, tuple) else constant


def literal_at(tokens: Sequence[Token], index: int, file: str, depth: int = 0) -> tuple[Constant, int]:
    """The literal that starts at `tokens[index]`, and the index after it."""
    token = tokens[index]
    kind = token.kind
    if kind is Kind.LITERAL:
        return token.value, index + 1
    if kind is Kind.NAME and token.name in CONSTANTS:
        return CONSTANTS[token.name], index + 1
    place = Place(file, token.line)
    if depth >= MAX_NESTING:
        raise CompileError(f"Lists may be nested at most {MAX_NESTING} deep.", place)
    if kind is Kind.OPEN_PAREN:
        value, index = literal_at(tokens, index + 1, file, depth + 1)
        if tokens[index].kind is not Kind.CLOSE_PAREN:
            raise CompileError("Expected a closing parenthesis.", place)
        return value, index + 1
    if kind is not Kind.OPEN_BRACKET:
        raise CompileError(token.name if kind is Kind.BAD else "Expected a literal value.", place)
    items = []
    index += 1
    while tokens[index].kind is not Kind.CLOSE_BRACKET:
        if tokens[index].kind is Kind.EOF:
            raise CompileError("No closing bracket for this open bracket.", place)
        value, index = literal_at(tokens, index, file, depth + 1)
        items.append(value)
    return tuple(items), index + 1
