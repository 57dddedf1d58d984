"""The first pass: declarations and the names of its procedures become a `Program` with no bodies."""

from collections.abc import Iterable, Mapping

from pybridge.errors import CompileError, Place, UnsupportedError
from pybridge.language import names
from pybridge.language.literals import CONSTANTS
from pybridge.language.names import Symbol
from pybridge.language.outline import Declaration, Definition, Outline
from pybridge.language.primitives import EXTENSIONS
from pybridge.language.sources import BREED_KEYWORDS
from pybridge.language.tokens import Kind, Token
from pybridge.language.tree import Breed, Program, Scope

_KEYWORDS = {"to", "to-report", "end", "globals", "extensions", "__includes", *BREED_KEYWORDS} - {"breed"}
_OWNERS: dict[str, tuple[Scope, str]] = {
    "globals": ("observer", "global"),
    "turtles-own": ("turtle", "turtle"),
    "patches-own": ("patch", "patch"),
    "links-own": ("link", "link"),
}
# Several breeds may own variables of one name.
_SHARED = {("breed", "breed"), ("link-breed", "link-breed")}


def is_keyword(name: str) -> bool:
    return name in _KEYWORDS or name.endswith("-own")


def already_defined(what: str, token: Token, file: str) -> CompileError:
    article = "an" if what.startswith("extension") else "a"
    return CompileError(
        f"There is already {article} {what} called {token.text.upper()}", Place(file, token.line)
    )


def declare(outlines: Mapping[str, Outline], widget_globals: Iterable[str], dialect: int) -> Program:
    program = Program(
        dialect, widget_globals=list(widget_globals), names=dict(names.primitive_names(dialect))
    )
    for name in program.widget_globals:
        program.names[name] = names.variable(name, "observer", "global variable")
    for file, found in outlines.items():
        check_layout(found, file)
        seen = set()
        for declaration in found.declarations:
            keyword = declaration.keyword
            if keyword.name in seen and keyword.name not in BREED_KEYWORDS:
                message = f"Redeclaration of {keyword.name.lstrip('_').upper()}"
                raise CompileError(message, Place(file, keyword.line))
            seen.add(keyword.name)
            _add(program, declaration, file)
    for file, found in outlines.items():
        for definition in found.definitions:
            _claim(program, definition.tokens[1], procedure_symbol(definition), file)
    return program


def procedure_symbol(definition: Definition) -> Symbol:
    return names.procedure(definition.name, len(definition.inputs), definition.reports)


def check_layout(found: Outline, file: str) -> None:
    """Refuse anything but declarations followed by procedures."""
    first = found.definitions[0].tokens[0].start if found.definitions else float("inf")
    misplaced = [
        declaration.keyword
        for declaration in found.declarations
        if declaration.keyword.start > first
        or not (is_keyword(declaration.keyword.name) or declaration.keyword.name == "breed")
    ]
    strays = sorted([*found.strays, *misplaced], key=lambda token: token.start)
    if not strays:
        return
    token = next((token for token in strays if token.kind is Kind.BAD), strays[0])
    if token.kind is Kind.BAD:
        message = token.name
    elif token.name in ("to", "to-report"):
        message = "END expected"
    elif token.start > first:
        message = "TO or TO-REPORT expected"
    elif is_keyword(token.name) and token.name != "end":
        opened = len(strays) > 1 and strays[1].kind is Kind.OPEN_BRACKET
        message = f"{'closing' if opened else 'opening'} bracket expected"
    else:
        message = "keyword expected"
    raise CompileError(message, Place(file, token.line))


def check_new_name(token: Token, file: str, otherwise: str) -> None:
    if token.kind is not Kind.NAME or token.name in CONSTANTS or is_keyword(token.name):
        raise CompileError(otherwise, Place(file, token.line))
    if token.name == "->":
        raise CompileError("-> can only be used to create anonymous procedures", Place(file, token.line))


def _claim(program: Program, token: Token, symbol: Symbol, file: str) -> None:
    check_new_name(token, file, "identifier expected" if symbol.is_procedure else "closing bracket expected")
    old = program.names.get(token.name)
    if old and (old.scope, symbol.scope) not in _SHARED:
        raise already_defined(old.what, token, file)
    program.names[token.name] = symbol


def _add(program: Program, declaration: Declaration, file: str) -> None:
    keyword, items = declaration.keyword.name, declaration.items
    if keyword == "extensions":
        for item in items:
            _add_extension(program, item, file)
    elif keyword in BREED_KEYWORDS:
        _add_breed(program, declaration, file)
    elif keyword in _OWNERS:
        scope, owner = _OWNERS[keyword]
        for item in items:
            _claim(program, item, names.variable(item.name, scope, f"{owner} variable"), file)
            getattr(program, keyword.replace("-", "_")).append(item.name)
    elif keyword != "__includes":
        plural = keyword.removesuffix("-own")
        breed = program.breeds.get(plural) or program.link_breeds.get(plural)
        if breed is None:
            raise CompileError(f'There is no breed "{plural.upper()}"', Place(file, declaration.keyword.line))
        scope = "breed" if breed.directed is None else "link-breed"
        for item in items:
            _claim(program, item, names.variable(item.name, scope, f"{keyword.upper()} variable"), file)
            if item.name not in breed.variables:
                breed.variables.append(item.name)


def _add_extension(program: Program, token: Token, file: str) -> None:
    if token.name not in EXTENSIONS:
        message = f"The {token.text} extension is not supported. Only {', '.join(EXTENSIONS)} are."
        raise UnsupportedError(message, Place(file, token.line))
    if token.name not in program.extensions:
        program.extensions.append(token.name)
        program.names.update(names.primitive_names(program.dialect, token.name))


def _add_breed(program: Program, declaration: Declaration, file: str) -> None:
    keyword, items = declaration.keyword.name, declaration.items
    place = Place(file, declaration.keyword.line)
    if len(items) == 1:
        written = f"{keyword} [{items[0].name}]".upper()
        raise CompileError(
            f"Breed declarations must have plural and singular. {written} has only one name.", place
        )
    if len(items) != 2:
        raise CompileError("closing bracket expected" if items else "identifier expected", place)
    breed = Breed(items[0].name, items[1].name, directed=None if keyword == "breed" else keyword[0] == "d")
    plural, singular, *forms = names.breed_names(breed, program.dialect)
    for name, _ in forms:
        if old := program.names.get(name):
            if old.breed:
                continue
            written = f"[{breed.plural} {breed.singular}]".upper()
            raise CompileError(f"Defining a breed {written} redefines {name.upper()}, a {old.what}", place)
    _claim(program, items[0], plural[1], file)
    _claim(program, items[1], singular[1], file)
    for name, symbol in forms:
        program.names.setdefault(name, symbol)
    (program.breeds if breed.directed is None else program.link_breeds)[breed.plural] = breed
