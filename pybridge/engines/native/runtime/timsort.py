"""`sort-by`, as Tim Peters's merge sort with Java's thresholds.

Models pass tests such as `>=`, or ones that draw random numbers, so the result depends on exactly which pairs
are compared, and in what order.
"""

from pybridge.engines.native.kernel.api import Array, Record, at, inline, pack, scratch, size_of
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, AgentSet, List, Reporter, Value
from pybridge.engines.native.runtime.agentsets import in_random_order
from pybridge.engines.native.runtime.closures import call_closure, missing_inputs
from pybridge.engines.native.runtime.complaints import BOOLEAN, wrong_type
from pybridge.engines.native.runtime.control import error, poll
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.vectors import copy_items, copy_of, new_list

SHORTEST_MERGE = 32
GALLOP = 7
MOST_RUNS = 64
# Where a key goes among its equals: it passes an item when their comparison is at least this.
BEFORE_EQUALS, AFTER_EQUALS = 1, 0


class Run(Record):
    """What is left of one side of a merge."""

    items: Array[Value]
    count: int


class Sorter(Record):
    test: Reporter
    me: Agent | None
    caller: Agent | None
    patience: int
    """How many wins in a row make a merge start to gallop."""
    spare: List
    left: Run
    right: Run
    target: Array[Value]
    upward: bool


@primitive("sort-by")
def sort_by(me: Agent | None, caller: Agent | None, test: Reporter, source: List | AgentSet) -> List:
    if test.arity > 2:
        raise missing_inputs(test.arity, 2)
    result = copy_of(source) if isinstance(source, List) else in_random_order(source)
    sorter = at(Sorter, allocate(size_of(Sorter)))
    sorter.test, sorter.me, sorter.caller, sorter.patience = test, me, caller, GALLOP
    if len(result) >= SHORTEST_MERGE:
        sorter.spare = new_list(len(result))
        sorter.left, sorter.right = at(Run, allocate(size_of(Run))), at(Run, allocate(size_of(Run)))
    sort_runs(sorter, result.items, len(result))
    return result


@inline
def holds(sorter: Sorter, a: Value, b: Value) -> bool:
    outcome = call_closure(sorter.test, sorter.me, sorter.caller, pack(a, b), 2)
    if not isinstance(outcome, bool):
        raise wrong_type(BOOLEAN, outcome)
    return outcome


def compare(sorter: Sorter, a: Value, b: Value) -> int:
    poll()
    return 1 if holds(sorter, b, a) else -1 if holds(sorter, a, b) else 0


def sort_runs(sorter: Sorter, items: Array[Value], count: int) -> None:
    shortest, rounding = count, 0
    while shortest >= SHORTEST_MERGE:
        shortest, rounding = shortest >> 1, rounding | (shortest & 1)
    lengths, runs, done = scratch(int, MOST_RUNS), 0, 0
    while done < count:
        lengths[runs] = make_run(sorter, items + done, count - done, min(shortest + rounding, count - done))
        done += lengths[runs]
        runs = collapse(sorter, items, lengths, runs + 1, False)
    collapse(sorter, items, lengths, runs, True)


