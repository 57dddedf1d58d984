"""Train one agent's network exactly as scikit-learn's `MLPRegressor` would, only faster."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybridge.errors import PybridgeError

Mode: TypeAlias = Literal["converged", "threshold"]

# MLPRegressor's `tol` and `n_iter_no_change`.
_TOLERANCE = 1e-4
_PATIENCE = 10


@dataclass(frozen=True, slots=True)
class Network:
    """`layer` has a column for each hidden unit: its input weights, then its bias, then its output weight."""

    layer: NDArray[np.float64]
    output_bias: float
    accuracy: float
    """R² on the held-out experiences."""
    epochs: int


def train(
    training: NDArray[np.float32],
    held_out: NDArray[np.float32],
    *,
    seed: int,
    mode: Mode = "converged",
    accuracy: float = 0.99,
    hidden: int = 100,
    max_epochs: int = 200,
    standardise: bool = False,
) -> Network:
    """Fit a network to rows of inputs and then a target, from the draws of `MLPRegressor(random_state=seed)`.

    Training stops at the first epoch whose held-out R² reaches `accuracy`; in the mode "converged", not
    before `fit()` would stop. With `standardise` it sees z-scores, and the result still takes raw inputs.
    """
    from pybridge.learning.kernels import Trainer

    centre, scale = np.zeros(training.shape[1]), np.ones(training.shape[1])
    if standardise:
        centre, scale = training.mean(axis=0, dtype=float), training.std(axis=0, dtype=float)
        scale[np.ptp(training, axis=0) == 0] = 1
        training, held_out = (training - centre) / scale, (held_out - centre) / scale
    training, held_out = (np.ascontiguousarray(rows, np.float32) for rows in (training, held_out))
    variance = held_out[:, -1].var(dtype=float)

    random = np.random.RandomState(seed)
    weights = _initial_weights(training.shape[1] - 1, hidden, random)
    trainer = Trainer(weights, training.shape[1] - 1)
    order = np.arange(len(training), dtype=np.int64)
    best_loss, stalled, may_stop = np.inf, 0, mode == "threshold"
    for epoch in range(1, max_epochs + 1):
        order = order[random.permutation(len(order))]
        loss = trainer.run_epoch(training, order)
        stalled = stalled + 1 if loss > best_loss - _TOLERANCE else 0
        best_loss = min(best_loss, loss)
        may_stop |= stalled > _PATIENCE
        if may_stop or epoch == max_epochs:
            # As in scikit-learn, a constant target that is not met exactly scores 0.
            score = 1 - trainer.mean_squared_error(held_out) / variance if variance else 0.0
            if score >= accuracy:
                break
    if not (np.isfinite(weights).all() and np.isfinite(loss)):
        raise PybridgeError("The senses or utilities are too large to train on. Set standardise = true.")

    layer = weights[:-1].astype(np.float64).reshape(-1, hidden)
    layer[:-2] /= scale[:-1, None]
    layer[-2] -= (centre[:-1, None] * layer[:-2]).sum(axis=0)
    layer[-1] *= scale[-1]
    return Network(layer, float(weights[-1] * scale[-1] + centre[-1]), float(score), epoch)


def _initial_weights(inputs: int, hidden: int, random: np.random.RandomState) -> NDArray[np.float32]:
    """Glorot's uniform draws: each layer's weights, then its biases."""
    layers = []
    for fan_in, fan_out in ((inputs, hidden), (hidden, 1)):
        bound = np.sqrt(6 / (fan_in + fan_out))
        layers.append(random.uniform(-bound, bound, (fan_in + 1) * fan_out))
    return np.concatenate(layers).astype(np.float32)
