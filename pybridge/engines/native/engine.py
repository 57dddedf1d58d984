"""The built-in engine: a NetLogo model compiled to machine code in this process."""

import ctypes
import threading
import time
import weakref
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pybridge.engines.base import NO_INPUTS, Engine, Inputs
from pybridge.engines.native import library, records
from pybridge.engines.native.compiler.constants import constants_check
from pybridge.engines.native.compiler.emit import compile_entry
from pybridge.engines.native.compiler.unit import KINDS, Context
from pybridge.engines.native.exchange import Exchange
from pybridge.engines.native.host.base import Host
from pybridge.engines.native.kernel.api import TRAITS, WORD, Tag
from pybridge.engines.native.kernel.functions import Function, describe
from pybridge.engines.native.kernel.types import INT
from pybridge.engines.native.machine import Machine
from pybridge.engines.native.memory import NOBODY, WORDS, View, decode, span
from pybridge.engines.native.objects import Object, model_object
from pybridge.engines.native.plot_code import PlotCode
from pybridge.engines.native.runtime import chance, entry, files, printing, world
from pybridge.engines.native.startup import start_world
from pybridge.engines.native.units import Units
from pybridge.errors import CompileError, Place, PybridgeError, RunError, TimeLimitError, UnsupportedError
from pybridge.language.annotations import read_annotations
from pybridge.language.limits import room_to_recurse
from pybridge.language.model import Model
from pybridge.language.outline import outline
from pybridge.language.parser import parse_command, parse_procedure, parse_program, parse_reporter
from pybridge.language.tree import Procedure
from pybridge.values import Value

S = TypeVar("S")
VERSIONS = {6: "6.4.0", 7: "7.0.4"}


