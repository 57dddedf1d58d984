"""Each run's seed and parameter values, as a function of the user's seed and the replicate's number.

Rules that are given the same replicates meet the same random numbers, wherever and whenever they run.
"""

from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from evolution.objective import Floats
from pybridge.studies import Parameter


class Stream(IntEnum):
    """A run's NetLogo seed ends in these two bits, so no seed is ever in two streams."""

    SEARCH = 0
    FRESH = 1
    SAMPLE = 2
    SCORE = 3


class Draws(NamedTuple):
    """An endless series of replicates."""

    seed: int
    stream: Stream
    run: int = 0
    block: int = 1
    """How many replicates in a row share one draw of the jitter."""

    def _bits(self, label: str, start: int, stop: int) -> NDArray[np.uint64]:
        # NumPy keeps a bit generator's raw output the same in all versions, unlike its distributions.
        generator = np.random.PCG64([self.seed % 2**64, self.stream, self.run, crc32(label.encode())])
        return np.asarray(generator.advance(start).random_raw(stop - start), dtype=np.uint64)

    def seeds(self, case: str, start: int, stop: int) -> Floats:
        return (self._bits(f"case {case}", start, stop) >> 34) * 4.0 + (self.stream - 2.0**31)

    def values(self, name: str, parameter: Parameter, start: int, stop: int) -> Floats:
        """A numeric parameter's value in each replicate."""
        assert isinstance(parameter.value, int | float)
        if not parameter.jitter:
            return np.full(stop - start, float(parameter.value))
        blocks = np.arange(start, stop) // self.block
        first = start // self.block
        uniform = (self._bits(f"parameter {name}", first, int(blocks[-1]) + 1) >> 11) / 2.0**53
        values: Floats = parameter.value * (1 + parameter.jitter * (2 * uniform[blocks - first] - 1))
        return np.clip(values.round() if parameter.whole else values, parameter.min, parameter.max)
