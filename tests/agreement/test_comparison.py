"""The side-by-side comparison finds differences that were planted."""

import pytest

from pybridge.agreement import compare_engines, compare_worlds
from pybridge.errors import UnsupportedError
from pybridge.language.model import Slider, model_from_code

CODE = """globals [g] breed [ants ant] ants-own [load] patches-own [food]
to setup clear-all create-ants 3 [ set load (list "a" neighbors4) ] ask ant 0 [ create-links-with other ants ]
  reset-ticks end
to go ask ants [ fd random-float 1 ] if ticks = 2 and fault = 1 [ {} ] tick end"""


@pytest.mark.parametrize(
    ("fault", "variable", "agent"),
    [
        ("set g false", "g", "the observer"),
        ("ask patch 1 -2 [ set food 1e-300 ]", "food", "patch 1 -2"),
        ('ask ant 1 [ set load (list "a" neighbors) ]', "load", "ant 1"),
        ("ask link 0 2 [ hide-link ]", "hidden?", "link 0 2"),
        ("ask ant 1 [ die ]", "the number of ants", None),
        ("__ignore random 2", "the random generator", None),
        ('error "oh"', "the error", None),
    ],
)
def test_names_the_first_step_variable_and_agent(engine, load_code, fault, variable, agent):
    sound, faulty = (load_code(CODE.replace("fault", flag).format(fault), engine) for flag in "01")
    difference = compare_worlds(sound, faulty, ticks=5)
    assert (difference.step, difference.variable, difference.agent) == (3, variable, agent)
    assert variable in str(difference)


def test_the_engines_agree_on_a_sound_model(netlogo):
    model = model_from_code(CODE.format(""), netlogo.dialect, widgets=[Slider("fault", 0)])
    assert compare_engines(model, ticks=5, parameters={"fault": 1}) is None


@pytest.mark.parametrize("code", ['run "stop"', "crt 1 [ foreach [1] [x -> stop] ]"])
def test_native_refuses_the_stops_that_netlogo_carries_past_their_procedure(load_code, code):
    with pytest.raises(UnsupportedError, match="stop"):
        load_code(f"to go {code} end", "native").command("go")
