import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evolution import Outcomes, Study
from evolution.scorer import load_objective
from pybridge import PybridgeError

DATA = "tick,sheep,Wolf count\n0,10,1\n1,20,2\n2,30,3\n"
# The errors are 0, 3, -4 for sheep and 1, 1, 1 for wolves.
RUN = {"sheep": [10, 23, 26], "wolf-count": [2, 3, 4]}


def fit(folder, data=DATA, run=RUN, *, ticks=(0, 1, 2), study=None, in_case="all", **objective):
    (folder / "data.csv").write_text(data, encoding="utf-8")
    objective = {"goal": "minimize", "observations": "data.csv"} | objective
    study = Study(model="m.nlogo", folder=folder, reporters=list(run), objective=objective, **(study or {}))
    arrays = {name: np.array([values], dtype=float) for name, values in run.items()}
    return load_objective(study)(Outcomes(in_case, arrays, np.array([ticks], dtype=float)))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ((25 / 3) ** 0.5 + 1) / 2),
        ({"distance": "mse", "combine": "sum"}, 25 / 3 + 1),
        ({"combine": "rms"}, (28 / 6) ** 0.5),
        ({"distance": "mae", "combine": "product"}, 7 / 3),
        ({"distance": "max", "combine": "max"}, 4),
        ({"distance": "max", "scale": "mean"}, (4 / 20 + 1 / 2) / 2),
        ({"distance": "max", "scale": "range"}, (4 / 20 + 1 / 2) / 2),
        ({"distance": "max", "scale": "sd", "columns": {"sheep": "sheep"}}, 4 / (200 / 3) ** 0.5),
        ({"distance": "relative", "columns": {"SHEEP": "sheep"}}, (3 / 20 + 4 / 30) / 3),
        (
            {
                "columns": {
                    "sheep": {"reporter": "sheep", "distance": "max", "weight": 3},
                    "wolf count": "wolf-count",
                }
            },
            (3 * 4 + 1) / 4,
        ),
    ],
)
def test_distances_scales_and_combinations(tmp_path, options, expected):
    assert fit(tmp_path, **options).value == pytest.approx([expected])


def test_parts_and_series_serve_the_report(tmp_path):
    result = fit(tmp_path, "year,sheep\n2002,30\n2001,20\n", tick="year", start=2000, distance="mae")
    assert result.parts == {"sheep": pytest.approx([3.5])}
    series = result.series["sheep"]
    assert (series.simulated.tolist(), list(series.observed), list(series.x)) == (
        [[26, 23]],
        [30, 20],
        [2002, 2001],
    )


def test_a_run_that_stops_keeps_its_last_values(tmp_path):
    result = fit(
        tmp_path, run={"sheep": [10, 20, np.nan]}, ticks=(0, 1, np.nan), study={"ticks": 2}, distance="max"
    )
    assert result.value == [10]


def test_without_ticks_the_rows_are_of_the_end(tmp_path):
    assert fit(tmp_path, "sheep\n25\n29\n", distance="mae").value == [2]
    assert fit(
        tmp_path, "sheep\n25\n29\n", {"sheep": 26}, ticks=2, study={"measure": "end"}, distance="mae"
    ).value == [2]


def test_a_list_meets_the_rows_in_order_even_with_gaps(tmp_path):
    data, run = "place,wealth\na,1\nb,\nc,5\n", {"wealth": [2, 99, 8]}
    assert fit(
        tmp_path, data, run, ticks=2, study={"measure": "end"}, distance="mae", missing="skip"
    ).value == [2]


def test_distributions(tmp_path):
    run = {"wealth": [[0, 0], [9, 9], [6, 2]]}
    assert fit(tmp_path, "wealth\n1\n5\n5\n1\n", run, distance="wasserstein").value == [1]


