"""Trained agents as users hold them: to inspect, save, load and export."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pybridge.learning.deciders import NetworkDeciders
from pybridge.learning.export import export_agents
from pybridge.learning.storage import read_agents, save_agents

if TYPE_CHECKING:
    import pandas as pd
    from sklearn.neural_network import MLPRegressor


class TrainedAgents(NetworkDeciders):
    """A network for each identity. `learn` makes them, and `load_agents` reads saved ones."""

    def summary(self) -> pd.DataFrame:
        """A row for each agent: its group and values, its epochs, and its R² on held-out experiences."""
        import pandas as pd

        accuracy = np.array([network.accuracy for network in self.networks])
        return pd.DataFrame(
            {"agent": self.population.labels, "group": self.population.groups}
            | self.population.values
            | {"epochs": [network.epochs for network in self.networks], "r2": accuracy}
            | {"reached_accuracy": accuracy >= self.study.accuracy}
        )

    def regressor(self, identity: float) -> MLPRegressor:
        """A copy of an agent's network, which predicts utility from the senses and then the action."""
        from sklearn.neural_network import MLPRegressor

        network = self.networks[self.population.rows_of(np.array([identity], float))[0]]
        layer = network.layer
        regressor = MLPRegressor(hidden_layer_sizes=(layer.shape[1],))
        # One step makes it a fitted estimator through public calls. The weights are then replaced in place.
        regressor.partial_fit(np.zeros((1, len(layer) - 2)), np.zeros(1))
        regressor.coefs_[0][:], regressor.coefs_[1][:, 0] = layer[:-2], layer[-1]
        regressor.intercepts_[0][:], regressor.intercepts_[1][:] = layer[-2], network.output_bias
        return regressor

    def save(self, folder: str | Path, *, overwrite: bool = False) -> Path:
        """Write the networks, with their model and settings, as agents.npz. Returns that file."""
        return save_agents(self, Path(folder), overwrite)

    def export(self, file: str | Path, *, overwrite: bool = False) -> Path:
        """Write a model in which the networks decide, with no Python."""
        return export_agents(self, Path(file), overwrite)


def load_agents(path: str | Path) -> TrainedAgents:
    """Read what `pybridge learn` or `TrainedAgents.save` wrote, given the folder or its agents.npz."""
    return TrainedAgents(**vars(read_agents(path)))
