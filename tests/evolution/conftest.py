"""A tiny study with a planted rule: each agent should choose `wealth - 2 * risk`, give or take noise."""

import pytest

import evolution
from pybridge.language.model import model_from_code
from pybridge.language.widgets import Slider

CODE = """\
turtles-own [ wealth risk age choice ]

to setup
  clear-all
  create-turtles 8 [ set wealth random-float 1 set risk random-float 1 set age random-float 1 ]
  reset-ticks
end

to go
  ask turtles [ decide ]
  tick
end

to decide
  set choice
    ; @EMD @EvolveNextLine @return-type=number
    wealth
end

to-report miss
  report mean [ abs (choice - (wealth - 2 * risk) + random-normal 0 blur) ] of turtles
end

; @EMD @Factor @return-type=number
to-report whim
  report random-float 1
end
"""

STUDY = """\
model = "model.nlogo"
ticks = 1
measure = "end"
replicates = 8
jitter = 0.1
reporters = ["miss"]
parameters = { blur = 0.05 }

[objective]
goal = "minimize"
function = "fit.py:error"
vectorized = true

[grammar]
builtins = ["arithmetic", "constants"]
terms = { wealth = "wealth", risk = "risk", age = "age" }

[search]
population = 20
generations = 3
max_size = 11
finalists = 3
"""


@pytest.fixture(scope="session")
def write_study(tmp_path_factory):
    """`write_study(code=more NetLogo, fit=Python, edit=(old, new))` gives the folder of a new study."""

    def write(code="", fit="def error(outcomes):\n    return outcomes['miss']\n", edit=("", "")):
        folder = tmp_path_factory.mktemp("study")
        model = model_from_code(CODE.replace(*edit) + code, widgets=[Slider("blur", 0.5)])
        (folder / "model.nlogo").write_text(model.text, encoding="utf-8")
        (folder / "fit.py").write_text(fit, encoding="utf-8")
        (folder / "study.toml").write_text(STUDY.replace(*edit), encoding="utf-8")
        return folder

    return write


@pytest.fixture(scope="session")
def planted(write_study):
    return evolution.load_study(write_study())


@pytest.fixture(scope="session")
def reference(planted, tmp_path_factory):
    """An unbroken search in one process, which every other way of running it must equal."""
    return evolution.evolve(planted, tmp_path_factory.mktemp("run"), seed=1, workers=1, engine="native")


@pytest.fixture(scope="session")
def results():
    """All that a run found, without its timings."""

    def of(run):
        tables = run.rules, run.generations.drop(columns="seconds"), run.top(), run.baselines
        return [table.to_csv() for table in tables]

    return of


@pytest.fixture
def study_of():
    """A study of a model that is given as code. Its fitness is the last value of `result`."""

    def build(code, widgets=(), **settings):
        settings = {"ticks": 1, "reporters": ["result"], "replicates": 4} | settings
        if "objective" not in settings:
            settings |= {"objective": lambda run: run["result"].iloc[-1], "goal": "maximize"}
        return evolution.Study(model=model_from_code(code, widgets=list(widgets)), **settings)

    return build