class NativeEngine(Engine):
    """Follows NetLogo 6.4 or 7.0, as `dialect` says, or else as the model's file does."""

    name = "native"

    def __init__(self, model: Model, *, dialect: int | None = None) -> None:
        if model.has_system_dynamics:
            raise UnsupportedError(
                "The native engine does not support system dynamics.", Place(model.path.name, 1)
            )
        self.model = model
        self.program = parse_program(model, dialect)
        self.version = VERSIONS[self.program.dialect]
        self.runs = 0
        self._lock = threading.Lock()
        self._states: dict[object, Any] = {}
        answer = weakref.WeakMethod(self._answer)
        self.machine = Machine(library.objects(), lambda request, inputs: answer()(request, inputs))  # type: ignore[misc]
        self.world = self.machine.static(world.World)
        self._stopping = self.machine.control.word("stopping")
        self._exchange = Exchange(weakref.proxy(self))
        self._units = Units(self.machine, self._exchange.encode)
        self._finalizer = weakref.finalize(self, _release, self._states, self._units, self.machine)
        self._load()

    @room_to_recurse()
    def _load(self) -> None:
        replaceable = [site.procedure for site in read_annotations(self.model, strict=False).sites]
        plot_code = PlotCode(self.model, self.program, replaceable)
        context = self._context = Context(self.model, self.program, replaceable, self.machine.sites)
        unit = model_object(self.model, context)
        self._exchange.breeds = start_world(self, context.layout)
        rules = [(context.symbol(name), len(self.program.procedures[name].inputs)) for name in context.rules]
        closures = self._units.link_model(unit, rules)
        self._rules = self.machine.list_of(closures)
        self.world.set("rules", self._rules)
        self._check_constants(self.program.procedures.values())
        plot_code.install(self.machine, lambda procedure: decode(self._compile(procedure, procedure)))

    # The engine's interface

    def command(self, code: str, inputs: Inputs = NO_INPUTS) -> bool:
        with self._lock:
            stopped = self._run(code, inputs, False, False) == records.STOPPED
            return stopped or bool(WORDS[self._stopping])

    def report(self, code: str, inputs: Inputs = NO_INPUTS, local: bool = False) -> Value:
        with self._lock:
            result = self._run(code, inputs, True, local)
            try:
                return self._exchange.to_value(decode(result), set())
            except RecursionError:
                raise RunError("This list is nested too deeply to bring to Python.") from None

    def report_array(self, code: str, inputs: Inputs = NO_INPUTS, local: bool = False) -> NDArray[np.float64]:
        with self._lock:
            return self._exchange.to_array(self._run(code, inputs, True, local))

    def redefine(self, source: str, first_line: int = 1) -> None:
        with self._lock:
            self._check_open()
            name = _procedure_name(source)
            if name not in self._context.rules:
                raise CompileError(f"{name.upper()} is not a procedure with an @EvolveNextLine.")
            original = self.program.procedures[name]
            key = ("rule", source, first_line)
            closure = self._units.get(key)
            if closure is None:
                procedure = parse_procedure(self.program, source, original.place.file, first_line)
                if (procedure.reports, len(procedure.inputs)) != (original.reports, len(original.inputs)):
                    raise CompileError(f"{name.upper()} must keep its kind and its inputs.", procedure.place)
                self._check_constants([procedure])
                closure = self._compile(key, procedure)
            WORDS[span(self._rules)[0] // WORD + self._context.rules[name]] = closure

    def random_state(self) -> tuple[int, ...]:
        with self._lock:
            self._check_open()
            generator = self.machine.static(chance.Generators).main
            words = (ctypes.c_uint32 * chance.WORDS).from_address(generator.word("words") * WORD)
            gaussian = WORDS[generator.word("gaussian")] % 2**64 if generator.has_gaussian else -1
            return (*words, generator.position, gaussian)

    def take_output(self) -> str:
        with self._lock:
            self._check_open()
            return str(self.machine.use(printing.take_output))

    def close(self) -> None:
        with self._lock:
            self._finalizer()

    def _check_open(self) -> None:
        if not self._finalizer.alive:
            raise PybridgeError("This world is closed.")

    def _run(self, code: str, inputs: Inputs, reports: bool, local: bool) -> int:
        self._check_open()
        self.check_time()
        self.runs += 1
        key = (reports, code, *inputs)
        closure = self._units.get(key)
        if closure is None:
            procedure = (parse_reporter if reports else parse_command)(self.program, code, inputs)
            self._check_constants([procedure])
            closure = self._compile(key, procedure, is_command_center=not reports)
        encoded = [*map(self._exchange.encode, inputs.values())]
        WORDS[self._stopping] = 0
        return self.machine.run(closure, encoded, entry.LOCAL_RANDOMNESS if local else entry.MAIN_RANDOMNESS)

    @room_to_recurse()
    def _check_constants(self, procedures: Iterable[Procedure]) -> None:
        check = constants_check(procedures, self.program.dialect)
        if check:
            try:
                self.machine.run(self._compile(check, check), (), entry.MAIN_RANDOMNESS)
            except RunError as error:
                raise CompileError(f"Runtime error: {error.message}", error.place) from None

    @room_to_recurse()
    def _compile(self, key: Hashable, procedure: Procedure, is_command_center: bool = False) -> int:
        unit = Object.of(compile_entry(self._context, procedure, is_command_center))
        return self._units.add(key, unit, len(procedure.inputs))

    def check_time(self) -> None:
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise TimeLimitError("The model ran past its time limit.")

    # What running code asks of Python

    def _answer(self, request: str, encoded: list[int]) -> int:
        self.check_time()
        if not request:
            return NOBODY
        function = _host_functions()[request]
        inputs = [decode(bits) for bits in encoded]
        for index, kind in enumerate(function.inputs.values()):
            if kind == INT and index < len(inputs):
                inputs[index] = int(inputs[index])
        return self.machine.encode(function.python(self, *inputs))

    @property
    def primitive_name(self) -> str:
        return self.machine.sites.name(self.machine.control.site)

    def printed(self, bits: int, readable: bool) -> str:
        return str(decode(self.machine.call(printing.printed, bits, self.machine.encode(readable))))

    def state(self, make: Callable[[Host], S]) -> S:
        if make not in self._states:
            self._states[make] = make(weakref.proxy(self))
        return self._states[make]  # type: ignore[no-any-return]

    def compile_string(self, code: str, reports: bool, names: list[str], agent: Tag) -> View:
        key = (agent, reports, code, *names)
        closure = self._units.get(key)
        if closure is None:
            agents = "".join(initial if tag is agent else "-" for initial, tag in KINDS.items())
            file = "runresult" if reports else "run"
            try:
                procedure = (parse_reporter if reports else parse_command)(
                    self.program, code, names, agents, file
                )
            except CompileError as error:
                raise RunError(error.message) from None
            closure = self._compile(key, procedure)
        return decode(closure)  # type: ignore[no-any-return]


@cache
def _host_functions() -> dict[str, Function]:
    functions = [describe(python) for python, traits in TRAITS.items() if "host" in traits]
    return {function.symbol: function for function in functions}


def _procedure_name(source: str) -> str:
    return next((definition.name for definition in outline(source).definitions), "")


def _release(states: dict[object, Any], units: Units, machine: Machine) -> None:
    machine.call(files.save_unclosed)
    for state in states.values():
        if hasattr(state, "close"):
            state.close()
    units.close()
    machine.close()
