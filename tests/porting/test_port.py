import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evolution
import pybridge
from evolution.porting import interface
from evolution.porting.decisions import find_decisions
from evolution.porting.goals import resolve
from pybridge import PybridgeError
from pybridge.language.annotations import read_annotations
from pybridge.language.code import Code
from pybridge.language.data_files import find_bundle
from pybridge.language.model import Button, Monitor, Pen, Plot, model_from_code, read_model
from pybridge.language.tokens import tokenize

EXPERIMENT = """<experiments><experiment name="Short" repetitions="1"><setup>setup</setup><go>go go</go>
<timeLimit steps="7"/><exitCondition>ticks &gt; 9</exitCondition><metric>max [wealth] of turtles</metric>
<enumeratedValueSet variable="income"><value value="3"/></enumeratedValueSet>
<enumeratedValueSet variable="population"><value value="5"/><value value="9"/></enumeratedValueSet>
</experiment></experiments>
"""


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def settings_of(ported):
    return tomllib.loads(ported.study.read_text(encoding="utf-8"))


def decisions_in(body, head=""):
    model = model_from_code(f"{head}\nto go ask turtles [ act ] end\nto act\n{body}\nend")
    return find_decisions(Code(model), "go")


def test_a_bare_model_becomes_a_study_that_runs_as_the_model_did(save_model, tmp_path, engine):
    path = save_model()
    before = contents(path.parent)
    ported = evolution.port(path, tmp_path / "study", ticks=5, engine=engine)
    assert contents(path.parent) == before
    assert (ported.setup, ported.go, ported.marked.code) == ("setup", "go", "thrift * eagerness")
    study = settings_of(ported)
    assert study["parameters"]["population"] == {"value": 20, "min": 1, "max": 50, "whole": True}
    assert study["reporters"] == {"mean-wealth": "mean [wealth] of turtles"}
    assert study["grammar"]["terms"] == {
        "thrift": "thrift",
        "eagerness": "eagerness",
        "spare": "spare",
        "wealth": "wealth",
        "keen?": {"code": "keen?", "type": "boolean"},
        "rich?": {"code": "rich?", "type": "boolean"},
    }
    with pybridge.load(path, engine) as world:
        expected = world.run(ticks=5, reporters="[wealth] of turtle 3", seed=4)
    with evolution.Evaluator(ported.study, engine) as evaluator:
        assert evaluator.world.run(ticks=5, reporters="[wealth] of turtle 3", seed=4).equals(expected)
        original = evaluator.score("original").fitness
        assert original == evaluator.score("thrift * eagerness").fitness
        assert original < evaluator.score("if(rich? and spare > 9, 1, 0)").fitness


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if xcor > 1 [ die ] stamp", [("condition", "xcor > 1")]),
        (
            "ifelse any? turtles with [ who > 1 ] [ ] [ die ]",
            [("condition", "any? turtles with [ who > 1 ]")],
        ),
        (
            "(ifelse who = 1 [ die ] who = 2 [ die ] [ die ])",
            [("condition", "who = 1"), ("condition", "who = 2")],
        ),
        ("if label = [] [ die ]", [("condition", "label = []")]),
        ("if (who / 2 > random 9) [ die ]", [("chance", "who / 2"), ("condition", "(who / 2 > random 9)")]),
        ("let a 1 + ; why\n 2 fd a set color red", [("value", "1 + 2"), ("movement", "a")]),
        ("face max-one-of turtles with [ who > 0 ] [ xcor - 1 ]", [("preference", "xcor - 1")]),
        ("let a nw:degree\nnw:set-context turtles links", [("value", "nw:degree")]),
        ("let a 1 nw:set-context turtles links", []),
    ],
)
def test_decisions_are_found_from_tokens(body, expected):
    assert [(each.role, each.code) for each in decisions_in(body)] == expected


