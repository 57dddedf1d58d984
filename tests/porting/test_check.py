import pytest

import evolution
from evolution.checks import comparing
from pybridge.agreement import Difference

MARK = ("  let spare income", "  let spare\n  ; @EMD @EvolveNextLine @return-type=number\n  income")
STUDY = """\
model = "savers.nlogo"
ticks = 3
baselines = ["original"]

[parameters]
income = 3

[reporters]
wealth = "mean [wealth] of turtles"

[objective]
goal = "minimize"
observations = "data.csv"

[grammar.terms]
thrift = "thrift"
income = "income"
"""


@pytest.fixture
def save_study(save_model):
    def save(model=(), study=(), data="tick,wealth\n0,4.5\n3,7\n"):
        folder = save_model(MARK, *model).parent
        text = STUDY
        for old, new in study:
            assert old in text
            text = text.replace(old, new)
        (folder / "study.toml").write_text(text)
        (folder / "data.csv").write_text(data)
        return folder

    return save


def found(target, **options):
    return [str(finding) for finding in evolution.check(target, compare=False, **options).findings]


def test_a_sound_study(save_study, cli):
    result = cli("check", save_study(), "--no-compare", "--workers", 4)
    assert result.code == 0
    assert "Engine: native" in result.out and "with 4 workers" in result.out
    assert result.out.endswith("No problems found.\n")


def test_findings_are_told_before_the_slow_stages(save_study):
    told = []
    study = save_study([("set interest", "set income 1 set interest")])
    evolution.check(
        study, compare=False, progress=lambda so_far, doing: told.append((len(so_far.findings), doing))
    )
    assert told == [(0, "Running the model"), (1, "Scoring some random rules")]


def test_all_problems_come_at_once_with_file_line_and_suggestion(save_study, cli):
    folder = save_study(
        model=[
            ("[ consider ]", "[ consder ]"),
            ("wealth > 5", "welth > 5"),
            ("@EvolveNextLine", "@EvolveNexLine"),
        ],
        study=[
            ("ticks =", "tiks ="),
            ("income = 3", "incme = 3"),
            ("of turtles", "of turtels"),
            ('= "thrift"', '= "thrif"'),
        ],
        data="tick,wealth\n0,4.5\n3,many\n",
    )
    result = cli("check", folder)
    assert result.code == 1
    lines = result.out.splitlines()
    for place, hint in [
        ("study.toml, line 2:", '"ticks"?'),
        ("study.toml, line 6:", '"income"?'),
        ("study.toml, line 9:", '"turtles"?'),
        ("study.toml, line 16:", '"thrift"?'),
        ("savers.nlogo, line 12:", '"consider"?'),
        ("savers.nlogo, line 18:", "@evolvenextline?"),
        ("savers.nlogo, line 24:", '"wealth"?'),
        ("data.csv, line 3:", "not a number"),
    ]:
        assert sum(line.startswith(place) and hint in line for line in lines) == 1, (place, result.out)
    assert lines[-1] == "8 errors, 0 warnings."


