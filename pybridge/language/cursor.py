"""A position in one procedure's tokens, with the locals in scope there."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from pybridge.errors import CodeError, CompileError, Place, UnsupportedError
from pybridge.language.declarations import already_defined, check_new_name, is_keyword
from pybridge.language.limits import MAX_DEPTH, TOO_DEEP
from pybridge.language.names import Symbol
from pybridge.language.tokens import Kind, Token
from pybridge.language.tree import Local

_place = lru_cache(maxsize=256)(Place)


class Cursor:
    """`tokens` must end with one that closes them, such as `EOF`."""

    def __init__(self, tokens: Sequence[Token], names: Mapping[str, Symbol], file: str) -> None:
        self.tokens = tokens
        self.names = names
        self.file = file
        self.index = 0
        self.depth = 0
        self.locals: dict[str, Local] = {}
        self.closes: dict[int, int] = {}
        """For each opening bracket, the index of its partner."""
        self.arrows: dict[int, int] = {}
        """For each opening bracket that directly holds a `->`, the index of the first."""
        self.printed: dict[int, tuple[str, int]] = {}
        """Where an anonymous procedure prints otherwise than token by token: the text, and the next index."""
        self._match_brackets()

    def _match_brackets(self) -> None:
        opened: list[int] = []
        for index, token in enumerate(self.tokens):
            kind = token.kind
            if not kind:
                if token.name == "->" and opened:
                    self.arrows.setdefault(opened[-1], index)
            elif kind is Kind.OPEN_BRACKET:
                opened.append(index)
            elif kind is Kind.CLOSE_BRACKET and opened:
                self.closes[opened.pop()] = index
            elif kind is Kind.BAD:
                raise self.error(token.name, token)
        if opened:
            raise self.error("No closing bracket for this open bracket.", self.tokens[opened[0]])

    def place(self, token: Token) -> Place:
        return _place(self.file, token.line)

    def error(self, message: str, token: Token) -> CompileError:
        return CompileError(message, self.place(token))

    def undefined(self, token: Token) -> CodeError:
        if is_keyword(token.name):
            return self.error("END expected", token)
        if token.name.startswith(("__", "hubnet-", "movie-")):
            return UnsupportedError(f"The primitive {token.name} is not supported.", self.place(token))
        return self.error(f"Nothing named {token.text.upper()} has been defined.", token)

    def descend(self, token: Token) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(TOO_DEEP, token)

    def is_command(self, token: Token) -> bool:
        symbol = self.names.get(token.name)
        return symbol is not None and not symbol.result

    def close_paren(self, opening: Token) -> None:
        token = self.tokens[self.index]
        if token.kind is Kind.EOF:
            raise self.error("No closing parenthesis for this open parenthesis.", opening)
        if token.kind is not Kind.CLOSE_PAREN:
            raise self.error("Expected a closing parenthesis here.", token)
        self.index += 1

    def define(self, token: Token, otherwise: str) -> Local:
        """Bring a new local into scope. `otherwise` is the message if the token cannot be a name."""
        check_new_name(token, self.file, otherwise)
        if token.name in self.locals:
            raise already_defined("local variable here", token, self.file)
        if token.name in self.names:
            raise already_defined(self.names[token.name].what, token, self.file)
        local = self.locals[token.name] = Local(token.name)
        return local

    def forget_locals(self, keep: int) -> None:
        while len(self.locals) > keep:
            self.locals.popitem()
