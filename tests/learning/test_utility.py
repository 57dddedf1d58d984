import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge.learning import social_utility
from pybridge.learning.utility import PERSONAL_VALUES, compare_in_teams, compare_over_ties


def gini_by_definition(values):
    return np.abs(values[:, None] - values).sum() / (2 * len(values) * values.sum()) if values.any() else 0


@pytest.mark.parametrize(
    ("values", "contributions", "expected"),
    [
        ((1, 0, 0, 0), (0, 20, 20, 20), -0.60416667),
        ((0.5, 0.5, 0, 0), (10, 10, 10, 10), 0.5),
        ((0.5, 0.5, 0, 0), (0, 10, 10, 10), -0.09375),
        ((0, 0, 0.8, 0), (0, 20, 20, 20), -2.02388211),
        ((0, 0, 0, 1), (10, 0, 10, 20), 0.84375),
    ],
)
def test_reference_utilities(values, contributions, expected):
    payoffs = (20 - np.array(contributions) + 1.4 * sum(contributions) / 4) / 48
    others, gini = compare_in_teams(payoffs, np.zeros(4, int))
    utility = social_utility(
        payoffs[0], others[0], gini[0], **dict(zip(PERSONAL_VALUES, values, strict=True))
    )
    assert utility == pytest.approx(expected, abs=5e-9)


def test_equal_payoffs_of_nothing_conform_and_a_loner_bears_no_social_cost():
    assert social_utility(0, 0, 0, conformity=1) == 0
    assert social_utility(0.3, np.nan, 0, conformity=1, altruism=1) == 0.3


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 3)), min_size=1, max_size=15))
def test_teams_agree_with_the_definitions_and_with_complete_ties(members):
    payoffs, team = np.array(members).T
    payoffs = payoffs / 100
    others, gini = compare_in_teams(payoffs, team)
    mates = (team[:, None] == team) & ~np.eye(len(team), dtype=bool)
    for i in range(len(team)):
        assert gini[i] == pytest.approx(gini_by_definition(payoffs[team == team[i]]))
        assert others[i] == pytest.approx(payoffs[mates[i]].mean() if mates[i].any() else np.nan, nan_ok=True)
    tied = compare_over_ties(payoffs, *mates.nonzero(), np.full(mates.sum(), 2.5))
    np.testing.assert_allclose(tied, (others, gini), atol=1e-12)


def test_ties_weigh_by_strength_and_a_rival_counts_by_its_shortfall():
    payoffs = np.array([0.5, 0.8, 0.1, 0.9])
    others, gini = compare_over_ties(payoffs, np.zeros(3, int), np.arange(1, 4), np.array([3.0, -1.0, 0.0]))
    assert others[0] == pytest.approx((3 * 0.8 + 0.9) / 4)
    assert gini[0] == pytest.approx(gini_by_definition(payoffs[:3]))
    assert np.isnan(others[1:]).all()
