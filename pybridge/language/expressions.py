"""Reporters and the inputs of primitives, parsed by precedence and checked against their types.

What square brackets mean depends on the input that they fill, which for `[ who ] of turtles` shows later.
So they are skipped at first, and read by `brackets` once that input's type is known.
"""

from abc import ABC, abstractmethod
from typing import TypeAlias

from pybridge.errors import CompileError, UnsupportedError
from pybridge.language.cursor import Cursor
from pybridge.language.literals import CONSTANTS
from pybridge.language.names import Symbol
from pybridge.language.primitives import Type, describe, syntax_of
from pybridge.language.tokens import Kind, Token
from pybridge.language.tree import (
    Block,
    Call,
    Const,
    Constant,
    Lambda,
    Local,
    LocalRef,
    Node,
    ProcedureCall,
    Variable,
)

Typed: TypeAlias = tuple[Node | int, int]
"""A node with the types it may have, or the index of brackets that are still to be read."""

ANY, COMMAND, REPORTER, VARIABLE = int(Type.ANY), int(Type.COMMAND), int(Type.REPORTER), int(Type.VARIABLE)
LOWEST = -1
_CONSTANT_TYPES = {float: int(Type.NUMBER), bool: int(Type.BOOLEAN), str: int(Type.STRING)}
_UNARY_MINUS = Symbol(syntax_of("unary-minus"), "primitive reporter")
_NEED_A_REPEAT = ("foreach", "csv:from-")
_CLOSERS = {")": "parenthesis", "]": "bracket", "}": "brace"}


class _NoReporterError(Exception):
    """The next token cannot start a reporter. The caller knows what to say about it."""


