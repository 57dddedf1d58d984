"""Changing the world's size and edges, with the effects that this has in NetLogo without its window."""

from typing import cast

from pybridge.engines.native.kernel.api import at, null, size_of
from pybridge.engines.native.kernel.intrinsics import move_bytes
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Breed, Link, Patch, Store, Turtle
from pybridge.engines.native.runtime.agentsets import tidy
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.neighborhoods import forget_neighbors
from pybridge.engines.native.runtime.ticks import clear_ticks
from pybridge.engines.native.runtime.turtles import clear_links, clear_turtles
from pybridge.engines.native.runtime.world import create_patches, global_variables, world


def rebuild(min_pxcor: int, max_pxcor: int, min_pycor: int, max_pycor: int) -> None:
    if world.dialect == 6:
        leave_behind()
    else:
        clear_turtles()
        clear_ticks()
        for patch in world.patches:
            cast(Patch, patch).id = -1
    create_patches(min_pxcor, max_pxcor, min_pycor, max_pycor)


def leave_behind() -> None:
    """NetLogo 6 kills nothing. It empties `turtles` and `links`, and makes each breed anew."""
    world.has_strays = world.has_strays or world.turtles.living > 0
    for value in world.breeds:
        breed = cast(Breed, tidy(cast(Breed, value)))
        if breed.index:
            hand_over(breed)
        breed.count, breed.living, breed.store = 0, 0, null(Store)
    clear_links()


def hand_over(breed: Breed) -> None:
    """Compiled code points to the record, so its members and the globals that hold it get a copy."""
    former = at(Breed, allocate(size_of(Breed)))
    move_bytes(former, breed, size_of(Breed))
    for member in breed:
        cast(Turtle | Link, member).breed = former
    for index in range(world.all_globals):
        if global_variables.values[index] is breed:
            global_variables.values[index] = former


@primitive("resize-world")
def resize_world(min_pxcor: int, max_pxcor: int, min_pycor: int, max_pycor: int) -> None:
    if min_pxcor > 0 or max_pxcor < 0 or min_pycor > 0 or max_pycor < 0:
        raise error("You must include the point (0, 0) in the world.")
    same_across = min_pxcor == world.min_pxcor and max_pxcor == world.max_pxcor
    if not (same_across and min_pycor == world.min_pycor and max_pycor == world.max_pycor):
        rebuild(min_pxcor, max_pxcor, min_pycor, max_pycor)


@primitive("patch-size")
def patch_size() -> float:
    return world.patch_size


@primitive("set-patch-size")
def set_patch_size(size: float) -> None:
    if size <= 0 and world.dialect >= 7:
        raise error("Patch size must be greater than zero.")
    if size != world.patch_size:
        world.patch_size = size
        rebuild(world.min_pxcor, world.max_pxcor, world.min_pycor, world.max_pycor)


@primitive("__change-topology", "set-topology")
def change_topology(wrap_x: bool, wrap_y: bool) -> None:
    world.wrap_x, world.wrap_y = wrap_x, wrap_y
    forget_neighbors()
