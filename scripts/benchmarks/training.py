"""Training the public goods study's agents, beside plain scikit-learn."""

import warnings
from collections.abc import Iterator

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from pybridge.learning import learn, load_study
from pybridge.learning.experience import gather
from pybridge.learning.learner import begin
from scripts.benchmarks.measure import Row, cpu_seconds


def rows(engine: str = "native", seed: int = 0) -> Iterator[Row]:
    """Ours includes loading the model and gathering the experiences. The 44 plain fits include neither."""
    study = load_study("public-goods")
    learn(study, seed=seed, engine=engine, experiences=100, max_epochs=1)  # fills the compilers' caches
    ours = cpu_seconds(lambda: learn(study, seed=seed, engine=engine))
    game, population, _ = begin(study, engine, seed)
    with game:
        memory = gather(game, population, None, lambda *_: None)
    training = memory[:, : round(0.8 * memory.shape[1])]
    # With more BLAS threads these small products only burn CPU time, which would flatter us.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        theirs = cpu_seconds(
            lambda: [MLPRegressor(random_state=seed).fit(r[:, :2], r[:, 2]) for r in training]
        )
    yield Row("44 converged agents", ours, "`MLPRegressor.fit`", theirs)
