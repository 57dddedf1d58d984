"""Random forests that predict fitness from factors, judged only on rules that they have not seen.

Each rule is predicted by the forest of the fold that left it out, with every rule equivalent to it. A factor
is a block of columns, which are shuffled together.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evolution.objective import Floats

FOLDS = 5
TREES = 40
SHUFFLES = 5
RESAMPLES = 1000
PARTS = 20
JOINT_FACTORS = 7
JOINT_ROWS = 4000
_SHUFFLES_AT_ONCE = 8

Rows = NDArray[np.intp]


class HeldOutForests:
    """`groups` numbers the classes of equivalent rules from 0. Importances are in units of held-out R²."""

    def __init__(
        self,
        features: Floats,
        fitness: Floats,
        groups: Rows,
        blocks: Mapping[str, list[int]],
        rng: np.random.Generator,
    ) -> None:
        from sklearn.ensemble import RandomForestRegressor

        self._features = features.astype(np.float32)  # as trees take them
        self._groups, self._blocks, self._rng = groups, blocks, rng
        self._fitness = (fitness - fitness.mean()) / fitness.std()
        self._parts = rng.permutation(groups.max() + 1)[groups] % PARTS
        self.folds = self._parts % FOLDS
        self._forests = [
            RandomForestRegressor(TREES, min_samples_leaf=3, random_state=int(rng.integers(2**31)))
            for _ in range(FOLDS)
        ]
        self._everyone = np.arange(len(fitness))
        self._predicted = np.empty(len(fitness))
        _for_each_fold(self._fit)
        self._errors = (self._predicted - self._fitness) ** 2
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
        shuffled = [names for size in range(4) for names in combinations(factors[:JOINT_FACTORS], size)]
        predicted = dict(zip(shuffled, self._predict(rows, [(s, donors) for s in shuffled]), strict=True))
        sets = [names for names in shuffled if len(names) > 1]
        table = pd.DataFrame({"factors": [", ".join(names) for names in sets], "size": list(map(len, sets))})
        losses, interactions = np.empty((len(rows), len(sets))), []
        for column, names in enumerate(sets):
            losses[:, column] = (predicted[names] - self._fitness[rows]) ** 2 - self._errors[rows]
            subsets = (subset for size in range(len(names) + 1) for subset in combinations(names, size))
            difference = sum((-1) ** len(subset) * predicted[subset] for subset in subsets)
            interactions.append(np.mean(difference**2) / 2 ** len(names))
        table[["joint", "joint_low", "joint_high"]] = self._shares(losses, rows).T
        table["interaction"] = interactions
        return table.sort_values(["size", "joint"], ascending=[True, False], kind="stable", ignore_index=True)

    def _fit(self, fold: int) -> None:
        held_out, forest = self.folds == fold, self._forests[fold]
        forest.fit(self._features[~held_out], self._fitness[~held_out])
        self._predicted[held_out] = self._ask(fold, self._features[held_out])

    def _ask(self, fold: int, features: NDArray[np.float32]) -> Floats:
        # The forest's own method takes longer to start than these predictions take.
        by_tree = (tree.predict(features, check_input=False) for tree in self._forests[fold])
        return np.asarray(sum(by_tree) / TREES)

    def _predict(self, rows: Rows, shuffles: Sequence[tuple[Sequence[str], Rows]]) -> Floats:
        """By shuffle and row: the prediction when the named factors are those of the row's donor."""
        predicted = np.tile(self._predicted[rows], (len(shuffles), 1))

        def predict_fold(fold: int) -> None:
            places = np.flatnonzero(self.folds[rows] == fold)
            # Rules that are alike take the same branches, which is much faster when they come in a row.
            places = places[np.argsort(self._predicted[rows[places]])]
            own = self._features[rows[places]]
            for start in range(0, len(shuffles), _SHUFFLES_AT_ONCE):
                batch = shuffles[start : start + _SHUFFLES_AT_ONCE]
                mixed = np.tile(own, (len(batch), 1, 1))
                for features, (names, donors) in zip(mixed, batch, strict=True):
                    columns = [column for name in names for column in self._blocks[name]]
                    features[:, columns] = self._features[donors[places]][:, columns]
                shuffle, row = np.nonzero((mixed != own).any(axis=2))
                predicted[start + shuffle, places[row]] = self._ask(fold, mixed[shuffle, row])

        _for_each_fold(predict_fold)
        return predicted

    def _donors(self) -> Rows:
        """For each rule, a random one from the same fold, which lends it the shuffled columns."""
        donors = self._everyone.copy()
        for fold in range(FOLDS):
            donors[self.folds == fold] = self._rng.permutation(donors[self.folds == fold])
        return donors

    def _loss_without(self, name: str) -> Floats:
        predicted = self._predict(self._everyone, [([name], self._donors()) for _ in range(SHUFFLES)])
        loss: Floats = ((predicted - self._fitness) ** 2 - self._errors).mean(axis=0)
        return loss

    def _shares(self, losses: Floats, rows: Rows | slice = slice(None)) -> Floats:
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


def _for_each_fold(work: Callable[[int], None]) -> None:
    """In threads, since trees release the interpreter's lock. The results do not depend on their number."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(work, range(FOLDS)))
