"""The primitives that make links."""

from typing import cast

from pybridge.engines.native.kernel.api import Tag, inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.agentsets import add, new_set, shuffled, tidy
from pybridge.engines.native.runtime.asking import ask_each
from pybridge.engines.native.runtime.complaints import check_kind
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.linking import EITHER, IN, OUT, links_of
from pybridge.engines.native.runtime.links import check_not_mixed, find_link, new_link
from pybridge.engines.native.runtime.records import AgentSet, Breed, CommandBlock, Link, Turtle
from pybridge.engines.native.runtime.turtles import default_shape


def breed_to_make(given: Breed | None, way: int) -> Breed:
    breed, directed = links_of(given), way != EITHER
    if isinstance(breed.directed, bool) and breed.directed is not directed:
        kind = "an undirected" if directed else "a directed"
        raise error(f"{breed.plural:upper} is {kind} breed.")
    check_not_mixed(breed)
    breed.directed = directed
    return breed


def join(me: Turtle, other: Turtle, breed: Breed, way: int) -> Link | None:
    """None if they are linked already."""
    if me is other:
        raise error("A turtle cannot link to itself.")
    backwards = way == IN or (way == EITHER and me.id > other.id)
    end1, end2 = (other if backwards else me), (me if backwards else other)
    if me.id < 0 or other.id < 0 or find_link(end1, end2, breed) is not None:
        return None
    return new_link(end1, end2, breed, default_shape(breed))


def join_all(me: Turtle, given: Breed | None, others: AgentSet, way: int) -> AgentSet:
    breed = breed_to_make(given, way)
    check_kind(others, Tag.TURTLE)
    made = new_set(Tag.LINK, len(tidy(others)))
    for other in shuffled(others):
        link = join(me, cast(Turtle, other), breed, way)
        if link is not None:
            add(made, link)
    return made


@inline
def ask_if_made(link: Link | None, block: CommandBlock) -> None:
    if link is not None:
        block(link)


@primitive("create-link-with")
def create_link_with(me: Turtle, breed: Breed | None, other: Turtle) -> Link | None:
    return join(me, other, breed_to_make(breed, EITHER), EITHER)


@primitive("create-link-with")
@inline
def create_link_with_and_ask(me: Turtle, breed: Breed | None, other: Turtle, block: CommandBlock) -> None:
    ask_if_made(create_link_with(me, breed, other), block)


@primitive("create-links-with")
@inline
def create_links_with(me: Turtle, breed: Breed | None, others: AgentSet) -> AgentSet:
    return join_all(me, breed, others, EITHER)


@primitive("create-links-with")
@inline
def create_links_with_and_ask(me: Turtle, breed: Breed | None, others: AgentSet, block: CommandBlock) -> None:
    ask_each(create_links_with(me, breed, others), block)


@primitive("create-link-to")
def create_link_to(me: Turtle, breed: Breed | None, other: Turtle) -> Link | None:
    return join(me, other, breed_to_make(breed, OUT), OUT)


@primitive("create-link-to")
@inline
def create_link_to_and_ask(me: Turtle, breed: Breed | None, other: Turtle, block: CommandBlock) -> None:
    ask_if_made(create_link_to(me, breed, other), block)


@primitive("create-links-to")
@inline
def create_links_to(me: Turtle, breed: Breed | None, others: AgentSet) -> AgentSet:
    return join_all(me, breed, others, OUT)


@primitive("create-links-to")
@inline
def create_links_to_and_ask(me: Turtle, breed: Breed | None, others: AgentSet, block: CommandBlock) -> None:
    ask_each(create_links_to(me, breed, others), block)


@primitive("create-link-from")
def create_link_from(me: Turtle, breed: Breed | None, other: Turtle) -> Link | None:
    return join(me, other, breed_to_make(breed, IN), IN)


@primitive("create-link-from")
@inline
def create_link_from_and_ask(me: Turtle, breed: Breed | None, other: Turtle, block: CommandBlock) -> None:
    ask_if_made(create_link_from(me, breed, other), block)


@primitive("create-links-from")
@inline
def create_links_from(me: Turtle, breed: Breed | None, others: AgentSet) -> AgentSet:
    return join_all(me, breed, others, IN)


@primitive("create-links-from")
@inline
def create_links_from_and_ask(me: Turtle, breed: Breed | None, others: AgentSet, block: CommandBlock) -> None:
    ask_each(create_links_from(me, breed, others), block)
