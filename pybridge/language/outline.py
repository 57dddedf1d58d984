"""A source file cut into declarations and procedures, from its tokens alone.

It never raises, so it serves for code with any extension, and for code that does not compile.
"""

from dataclasses import dataclass
from functools import lru_cache

from pybridge.language.tokens import Kind, Token, tokenize


@dataclass(frozen=True, slots=True)
class Declaration:
    """A keyword and its bracketed list, such as `globals [a b]`."""

    keyword: Token
    items: tuple[Token, ...]
    close: Token


@dataclass(frozen=True, slots=True)
class Definition:
    """A procedure's tokens, from `to` or `to-report` to `end`."""

    tokens: tuple[Token, ...]

    @property
    def name(self) -> str:
        return self.tokens[1].name

    @property
    def reports(self) -> bool:
        return self.tokens[0].name == "to-report"

    @property
    def inputs(self) -> tuple[str, ...]:
        names = []
        if self.tokens[2].kind is Kind.OPEN_BRACKET:
            for token in self.tokens[3:-1]:
                if token.kind is not Kind.NAME:
                    break
                names.append(token.name)
        return tuple(names)


@dataclass(frozen=True, slots=True)
class Outline:
    declarations: tuple[Declaration, ...]
    definitions: tuple[Definition, ...]
    strays: tuple[Token, ...]
    """Tokens that belong to neither, which NetLogo refuses."""

    def listed(self, keyword: str) -> list[Token]:
        """The items that the declarations with this keyword list."""
        return [item for found in self.declarations if found.keyword.name == keyword for item in found.items]


@lru_cache(maxsize=16)
def outline(code: str, first_line: int = 1) -> Outline:
    tokens = tokenize(code, first_line)
    declarations, definitions, strays = [], [], []
    index, last = 0, len(tokens) - 1
    while index < last:
        token, end = tokens[index], index + 1
        if token.name in ("to", "to-report"):
            while end < last and tokens[end].name not in ("end", "to", "to-report"):
                end += 1
            if tokens[end].name == "end" and end > index + 1:
                end += 1
                definitions.append(Definition(tuple(tokens[index:end])))
            else:
                strays += tokens[index:end]
        elif token.kind is Kind.NAME and tokens[end].kind is Kind.OPEN_BRACKET:
            end += 1
            while tokens[end].kind in (Kind.NAME, Kind.LITERAL):
                end += 1
            if tokens[end].kind is Kind.CLOSE_BRACKET:
                declarations.append(Declaration(token, tuple(tokens[index + 2 : end]), tokens[end]))
                end += 1
            else:
                strays += tokens[index:end]
        else:
            strays.append(token)
        index = end
    return Outline(tuple(declarations), tuple(definitions), tuple(strays))
