"""Commands, and everything in square brackets: blocks, anonymous procedures and literal lists."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from pybridge.language import rewrites
from pybridge.language.expressions import ANY, COMMAND, REPORTER, ExpressionParser
from pybridge.language.literals import CONSTANTS, literal_at, to_netlogo
from pybridge.language.names import Symbol
from pybridge.language.primitives import Syntax, Type, describe
from pybridge.language.tokens import Kind, Token
from pybridge.language.tree import (
    Block,
    Call,
    Const,
    Lambda,
    Let,
    Local,
    LocalRef,
    Node,
    ReporterBlock,
    Set,
    Variable,
)

_Targets: TypeAlias = "list[rewrites.Target]"
_LIST, _BLOCK, _REPORTER_BLOCK = int(Type.LIST), int(Type.BLOCK), int(Type.REPORTER_BLOCK)
_BLOCK_TYPES = {int(Type.BOOLEAN): int(Type.BOOLEAN_BLOCK), int(Type.NUMBER): int(Type.NUMBER_BLOCK)}
_OWN_CONTEXT = ("carefully", "with-local-randomness", "without-interruption")
_ONE_LIST = Symbol(Syntax("let", right=(Type.LIST,), precedence=0, default=1, minimum=1), "primitive command")
_ONE_VALUE = Symbol(Syntax("let", right=(Type.ANY,), precedence=0, default=1, minimum=1), "primitive command")
_NOT_SETTABLE = 'This isn\'t something you can use "set" on.'


class StatementParser(ExpressionParser):
    """Parses the body of one procedure."""

    def __init__(
        self, tokens: Sequence[Token], names: Mapping[str, Symbol], file: str, dialect: int, reports: bool
    ) -> None:
        super().__init__(tokens, names, file)
        self.dialect = dialect
        self.reports = reports
        self.context = "procedure"
        """The innermost of "procedure", "block" (of `ask`, `carefully` and the like) and "lambda"."""
        self.unfinished: set[Local] = set()
        self.error_messages: list[Token] = []
        """Uses of `error-message` that no `carefully` has yet been found around."""
        self.runs: list[Call] = []
        self.private: set[Local] = set()
        """Locals that `run` cannot read: made in an `ask`, or made or used in an anonymous procedure."""
        self.asks = self.lambdas = self.command_lambdas = 0

    def body(self, end: int) -> Block:
        """The commands from here to the token at `end`."""
        start, in_scope = self.tokens[self.index], len(self.locals)
        commands: list[Node] = []
        while self.index < end:
            commands += self.statement(False)
        self.forget_locals(in_scope)
        return Block(self.place(start), commands)

    def statement(self, in_parens: bool) -> list[Node]:
        token = self.tokens[self.index]
        self.index += 1
        if token.kind is Kind.OPEN_PAREN:
            self.descend(token)
            commands = self.statement(True)
            self.close_paren(token)
            self.depth -= 1
            return commands
        symbol = self.names.get(token.name)
        if symbol is None or symbol.result:
            known = (
                symbol or token.kind is not Kind.NAME or token.name in self.locals or token.name in CONSTANTS
            )
            raise self.error("Expected command.", token) if known else self.undefined(token)
        name = symbol.syntax.name
        if name in ("let", "set"):
            return self.assignment(symbol, token)
        context = self.context
        if symbol.syntax.block_agents or name in _OWN_CONTEXT:
            self.context = "block"
        asks = name in ("ask", "ask-concurrent")
        self.asks += asks
        args = self.carefully(symbol, token) if name == "carefully" else self.inputs(symbol, token, in_parens)
        self.asks -= asks
        self.context = context
        return [self.node(symbol, token, args)]

    def carefully(self, symbol: Symbol, token: Token) -> list[Node]:
        attempt, handler = self.untyped_inputs(symbol, token, False)
        args = [self.checked(attempt, _BLOCK, token)]
        outside = len(self.error_messages)
        args.append(self.checked(handler, _BLOCK, token))
        del self.error_messages[outside:]
        return args

    def assignment(self, symbol: Symbol, token: Token) -> list[Node]:
        first, defines = self.tokens[self.index], symbol.syntax.name == "let"
        if first.kind is Kind.OPEN_BRACKET:
            in_scope = len(self.locals)
            targets = self.targets(token, defines)
            value = self.value_for(list(self.locals.values())[in_scope:], _ONE_LIST, _ONE_LIST, token)
            return rewrites.unpack(targets, value, symbol.syntax.name.upper())
        if not defines:
            target, value = self.inputs(symbol, token, False)
            if not isinstance(target, LocalRef | Variable):
                raise self.error(_NOT_SETTABLE, token)
            return [Set(self.place(token), target, value)]
        taken = self.names.get(first.name)
        # NetLogo lets a `let` take the name of a breed's primitive, which goes on meaning the primitive.
        shadowed = taken is not None and taken.what in ("breed reporter", "breed command")
        local = Local(first.name) if shadowed else self.define(first, "Expected variable name here")
        self.index += 1
        return [Let(self.place(token), local, self.value_for([local], _ONE_VALUE, symbol, token))]

    def value_for(self, new: list[Local], takes: Symbol, described_as: Symbol, token: Token) -> Node:
        """The right side of an assignment, which may not use the locals that it defines."""
        following = self.tokens[self.index]
        if self.is_command(following) or following.kind is Kind.EOF:
            raise self.missing_input(described_as, token)
        self.unfinished.update(new)
        if self.asks or self.lambdas or token.name == "__let":
            self.private.update(new)
        (value,) = self.inputs(takes, token, False)
        self.unfinished.difference_update(new)
        return value

    def targets(self, keyword: Token, defines: bool) -> _Targets:
        """The names of `let [a b]` or `set [a b]`. NetLogo 7 lets them nest."""
        start, end = self.index, self.closes[self.index]
        self.descend(keyword)
        self.index += 1
        targets: _Targets = []
        while self.index < end:
            token = self.tokens[self.index]
            if token.kind is Kind.OPEN_BRACKET and self.dialect >= 7:
                targets.append(self.targets(keyword, defines))
            else:
                targets.append(
                    self.define(token, "Expected variable name here") if defines else self.target(token)
                )
                self.index += 1
        if not targets:
            message = (
                f"The list of variables names given to {keyword.text.upper()} must contain at least one item."
            )
            raise self.error(message, keyword)
        self.index += 1
        self.depth -= 1
        self.print_compactly(start)
        return targets

    def target(self, token: Token) -> LocalRef | Variable:
        if token.name in self.locals:
            return self.local(token)
        symbol = self.names.get(token.name)
        if symbol and symbol.scope:
            return Variable(self.place(token), symbol.scope, token.name)
        name = token.text.upper()
        if symbol is None and token.kind is Kind.NAME and token.name not in CONSTANTS:
            raise self.error(f"There is no variable called {name}.", token)
        if self.dialect < 7 and not (symbol and symbol.result):
            raise self.error(f"Command found in multi-set where a variable name was expected: {name}.", token)
        raise self.error(_NOT_SETTABLE, token)

    def local(self, token: Token) -> LocalRef:
        local = self.locals[token.name]
        if local in self.unfinished:
            raise self.undefined(token)
        if self.lambdas:
            self.private.add(local)
        return LocalRef(self.place(token), local)

    def finish_call(self, call: Call, token: Token) -> None:
        name = call.name
        if name == "report":
            if not self.reports and self.context != "lambda":
                raise self.error("REPORT can only be used inside TO-REPORT.", token)
            if self.context == "block":
                raise self.error("REPORT must be immediately inside a TO-REPORT.", token)
        elif name == "stop":
            if self.reports and self.context == "procedure":
                raise self.error("STOP is not allowed inside TO-REPORT.", token)
        elif name == "error-message":
            self.error_messages.append(token)
        elif name in ("run", "runresult"):
            if not self.command_lambdas:
                call.visible = tuple(local for local in self.locals.values() if local not in self.unfinished)
            self.runs.append(call)
        elif name in ("ifelse", "ifelse-value"):
            rewrites.alternate_branches(call)
        elif name in rewrites.CALLERS:
            rewrites.widen_concise(call, self.dialect)

    def concise(self, symbol: Symbol, token: Token, count: int) -> Lambda:
        context, self.context = self.context, "lambda"
        found = super().concise(symbol, token, count)
        self.context = context
        return found

    def brackets(self, start: int, wanted: int) -> tuple[Node, int]:
        opening, after = self.tokens[start], self.index
        self.index = start + 1
        self.descend(opening)
        found: tuple[Node, int]
        if self.has_arrow(start):
            found = self.anonymous(start, True)
        elif wanted & _REPORTER_BLOCK:
            body, types = self.reporter_body(start)
            found = ReporterBlock(self.place(opening), body), _block_type(types)
        elif wanted & _BLOCK:
            found = self.body(self.closes[start]), _BLOCK
        elif wanted & _LIST:
            items, end = literal_at(self.tokens, start, self.file)
            self.printed[start] = "", end
            found = Const(self.place(opening), items), _LIST
        elif wanted & (COMMAND if self.holds_commands(start) else REPORTER):
            found = self.anonymous(start, False)
        else:
            raise self.error(f"Expected {describe(wanted)} here, rather than a list or block.", opening)
        self.index = after
        self.depth -= 1
        return found

    def has_arrow(self, start: int) -> bool:
        if start not in self.arrows:
            return False
        kinds = [token.kind for token in self.tokens[start + 1 : self.arrows[start]]]
        return Kind.OPEN_BRACKET not in kinds or kinds[0] is Kind.OPEN_BRACKET

    def holds_commands(self, start: int) -> bool:
        index = self.index
        while self.tokens[index].kind is Kind.OPEN_PAREN:
            index += 1
        return index == self.closes[start] or self.is_command(self.tokens[index])

    def reporter_body(self, start: int) -> tuple[Node, int]:
        node, types = self.whole_expression(ANY)
        if self.index != self.closes[start]:
            raise self.error("Expected closing bracket.", self.tokens[self.index])
        return self.brackets(node, ANY) if isinstance(node, int) else (node, types)

    def anonymous(self, start: int, has_arrow: bool) -> tuple[Lambda, int]:
        in_scope, context = len(self.locals), self.context
        inputs = self.lambda_inputs(start) if has_arrow else []
        self.private.update(inputs)
        self.lambdas += 1
        body: Node
        if commands := self.holds_commands(start):
            self.context = "lambda"
            self.command_lambdas += 1
            body = self.body(self.closes[start])
            self.command_lambdas -= 1
            self.context = context
        else:
            body, _ = self.reporter_body(start)
        self.lambdas -= 1
        self.forget_locals(in_scope)
        found = Lambda(self.place(self.tokens[start]), inputs, body, self.source(start))
        return found, COMMAND if commands else REPORTER

    def lambda_inputs(self, start: int) -> list[Local]:
        arrow = self.arrows[start]
        names = self.tokens[start + 1 : arrow]
        if names and names[0].kind is Kind.OPEN_BRACKET:
            if self.closes[start + 1] != arrow - 1:
                raise self.error("Expected a variable name here", names[-1])
            names = names[1:-1]
            self.print_compactly(start + 1)
        elif len(names) > 1:
            message = (
                "An anonymous procedures of two or more arguments must enclose its argument list in brackets"
            )
            raise self.error(message, names[0])
        self.index = arrow + 1
        return [self.define(token, "Expected a variable name here") for token in names]

    def print_compactly(self, start: int) -> None:
        end = self.closes[start] + 1
        text = " ".join(token.text for token in self.tokens[start:end])
        self.printed[start] = text.replace("[ ", "[").replace(" ]", "]"), end

    def source(self, start: int) -> str:
        """An anonymous procedure as NetLogo prints it: evenly spaced, and without most parentheses."""
        words, index = [], start
        while index <= self.closes[start]:
            text, following = self.printed.get(index) or (self.tokens[index].text, index + 1)
            if index in self.printed or text not in ("(", ")"):
                words.append(text or to_netlogo(literal_at(self.tokens, index, self.file)[0]))
            index = following
        return " ".join(words)


def _block_type(types: int) -> int:
    either = types & (Type.BOOLEAN.value | Type.NUMBER.value)
    return _BLOCK_TYPES.get(types, _REPORTER_BLOCK if either else Type.OTHER_BLOCK.value)
