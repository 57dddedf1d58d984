"""Turn Java's exceptions into errors with NetLogo's message, a file and a line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jpype

from pybridge.errors import CompileError, Place, RunError
from pybridge.language.model import Model
from pybridge.language.outline import outline

EVALUATOR = "__EVALUATOR"
"""The name that NetLogo gives to the procedure around a command, a reporter or a plot's code."""


@dataclass(frozen=True, slots=True)
class Source:
    """Text that NetLogo compiled, and where it starts."""

    text: str
    file: str
    first_line: int = 1

    def place(self, offset: int) -> Place:
        # Java counts in 16-bit units.
        before = self.text.encode("utf-16-le", "replace")[: 2 * offset].decode("utf-16-le", "replace")
        return Place(self.file, self.first_line + before.count("\n"))


class Places:
    def __init__(self, model: Model, opened: Model) -> None:
        """`opened` is what NetLogo was given: the model, or the model with its includes pasted in."""
        self._model = model
        self._opened = opened
        self._code_tab = Source(opened.code, model.path.name)
        self.redefined: dict[str, Source] = {}

    def note_code_tab(self, as_read: str) -> None:
        """NetLogo counts its offsets in the code as it read it, less some blank lines and spaces."""
        dropped = _blank_lines(self._opened.code) - _blank_lines(as_read)
        self._code_tab = Source(as_read, self._model.path.name, 1 + dropped)

    def file_of(self, procedure: str) -> str:
        return self._definition(procedure.lower()).file

    def compile_error(self, error: Any, source: Source | None = None) -> CompileError:
        """`source` is None for the model's own code."""
        start = int(error.start())
        place = source.place(start) if source else self._in_model(str(error.filename()), start)
        return CompileError(str(error.getMessage()), place)

    def run_error(self, error: Any, command: Source) -> RunError:
        find = jpype.JClass
        if isinstance(error, find("java.lang.OutOfMemoryError")):
            return RunError(
                "NetLogo ran out of memory. To allow more, set PYBRIDGE_JAVA_HEAP, such as to 8g."
            )
        if isinstance(error, find("java.lang.StackOverflowError")):
            return RunError("stack overflow (recursion too deep)")
        if isinstance(error, find("org.nlogo.nvm.EngineException")):
            return RunError(str(error.getMessage()), self._of_failure(error, command))
        if isinstance(error, find("org.nlogo.api.LogoException")):
            return RunError(str(error.getMessage()))
        return RunError(f"NetLogo failed with {error.toString()}")

    def _of_failure(self, error: Any, command: Source) -> Place | None:
        activation, instruction = error.context().activation(), error.responsibleInstructionOrNull()
        while activation is not None:
            procedure = activation.procedure()
            while procedure.isLambda():
                procedure = procedure.parent()
            name = str(procedure.name())
            if name not in ("__RUN", "__RUNRESULT"):
                return self._in_procedure(name, instruction, command)
            # A string has no place, so the procedure that ran it stands in.
            parent = activation.parent()
            activation, instruction = parent.get() if parent.isDefined() else None, None
        return None

    def _in_procedure(self, name: str, instruction: Any, command: Source) -> Place | None:
        source = command if name == EVALUATOR else self.redefined.get(name)
        token = None if instruction is None else instruction.token()
        if token is None:
            return source.place(0) if source else self._definition(name.lower())
        start = int(token.start())
        return source.place(start) if source else self._in_model(str(token.filename()), start)

    def _in_model(self, filename: str, offset: int) -> Place | None:
        if filename:
            for name, text in self._model.sources.items():
                if (self._model.path.parent / name).resolve() == Path(filename).resolve():
                    return Source(text, name).place(offset)
            return None
        place = self._code_tab.place(offset)
        if self._opened is self._model:
            return place
        for definition in outline(self._opened.code).definitions:
            first, last = definition.tokens[0].line, definition.tokens[-1].line
            if first <= place.line <= last:
                start = self._definition(definition.name)
                return Place(start.file, start.line + place.line - first)
        return None

    def _definition(self, name: str) -> Place:
        for file, code in self._model.sources.items():
            for definition in outline(code).definitions:
                if definition.name == name:
                    return Place(file, definition.tokens[0].line)
        return Place(self._model.path.name, 1)


def _blank_lines(code: str) -> int:
    return code.count("\n", 0, len(code) - len(code.lstrip()))
