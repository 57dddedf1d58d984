"""NetLogo code to syntax trees.

Each function gives a tree, or raises a located `CompileError` (in NetLogo's words) or `UnsupportedError`.
A tree is at most `limits.MAX_DEPTH` deep: walk it inside `limits.room_to_recurse()`.
"""

from collections.abc import Iterable, Mapping, Sequence

from pybridge.errors import CompileError, Place
from pybridge.language import agent_kinds
from pybridge.language.declarations import check_layout, declare, procedure_symbol
from pybridge.language.limits import MAX_CODE_CHARACTERS, room_to_recurse
from pybridge.language.model import Model
from pybridge.language.names import Symbol
from pybridge.language.outline import Definition, outline
from pybridge.language.statements import StatementParser
from pybridge.language.tokens import Kind, Token, tokenize
from pybridge.language.tree import Procedure, Program


@room_to_recurse()
def parse_program(model: Model, dialect: int | None = None) -> Program:
    """The code tab and its includes. Widgets' code is parsed apart, with `parse_command`."""
    outlines = {file: outline(code) for file, code in model.sources.items()}
    program = declare(outlines, model.controls, dialect or model.dialect)
    for file, found in outlines.items():
        for definition in found.definitions:
            program.procedures[definition.name] = _named(definition, program.names, file, program.dialect)
    agent_kinds.infer(list(program.procedures.values()), program.procedures, program.dialect)
    return program


@room_to_recurse()
def parse_procedure(program: Program, source: str, file: str = "procedure", first_line: int = 1) -> Procedure:
    """One procedure, from `to` to `end`, as if it stood in the program. The program is not changed."""
    found = outline(_within_limit(source, file), first_line)
    check_layout(found, file)
    if len(found.definitions) != 1 or found.declarations:
        raise CompileError("Expected one procedure, from TO or TO-REPORT to END.", Place(file, first_line))
    (definition,) = found.definitions
    names = program.names | {definition.name: procedure_symbol(definition)}
    procedure = _named(definition, names, file, program.dialect)
    agent_kinds.infer([procedure], program.procedures | {procedure.name: procedure}, program.dialect)
    return procedure


def parse_command(
    program: Program, code: str, inputs: Iterable[str] = (), agents: str = "O---", file: str = "command"
) -> Procedure:
    """Commands that `agents` run, as a nameless procedure whose inputs are named by `inputs`."""
    return _nameless(program, tokenize(_within_limit(code, file)), inputs, agents, file, False)


def parse_reporter(
    program: Program, code: str, inputs: Iterable[str] = (), agents: str = "O---", file: str = "command"
) -> Procedure:
    """The same for a reporter. The body is one `report`."""
    *tokens, end = tokenize(_within_limit(code, file))
    tokens = [*_REPORT, *tokens, end._replace(kind=Kind.CLOSE_PAREN, text=")"), end]
    procedure = _nameless(program, tokens, inputs, agents, file, True)
    if len(procedure.body.body) > 1:
        raise CompileError("Expected a closing parenthesis here.", procedure.body.body[1].place)
    return procedure


_REPORT = tokenize("report (")[:-1]


def _within_limit(code: str, file: str) -> str:
    if len(code) > MAX_CODE_CHARACTERS:
        raise CompileError(f"Code may be at most {MAX_CODE_CHARACTERS:,} characters long.", Place(file, 1))
    return code


@room_to_recurse()
def _nameless(
    program: Program, tokens: list[Token], inputs: Iterable[str], agents: str, file: str, reports: bool
) -> Procedure:
    parser = StatementParser(tokens, program.names, file, program.dialect, reports)
    names = [Token(Kind.NAME, name, name.lower(), None, 1, 0) for name in inputs]
    procedure = _procedure(parser, "", names, Place(file, 1))
    procedure.agents = agents
    agent_kinds.infer([procedure], program.procedures, program.dialect)
    return procedure


def _named(definition: Definition, names: Mapping[str, Symbol], file: str, dialect: int) -> Procedure:
    to, name, *tokens, end = definition.tokens
    tokens.append(end._replace(kind=Kind.EOF, text="", name=""))
    parser = StatementParser(tokens, names, file, dialect, definition.reports)
    inputs = []
    if tokens[0].kind is Kind.OPEN_BRACKET:
        inputs, parser.index = tokens[1 : parser.closes[0]], parser.closes[0] + 1
    seen = set()
    for token in inputs:
        if token.name in seen:
            raise parser.error(f"There is already a local variable called {token.text.upper()} here", token)
        seen.add(token.name)
    return _procedure(parser, name.name, inputs, Place(file, to.line))


def _procedure(parser: StatementParser, name: str, inputs: Sequence[Token], place: Place) -> Procedure:
    formals = [parser.define(token, "closing bracket expected") for token in inputs]
    body = parser.body(len(parser.tokens) - 1)
    for token in parser.error_messages:
        raise parser.error(f"{token.text} cannot be used outside of CAREFULLY.", token)
    for call in parser.runs:
        call.visible = tuple(each for each in call.visible if each in formals or each not in parser.private)
    return Procedure(place, name, formals, body, parser.reports)
