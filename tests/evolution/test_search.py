"""What a search finds, stores and exports."""

import json
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evolution
import pybridge
from evolution import evolve, open_run
from evolution.draws import Stream
from evolution.store import RunFolderError, Store
from evolution.study import SearchSettings
from pybridge.studies import StudyError

BAD_FACTORS = """
; @EMD @Factor @return-type=number
to-report broken report 1 / (age - age) end
; @EMD @Factor @return-type=number
to-report endless loop [ ] report 0 end
"""


def test_the_planted_rule_is_recovered(planted, tmp_path):
    run = evolve(planted, tmp_path, seed=0, workers=1, population=40, generations=19)
    assert evolution.score(planted, run.best.rule, parameters={"blur": 0}).fitness < 0.02
    assert run.best.fitness < run.baselines["fitness"][0] / 10


def test_the_best_never_gets_worse_and_no_rule_is_tried_twice(reference):
    rules = reference.rules
    assert reference.generations["best"].is_monotonic_decreasing
    assert len(rules) == 80 and rules["rule"].is_unique and rules["size"].max() <= 11
    assert [*map(str, reference.trees())] == list(rules["rule"])


def test_racing_spares_the_poor_rules(reference):
    rules = reference.rules.sort_values("search_fitness")
    assert set(rules["replicates"][:3]) == {8} and rules["replicates"][-20:].median() == 2


def test_reported_fitness_is_from_fresh_seeds(reference):
    top = reference.top().merge(reference.rules, on="rule")
    assert top["fitness"].is_monotonic_increasing and (top["fitness"] != top["search_fitness"]).all()
    assert (top["low"] < top["fitness"]).all() and (top["fitness"] < top["high"]).all()
    assert (
        reference.front["size"].is_monotonic_increasing and reference.front["fitness"].is_monotonic_decreasing
    )


def test_netlogo_takes_the_same_course(netlogo, planted, reference, results, tmp_path):
    assert results(evolve(planted, tmp_path, seed=1, workers=1, engine="netlogo")) == results(reference)


def test_rules_that_fail_or_hang_are_recorded(write_study, engine, tmp_path):
    study = evolution.load_study(write_study(BAD_FACTORS)).replace(time_limit=2)
    grammar = study.grammar.replace(builtins=[])
    run = evolve(study.replace(grammar=grammar), tmp_path, seed=1, workers=1, engine=engine)
    errors = run.rules.set_index("rule")["error"].dropna()
    assert set(errors.index) == {"broken", "endless"}
    assert "Division by zero" in errors["broken"] and "time limit of 2 s" in errors["endless"]
    assert run.finished and len(run.rules) == 6 and not run.top()["rule"].isin(errors.index).any()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("ticks = 1", 'ticks = 1\ngo = "goo"'), "study's go does not compile"),
        (("clear-all", "clear-all random-seed new-seed"), "same seed gave two different results"),
        (("clear-all", "clear-all random-seed 42"), "a seed of its own"),
        (("ticks = 1", ""), "give the study `ticks`"),
        (("ticks = 1", 'time_limit = 0.1\ngo = "if ticks < 0 [ stop ]"'), "give the study `ticks`"),
    ],
)
def test_a_mistake_stops_the_search_before_it_starts(write_study, tmp_path, edit, message):
    with pytest.raises(StudyError, match=message):
        evolve(write_study(edit=edit), tmp_path, workers=1)
    assert evolve(write_study(), tmp_path, workers=1, rules=5).finished


def test_a_small_search_rescores_no_rule_that_is_clearly_behind(planted, tmp_path):
    def run(name):
        return evolve(planted, tmp_path / name, seed=1, workers=1, rules=20, finalists=10)

    few = run("few")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("evolution.search.LEAST_FINALISTS", 10)
        every = run("every")
    assert 3 <= len(few.top()) < 10 <= len(every.top())
    assert few.top(3).equals(every.top(3)) and few.front.equals(every.front)


@given(
    population=st.integers(2, 9),
    generations=st.none() | st.integers(0, 9),
    rules=st.none() | st.integers(1, 99),
)
def test_the_generations_add_up_to_the_budget(population, generations, rules):
    settings = SearchSettings(population=population, generations=generations, rules=rules)
    tried = 0
    for generation in range(100):
        tried += settings.offspring(generation, tried, seconds=0)
    assert tried == settings.most_rules


def test_short_rules_come_first_if_asked_for(planted, tmp_path):
    study = planted.with_search(short_first=True)
    evolve(study, tmp_path, seed=1, workers=1, rules=25)
    rules = evolve(study, tmp_path, workers=1, rules=120).rules["rule"]
    factors = ["whim", "wealth", "risk", "age"]
    assert set(rules[:4]) == set(factors) and rules.is_unique and len(rules) == 120
    assert {f"{a} {sign} {b}" for a, b in permutations(factors, 2) for sign in "-/"} <= set(rules)


