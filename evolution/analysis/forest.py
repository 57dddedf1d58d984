"""Random forests that predict fitness from factors, judged only on rules that they have not seen.

Each rule is predicted by the forest of the fold that left it out, with every rule equivalent to it. A factor
is a block of columns, which are shuffled together.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestRegressor

from evolution.objective import Floats

FOLDS = 5
TREES = 40
SHUFFLES = 5
RESAMPLES = 1000
PARTS = 20
JOINT_FACTORS = 7
JOINT_ROWS = 4000


class HeldOutForests:
    """`groups` numbers the classes of equivalent rules from 0. Importances are in units of held-out R²."""

    def __init__(
        self,
        features: Floats,
        fitness: Floats,
        groups: NDArray[np.intp],
        blocks: Mapping[str, list[int]],
        rng: np.random.Generator,
    ) -> None:
        self._features, self._groups, self._blocks, self._rng = features, groups, blocks, rng
        self._fitness = (fitness - fitness.mean()) / fitness.std()
        self._parts = rng.permutation(groups.max() + 1)[groups] % PARTS
        self.folds = self._parts % FOLDS
        self._forests = [self._fit(self.folds != fold) for fold in range(FOLDS)]
        self._everyone = np.arange(len(fitness))
        self._errors = (self._predict(self._everyone) - self._fitness) ** 2
        self._losses = {name: self._loss_without(name) for name in blocks}

    def r2(self) -> tuple[float, float, float]:
        """The share of held-out variance that is predicted, and its 95% interval."""
        unexplained, low, high = self._shares(self._errors[:, None])[:, 0]
        return float(1 - unexplained), float(1 - high), float(1 - low)

    def importance(self) -> pd.DataFrame:
        """Permutation and Gini importance with 95% intervals, the most important factor first."""
        permutation = self._shares(np.column_stack(list(self._losses.values())))
        by_tree = np.array([tree.feature_importances_ for forest in self._forests for tree in forest])
        gini = np.column_stack([by_tree[:, columns].sum(axis=1) for columns in self._blocks.values()])
        table = pd.DataFrame({"factor": list(self._blocks)})
        table[["permutation", "permutation_low", "permutation_high"]] = permutation.T
        table["gini"] = gini.mean(axis=0)
        table[["gini_low", "gini_high"]] = np.percentile(gini, [2.5, 97.5], axis=0).T
        return table.sort_values("permutation", ascending=False, kind="stable", ignore_index=True)

    def importance_by_part(self) -> pd.DataFrame:
        """Permutation importance in disjoint parts of the held-out rules, a row each.

        Tests need these. Repeated shuffles of the same rules would make any difference look significant.
        """
        return pd.DataFrame(self._losses).groupby(self._parts).mean()

    def joint(self, factors: list[str]) -> pd.DataFrame:
        """For pairs and triples of the first factors: the R² lost when they are shuffled together.

        `interaction` is the variance of the part of their effect that no subset of them accounts for, as a
        share of the variance of fitness. It is 0 where their effects simply add up.
        """
        rows = self._rng.permutation(self._everyone)[:JOINT_ROWS]
        donors = self._donors()[rows]
        predict = cache(lambda names: self._predict(rows, names, donors))
        sets = [names for size in (2, 3) for names in combinations(factors[:JOINT_FACTORS], size)]
        table = pd.DataFrame({"factors": [", ".join(names) for names in sets], "size": list(map(len, sets))})
        losses, interactions = np.empty((len(rows), len(sets))), []
        for column, names in enumerate(sets):
            losses[:, column] = (predict(names) - self._fitness[rows]) ** 2 - self._errors[rows]
            subsets = (subset for size in range(len(names) + 1) for subset in combinations(names, size))
            difference = sum((-1) ** len(subset) * predict(subset) for subset in subsets)
            interactions.append(np.mean(difference**2) / 2 ** len(names))
        table[["joint", "joint_low", "joint_high"]] = self._shares(losses, rows).T
        table["interaction"] = interactions
        return table.sort_values(["size", "joint"], ascending=[True, False], kind="stable", ignore_index=True)

    def _fit(self, rows: NDArray[np.bool]) -> RandomForestRegressor:
        seed = int(self._rng.integers(2**31))
        forest = RandomForestRegressor(TREES, min_samples_leaf=3, random_state=seed)
        return forest.fit(self._features[rows], self._fitness[rows])

    def _predict(
        self, rows: NDArray[np.intp], shuffled: Iterable[str] = (), donors: NDArray[np.intp] | None = None
    ) -> Floats:
        features = self._features[rows]
        if columns := [column for name in shuffled for column in self._blocks[name]]:
            features[:, columns] = self._features[donors][:, columns]
        predicted = np.empty(len(rows))
        for fold, forest in enumerate(self._forests):
            held_out = self.folds[rows] == fold
            own = np.ascontiguousarray(features[held_out], np.float32)
            # The forest's own method takes longer to start than these predictions take.
            predicted[held_out] = sum(tree.predict(own, check_input=False) for tree in forest) / TREES
        return predicted

    def _donors(self) -> NDArray[np.intp]:
        """For each rule, a random one from the same fold, which lends it the shuffled columns."""
        donors = self._everyone.copy()
        for fold in range(FOLDS):
            donors[self.folds == fold] = self._rng.permutation(donors[self.folds == fold])
        return donors

    def _loss_without(self, name: str) -> Floats:
        donors = np.concatenate([self._donors() for _ in range(SHUFFLES)])
        predicted = self._predict(np.tile(self._everyone, SHUFFLES), [name], donors).reshape(SHUFFLES, -1)
        loss: Floats = ((predicted - self._fitness) ** 2 - self._errors).mean(axis=0)
        return loss

    def _shares(self, losses: Floats, rows: NDArray[np.intp] | slice = slice(None)) -> Floats:
        """Each column's total over the total variance, then its 95% interval from resampling whole groups."""
        with_variance = pd.DataFrame(np.column_stack([losses, self._fitness[rows] ** 2]))
        totals = with_variance.groupby(self._groups[rows]).sum().to_numpy()
        count = len(totals)
        draws = (
            np.bincount(self._rng.integers(count, size=count), minlength=count) for _ in range(RESAMPLES)
        )
        sums = np.array([totals.sum(axis=0), *(draw @ totals for draw in draws)])
        shares = sums[:, :-1] / np.maximum(sums[:, -1:], np.finfo(float).eps)
        return np.vstack([shares[0], np.percentile(shares[1:], [2.5, 97.5], axis=0)])
