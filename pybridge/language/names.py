"""What a name can mean: a primitive, a variable, a procedure, or a primitive made from a breed's name."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from pybridge.language.primitives import REPORTER_PRECEDENCE, Syntax, Type, all_primitives
from pybridge.language.tree import Breed, Scope

_COLOR = Type.NUMBER | Type.LIST
# The built-in variables, in NetLogo's order.
TURTLE_VARIABLES = {
    "who": Type.NUMBER,
    "color": _COLOR,
    "heading": Type.NUMBER,
    "xcor": Type.NUMBER,
    "ycor": Type.NUMBER,
    "shape": Type.STRING,
    "label": Type.ANY,
    "label-color": _COLOR,
    "breed": Type.AGENTSET,
    "hidden?": Type.BOOLEAN,
    "size": Type.NUMBER,
    "pen-size": Type.NUMBER,
    "pen-mode": Type.STRING,
}
PATCH_VARIABLES = {
    "pxcor": Type.NUMBER,
    "pycor": Type.NUMBER,
    "pcolor": _COLOR,
    "plabel": Type.ANY,
    "plabel-color": _COLOR,
}
LINK_VARIABLES = {
    "end1": Type.TURTLE,
    "end2": Type.TURTLE,
    "color": _COLOR,
    "label": Type.ANY,
    "label-color": _COLOR,
    "hidden?": Type.BOOLEAN,
    "breed": Type.LINKS,
    "thickness": Type.NUMBER,
    "shape": Type.STRING,
    "tie-mode": Type.STRING,
}

# The plain primitives that have a form for each breed.
_TURTLE_FORMS = (
    "create-turtles create-ordered-turtles hatch sprout turtles-at turtles-here turtles-on is-turtle?"
)
_LINK_FORMS = (
    "in-link-from in-link-neighbor? in-link-neighbors is-link? link-neighbor? link-neighbors link-with "
    "my-in-links my-links my-out-links out-link-neighbor? out-link-neighbors out-link-to"
)
_CREATE_FORMS = {
    True: "create-link-from create-link-to create-links-from create-links-to",
    False: "create-link-with create-links-with",
}


class Symbol:
    """A name's meaning, with its syntax copied into plain integers, which the parser compares faster."""

    __slots__ = (
        "breed",
        "count",
        "is_procedure",
        "left",
        "optional",
        "precedence",
        "result",
        "right",
        "scope",
        "syntax",
        "variadic",
        "what",
    )

    def __init__(
        self, syntax: Syntax, what: str, scope: Scope | None = None, breed: str | None = None
    ) -> None:
        self.syntax = syntax
        self.what = what
        """As in "There is already a ... called X"."""
        self.scope = scope
        self.breed = breed
        self.is_procedure = what == "procedure"
        self.left, self.result = int(syntax.left), int(syntax.result)
        self.right = tuple(map(int, syntax.right))
        self.precedence = syntax.precedence
        self.variadic = any(wanted & Type.REPEATABLE.value for wanted in self.right)
        self.optional = any(wanted & Type.OPTIONAL.value for wanted in self.right)
        self.count = syntax.default - self.optional


def variable(name: str, scope: Scope, what: str, holds: Type = Type.ANY) -> Symbol:
    return Symbol(Syntax(name, result=holds | Type.VARIABLE), what, scope)


def procedure(name: str, inputs: int, reports: bool) -> Symbol:
    result, precedence = (Type.ANY, REPORTER_PRECEDENCE) if reports else (Type.VOID, 0)
    return Symbol(
        Syntax(name, Type.VOID, (Type.ANY,) * inputs, result, precedence, inputs, inputs), "procedure"
    )


@cache
def primitive_names(dialect: int, extension: str = "") -> dict[str, Symbol]:
    """The primitives of one extension, or else the core's primitives and built-in variables."""
    names = {
        name: Symbol(syntax, f"{'extension' if extension else 'primitive'} {_role(syntax)}")
        for name, syntax in all_primitives(dialect).items()
        if name.rpartition(":")[0] == extension and name != "unary-minus"
    }
    if not extension:
        for name, holds in PATCH_VARIABLES.items():
            names[name] = variable(name, "patch", "patch variable", holds)
        for name, holds in TURTLE_VARIABLES.items():
            names[name] = variable(name, "turtle", "turtle variable", holds)
        for name, holds in LINK_VARIABLES.items():
            scope: Scope = "turtle-or-link" if name in TURTLE_VARIABLES else "link"
            names[name] = variable(name, scope, "link variable", TURTLE_VARIABLES.get(name, holds))
    return names


def _role(syntax: Syntax) -> str:
    return "reporter" if syntax.result else "command"


def breed_names(breed: Breed, dialect: int) -> Iterator[tuple[str, Symbol]]:
    """The breed's two names, then the primitives made from them."""
    table = all_primitives(dialect)
    kind, what = ("turtle", "breed") if breed.directed is None else ("link", "link breed")
    yield breed.plural, Symbol(table[f"{kind}s"], what, breed=breed.plural)
    yield breed.singular, Symbol(table[kind], f"singular {what} name", breed=breed.plural)
    forms = _TURTLE_FORMS if breed.directed is None else f"{_CREATE_FORMS[breed.directed]} {_LINK_FORMS}"
    for plain in forms.split():
        syntax = table[plain]
        if plain == "turtles-on":
            syntax = replace(syntax, right=(Type.TURTLE | Type.PATCH | Type.TURTLES | Type.PATCHES,))
        if kind not in plain:
            name = f"{plain}-{breed.plural}"
        elif f"{kind}s" in plain:
            name = plain.replace(f"{kind}s", breed.plural)
        else:
            name = plain.replace(kind, breed.singular)
        yield name, Symbol(syntax, f"breed {_role(syntax)}", breed=breed.plural)
