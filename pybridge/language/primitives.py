"""The syntax of NetLogo's primitives, read from the table in primitives.txt."""

from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cache
from pathlib import Path

EXTENSIONS = ("array", "csv", "rnd", "table")
ANYONE = "OTPL"
REPORTER_PRECEDENCE = 10


class Type(IntFlag):
    VOID = 0
    NUMBER = auto()
    BOOLEAN = auto()
    STRING = auto()
    LIST = auto()
    TURTLES = auto()
    PATCHES = auto()
    LINKS = auto()
    NOBODY = auto()
    TURTLE = auto()
    PATCH = auto()
    LINK = auto()
    COMMAND = auto()
    """An anonymous command."""
    REPORTER = auto()
    VARIABLE = auto()
    """The variable itself, not its value, as `diffuse` takes."""
    BLOCK = auto()
    BOOLEAN_BLOCK = auto()
    NUMBER_BLOCK = auto()
    OTHER_BLOCK = auto()
    REPEATABLE = auto()
    OPTIONAL = auto()

    AGENTSET = TURTLES | PATCHES | LINKS
    AGENT = TURTLE | PATCH | LINK
    ANY = NUMBER | BOOLEAN | STRING | LIST | AGENTSET | NOBODY | AGENT | COMMAND | REPORTER
    REPORTER_BLOCK = BOOLEAN_BLOCK | NUMBER_BLOCK | OTHER_BLOCK


@dataclass(frozen=True, slots=True)
class Syntax:
    name: str
    """The name that all its spellings share."""
    left: Type = Type.VOID
    right: tuple[Type, ...] = ()
    result: Type = Type.VOID
    """`VOID` for a command."""
    precedence: int = REPORTER_PRECEDENCE
    default: int = 0
    """How many inputs stand on its right without parentheses, an optional block included."""
    minimum: int = 0
    agents: str = ANYONE
    """Who may run it."""
    block_agents: str | None = None
    """Who runs its block: None for the caller, and "?" for the agents that it is given."""
    pure: bool = False

    @property
    def inputs(self) -> tuple[Type, ...]:
        return (self.left, *self.right) if self.left else self.right

    def input_types(self, count: int) -> tuple[Type, ...]:
        """The type of each of `count` arguments, with a repeatable input repeated as needed."""
        inputs = self.inputs
        for index, wanted in enumerate(inputs):
            if wanted & Type.REPEATABLE:
                return (*inputs[:index], *[wanted] * (count - len(inputs) + 1), *inputs[index + 1 :])
        return inputs[:count]


def syntax_of(name: str, dialect: int = 6) -> Syntax:
    """The syntax of a primitive, by any of its spellings. An unknown name raises `KeyError`."""
    return all_primitives(dialect)[name]


@cache
def all_primitives(dialect: int) -> dict[str, Syntax]:
    """Every spelling of the core's and the four extensions' primitives."""
    table: dict[str, Syntax] = {}
    wanted = False
    for row in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if row.startswith("["):
            wanted = row.strip("[]") in ("core", str(dialect), *EXTENSIONS)
        elif wanted and row and not row.startswith("#"):
            names, _, signature = row.partition(" :")
            for spellings in names.split():
                aliases = spellings.split("/") if spellings != "/" else ["/"]
                table.update(dict.fromkeys(aliases, _read_row(aliases[0], signature)))
    return table


def _read_row(name: str, signature: str) -> Syntax:
    settings = dict(word.split("=") for word in signature.split() if "=" in word)
    words = [word for word in signature.split() if "=" not in word and word != "pure"]
    result = left = Type.VOID
    if "->" in words:
        result, words = _read_type(words[-1]), words[:-2]
    if "_" in words:
        left, words = _read_type(words[0]), words[2:]
    default = int(settings.get("default", len(words)))
    return Syntax(
        name,
        left,
        tuple(map(_read_type, words)),
        result,
        int(settings.get("precedence", REPORTER_PRECEDENCE if result else 0)),
        default,
        int(settings.get("minimum", default)),
        settings.get("by", ANYONE),
        settings.get("runs"),
        signature.endswith("pure"),
    )


@cache
def _read_type(word: str) -> Type:
    found = Type.REPEATABLE if word.endswith("...") else Type.OPTIONAL if word.endswith("?") else Type.VOID
    for name in word.rstrip(".?").split("|"):
        found |= Type[name.upper().replace("-", "_")]
    return found


# In the order in which messages name them: the bits that a name needs, the bits that it covers, and the name.
_TYPE_NAMES = (
    (Type.VARIABLE, 0, "variable"),
    (Type.LIST | Type.BLOCK | Type.REPORTER_BLOCK, 0, "list or block"),
    (Type.ANY, 0, "anything"),
    (Type.AGENT, Type.NOBODY, "agent"),
    (Type.NUMBER, 0, "number"),
    (Type.BOOLEAN, 0, "TRUE/FALSE"),
    (Type.STRING, 0, "string"),
    (Type.LIST, 0, "list"),
    (Type.AGENTSET, 0, "agentset"),
    (Type.TURTLES, 0, "turtle agentset"),
    (Type.PATCHES, 0, "patch agentset"),
    (Type.LINKS, 0, "link agentset"),
    (Type.TURTLE, Type.NOBODY, "turtle"),
    (Type.PATCH, Type.NOBODY, "patch"),
    (Type.LINK, Type.NOBODY, "link"),
    (Type.REPORTER, 0, "anonymous reporter"),
    (Type.COMMAND, 0, "anonymous command"),
    (Type.NOBODY, 0, "NOBODY"),
    (Type.BLOCK, 0, "command block"),
    (Type.REPORTER_BLOCK, 0, "reporter block"),
    (Type.OTHER_BLOCK, 0, "different kind of block"),
    (Type.BOOLEAN_BLOCK, 0, "TRUE/FALSE block"),
    (Type.NUMBER_BLOCK, 0, "number block"),
)


def describe(types: int) -> str:
    """A set of types as NetLogo's messages word it, such as "a string or list"."""
    names, remaining = [], int(types)
    for needed, also, name in _TYPE_NAMES:
        if remaining & needed == needed:
            remaining &= ~int(needed | also)
            names.append(name)
    text = (" or ".join(names) or "(none)") + " (optional)" * bool(types & Type.OPTIONAL)
    return text if text in ("NOBODY", "anything") else f"{'an' if text[0] in 'aeiou' else 'a'} {text}"
