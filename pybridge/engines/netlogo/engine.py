"""The `netlogo` engine."""

import os
import struct
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from pybridge.engines.base import NO_INPUTS, Engine, Inputs
from pybridge.engines.netlogo import jvm, shutdown
from pybridge.engines.netlogo.compiler import Compiler
from pybridge.engines.netlogo.conversion import Converter
from pybridge.engines.netlogo.jobs import Jobs, ShownJobs
from pybridge.engines.netlogo.output import Output
from pybridge.engines.netlogo.places import Places
from pybridge.engines.netlogo.watchdog import watchdog
from pybridge.engines.netlogo.window import Window, require_screen
from pybridge.errors import CompileError, ModelFileError, PybridgeError
from pybridge.language.model import Model
from pybridge.values import Value

_TRIM_EVERY = 256


class NetLogoEngine(Engine):
    name = "netlogo"

    def __init__(
        self,
        model: Model,
        *,
        home: str | os.PathLike[str] | None = None,
        gui: bool = False,
        dialect: int | None = None,
    ) -> None:
        with shutdown.gate():
            self._start(model, home, gui, dialect)

    def _start(
        self, model: Model, home: str | os.PathLike[str] | None, gui: bool, dialect: int | None
    ) -> None:
        # NetLogo reads includes from disk, and takes a byte-order mark for code.
        opened = model.inlined() if _includes_need_cleaning(model) else model
        if gui:
            require_screen()
        self.installation = jvm.start(model, home, gui, dialect)
        self.version = self.installation.version
        self._places = Places(model, opened)
        self._output = Output()
        self._output.claim()
        workspace = jvm.new_controllable(gui=False)
        try:
            # Even for the window, which would show a mistake in the code and not raise it.
            self._open(workspace, opened)
        except BaseException:
            _dispose(workspace, workspace.dispose)
            raise
        release = workspace.dispose
        if gui:
            release()
            window = Window(self.installation, opened, as_copy=True)
            workspace, release = window.workspace, window.close
        self.workspace = workspace
        """NetLogo's own workspace object, for what this interface does not cover."""
        self._closer = partial(_dispose, workspace, release)
        shutdown.closers.add(self._closer)
        weakref.finalize(self, shutdown.close, self._closer).atexit = False  # Other threads must leave first.
        self._world = self.workspace.world()
        self._compiler = Compiler(self.workspace, self._places, "\n".join(model.sources.values()))
        self._jobs = (ShownJobs if gui else Jobs)(self.workspace)
        self._converter = Converter(self._world, partial(_evaluate, self._compiler, self._jobs))
        self._watchdog = watchdog()
        self._calls = 0
        jvm.model_opened()

    def _open(self, workspace: Any, model: Model) -> None:
        workspace.setModelPath(str(model.path))
        workspace.setModelType(jpype.JClass("org.nlogo.api.ModelTypeJ").NORMAL())
        workspace.fileManager().handleModelChange()
        identity = jpype.JClass("java.lang.System").identityHashCode
        blank = identity(workspace.world().program())
        try:
            loader = workspace.getClass().getDeclaredMethod("loader")
            loader.setAccessible(True)
            parsed = loader.invoke(workspace).readModel(model.text, model.format).get()
            self._places.note_code_tab(str(parsed.code()))
            workspace.openModel(parsed, False)
        except jpype.JClass("org.nlogo.core.CompilerException") as error:
            if identity(workspace.world().program()) != blank:  # The code tab has compiled.
                raise CompileError(f"{error.getMessage()} (in a plot of {model.path.name})") from None
            raise self._places.compile_error(error) from None
        except jpype.JException as error:
            raise ModelFileError(
                f"NetLogo {self.version} cannot open {model.path}: {error.getMessage()}"
            ) from None

    def command(self, code: str, inputs: Inputs = NO_INPUTS) -> bool:
        with shutdown.gate():
            return bool(self._run(code, inputs, False, False)[1].stopping)

    def report(self, code: str, inputs: Inputs = NO_INPUTS, local: bool = False) -> Value:
        with shutdown.gate():
            return self._converter.to_python(self._run(code, inputs, True, local)[0])

    def report_array(self, code: str, inputs: Inputs = NO_INPUTS, local: bool = False) -> NDArray[np.float64]:
        with shutdown.gate():
            return self._converter.to_array(self._run(code, inputs, True, local)[0])

    def _run(self, code: str, inputs: Inputs, reports: bool, local: bool) -> tuple[Any, Any]:
        self._require_open()
        compiled = self._compiler.compile(code, tuple(inputs), reports)
        output = self._output
        output.claim()
        self._calls += 1
        if not self._calls % _TRIM_EVERY:
            output.trim()
        try:
            call = compiled, [*map(self._converter.to_netlogo, inputs.values())], local
            result: tuple[Any, Any] = self._watchdog.run(
                self._jobs.run, call, self._world, self.deadline, output.trim
            )
        except jpype.JException as error:
            raise self._places.run_error(error, compiled.source) from None
        return result

    def redefine(self, source: str, first_line: int = 1) -> None:
        self._require_open()
        with shutdown.gate():
            self._compiler.redefine(source, first_line)

    def random_state(self) -> tuple[int, ...]:
        with shutdown.gate():
            _, _, _, position, gaussian, pending, *words = str(self._world.mainRNG().save()).split()
        bits = struct.unpack("<Q", struct.pack("<d", float(gaussian)))[0] if pending == "true" else -1
        return (*[int(word) % 2**32 for word in words], int(position), bits)

    def take_output(self) -> str:
        with shutdown.gate():
            return self._output.take()

    def close(self) -> None:
        shutdown.close(self._closer)

    def _require_open(self) -> None:
        if self._closer not in shutdown.closers:
            raise PybridgeError("This world is closed.")


def _includes_need_cleaning(model: Model) -> bool:
    return any(
        (model.path.parent / name).read_bytes().replace(b"\r\n", b"\n") != code.encode()
        for name, code in list(model.sources.items())[1:]
    )


def _evaluate(compiler: Compiler, jobs: Jobs, code: str, inputs: dict[str, Any]) -> Any:
    return jobs.run((compiler.compile(code, tuple(inputs), True), [*inputs.values()], False))[0]


def _dispose(workspace: Any, release: Callable[[], None]) -> None:
    if jpype.isJVMStarted():
        workspace.fileManager().closeAllFiles()
        release()
