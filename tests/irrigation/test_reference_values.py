"""Fits that an independent implementation of the game gave, and the authors' model agrees with."""

import pytest

import evolution

TOLERANCE = 0.006
# For each rule: by default, and with as-published? on.
REFERENCE = {
    "argmax(rand + util)": (0.555, 0.556),
    "argmin(rand - util)": (0.554, 0.556),
    "argmax(down - (up - heur))": (0.541, 0.538),
    "argmax(rand + util * rand)": (0.552, 0.543),
    "argmin(pseu + down - rand - rand)": (0.544, 0.543),
    "argmin(pseu + rand)": (0.532, 0.534),
    "argmax(rand)": (0.504, 0.500),
    "argmax(util)": (0.500, 0.528),
    "argmin(util)": (0.412, 0.413),
    "argmax(inc)": (0.483, 0.481),
    "argmax(heur)": (0.322, 0.340),
    "argmax(alt)": (0.074, 0.075),
    "argmax(self)": (0.013, 0.013),
    "sample(util)": (0.552, 0.557),
}


@pytest.fixture(scope="module")
def evaluator():
    with evolution.Evaluator(evolution.load_study("irrigation").with_jitter(0), "native") as evaluator:
        yield evaluator


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize("rule", REFERENCE)
def test_fit(evaluator, rule, as_published):
    score = evaluator.score(rule, replicates=300, parameters={"as-published?": as_published})
    assert score.fitness == pytest.approx(REFERENCE[rule][as_published], abs=TOLERANCE)


def test_parts(evaluator):
    score = evaluator.score("argmax(rand + util)", replicates=300, parameters={"as-published?": True})
    assert list(score.parts.values()) == pytest.approx([0.840, 0.750, 0.959, 0.960, 0.962], abs=TOLERANCE)


def test_netlogo_gives_the_same_fits(evaluator, netlogo_6):
    with evolution.Evaluator(evaluator.study, "netlogo") as authority:
        for rule in [*REFERENCE, "argmin(alt / (inc + self))"]:
            assert authority.score(rule, replicates=2) == evaluator.score(rule, replicates=2)
