import pytest

from pybridge.language.model import Button, Monitor, Slider, Switch, model_from_code

SAVERS = """\
globals [ interest ]
turtles-own [ wealth thrift keen? ]

to setup
  clear-all
  set interest 0.1
  create-turtles population [ set thrift random-float 1 set wealth random 10 set keen? thrift > 0.5 ]
  reset-ticks
end

to go
  ask turtles [ consider ]
  tick
end

to consider
  let spare income - wealth * interest  ; what is left over
  if random-float 1 < thrift * eagerness [ set wealth wealth + spare ]
end

to-report rich?
  report wealth > 5
end

to-report splurge
  set wealth 0
  report 1
end
"""
WIDGETS = (
    Button("go", forever=True),
    Button("setup"),
    Slider("population", 20, "1", "50", "1"),
    Slider("income", 2, "0", "5", "0.5"),
    Slider("eagerness", 0.8, "0", "1", "0.1"),
    Switch("debug?", False),
    Monitor("mean [wealth] of turtles", "Mean wealth"),
)


@pytest.fixture(scope="session")
def savers():
    return SAVERS


@pytest.fixture
def save_model(tmp_path):
    """Write a small model, changed by `(old, new)` pairs, and give its path."""

    def save(*changes, code=SAVERS, widgets=WIDGETS, name="mine/savers.nlogo"):
        for old, new in changes:
            assert old in code
            code = code.replace(old, new)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(model_from_code(code, widgets=widgets).text, encoding="utf-8")
        return path

    return save
