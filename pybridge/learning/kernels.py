"""The inner loops of training and deciding, compiled by numba.

A network in training is one flat float32 vector: a row of input weights for each input, then the hidden
biases, the output weights and the output bias.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Singles = NDArray[np.float32]
Doubles = NDArray[np.float64]

# The defaults of scikit-learn's MLPRegressor.
BATCH = 200
_PENALTY = 1e-4
_RATE = 1e-3
_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-8

_ZERO = np.float32(0)
# Weights of dead units decay towards subnormal numbers, which processors handle a hundred times slower.
_TINY = np.float32(1e-12)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _forward(weights: Singles, x: Singles, active: Singles, out: Singles) -> None:
    """Fill `active` (unit, sample) and `out` from `x` (input, sample). Inner loops are over samples."""
    inputs, hidden = x.shape[0], active.shape[0]
    out[:] = weights[-1]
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
            value = max(active[unit, sample] + last * x[inputs - 1, sample], _ZERO)
            active[unit, sample] = value
            out[sample] += outgoing * value


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _backward(weights: Singles, x: Singles, active: Singles, error: Singles, gradient: Singles) -> None:
    inputs, hidden = x.shape[0], active.shape[0]
    gradient[-1] = error.sum()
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


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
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
def run_epoch(
    weights: Singles, moments: Singles, steps: int, samples: Singles, order: NDArray[np.int64]
) -> float:
    """Take scikit-learn's Adam steps over `samples[order]`, and return its loss.

    A sample is two or more inputs and then the target. `steps` is the number of steps taken before.
    """
    inputs = samples.shape[1] - 1
    hidden = (len(weights) - 1) // (inputs + 2)
    x = np.zeros((inputs + 1, BATCH), np.float32)
    active = np.empty((hidden, BATCH), np.float32)
    error = np.empty(BATCH, np.float32)
    gradient = np.empty_like(weights)
    penalty = np.full(len(weights), _PENALTY, np.float32)
    penalty[inputs * hidden : (inputs + 1) * hidden] = penalty[-1] = 0
    loss = 0.0
    for start in range(0, len(order), BATCH):
        size = min(BATCH, len(order) - start)
        for sample in range(size):
            for i in range(inputs + 1):
                x[i, sample] = samples[order[start + sample], i]
        _forward(weights, x[:inputs], active, error)
        squares = _ZERO
        for sample in range(BATCH):
            error[sample] = error[sample] - x[inputs, sample] if sample < size else _ZERO
            squares += error[sample] * error[sample]
        _backward(weights, x[:inputs], active, error, gradient)
        for i in range(len(weights)):
            squares += penalty[i] * weights[i] * weights[i]
            gradient[i] = (gradient[i] + penalty[i] * weights[i]) / np.float32(size)
        steps += 1
        _adam(weights, gradient, moments[0], moments[1], steps)
        loss += float(squares) / 2
    return loss / len(order)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def mean_squared_error(weights: Singles, samples: Singles) -> float:
    inputs = samples.shape[1] - 1
    x = np.zeros((inputs, BATCH), np.float32)
    active = np.empty(((len(weights) - 1) // (inputs + 2), BATCH), np.float32)
    out = np.empty(BATCH, np.float32)
    total = 0.0
    for start in range(0, len(samples), BATCH):
        size = min(BATCH, len(samples) - start)
        for sample in range(size):
            for i in range(inputs):
                x[i, sample] = samples[start + sample, i]
        _forward(weights, x, active, out)
        for sample in range(size):
            total += (out[sample] - samples[start + sample, inputs]) ** 2
    return total / len(samples)


@njit(cache=True, nogil=True)
def predict_utilities(
    layers: Doubles, output_biases: Doubles, networks: NDArray[np.int64], senses: Doubles, codes: Doubles
) -> Doubles:
    """Each row's predicted utility of each action, by the network `layers[networks[row]]`.

    The exported NetLogo code does the same operations in the same order, so both round alike.
    """
    sensed, hidden = senses.shape[1], layers.shape[2]
    utilities = np.zeros((len(senses), len(codes)))
    drive = np.empty(hidden)
    push = np.empty(len(codes))
    for row in range(len(senses)):
        layer = layers[networks[row]]
        drive[:] = layer[-2]
        for i in range(sensed):
            for unit in range(hidden):
                drive[unit] += senses[row, i] * layer[i, unit]
        for unit in range(hidden):
            push[:] = 0
            for i in range(codes.shape[1]):
                for action in range(len(codes)):
                    push[action] += codes[action, i] * layer[sensed + i, unit]
            for action in range(len(codes)):
                utilities[row, action] += layer[-1, unit] * max(0.0, drive[unit] + push[action])
        for action in range(len(codes)):
            utilities[row, action] += output_biases[networks[row]]
    return utilities