def test_budgets_and_independent_runs(planted, tmp_path):
    rules = evolve(planted, tmp_path / "a", seed=1, workers=1, rules=25, runs=2).rules
    assert rules["run"].value_counts().to_dict() == {0: 25, 1: 25}
    assert set(rules["rule"][:25]) != set(rules["rule"][25:])
    rules = evolve(
        planted, tmp_path / "c", workers=1, rules=25, runs=2, exclude_by_run=[["age"], ["risk"]]
    ).rules
    assert (
        not rules["rule"][:25].str.contains("age").any() and not rules["rule"][25:].str.contains("risk").any()
    )
    assert len(evolve(planted, tmp_path / "b", workers=1, minutes=1e-9).generations) == 1


def test_a_held_out_case_is_scored_but_shapes_nothing(planted, tmp_path):
    def run(blur):
        cases = {"near": {}, "far": {"parameters": {"blur": blur}}}
        return evolve(
            planted.replace(cases=cases), tmp_path / str(blur), seed=1, workers=1, hold_out=["far"], rules=30
        )

    one, other = run(1), run(9)
    assert one.rules.equals(other.rules) and one.top()["fitness"].equals(other.top()["fitness"])
    assert (other.top()["held_out"] > 2 * one.top()["held_out"]).all()


def test_resampling_is_stored(planted, tmp_path):
    samples = evolve(planted, tmp_path, seed=1, workers=1, rules=20).resample(3, 12, 2, workers=1)
    assert samples.groupby(["rule", "baseline"]).size().tolist() == [12] * 4
    assert open_run(tmp_path).samples.equals(samples)
    with Store(tmp_path) as store:
        assert store.select("SELECT COUNT(*) FROM evaluations WHERE stream = ?", Stream.SAMPLE) == [(8,)]


def test_the_exported_model_stands_alone_and_scores_the_same(reference, planted, engine, tmp_path):
    path = reference.export(tmp_path / "best.nlogo")
    with pybridge.load(path, engine) as world:
        assert f"; Evolved rule: {reference.best.rule}" in world.model.code
        assert world.report("blur") == 0.05
    exported = evolution.score(planted.replace(model=path), "original", engine=engine)
    assert exported.samples == evolution.score(planted, reference.best.rule).samples


def test_a_long_rule_is_exported_as_a_procedure(tmp_path):
    rule = (
        "invest: mix(0.3, argmax(heur + util * (rand + inc / down) - up), give(9 - position + 3 * whim));"
        "extract: usual-plus(-2)"
    )
    study = evolution.load_study("irrigation-extended").replace(replicates=2)
    path = evolution.export_rule(study, rule, tmp_path / "long.nlogo")
    assert "to-report evolved-invest" in path.read_text(encoding="utf-8")
    assert (
        evolution.score(study.replace(model=path), "original").samples == evolution.score(study, rule).samples
    )


def test_export_spares_the_studys_own_model(planted):
    with pytest.raises(pybridge.PybridgeError, match="study's own model"):
        evolution.export_rule(planted, "risk", planted.folder / "model.nlogo")


def test_export_replaces_only_an_earlier_export(reference, tmp_path):
    path = reference.export(tmp_path / "best.nlogo")
    assert "Evolved rule: age" in reference.export(path, "age").read_text(encoding="utf-8")
    path.write_text("to my-own-work end")
    with pytest.raises(pybridge.PybridgeError, match="not an earlier export"):
        reference.export(path)
    assert path.read_text() == "to my-own-work end"


def test_a_study_is_exported_with_a_rule(cli, planted, tmp_path):
    assert cli("export", planted.folder, "-o", tmp_path, "--rule", "age").code == 0
    assert "Evolved rule: age" in (tmp_path / "model.nlogo").read_text()
    assert "Name the rule" in cli("export", planted.folder, "-o", tmp_path).err
    assert "Nor is it a run" in cli("export", tmp_path, "-o", tmp_path).err


def test_the_commands(cli, planted, reference, tmp_path):
    evolved = cli("evolve", planted.folder, "--out", tmp_path, "--seed", 1, "--workers", 1)
    assert reference.best.rule in evolved.out and "baseline" in evolved.out and "Generation 3" in evolved.err
    assert cli("top", tmp_path).out.startswith(evolved.out.splitlines()[0])
    best = json.loads(cli("top", tmp_path, "--json").out)[0]
    assert best == reference.best.summary()
    assert cli("export", tmp_path, "-o", tmp_path / "x.nlogo", "--rule", "age").code == 0
    assert "Evolved rule: age" in (tmp_path / "x.nlogo").read_text()
    assert "is not a run" in cli("top", planted.folder).err


def test_a_later_format_is_refused(planted, tmp_path):
    with Store(tmp_path, write=True) as store:
        store.select("PRAGMA user_version = 99")
    with pytest.raises(RunFolderError, match="later release"):
        open_run(tmp_path)
