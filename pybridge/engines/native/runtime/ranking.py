"""Agents chosen or ordered by a value that each of them reports. Ties fall at random."""

import sys
from typing import cast

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.primitives import first_checked_by, primitive
from pybridge.engines.native.records import Agent, AgentSet, List, ReporterBlock, Value
from pybridge.engines.native.runtime.agentsets import (
    FEW,
    add,
    count_members,
    member_at,
    members,
    new_set,
    shuffled,
    tidy,
)
from pybridge.engines.native.runtime.asking import room_for
from pybridge.engines.native.runtime.chance import next_int
from pybridge.engines.native.runtime.comparison import compare_objects, tag_of
from pybridge.engines.native.runtime.control import error, unsupported
from pybridge.engines.native.runtime.sampling import check_count, check_enough
from pybridge.engines.native.runtime.sorting import rank
from pybridge.engines.native.runtime.vectors import cut_to, merge_sort, new_list, push

LARGEST = sys.float_info.max


@primitive("with-min", sign=1.0)
@primitive("with-max", sign=-1.0)
@inline
def lowest(sign: float, agents: AgentSet, score: ReporterBlock) -> AgentSet:
    """Those whose score times `sign` is least. A score that is no number does not count."""
    room = min(len(tidy(agents)), FEW)
    winners, least = new_set(agents.kind, room), LARGEST
    for agent in members(agents):
        value = score(agent)
        if isinstance(value, float) and sign * value <= least:
            if sign * value < least:
                least = sign * value
                cut_to(winners, 0)
            if len(winners) < room and not winners.store:
                add(winners, agent)
            else:
                push(winners, agent)
    return winners


def one_winner(winners: AgentSet) -> Agent | None:
    return member_at(winners, next_int(len(winners))) if len(winners) else None


@primitive("min-one-of", sign=1.0)
@primitive("max-one-of", sign=-1.0)
@inline
def one_lowest(sign: float, agents: AgentSet, score: ReporterBlock) -> Agent | None:
    return one_winner(lowest(sign, agents, score))


@inline
def score_shuffled(agents: AgentSet, score: ReporterBlock, scored: List) -> List:
    """Fills `scored` with the agents in a random order, and gives their scores."""
    scores = room_for(agents)
    for agent in shuffled(agents):
        value = score(agent)
        scored[len(scores)], scores[len(scores)] = agent, value
        scores.count += 1
    return scores


def reordered(scored: List, scores: List) -> List:
    """The agents by rising score. The scores are all numbers, all strings, or all agents of one kind."""
    result = new_list(len(scores))
    for index in range(len(scores)):
        result[index] = float(index)
    if len(scores) and isinstance(scores[0], float):
        merge_sort(result, lambda a, b: rank(scores[as_index(a)]) < rank(scores[as_index(b)]))
    else:
        merge_sort(result, lambda a, b: compare_objects(scores[as_index(a)], scores[as_index(b)]) < 0)
    for index in range(len(scores)):
        result[index] = scored[as_index(result[index])]
    return result


@inline
def as_index(value: Value) -> int:
    return int(cast(float, value))


@primitive("sort-on")
@inline
def sort_on(score: ReporterBlock, agents: AgentSet) -> List:
    scored = room_for(agents)
    return sorted_on(scored, score_shuffled(agents, score, scored))


def sorted_on(scored: List, scores: List) -> List:
    for index in range(1, len(scores)):
        a, b = scores[index], scores[0]
        if not (
            isinstance(a, float)
            if isinstance(b, float)
            else isinstance(a, str | Agent) and tag_of(a) == tag_of(b)
        ):
            raise error(
                "SORT-ON works on numbers, strings, or agents of the same type, "
                f"but not on {a:a type} and {b:a type}"
            )
    return reordered(scored, scores)


@primitive("min-n-of", highest=False)
@primitive("max-n-of", highest=True)
@first_checked_by(check_count)
@inline
def best_few(highest: bool, count: int, agents: AgentSet, score: ReporterBlock) -> AgentSet:
    check_enough(count, count_members(agents))
    scored = room_for(agents)
    return first_few(count, agents.kind, scored, score_shuffled(agents, score, scored), highest)


def first_few(count: int, kind: int, scored: List, scores: List, highest: bool) -> AgentSet:
    kept = 0
    for index in range(len(scores)):
        value = scores[index]
        if isinstance(value, float):
            scored[kept], scores[kept] = scored[index], -value if highest else value
            kept += 1
    scores.count = kept
    if highest and takes_unlike_zeros(count, scores):
        raise unsupported("The native engine does not support max-n-of where scores of 0 and -0 tie.")
    if count <= FEW:
        shortlist(count, scored, scores)
    ordered, result = reordered(scored, scores), new_set(kind, count)
    for index in range(min(count, len(ordered))):
        add(result, cast(Agent, ordered[index]))
    return result


def takes_unlike_zeros(count: int, scores: List) -> bool:
    """NetLogo's `max-n-of` puts each of 0 and -0 after the other, so their order is an accident."""
    ahead, signs = 0, 0
    for score in scores:
        if cast(float, score) == 0:
            signs |= 1 if rank(score) < 0 else 2
        ahead += cast(float, score) < 0
    return signs == 3 and ahead < count


def shortlist(count: int, scored: List, scores: List) -> None:
    """Keep only the `count` lowest, in order, which is far quicker than sorting all to take a few."""
    for index in range(len(scores)):
        agent, value, place = scored[index], scores[index], min(index, count)
        while place and rank(value) < rank(scores[place - 1]):
            scored[place], scores[place] = scored[place - 1], scores[place - 1]
            place -= 1
        scored[place], scores[place] = agent, value
    scores.count = min(len(scores), count)
