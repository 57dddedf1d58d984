"""Many searches from one script or notebook."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import rich

import evolution
from evolution import evolve, gather


@pytest.fixture(scope="module")
def batch(planted, tmp_path_factory):
    """Seeds and values come from NumPy, as they do in many a loop."""
    return [
        evolve(
            planted, tmp_path_factory.mktemp("run"), seed=seed, parameters={"blur": blur}, rules=6, workers=1
        )
        for blur in np.arange(2)
        for seed in np.arange(1, 3)
    ]


def test_a_table_has_the_settings_that_differ(batch):
    table = gather(batch)
    assert list(table)[:7] == ["folder", "seed", "finished", "rules", "parameters.blur", "rank", "rule"]
    assert table[["parameters.blur", "seed"]].to_numpy().tolist() == [[0, 1], [0, 2], [1, 1], [1, 2]]
    assert list(table["fitness"]) == [run.best.fitness for run in batch] and "held_out" not in table
    assert gather(run.folder for run in batch).equals(table)


def test_a_table_can_have_more_rules_and_the_baselines(batch):
    table = gather(batch[0], count=2, baselines=True)
    assert table["rank"].fillna(0).tolist() == [1, 2, 0] and table["rule"][2] == "original"


def test_a_table_shows_what_makes_runs_incomparable(planted, write_study, batch, tmp_path):
    def interrupt(progress):
        raise KeyboardInterrupt

    other = evolution.load_study(write_study(fit="def error(outcomes):\n    return 2 * outcomes['miss']\n"))
    with pytest.raises(KeyboardInterrupt):
        evolve(other.replace(parameters={}, replicates=5), tmp_path, workers=1, rules=6, progress=interrupt)
    table = gather([batch[0], tmp_path])
    assert table["files.fit.py"].nunique() == 2 and list(table["parameters.blur"]) == [0, 0.5]
    assert list(table["study.replicates"]) == [8, 5] and list(table["rules"]) == [6, 0]
    assert list(table["finished"]) == [True, False] and list(table["fitness"].isna()) == [False, True]


def test_top_takes_several_runs(cli, batch):
    folders = [run.folder for run in batch]
    rows = json.loads(cli("top", *folders, "--json").out)
    assert [row["rule"] for row in rows] == [run.best.rule for run in batch]
    assert len(cli("top", *folders, "-n", 2).out.splitlines()) == 9


def test_a_run_and_a_study_print_what_they_hold(cli, planted, reference):
    assert f"{reference}\n" == cli("top", reference.folder).out
    assert "blur=0.05" in repr(planted) and len(repr(planted)) < 200
    assert "evolve" in dir(evolution)


def test_a_notebook_gets_one_output_that_changes(planted, tmp_path, monkeypatch, capsys):
    shown, updates = [], []
    handle = SimpleNamespace(
        display=lambda data, raw: shown.append(data), update=lambda data, raw: updates.append(data)
    )
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(DisplayHandle=lambda: handle))
    monkeypatch.setattr(rich.get_console(), "is_jupyter", True)
    evolve(planted, tmp_path / "a&b", workers=1, rules=6)
    assert len(shown) == 1 and capsys.readouterr().err == ""
    last = updates[-1]["text/html"]
    assert "a&amp;b" in last and "6 of 6 rules" in last and "Finished" in last
