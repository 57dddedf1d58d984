"""Making agentsets and going through them, in order or at random."""

from collections.abc import Iterator
from typing import cast

from pybridge.engines.native.kernel.api import (
    WORD,
    Array,
    Record,
    Tag,
    Trailing,
    address,
    at,
    inline,
    null,
    size_of,
)
from pybridge.engines.native.kernel.intrinsics import prefetch
from pybridge.engines.native.records import Agent, AgentSet, Breed, Link, List, Turtle, Value
from pybridge.engines.native.runtime.chance import next_int
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.vectors import (
    copy_items,
    cut_to,
    has_room,
    merge_sort,
    new_list,
    new_vector,
    push,
)

# Up to this size, looking at every member is quicker than sorting or hashing them.
FEW = 16


def new_set(kind: int, capacity: int) -> AgentSet:
    """An empty set with room for `capacity` calls of `add`. `push` needs no room."""
    agents = at(AgentSet, new_vector(size_of(AgentSet), capacity))
    agents.kind, agents.count = kind, 0
    return agents


@inline
def add(agents: AgentSet, agent: Agent) -> None:
    agents[len(agents)] = agent
    agents.count += 1


@inline
def member_at(agents: AgentSet, index: int) -> Agent:
    return cast(Agent, agents[index])


def enrol(breed: Breed, agent: Turtle | Link) -> None:
    if breed.stale and len(breed) > 2 * breed.living + FEW and not has_room(breed):
        bring_up_to_date(breed)
    if len(breed) and order_of(breed[len(breed) - 1]) >= agent.order:
        breed.stale = breed.unsorted = True
    push(breed, agent)
    breed.living += 1


@inline
def withdraw(breed: Breed) -> None:
    """Note that a member has died or changed its breed."""
    breed.living -= 1
    breed.stale = True


@inline
def order_of(agent: Value) -> int:
    return cast(Turtle | Link, agent).order


@inline
def tidy(agents: AgentSet) -> AgentSet:
    if agents.is_breed and cast(Breed, agents).stale:
        bring_up_to_date(cast(Breed, agents))
    return agents


def bring_up_to_date(breed: Breed) -> None:
    kept = 0
    for value in breed:
        agent = cast(Turtle | Link, value)
        if agent.id >= 0 and (breed.index == 0 or agent.breed is breed):
            breed[kept] = agent
            kept += 1
    breed.count = kept
    if breed.unsorted:
        merge_newcomers(breed)
        # One that left and came back is there twice.
        kept = 0
        for value in breed:
            if kept == 0 or breed[kept - 1] is not value:
                breed[kept] = value
                kept += 1
    cut_to(breed, kept)
    breed.stale = breed.unsorted = False


def sort_by_order(agents: AgentSet) -> None:
    merge_sort(agents, lambda a, b: order_of(a) < order_of(b))


def merge_newcomers(breed: Breed) -> None:
    """Sort it in time that is linear when all but the last few are in order."""
    settled = min(1, len(breed))
    while settled < len(breed) and order_of(breed[settled - 1]) <= order_of(breed[settled]):
        settled += 1
    waiting = len(breed) - settled
    newcomers = new_set(breed.kind, waiting)
    copy_items(newcomers.items, breed.items + settled, waiting)
    newcomers.count = waiting
    sort_by_order(newcomers)
    while waiting:
        if settled and order_of(breed[settled - 1]) > order_of(newcomers[waiting - 1]):
            settled -= 1
            breed[settled + waiting] = breed[settled]
        else:
            waiting -= 1
            breed[settled + waiting] = newcomers[waiting]


@inline
def members(agents: AgentSet) -> Iterator[Agent]:
    """The living members, in the set's own order."""
    for value in tidy(agents):
        agent = cast(Agent, value)
        if agent.id >= 0:
            yield agent


def count_members(agents: AgentSet) -> int:
    if agents.is_breed:
        return cast(Breed, agents).living
    if agents.kind == Tag.PATCH:
        return len(agents)
    count = 0
    for _ in members(agents):
        count += 1
    return count


def living(agents: AgentSet) -> AgentSet:
    """The set itself if it holds no dead, else a copy without them."""
    count = count_members(tidy(agents))
    if count == len(agents):
        return agents
    result = new_set(agents.kind, count)
    for agent in members(agents):
        add(result, agent)
    return result


def sorted_members(agents: AgentSet) -> List:
    source = living(agents)
    result = new_list(len(source))
    copy_items(result.items, source.items, len(source))
    if agents.is_breed:
        return result
    if agents.kind == Tag.PATCH:
        merge_sort(result, lambda a, b: cast(Agent, a).id < cast(Agent, b).id)
    else:
        sort_by_order(cast(AgentSet, result))
    return result


def same_members(a: AgentSet, b: AgentSet) -> bool:
    if a.kind != b.kind or count_members(a) != count_members(b):
        return False
    ours, theirs, index = sorted_members(a), sorted_members(b), 0
    while index < len(ours) and ours[index] is theirs[index]:
        index += 1
    return index == len(ours)


class Shuffle(Record):
    """A Fisher-Yates shuffle that is done one step at a time, as NetLogo's is."""

    taken: int
    count: int
    skips_dead: bool
    agents: Trailing[Value]


def start_shuffle(agents: AgentSet) -> Shuffle:
    count = len(tidy(agents))
    shuffle = at(Shuffle, allocate(size_of(Shuffle) + count * WORD))
    shuffle.count = count
    shuffle.skips_dead = not agents.is_breed and agents.kind != Tag.PATCH
    copy_items(shuffle.agents, agents.items, count)
    return shuffle


def draw_next(shuffle: Shuffle) -> Agent | None:
    while shuffle.taken < shuffle.count:
        index = shuffle.taken
        shuffle.taken = index + 1
        chosen = index + next_int(shuffle.count - index) if index < shuffle.count - 1 else index
        agent = cast(Agent, shuffle.agents[chosen])
        shuffle.agents[chosen] = shuffle.agents[index]
        # It has its turn after the next one, which is time enough to fetch it from memory.
        record = at(Array[int], address(agent))
        prefetch(record)
        prefetch(record + 8)
        prefetch(record + 16)
        if not shuffle.skips_dead or agent.id >= 0:
            return agent
    return None


@inline
def shuffled(agents: AgentSet | Agent) -> Iterator[Agent]:
    """Each agent is drawn before the one ahead of it has its turn, so it may be dead by its own."""
    shuffle = start_shuffle(agents) if isinstance(agents, AgentSet) else null(Shuffle)
    upcoming: Agent | None = draw_next(shuffle) if isinstance(agents, AgentSet) else agents
    while upcoming is not None:
        current = upcoming
        upcoming = draw_next(shuffle) if isinstance(agents, AgentSet) and shuffle else None
        yield current


def in_random_order(agents: AgentSet) -> List:
    result, count = new_list(count_members(agents)), 0
    for agent in shuffled(agents):
        result[count] = agent
        count += 1
    return result
