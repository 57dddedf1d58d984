"""Links' births, breeds and deaths. A link's `order` is made of its ends and breed, so it is also its key."""

from typing import cast

from pybridge.engines.native.kernel.api import Record, Tag, at, inline, null, static
from pybridge.engines.native.records import Breed, Link, List, Turtle
from pybridge.engines.native.runtime.agentsets import enrol, withdraw
from pybridge.engines.native.runtime.control import error, poll, unsupported
from pybridge.engines.native.runtime.entries import scatter
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.vectors import copy_items, cut_to, new_list, push
from pybridge.engines.native.runtime.world import WHITE, world

WHO_BITS = 27
BREED_BITS = 8
GRAY = 5.0
MIXED = "You cannot have both breeded and unbreeded links in the same world."


class Network(Record):
    table: List
    """Every link, placed by hashing its `order`. Dead ones stay until it is rebuilt."""
    used: int
    next_id: int
    unbreeded: int


network = static(Network)


@inline
def key_of(end1: Turtle, end2: Turtle, breed: Breed) -> int:
    return (((end1.id << WHO_BITS) + end2.id) << BREED_BITS) + breed.index


def place_in_table(key: int) -> int:
    """Where the living link with this key is, or else the free place where it would go."""
    mask = len(network.table) - 1
    index = scatter(key) & mask
    while True:
        found = network.table[index]
        if not isinstance(found, Link) or (found.order == key and found.id >= 0):
            return index
        index = (index + 1) & mask


def make_room() -> None:
    if network.table and 2 * network.used < len(network.table):
        return
    size = 16
    while size < 4 * world.links.living:
        size *= 2
    network.table, network.used = new_list(size), world.links.living
    for value in world.links:
        link = cast(Link, value)
        if link.id >= 0:
            network.table[place_in_table(link.order)] = link


def file_link(link: Link) -> None:
    make_room()
    network.table[place_in_table(link.order)] = link
    network.used += 1


def find_link(end1: Turtle, end2: Turtle, breed: Breed) -> Link | None:
    if not network.table:
        return None
    found = network.table[place_in_table(key_of(end1, end2, breed))]
    if not isinstance(found, Link) and breed.directed is False:
        found = network.table[place_in_table(key_of(end2, end1, breed))]
    return found if isinstance(found, Link) else None


def check_not_mixed(breed: Breed) -> None:
    if world.links.living and (network.unbreeded > 0) != (breed.index == 0):
        raise error(MIXED)


def attach(link: Link, end: Turtle) -> None:
    if not end.links:
        end.links = new_list(0)
    push(end.links, link)


def detach(link: Link, end: Turtle) -> None:
    links = end.links
    index = len(links) - 1
    while links[index] is not link:
        index -= 1
    copy_items(links.items + index, links.items + index + 1, len(links) - index - 1)
    cut_to(links, len(links) - 1)


def new_link(end1: Turtle, end2: Turtle, breed: Breed, shape: str) -> Link:
    poll()
    if (end1.id | end2.id) >> WHO_BITS or breed.index >> BREED_BITS:
        raise unsupported(
            "The native engine links only the first 134 million turtles, in at most 255 breeds."
        )
    link = at(Link, allocate(world.link_bytes))
    link.id, link.order = network.next_id, key_of(end1, end2, breed)
    link.end1, link.end2, link.breed, link.shape = end1, end2, breed, shape
    link.color, link.label, link.label_color, link.tie_mode = GRAY, "", WHITE, "none"
    network.next_id += 1
    file_link(link)
    enrol(world.links, link)
    if breed.index:
        enrol(breed, link)
    else:
        network.unbreeded += 1
    attach(link, end1)
    attach(link, end2)
    return link


def remove_link(link: Link) -> None:
    if link.id < 0:
        return
    detach(link, link.end1)
    detach(link, link.end2)
    withdraw(world.links)
    if link.breed.index:
        withdraw(link.breed)
    else:
        network.unbreeded -= 1
        if network.unbreeded == 0:
            world.links.directed = 0.0
    link.id, link.tie_mode = -1, "none"


def remove_links_of(turtle: Turtle) -> None:
    while len(turtle.links):
        remove_link(cast(Link, turtle.links[len(turtle.links) - 1]))


def remove_all_links() -> None:
    for value in world.links:
        link = cast(Link, value)
        if link.id >= 0:
            link.id = -1
            link.end1.links = link.end2.links = null(List)
    for value in world.breeds:
        breed = cast(Breed, value)
        if breed.kind == Tag.LINK:
            cut_to(breed, 0)
            breed.living, breed.stale, breed.unsorted = 0, False, False
    network.table, network.unbreeded, network.next_id = null(List), 0, 0


def move_to_breed(link: Link, breed: Breed) -> None:
    """All but the shape and the variables. A link without a breed can never get one."""
    end1, end2 = link.end1, link.end2
    if find_link(end1, end2, breed) is not None:
        singular = "LINK" if breed.index == 0 else f"{breed.singular:upper}"
        ends = f"{end1.breed.singular} {end1.id} and {end2.breed.singular} {end2.id}"
        raise error(f"there is already a {singular} with endpoints {ends}")
    check_not_mixed(breed)
    key = key_of(end1, end2, breed)
    for value in end1.links:
        if link.id < 0 or min(key, link.order) < cast(Link, value).order < max(key, link.order):
            # NetLogo leaves the link where it was in its sorted tree, and may not find it again.
            raise unsupported(
                "The native engine cannot move a link to a breed beyond that of a parallel one."
            )
    detach(link, end1)
    detach(link, end2)
    attach(link, end1)
    attach(link, end2)
    withdraw(link.breed)
    link.order = key
    file_link(link)
    enrol(breed, link)