_WORDS = [
    "if",
    "ifelse",
    "let",
    "set",
    "a",
    "1",
    "<",
    "+",
    "random-float",
    "[",
    "]",
    "(",
    ")",
    "->",
    "max-one-of",
    "of",
    "nw:x",
    "fd",
    "report",
    "die",
    "\n",
    ";c\n",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_WORDS), max_size=14))
def test_marking_changes_only_layout_and_parentheses(words):
    def bare(code):
        return [token.text for token in tokenize(code) if token.text not in "()"]

    code = f"to go\n{' '.join(words)}\nend"
    for decision in find_decisions(Code(model_from_code(code)), "go"):
        assert bare(decision.marked(code)) == bare(code)


@pytest.mark.parametrize(
    ("buttons", "expected"),
    [
        ([Button("begin"), Button("step", forever=True)], ("begin", "step")),
        ([Button("paint", forever=True), Button("step"), Button("begin")], ("begin", "step")),
        (
            [Button("begin"), Button("fd 1\nrt 2", forever=True, agent="turtle")],
            ("begin", "ask turtles [ fd 1 rt 2 ]"),
        ),
    ],
)
def test_setup_and_go_come_from_the_buttons(buttons, expected):
    text = "to begin ca reset-ticks end to step tick end to paint if mouse-down? [ ] end"
    code = Code(model_from_code(text, widgets=buttons))
    assert (interface.find_setup(code), interface.find_go(code)) == expected


def test_a_setup_that_relies_on_startup_runs_it():
    model = model_from_code("to startup crt 1 end to setup reset-ticks end", widgets=[Button("setup")])
    assert interface.find_setup(Code(model)) == "startup setup"


def test_reporters_come_from_monitors_pens_and_plotting_code():
    pens = (
        Pen("default", update="if ticks > 0 [ plotxy ticks 2 * 3 ]"),
        Pen("Again", update="plot count turtles"),
    )
    widgets = [Monitor("count\n turtles", "Población"), Plot("Six", pens)]
    model = model_from_code('to draw set-current-plot-pen "Old" plot ticks end', widgets=widgets)
    assert interface.find_reporters(Code(model), None) == {
        "población": "count turtles",
        "six": "2 * 3",
        "old": "ticks",
    }


def test_the_factors_of_a_preference_are_those_of_the_candidate(save_model, engine):
    path = save_model(("[ consider ]", "[ move-to max-one-of neighbors [ pxcor * [ thrift ] of myself ] ]"))
    ported = evolution.port(path, ticks=2, engine=engine)
    assert ported.marked.role == "preference"
    chosen = {factor.code: factor for factor in ported.factors if factor.chosen}
    assert chosen.keys() == {"pxcor", "[ thrift ] of myself", "distance myself"}
    assert (chosen["distance myself"].low, chosen["distance myself"].high) == (1, 2**0.5)


def test_an_experiment_supplies_the_settings(save_model, tmp_path):
    path = save_model()
    sections = path.read_text().split("@#$#@#$#@\n")
    sections[7] = EXPERIMENT
    path.write_text("@#$#@#$#@\n".join(sections))
    ported = evolution.port(path, tmp_path / "study", experiment="short")
    study = settings_of(ported)
    assert (study["go"], study["ticks"]) == ("if ticks > 9 [ stop ] go go", 7)
    assert study["parameters"]["income"]["value"] == 3
    assert next(iter(study["reporters"].values())) == "max [wealth] of turtles"
    assert "population" in ported.notes[0]


