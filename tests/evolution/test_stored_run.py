"""A run that release 0.1.0 wrote, which every later release must open. Never write `format-1` again.

It is conftest.py's study with a held-out case, searched for one generation and then resampled.
"""

import shutil
from pathlib import Path

import pytest

import evolution


@pytest.fixture
def stored(tmp_path):
    return evolution.open_run(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "run"))


def test_its_tables_open(stored, cli):
    assert stored.finished and (stored.best.rule, stored.best.fitness) == (
        "wealth - risk - 0.66",
        0.2679722292103113,
    )
    assert stored.best.held_out.fitness == 0.9006169100409855
    assert (len(stored.rules), len(stored.generations), len(stored.samples)) == (40, 2, 9)
    assert [*map(str, stored.trees())] == list(stored.rules["rule"])
    assert list(stored.baselines["rule"]) == ["original"] and len(stored.front) > 1
    assert stored.best.rule in cli("top", stored.folder).out


def test_its_model_is_exported(stored, tmp_path):
    exported = stored.study.replace(model=stored.export(tmp_path / "best.nlogo"))
    assert (
        evolution.score(exported, "original").samples
        == evolution.score(stored.study, stored.best.rule).samples
    )


def test_it_resumes_to_what_a_new_search_finds(stored, tmp_path):
    resumed = evolution.evolve(stored.study, stored.folder, workers=1, generations=2)
    new = evolution.evolve(stored.study, tmp_path / "new", seed=1, workers=1, generations=2)
    assert len(resumed.rules) == 60 and resumed.top()["rule"].equals(new.top()["rule"])
    assert list(resumed.top()["fitness"]) == pytest.approx(list(new.top()["fitness"]))
