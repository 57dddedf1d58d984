import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import evolution
import pybridge
from netlogo_models.irrigation.objective import METRICS, observations

STUDY = evolution.load_study("irrigation")
MEASURES = f"(list {' '.join(STUDY.reporters.values())})"


@pytest.fixture(scope="module")
def loaded(engine):
    with pybridge.load(STUDY.netlogo_model, engine) as world:
        yield world


@pytest.fixture
def world(loaded):
    loaded.reset()
    return loaded


def test_the_interface_plays_the_games_that_are_scored(world):
    world.command("random-seed 5 setup repeat 100 [ go ]")
    shown = world.report(MEASURES)
    assert world.report("ticks") == 6 * 15
    world.command("random-seed 5 setup-batch play-batch")
    assert world.report(MEASURES) == shown


def test_the_sliders_start_at_the_values_of_the_study():
    for name, parameter in STUDY.parameters.items():
        assert STUDY.netlogo_model.values[name] == parameter.value


@pytest.mark.parametrize("treatment", STUDY.cases)
def test_the_plots_show_the_observations_that_are_scored_against(world, treatment):
    world.set_parameters({"treatment": treatment})
    assert [world.report("groups")] == observations()[treatment, "groups"]
    for metric in METRICS:
        shown = world.report(f"observed-{STUDY.reporters[metric]}")
        assert list(np.ravel(shown)) == observations()[treatment, metric]


def test_farmers_invest_what_they_are_told_within_their_means(world):
    world.command("setup-batch (foreach canal [ -2 3 6.6 10 14 ] [ [ f x ] -> ask f [ set instruction x ] ])")
    world.command("play-round")
    assert world.report("investments") == [0, 3, 7, 10, 10]
    assert world.report("water") == 75
    assert world.report("sum [ income ] of farmers") == world.report("total-income")


@pytest.mark.parametrize(("as_published", "supplies"), [(False, {40, 100, 160}), (True, {40, 100})])
def test_as_published_has_no_wet_rounds_under_high_variability(world, as_published, supplies):
    world.set_parameters({"as-published?": as_published})
    world.command("random-seed 1 setup-batch ask farmers [ set instruction 10 ]")
    water = []
    while not world.report("batch-over?"):
        world.command("play-round")
        water.append(world.report("water"))
        world.command("start-game-if-due")
    by_third = np.reshape(water, (6, 3, 5))
    assert [set(by_third[:, third].flat) for third in range(3)] == [{100}, {40, 100, 160}, supplies]


@pytest.mark.parametrize(("alpha", "beta", "left"), [(0.96, 0.57, 60), (0.96, 0.57, 6), (0.7, 0.9, 30)])
def test_extraction_is_drawn_in_proportion_to_its_weight(world, alpha, beta, left):
    world.set_parameters({"alpha": alpha, "beta": beta})
    world.command("random-seed 2 setup-batch set total-investment 28 set water 60")
    world.command("ask farmer 0 [ set investment 4 set water-reaching amount ]", amount=left)
    drawn = world.report_array("[ n-values 20000 [ usual ] ] of farmer 0").astype(int)
    taken = np.arange(left + 1)
    mine, theirs = 10 - 4 + taken, (40 - 28 + 4 + 60 - taken) / 4
    utility = mine - alpha * np.maximum(mine - theirs, 0) + beta * np.maximum(theirs - mine, 0)
    weights = np.exp(0.61 * utility)
    assert chisquare(np.bincount(drawn, minlength=left + 1), 20000 * weights / weights.sum()).pvalue > 0.001


@settings(max_examples=30, derandomize=True, deadline=None)
@given(amounts=st.lists(st.integers(0, 160), min_size=5, max_size=5).filter(any))
def test_gini_is_the_mean_difference_over_twice_the_mean(loaded, amounts):
    differences = sum(abs(a - b) for a in amounts for b in amounts)
    assert loaded.report("gini values", values=amounts) == pytest.approx(differences / (10 * sum(amounts)))