def test_a_line_in_an_include_with_data_above_the_folder(save_model, savers, tmp_path):
    main, rules = savers.split("to consider")
    reading = 'file-open "../data/rate.txt" set interest file-read file-close'
    path = save_model(("set interest 0.1", reading), code='__includes ["lib/règles.nls"]\n' + main)
    (path.parent / "lib").mkdir()
    (path.parent / "lib/règles.nls").write_bytes(f"\ufeffto consider{rules}".replace("\n", "\r\n").encode())
    (tmp_path / "data").mkdir()
    (tmp_path / "data/rate.txt").write_text("0.1")
    (tmp_path / "data/unrelated.txt").write_text("0.1")
    ported = evolution.port(
        path, tmp_path / "study", line="lib/règles.nls:2", maximize="Mean wealth", ticks=3
    )
    copied = contents(tmp_path / "study")
    assert copied.keys() == {
        "study.toml",
        "objective.py",
        "data/rate.txt",
        "mine/savers.nlogo",
        "mine/lib/règles.nls",
    }
    assert copied["mine/savers.nlogo"] == path.read_bytes()
    assert evolution.score(ported.study, "income").fitness > evolution.score(ported.study, "original").fitness


def test_files_whose_names_are_pieced_together_are_found(save_model):
    path = save_model(code='to setup file-open (word "maps/year-" 1 ".txt") end')
    (path.parent / "maps").mkdir()
    for name in ("maps/year-1.txt", "maps/year-2.txt", "maps/notes.doc"):
        (path.parent / name).touch()
    assert [each.name for each in find_bundle(Code(read_model(path))).data] == ["year-1.txt", "year-2.txt"]


def test_what_the_model_writes_while_it_is_tried_lands_nowhere(save_model, tmp_path):
    path = save_model(("reset-ticks", 'reset-ticks file-open "log.txt" file-print 1 file-close'))
    evolution.port(path, tmp_path / "study", ticks=2)
    assert not list(tmp_path.rglob("log.txt"))


def test_observations_are_matched_by_name_or_by_hand(save_model, tmp_path):
    data = tmp_path / "census.csv"
    data.write_text("Census\n\nYear;MEAN_WEALTH;Rich people;Notes\n1990;4,5;8;a\n1994;7,25;12;b\n")
    match = {"rich people": "count turtles with [rich?]"}
    ported = evolution.port(save_model(), tmp_path / "study", observed=data, match=match)
    assert ported.ticks == 4 and "Notes" in ported.notes[0]
    assert evolution.score(ported.study, "original").parts.keys() == {"MEAN_WEALTH", "Rich people"}


def test_a_time_series_is_never_taken_for_the_end_of_a_run(save_model, tmp_path):
    def port(header, **options):
        data = tmp_path / "data.csv"
        data.write_text(f"{header},mean wealth\n1,4.5\n2,5\n3,7\n")
        return evolution.port(save_model(), observed=data, line=17, **options)

    assert port("Time (s)").ticks == 3
    with pytest.raises(PybridgeError, match='--time "Woche"'):
        port("Woche")
    assert port("Woche", time="woche", start=1).ticks == 2
    assert "end of a run" in port("Village", time="", ticks=1).objective


def test_a_name_finds_its_pen_but_code_stays_code():
    known = {"active-red": "count reds", "a-b": "a + b"}
    assert [resolve(text, known) for text in ("Active (red)", "a - b")] == ["count reds", "a - b"]


def test_on_a_terminal_the_command_asks_until_it_has_its_answers(save_model, tmp_path, cli, monkeypatch):
    (tmp_path / "data.csv").write_text("tick,Savings,Rain\n0,4,9\n2,5,3\n")
    answers = iter(["mean wealth", "", "16", "17"])
    monkeypatch.setattr("pybridge_cli.port._on_terminal", lambda: True)
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    result = cli("port", save_model(), "--out", tmp_path / "study", "--observed", tmp_path / "data.csv")
    assert "Line 16 is no decision" in result.err and "left out: Rain" in result.out
    assert "Savings: mean [wealth] of turtles" in result.out and "Evolves: income - wealth" in result.out