@pytest.mark.parametrize(
    ("model", "study", "place", "words"),
    [
        (
            [],
            [("income = 3", "interest = 0.2")],
            "study.toml, line 6: error",
            'clears or sets "interest" (savers.nlogo, line 6)',
        ),
        (
            [("set interest", "set income 1 set interest")],
            [],
            "study.toml, line 6: warning",
            'changes "income"',
        ),
        ([], [("income = 3", 'income = "lots"')], "study.toml, line 6: error", "income"),
        ([], [("ticks = 3", "ticks = -1")], "study.toml, line 2: error", "ticks"),
        ([], [("ticks = 3", "ticks = ")], "study.toml, line 2: error", "TOML"),
        ([], [('"minimize"', '"least"')], "study.toml, line 12: error", "goal"),
        ([], [('"original"', '"thrft"')], "study.toml, line 3: error", "thrift"),
        ([], [("savers.nlogo", "Savers.txt")], "study.toml, line 1: error", "Could not find"),
        ([], [("data.csv", "none.csv")], "study.toml, line 1", "none.csv"),
        ([], [('= "thrift"', '= "link-length"')], "study.toml, line 16: error", "thrift"),
        ([], [('= "thrift"', '= "(thrift > 0.5)"')], "study.toml, line 16: error", 'type = "boolean"'),
        ([], [('= "thrift"', '= "keen?"')], "study.toml, line 16: warning", 'type = "boolean"'),
        ([("clear-all", "clear-all random-seed 3")], [], "savers.nlogo, line 5: error", "reseeds itself"),
        ([("  tick\n", "  random-seed 3 tick\n")], [], "savers.nlogo, line 13: error", "reseeds itself"),
        (
            [("clear-all", "clear-all random-seed new-seed")],
            [],
            "savers.nlogo, line 5: error",
            "different runs",
        ),
        ([("=number", "=amount")], [], "savers.nlogo, line 19: error", '"amount"'),
        (
            [("to-report rich?", "; @EMD @Factor @return-type=bolean\nto-report rich?")],
            [],
            "savers.nlogo, line 24: warning",
            "bolean",
        ),
        (
            [
                (
                    "to-report splurge",
                    "; @EMD @Factor @return-type=number @parameter-type=numbr\nto-report splurge [x]",
                )
            ],
            [],
            "savers.nlogo, line 28: error",
            'No factor produces the type "numbr", so splurge is in no rule. Did you mean "number"?',
        ),
        ([("globals", '__includes ["gone.nls"] globals')], [], "savers.nlogo, line 1: error", "gone.nls"),
        (
            [("clear-all", 'clear-all file-open "Data.csv" show file-read')],
            [],
            "savers.nlogo, line 5: warning",
            '"data.csv"?',
        ),
        (
            [("wealth + spare", "wealth + 1")],
            [],
            "savers.nlogo, line 19: error",
            "does not affect the objective",
        ),
        (
            [("wealth + spare", "wealth + ln (spare - 1.9)")],
            [],
            "savers.nlogo, line 19: warning",
            "rules fail",
        ),
        (
            [("  tick\n", "  loop [ ]\n")],
            [("ticks = 3", "ticks = 3\ntime_limit = 0.1")],
            "error",
            "go did not end",
        ),
    ],
)
def test_each_kind_of_mistake(save_study, model, study, place, words):
    findings = found(save_study(model, study))
    assert any(text.startswith(place) and words in text for text in findings), findings


def test_reseeding_that_is_switched_off_is_no_mistake(save_study):
    assert not found(save_study([("clear-all", "clear-all if debug? [ random-seed 3 ]")]))


def test_a_study_made_in_python(save_study):
    study = evolution.load_study(save_study())
    assert not found(study)
    assert "nothing" in found(study.replace(go="goo"))[0].lower()


def test_the_estimate_grows_with_the_budget(save_study):
    study = evolution.load_study(save_study())
    low, high = evolution.check(study.with_search(minutes=10), compare=False, workers=1).search_seconds
    assert 600 <= low <= high < 620
    checked = evolution.check(study.with_search(rules=10**6), compare=False, workers=2)
    assert checked.search_seconds[1] > 10**6 * study.replicates * checked.seconds_per_run / 2


def test_a_missing_extension(save_model, netlogo):
    (finding,) = found(save_model(("globals", "\nextensions [ matrx ] globals")))
    assert finding.startswith("savers.nlogo, line 2: error: NetLogo has no extension matrx")


def test_a_bare_model_runs_on_both_engines(save_model, netlogo_6, cli, monkeypatch):
    result = cli("check", save_model(), "--ticks", 5)
    assert result.code == 0 and "identical in every variable after setup and 5 steps" in result.out
    difference = Difference(2, "go", 2, "wealth", "turtle 1", {"native": "1", "netlogo": "2"})
    monkeypatch.setattr(comparing, "compare_worlds", lambda *_: difference)
    result = cli("check", save_model())
    assert result.code == 1 and "tick 2), wealth of turtle 1" in result.out


@pytest.mark.parametrize("command", ["port", "check"])
def test_entity_expansion_and_huge_files_are_refused(tmp_path, cli, command):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    bomb = tmp_path / "bomb.nlogox"
    bomb.write_text(
        f'<?xml version="1.0"?><!DOCTYPE model [<!ENTITY e0 "ha">{entities}]>'
        '<model version="NetLogo 7.0.4"><code>&e12;</code></model>'
    )
    assert "entities" in cli(command, bomb).err
    huge = tmp_path / "huge.nlogo"
    with huge.open("wb") as file:
        file.truncate(60_000_000)
    assert "limit" in cli(command, huge).err


def test_files_saved_on_windows_give_the_same_result(save_study):
    folder = save_study([("to go", "; Année suivante\nTO Go"), ("[ consider ]", "[ CONSIDER ]")])
    clean = evolution.score(folder, "thrift * income").fitness
    for path in folder.iterdir():
        text = path.read_text(encoding="utf-8").replace("income = 3", "INCOME = 3")
        path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert not found(folder)
    assert evolution.score(folder, "Thrift * Income").fitness == clean
    (folder / "savers.nlogo").write_bytes("Année".encode("cp1252"))
    assert "UTF-8" in found(folder)[0]
