import shutil

import numpy as np
import pandas as pd
import pytest

import pybridge
from pybridge import PybridgeError
from pybridge.learning import learn, load_study, observed_responses, optimise

HUMP = {"self_interest": 0.5, "altruism": 0.5}
EXACT = [
    (1.4, {"self_interest": 1}, "0 " * 21),
    (1.4, HUMP | {"altruism": 0.4}, "0 " * 21),
    (1.4, HUMP | {"altruism": 0.45}, "0 0 0 0 0 2 3 4 4 4 3 3 3 3 3 3 3 2 2 2 2"),
    (1.4, HUMP, "0 0 0 0 0 2 3 5 7 8 10 10 10 10 10 10 9 9 9 9 9"),
    (1.4, HUMP | {"altruism": 0.6}, "0 0 0 0 0 2 3 5 7 8 10 12 13 15 16 18 20 20 20 20 20"),
    (1.4, {"conformity": 0.8}, "0 0 0 0 0 0 1 2 3 4 5 6 7 8 9 9 10 11 12 13 14"),
    (1.6, HUMP, "0 0 0 0 0 0 2 4 6 8 10 10 9 9 8 8 7 7 6 6 5"),
]
EXACT_COOPERATOR = np.array(EXACT[5][2].split(), float)


def schedules(agents, group):
    return (
        agents.responses()
        .query("group == @group", local_dict={"group": group})
        .contribution.values.reshape(-1, 21)
    )


def test_exact_responses(eight_players):
    strict = {
        f: optimise(eight_players.with_parameters({"enhancement-factor": f}), repeats=1) for f in (1.4, 1.6)
    }
    for factor, values, expected in EXACT:
        assert strict[factor].best_responses(**values) == [float(x) for x in expected.split()]
    assert (schedules(strict[1.4], "conditional") == EXACT_COOPERATOR).all()
    assert strict[1.4].actions([0, 5], [[19.7], [10.2]]).tolist() == [14, 10]


def test_a_stage_that_does_not_bring_the_situation_about_is_refused(eight_players):
    with pytest.raises(PybridgeError, match=r"with \[0.1\], agent 0 senses \[0.0\]"):
        optimise(eight_players.replace(situations={"others": [0.1]}), repeats=1)


def test_converged_agents_show_all_three_strategies():
    study = load_study("public-goods").with_parameters({"group-count": 4, "cooperators": 8, "free-riders": 2})
    agents = learn(study, seed=2022)
    hump, cooperators = schedules(agents, "hump").mean(axis=0), schedules(agents, "conditional")
    assert schedules(agents, "free-rider").mean(axis=0).max() <= 0.5
    assert 9.5 <= hump[10] <= hump.max() <= 10.5 and 8.5 <= hump[20] <= 9.5
    assert 0.2 <= (cooperators - EXACT_COOPERATOR).mean() <= 0.65
    assert agents.summary().reached_accuracy.all()


def test_the_command_writes_responses_and_figures_and_the_result_exports(cli, tmp_path):
    out = tmp_path / "run"
    result = cli("learn", "public-goods", "--out", out, "--seed", 2022, "--mode", "threshold", "--no-figures")
    assert result.code == 0 and "conditional" in result.out
    responses = pd.read_csv(out / "responses.csv")
    assert list(responses) == ["agent", "group", "others", "contribution"]
    counts = responses.groupby("group").agent.nunique().to_dict()
    assert counts == {"conditional": 22, "free-rider": 13, "hump": 6, "other": 3}
    cooperators = responses[responses.group == "conditional"].contribution.values.reshape(22, 21)
    assert 1.2 <= (cooperators - EXACT_COOPERATOR).mean() <= 2.6

    again = cli("learn", "public-goods", "--out", out)
    assert again.code == 1 and "already holds" in again.err
    assert cli("export", out, "-o", tmp_path / "trained.nlogo").code == 0
    assert "networks-decide" in (tmp_path / "trained.nlogo").read_text(encoding="utf-8")

    small = ["--experiences", 50, "--set", "group-count=1", "--overwrite"]
    assert cli("learn", "public-goods", "--out", out, *small).code == 0
    figures = ["figure-1-altruism.png", "figure-2-people.png", "figure-3-strict.png"]
    assert sorted(file.name for file in out.glob("*.png")) == figures

    (out / "mine.png").touch()
    assert cli("learn", "public-goods", "--out", out, *small, "--no-figures").code == 0
    assert [file.name for file in out.glob("*.png")] == ["mine.png"]


def test_cooperation_decays_when_the_model_plays_alone(engine):
    with pybridge.load(load_study("public-goods").netlogo_model, engine) as world:
        means = world.run(ticks=10, reporters=["mean [ contribution ] of players"], seed=1).iloc[:, 1]
    assert means[1] > 5 and means[10] < 2


def test_observations_as_a_spreadsheet_saves_them(tmp_path):
    study = load_study("public-goods")
    text = (study.folder / "observed.csv").read_text(encoding="utf-8")
    shutil.copy(study.folder / study.model, tmp_path)
    saved = "People\n\n" + text.replace(",", ";").replace(".", ",").title()
    (tmp_path / "observed.csv").write_text(saved, encoding="utf-8-sig", newline="\r\n")
    assert observed_responses(study.replace(folder=tmp_path)).equals(observed_responses(study))
    (tmp_path / "observed.csv").write_text(text.replace("hump", "humps"), encoding="utf-8")
    with pytest.raises(PybridgeError, match='line 44: the study has no group "humps"'):
        observed_responses(study.replace(folder=tmp_path))
