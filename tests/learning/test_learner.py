import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

import pybridge
from pybridge import PybridgeError
from pybridge.language.model import Slider, model_from_code
from pybridge.learning import Group, learn, load_study
from pybridge.learning.experience import gather
from pybridge.learning.learner import begin

MORTALS = """
turtles-own [ signal guess pay clan ]
to setup clear-all create-turtles 6 [ set signal random 3 set clan who mod 2 ] reset-ticks end
to go
  ask turtles [ if guess = signal [ die ] set pay 1 + guess / 10 set signal random 3 ]
  ask turtles [ if count turtles < 6 [ hatch 1 ] ]
  tick
end
"""
# Turtle 0 can pay a little to raise the pay of turtles 1 and 2.
TIED = """
turtles-own [ signal guess pay ]
links-own [ closeness ]
to setup
  clear-all create-turtles 3
  ask turtle 0 [ create-link-to turtle 1 [ set closeness 1 ] ]
  ask turtle 0 [ create-link-to turtle 2 [ set closeness STRENGTH ] ]
end
to go
  let gift [ guess ] of turtle 0
  ask turtles [ set pay ifelse-value who = 0 [ 5 + gift mod 2 / 10 ] [ ifelse-value who = gift [ 8 ] [ 3 ] ] ]
end
"""


def answers(agents):
    return agents.responses()[agents.study.action].tolist()


def remembered(study, engine="auto"):
    game, population, _ = begin(study, engine, 0)
    with game:
        return gather(game, population, None, lambda *_: None)


def test_agents_learn_the_best_action_for_each_sense(guessers):
    assert guessers.responses().to_dict("list") == {
        "agent": [0, 0, 0, 1, 1, 1],
        "group": ["all"] * 6,
        "signal": [0, 1, 2] * 2,
        "guess": [0, 1, 2] * 2,
    }
    assert not np.array_equal(guessers.networks[0].layer, guessers.networks[1].layer)


def test_no_column_of_the_responses_replaces_another(small_study):
    columns = small_study(action="group", senses=["group"]).response_columns
    assert columns == ["agent", "group", "sensed group", "chosen group"]


def test_a_seed_gives_the_same_networks_on_each_engine_with_any_workers(guessers, engine, request):
    if engine == "netlogo":
        request.getfixturevalue("netlogo_6")
    again = learn(guessers.study, seed=1, engine=engine, workers=1)
    for ours, theirs in zip(guessers.networks, again.networks, strict=True):
        assert np.array_equal(ours.layer, theirs.layer)


def test_agents_are_scikit_learn_regressors(guessers):
    regressor, inputs = guessers.regressor(1), [[1.5, action] for action in range(3)]
    assert type(regressor) is MLPRegressor
    np.testing.assert_allclose(regressor.predict(inputs), guessers.utilities(1, [[1.5]])[0], atol=1e-12)


def test_trained_agents_play_a_world(guessers):
    with pybridge.load(guessers.study.netlogo_model) as world:
        world.command("setup")
        guessers.play(world, ticks=5)
        assert world.report("[ pay ] of turtles") == [2, 2]
        world.step(guessers, senses="signal", action="guess")
        assert world.report("[ pay ] of turtles") == [2, 2]
        world.command("create-turtles 1")
        with pytest.raises(PybridgeError, match="Agent 2 has no network"):
            guessers.play(world)


def test_a_utility_of_ones_own_with_values_for_each_agent(small_study):
    groups = [Group(name="either", values={"sign": "1 - 2 * who"})]
    study = small_study(utility=lambda outcomes, values: values["sign"] * outcomes.own, groups=groups)
    responses = answers(learn(study, seed=1))
    assert responses[:3] == [0, 1, 2] and (responses[3], responses[5]) == (2, 0)


def test_deaths_are_learnt_from_and_offspring_inherit_networks(small_study, engine):
    study = small_study(MORTALS, identity="clan", death_payoff=-1, experiences=3000, rounds=1)
    assert answers(learn(study, seed=1, engine=engine)) == [2, 2, 1] * 2


@pytest.mark.parametrize(("strength", "gift"), [(5, 2), (-5, 1)])
def test_altruists_favour_the_stronger_tie_and_spite_rivals(small_study, strength, gift):
    study = small_study(
        TIED.replace("STRENGTH", str(strength)),
        ties="my-out-links",
        strength="closeness",
        max_payoff=10,
        groups=[Group(name="kind", values={"altruism": 1})],
    )
    memory = remembered(study)[0]
    weights = np.abs([1, strength]) / (1 + abs(strength))
    for choice, pays in enumerate([(0.3, 0.3), (0.8, 0.3), (0.3, 0.8)]):
        others = weights @ [pays[0], pays[1] if strength > 0 else 1 - pays[1]]
        expected = 0.5 + choice % 2 / 100 - 10 * (1 - others)
        np.testing.assert_allclose(memory[memory[:, 1] == choice, 2], expected, rtol=1e-6)
    assert answers(learn(study, seed=0))[0] == gift


