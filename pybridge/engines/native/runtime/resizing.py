"""Changing the world's size and edges, with the effects that this has in NetLogo without its window."""

from typing import cast

from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.neighborhoods import forget_neighbors
from pybridge.engines.native.runtime.records import Patch
from pybridge.engines.native.runtime.ticks import clear_ticks
from pybridge.engines.native.runtime.turtles import clear_turtles
from pybridge.engines.native.runtime.world import create_patches, world


def rebuild(min_pxcor: int, max_pxcor: int, min_pycor: int, max_pycor: int) -> None:
    next_who, old_patches = world.next_who, world.patches
    create_patches(min_pxcor, max_pxcor, min_pycor, max_pycor)
    clear_turtles()
    if world.dialect == 6:
        world.next_who = next_who
        return
    clear_ticks()
    for patch in old_patches:
        cast(Patch, patch).id = -1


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
