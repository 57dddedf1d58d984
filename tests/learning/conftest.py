import pytest

from pybridge.language.model import model_from_code
from pybridge.learning import LearningStudy, learn, load_study

# Each turtle is paid most for guessing the signal that it senses.
GUESSING = """
turtles-own [ signal guess pay ]
to setup clear-all create-turtles 2 [ set signal random 3 ] reset-ticks end
to go ask turtles [ set pay 2 - abs (guess - signal) set signal random 3 ] tick end
"""


@pytest.fixture(scope="session")
def small_study():
    def make(code=GUESSING, **settings):
        usual = {"senses": ["signal"], "actions": [0, 1, 2], "action": "guess", "payoff": "pay"}
        return LearningStudy(model=model_from_code(code), **usual | {"experiences": 1000} | settings)

    return make


@pytest.fixture(scope="session")
def guessers(small_study):
    return learn(small_study(), seed=1)


@pytest.fixture(scope="session")
def eight_players():
    counts = {"group-count": 2, "cooperators": 3, "free-riders": 2, "hump-shaped": 2}
    return load_study("public-goods").with_parameters(counts)
