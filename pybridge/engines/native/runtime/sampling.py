"""Random choices from lists and agentsets."""

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.primitives import first_checked_by, primitive
from pybridge.engines.native.records import Agent, AgentSet, List, Value, Vector
from pybridge.engines.native.runtime.agentsets import add, living, member_at, new_set
from pybridge.engines.native.runtime.chance import next_int
from pybridge.engines.native.runtime.complaints import NAME
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.vectors import copy_of, new_list


@primitive("one-of")
@inline
def one_of(source: List | AgentSet) -> Value:
    return one_item(source) if isinstance(source, List) else one_member(source)


def one_item(items: List) -> Value:
    if not len(items):
        raise error(f"{NAME} got an empty list as input.")
    return items[next_int(len(items))]


def one_member(agents: AgentSet) -> Agent | None:
    source = living(agents)
    return member_at(source, next_int(len(source))) if len(source) else None


def check_count(count: int) -> None:
    if count < 0:
        raise error(f"First input to {NAME} can't be negative.")


def check_enough(count: int, available: int) -> None:
    if count > available:
        raise error(f"Requested {count:message} random agents from a set of only {available:message} agents.")


def select_into(result: Vector, count: int, source: Vector) -> None:
    """Selection sampling (Knuth's algorithm S), which keeps the source's order."""
    index, taken = 0, 0
    while taken < count:
        if next_int(len(source) - index) < count - taken:
            result[taken] = source[index]
            taken += 1
        index += 1
    result.count = count


def some_items(count: int, items: List) -> List:
    if count > len(items):
        raise error(f"Requested {count:message} random items from a list of length {len(items):message}.")
    if count == len(items):
        return items
    result = new_list(count)
    select_into(result, count, items)
    return result


def some_members(count: int, agents: AgentSet) -> AgentSet:
    source = living(agents)
    check_enough(count, len(source))
    result = new_set(agents.kind, count)
    if count == 1:
        add(result, member_at(source, next_int(len(source))))
    elif count == 2:
        one, other = next_int(len(source)), next_int(len(source) - 1)
        add(result, member_at(source, min(one, other)))
        add(result, member_at(source, other + 1 if other >= one else one))
    else:
        select_into(result, count, source)
    return result


@primitive("n-of")
@first_checked_by(check_count)
@inline
def n_of(count: int, source: List | AgentSet) -> List | AgentSet:
    return some_items(count, source) if isinstance(source, List) else some_members(count, source)


@primitive("up-to-n-of")
@first_checked_by(check_count)
def up_to_n_of(count: int, source: List | AgentSet) -> List | AgentSet:
    available = len(source) if isinstance(source, List) else len(living(source))
    return source if count >= available else n_of(count, source)


@primitive("shuffle")
def shuffle(items: List) -> List:
    result = copy_of(items)
    for index in range(len(result) - 1, 0, -1):
        other = next_int(index + 1)
        result[index], result[other] = result[other], result[index]
    return result