def test_a_gap_in_the_observations_is_noted_at_once(save_model, tmp_path):
    (tmp_path / "data.csv").write_text("tick,mean wealth\n0,4\n1,\n2,5\n")
    ported = evolution.port(save_model(), tmp_path / "study", observed=tmp_path / "data.csv")
    assert 'line 3, column "mean wealth": the cell is empty' in ported.notes[0]


def test_an_annotated_model_is_copied_unchanged(save_model, tmp_path):
    path = save_model(("let spare", "let spare\n; @EMD @EvolveNextLine @return-type=number\n"))
    ported = evolution.port(path, tmp_path / "study", minimize="max [wealth] of turtles", ticks=3)
    assert (tmp_path / "study/savers.nlogo").read_bytes() == path.read_bytes()
    assert ported.marked is None and ported.sites == read_annotations(read_model(path)).sites
    assert evolution.score(ported.study, "0").fitness <= 9


def test_neural_agents_learn_in_a_ported_study(save_model, tmp_path):
    from pybridge.learning import learn, load_study

    ported = evolution.port(save_model(), tmp_path / "study", line="18b", learn=True, ticks=5)
    study = load_study(ported.study)
    assert (study.payoff, study.cumulative, study.agents) == ("wealth", True, "turtles")
    assert "spare" not in study.senses
    assert not evolution.check(ported.study, compare=False).errors
    agents = learn(study.replace(experiences=500, max_epochs=30), seed=1)
    typical = [{"wealth": 5, "thrift": 0.5}.get(name, 1) for name in study.senses]
    without, saving = agents.regressor(0).predict([[*typical, 0], [*typical, 1]])
    assert saving > without + 0.5


def test_dying_pays_less_than_any_ordinary_tick(save_model, tmp_path):
    path = save_model(("[ consider ]", "[ consider if wealth > 9 [ die ] ]"))
    ported = evolution.port(path, tmp_path / "study", line="18b", learn=True, ticks=3)
    assert settings_of(ported)["learning"]["death_payoff"] < -5


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ([], {"line": 1}, r"(?s)Line 1 is no decision.*17  income - wealth"),
        ([], {"line": 27}, "never ran"),
        ([], {"experiment": "x"}, "no BehaviorSpace experiment"),
        ([], {"maximize": "a", "minimize": "b"}, "only one"),
        ([], {"maximize": "mean [welth] of turtles"}, "(?s)WELTH.*mean-wealth"),
        ([], {"parameters": {"incom": 1}}, 'Did you mean "income"'),
        ([("interest 0.1", "interest 1 / ticks")], {}, r"(?s)fails as it is.*line 6"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(save_model, tmp_path, changes, options, message):
    with pytest.raises(PybridgeError, match=message):
        evolution.port(save_model(*changes), tmp_path / "study", ticks=2, **options)
    assert not (tmp_path / "study").exists()


def test_no_folder_is_overwritten(save_model, cli):
    path = save_model()
    result = cli("port", path, "--out", path.parent)
    assert result.code == 1 and "not an empty folder" in result.err


def test_without_out_the_command_only_lists(save_model, cli):
    result = cli("port", save_model(), "--ticks", 2)
    assert result.code == 0
    assert "* 18 " in result.out and "rich?" in result.out and "Nothing was written" in result.out


def test_a_model_with_an_extension_that_only_netlogo_has(save_model, tmp_path, netlogo):
    if not list(netlogo.folder("extensions").glob("**/matrix.jar")):
        pytest.skip("This NetLogo has no matrix extension.")
    path = save_model(
        ("globals [", "extensions [ matrix ] globals [ grid"),
        ("set interest 0.1", "set grid matrix:make-identity 2\n matrix:set grid 0 0 0.1"),
        ("wealth * interest", "wealth * matrix:get grid 0 0"),
    )
    ported = evolution.port(path, tmp_path / "study", line=18, ticks=2)
    assert "netlogo" in ported.engine and "matrix" in ported.engine
    assert "matrix:get grid 0 0" in [factor.code for factor in ported.factors if factor.chosen]
