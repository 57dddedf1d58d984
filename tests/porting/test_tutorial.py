import io
import re
import shlex
from pathlib import Path

import evolution
import pybridge
from evolution.search import Search
from netlogo_models.solar import make_data
from pybridge.tables import write_frame

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf-8")


def test_the_commands_print_what_the_page_shows_and_recover_the_hidden_rule(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    printed = ""
    for language, block in re.findall(r"^```(sh|text)\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL):
        for line in block.splitlines():
            if language == "sh":
                # The result does not depend on the workers, and one process starts fastest.
                result = cli(*shlex.split(line)[1:], *["--workers", 1] * line.startswith("pybridge evolve"))
                assert result.code == 0, f"{line}\n{result.out}{result.err}"
                printed = " ".join(result.out.split())
            elif printed:
                assert " ".join(line.split()) in printed
    front = evolution.open_run("town-run").front
    as_good_as_any = front[front["low"] <= front["high"].min()]
    best = as_good_as_any.sort_values("size")["rule"].iloc[0]
    assert sorted(best.split()) == sorted(make_data.HIDDEN_RULE.split())
    assert best in Path("town-run/report.html").read_text(encoding="utf-8")
    with pybridge.load("solar-evolved.nlogo") as world:
        assert world.run(ticks=8, reporters="clustering", seed=1)["clustering"].iloc[-1] > 0.15


def test_every_seed_tries_the_hidden_rule_within_the_tutorials_generations(tmp_path):
    study = evolution.load_study(evolution.port("solar", tmp_path, line=55, observed="adoption.csv").study)
    generations = int(re.search(r"--generations (\d+)", TUTORIAL)[1])
    grammar = evolution.Grammar(study)
    for seed in range(10):
        search = Search(study, grammar, seed, 0, evaluate=None)
        tried = [each.text for n in range(generations) for each in search.breed(n, study.search.population)]
        assert "neighbor-share * sunshine" in tried


def test_the_data_come_from_the_hidden_rule():
    text = io.StringIO()
    write_frame(text, make_data.make_data())
    assert text.getvalue() == Path(make_data.__file__).with_name("adoption.csv").read_text()
