"""Lays out a newly loaded model's world: its breeds, patches, shapes and widgets' values."""

import secrets

from pybridge.engines.native.compiler.layout import Layout
from pybridge.engines.native.host.base import Host
from pybridge.engines.native.kernel.api import WORD, Tag
from pybridge.engines.native.memory import WORDS
from pybridge.engines.native.runtime import world
from pybridge.language.tree import Breed


def start_world(engine: Host, layout: Layout) -> dict[str, int]:
    """Gives each breed's agentset, by its plural name."""
    machine, model, program, view = engine.machine, engine.model, engine.program, engine.model.view
    machine.use(world.start_world, program.dialect, secrets.randbits(31))
    breeds = {}
    for kind, everyone, declared in (
        (Tag.TURTLE, Breed("turtles", "turtle"), program.breeds),
        (Tag.LINK, Breed("links", "link"), program.link_breeds),
    ):
        for index, breed in enumerate([everyone, *declared.values()]):
            directed = 0 if breed.directed is None else breed.directed
            made = machine.use(
                world.new_breed,
                kind.value,
                index,
                breed.plural,
                breed.singular,
                directed,
                layout.owned(kind, breed),
            )
            breeds[breed.plural] = made.bits
    for name, bits in {
        "turtles": breeds["turtles"],
        "links": breeds["links"],
        "link_breeds": len(program.link_breeds),
        "turtle_bytes": WORD * layout.words(Tag.TURTLE),
        "patch_bytes": WORD * layout.words(Tag.PATCH),
        "link_bytes": WORD * layout.words(Tag.LINK),
        "turtle_shapes": machine.encode(model.turtle_shapes),
        "link_shapes": machine.encode(model.link_shapes),
        "wrap_x": view.wrap_x,
        "wrap_y": view.wrap_y,
        "patch_size": machine.encode(view.patch_size),
        "widget_globals": len(program.widget_globals),
        "all_globals": len(layout.globals),
    }.items():
        engine.world.set(name, bits)
    machine.use(world.create_patches, view.min_pxcor, view.max_pxcor, view.min_pycor, view.max_pycor)
    first = machine.static(world.Globals).word("values")
    for name, value in model.values.items():
        WORDS[first + layout.globals[name]] = machine.encode(value)
    return breeds