def test_held_out_cases_do_not_set_the_scale(tmp_path):
    data = "Treatment,sheep\nWet,13\ndry,52\n"
    options = {
        "study": {"cases": {"wet": {}, "dry": {"held_out": True}}},
        "case": "treatment",
        "scale": "mean",
    }
    assert fit(tmp_path, data, in_case="wet", **options).value == [1]
    assert fit(tmp_path, data, in_case="dry", **options).value == [2]


def test_a_european_spreadsheet_gives_the_clean_result(tmp_path):
    saved = "\ufeffCensus;;\r\n;;\r\nTick;SHEEP;wolf_count\r\n0;10,0;1\r\n\r\n1;20,0;2\r\n2;30,0;3\r\n;;\r\n"
    assert fit(tmp_path, saved).value == fit(tmp_path).value


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (DATA.replace("20", ""), {}, 'line 3, column "sheep": the cell is empty.*missing = "skip"'),
        (
            DATA.replace("20", "x").replace(",3\n", ",y\n"),
            {},
            "(?s)line 3.*not a number.*line 4.*not a number",
        ),
        (DATA.replace("20", "x"), {"missing": "skip"}, "not a number"),
        (DATA, {"goal": "maximize"}, "minimize"),
        (DATA, {"distanse": "mae"}, 'Did you mean "distance"'),
        (DATA, {"columns": {"sheeps": "sheep"}}, 'no column "sheeps". Did you mean "sheep"'),
        (DATA, {"columns": {"sheep": "shep"}}, 'no reporter "shep". Did you mean "sheep"'),
        (DATA, {"study": {"measure": "end"}}, 'measure = "ticks"'),
        (DATA + "3,1,1\n", {"study": {"ticks": 2}}, "goes on to tick 3, but the run ends at tick 2"),
        (DATA, {"study": {"cases": {"a": {}, "b": {}}}}, "several cases"),
        (DATA, {"start": 1}, "line 2.*before tick 0"),
        ("year,sheep\n0,1\n1,2\n", {}, 'tick = "year"'),
        ("Time (s),sheep\n0,1\n", {}, r'tick = "Time \(s\)"'),
        ("place,sheep\na,1\nb,2\nTotal,3\n", {}, 'line 4: the row "Total"'),
        ("Woche,sheep\n0,1\n1,2\n", {}, 'tick = "Woche"'),
        ("Fecha,sheep\n31/01/2020,1\n01/02/2020,2\n", {}, 'tick = "Fecha"'),
        ("year,sheep\n2001,1\n", {"tick": "year"}, "start = 2001"),
        ("tick,goats\n0,1\n", {}, "No column"),
        ("tick,sheep\n0,0\n", {"distance": "relative"}, "line 2"),
        ("tick,sheep\n0,4\n", {"scale": "sd"}, "another scale"),
        ("case,sheep\nwett,4\n", {"study": {"cases": {"wet": {}}}}, 'line 2.*Did you mean "wet"'),
        (
            "case,sheep\nwet,4\n",
            {"study": {"cases": {"wet": {}, "dry": {}}}},
            'no observations for the case "dry"',
        ),
        ("sheep\n1\n", {"run": {"sheep": [[1, 2]] * 3}}, "list of 2 items"),
    ],
)
def test_mistakes_are_named(tmp_path, data, options, message):
    with pytest.raises(PybridgeError, match=message):
        fit(tmp_path, data, **options)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(st.integers(-99, 99), min_size=1, max_size=6),
    st.integers(-9, 9),
    st.randoms(use_true_random=False),
)
def test_a_shifted_run_is_at_the_shift_in_any_order_of_rows(tmp_path_factory, values, shift, random):
    rows = [f"{tick},{value}\n" for tick, value in enumerate(values)]
    random.shuffle(rows)
    run = {"x": [value + shift for value in values]}
    result = fit(tmp_path_factory.mktemp("fit"), "tick,x\n" + "".join(rows), run, ticks=range(len(values)))
    assert result.value == pytest.approx([abs(shift)])
