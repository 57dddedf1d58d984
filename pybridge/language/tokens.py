"""NetLogo code as tokens. It never raises: text that cannot be read becomes a `BAD` token."""

import math
import re
from enum import IntEnum
from typing import NamedTuple

LARGEST_EXACT = 2**53


class Kind(IntEnum):
    NAME = 0
    LITERAL = 1
    OPEN_BRACKET = 2
    CLOSE_BRACKET = 3
    OPEN_PAREN = 4
    CLOSE_PAREN = 5
    PUNCTUATION = 6
    COMMENT = 7
    BAD = 8
    EOF = 9


class Token(NamedTuple):
    kind: Kind
    text: str
    """As it was written."""
    name: str
    """A name in lower case, the message of a `BAD` token, and otherwise empty."""
    value: float | str | None
    """The number or string of a `LITERAL`."""
    line: int
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_NAME = r"[\w.?=*!<>:#+/%$^'&-]"
# Java does not count the no-break spaces as white space.
_TOKEN = re.compile(
    rf"""[^\S\n\x85\xa0\u2007\u202f]*+(?:
    (\n) | ((?:[.-]\.?)?\d{_NAME}*) | ({_NAME}+) | ([][(){{}},])
    | (;.*) | ("(?:[^"\\\n]|\\.)*+") | (".*) | (.) | \Z)""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_MARKS = {"[": Kind.OPEN_BRACKET, "]": Kind.CLOSE_BRACKET, "(": Kind.OPEN_PAREN, ")": Kind.CLOSE_PAREN}
_UNESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"'}
_ESCAPED = str.maketrans({char: "\\" + letter for letter, char in _UNESCAPED.items()})


def escape(text: str) -> str:
    """The text as it is written between double quotes."""
    return text.translate(_ESCAPED)


def unescape(text: str) -> str:
    """Undo `escape`. An unknown escape raises `KeyError`."""
    return re.sub(r"\\(.)", lambda match: _UNESCAPED[match[1]], text) if "\\" in text else text


def tokenize(code: str, first_line: int = 1, comments: bool = False) -> list[Token]:
    """The tokens of `code`, ending with one `EOF`."""
    tokens: list[Token] = []
    line = first_line
    for match in _TOKEN.finditer(code):
        group = match.lastindex
        if group == 1:
            line += 1
        elif group and (comments or group != 5):
            text, start = match[group], match.start(group)
            if group == 3:
                tokens.append(Token(Kind.NAME, text, text.lower(), None, line, start))
            elif group == 4:
                tokens.append(Token(_MARKS.get(text, Kind.PUNCTUATION), text, "", None, line, start))
            else:
                kind, message, value = _read(group, text)
                tokens.append(Token(kind, text, message, value, line, start))
    tokens.append(Token(Kind.EOF, "", "", None, line, len(code)))
    return tokens


def _read(group: int, text: str) -> tuple[Kind, str, float | str | None]:
    if group == 2:
        if not _NUMBER.fullmatch(text):
            return Kind.BAD, "Illegal number format", None
        number = float(text)
        if math.isinf(number):
            return Kind.BAD, "Number too large", None
        digits = text.lstrip("-0")
        if abs(number) >= LARGEST_EXACT and digits.isdigit() and int(digits) > LARGEST_EXACT:
            return Kind.BAD, f"{text} is too large to be represented exactly as an integer in NetLogo", None
        return Kind.LITERAL, "", number
    if group == 5:
        return Kind.COMMENT, "", None
    if group == 6:
        try:
            return Kind.LITERAL, "", unescape(text[1:-1])
        except KeyError:
            return Kind.BAD, "Illegal character after backslash", None
    if group == 7:
        return Kind.BAD, "Closing double quote is missing", None
    return Kind.BAD, "This non-standard character is not allowed.", None
