"""Summaries of the numbers in a list. Other items are passed over, as in NetLogo."""

from collections.abc import Iterator
from math import inf

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.numbers import finite
from pybridge.engines.native.runtime.records import List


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
