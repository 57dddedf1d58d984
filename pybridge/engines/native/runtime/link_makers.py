"""The primitives that make links."""

from typing import cast

from pybridge.engines.native.kernel.api import Tag, inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import AgentSet, Breed, CommandBlock, Link, Turtle
from pybridge.engines.native.runtime.agentsets import add, new_set, shuffled, tidy
from pybridge.engines.native.runtime.asking import ask_each
from pybridge.engines.native.runtime.complaints import check_kind
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.linking import EITHER, IN, OUT, links_of
from pybridge.engines.native.runtime.links import check_not_mixed, find_link, new_link
from pybridge.engines.native.runtime.turtles import default_shape
from pybridge.engines.native.runtime.world import refuse_stray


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
    refuse_stray(me)
    refuse_stray(other)
    backwards = way == IN or (way == EITHER and me.id > other.id)
    end1, end2 = (other if backwards else me), (me if backwards else other)
    if me.id < 0 or other.id < 0 or find_link(end1, end2, breed) is not None:
        return None
    return new_link(end1, end2, breed, default_shape(breed))


@primitive("create-link-with", way=EITHER)
@primitive("create-link-to", way=OUT)
@primitive("create-link-from", way=IN)
def create_link(me: Turtle, breed: Breed | None, way: int, other: Turtle) -> Link | None:
    return join(me, other, breed_to_make(breed, way), way)


@primitive("create-link-with", way=EITHER)
@primitive("create-link-to", way=OUT)
@primitive("create-link-from", way=IN)
@inline
def create_link_and_ask(
    me: Turtle, breed: Breed | None, way: int, other: Turtle, block: CommandBlock
) -> None:
    link = create_link(me, breed, way, other)
    if link is not None:
        block(link)


@primitive("create-links-with", way=EITHER)
@primitive("create-links-to", way=OUT)
@primitive("create-links-from", way=IN)
def create_links(me: Turtle, breed: Breed | None, way: int, others: AgentSet) -> AgentSet:
    chosen = breed_to_make(breed, way)
    check_kind(others, Tag.TURTLE)
    made = new_set(Tag.LINK, len(tidy(others)))
    for other in shuffled(others):
        link = join(me, cast(Turtle, other), chosen, way)
        if link is not None:
            add(made, link)
    return made


@primitive("create-links-with", way=EITHER)
@primitive("create-links-to", way=OUT)
@primitive("create-links-from", way=IN)
@inline
def create_links_and_ask(
    me: Turtle, breed: Breed | None, way: int, others: AgentSet, block: CommandBlock
) -> None:
    ask_each(create_links(me, breed, way, others), block)
