"""Real searches, analysed and reported."""

import re
import subprocess
import sys

import pandas as pd
import pytest
from matplotlib.figure import Figure

import evolution
from evolution.report.page import Page, number
from evolution.report.saving import Saver
from evolution.report.style import styled
from scripts.planted_rule import PLANTED, noise, planted_study

HOSTILE = "<script>alert(1)</script> $x^$"
SEARCH = {"seed": 1, "workers": 1, "engine": "native"}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return evolution.evolve(planted_study(), tmp_path_factory.mktemp("planted"), **SEARCH)


@pytest.fixture(scope="module")
def irrigation(tmp_path_factory):
    study = (
        evolution.load_study("irrigation")
        .replace(replicates=6, description=HOSTILE)
        .with_search(replicates=6)
    )
    folder = tmp_path_factory.mktemp("irrigation")
    return evolution.evolve(study, folder, population=10, generations=1, hold_out=["lhn"], **SEARCH)


def test_a_planted_rule_is_recovered_and_its_factors_come_first(planted):
    assert planted.best.fitness == 1
    report = evolution.write_report(planted)
    assert set(report.analysis.ranking[:3]) == PLANTED
    best = report.tables["best_presence"].set_index("factor")["presence"]
    assert best["price"] < 0 < min(best["quality"], best["brand"])
    assert {"importance", "comparisons", "joint"} <= set(
        re.findall(r"figure-(\w+)", report.path.read_text("utf-8"))
    )


def test_a_search_on_noise_claims_nothing(tmp_path):
    found = evolution.analyze(evolution.evolve(planted_study(noise), tmp_path, generations=3, **SEARCH))
    assert found.r2 < 0.1
    assert found.ranking == []


def test_the_report_of_a_run(irrigation, cli):
    options = ["--resample", "--best", 3, "--samples", 4, "--replicates", 1, "--workers", 1]
    result = cli("report", irrigation.folder, *options)
    assert (result.code, result.out) == (0, f"{irrigation.folder / 'report.html'}\n")
    assert "Nothing is claimed" in result.err

    page = (irrigation.folder / "report.html").read_text("utf-8")
    assert irrigation.best.rule in page and number(irrigation.best.fitness) in page
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert all(source.startswith("data:") for source in re.findall(r'src="([^"]*)"', page))
    links = set(re.findall(r'href="([^#"]+)"', page))
    assert all((irrigation.folder / link).stat().st_size for link in links)
    for name in ("distributions", "tree-1", "robustness", "front", "progress", "fit-1"):
        assert f"report/figure-{name}.pdf" in links

    def table(name):
        return pd.read_csv(irrigation.folder / "report" / f"table-{name}.csv")

    rules = table("rules").set_index("label")
    advantages = table("advantages").query("baseline == 'sample(util)'")
    assert list(advantages["difference"]) == pytest.approx(
        [rules.loc["R1", column] - rules.loc["B1", column] for column in ("fitness", "held_out")]
    )
    assert list(table("robustness")["samples"]) == [4] * 5
    observed = table("series").query("label == 'R1' and case == 'lhn' and metric == 'gini_extraction'")
    assert list(observed["observed"]) == [0.43]
    assert len(pd.read_csv(irrigation.folder / "FactorScores.csv")) == irrigation.rules["error"].isna().sum()


def test_a_report_while_the_search_goes_on(tmp_path):
    study = (
        evolution.load_study("irrigation-extended").replace(replicates=2, baselines=[]).with_search(runs=1)
    )
    pages = []

    def look(progress):
        if progress.message.startswith("Generation 1"):
            pages.append(evolution.write_report(tmp_path, workers=1).path.read_text("utf-8"))

    evolution.evolve(study, tmp_path, population=6, generations=1, replicates=2, progress=look, **SEARCH)
    [page] = pages
    assert "The search has not finished" in page


def test_the_recipe_repeats_the_run(irrigation, tmp_path):
    again = evolution.evolve(evolution.open_run(irrigation.folder).study, tmp_path, **SEARCH)
    pd.testing.assert_frame_equal(again.top(), irrigation.top())


def test_a_csv_file_is_reported_without_an_engine(tmp_path):
    (tmp_path / "old.csv").write_text(f"Rule,Fitness,a\n={HOSTILE},1,1\nb,2,0\n")
    code = (
        "import sys, evolution; evolution.write_report('old.csv', goal='minimize');"
        "assert not {'jpype', 'llvmlite'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert "<script>" not in (tmp_path / "old-report" / "report.html").read_text("utf-8")
    assert (tmp_path / "old-report/report/table-rules.csv").read_text().splitlines()[1].startswith("'=")


def test_a_figure_is_the_same_whichever_process_saves_it(tmp_path):
    for workers in (1, 2):
        with styled(), Saver(workers) as saver:
            figure = Figure(figsize=(2, 1))
            figure.subplots().set(title="R² -1", xlabel="Gödel's λ")
            saver.add(figure, tmp_path / str(workers))
            saver.finish()
    for suffix in ("svg", "png", "pdf"):
        assert (tmp_path / f"1.{suffix}").read_bytes() == (tmp_path / f"2.{suffix}").read_bytes()


def test_a_new_report_removes_only_what_an_old_one_wrote(tmp_path):
    old = Page(tmp_path, "", "", saver := Saver(1))
    old.data("joint", pd.DataFrame({"a": [1]}))
    old.write()
    (old.files / "figure-mine.png").touch()
    Page(tmp_path, "", "", saver).write()
    assert [file.name for file in old.files.glob("[ft]*")] == ["figure-mine.png"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["nowhere"], "is not a run"), (["nowhere.csv"], "Cannot read"), (["x", "--best", 5], "--resample")],
)
def test_mistakes_get_one_message(cli, arguments, message):
    result = cli("report", *arguments)
    assert result.code != 0
    assert message in result.err
