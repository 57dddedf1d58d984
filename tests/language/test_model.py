import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pybridge
from pybridge.errors import CompileError, ModelFileError, PybridgeError
from pybridge.language import limits, sources
from pybridge.language.model import (
    Button,
    Chooser,
    Experiment,
    InputBox,
    Monitor,
    Pen,
    Plot,
    Slider,
    Switch,
    View,
    model_from_code,
    model_from_text,
    read_model,
)
from pybridge.language.parser import parse_program

VIEW = View(-2, 3, 0, 4, True, False, 9.0)
WIDGETS = (
    Slider("speed", 2.5, "0", "top * 2", "0.5", "km"),
    Switch("rain?", True),
    Chooser("plan", "é b", (1.0, "é b", True, [1.0, "x"])),
    InputBox("note", 'say "hi"', "string"),
    Button("go\ngo", "twice", True, "turtle"),
    Monitor("count turtles", "many"),
    Plot("sizes", (Pen("all", "", 'plot length "a"', 2.0, 1, -1),), "", "plot 1", 0.0, 5.0, -1.0, 1.0),
)
NLOGO = model_from_code("to go end ; café", view=VIEW, widgets=WIDGETS).text
NLOGOX = """<?xml version="1.0" encoding="utf-8"?>
<model version="NetLogo 7.0.4" snapToGrid="true">
  <code><![CDATA[to go end ; café]]></code>
  <widgets>
    <view x="0" y="0" width="9" height="9" minPxcor="-2" maxPxcor="3" minPycor="0" maxPycor="4"
      patchSize="9.0" wrappingAllowedX="true" wrappingAllowedY="false"
      fontSize="9" updateMode="1" frameRate="30" showTickCounter="true"/>
    <slider variable="Speed" default="2.5" min="0" max="top * 2" step="0.5" units="km"/>
    <switch variable="rain?" on="true"/>
    <chooser variable="plan" current="1">
      <choice type="double" value="1.0"/><choice type="string" value="é b"/>
      <choice type="boolean" value="true"/><choice type="list">[1 "x"]</choice></chooser>
    <input variable="note" type="string">say "hi"</input>
    <button display="twice" forever="true" kind="Turtle">go\ngo</button>
    <monitor display="many">count turtles</monitor>
    <plot display="sizes" xMin="0" xMax="5" yMin="-1" yMax="1" autoPlotX="true" autoPlotY="true">
      <setup/><update>plot 1</update>
      <pen display="all" interval="2" mode="1" color="-1">
        <setup/><update>plot length "a"</update></pen></plot>
  </widgets>
  <experiments><experiment name="sweep" repetitions="2" timeLimit="9"><go>go</go>
    <metrics><metric>ticks</metric></metrics>
    <constants><steppedValueSet variable="Speed" first="0.1" step="0.1" last="0.3"/></constants>
  </experiment></experiments>
</model>
"""
BOTH = pytest.mark.parametrize("text", [NLOGO, NLOGOX], ids=["nlogo", "nlogox"])


def saved(folder, text, encoding="utf-8", newline="\n"):
    path = folder / "a model.nlogo"
    path.write_text(text, encoding=encoding, newline=newline)
    return path


@BOTH
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_reads_code_and_widgets_however_the_file_was_saved(tmp_path, text, encoding, newline):
    model = read_model(saved(tmp_path, text, encoding, newline))
    assert (model.code, model.widgets, model.text) == ("to go end ; café", (VIEW, *WIDGETS), text)
    assert model.dialect == (6 if text is NLOGO else 7)
    assert not model.has_hubnet and not model.has_system_dynamics


def test_blanks_at_the_ends_of_all_lines_are_dropped(tmp_path, engine):
    padded = model_from_text(NLOGO.replace("\n", " \t\n"), tmp_path / "model.nlogo")
    assert padded.widgets == (VIEW, *WIDGETS)
    text = model_from_code("", widgets=[Slider("n", 3)]).text.replace("\n", " \n")
    with pybridge.load(model_from_text(text, tmp_path / "model.nlogo"), engine) as world:
        assert world.report("n") == 3


def test_an_input_box_keeps_its_own_blanks():
    assert model_from_code("", widgets=[InputBox("gap", "a  ")]).values == {"gap": "a  "}


def test_reads_experiments(tmp_path):
    expected = Experiment("sweep", "", "go", ("ticks",), 9, "", {"speed": (0.1, 0.2, 0.3)})
    assert read_model(saved(tmp_path, NLOGOX)).experiments == (expected,)


