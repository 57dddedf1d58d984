"""NetLogo's random numbers: the Mersenne Twister of Matsumoto and Nishimura, drawn from as NetLogo does."""

from collections.abc import Callable

from pybridge.engines.native.kernel.api import Record, at, cold, inline, size_of, static
from pybridge.engines.native.kernel.intrinsics import move_bytes, shift_right, sqrt, unsigned_remainder
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Generator
from pybridge.engines.native.runtime.control import control, error
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.numbers import finite, whole
from pybridge.engines.native.runtime.strictmath import log

WORDS = 624
LAG = 397
GENERATOR_SIZE = size_of(Generator) + 2 * WORDS * 4


class Generators(Record):
    main: Generator
    plots: Generator
    spare: Generator
    signed_halves: bool
    """NetLogo 6 adds the low half of a long as a signed number. NetLogo 7 joins the halves' bits."""


generators = static(Generators)


def new_generator() -> Generator:
    return at(Generator, allocate(GENERATOR_SIZE))


def copy_of_main(copy: Generator) -> Generator:
    move_bytes(copy, generators.main, GENERATOR_SIZE)
    return copy


def seed(generator: Generator, value: int) -> None:
    word = value & 0xFFFFFFFF
    for index in range(WORDS):
        generator.words[index] = word
        word = (1812433253 * (word ^ (word >> 30)) + index + 1) & 0xFFFFFFFF
    generator.position, generator.has_gaussian, generator.gaussian = WORDS, False, 0.0


@inline
def twisted(word: int, following: int, lagged: int) -> int:
    mixed = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return lagged ^ (mixed >> 1) ^ (-(mixed & 1) & 0x9908B0DF)


def refill(generator: Generator) -> None:
    """Tempering all the words at once lets the processor do several in one step."""
    words = generator.words
    for index in range(WORDS - LAG):
        words[index] = twisted(words[index], words[index + 1], words[index + LAG])
    for index in range(WORDS - LAG, WORDS - 1):
        words[index] = twisted(words[index], words[index + 1], words[index + LAG - WORDS])
    words[WORDS - 1] = twisted(words[WORDS - 1], words[0], words[LAG - 1])
    for index in range(WORDS):
        word = words[index]
        word ^= word >> 11
        word ^= (word << 7) & 0x9D2C5680
        word ^= (word << 15) & 0xEFC60000
        words[WORDS + index] = word ^ (word >> 18)


@cold
def first_of_refill(generator: Generator) -> int:
    refill(generator)
    generator.position = 1
    return generator.words[WORDS]


@inline
def next_word() -> int:
    """32 random bits."""
    generator = control.generator
    position = generator.position
    if position >= WORDS:
        return first_of_refill(generator)
    generator.position = position + 1
    return generator.words[WORDS + position]


@inline
def next_int(bound: int) -> int:
    """From 0 up to a positive `bound` of at most 2^31 - 1."""
    drawn = next_word() >> 1
    if bound & (bound - 1) == 0:
        return (bound * drawn) >> 31
    value = unsigned_remainder(drawn, bound & 0xFFFFFFFF)
    return value if drawn - value + bound <= 2**31 else redraw_int(bound)


@cold
def redraw_int(bound: int) -> int:
    return next_int(bound)


def next_long(bound: int) -> int:
    while True:
        high, low = next_word() << 32, next_word()
        drawn = shift_right(high + ((low << 32) >> 32 if generators.signed_halves else low), 1)
        value = unsigned_remainder(drawn, bound)
        if drawn - value + (bound - 1) >= 0:
            return value


@inline
def next_double() -> float:
    generator = control.generator
    position = generator.position
    if position >= WORDS - 1:
        return double_across_refill()
    generator.position = position + 2
    return as_double(generator.words[WORDS + position], generator.words[WORDS + position + 1])


@cold
def double_across_refill() -> float:
    return as_double(next_word(), next_word())


@inline
def as_double(high: int, low: int) -> float:
    return ((high >> 6 << 27) + (low >> 5)) / 2**53


def next_gaussian() -> float:
    """Marsaglia's polar method, which gives two at a time."""
    generator = control.generator
    generator.has_gaussian = not generator.has_gaussian
    if not generator.has_gaussian:
        return generator.gaussian
    while True:
        x, y = 2 * next_double() - 1, 2 * next_double() - 1
        square = x * x + y * y
        if square < 1 and square != 0:
            scale = sqrt(-2 * log(square) / square)
            generator.gaussian = y * scale
            return x * scale


@primitive("random-seed")
def random_seed(value: float) -> None:
    if not -(2**31) <= int(value) < 2**31:
        raise error(f"{value} is not in the allowable range for random seeds (-2147483648 to 2147483647)")
    seed(control.generator, int(value))
    if control.generator is generators.main:
        seed(generators.plots, int(value))


@primitive("random")
@inline
def random(limit: float) -> int:
    bound = whole(limit)
    return next_long(bound) if bound > 0 and bound == limit else random_beyond_whole(limit)


def random_beyond_whole(limit: float) -> int:
    bound = int(abs(limit)) + (int(limit) != limit)
    if bound == 0:
        return 0
    return next_long(bound) if limit > 0 else -next_long(bound)


@primitive("random-float")
@inline
def random_float(limit: float) -> float:
    return limit * next_double()


@primitive("random-normal")
def random_normal(mean: float, deviation: float) -> float:
    if deviation < 0:
        raise error("random-normal's second input can't be negative.")
    return finite(mean + deviation * next_gaussian())


@inline
def with_generator(generator: Generator, body: Callable[[], object]) -> None:
    outer = control.generator
    control.generator = generator
    body()
    control.generator = outer
