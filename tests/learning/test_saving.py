import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pybridge
from pybridge import PybridgeError
from pybridge.learning import learn, load_agents, load_study

STORED = Path(__file__).parent / "stored" / "format-1"


def test_saved_agents_load_again_and_are_not_overwritten(guessers, tmp_path):
    file = guessers.save(tmp_path)
    loaded, senses = load_agents(tmp_path), np.linspace(-1, 3, 9)[:, None]
    assert np.array_equal(loaded.utilities(1, senses), guessers.utilities(1, senses))
    assert loaded.summary().equals(guessers.summary()) and loaded.provenance == guessers.provenance
    assert list(tmp_path.iterdir()) == [file]
    with pytest.raises(PybridgeError, match="already holds"):
        guessers.save(tmp_path)


def test_agents_of_format_1_open_whole_and_answer_the_same(tmp_path):
    """Release 0.1.0 wrote that folder. Users keep such files, so never write it again."""
    agents = load_agents(STORED)
    study = agents.study
    assert (agents.provenance["seed"], study.mode, study.hidden) == (1, "threshold", 12)
    assert study.fixed_parameters() == {
        "group-count": 1,
        "cooperators": 1,
        "free-riders": 1,
        "hump-shaped": 1,
    }
    assert study.groups[3].values["altruism"] == (0, 1)

    pd.testing.assert_frame_equal(agents.summary(), pd.read_csv(STORED / "agents.csv"), rtol=1e-12)
    pd.testing.assert_frame_equal(agents.responses(), pd.read_csv(STORED / "responses.csv"))
    expected = np.loadtxt(STORED / "utilities.csv", delimiter=",", skiprows=1)
    utilities = agents.utilities(expected[:, 0], expected[:, 1:2])
    assert np.array_equal(utilities, expected[:, 2:])
    with pybridge.load(agents.export(tmp_path / "old.nlogo")) as world:
        world.command("setup")
        assert world.report("[ network-utilities [ 7.5 ] ] of player 3") == utilities[3].tolist()


def test_data_files_go_with_saved_and_exported_agents(guessers, tmp_path):
    model = guessers.study.netlogo_model
    file = tmp_path / "model.nlogo"
    file.write_text(model.with_code(f'{model.code}\nto read file-open "data.txt" end').text, encoding="utf-8")
    agents = replace(guessers, study=guessers.study.replace(model=file))
    for data in ("old", "new"):
        (tmp_path / "data.txt").write_text(data)
        agents.save(tmp_path / "saved", overwrite=True)
    load_agents(tmp_path / "saved").export(tmp_path / "alone" / "model.nlogo")
    assert (tmp_path / "alone" / "data.txt").read_text() == "new"
    with pytest.raises(PybridgeError, match="is a file"):
        agents.save(tmp_path / "data.txt" / "agents")


def test_damaged_foreign_and_newer_files_are_refused(guessers, tmp_path):
    file = guessers.save(tmp_path)
    whole, arrays = file.read_bytes(), dict(np.load(file))
    newer = json.loads(arrays["header"].tobytes()) | {"version": 2}
    for changes, message in [
        ({"header": np.frombuffer(json.dumps(newer).encode(), np.uint8)}, "has version 2"),
        ({"layers": arrays["layers"][:, 1:]}, "do not match"),
        ({"layers": np.array([{}], object)}, "damaged"),
    ]:
        np.savez(file, **arrays | changes)
        with pytest.raises(PybridgeError, match=message):
            load_agents(file)
    file.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(PybridgeError, match="damaged"):
        load_agents(file)


def test_an_exported_model_computes_the_same_bits_and_plays_the_same_game(eight_players, engine, tmp_path):
    agents = learn(eight_players, seed=4, mode="threshold", experiences=1000, max_epochs=30)
    agents.save(tmp_path)
    file = load_agents(tmp_path).export(tmp_path / "trained.nlogo")
    with pybridge.load(file, engine) as alone, agents.load_world(engine) as driven:
        for world in (alone, driven):
            world.command("set strangers? false random-seed 1 setup")
        averages = np.arange(61)[:, None] / 3
        for who in range(8):
            code = "[ map network-utilities asked ] of player number"
            there = alone.report_array(code, asked=averages, number=who)
            assert np.array_equal(there, agents.utilities(who, averages))
        for _ in range(4):
            alone.command("go")
            actions = agents.play(driven).actions.tolist()
            assert alone.report("map [ p -> [ contribution ] of p ] sort players") == actions


def test_named_actions_export_too(engine, tmp_path):
    study = load_study("climbing").with_parameters({"climber-count": 1})
    agents = learn(study, seed=0, rounds=1, experiences=500)
    with pybridge.load(agents.export(tmp_path / "up.nlogo"), engine) as world:
        world.command("setup repeat 3 [ go ]")
        assert world.report("[ height ] of climbers") == [3]
        there = world.report_array("[ network-utilities [ 4 ] ] of climber 0")
        assert np.array_equal(there, agents.utilities(0, [[4]])[0])
    with pytest.raises(PybridgeError, match="exists"):
        agents.export(tmp_path / "up.nlogo")
