"""The mistakes that show in the code itself, with no engine running."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evolution.builtins import BOOLEAN, NUMBER
from evolution.checks.findings import Findings
from evolution.grammar import Grammar
from evolution.porting.decisions import unwrapped
from evolution.study import Term
from pybridge.errors import Place
from pybridge.language.annotations import read_annotations
from pybridge.language.code import Code, nest
from pybridge.language.data_files import files_read, first_writer
from pybridge.language.declarations import declare
from pybridge.language.literals import CONSTANTS
from pybridge.language.outline import outline
from pybridge.language.primitives import EXTENSIONS
from pybridge.language.tokens import Kind, Token, tokenize
from pybridge.spelling import suggest
from pybridge.studies import Simulation

MAX_UNKNOWN_NAMES = 50
_GIVE_BOOLEANS = {"<", "<=", ">", ">=", "=", "!=", "and", "or", "xor", "not", "any?", "all?", "member?"}


class Names:
    """The names that a model defines. A compiler stops at the first unknown one; this finds them all."""

    def __init__(self, code: Code) -> None:
        self._code, model = code, code.model
        outlines = {}
        for file, source in model.sources.items():
            found = outline(source)
            kept = (
                replace(each, items=tuple(item for item in each.items if item.name in EXTENSIONS))
                if each.keyword.name == "extensions"
                else each
                for each in found.declarations
            )
            outlines[file] = replace(found, declarations=tuple(kept))
        self._known = {*declare(outlines, model.controls, model.dialect).names, *CONSTANTS}
        self._extensions = model.extensions
        # A system dynamics diagram defines names, and LevelSpace code uses those of other models.
        self._left = 0 if model.has_system_dynamics or "ls" in self._extensions else MAX_UNKNOWN_NAMES

    def problems(self, tokens: Sequence[Token], also: Sequence[str] = ()) -> Iterator[tuple[int, str]]:
        """The line and message for each unknown name, once."""
        local = {"->", "to", "to-report", "end", *also, *_locals(tokens)}
        for token in tokens:
            name, extension = token.name, token.name.partition(":")[0]
            if token.kind is not Kind.NAME or name in local or name in self._known or not self._left:
                continue
            local.add(name)
            if name.startswith(("__", "hubnet-", "movie-")):
                continue
            if ":" in name and extension in self._extensions and extension not in EXTENSIONS:
                continue
            self._left -= 1
            hint = suggest(name, (local | self._known) - {name})
            if ":" in name and extension not in self._extensions:
                hint = f" Add {extension} to the model's extensions."
            yield token.line, f"Nothing is named {token.text}.{hint}"

    def check_model(self, findings: Findings) -> None:
        for file, source in self._code.model.sources.items():
            for definition in outline(source).definitions:
                for line, message in self.problems(definition.tokens, definition.inputs):
                    findings.error(message, Place(file, line))

    def check_study(self, study: Simulation, terms: dict[str, str], findings: Findings) -> None:
        pieces: dict[tuple[str, ...], str] = {("setup",): study.setup}
        pieces |= {("go",): study.go} if study.ticks != 0 else {}
        pieces |= {("reporters", name): code for name, code in study.reporters.items()}
        for keys, code in pieces.items():
            for _, message in self.problems(tokenize(code)):
                findings.error(f"{'.'.join(keys)}: {message}", findings.setting(*keys))
        sites = read_annotations(self._code.model, strict=False).sites
        procedures = [self._code.procedures[site.procedure] for site in sites]
        in_reach = [name for each in procedures for name in (*each.inputs, *_locals(each.tokens))]
        for name, code in terms.items():
            for _, message in self.problems(tokenize(code), in_reach):
                findings.error(f"grammar.terms.{name}: {message}", findings.setting("grammar", "terms", name))
        variables = [*self._code.model.controls, *self._code.declared("globals")]
        for keys in parameter_settings(study):
            if keys[-1] not in variables:
                hint = (
                    suggest(keys[-1], variables) or " A parameter is a slider, switch, chooser or input box."
                )
                findings.error(f'The model has no parameter "{keys[-1]}".{hint}', findings.setting(*keys))


def parameter_settings(study: Simulation) -> list[tuple[str, ...]]:
    """The keys of each parameter that the study sets, the last of which is its name."""
    by_case = [
        ("cases", case, "parameters", name) for case, own in study.cases.items() for name in own.parameters
    ]
    return [*(("parameters", name) for name in study.parameters), *by_case]


def _locals(tokens: Sequence[Token]) -> Iterator[str]:
    """The names after a `let` and before a `->`, alone or in brackets."""
    for index, token in enumerate(tokens[:-1]):
        if token.name in ("let", "->"):
            step, depth = (1 if token.name == "let" else -1), 0
            while 0 <= (index := index + step) < len(tokens):
                yield tokens[index].name
                kind = tokens[index].kind
                depth += step * ((kind is Kind.OPEN_BRACKET) - (kind is Kind.CLOSE_BRACKET))
                if depth <= 0:
                    break


def check_files(code: Code, study: Simulation, findings: Findings) -> None:
    folder = code.model.path.parent
    statements = code.run_by(f"{study.setup}\n{study.go}")
    for statement, name in files_read(code, statements):
        path = folder / name
        if not path.exists():
            near = [other.name for other in path.parent.glob("*")]
            hint = suggest(Path(name).name, near) or f" Put it in {path.parent}."
            place = statement.place if statement.file else None
            findings.warn(f'The model reads "{name}", which is missing.{hint}', place)
    if writer := first_writer(statements):
        findings.warn(
            "If this line runs, each run writes a file, and workers overwrite each other's. "
            "Switch it off for a search.",
            writer.place if writer.file else None,
        )


def check_terms(terms: Mapping[str, Term], findings: Findings) -> None:
    """A term is a number unless it says otherwise, which is easily forgotten."""
    for name, term in terms.items():
        words = [item.name for item in unwrapped(nest(tokenize(term.code)))]
        if term.type.lower() != NUMBER or not words or "ifelse-value" in words:
            continue
        advice = f'Write {name} = {{ code = "...", type = "boolean" }}'
        place = findings.setting("grammar", "terms", name)
        if {*words} & _GIVE_BOOLEANS:
            findings.error(f"grammar.terms.{name} gives true or false, not a number. {advice}", place)
        elif words[0].endswith("?"):
            findings.warn(f"grammar.terms.{name} seems to give true or false. {advice}", place)


def check_types(grammar: Grammar, findings: Findings) -> None:
    """A misspelt type stops the search, or silently keeps a procedure out of every rule."""
    sites = grammar.sites.values()
    for problem in grammar.problems():
        place = next(
            (site.place for site in sites if str(site.place) in problem), findings.setting("grammar")
        )
        findings.error(problem.replace(f" ({place})", ""), place)
    annotations = read_annotations(grammar.model)
    own = {factor.name: factor for factor in annotations.factors}
    made = (
        symbol for symbol in grammar.symbols if symbol.key in own or symbol.kind in ("factor", "constant")
    )
    produced = {NUMBER, BOOLEAN, *(symbol.type for symbol in made)}
    wanted = {site.return_type for site in annotations.sites}
    wanted.update(*(factor.parameter_types for factor in own.values()))
    for factor in own.values():
        for kind in sorted(set(factor.parameter_types) - produced):
            message = f'No factor produces the type "{kind}", so {factor.name} is in no rule.'
            findings.error(message + (suggest(kind, produced) or " Annotate one."), factor.place)
        if factor.return_type not in {*wanted, NUMBER, BOOLEAN}:
            message = f'Nothing takes the type "{factor.return_type}", so {factor.name} is in no rule.'
            findings.warn(message + suggest(factor.return_type, wanted), factor.place)
