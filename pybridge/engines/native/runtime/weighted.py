"""The rnd extension: weighted draws by Vose's alias method, in the extension's order of operations."""

from typing import cast

from pybridge.engines.native.kernel.api import WORD, Array, Record, at, inline, pack, size_of
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, AgentSet, List, Reporter, ReporterBlock, Value
from pybridge.engines.native.runtime.agentsets import add, count_members, in_random_order, new_set
from pybridge.engines.native.runtime.chance import next_double, next_int
from pybridge.engines.native.runtime.closures import call_closure
from pybridge.engines.native.runtime.complaints import NAME, extension_error
from pybridge.engines.native.runtime.control import poll
from pybridge.engines.native.runtime.entries import LOW_HALF
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.strings import slice_text
from pybridge.engines.native.runtime.vectors import new_list, numbers_in
from pybridge.engines.native.runtime.world import world

# After this many repeats in a row, the chances are worked out again without those already drawn.
MOST_REPEATS = 64
# Scala keeps a set of up to this size in order of arrival, and a larger one in a trie.
SMALL_SET = 4
PREFIX = "RND:"
BRANCHES = 32


class Urn(Record):
    count: int
    indices: Array[int]
    """Each column's place among the candidates."""
    is_even: bool
    chances: Array[float]
    aliases: Array[int]


def new_ints(count: int) -> Array[int]:
    return at(Array[int], allocate((count + 1) * WORD))


def new_urn(weights: List, indices: Array[int], count: int) -> Urn:
    urn, total = at(Urn, allocate(size_of(Urn))), 0.0
    for column in range(count):
        total += numbers_in(weights)[indices[column]]
    urn.count, urn.indices, urn.is_even = count, indices, total == 0
    if urn.is_even:
        return urn
    chances, aliases, average = at(Array[float], allocate(count * WORD)), new_ints(count), 1 / count
    # Columns below the average stack up from the start, and the others down from the end.
    stacks, small, large = new_ints(count), 0, count
    for column in range(count):
        chances[column] = numbers_in(weights)[indices[column]] / total
        if chances[column] >= average:
            large -= 1
            stacks[large] = column
        else:
            stacks[small] = column
            small += 1
    while small > 0 and large < count:
        less, more = stacks[small - 1], stacks[large]
        chances[more] = chances[more] + chances[less] - average
        chances[less] *= count
        aliases[less] = more
        if chances[more] >= average:
            small -= 1
        else:
            stacks[small - 1] = more
            large += 1
    for index in range(count):
        if index < small or index >= large:
            chances[stacks[index]] = 1.0
    urn.chances, urn.aliases = chances, aliases
    return urn


def draw(urn: Urn) -> int:
    column = next_int(urn.count)
    return urn.indices[column if urn.is_even or next_double() < urn.chances[column] else urn.aliases[column]]


@inline
def branch_of(index: int, shift: int) -> int:
    """Five bits of the hash that Scala's `HashSet` gives a number."""
    code = (index + ~(index << 9)) & LOW_HALF
    code ^= code >> 14
    code = (code + (code << 4)) & LOW_HALF
    return (code ^ (code >> 10)) >> shift & (BRANCHES - 1)


def put_in_trie_order(indices: Array[int], count: int, shift: int) -> None:
    """As Scala goes through a `HashSet`. From 2.13, in NetLogo 7, a node's lone items come first."""
    sizes, ends, ordered, filled = new_ints(BRANCHES), new_ints(BRANCHES), new_ints(count), 0
    for index in range(count):
        sizes[branch_of(indices[index], shift)] += 1
    for turn in range(2):
        for branch in range(BRANCHES):
            if turn == int(world.dialect > 6 and sizes[branch] > 1):
                ends[branch] = filled
                filled += sizes[branch]
    for index in range(count):
        home = branch_of(indices[index], shift)
        ordered[ends[home]] = indices[index]
        ends[home] += 1
    for index in range(count):
        indices[index] = ordered[index]
    for branch in range(BRANCHES):
        if sizes[branch] > 1:
            put_in_trie_order(indices + (ends[branch] - sizes[branch]), sizes[branch], shift + 5)


