"""The inner loops of training and deciding, compiled by numba.

A network in training is one flat float32 vector: a row of input weights for each input, then the hidden
biases, the output weights and the output bias.

The compiled functions hold only loops over numbers: each allocation, slice assignment or array method in
them would add up to a second to the first use.
"""

import logging
from functools import cache

import numpy as np
from numba import njit
from numba.core import event
from numpy.typing import NDArray

Singles = NDArray[np.float32]
Doubles = NDArray[np.float64]
Integers = NDArray[np.int64]

# The defaults of scikit-learn's MLPRegressor.
BATCH = 200
_PENALTY = 1e-4
_RATE = 1e-3
_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-8

_ZERO = np.float32(0)
# Weights of dead units decay towards subnormal numbers, which processors handle a hundred times slower.
_TINY = np.float32(1e-12)

# Inlined, or the first use and later ones would call differently optimised copies, which round differently.
_part = njit(forceinline=True, fastmath=True, error_model="numpy")


class _Notice(event.Listener):
    def on_start(self, compilation: event.Event) -> None:
        if compilation.data["dispatcher"].py_func.__module__ == __name__:
            _say_once()

    def on_end(self, compilation: event.Event) -> None:
        pass


@cache
def _say_once() -> None:
    logging.getLogger("pybridge").warning("Compiling the networks' code, which is needed only once...")


event.register("numba:compile", _Notice())


@_part
def _forward(weights: Singles, x: Singles, active: Singles, out: Singles) -> None:
    """Fill `active` (unit, sample) and `out` from `x` (input, sample). Inner loops are over samples."""
    inputs, hidden = x.shape[0], active.shape[0]
    for sample in range(BATCH):
        out[sample] = weights[-1]
    for unit in range(hidden):
        bias, outgoing = weights[inputs * hidden + unit], weights[(inputs + 1) * hidden + unit]
        first, last = weights[unit], weights[(inputs - 1) * hidden + unit]
        for sample in range(BATCH):
            active[unit, sample] = bias + first * x[0, sample]
        for i in range(1, inputs - 1):
            weight = weights[i * hidden + unit]
            for sample in range(BATCH):
                active[unit, sample] += weight * x[i, sample]
        for sample in range(BATCH):
            value = active[unit, sample] + last * x[inputs - 1, sample]
            value = value if value > 0 else _ZERO
            active[unit, sample] = value
            out[sample] += outgoing * value


@_part
def _backward(weights: Singles, x: Singles, active: Singles, error: Singles, gradient: Singles) -> None:
    inputs, hidden = x.shape[0], active.shape[0]
    total = _ZERO
    for sample in range(len(error)):
        total += error[sample]
    gradient[-1] = total
    for unit in range(hidden):
        outgoing = weights[(inputs + 1) * hidden + unit]
        of_outgoing = of_bias = of_first = of_last = _ZERO
        for sample in range(BATCH):
            passed = error[sample]
            of_outgoing += passed * active[unit, sample]
            passed = passed if active[unit, sample] > 0 else _ZERO
            of_bias += passed
            of_first += passed * x[0, sample]
            of_last += passed * x[inputs - 1, sample]
        gradient[unit] = outgoing * of_first
        gradient[(inputs - 1) * hidden + unit] = outgoing * of_last
        gradient[inputs * hidden + unit] = outgoing * of_bias
        gradient[(inputs + 1) * hidden + unit] = of_outgoing
        for i in range(1, inputs - 1):
            total = _ZERO
            for sample in range(BATCH):
                passed = error[sample] * x[i, sample]
                total += passed if active[unit, sample] > 0 else _ZERO
            gradient[i * hidden + unit] = outgoing * total


