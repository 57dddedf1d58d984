import numpy as np
import pytest
from sklearn.metrics import r2_score
from sklearn.neural_network import MLPRegressor

from pybridge import PybridgeError
from pybridge.learning.training import train

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def samples(count, inputs=2, seed=0):
    x = np.random.default_rng(seed).uniform(0, 2, (count, inputs))
    return np.column_stack([x, np.abs(x[:, 0] - x[:, -1]) + x.mean(axis=1)]).astype(np.float32)


def predict(network, x):
    return np.maximum(0, x @ network.layer[:-2] + network.layer[-2]) @ network.layer[-1] + network.output_bias


@pytest.mark.parametrize(("count", "inputs", "hidden"), [(4000, 2, 100), (1013, 5, 100), (37, 3, 7)])
def test_takes_the_steps_of_scikit_learn(count, inputs, hidden):
    rows, held_out = samples(count, inputs), samples(50, inputs, seed=1)
    ours = train(rows, held_out, seed=3, hidden=hidden, max_epochs=5)
    theirs = MLPRegressor(hidden_layer_sizes=hidden, max_iter=5, random_state=3).fit(
        rows[:, :-1], rows[:, -1]
    )
    expected = theirs.predict(held_out[:, :-1])
    np.testing.assert_allclose(predict(ours, held_out[:, :-1]), expected, atol=1e-5)
    assert ours.accuracy == pytest.approx(r2_score(held_out[:, -1], expected), abs=1e-4)


def test_converged_stops_at_the_epoch_that_fit_does():
    rows = samples(4000)
    theirs = MLPRegressor(random_state=5).fit(rows[:, :-1], rows[:, -1])
    assert train(rows, samples(500, seed=1), seed=5).epochs == theirs.n_iter_ < 200


def test_threshold_stops_at_the_first_epoch_that_reaches_it():
    data = samples(4000), samples(500, seed=1)
    network = train(*data, seed=5, mode="threshold", accuracy=0.9)
    earlier = train(*data, seed=5, mode="threshold", accuracy=0.9, max_epochs=network.epochs - 1)
    assert earlier.accuracy < 0.9 <= network.accuracy


def test_an_unreachable_accuracy_ends_at_the_cap_and_is_reported():
    noise = np.random.default_rng(0).random((500, 3), np.float32)
    network = train(noise[:400], noise[400:], seed=0, max_epochs=60)
    assert network.epochs == 60 and network.accuracy < 0.2


def test_a_standardised_network_takes_raw_inputs():
    rows, held_out = (samples(n, seed=n) * [1e4, 1e-3, 1e3] + [5e4, 0, -7e3] for n in (3000, 300))
    network = train(rows, held_out, seed=0, standardise=True)
    assert r2_score(held_out[:, -1], predict(network, held_out[:, :-1])) > 0.99
    with pytest.raises(PybridgeError, match="too large"):
        train(rows * 1e25, held_out, seed=0, max_epochs=2)
