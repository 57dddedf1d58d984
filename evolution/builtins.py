"""The nodes that need no procedure in the model: arithmetic, comparisons, choices and constants."""

from collections.abc import Iterable, Iterator, Mapping

from evolution.rules import Symbol
from evolution.study import Builtin
from pybridge.language.model import Model
from pybridge.language.outline import outline

NUMBER, BOOLEAN, SHARE = "number", "boolean", "share"
DIVISION_GUARD = 1e-10
OWN_DRAW = "own-rule-draw"
_DRAW_VARIABLE = "rule-draw"
_DRAW_PROCEDURE = f"""
; A number from 0 to 1 that a turtle keeps for life. It decides which of the mixed rules the turtle follows.
to-report {OWN_DRAW}
  if {_DRAW_VARIABLE} = 0 [ set {_DRAW_VARIABLE} 1 - random-float 1 ]
  report 1 - {_DRAW_VARIABLE}
end
"""


def _operator(
    name: str, type_: str, parameters: tuple[str, ...], template: str, structure: tuple[int, ...] = ()
) -> Symbol:
    interaction = name in ("*", "/")
    key = f"{name}@{type_}"
    return Symbol(name, key, type_, parameters, template, "operator", structure, interaction, name != "mix")


def constant(type_: str, bounds: tuple[float, float]) -> Symbol:
    return Symbol(
        "constant", f"constant@{type_}", type_, (), "", "constant", deterministic=True, bounds=bounds
    )


def _choice(condition: str, commands: bool) -> str:
    return (
        f"ifelse {condition} [ {{1}} ] [ {{2}} ]"
        if commands
        else f"(ifelse-value {condition} [ {{1}} ] [ {{2}} ])"
    )


def builtin_symbols(types: Mapping[str, bool]) -> Iterator[tuple[Builtin, Symbol]]:
    """Each operator with its group. `types` says of each type whether its nodes are commands."""
    numbers, booleans = (NUMBER, NUMBER), (BOOLEAN, BOOLEAN)
    yield "arithmetic", _operator("+", NUMBER, numbers, "({0} + {1})")
    yield "arithmetic", _operator("-", NUMBER, numbers, "({0} - {1})", (1, -1))
    yield "arithmetic", _operator("*", NUMBER, numbers, "({0} * {1})")
    yield "arithmetic", _operator("/", NUMBER, numbers, f"({{0}} / ({{1}} + {DIVISION_GUARD}))")
    yield "comparisons", _operator("<", BOOLEAN, numbers, "({0} < {1})", (-1, 1))
    yield "comparisons", _operator(">", BOOLEAN, numbers, "({0} > {1})", (1, -1))
    yield "logic", _operator("and", BOOLEAN, booleans, "({0} and {1})")
    yield "logic", _operator("or", BOOLEAN, booleans, "({0} or {1})")
    yield "logic", _operator("not", BOOLEAN, (BOOLEAN,), "(not {0})", (-1,))
    for type_, commands in types.items():
        yield "if-then-else", _operator("if", type_, (BOOLEAN, type_, type_), _choice("{0}", commands))


def mix_symbols(types: Mapping[str, bool], draw: str) -> Iterable[tuple[Builtin, Symbol]]:
    """`mix(share, a, b)` for each type. `draw` is a template that reports the agent's own number."""
    yield "mix", constant(SHARE, (0.0, 1.0))
    for type_, commands in types.items():
        yield "mix", _operator("mix", type_, (SHARE, type_, type_), _choice(f"({draw} < {{0}})", commands))


def with_own_draw(model: Model) -> Model:
    """The model with the turtle variable and the reporter that `mix` needs."""
    if any(found.name == OWN_DRAW for code in model.sources.values() for found in outline(code).definitions):
        return model
    if any(outline(code).listed("turtles-own") for code in list(model.sources.values())[1:]):
        model = model.inlined()
    code = model.code
    for declaration in outline(code).declarations:
        if declaration.keyword.name == "turtles-own":
            end = declaration.close.start
            return model.with_code(f"{code[:end]} {_DRAW_VARIABLE} {code[end:]}\n{_DRAW_PROCEDURE}")
    # On the first line, so that errors keep the line numbers of the user's file.
    return model.with_code(f"turtles-own [ {_DRAW_VARIABLE} ] {code}\n{_DRAW_PROCEDURE}")
