"""Summaries of the numbers in a list. Other items are passed over, as in NetLogo."""

from collections.abc import Iterator
from math import inf

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.kernel.intrinsics import sqrt
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import List
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.hashing import first_places
from pybridge.engines.native.runtime.numbers import finite
from pybridge.engines.native.runtime.sorting import sort
from pybridge.engines.native.runtime.vectors import new_list, numbers_in, push


@inline
def numbers(items: List) -> Iterator[float]:
    for item in items:
        if isinstance(item, float):
            yield item


@primitive("sum")
def total(items: List) -> float:
    result = 0.0
    for number in numbers(items):
        result += number
    return finite(result)


@primitive("mean")
def mean(items: List) -> float:
    result, count = 0.0, 0
    for number in numbers(items):
        result, count = result + number, count + 1
    if not count:
        raise error(f"Can't find the mean of a list with no numbers: {items}.")
    return finite(result / count)


@primitive("max")
def largest(items: List) -> float:
    result = -inf
    for number in numbers(items):
        result = max(result, number)
    if result == -inf:
        raise error(f"Can't find the maximum of a list with no numbers: {items}")
    return result


@primitive("min")
def smallest(items: List) -> float:
    result = inf
    for number in numbers(items):
        result = min(result, number)
    if result == inf:
        raise error(f"Can't find the minimum of a list with no numbers: {items}")
    return result


def only_numbers(items: List) -> List:
    result, count = new_list(len(items)), 0
    for number in numbers(items):
        result[count] = number
        count += 1
    result.count = count
    return result


@primitive("median")
def median(items: List) -> float:
    ordered = sort(only_numbers(items))
    if not len(ordered):
        raise error(f"Can't find the median of a list with no numbers: {items}.")
    values, middle = numbers_in(ordered), len(ordered) // 2
    return values[middle] if len(ordered) % 2 else values[middle - 1] / 2 + values[middle] / 2


def sample_variance(items: List) -> float:
    """-1 if there are fewer than two numbers."""
    added, count, squares = 0.0, 0, 0.0
    for number in numbers(items):
        added, count = added + number, count + 1
    if count < 2:
        return -1.0
    centre = added / count
    for number in numbers(items):
        squares += (number - centre) * (number - centre)
    return finite(squares / (count - 1))


@primitive("variance")
def variance(items: List) -> float:
    result = sample_variance(items)
    if result < 0:
        raise error(f"Can't find the variance of a list without at least two numbers: {items}.")
    return result


@primitive("standard-deviation")
def standard_deviation(items: List) -> float:
    result = sample_variance(items)
    if result < 0:
        raise error(f"Can't find the standard deviation of a list without at least two numbers: {items}")
    return sqrt(result)


@primitive("modes")
def modes(items: List) -> List:
    places, counts, most = first_places(items, False), numbers_in(new_list(len(items))), 0.0
    for index in range(len(items)):
        counts[places[index]] += 1
        most = max(most, counts[places[index]])
    result = new_list(0)
    for index in range(len(items)):
        if counts[index] == most:
            push(result, items[index])
    return result