@BOTH
def test_edits_change_only_what_they_name(tmp_path, text):
    values = {"speed": 1e-5, "rain?": False, "plan": [1.0, "x"], "note": 'a\n\n"b" <&> \\'}
    model = read_model(saved(tmp_path, text))
    edited = model.with_values(values).with_code("to x show [[1]]> 2 end").with_info("# Hi")
    assert (edited.values, edited.code, edited.info) == (values, "to x show [[1]]> 2 end", "# Hi")
    assert (edited.widgets[5:], edited.path) == (model.widgets[5:], model.path)


@pytest.mark.parametrize(
    ("values", "message"),
    [({"sped": 1}, 'Did you mean "speed"'), ({"plan": 2}, "one of 1, "), ({"rain?": 1}, "true or false")],
)
def test_refuses_values_that_a_widget_cannot_hold(values, message):
    with pytest.raises(PybridgeError, match=message):
        model_from_code("", widgets=WIDGETS).with_values(values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NLOGO.replace("NetLogo 6.4.0", "NetLogo 5.3.1"), "open it in NetLogo 6.4"),
        (NLOGO.replace("NetLogo 6.4.0", "NetLogo 3D 6.4.0"), "3D"),
        (NLOGO.replace("2.5", "fast"), "damaged"),
        (NLOGOX[:300], "damaged"),
        (NLOGOX.replace("<model ", '<!DOCTYPE model [<!ENTITY a "aaaa">]><model '), "entities"),
        (NLOGOX.replace("<widgets>", "<a>" * 200 + "</a>" * 200 + "<widgets>"), "nested"),
        ("to go end", "not a NetLogo model"),
    ],
    ids=lambda value: value[:20],
)
def test_names_what_is_wrong_with_a_file(tmp_path, text, message):
    with pytest.raises(ModelFileError, match=message):
        read_model(saved(tmp_path, text))


def test_names_another_encoding_a_missing_file_and_a_huge_one(tmp_path, monkeypatch):
    with pytest.raises(ModelFileError, match="not UTF-8"):
        read_model(saved(tmp_path, NLOGO, "cp1252"))
    with pytest.raises(ModelFileError, match="Could not find"):
        read_model(tmp_path / "none.nlogo")
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 10)
    with pytest.raises(ModelFileError, match="larger than the limit"):
        read_model(saved(tmp_path, NLOGO))


@BOTH
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 2000), st.integers(0, 30), st.text('\n<>"[1-x ', max_size=4))
def test_a_damaged_file_gives_a_model_or_a_message(tmp_path_factory, text, start, length, insert):
    try:
        model = model_from_text(
            text[:start] + insert + text[start + length :], tmp_path_factory.getbasetemp()
        )
    except ModelFileError as error:
        assert str(tmp_path_factory.getbasetemp()) in str(error)
    else:
        assert model.view.min_pxcor <= 0


def test_includes_nest_may_form_a_circle_and_can_be_pasted_in(tmp_path):
    (tmp_path / "a.nls").write_text(
        '__includes ["b.nls"]\nextensions [table csv]\nglobals [two ; kept\n]\nto-report a report two end',
        encoding="utf-8-sig",
        newline="\r\n",
    )
    (tmp_path / "b.nls").write_text('__includes ["a.nls"] breed [ants ant] ants-own [load]\nto b end')
    code = 'extensions [csv]\n__includes ["a.nls"]\nglobals [one]\nto go show a b end'
    model = model_from_code(code, path=tmp_path / "m.nlogo")
    assert list(model.sources) == ["m.nlogo", "a.nls", "b.nls"]
    pasted = model.inlined()
    assert list(pasted.sources) == ["m.nlogo"] and "; kept" in pasted.code
    for program in map(parse_program, (model, pasted)):
        assert (program.globals, program.extensions) == (["one", "two"], ["csv", "table"])
        assert (list(program.procedures), program.breeds["ants"].variables) == (["go", "a", "b"], ["load"])


def test_a_missing_include_and_too_many_are_located(tmp_path):
    with pytest.raises(CompileError, match=r"gone\.nls.*line 2"):
        parse_program(model_from_code('\n__includes ["gone.nls"]', path=tmp_path / "m.nlogo"))
    for number in range(limits.MAX_INCLUDES + 1):
        (tmp_path / f"{number}.nls").write_text(f'__includes ["{number + 1}.nls"]')
    with pytest.raises(CompileError, match="at most 200 files"):
        parse_program(model_from_code('__includes ["0.nls"]', path=tmp_path / "m.nlogo"))