def urn_of_undrawn(weights: List, times: Array[int], as_set: bool) -> Urn:
    indices, count = new_ints(len(weights)), 0
    for index in range(len(weights)):
        indices[count] = index
        count += times[index] == 0
    if as_set and len(weights) > SMALL_SET:
        put_in_trie_order(indices, count, 0)
    return new_urn(weights, indices, count)


def pick(wanted: int, candidates: List, weights: List, may_repeat: bool) -> List:
    """In the candidates' order."""
    result, times = new_list(wanted), new_ints(len(weights))
    urn, count, repeats = urn_of_undrawn(weights, times, not may_repeat), 0, 0
    while count < wanted:
        poll()
        drawn = draw(urn)
        if may_repeat or not times[drawn]:
            times[drawn] += 1
            count, repeats = count + 1, 0
        elif repeats == MOST_REPEATS:
            urn, repeats = urn_of_undrawn(weights, times, True), 0
        else:
            repeats += 1
    count = 0
    for index in range(len(weights)):
        for _ in range(times[index]):
            result[count] = candidates[index]
            count += 1
    return result


def check_request(wanted: int, available: int, may_repeat: bool) -> None:
    if wanted < 0:
        name = f"{NAME}"
        raise extension_error(f"First input to {slice_text(name, len(PREFIX), len(name))} can't be negative.")
    least = min(wanted, 1) if may_repeat else wanted
    if available < least:
        items, candidates = "item" if least == 1 else "items", "candidate" if available == 1 else "candidates"
        raise extension_error(f"Requested {least} random {items} from {available} {candidates}.")


@inline
def as_weight(value: Value) -> float:
    if not isinstance(value, float) or value < 0:
        raise bad_weight(value)
    return value


def bad_weight(value: Value) -> Exception:
    if isinstance(value, float):
        raise extension_error(f"Got {value:java} as a weight but all weights must be >= 0.0.")
    raise extension_error(f"Got {value} as a weight but all weights must be numbers.")


@primitive("rnd:weighted-n-of-list", may_repeat=False)
@primitive("rnd:weighted-n-of-list-with-repeats", may_repeat=True)
def pick_items(
    me: Agent | None, caller: Agent | None, may_repeat: bool, wanted: int, items: List, weight: Reporter
) -> List:
    check_request(wanted, len(items), may_repeat)
    if len(items) and weight.arity > 1:
        raise extension_error(f"Task expected only 1 input but got {weight.arity}.")
    weights = new_list(len(items))
    for index in range(len(items)):
        weights[index] = as_weight(call_closure(weight, me, caller, pack(items[index]), 1))
    return pick(wanted, items, weights, may_repeat)


@primitive("rnd:weighted-one-of-list")
def one_of_list(me: Agent | None, caller: Agent | None, items: List, weight: Reporter) -> Value:
    return pick_items(me, caller, True, 1, items, weight)[0]


def candidates_among(agents: AgentSet, wanted: int, may_repeat: bool) -> List:
    candidates = in_random_order(agents) if wanted >= 0 else new_list(0)
    check_request(wanted, len(candidates), may_repeat)
    return candidates


@inline
def pick_agents(wanted: int, agents: AgentSet, weight: ReporterBlock, may_repeat: bool) -> List:
    candidates = candidates_among(agents, wanted, may_repeat)
    weights = new_list(len(candidates))
    for index in range(len(candidates)):
        weights[index] = as_weight(weight(cast(Agent, candidates[index])))
    return pick(wanted, candidates, weights, may_repeat)


@primitive("rnd:weighted-one-of")
@inline
def one_of_agents(agents: AgentSet, weight: ReporterBlock) -> Agent | None:
    return cast(Agent, pick_agents(1, agents, weight, True)[0]) if count_members(agents) else None


@primitive("rnd:weighted-n-of-with-repeats")
@inline
def n_of_agents_with_repeats(wanted: int, agents: AgentSet, weight: ReporterBlock) -> List:
    return pick_agents(wanted, agents, weight, True)


@primitive("rnd:weighted-n-of")
@inline
def n_of_agents(wanted: int, agents: AgentSet, weight: ReporterBlock) -> AgentSet:
    picked = pick_agents(wanted, agents, weight, False)
    result = new_set(agents.kind, wanted)
    for agent in picked:
        add(result, cast(Agent, agent))
    return result