class ExpressionParser(Cursor, ABC):
    dialect = 6

    @abstractmethod
    def brackets(self, start: int, wanted: int) -> tuple[Node, int]: ...

    @abstractmethod
    def local(self, token: Token) -> LocalRef: ...

    @abstractmethod
    def finish_call(self, call: Call, token: Token) -> None: ...

    def whole_expression(self, wanted: int, in_parens: bool = False) -> Typed:
        try:
            return self.expression(LOWEST, wanted, in_parens)
        except _NoReporterError:
            token = self.tokens[self.index]
            symbol = self.names.get(token.name)
            infix = symbol is not None and symbol.left
            raise self.error("Missing input on the left." if infix else "Expected reporter.", token) from None

    def expression(self, precedence: int, wanted: int, in_parens: bool = False) -> Typed:
        tokens = self.tokens
        token = tokens[self.index]
        self.descend(token)
        found = self.operand(token, wanted, in_parens)
        while True:
            token = tokens[self.index]
            symbol = self.names.get(token.name)
            if symbol is None or not symbol.left:
                break
            if symbol.precedence < precedence or (symbol.precedence == precedence and token.name != "of"):
                break
            self.index += 1
            found = self.node(symbol, token, self.inputs(symbol, token, False, found)), symbol.result
        self.depth -= 1
        return found

    def operand(self, token: Token, wanted: int, in_parens: bool) -> Typed:
        kind = token.kind
        if kind is Kind.NAME:
            return self.named(token, wanted, in_parens)
        if kind is Kind.LITERAL:
            return self.constant(token, token.value)
        if kind is Kind.OPEN_BRACKET:
            start, self.index = self.index, self.closes[self.index] + 1
            return start, 0
        if kind is not Kind.OPEN_PAREN:
            raise _NoReporterError
        self.index += 1
        found = self.whole_expression(wanted, True)
        if self.is_command(self.tokens[self.index]):
            raise self.error("No closing parenthesis for this open parenthesis.", token)
        self.close_paren(token)
        return found

    def constant(self, token: Token, value: Constant) -> Typed:
        self.index += 1
        return Const(self.place(token), value), _CONSTANT_TYPES.get(type(value), ANY)

    def named(self, token: Token, wanted: int, in_parens: bool) -> Typed:
        if token.name in self.locals:
            self.index += 1
            return self.local(token), ANY
        symbol = self.names.get(token.name)
        if symbol is None:
            if token.name in CONSTANTS:
                return self.constant(token, CONSTANTS[token.name])
            raise self.undefined(token)
        if symbol.scope:
            self.index += 1
            return Variable(self.place(token), symbol.scope, token.name), symbol.result
        if not symbol.result:
            if wanted != COMMAND or token.name in ("let", "__let", "set"):
                raise _NoReporterError
            return self.concise(symbol, token, symbol.count), COMMAND
        if wanted == REPORTER and not in_parens and (symbol.count or symbol.left):
            return self.concise(symbol, token, symbol.syntax.minimum + bool(symbol.left)), REPORTER
        if symbol.left:
            if token.name != "-" or not in_parens:
                raise _NoReporterError
            symbol = _UNARY_MINUS
        self.index += 1
        opening = self.index - 2
        args = self.inputs(symbol, token, in_parens)
        if self.dialect >= 7 and symbol.variadic and len(args) != symbol.count:
            self.printed |= {opening: ("(", opening + 1), self.index: (")", self.index + 1)}
        return self.node(symbol, token, args), symbol.result

    def concise(self, symbol: Symbol, token: Token, count: int) -> Lambda:
        """The anonymous procedure that a bare name stands for, as in `map abs xs`."""
        self.index += 1
        place = self.place(token)
        if any(
            wanted & (Type.BLOCK | Type.REPORTER_BLOCK | VARIABLE) for wanted in symbol.syntax.inputs[:count]
        ):
            raise UnsupportedError(f"{token.name} is not supported as a bare anonymous procedure.", place)
        inputs = [Local(f"_{number}") for number in range(count)]
        body = self.node(symbol, token, [LocalRef(place, local) for local in inputs])
        return Lambda(place, inputs, body if symbol.result else Block(place, [body]), token.text)

    def node(self, symbol: Symbol, token: Token, args: list[Node]) -> Node:
        if symbol.is_procedure:
            return ProcedureCall(self.place(token), token.name, args)
        call = Call(self.place(token), symbol.syntax.name, args, symbol.breed, token.text.upper())
        self.finish_call(call, token)
        return call

    def inputs(self, symbol: Symbol, token: Token, in_parens: bool, left: Typed | None = None) -> list[Node]:
        found, types = self.untyped_inputs(symbol, token, in_parens), symbol.right
        if symbol.variadic:
            if len(found) < len(types) - (not token.name.startswith(_NEED_A_REPEAT)):
                raise self.missing_input(symbol, token)
            types = tuple(map(int, symbol.syntax.input_types(len(found))))
        if left:
            found, types = [left, *found], (symbol.left, *types)
        return [self.checked(each, wanted, token) for each, wanted in zip(found, types, strict=False)]

    def untyped_inputs(self, symbol: Symbol, token: Token, in_parens: bool) -> list[Typed]:
        found: list[Typed] = []
        right, last = symbol.right, len(symbol.right) - 1
        try:
            if in_parens and symbol.variadic:
                while (following := self.tokens[self.index]).kind is not Kind.CLOSE_PAREN:
                    wanted = right[min(len(found), last)]
                    other = self.names.get(following.name)
                    if other and other.left and wanted != REPORTER:
                        if len(found) == symbol.count:
                            break
                        message = (
                            "To use a non-default number of inputs, you need to put parentheses around this."
                        )
                        raise self.error(message, token)
                    found.append(self.expression(symbol.precedence, wanted))
                return found
            for position in range(symbol.count):
                found.append(self.expression(symbol.precedence, right[min(position, last)]))
            if symbol.optional and self.tokens[self.index].kind is Kind.OPEN_BRACKET:
                found.append(self.expression(symbol.precedence, right[last]))
        except _NoReporterError:
            following = self.tokens[self.index]
            if self.dialect >= 7 and following.text in _CLOSERS:
                raise self.error(f"Unexpected closing {_CLOSERS[following.text]}.", following) from None
            raise self.missing_input(symbol, token) from None
        return found

    def checked(self, found: Typed, wanted: int, user: Token) -> Node:
        node, types = found
        if isinstance(node, int):
            node, types = self.brackets(node, wanted)
        if not types & wanted:
            got = describe(types if wanted & VARIABLE else types & ~VARIABLE)
            message = (
                f"{user.text.upper()} expected this input to be {describe(wanted)}, but got {got} instead"
            )
            raise CompileError(message, node.place)
        return node

    def missing_input(self, symbol: Symbol, token: Token) -> CompileError:
        count = f"{symbol.count} input{'s' * (symbol.count > 1)}"
        if symbol.variadic and not symbol.syntax.minimum:
            count += " on the right or any number of inputs when surrounded by parentheses"
        else:
            count = "at least " * symbol.variadic + count + " on the right" * bool(symbol.left)
        *others, last = [describe(wanted).replace("anything", "any input") for wanted in symbol.right]
        if {*others, last} != {"any input"}:
            count += f", {', '.join(others)} and {last}" if others else f", {last}"
        return self.error(f"{token.text.upper()} expected {count}.", token)
