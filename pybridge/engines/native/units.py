"""Compiled commands, reporters and rules: linked against the model, kept while in use, then freed."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from pybridge.engines.native import llvm
from pybridge.engines.native.compiler.emit import ENTRY
from pybridge.engines.native.compiler.unit import PROCEDURE
from pybridge.engines.native.kernel.api import WORD
from pybridge.engines.native.machine import Machine
from pybridge.engines.native.memory import WORDS, decode, number_bits, span
from pybridge.engines.native.objects import Object
from pybridge.engines.native.runtime import closures, entry, heap

# How many are kept for reuse, and how many more may wait before it is seen which are still running or held.
KEPT = 256
SLACK = 64


@dataclass(frozen=True, slots=True)
class _Linked:
    library: llvm.Library
    constants: int
    closure: int


class Units:
    def __init__(self, machine: Machine, encode: Callable[[object], int]) -> None:
        self._machine = machine
        self._encode = encode
        self._model: llvm.Library | None = None
        self._recent: OrderedDict[Hashable, _Linked] = OrderedDict()
        self._retired: list[_Linked] = []
        self._model_constants = 0

    def link_model(self, unit: Object, rules: Iterable[tuple[str, int]]) -> list[int]:
        """Gives the closures of the procedures that can be redefined, from their symbols and arities."""
        library, self._model_constants = self._link(unit)
        self._model = library
        self._machine.call(entry.keep, self._model_constants)
        return [self._closure(library[symbol], self._model_constants, arity) for symbol, arity in rules]

    def get(self, key: Hashable) -> int | None:
        """The closure that runs the code which was added under `key`."""
        linked = self._recent.get(key)
        if linked is None:
            return None
        self._recent.move_to_end(key)
        return linked.closure

    def add(self, key: Hashable, unit: Object, arity: int) -> int:
        if len(self._recent) >= KEPT + SLACK:
            self._free_old()
        library, constants = self._link(unit)
        closure = self._closure(library[ENTRY], constants, arity)
        self._machine.call(entry.keep, closure)
        self._recent[key] = _Linked(library, constants, closure)
        return closure

    def _link(self, unit: Object) -> tuple[llvm.Library, int]:
        library = llvm.Library([unit.image], {symbol: self._address(symbol) for symbol in unit.imports})
        # One more item, so that even an empty table is inside the list that holds it.
        constants = self._encode([*unit.constants, 0])
        WORDS[library[unit.table_symbol] // WORD] = span(constants)[0]
        return library, constants

    def _address(self, symbol: str) -> int:
        return (self._model if self._model and symbol.startswith(PROCEDURE) else self._machine.runtime)[
            symbol
        ]

    def _closure(self, code: int, constants: int, arity: int) -> int:
        return self._machine.call(entry.new_entry, number_bits(code), constants, number_bits(arity))

    def _free_old(self) -> None:
        """Every closure points to its unit's constants, so code whose constants are garbage is too."""
        machine = self._machine
        self._retired += [self._recent.popitem(last=False)[1] for _ in range(SLACK)]
        current = [self._model_constants, *(linked.closure for linked in self._recent.values())]
        machine.call(closures.forget_strings)
        machine.call(entry.keep_only, machine.list_of(current))
        machine.call(heap.collect)
        held = []
        for linked in self._retired:
            if decode(machine.call(heap.survived, linked.constants)):
                held.append(linked)
            else:
                linked.library.close()
        self._retired = held
        for linked in held:
            machine.call(entry.keep, linked.constants)

    def close(self) -> None:
        for linked in [*self._recent.values(), *self._retired]:
            linked.library.close()
        if self._model:
            self._model.close()
