"""How closely simulated games match the laboratory's, as Baggio and Janssen (2013) measure it."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from evolution import Fit, Outcomes, Series
from pybridge.tables import read_table

# For each metric: the greatest difference that it allows, the power of its score, and its axis.
METRICS = {
    "investment_by_round": (50, 2, "round", range(1, 16)),
    "investment_by_position": (10, 2, "position", range(5)),
    "extraction_by_position": (160, 2, "position", range(5)),
    "gini_investment": (1, 1, "", None),
    "gini_extraction": (1, 1, "", None),
}


@cache
def observations() -> dict[tuple[str, str], list[float]]:
    """The observed values in the order of their index, by treatment and metric."""
    table = read_table(Path(__file__).with_name("observed.csv"), ["treatment", "metric", "index", "value"])
    indices = np.nan_to_num(table.numbers("index", allow_empty=True))
    rows = zip(indices, table.texts("treatment"), table.texts("metric"), table.numbers("value"), strict=True)
    observed = defaultdict(list)
    for _, treatment, metric, value in sorted(rows):
        observed[treatment.casefold(), metric.casefold()].append(value)
    return dict(observed)


def fit(batches: Outcomes) -> Fit:
    """For each batch, the product of the metrics' scores: from 0 to 1, which is a perfect match."""
    parts, series = {}, {}
    for metric, (scale, power, axis, points) in METRICS.items():
        observed = observations()[batches.case, metric]
        simulated = batches[metric].reshape(len(batches[metric]), len(observed))
        parts[metric] = (1 - np.abs(simulated - observed).mean(axis=1) / scale) ** power
        series[metric] = Series(simulated, observed, points, axis)
    return Fit(np.prod(list(parts.values()), axis=0), parts, series)
