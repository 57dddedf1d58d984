"""Rules with their fitness and presences: what the analysis starts from, and EMD's FactorScores.csv."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from pathlib import Path

import numpy as np
import pandas as pd

from evolution.analysis.presence import presence_in
from evolution.objective import Floats
from evolution.rules import Node, Rule, Symbol
from pybridge.tables import Table, TableError, read_table, write_frame

LEADING_COLUMNS = ["Run", "Gen", "Rule", "Fitness"]
MAX_INTERACTIONS = 50
MAX_FACTORS = 500

_WORD = re.compile(r"[^\s(),;]+")
_NUMBER = re.compile(r"[-+.\d_e]*\d")


@dataclass(frozen=True)
class FactorScores:
    """`table` has EMD's columns: Run, Gen, Rule, Fitness, then each factor's and interaction's presence."""

    table: pd.DataFrame
    equivalence: Sequence[Hashable]
    """For each row, a value that equivalent rules share."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The names that formulas give to columns, where they differ."""

    @property
    def factors(self) -> list[str]:
        return [column for column in self.table.columns[len(LEADING_COLUMNS) :] if "(" not in column]

    @property
    def interactions(self) -> list[str]:
        return [column for column in self.table.columns[len(LEADING_COLUMNS) :] if "(" in column]

    def label(self, column: str) -> str:
        return self.labels.get(column, column)

    def distinct(self) -> pd.DataFrame:
        """A row for each rule, with its mean fitness and its `Group` of equivalent rules."""
        table = self.table.assign(Group=pd.factorize(np.fromiter(self.equivalence, object))[0])
        table["Fitness"] = table.groupby("Rule")["Fitness"].transform("mean")
        return table.drop_duplicates("Rule", ignore_index=True)

    def to_csv(self, path: str | Path) -> None:
        write_frame(path, self.table)


def read_factor_scores(path: str | Path) -> FactorScores:
    """Read a file that EMD or `FactorScores.to_csv` wrote. Rows without a fitness are left out.

    With no grammar to ask, rules count as equivalent when all their presences are equal.
    """
    source = read_table(path, ["Rule", "Fitness"])
    presence = _read_presence(source)
    table = pd.DataFrame(
        {
            **{name: source.numbers(name) if name in source else 0 for name in ("Run", "Gen")},
            "Rule": source.texts("Rule"),
            "Fitness": source.numbers("Fitness", allow_empty=True),
            **presence,
        }
    ).dropna(subset="Fitness", ignore_index=True)
    if table.empty:
        raise TableError(f"{source.path.name} has no row with a fitness.")
    return FactorScores(table, list(map(tuple, table.iloc[:, len(LEADING_COLUMNS) :].to_numpy())))


def _read_presence(source: Table) -> dict[str, Floats]:
    """Every further column, except row numbers and remarks."""
    others = {name.lower() for name in LEADING_COLUMNS} | {"", "unnamed: 0"}
    columns = [name for name in source.columns if name.lower() not in others]
    file = source.path.name
    if len(columns) > MAX_FACTORS:
        raise TableError(f"{file} has {len(columns)} presence columns. The limit is {MAX_FACTORS}.")
    presence = {}
    for name in columns:
        if not any(map(_NUMBER.fullmatch, (cell.replace(",", ".") for cell in source.texts(name)))):
            continue
        # EMD leaves an interaction's cell empty in the rules that lack it.
        values = np.nan_to_num(source.numbers(name, allow_empty="(" in name))
        if (values % 1).any():
            raise TableError(f'{file}: "{name}" holds fractions, so it is not a presence. Delete the column.')
        presence[name.lower() if "(" in name else _column(name).replace(" ", "_")] = values
    if not presence:
        raise TableError(f"{file} has no columns of factor presence beside Rule and Fitness.")
    return presence


def tabulate(rules: Iterable[Rule], scored: pd.DataFrame, factors: Sequence[Symbol]) -> FactorScores:
    """`scored` gives each rule's run, generation, fitness and group. Common interactions get columns."""
    texts = []
    holders: defaultdict[Symbol | Node, dict[int, int]] = defaultdict(dict)
    for row, rule in enumerate(rules):
        texts.append(rule.emd())
        for term, count in presence_in(rule).items():
            holders[term][row] = count
    interactions = [term for term in holders if isinstance(term, Node)]
    commonest = nlargest(MAX_INTERACTIONS, interactions, key=lambda term: len(holders[term]))
    shared = Counter(factor.name for factor in factors)
    named: list[tuple[Symbol | Node, str, str]] = [
        *((f, _column(f.key), f.name if shared[f.name] == 1 else f.key) for f in factors),
        *((term, _call(term), str(term)) for term in commonest),
    ]
    columns: dict[str, object] = {
        "Run": scored["run"].to_numpy(),
        "Gen": scored["generation"].to_numpy(),
        "Rule": texts,
        "Fitness": scored["fitness"].to_numpy(),
    }
    for term, column, _ in named:
        columns[column] = counts = np.zeros(len(texts), np.int32)
        counts[list(holders[term])] = list(holders[term].values())
    labels = {column: label for _, column, label in named}
    return FactorScores(pd.DataFrame(columns), scored["group"].tolist(), labels)


def count_names(rules: Iterable[str]) -> pd.DataFrame:
    """How often each factor and operator occurs in each rule, whatever its sign, by its column's name."""
    counts = [Counter(_WORD.findall(_column(rule))) for rule in rules]
    holders = Counter(name for count in counts for name in count)
    names = sorted(name for name, _ in holders.most_common(MAX_FACTORS) if not _NUMBER.fullmatch(name))
    return pd.DataFrame({name: [count.get(name, 0) for count in counts] for name in names})


def as_calls(rule: str) -> str:
    """EMD's `( add (( a ) ) (( b ) ) )` as `add(a, b)`, for display where there is no grammar to parse it."""
    text = re.sub(r"\s+", "", rule)
    if not text.startswith("("):
        return rule
    # A node is "(" name arguments ")", and each argument is wrapped in one more pair.
    text = text.replace("))((", ", ").replace("((", "(")[1:-1]
    return re.sub(r"\)\)", ")", text)


def _column(name: str) -> str:
    return name.lower().replace("-", "_")


def _call(node: Node) -> str:
    """An interaction's column name, in EMD's form: `multiply(rand, util)`."""
    name = node.label if node.value is not None else _column(node.symbol.key)
    return f"{name}({', '.join(map(_call, node.args))})" if node.args else name
