"""The analysis, on tables whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evolution.analysis import AnalysisError, FactorScores, analyze
from evolution.analysis.forest import HeldOutForests
from evolution.analysis.significance import holm

FACTORS = list("abcde")


def scores_of(fitness, count=400, seed=0, copies=1):
    """Random presences with the fitness that a function gives them. Copies are equivalent rules."""
    rng = np.random.default_rng(seed)
    presence = pd.DataFrame(rng.integers(-2, 3, (count, len(FACTORS))), columns=FACTORS)
    presence.insert(0, "Fitness", fitness(presence, rng.normal(size=count)))
    rows = presence.loc[presence.index.repeat(copies)]
    leading = pd.DataFrame({"Run": 0, "Gen": 0, "Rule": list(map(str, range(len(rows))))})
    return FactorScores(pd.concat([leading, rows.reset_index(drop=True)], axis="columns"), list(rows.index))


@pytest.fixture(scope="module")
def additive():
    return analyze(scores_of(lambda p, noise: 3 * p.a - (p.b - 1) ** 2 / 2 + noise / 2), goal="maximize")


def test_the_factors_that_matter_are_ranked_and_no_others(additive):
    assert additive.order == "a > b"
    assert additive.r2_interval[0] < additive.r2 < additive.r2_interval[1] < 1


def test_a_difference_the_other_way_is_not_written_as_greater(additive):
    assert replace(additive, comparisons=additive.comparisons.assign(higher=0.1)).order == "a ≈ b"


def test_importance_is_in_units_of_r2(additive):
    # Shuffling an additive term costs twice its variance: 2 * 18 of a total of 18 + 2.7 + 0.25.
    a = additive.importance.iloc[0]
    assert a["permutation"] == pytest.approx(1.72, abs=0.15)
    assert a["permutation_low"] < a["permutation"] < a["permutation_high"]


def test_the_best_presence_follows_the_goal():
    scores = scores_of(lambda p, noise: -((p.b - 1) ** 2) + noise / 4)
    for goal, expected in (("maximize", 1), ("minimise", -2)):
        best = analyze(scores, goal=goal).best_presence
        assert best[["factor", "presence", "as_good"]].to_numpy().tolist() == [["b", expected, []]]
    assert analyze(scores).best_presence.empty


def test_joint_contributions_tell_a_product_from_a_sum(additive):
    product = analyze(scores_of(lambda p, noise: p.c * p.d + noise / 4)).joint
    strongest = product.loc[product["interaction"].idxmax()]
    assert set(strongest["factors"].split(", ")) == {"c", "d"}
    assert strongest["interaction"] > 0.4 > 0.02 > additive.joint["interaction"].max()


@pytest.mark.parametrize("copies", [1, 5])
def test_noise_claims_nothing_even_if_equivalent_rules_share_it(copies):
    found = analyze(scores_of(lambda p, noise: noise, count=150, copies=copies), goal="maximize")
    assert found.r2 < 0.05
    assert (found.ranking, found.order) == ([], "")
    assert set(found.tables()) == {"importance", "presence"}
    assert not found.importance["matters"].any()
    assert found.verdict.startswith("Nothing is claimed")


def test_equivalent_rules_are_in_one_fold():
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.arange(200) % 50)
    forests = HeldOutForests(rng.random((200, 1)), rng.random(200), groups, {"a": [0]}, rng)
    assert (pd.Series(forests.folds).groupby(groups).nunique() == 1).all()


def test_a_few_huge_errors_do_not_hide_the_rest():
    found = analyze(scores_of(lambda p, noise: np.where(noise > 2.5, 1e200, p.e + noise / 4)))
    assert found.on_ranks
    assert found.ranking == ["e"]


@pytest.mark.parametrize(
    ("scores", "reason"),
    [
        (scores_of(lambda p, _: p.a, count=20, copies=9), "has 20"),
        (scores_of(lambda *_: 0.1), "same fitness"),
    ],
)
def test_too_little_to_go_on(scores, reason):
    found = analyze(scores)
    assert reason in found.verdict
    assert (found.r2, found.tables()) == (None, {})


def test_a_seed_repeats_the_analysis():
    first, second = (analyze(scores_of(lambda p, noise: p.a + noise, count=80), seed=3) for _ in range(2))
    pd.testing.assert_frame_equal(first.importance, second.importance, check_exact=True)


@pytest.mark.parametrize(
    ("options", "message"), [({"factors": ["z"]}, 'no factor "z"'), ({"goal": "up"}, "up")]
)
def test_mistakes_are_named(options, message):
    with pytest.raises(AnalysisError, match=message):
        analyze(scores_of(lambda p, _: p.a), **options)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(0, 1), max_size=8))
def test_holm_rejects_what_the_step_down_procedure_does(p_values):
    rejected = 0
    while rejected < len(p_values) and sorted(p_values)[rejected] * (len(p_values) - rejected) < 0.05:
        rejected += 1
    assert sorted(np.compress(holm(p_values) < 0.05, p_values)) == sorted(p_values)[:rejected]
