from dataclasses import replace

import pandas as pd
import pytest

import evolution
from evolution.analysis import read_factor_scores
from evolution.analysis.presence import presence_in
from evolution.analysis.scores import as_calls, count_names, tabulate
from pybridge.tables import TableError

GRAMMAR = evolution.Grammar(evolution.load_study("irrigation"))
EMD_FILE = """\
Run,Gen,Rule,Fitness,go_far,stay,"times(go_far, stay)"
0,0.0,( plus (( go-far  ) ) (( stay  ) )  ) ,0.5,1.0,1.0,
0,1.0,( plus (( go-far  ) ) (( stay  ) )  ) ,0.7,1.0,1.0,
1,0.0,( plus (( stay  ) ) (( go-far  ) )  ) ,0.4,1.0,1.0,
1,0.0,( stay  ) ,,0.0,1.0,
1,1.0,( times (( go-far  ) ) (( stay  ) )  ) ,0.1,0.0,0.0,1.0
"""


@pytest.mark.parametrize(
    ("rule", "factors", "interactions"),
    [
        ("argmax(rand + rand - util)", {"rand": 2, "util": -1}, {}),
        ("argmin(down - (up - heur))", {"down": -1, "up": 1, "heur": -1}, {}),
        ("argmax(rand - rand)", {"rand": 0}, {}),
        ("argmin(rand - util * (alt - self))", {"rand": -1}, {"util * (alt - self)": 1}),
    ],
)
def test_presence_sums_the_signs_from_the_root(rule, factors, interactions):
    presence = presence_in(GRAMMAR.parse(rule))
    assert {getattr(term, "name", str(term)): n for term, n in presence.items()} == factors | interactions


def test_counts_see_what_presence_hides():
    counts = count_names([GRAMMAR.parse("argmax(rand - rand * util)").emd(), "( go-far (( -0.5  ) )  ) "])
    assert counts.to_dict("list") == {
        "argmax": [1, 0],
        "go_far": [0, 1],
        "multiply": [1, 0],
        "rand": [2, 0],
        "subtract": [1, 0],
        "util": [1, 0],
    }


def test_emd_rules_are_shown_as_calls():
    rule = GRAMMAR.parse("argmin((up + alt) * (rand - inc))")
    assert as_calls(rule.emd()) == "argmin(multiply(add(up, alt), subtract(rand, inc)))"


@pytest.mark.parametrize("save", [str, lambda text: "\ufeffMy run\r\n\r\n" + text.replace("\n", "\r\n")])
def test_a_file_from_emd(tmp_path, save):
    (path := tmp_path / "FactorScores.csv").write_bytes(save(EMD_FILE).encode())
    scores = read_factor_scores(path)
    assert (scores.factors, scores.interactions) == (["go_far", "stay"], ["times(go_far, stay)"])
    rules = scores.distinct()
    assert list(rules["Fitness"]) == pytest.approx([0.6, 0.4, 0.1])
    assert list(rules["Group"]) == [0, 0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Rule,Score,a\nx,1,1\n", "Fitness"),
        ("Rule,Fitness\nx,1\n", "no columns of factor presence"),
        ("Rule,Fitness,a\nx,1,1\ny,1,many\n", "line 3"),
        ("Rule,Fitness,a,part\nx,1,1,0.4\n", '"part" holds fractions'),
        ("Rule,Fitness,a\nx,,1\n", "no row with a fitness"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, text, message):
    (path := tmp_path / "scores.csv").write_text(text)
    with pytest.raises(TableError, match=message):
        read_factor_scores(path)


def test_columns_that_a_spreadsheet_added_are_not_factors(tmp_path):
    (path := tmp_path / "scores.csv").write_text(
        "Unnamed: 0;RULE;fitness;Go Far;Remarks\n0;x;0,5;1,0;checked\n"
    )
    assert read_factor_scores(path).table.to_dict("records") == [
        {"Run": 0, "Gen": 0, "Rule": "x", "Fitness": 0.5, "go_far": 1}
    ]


def test_factors_that_share_a_name_keep_their_own_labels():
    factors = [replace(symbol, name="twin") for symbol in GRAMMAR.searched if symbol.kind == "factor"][:2]
    scores = tabulate([], pd.DataFrame(columns=["run", "generation", "fitness", "group"]), factors)
    assert [scores.label(column) for column in scores.factors] == [factor.key for factor in factors]


def test_what_is_written_reads_back(tmp_path):
    rules = evolution.random_rules(GRAMMAR, 60)
    scored = pd.DataFrame(
        {"run": 0, "generation": 1, "fitness": [n / 64 for n in range(60)], "group": range(60)}
    )
    written = tabulate(rules, scored, [symbol for symbol in GRAMMAR.searched if symbol.kind == "factor"])
    written.to_csv(tmp_path / "scores.csv")
    table = read_factor_scores(tmp_path / "scores.csv").table
    assert list(table.columns[:5]) == ["Run", "Gen", "Rule", "Fitness", "selfish"]
    assert [GRAMMAR.parse(text) for text in table["Rule"]] == rules
    pd.testing.assert_frame_equal(
        table.drop(columns="Rule"), written.table.drop(columns="Rule"), check_dtype=False
    )
