"""Primitives that apply an anonymous procedure to the items of lists."""

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.primitives import first_checked_by, primitive
from pybridge.engines.native.records import AnonymousCommand, AnonymousReporter, List, Value
from pybridge.engines.native.runtime.complaints import BOOLEAN, NAME, wrong_type
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.vectors import new_list


@inline
def common_length(*lists: List) -> int:
    for other in lists:
        if len(other) != len(lists[0]):
            raise unequal_lengths()
    return len(lists[0])


def unequal_lengths() -> Exception:
    raise error(f"All the list arguments to {NAME} must be the same length.")


@primitive("map")
@inline
def map_items(reporter: AnonymousReporter, *lists: List) -> List:
    count = common_length(*lists)
    result = new_list(count)
    cells = result.items
    for index in range(count):
        cells[index] = reporter(*[items[index] for items in lists])
    return result


@primitive("foreach")
@inline
def for_each(command: AnonymousCommand, *lists: List) -> None:
    """NetLogo evaluates the command first, so `rewrites` moves it there."""
    for index in range(common_length(*lists)):
        command(*[items[index] for items in lists])


def check_not_negative(count: int) -> None:
    if count < 0:
        raise error(f"{NAME} cannot take a negative number.")


@primitive("n-values")
@first_checked_by(check_not_negative)
@inline
def n_values(count: int, reporter: AnonymousReporter) -> List:
    result = new_list(count)
    cells = result.items
    for index in range(count):
        cells[index] = reporter(index)
    return result


@primitive("filter")
@inline
def filter_items(reporter: AnonymousReporter, items: List) -> List:
    result, kept = new_list(len(items)), 0
    for item in items:
        outcome = reporter(item)
        if not isinstance(outcome, bool):
            raise wrong_type(BOOLEAN, outcome)
        result[kept] = item
        kept += outcome
    result.count = kept
    return result


@primitive("reduce")
@inline
def reduce_items(reporter: AnonymousReporter, items: List) -> Value:
    if not len(items):
        raise error("The list argument to reduce must not be empty.")
    result: Value = items[0]
    for index in range(1, len(items)):
        result = reporter(result, items[index])
    return result