def test_a_stopped_model_gives_no_stale_experiences(small_study):
    code = """turtles-own [ guess pay ]
    to setup clear-all create-turtles 1 reset-ticks end
    to go if ticks = 4 [ stop ] ask turtles [ set pay pay + guess ] tick end"""
    memory = remembered(small_study(code, senses=["ticks"], cumulative=True, experiences=40))[0]
    assert memory[:, 0].tolist() == [0, 1, 2, 3] * 10
    assert memory[:, 2].tolist() == memory[:, 1].tolist()
    assert remembered(small_study(code, senses=["ticks"], until="ticks = 2"))[0, :, 0].max() == 1


def test_a_model_that_seeds_itself_and_stops_at_a_death_still_gives_fair_experiences(small_study):
    code = """turtles-own [ guess ]
    to setup clear-all random-seed 1 create-turtles 1 reset-ticks end
    to go ask turtles [ if ticks = 1 and guess = 0 [ die ] ] if not any? turtles [ stop ] tick end"""
    study = small_study(code, senses=["ticks"], payoff="1", death_payoff=-5, ticks=2, experiences=100)
    kinds = {tuple(row) for row in remembered(study)[0].tolist()}
    assert kinds == {(0, 0, 1), (0, 1, 1), (0, 2, 1), (1, 0, -5), (1, 1, 1), (1, 2, 1)}


def test_a_case_does_not_keep_what_the_one_before_it_set(small_study):
    code = """turtles-own [ guess ]
    to setup clear-all create-turtles 1 end
    to go end"""
    cases = {"dear": {"parameters": {"price": 9}}, "usual": {}}
    study = small_study(senses=["price"], payoff="guess", ticks=1, experiences=20, cases=cases)
    memory = remembered(study.replace(model=model_from_code(code, widgets=[Slider("price", 1)])))
    assert sorted(memory[0, :, 0]) == [1] * 10 + [9] * 10


def test_patches_learn_and_the_marked_line_gives_way(small_study):
    code = """patches-own [ signal guess pay ]
    to setup clear-all end
    to go ask patches with [ pxcor = 1 and pycor = 2 ] [
      set guess
        ; @EMD @EvolveNextLine @return-type=number
        0
      set pay 2 - abs (guess - signal) set signal random 3 ] end"""
    study = small_study(code, agents="patches with [ pxcor = 1 and pycor = 2 ]", rule="guess", rounds=2)
    assert answers(learn(study, seed=1, experiences=500)) == [0, 1, 2]


def test_iterative_learning_finds_the_route_that_random_play_misses():
    study = load_study("climbing").with_parameters({"climber-count": 1})
    route = [side for side in ("middle", "left", "right", "middle") for _ in range(3)]
    once = learn(study, seed=11, rounds=1, experiences=6000)
    assert answers(once)[:5] == route[:5] and answers(once) != route
    assert answers(learn(study, seed=11, rounds=4, experiences=1500)) == route


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"senses": {"mood": "signl"}}, "sense mood: Nothing named SIGNL"),
        ({"senses": {"mood": "shape"}}, "sense mood must report a number"),
        ({"action": "gess"}, r"\[learning\] action: "),
        ({"payoff": "1 / (guess - 1)"}, "payoff: Division by zero"),
        ({"agents": "turtles with [ who > 5 ]"}, "There are no"),
        ({"max_payoff": 1}, "payoff 2 is not within"),
        ({"go": "ask turtles [ set guess 1 ] go"}, "no payoff depended on guess"),
        ({"until": "true"}, "no decision"),
        ({"experiences": 10**9}, "the limit is 4 GB"),
        ({"groups": [{"name": "a", "where": "who = 0"}]}, "Agent 1 is in none"),
        ({"groups": [{"name": "a", "where": "who = 0"}, {"name": "b"}], "identity": 0}, "different groups"),
        ({"groups": [{"name": "a", "values": {"altruism": 2}}], "max_payoff": 2}, "between 0 and 1"),
        ({"utility": lambda outcomes, _: outcomes.oops}, "The utility raised AttributeError"),
        ({"code": MORTALS, "death_payoff": 0}, "set `identity`"),
        ({"code": MORTALS, "identity": "clan"}, "`death_payoff`"),
    ],
)
def test_mistakes_are_named(small_study, settings, message):
    with pytest.raises(PybridgeError, match=message):
        learn(small_study(**settings), seed=0)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"actions": [1, 1.0]}, "only once"),
        ({"actions": {"from": 0, "to": 1e300}}, "at most 1000"),
        ({"actions": {"from": 0, "to": 2, "step": 0}}, "positive `step`"),
        ({"action": "guess die"}, "action"),
        ({"groups": [{"name": "a", "values": {"altruism": 1}}]}, "need `max_payoff`"),
        ({"groups": [{"name": "a", "values": {"altruist": 1}}]}, 'Did you mean "altruism"'),
        ({"situations": {"other": [1]}}, "exactly these senses"),
    ],
)
def test_bad_settings_are_refused_before_anything_runs(small_study, settings, message):
    with pytest.raises(PybridgeError, match=message):
        small_study(**settings)