@_part
def _adam(weights: Singles, gradient: Singles, mean: Singles, square: Singles, steps: int) -> None:
    rate = np.float32(_RATE * np.sqrt(1 - _BETA_2**steps) / (1 - _BETA_1**steps))
    for i in range(len(weights)):
        slope = gradient[i]
        m = np.float32(_BETA_1) * mean[i] + np.float32(1 - _BETA_1) * slope
        v = np.float32(_BETA_2) * square[i] + np.float32(1 - _BETA_2) * slope * slope
        weight = weights[i] - rate * m / (np.sqrt(v) + np.float32(_EPSILON))
        mean[i] = m if abs(m) > _TINY * _TINY else _ZERO
        square[i] = v if v > _TINY * _TINY else _ZERO
        weights[i] = weight if abs(weight) > _TINY else _ZERO


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _epoch(
    weights: Singles,
    samples: Singles,
    order: Integers,
    steps: int,
    x: Singles,
    target: Singles,
    active: Singles,
    error: Singles,
    penalty: Singles,
    gradient: Singles,
    mean: Singles,
    square: Singles,
) -> float:
    """The mean squared error with its penalty. If `steps` is negative, nothing is learnt."""
    inputs, loss = x.shape[0], 0.0
    for start in range(0, len(order), BATCH):
        size = BATCH if start + BATCH < len(order) else len(order) - start
        for sample in range(size):
            for i in range(inputs):
                x[i, sample] = samples[order[start + sample], i]
            target[sample] = samples[order[start + sample], inputs]
        _forward(weights, x, active, error)
        squares = _ZERO
        for sample in range(BATCH):
            error[sample] = error[sample] - target[sample] if sample < size else _ZERO
            squares += error[sample] * error[sample]
        if steps >= 0:
            _backward(weights, x, active, error, gradient)
            for i in range(len(weights)):
                squares += penalty[i] * weights[i] * weights[i]
                gradient[i] = (gradient[i] + penalty[i] * weights[i]) / np.float32(size)
            steps += 1
            _adam(weights, gradient, mean, square, steps)
        loss += float(squares)
    return loss / len(order)


class Trainer:
    """Takes scikit-learn's Adam steps on `weights`. A sample is two or more inputs and then the target."""

    def __init__(self, weights: Singles, inputs: int) -> None:
        hidden = (len(weights) - 1) // (inputs + 2)
        # The arguments of `_epoch` from `x` on.
        shapes = ((inputs, BATCH), BATCH, (hidden, BATCH), BATCH, *[len(weights)] * 4)
        self._weights, self._steps = weights, 0
        self._arrays = [np.zeros(shape, np.float32) for shape in shapes]
        penalty = self._arrays[4]
        penalty[: inputs * hidden] = penalty[(inputs + 1) * hidden : -1] = _PENALTY

    def run_epoch(self, samples: Singles, order: Integers) -> float:
        """Learn from `samples[order]`, and return scikit-learn's loss."""
        loss: float = _epoch(self._weights, samples, order, self._steps, *self._arrays)
        self._steps += -(-len(order) // BATCH)
        return loss / 2

    def mean_squared_error(self, samples: Singles) -> float:
        return float(_epoch(self._weights, samples, np.arange(len(samples)), -1, *self._arrays))


def predict_utilities(
    layers: Doubles, output_biases: Doubles, networks: Integers, senses: Doubles, codes: Doubles
) -> Doubles:
    """Each row's predicted utility of each action, by the network `layers[networks[row]]`.

    `codes` has a row for each action. The exported NetLogo code does the same operations in the same order,
    so both round alike.
    """
    utilities = np.zeros((len(senses), len(codes)))
    _predict(layers, output_biases, networks, senses, codes, np.empty(layers.shape[2]), utilities)
    return utilities


@njit(cache=True, nogil=True)
def _predict(
    layers: Doubles,
    output_biases: Doubles,
    networks: Integers,
    senses: Doubles,
    codes: Doubles,
    drive: Doubles,
    utilities: Doubles,
) -> None:
    sensed, hidden, numeric = senses.shape[1], layers.shape[2], codes.shape[1] == 1
    for row in range(len(senses)):
        network = networks[row]
        for unit in range(hidden):
            drive[unit] = layers[network, -2, unit]
        for i in range(sensed):
            for unit in range(hidden):
                drive[unit] += senses[row, i] * layers[network, i, unit]
        for unit in range(hidden):
            driven, weight, outgoing = drive[unit], layers[network, sensed, unit], layers[network, -1, unit]
            for action in range(len(codes)):
                push = codes[action, 0] * weight if numeric else layers[network, sensed + action, unit]
                utilities[row, action] += outgoing * (driven + push if driven + push > 0 else 0.0)
        for action in range(len(codes)):
            utilities[row, action] += output_biases[network]
