"""Files, tables and the text of numbers, against what Python itself gives."""

import json
import struct
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pybridge
from pybridge.errors import RunError, UnsupportedError
from pybridge.language.literals import format_number
from pybridge.language.model import model_from_code

QUICK = settings(max_examples=100, deadline=None, derandomize=True, database=None)
NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.floats(-1e8, 1e8) | st.floats(0, 1e-3)
TEXTS = st.text(st.characters(codec="utf-8"), max_size=8)
PLAIN = st.recursive(NUMBERS | st.booleans() | TEXTS, lambda inner: st.lists(inner, max_size=4))


def load(folder):
    model = model_from_code("extensions [table array csv] globals [t]", path=folder / "model.nlogo")
    return pybridge.load(model, "native")


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with load(tmp_path_factory.mktemp("data")) as loaded:
        yield loaded


@QUICK
@given(st.lists(NUMBERS, max_size=50))
def test_numbers_print_as_in_java_and_read_back(world, numbers):
    texts = world.report("map [x -> (word x)] numbers", numbers=numbers)
    assert texts == [format_number(x) for x in numbers]
    assert world.report("map read-from-string texts", texts=texts) == numbers


@QUICK
@given(st.from_regex(r"-?[0-9]{0,25}\.[0-9]{1,80}([eE][-+]?[0-9]{1,2})?", fullmatch=True))
def test_decimals_are_rounded_correctly(world, text):
    found = world.report("first csv:from-row text", text=text)
    assert struct.pack("d", found) == struct.pack("d", float(text))


@QUICK
@given(st.lists(PLAIN, min_size=1, max_size=5))
def test_file_read_undoes_file_write(world, values):
    world.command('file-open "f" foreach values file-write file-close file-open "f"', values=values)
    found = world.report("list n-values n [file-read] file-at-end?", n=len(values))
    world.command('file-close file-delete "f"')
    assert found == [values, True]


@QUICK
@given(st.lists(st.tuples(st.integers(0, 40) | TEXTS, st.none() | st.integers(0, 9)), max_size=200))
def test_a_table_keeps_order_as_a_dict_does(world, changes):
    expected = {}
    for key, value in changes:
        expected.pop(key, None) if value is None else expected.update({key: value})
    world.command(
        """set t table:make foreach changes [change -> ifelse last change = nobody
        [ table:remove t first change ] [ table:put t first change last change ] ]""",
        changes=changes,
    )
    assert world.report("table:to-list t") == [list(pair) for pair in expected.items()]


@QUICK
@given(st.dictionaries(TEXTS, PLAIN | st.dictionaries(TEXTS, PLAIN, max_size=2), max_size=4))
def test_json_goes_in_and_out(world, data):
    assert json.loads(world.report("table:to-json table:from-json text", text=json.dumps(data))) == data


@pytest.mark.parametrize("text", ["{a: 1}", '{"a": null}', '{"a": 01}', '{"a": 1,}', '{"a": 1} 2', "[]", ""])
def test_what_only_gson_reads_is_refused(world, text):
    with pytest.raises(UnsupportedError, match="strict JSON"):
        world.report("table:from-json text", text=text)


@pytest.mark.parametrize("code", ["print t", "print table:to-json t", "print t = u", "print 1 + t"])
def test_a_table_within_itself_gives_an_error(world, code):
    with pytest.raises(RunError, match="stack overflow"):
        world.command(f"set t table:make table:put t 1 t let u table:make table:put u 1 u {code}")


def test_malformed_csv_names_the_line_and_is_not_caught(world):
    with pytest.raises(RunError, match="never closed on line 2"):
        world.command("carefully [ print csv:from-string text ] []", text='a\n"b\nc')


def test_a_missing_file_is_named(world):
    with pytest.raises(RunError, match=r"The file .*absent\.txt cannot be found"):
        world.command('file-open "absent.txt" print file-read')
    world.command("file-close")


def test_files_are_beside_the_model_and_kept_if_never_closed(tmp_path):
    with load(tmp_path) as world:
        world.command('file-open "ü.txt" file-print "é€🙂" file-type first "🙂"')
    assert (tmp_path / "ü.txt").read_bytes() == "é€🙂\n?".encode()


def test_exports_are_refused_only_when_reached(world):
    world.command('if count turtles > 0 [ export-world "w.csv" ]')
    with pytest.raises(UnsupportedError, match="export-plot"):
        world.command('carefully [ export-plot "p" "p.csv" ] []')


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_an_error(world):
    with pytest.raises(RunError, match="Could not write"):
        world.command('file-open "/dev/full" file-print 1 file-close')
