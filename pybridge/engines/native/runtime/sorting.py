"""Sorting."""

from typing import cast

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.kernel.intrinsics import bits, shift_right
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, AgentSet, List, Value
from pybridge.engines.native.runtime.agentsets import sorted_members
from pybridge.engines.native.runtime.comparison import compare_agents
from pybridge.engines.native.runtime.strings import compare_text
from pybridge.engines.native.runtime.vectors import merge_sort, new_list


@inline
def rank(number: Value) -> int:
    """An int that orders numbers as Java's `Double.compare` does, with -0 below 0."""
    pattern = bits(cast(float, number))
    return pattern ^ shift_right(pattern >> 63, 1)


@inline
def sort_class(value: Value) -> int:
    return (
        0
        if isinstance(value, float)
        else 1
        if isinstance(value, str)
        else 2
        if isinstance(value, Agent)
        else 3
    )


@primitive("sort")
def sort(items: List | AgentSet) -> List:
    """A list's numbers, or if it has none its strings, or else its agents."""
    if isinstance(items, AgentSet):
        return sorted_members(items)
    result, chosen, count = new_list(len(items)), 2, 0
    for item in items:
        if sort_class(item) < chosen:
            chosen, count = sort_class(item), 0
        if sort_class(item) == chosen:
            result[count] = item
            count += 1
    result.count = count
    if chosen == 0:
        merge_sort(result, lambda a, b: rank(a) < rank(b))
    elif chosen == 1:
        merge_sort(result, lambda a, b: compare_text(cast(str, a), cast(str, b)) < 0)
    else:
        merge_sort(result, lambda a, b: compare_agents(cast(Agent, a), cast(Agent, b)) < 0)
    return result
