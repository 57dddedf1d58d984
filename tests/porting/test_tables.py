import io
import math
import unicodedata

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge import tables
from pybridge.tables import TableError, read_table, write_frame, write_table

CLEAN = "tick,región,share\n0,Río,0.25\n1,Río,1.125\n2,North,-1200.5\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def save(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "data.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("wanted", [(), ("share",), ("tick", "región", "share")])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("tick,región,share", "Tick , REGIÓN,Share "),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n1,", "\n\n,,\n  \n1,") + ",,\n",
        CLEAN.replace("-1200.5", '"\u22121,200.5"'),
        CLEAN.replace("\n2,", "\ntick,región,share\n2,"),
        '"Our" survey,,\nYear,2020,\n,,\n' + CLEAN,
        SEMICOLONS,
        "sep=;\nSurvey, wave 1, final, really\n" + SEMICOLONS,
        SEMICOLONS.replace("1200", "1.200"),
        SEMICOLONS.replace("1200", "1\xa0200"),
    ],
)
def test_files_as_spreadsheets_save_them(save, text, wanted):
    table = read_table(save(text), wanted)
    assert table.numbers("tick") == [0, 1, 2]
    assert table.texts("región") == ["Río", "Río", "North"]
    assert table.numbers("share") == [0.25, 1.125, -1200.5]


def test_one_column_of_decimal_commas(save):
    assert read_table(save("share\n0,25\n1,5\n"), ["share"]).numbers("share") == [0.25, 1.5]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n1.200,1\n", 1.2),
        ("a;b\n1.200;0,5\n", 1200),
        ("a;b\n1,200;0,5\n", 1.2),
        ("a;b\n1.200;0.5\n", 1.2),
    ],
)
def test_the_rest_of_the_file_settles_three_decimals(save, text, expected):
    assert read_table(save(text)).numbers("a") == [expected]


def test_the_decimal_mark_can_be_given(save):
    assert read_table(save("a;b\n1.200;1\n"), decimal=",").numbers("a") == [1200]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n1.200;1\n", r'line 2, column "a": "1.200" could be 1.2 or 1200'),
        ('a,b\n"1,200",1\n', "could be 1200 or 1.2"),
        ("a;b\n0.5;1\n0.7;1\n0,5;1\n", "line 4.*decimal mark"),
        ("Title\n\na,b\n1,1\n,2\n", "line 5.*empty"),
        ("a,b\n#DIV/0!,1\n", "line 2.*#DIV/0!.*not a number"),
        ("a,b\nnan,1\n", "not a number"),
        ("a,b\n1e999,1\n", "not a number"),
        ("a,b\n5%,1\n", "percentage"),
        ("a,b\n" + "x,1\n" * 9, "and 4 more"),
        ("a,b\n0,5,1\n", "line 2 has 3 cells"),
        ('a,b\n1,"x\n2,y\n', "line 2.*quotes"),
        ("aa,b\n1,2\n", 'no column "a". Did you mean "aa"'),
        ("a,A\n1,2\n", "2 columns"),
        ("a,b\n", "no rows"),
        ("", "empty"),
    ],
)
def test_messages_name_the_cause(save, text, message):
    with pytest.raises(TableError, match=message):
        read_table(save(text), ["a"]).numbers("a")


def test_empty_cells_can_be_allowed(save):
    first, second, third = read_table(save("a,b\n1,1\n,2\nNA,3\n")).numbers("a", allow_empty=True)
    assert first == 1 and math.isnan(second) and math.isnan(third)


def test_other_encodings_missing_files_and_huge_files_are_refused(save, tmp_path, monkeypatch):
    with pytest.raises(TableError, match="CSV UTF-8"):
        read_table(save(CLEAN, "cp1252"))
    with pytest.raises(TableError, match="Cannot read"):
        read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(tables, "MAX_BYTES", 10)
    with pytest.raises(TableError, match="larger than"):
        read_table(save(CLEAN))


def test_text_never_becomes_a_formula():
    stream = io.StringIO()
    write_frame(stream, pd.DataFrame({"=a": ["=1+1", " @x", "-1.5", "-x"], "b": [-1, 2, None, 0.1]}))
    assert stream.getvalue() == "'=a,b\n'=1+1,-1.0\n' @x,2.0\n-1.5,\n'-x,0.1\n"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.text("ab=+-@'\",;\n é", max_size=6).map(str.strip),
            st.floats(allow_nan=False, allow_infinity=False),
        ),
        min_size=1,
        max_size=8,
    )
)
def test_what_is_written_is_read_back(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    write_table(path, ["text", "number"], rows)
    table = read_table(path, ["text", "number"])
    assert list(zip(table.texts("text"), table.numbers("number"), strict=True)) == rows


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text('a1.,;\t"\n \x00-', max_size=30))
def test_any_text_gives_numbers_or_a_message(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    path.write_text(text)
    try:
        assert all(map(math.isfinite, read_table(path, ["a"]).numbers("a")))
    except TableError as error:
        assert "t.csv" in str(error)
