"""Compile text against a loaded model: once for each command or reporter, and in place for a rule."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import jpype

from pybridge.engines.netlogo.jvm import current_thread, scala_object
from pybridge.engines.netlogo.places import EVALUATOR, Places, Source
from pybridge.errors import CompileError, Place
from pybridge.language.outline import Definition, outline
from pybridge.language.tokens import Kind, tokenize
from pybridge.values import variable_name

_KEPT = 512
"""Each compiled text holds Java classes, which are unloaded once it leaves the cache."""


@dataclass(frozen=True, slots=True)
class Compiled:
    procedure: Any
    spare_slots: list[None]
    """One for each local variable, to follow the inputs."""
    source: Source
    concurrent: bool


class Compiler:
    def __init__(self, workspace: Any, places: Places, model_code: str) -> None:
        self._workspace = workspace
        self._places = places
        self._concurrent = _asks_concurrently(model_code)
        self._no_name = scala_object("scala.None")
        self.compile = lru_cache(_KEPT)(self._compile)

    def _compile(self, code: str, inputs: tuple[str, ...], reports: bool) -> Compiled:
        # The same wrapping as the Command Center's, with inputs.
        head = f"{EVALUATOR} [{' '.join(map(variable_name, inputs))}] __observercode"
        text = (
            f"to-report {head} report ( {code}\n) __done end" if reports else f"to {head} {code}\n__done end"
        )
        source = Source(text, "command")
        for token in tokenize(code) if "end" in code.lower() else ():
            if token.name == "end":
                raise CompileError("END can only close a procedure.", Place(source.file, token.line))
        try:
            procedure = self._procedure(source, self._workspace.procedures())
        except CompileError as error:
            line = min(error.place.line if error.place else 1, code.count("\n") + 1)
            raise CompileError(error.message, Place(source.file, line)) from None
        spare = [None] * (procedure.size() - len(inputs))
        return Compiled(procedure, spare, source, self._concurrent or _asks_concurrently(code))

    def redefine(self, text: str, first_line: int) -> None:
        """Give a procedure new code. Its callers hold the procedure itself, so none is compiled again."""
        found = outline(text)
        procedures = self._workspace.procedures()
        name = found.definitions[0].name.upper() if found.definitions else ""
        source = Source(text, self._places.file_of(name), first_line)
        if len(found.definitions) != 1 or found.declarations or found.strays or not procedures.contains(name):
            raise CompileError("Expected one procedure of the model, from TO to END.", source.place(0))
        old = procedures.apply(name)
        others = getattr(procedures, "$minus")(name)
        new = self._procedure(source, others)
        inputs = _inputs(new)
        if new.isReporter() != old.isReporter() or inputs != _inputs(old):
            raise CompileError(f"{name} must keep its kind and its inputs.", source.place(0))
        _set(new, "topLevel", False)
        if new.size() > old.size():
            # Callers reserve room for the old number of local variables, so they go through a relay.
            new = self._relay(found.definitions[0], source, new)
        for field in ("code", "args", "localsCount"):
            _set(old, field, getattr(new, field)())
        self._workspace.codeBits.clear()  # Strings that `run` compiled know the old local variables.
        self._places.redefined[name] = source
        if not self._concurrent and _asks_concurrently(text):
            self._concurrent = True
            self.compile.cache_clear()

    def _relay(self, definition: Definition, source: Source, new: Any) -> Any:
        """A procedure with no local variables that does what `new` does."""
        name, procedures = definition.name.upper(), self._workspace.procedures()
        inputs = " ".join(f"pybridge-{index}" for index in range(len(definition.inputs)))
        if definition.reports:
            text = f"to-report pybridge-relay [{inputs}] report {name} {inputs} end"
        else:
            # A `stop` must end the relay too, for that is how a model's `go` says that it is done. The
            # anonymous command keeps its variable out of the relay's own.
            name = f"PYBRIDGE-{name}"
            self._places.redefined[name] = source = _signalling(definition, source, name)
            new = self._procedure(source, procedures)
            _set(new, "topLevel", False)
            text = (
                f"to pybridge-relay [{inputs}] let pybridge-stopped true "
                f"{name} {inputs} [-> set pybridge-stopped false] if pybridge-stopped [stop] end"
            )
        return self._procedure(Source(text, source.file), procedures.updated(name, new))

    def _procedure(self, source: Source, procedures: Any) -> Any:
        workspace = self._workspace
        current_thread()
        try:
            results = workspace.compiler().compileMoreCode(
                source.text,
                self._no_name,
                workspace.world().program(),
                procedures,
                workspace.getExtensionManager(),
                workspace.getLibraryManager(),
                workspace.getCompilationEnvironment(),
            )
        except jpype.JClass("org.nlogo.core.CompilerException") as error:
            raise self._places.compile_error(error, source) from None
        except jpype.JException as error:
            raise CompileError(f"NetLogo cannot compile this: {error.toString()}", source.place(0)) from None
        procedure = results.head()
        procedure.init(workspace)
        return procedure


def _signalling(definition: Definition, source: Source, name: str) -> Source:
    """The command under a new name, with one more input: an anonymous command that it runs at its end."""
    tokens = definition.tokens
    last_of_head = tokens[3 + len(definition.inputs) if tokens[2].kind is Kind.OPEN_BRACKET else 1]
    head = f"to {name} [{' '.join(definition.inputs)} pybridge-at-end]" + "\n" * (last_of_head.line - 1)
    body = source.text[last_of_head.end : tokens[-1].start]
    return replace(source, text=f"{head}{body} run pybridge-at-end end")


def _asks_concurrently(code: str) -> bool:
    return "ask-concurrent" in code.lower()


def _inputs(procedure: Any) -> int:
    return int(procedure.args().size() - procedure.localsCount())


def _set(procedure: Any, field: str, value: Any) -> None:
    getattr(procedure, f"{field}_$eq")(value)
