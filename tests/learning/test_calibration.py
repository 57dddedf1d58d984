import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evolution import Study
from evolution.calibration import calibrate, calibrate_parameters, calibrate_values, read_bounds
from pybridge import PybridgeError
from pybridge.language.model import Slider, model_from_code
from pybridge.learning import learn, summarise_groups


def valley(values):
    return 100 * (values["y"] - values["x"] ** 2) ** 2 + (1 - values["x"]) ** 2


def test_finds_the_floor_of_a_curved_valley_and_leaves_numpys_generator_alone():
    before = np.random.get_state()[1].copy()
    first, again = (
        calibrate(valley, {"x": (-3, 2), "y": (-9, 9)}, goal="minimize", seed=4) for _ in range(2)
    )
    assert first.values == pytest.approx({"x": 1, "y": 1}, abs=1e-3)
    assert first == again and np.array_equal(before, np.random.get_state()[1])


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(1, 200), st.integers())
def test_keeps_to_its_bounds_and_budget_and_returns_the_best_it_saw(low, width, budget, seed):
    bounds = {"x": (low, low + width)}
    result = calibrate(lambda values: values["x"], bounds, goal="maximize", evaluations=budget, seed=seed)
    tried = [values["x"] for values, _ in result.history]
    assert len(tried) == budget and low <= min(tried) and max(tried) == result.fitness <= low + width


def test_plateaus_and_failures_do_not_stop_it():
    def needle(values):
        return math.nan if values["x"] < 0.5 else float(0.9 < values["x"] < 0.92)

    assert calibrate(needle, {"x": (0, 1)}, goal="maximize").fitness == 1
    with pytest.raises(PybridgeError, match="None of the values"):
        calibrate(needle, {"x": (0, 0.4)}, goal="maximize", evaluations=50)


def test_bad_bounds_are_refused():
    assert read_bounds(["Trust=-1:0.5"]) == {"trust": (-1, 0.5)}
    with pytest.raises(PybridgeError, match="NAME=LOW:HIGH"):
        read_bounds(["trust=0..1"])
    with pytest.raises(PybridgeError, match="bounds of x"):
        calibrate(valley, {"x": (1, 0)}, goal="minimize")
    with pytest.raises(PybridgeError, match='Did you mean "altruism"'):
        calibrate_values("public-goods", {"altruist": (0, 1)})


def test_recovers_a_models_parameters():
    code = """globals [ stock ]
    to setup clear-all set stock seeds reset-ticks end
    to go
      ; @EMD @EvolveNextLine @return-type=command
      set stock stock * growth
      tick
    end"""
    study = Study(
        model=model_from_code(code, widgets=[Slider("growth", 1), Slider("seeds", 1)]),
        ticks=3,
        replicates=1,
        reporters=["stock"],
        parameters={"seeds": {"whole": True}},
        objective=lambda runs: np.abs(runs["stock"] - 4 * 1.5 ** np.arange(4)).sum(axis=1),
        vectorized=True,
        goal="minimize",
    )
    fitted = calibrate_parameters(study, {"growth": (0, 3), "seeds": (1, 9)}, evaluations=400, workers=1)
    assert fitted.values == {"growth": pytest.approx(1.5, abs=0.01), "seeds": 4}
    assert fitted.table.fitness.tolist() == pytest.approx([28.5, 0], abs=0.3)
    one, two = (calibrate_parameters(study, {"growth": (0, 3)}, evaluations=15, workers=n) for n in (1, 2))
    assert one.table.equals(two.table)

    cases = {"seen": {"parameters": {"seeds": 4}}, "unseen": {"parameters": {"seeds": 8}, "held_out": True}}
    split = study.replace(cases=cases, parameters={})
    after = calibrate_parameters(split, {"growth": (0, 3)}, evaluations=100, workers=1).table.iloc[-1]
    assert (after.growth, after.held_out) == pytest.approx((1.5, 32.5), abs=0.2)


def test_responses_to_situations_that_the_optimiser_does_not_try_are_refused(eight_players):
    with pytest.raises(PybridgeError, match="others = 11"):
        calibrate_values(eight_players.replace(situations={"others": range(11)}))


def test_calibrated_values_bring_the_hump_near_to_people(eight_players):
    fitted = calibrate_values(eight_players, evaluations=600, seed=7)
    hump = fitted.table.set_index("group").loc["hump"]
    assert hump.rmse_before == pytest.approx(4.7, abs=0.05) and hump.rmse_after < 2.5
    only_humps = fitted.study.with_parameters(
        {"group-count": 1, "cooperators": 0, "free-riders": 0, "hump-shaped": 4}
    )
    assert summarise_groups(learn(only_humps, seed=7, max_epochs=15)).rmse.item() < 2.5
