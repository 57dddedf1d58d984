"""The `@EMD` comments that mark what evolves and what rules are built from.

The notation is that of Evolutionary Model Discovery (Gunaratne and Garibay, 2020).
Case and spaces are ignored.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from pybridge.errors import CodeError, Place
from pybridge.language.model import Model
from pybridge.language.outline import Definition, outline
from pybridge.language.tokens import Kind, Token, tokenize

_ROLES = ("evolvenextline", "factor", "operator")
_TAGS = (*_ROLES, "return-type", "parameter-type", "factors-file", "structure", "interaction")
_TAG = re.compile(r"""@([^@=]*)(?:=((?:"[^"]*"|[^@])*))?""")


class AnnotationError(CodeError):
    """An `@EMD` comment that cannot be understood."""


@dataclass(frozen=True, slots=True)
class Site:
    """The line after an `@EvolveNextLine`."""

    return_type: str
    file: str
    line: int
    original: str
    """The code on that line, without its indentation and comment."""
    procedure: str
    first_line: int
    """Where the procedure starts in its file."""
    source: str
    """The procedure as it stands, from `to` to `end`."""
    span: tuple[int, int]
    """Where `original` lies in `source`."""
    factors_file: str | None = None
    tags: dict[str, str] = field(default_factory=dict, hash=False)

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    def procedure_source(self, code: str) -> str:
        """The procedure with `code` in place of the line."""
        start, end = self.span
        return self.source[:start] + code + self.source[end:]


@dataclass(frozen=True, slots=True)
class Factor:
    """A procedure marked `@Factor` or `@Operator`. Names and types are in lower case."""

    name: str
    return_type: str
    parameter_types: tuple[str, ...]
    structure: tuple[int, ...]
    """The sign, 1 or -1, that each argument passes down. Empty when the comment gives none."""
    interaction: bool
    is_operator: bool
    reports: bool
    place: Place
    tags: dict[str, str] = field(default_factory=dict, hash=False)
    """Other tags, such as `@symbol=+`, with their values as written."""


@dataclass(frozen=True, slots=True)
class Annotations:
    sites: tuple[Site, ...]
    factors: tuple[Factor, ...]
    problems: tuple[AnnotationError, ...] = ()


def read_annotations(model: Model, strict: bool = True) -> Annotations:
    """Read the code tab and the includes. Unless `strict`, mistakes are listed in `problems`, not raised.

    When every site names a `@Factors-File`, only the factors in those files count, as in EMD.
    """
    sites, factors, problems = [], [], []
    for file, code in model.sources.items():
        for comment, following in _comments(code):
            place = Place(file, comment.line)
            try:
                tags = _read_tags(comment.text, place)
                if "evolvenextline" in tags:
                    sites.append(_site(tags, code, following, place, model))
                elif tags:
                    factors.append(_factor(tags, code, following, place))
            except AnnotationError as problem:
                problems.append(problem)
    if strict and problems:
        raise problems[0]
    files = {site.factors_file for site in sites}
    if files and None not in files:
        factors = [factor for factor in factors if factor.place.file in files]
    return Annotations(tuple(sites), tuple(factors), tuple(problems))


@lru_cache(maxsize=16)
def _comments(code: str) -> list[tuple[Token, list[Token]]]:
    """Each comment with an `@`, and the tokens of the next line that holds code."""
    found: list[tuple[Token, list[Token]]] = []
    waiting: list[Token] = []
    line: list[Token] = []
    for token in tokenize(code, comments=True) if "@" in code else ():
        if line and (token.line != line[0].line or token.kind in (Kind.COMMENT, Kind.EOF)):
            found += [(comment, line) for comment in waiting]
            waiting, line = [], []
        if token.kind is Kind.COMMENT:
            waiting += [token] * ("@" in token.text)
        elif waiting:
            line.append(token)
    return found + [(comment, line) for comment in waiting]


def _squeeze(text: str) -> str:
    return "".join(text.split()).lower()


def _read_tags(comment: str, place: Place) -> dict[str, list[str]]:
    """The values of each tag after `@EMD`, or nothing if this is an ordinary comment."""
    text = comment.lstrip("; \t")
    found = [(_squeeze(name), value.strip().strip("\"'")) for name, value in _TAG.findall(text)]
    names = [name for name, _ in found]
    roles = [name for name in names if name in _ROLES]
    if "emd" not in names:
        if roles and "return-type" in names:
            raise AnnotationError("This annotation must start with @EMD.", place)
        return {}
    if not roles and not text.startswith("@"):
        return {}
    tags: dict[str, list[str]] = {}
    for name, value in found[names.index("emd") + 1 :]:
        if name not in _TAGS and (near := get_close_matches(name, _TAGS, 1, 0.75)):
            raise AnnotationError(f"There is no annotation @{name}. Did you mean @{near[0]}?", place)
        tags.setdefault(name, []).append(value)
    if sum(role in tags for role in _ROLES) != 1:
        raise AnnotationError("@EMD needs one of @EvolveNextLine, @Factor and @Operator.", place)
    if len(tags.get("return-type", ())) != 1 or not all(tags["return-type"] + tags.get("parameter-type", [])):
        raise AnnotationError("@EMD needs one @return-type=NAME, and a name for each @parameter-type.", place)
    return tags


def _extra(tags: dict[str, list[str]]) -> dict[str, str]:
    return {name: values[-1] for name, values in tags.items() if name not in _TAGS}


def _enclosing(code: str, token: Token) -> Definition | None:
    definitions = outline(code).definitions
    index = bisect_left(definitions, token.start, key=lambda definition: definition.tokens[-1].start)
    inside = index < len(definitions) and definitions[index].tokens[0].start <= token.start
    return definitions[index] if inside else None


def _site(tags: dict[str, list[str]], code: str, line: list[Token], place: Place, model: Model) -> Site:
    definition = _enclosing(code, line[0])
    if definition is None or line[0] in (definition.tokens[0], definition.tokens[-1]):
        raise AnnotationError("@EvolveNextLine must stand above a line of code inside a procedure.", place)
    kinds = [token.kind for token in line]
    if (
        kinds.count(Kind.OPEN_BRACKET) != kinds.count(Kind.CLOSE_BRACKET)
        or kinds.count(Kind.OPEN_PAREN) != kinds.count(Kind.CLOSE_PAREN)
        or definition.tokens[-1] in line
    ):
        raise AnnotationError("The line after @EvolveNextLine must hold a whole reporter or command.", place)
    first, start, end = definition.tokens[0], line[0].start, line[-1].end
    return Site(
        return_type=_squeeze(tags["return-type"][0]),
        file=place.file,
        line=line[0].line,
        original=code[start:end],
        procedure=definition.name,
        first_line=first.line,
        source=code[first.start : definition.tokens[-1].end],
        span=(start - first.start, end - first.start),
        factors_file=_source_named(tags["factors-file"][0], model, place) if "factors-file" in tags else None,
        tags=_extra(tags),
    )


def _source_named(name: str, model: Model, place: Place) -> str | None:
    """The key in `model.sources` of a `@Factors-File`, or None once it has been pasted into the code tab."""
    for file in model.sources:
        if _squeeze(file).removeprefix("./") == _squeeze(name).removeprefix("./"):
            return file
    if len(model.sources) == 1 and re.search(r"@\s*(factor|operator)\s*@", model.code, re.IGNORECASE):
        return None
    raise AnnotationError(f'The model does not include its @Factors-File. Add __includes ["{name}"].', place)


def _factor(tags: dict[str, list[str]], code: str, line: list[Token], place: Place) -> Factor:
    definition = _enclosing(code, line[0])
    if definition is None or line[0] != definition.tokens[0]:
        raise AnnotationError("@Factor and @Operator must stand right above a procedure.", place)
    types = tuple(map(_squeeze, tags.get("parameter-type", ())))
    signs = _squeeze(tags["structure"][0]).split(",") if "structure" in tags else []
    if len(types) != len(definition.inputs):
        counts = f"{len(definition.inputs)} input(s) but {len(types)} @parameter-type"
        raise AnnotationError(f"{definition.name} has {counts}. Give one for each input.", place)
    if signs and (len(signs) != len(types) or set(signs) - {"+", "-"}):
        raise AnnotationError("@structure needs one + or - for each input, as in @structure=+,-", place)
    return Factor(
        name=definition.name,
        return_type=_squeeze(tags["return-type"][0]),
        parameter_types=types,
        structure=tuple(1 if sign == "+" else -1 for sign in signs),
        interaction="interaction" in tags,
        is_operator="operator" in tags,
        reports=definition.reports,
        place=Place(place.file, line[0].line),
        tags=_extra(tags),
    )
