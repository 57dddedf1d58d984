"""Compiled units, ready to link. A model's is cached whole, so that loading it again writes no IR."""

import json
from dataclasses import dataclass
from typing import Self

from pybridge.engines.native import library, llvm
from pybridge.engines.native.cache import cached
from pybridge.engines.native.compiler.emit import compile_program
from pybridge.engines.native.compiler.unit import BreedNamed, Context, Unit
from pybridge.language.model import Model


@dataclass(frozen=True, slots=True)
class Object:
    image: bytes
    imports: list[str]
    constants: list[object]
    table_symbol: str

    @classmethod
    def of(cls, unit: Unit) -> Self:
        image = llvm.compile_ir(str(unit.module), "model" if unit.module.has_loops else "quick")
        return cls(image, unit.module.imports(), unit.constants, unit.table_symbol)


def model_object(model: Model, context: Context) -> Object:
    """Also gives the context's sites the numbers that the code was compiled with."""

    def make() -> bytes:
        unit = compile_program(context)
        facts = [context.sites.texts, unit.module.imports(), unit.constants, unit.table_symbol]
        header = json.dumps(facts, default=lambda breed: {"plural": breed.plural})
        return header.encode() + b"\n" + library.compile_cached(str(unit.module), "model")

    inputs = context.program.dialect, context.program.widget_globals, model.sources, model.controls
    header, _, image = cached(library.version() + ascii(inputs), make).partition(b"\n")
    texts, *facts = json.loads(header, object_hook=lambda fields: BreedNamed(**fields))
    for text in texts:
        context.sites.number(text)
    return Object(image, *facts)
