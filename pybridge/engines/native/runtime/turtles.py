"""Turtles' births, breeds and deaths."""

from typing import cast

from pybridge.engines.native.kernel.api import WORD, Tag, at, export, inline, null, size_of
from pybridge.engines.native.kernel.intrinsics import move_bytes
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import AgentSet, Breed, CommandBlock, Link, List, Patch, Turtle
from pybridge.engines.native.runtime.agentsets import add, enrol, new_set, order_of, withdraw
from pybridge.engines.native.runtime.asking import ask_each
from pybridge.engines.native.runtime.chance import next_int
from pybridge.engines.native.runtime.control import error, poll
from pybridge.engines.native.runtime.heap import allocate, words_of
from pybridge.engines.native.runtime.links import remove_all_links, remove_link, remove_links_of
from pybridge.engines.native.runtime.numbers import whole
from pybridge.engines.native.runtime.ownership import share
from pybridge.engines.native.runtime.plots import clear_all_plots
from pybridge.engines.native.runtime.ticks import clear_ticks, reset_ticks
from pybridge.engines.native.runtime.vectors import cut_to
from pybridge.engines.native.runtime.world import (
    WHITE,
    arrive,
    clear_globals,
    clear_patches,
    leave,
    patch_inside,
    refuse_stray,
    world,
)


@primitive("turtles")
@inline
def turtles_of(breed: Breed | None) -> Breed:
    return world.turtles if breed is None else breed


def default_shape(breed: Breed) -> str:
    own, general = breed.shape, (world.turtles if breed.kind == Tag.TURTLE else world.links).shape
    return own if isinstance(own, str) else general if isinstance(general, str) else "default"


def admit(turtle: Turtle, patch: Patch) -> None:
    turtle.id = turtle.order = world.next_who
    world.next_who += 1
    enrol(world.turtles, turtle)
    if turtle.breed.index:
        enrol(turtle.breed, turtle)
    arrive(turtle, patch)


def new_turtle(breed: Breed, patch: Patch, color: float, heading: float) -> Turtle:
    poll()
    turtle = at(Turtle, allocate(world.turtle_bytes))
    turtle.breed, turtle.shape, turtle.color, turtle.heading = breed, default_shape(breed), color, heading
    turtle.xcor, turtle.ycor, turtle.cosine = patch.pxcor, patch.pycor, 1.0
    turtle.label, turtle.label_color, turtle.size, turtle.pen_size, turtle.pen_mode = (
        "",
        WHITE,
        1.0,
        1.0,
        "up",
    )
    admit(turtle, patch)
    return turtle


@primitive("sprout")
def sprout(me: Patch, breed: Breed | None, count: int) -> AgentSet:
    born = new_set(Tag.TURTLE, max(count, 0))
    for _ in range(count):
        add(born, new_turtle(turtles_of(breed), me, 5.0 + 10 * next_int(14), float(next_int(360))))
    return born


@primitive("create-turtles")
def create(breed: Breed | None, count: int) -> AgentSet:
    return sprout(patch_inside(0, 0), breed, count)


@primitive("create-ordered-turtles")
def create_ordered(breed: Breed | None, count: int) -> AgentSet:
    born = new_set(Tag.TURTLE, max(count, 0))
    for index in range(count):
        add(
            born,
            new_turtle(turtles_of(breed), patch_inside(0, 0), 5.0 + 10 * (index % 14), 360.0 * index / count),
        )
    return born


@primitive("hatch")
def hatch(me: Turtle, breed: Breed | None, count: int) -> AgentSet:
    refuse_stray(me)
    for slot in range(size_of(Turtle) // WORD, world.turtle_bytes // WORD):
        share(words_of(me)[slot])
    born = new_set(Tag.TURTLE, max(count, 0))
    for _ in range(count):
        poll()
        child = at(Turtle, allocate(world.turtle_bytes))
        move_bytes(child, me, world.turtle_bytes)
        child.links = null(List)
        if breed is not None and breed is not me.breed:
            take_on(child, breed)
        admit(child, me.patch)
        add(born, child)
    return born


@primitive("sprout")
@inline
def sprout_and_ask(me: Patch, breed: Breed | None, count: int, block: CommandBlock) -> None:
    ask_each(sprout(me, breed, count), block)


@primitive("create-turtles")
@inline
def create_and_ask(breed: Breed | None, count: int, block: CommandBlock) -> None:
    ask_each(create(breed, count), block)


@primitive("create-ordered-turtles")
@inline
def create_ordered_and_ask(breed: Breed | None, count: int, block: CommandBlock) -> None:
    ask_each(create_ordered(breed, count), block)


@primitive("hatch")
@inline
def hatch_and_ask(me: Turtle, breed: Breed | None, count: int, block: CommandBlock) -> None:
    ask_each(hatch(me, breed, count), block)


def take_on(agent: Turtle | Link, breed: Breed) -> None:
    """Give the agent the breed's shape, and clear the variables that the breed lacks."""
    agent.breed, agent.shape = breed, default_shape(breed)
    for slot in range(
        (size_of(Turtle) if isinstance(agent, Turtle) else size_of(Link)) // WORD, len(breed.owns)
    ):
        if breed.owns[slot] is False:
            words_of(agent)[slot] = 0.0


def change_breed(turtle: Turtle, breed: Breed) -> None:
    if breed is turtle.breed:
        return
    if turtle.breed.index:
        withdraw(turtle.breed)
    take_on(turtle, breed)
    if breed.index:
        enrol(breed, turtle)


@primitive("die")
def die(me: Turtle | Link) -> None:
    if me.id >= 0:
        refuse_stray(me)
    if isinstance(me, Link):
        remove_link(me)
    elif me.id >= 0:
        if me.links:
            remove_links_of(me)
        leave(me)
        withdraw(world.turtles)
        if me.breed.index:
            withdraw(me.breed)
        me.id = -1


@primitive("clear-links")
def clear_links() -> None:
    remove_all_links()
    world.links.directed = 0.0


@primitive("clear-turtles")
def clear_turtles() -> None:
    if world.links.living:
        clear_links()
    for value in world.turtles:
        die(cast(Turtle, value))
    for value in world.breeds:
        breed = cast(Breed, value)
        cut_to(breed, 0)
        breed.stale = breed.unsorted = False
    world.next_who, world.subject = 0, 0.0


@primitive("clear-all")
def clear_all() -> None:
    clear_ticks()
    clear_links()
    clear_turtles()
    clear_patches()
    clear_globals()
    clear_all_plots()


@primitive("__clear-all-and-reset-ticks")
def clear_all_and_reset_ticks() -> None:
    clear_all()
    reset_ticks()


@export
def find_turtle(who: int) -> Turtle | None:
    turtles = world.turtles
    if not len(turtles) or who < order_of(turtles[0]):
        return None
    # Until one dies, a turtle's place follows from its number.
    low, high = 0, min(len(turtles) - 1, who - order_of(turtles[0]))
    while low < high and order_of(turtles[high]) != who:
        middle = (low + high) // 2
        if order_of(turtles[middle]) < who:
            low = middle + 1
        else:
            high = middle
    turtle = cast(Turtle, turtles[high])
    return turtle if turtle.id == who else None


@primitive("turtle")
def turtle_numbered(breed: Breed | None, who: float) -> Turtle | None:
    if whole(who) != who:
        raise error(f"{who:java} is not an integer")
    turtle = find_turtle(int(who))
    if turtle is not None and breed is not None and turtle.breed is not breed:
        raise error(f"{turtle.breed.singular} {turtle.id} is not a {breed.singular:upper}")
    return turtle
