import json

import pytest

import evolution
from evolution.hybrid import hybrid_study
from pybridge.learning import learn, load_agents
from pybridge.learning.export import standalone_model


def test_farmers_are_scored_like_rules_and_their_networks_join_a_search(cli, tmp_path):
    out = tmp_path / "farmers"
    options = ["--experiences", 600, "--rounds", 1, "--seed", 3, "--set", "as-published?=true"]
    result = cli("learn", "irrigation", "--out", out, *options)
    assert result.code == 0 and "sample(util)" in result.out

    scored = json.loads(cli("score", out / "hybrid", "argmax(mlp)", "--seed", 3, "--json").out)
    printed = next(line for line in result.out.splitlines() if "argmax(mlp)" in line)
    assert float(printed.split()[0]) == pytest.approx(scored["fitness"], abs=1e-4)

    # The exported model, whose farmers are instructed before each round, plays the very same games.
    hybrid = evolution.load_study(out / "hybrid")
    assert hybrid.parameters["as-published?"].value is True
    instructed = hybrid.replace(model=standalone_model(load_agents(out)))
    assert evolution.score(instructed, "argmax(alt)", seed=3).fitness == scored["fitness"]

    run = evolution.evolve(
        hybrid.replace(replicates=2), out=tmp_path / "run", seed=1, workers=1, population=12, generations=0
    )
    assert run.rules.rule.str.contains("mlp").any() and run.rules.error.isna().all()


def test_a_rule_with_networks_scores_the_same_on_both_engines(netlogo_6):
    hybrid = hybrid_study("irrigation", learn("irrigation", seed=1, experiences=300, rounds=1))
    scores = [
        evolution.score(hybrid, "argmax(mlp + rand)", replicates=1, engine=e) for e in ("native", "netlogo")
    ]
    assert scores[0].samples == scores[1].samples