def make_run(sorter: Sorter, items: Array[Value], available: int, shortest: int) -> int:
    """Put a stretch at the start in order, and give its length."""
    if available == 1:
        return 1
    falling, length = compare(sorter, items[1], items[0]) < 0, 2
    while length < available and (compare(sorter, items[length], items[length - 1]) < 0) == falling:
        length += 1
    for index in range(length // 2 if falling else 0):
        items[index], items[length - 1 - index] = items[length - 1 - index], items[index]
    for index in range(length, shortest):
        key = items[index]
        place = bisect(sorter, key, items, 0, index, AFTER_EQUALS)
        copy_items(items + place + 1, items + place, index - place)
        items[place] = key
    return max(length, shortest)


def bisect(sorter: Sorter, key: Value, items: Array[Value], low: int, high: int, side: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if compare(sorter, key, items[middle]) >= side:
            low = middle + 1
        else:
            high = middle
    return low


def gallop(sorter: Sorter, key: Value, items: Array[Value], count: int, start: int, side: int) -> int:
    """Where the key belongs, looking outward from `start` in strides that double."""
    forward = compare(sorter, key, items[start]) >= side
    direction, limit = 1 if forward else -1, count - start if forward else start + 1
    near, far = 0, 1
    while far < limit and (compare(sorter, key, items[start + direction * far]) >= side) == forward:
        near, far = far, 2 * far + 1
    one, other = start + direction * near, start + direction * min(far, limit)
    return bisect(sorter, key, items, min(one, other) + 1, max(one, other), side)


def collapse(sorter: Sorter, items: Array[Value], lengths: Array[int], runs: int, fully: bool) -> int:
    """Merge the latest runs until their lengths fall fast enough, and give how many are left."""
    while runs > 1:
        n = runs - 2
        if (
            fully
            or (n > 0 and lengths[n - 1] <= lengths[n] + lengths[n + 1])
            or (n > 1 and lengths[n - 2] <= lengths[n] + lengths[n - 1])
        ):
            n -= n > 0 and lengths[n - 1] < lengths[n + 1]
        elif lengths[n] > lengths[n + 1]:
            break
        start = 0
        for index in range(n):
            start += lengths[index]
        merge(sorter, items + start, lengths[n], lengths[n + 1])
        lengths[n] += lengths[n + 1]
        runs -= 1
        lengths[n + 1] = lengths[runs]
    return runs


def merge(sorter: Sorter, items: Array[Value], first: int, second: int) -> None:
    """The ends that are already in place are left alone. The rest is merged from the shorter run's end."""
    skipped = gallop(sorter, items[first], items, first, 0, AFTER_EQUALS)
    if skipped == first:
        return
    left, right = sorter.left, sorter.right
    left.count = first - skipped
    right.count = gallop(sorter, items[first - 1], items + first, second, second - 1, BEFORE_EQUALS)
    if not right.count:
        return
    copy_items(sorter.spare.items, items + skipped, left.count + right.count)
    left.items, right.items = sorter.spare.items, sorter.spare.items + left.count
    sorter.upward = left.count <= right.count
    sorter.target = items + (skipped if sorter.upward else first + right.count)
    # The run that ends the merge keeps its last item back.
    leading, ending = right if sorter.upward else left, left if sorter.upward else right
    if take(sorter, leading, 1):
        while merge_one_by_one(sorter) and merge_galloping(sorter):
            sorter.patience = max(sorter.patience, 0) + 2
        sorter.patience = max(sorter.patience, 1)
    if not ending.count:
        raise error("predicate is not a strictly-less-than or strictly-greater than relation")
    take(sorter, leading, leading.count)
    take(sorter, ending, ending.count)


def take(sorter: Sorter, run: Run, count: int) -> bool:
    """Move items to the result, and say whether the merge has more to decide."""
    run.count -= count
    if sorter.upward:
        copy_items(sorter.target, run.items, count)
        sorter.target, run.items = sorter.target + count, run.items + count
        return sorter.left.count > 1 and sorter.right.count > 0
    sorter.target = sorter.target + -count
    copy_items(sorter.target, run.items + run.count, count)
    return sorter.left.count > 0 and sorter.right.count > 1


@inline
def head(sorter: Sorter, run: Run) -> Value:
    return run.items[0 if sorter.upward else run.count - 1]


def merge_one_by_one(sorter: Sorter) -> bool:
    left, right = sorter.left, sorter.right
    winner, wins = left, 0
    while True:
        run = (
            right if (compare(sorter, head(sorter, right), head(sorter, left)) < 0) == sorter.upward else left
        )
        winner, wins = run, wins + 1 if run is winner else 1
        if not take(sorter, run, 1):
            return False
        if wins >= sorter.patience:
            return True


def merge_galloping(sorter: Sorter) -> bool:
    left, right = sorter.left, sorter.right
    while True:
        from_left = stretch(sorter, left, head(sorter, right), AFTER_EQUALS)
        if not (take(sorter, left, from_left) and take(sorter, right, 1)):
            return False
        from_right = stretch(sorter, right, head(sorter, left), BEFORE_EQUALS)
        if not (take(sorter, right, from_right) and take(sorter, left, 1)):
            return False
        sorter.patience -= 1
        if max(from_left, from_right) < GALLOP:
            return True


def stretch(sorter: Sorter, run: Run, key: Value, side: int) -> int:
    """How many of a run's items go to the result before the key does."""
    place = gallop(sorter, key, run.items, run.count, 0 if sorter.upward else run.count - 1, side)
    return place if sorter.upward else run.count - place
