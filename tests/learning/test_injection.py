import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from pybridge import PybridgeError

CODE = """
turtles-own [ wealth choice label-text ]
patches-own [ crop ]
to setup clear-all create-turtles 6 [ set wealth 10 * who ] reset-ticks end
to go if ticks = 3 [ stop ] ask turtles [ set wealth wealth + choice ] tick end
to churn
  if any? turtles with [ choice != 2 * wealth + 1 ] [ error "an action reached the wrong turtle" ]
  ask n-of 2 turtles [ die ]
  ask n-of 3 turtles [ hatch 1 [ set wealth random 1000 ] ]
end
"""


@pytest.fixture
def world(load_code, engine):
    world = load_code(CODE, engine)
    world.command("random-seed 1 setup")
    return world


def column(world, variable):
    return world.report(f"map [ t -> [ {variable} ] of t ] sort turtles")


def test_a_function_decides_from_one_array(world):
    made = world.step(lambda s: s[:, 0] + s[:, 1], senses=["wealth", "who > 3 ; a comment"], action="choice")
    assert made.senses.tolist() == [[0, 0], [10, 0], [20, 0], [30, 0], [40, 1], [50, 1]]
    assert column(world, "wealth") == [0, 20, 40, 60, 81, 101]


def test_births_and_deaths_keep_each_action_with_its_agent(world):
    made = world.step(lambda s: 2 * s[:, 0] + 1, senses="wealth", action="choice", go="churn", ticks=30)
    assert len(made.who) == 6 + 29 and made.who.max() > 80


def test_a_random_agentset_is_drawn_once(world):
    made = world.step(lambda s: s[:, 0] + 1, agents="n-of 3 turtles", senses="who", action="choice", go="")
    assert column(world, "choice") == [who + 1 if who in made.who else 0 for who in range(6)]


def test_deciding_draws_no_random_numbers(world):
    before = world.engine.random_state()
    world.step(lambda s: s[:, 0], senses="wealth", action="choice", go="")
    assert world.engine.random_state() == before


def test_estimators_strings_and_several_variables(world):
    tree = DecisionTreeClassifier().fit([[0], [50]], ['poor "x"', "rich"])
    world.step(tree, senses="wealth", action="label-text", go="")
    assert column(world, "label-text") == ['poor "x"'] * 3 + ["rich"] * 3
    world.step(lambda s: [[w, "a"] for (w,) in s], senses="who", action=["choice", "label-text"], go="")
    assert column(world, "list choice label-text") == [[who, "a"] for who in range(6)]
    world.step(lambda s: s > 25, senses="wealth", action="choice", go="")
    assert column(world, "choice = true") == [False] * 3 + [True] * 3


def test_patches_decide(world):
    world.step(lambda s: s @ [100, 1], agents="patches", senses=["pxcor", "pycor"], action="crop", go="")
    assert world.report("all? patches [ crop = 100 * pxcor + pycor ]")


def test_ends_when_the_model_stops_and_goes_on_with_nobody_left(world):
    calls = []
    made = world.step(lambda s: calls.append(s) or s[:, 0], senses="who", action="choice", ticks=50)
    assert made.stopped and len(calls) == 4
    world.command("clear-turtles reset-ticks")
    made = world.step(lambda s: 1 / 0, senses=["who", "wealth"], action="choice", ticks=2)
    assert made.senses.shape == (0, 2) and world.report("ticks") == 2


def test_a_bad_policy_changes_nothing(world):
    for policy, message in [
        (lambda s: s[:3, 0], r"shape \(6,\)"),
        (lambda s: None, "returned None"),
        (lambda s: np.where(s[:, 0] == 4, np.nan, 1), "nan for agent 4"),
        (7, "int is neither"),
    ]:
        with pytest.raises(PybridgeError, match=message):
            world.step(policy, senses="who", action="choice")
    assert column(world, "choice") == [0] * 6 and world.report("ticks") == 0
    world.command("ask turtle 0 [ create-link-with turtle 1 ]")
    with pytest.raises(PybridgeError, match="are links"):
        world.step(lambda s: s[:, 0], agents="links", senses="thickness", action="thickness")
