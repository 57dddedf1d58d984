"""Studies, replicates, jitter and objectives."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import evolution
from evolution import Evaluator, Fit, Series, load_study, random_rules, score
from evolution.draws import Draws, Stream
from evolution.scores import t_quantile
from pybridge import ParameterError, PybridgeError
from pybridge.language.widgets import Slider
from pybridge.studies import Parameter, StudyError

COUNTER = """globals [ result ]
to setup reset-ticks end
to go
  if ticks >= limit [ stop ]
  set result result +
    ; @EMD @EvolveNextLine @return-type=number
    step
  set step step + 1
  tick
end"""
WIDGETS = [Slider("step", 1), Slider("limit", 100)]


def test_each_run_starts_alike_and_the_original_line_is_a_rule(study_of, engine):
    """This setup clears nothing, and `go` moves a slider."""
    with Evaluator(study_of(COUNTER, WIDGETS, ticks=3), engine) as evaluator:
        assert evaluator.score("original").samples == [6] * 4
        assert evaluator.score("if(2 > 1, 10 - original, 0)").fitness == 24
        assert evaluator.score("original", parameters={"step": 2}).fitness == 9
        assert evaluator.score("original").fitness == 6


def test_the_objective_sees_a_row_for_each_tick_until_the_model_stops(study_of, engine):
    seen = []
    reporters = {"total": "result", "steps": "range ticks"}
    study = study_of(
        COUNTER, WIDGETS, ticks=None, parameters={"limit": 2}, reporters=reporters,
        objective=lambda run: seen.append(run) or 0, goal="minimise",
    )  # fmt: skip
    score(study, "5", engine=engine)
    assert seen[0]["total"].to_dict() == {0: 0, 1: 5, 2: 10}
    assert [list(cell) for cell in seen[0]["steps"]] == [[], [0], [0, 1]]


def test_cases_parts_and_series(study_of):
    def objective(outcomes):
        result = outcomes["result"]
        return Fit(result, {"half": result / 2}, {"Result": Series(result, [7])})

    cases = {name: {"parameters": {"step": step}} for name, step in {"a": 1, "b": 3, "c": 50}.items()}
    study = study_of(
        COUNTER, WIDGETS, cases=cases, measure="end", objective=objective, goal="maximize", vectorized=True
    )
    result = evolution.Score.from_json(score(study.holding_out(["c"]), "original").to_json())
    assert (result.fitness, result.held_out.fitness, result.parts) == (2, 50, {"half": 1})
    assert (result.series["b"]["Result"].simulated, result.series["b"]["Result"].observed) == ([3], [7])


def test_jitter_is_capped_and_drawn_once_for_each_repeat(study_of):
    study = study_of(COUNTER, WIDGETS, jitter=0.5, parameters={"step": {"value": 10, "max": 12}})
    study = study.replace(replicates=25, measure="end")
    values = np.array(score(study, "original", replicates=200).samples)
    assert 5 <= values.min() < 5.5 and values.max() == 12
    assert score(study, "original", repeats=20).sd > 0.7 * values.std()
    assert set(score(study, "original", jitter=0).samples) == {10}


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers(-(2**40), 2**40), st.integers(1, 7), st.integers(0, 29))
def test_draws_do_not_depend_on_how_they_are_split(seed, block, start):
    draws, parameter = Draws(seed, Stream.SEARCH, block=block), Parameter(value=1, jitter=0.1)
    assert list(draws.seeds("a", start, 30)) == list(draws.seeds("a", 0, 30)[start:])
    assert list(draws.values("x", parameter, start, 30)) == list(draws.values("x", parameter, 0, 30)[start:])
    for stream in Stream:
        seeds = Draws(seed, stream).seeds("a", 0, 30)
        assert (seeds % 4 == stream).all() and (seeds >= -(2**31)).all() and (seeds < 2**31).all()


def test_the_interval_is_students():
    degrees = [*range(1, 100), 10**5]
    assert [*map(t_quantile, degrees)] == pytest.approx(stats.t.ppf(0.975, degrees), abs=1e-5)


def test_two_command_decisions_in_one_procedure_and_factors_that_build_strings(study_of, engine):
    code = """globals [ result ]
    to setup clear-all reset-ticks end
    to go
      ; @EMD @EvolveNextLine @return-type=action @symbol=early
      set result 1
      ; @EMD @EvolveNextLine @return-type=action @symbol=late
      set result result * 2
    end
    ; @EMD @Operator @return-type=action @parameter-type=text
    to add-on [ text ] set result result + runresult text end
    ; @EMD @Factor @return-type=text @parameter-type=text @parameter-type=text
    to-report combine [ a b ] report (word "(" a " + " b ")") end
    ; @EMD @Factor @return-type=text
    to-report ten report "10" end"""
    with Evaluator(study_of(code), engine) as evaluator:
        assert evaluator.score("add-on(combine(ten, ten))").fitness == 40
        assert evaluator.score("late: ( add-on (( ten  ) )  )").fitness == 11
        assert evaluator.score("late: add-on(ten); early: add-on(ten)").fitness == 20
        assert evaluator.score("original").fitness == 2


def test_each_agent_keeps_its_rule_of_a_mixture(study_of, engine):
    code = """turtles-own [ total ]
    to setup clear-all create-turtles 400 reset-ticks end
    to go
      ask turtles [ set total total +
        ; @EMD @EvolveNextLine @return-type=number
        0
      ]
    end
    to-report result
      if any? turtles with [ total != 0 and total != 3 ] [ error "An agent changed its rule." ]
      report count turtles with [ total = 3 ] / 400
    end"""
    study = study_of(code, ticks=3, measure="end", grammar={"builtins": ["mix", "constants"]})
    assert score(study, "mix(0.3, 1, 0)", engine=engine).fitness == pytest.approx(0.3, abs=0.04)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"setup": "stup"}, "study's setup does not compile: Nothing named STUP"),
        ({"reporters": ["result", "reslt"]}, 'reporter "reslt" does not compile'),
        ({"reporters": {"result": '"text"'}}, "reporter \"result\" gave 'text'"),
        ({"parameters": {"stp": 1}}, 'no parameter called "stp". Did you mean "step"'),
        ({"objective": lambda run: run["other"], "goal": "maximize"}, r"KeyError: 'other' \(test_scoring.py"),
        ({"objective": lambda run: None, "goal": "maximize"}, "None, NaN or infinity"),
    ],
)
def test_a_mistake_in_the_study_is_named(study_of, changes, message):
    with pytest.raises(PybridgeError, match=message):
        score(study_of(COUNTER, WIDGETS, **changes), "original")


def test_a_parameter_that_setup_clears_is_refused(study_of):
    with pytest.raises(ParameterError, match="reset result"):
        score(study_of(COUNTER, WIDGETS, setup="clear-all setup", parameters={"result": 3}), "1")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (('goal = "minimize"', ""), "objective.goal: is missing"),
        (("population", "populaton"), 'Did you mean "population"'),
        (("ticks = 1", "ticks = 1,5"), "cannot be read as TOML.*line 2"),
        (("ticks = 1", "version = 2"), "reads version 1"),
        (("ticks = 1", 'extends = "study.toml"'), "no cycle"),
        (("blur = 0.05", "blur = { value = 2, max = 1 }"), "between min and max"),
    ],
)
def test_a_mistake_in_the_file_is_named(write_study, edit, message):
    with pytest.raises(StudyError, match=message):
        load_study(write_study(edit=edit))


def test_a_study_file_as_windows_saves_it(write_study, planted):
    path = write_study() / "study.toml"
    path.write_text(f"# Café\n{path.read_text()}", encoding="utf-8-sig", newline="\r\n")
    assert score(path, "risk").samples == score(planted, "risk").samples


def test_both_engines_give_random_rules_the_same_fitness(netlogo_6):
    for name in ("irrigation", "irrigation-extended"):
        with Evaluator(name, "native") as native, Evaluator(name, "netlogo") as real:
            for rule in map(str, random_rules(native.grammar, 6)):
                assert native.score(rule, replicates=1).cases == real.score(rule, replicates=1).cases


def test_the_score_command(cli, planted):
    arguments = "score", planted.folder, "wealth - 2*risk", "--set", "blur=0", "--repeats", 2
    result = json.loads(cli(*arguments, "--json").out)
    assert (result["fitness"], result["rule"], result["size"]) == (0, "wealth - 2 * risk", 5)
    assert "fitness" in cli(*arguments).out
    wrong = cli("score", planted.folder, "welth")
    assert (wrong.code, wrong.out) == (1, "") and 'Did you mean "wealth"' in wrong.err
