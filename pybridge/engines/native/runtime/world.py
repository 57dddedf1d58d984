"""The world's state and its patches."""

from typing import cast

from pybridge.engines.native.kernel.api import (
    WORD,
    Record,
    Tag,
    Trailing,
    address,
    at,
    export,
    inline,
    null,
    size_of,
    static,
)
from pybridge.engines.native.kernel.intrinsics import zero_bytes
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import AgentSet, Breed, Link, List, Patch, Turtle, Value
from pybridge.engines.native.runtime.agentsets import add, new_set
from pybridge.engines.native.runtime.chance import generators, new_generator, seed
from pybridge.engines.native.runtime.control import unsupported
from pybridge.engines.native.runtime.heap import allocate, out_of_memory
from pybridge.engines.native.runtime.vectors import LONGEST, new_list, push

MOST_GLOBALS = 4096
WHITE = 9.9


class World(Record):
    dialect: int
    min_pxcor: int
    max_pxcor: int
    min_pycor: int
    max_pycor: int
    width: int
    height: int
    wrap_x: bool
    wrap_y: bool
    has_ties: bool
    """Whether any link has ever been tied."""
    has_strays: bool
    """Whether `resize-world` has ever left turtles behind."""
    patch_size: float
    ticks: float
    subject: Value
    """The agent that the observer watches, or a number."""
    next_who: int
    patches: AgentSet
    turtles: Breed
    links: Breed
    breeds: List
    """Those of turtles and of links, with `turtles` and `links` themselves."""
    link_breeds: int
    turtle_bytes: int
    patch_bytes: int
    link_bytes: int
    turtle_shapes: List
    link_shapes: List
    widget_globals: int
    all_globals: int
    rules: List
    """The present version of each procedure that can be redefined."""
    kept: List
    """Whatever Python needs to keep alive."""


class Globals(Record):
    values: Trailing[Value]


world = static(World)
global_variables = static(Globals, MOST_GLOBALS)


@export
def start_world(dialect: int, random_seed: int) -> None:
    world.dialect, world.ticks, world.breeds, world.kept = dialect, -1.0, new_list(0), new_list(0)
    generators.main, generators.plots, generators.spare = new_generator(), new_generator(), new_generator()
    generators.signed_halves = dialect == 6
    seed(generators.main, random_seed)
    seed(generators.plots, random_seed)


@export
def new_breed(kind: int, index: int, plural: str, singular: str, directed: Value, owns: List) -> Breed:
    breed = at(Breed, allocate(size_of(Breed)))
    breed.kind, breed.is_breed, breed.index = kind, True, index
    breed.plural, breed.singular, breed.directed, breed.owns = plural, singular, directed, owns
    push(world.breeds, breed)
    return breed


@export
def create_patches(min_pxcor: int, max_pxcor: int, min_pycor: int, max_pycor: int) -> None:
    """They lie side by side in memory, row by row from the top left."""
    width, height = max_pxcor - min_pxcor + 1, max_pycor - min_pycor + 1
    if float(width) * height > LONGEST:
        raise out_of_memory()
    first = allocate(width * height * world.patch_bytes)
    patches = new_set(Tag.PATCH, width * height)
    for index in range(width * height):
        patch = at(Patch, first + index * world.patch_bytes)
        patch.id, patch.plabel, patch.plabel_color = index, "", WHITE
        patch.pxcor, patch.pycor = float(min_pxcor + index % width), float(max_pycor - index // width)
        add(patches, patch)
    world.min_pxcor, world.max_pxcor, world.min_pycor, world.max_pycor = (
        min_pxcor,
        max_pxcor,
        min_pycor,
        max_pycor,
    )
    world.width, world.height, world.patches, world.subject = width, height, patches, 0.0


@inline
def patch_inside(pxcor: int, pycor: int) -> Patch:
    """The patch at coordinates that are known to be in the world."""
    index = (world.max_pycor - pycor) * world.width + pxcor - world.min_pxcor
    return at(Patch, address(world.patches[0]) + index * world.patch_bytes)


@inline
def is_current(patch: Patch) -> bool:
    """False for one from before `resize-world`."""
    return 0 <= address(patch) - address(world.patches[0]) < len(world.patches) * world.patch_bytes


@inline
def refuse_stray(agent: Turtle | Link) -> None:
    """NetLogo 6 leaves turtles and links alive on the patches that `resize-world` discards."""
    if world.has_strays and not is_current(agent.patch if isinstance(agent, Turtle) else agent.end1.patch):
        raise unsupported("The native engine cannot do this with an agent from before resize-world.")


@inline
def arrive(turtle: Turtle, patch: Patch) -> None:
    """A patch keeps its turtles in the order of their arrival."""
    last = patch.last_here
    turtle.patch, turtle.previous_here, turtle.next_here = patch, last, null(Turtle)
    if last:
        last.next_here = turtle
    else:
        patch.first_here = turtle
    patch.last_here = turtle


@inline
def leave(turtle: Turtle) -> None:
    before, after = turtle.previous_here, turtle.next_here
    if before:
        before.next_here = after
    else:
        turtle.patch.first_here = after
    if after:
        after.previous_here = before
    else:
        turtle.patch.last_here = before
    turtle.previous_here = turtle.next_here = null(Turtle)


@primitive("patches")
@inline
def all_patches() -> AgentSet:
    return world.patches


@primitive("clear-patches")
def clear_patches() -> None:
    for value in world.patches:
        patch = cast(Patch, value)
        patch.pcolor, patch.plabel, patch.plabel_color = 0.0, "", WHITE
        zero_bytes(at(Patch, address(patch) + size_of(Patch)), world.patch_bytes - size_of(Patch))


@primitive("clear-globals")
def clear_globals() -> None:
    zero_bytes(
        global_variables.values + world.widget_globals, (world.all_globals - world.widget_globals) * WORD
    )


@primitive("min-pxcor")
@inline
def min_pxcor() -> int:
    return world.min_pxcor


@primitive("max-pxcor")
@inline
def max_pxcor() -> int:
    return world.max_pxcor


@primitive("min-pycor")
@inline
def min_pycor() -> int:
    return world.min_pycor


@primitive("max-pycor")
@inline
def max_pycor() -> int:
    return world.max_pycor


@primitive("world-width")
@inline
def world_width() -> int:
    return world.width


@primitive("world-height")
@inline
def world_height() -> int:
    return world.height
