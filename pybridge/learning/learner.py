"""The phases of the framework, in order: initialisation, then rounds of experience and training."""

import os
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import pybridge
from pybridge.injection import Floats, Integers
from pybridge.learning.agents import TrainedAgents
from pybridge.learning.deciders import Deciders
from pybridge.learning.experience import gather
from pybridge.learning.game import Chooser, Game
from pybridge.learning.population import Population, initialise
from pybridge.learning.study import LearningStudy, load_study
from pybridge.learning.training import Network, train
from pybridge.studies import StudyPath

Progress: TypeAlias = Callable[[str, int, int], None]
"""Told the phase, how much of it is done, and its total."""

_HELD_OUT = 0.2
_SAMPLED_SITUATIONS = 100


def learn(
    study: LearningStudy | StudyPath,
    *,
    seed: int | None = None,
    engine: str = "auto",
    workers: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> TrainedAgents:
    """Train a network for each agent of a study. `settings` replace those of its `[learning]` table.

    A seed gives the same agents on either engine and with any number of `workers`, which are threads.
    """
    study = load_study(study).replace(**settings)
    seed = secrets.randbelow(2**31) if seed is None else seed
    tell = progress or (lambda *_: None)
    game, population, random = begin(study, engine, seed)
    with game:
        world = game.world
        provenance = {
            "seed": seed,
            "engine": world.engine.name,
            "engine_reason": world.engine_reason,
            "netlogo": world.engine.version,
            "pybridge": pybridge.__version__,
        }
        memories: list[NDArray[np.float32]] = []
        chooser = None
        for number in range(1, study.rounds + 1):
            of_round = f", round {number} of {study.rounds}" if study.rounds > 1 else ""
            memories.append(gather(game, population, chooser, _phase(tell, f"Experience{of_round}")))
            networks = _train_all(study, memories, random, workers, _phase(tell, f"Training{of_round}"))
            agents = TrainedAgents(study, population, _situations(study, memories), networks, provenance)
            chooser = _exploring(agents, random)
    return agents


def begin(study: LearningStudy, engine: str, seed: int) -> tuple[Game, Population, np.random.Generator]:
    """The initialisation phase. The caller closes the game."""
    random = np.random.default_rng(seed % 2**32)
    game = Game(study, engine, int(random.integers(2**31)))
    try:
        return game, initialise(study, game.agents, random), random
    except BaseException:
        game.world.close()
        raise


def _phase(tell: Progress, name: str) -> Callable[[int, int], None]:
    return lambda done, total: tell(name, done, total)


def _train_all(
    study: LearningStudy,
    memories: list[NDArray[np.float32]],
    random: np.random.Generator,
    workers: int | None,
    tell: Callable[[int, int], None],
) -> list[Network]:
    """Each network starts afresh on all its experiences, with the last fifth of every round held out."""
    cut = round(study.experiences_per_round * (1 - _HELD_OUT))
    options = study.model_dump(include={"mode", "accuracy", "hidden", "max_epochs", "standardise"})

    def samples(row: int, part: slice) -> NDArray[np.float32]:
        rows = np.concatenate([memory[row, part] for memory in memories])
        codes = study.action_codes[rows[:, -2].astype(np.int64)]
        return np.column_stack([rows[:, :-2], codes, rows[:, -1]]).astype(np.float32)

    def train_one(row: int, seed: int) -> Network:
        return train(samples(row, slice(cut)), samples(row, slice(cut, None)), seed=seed, **options)

    seeds = random.integers(2**32, size=len(memories[0])).tolist()
    networks: list[Network] = []
    tell(0, len(seeds))
    with ThreadPoolExecutor(workers or os.cpu_count()) as pool:
        for network in pool.map(train_one, range(len(seeds)), seeds):
            networks.append(network)
            tell(len(networks), len(seeds))
    return networks


def _exploring(agents: Deciders, random: np.random.Generator) -> Chooser:
    """Agents follow their networks, but now and then try an action at random."""

    def choose(identities: Floats, senses: Floats) -> Integers:
        tried = random.integers(len(agents.study.actions), size=len(senses))
        explores = random.random(len(senses)) < agents.study.exploration
        return np.where(explores, tried, agents.choices(identities, senses))

    return choose


def _situations(study: LearningStudy, memories: list[NDArray[np.float32]]) -> Floats:
    """The study's own, or else evenly spaced ones among those that agents met in the last round."""
    if study.situations:
        return study.situation_grid
    senses = memories[-1].reshape(-1, len(study.senses) + 2)[:, :-2]
    met = np.unique(senses[:: 1 + len(senses) // 20_000], axis=0)
    places = np.unique(np.linspace(0, len(met) - 1, _SAMPLED_SITUATIONS).round().astype(np.int64))
    return met[places].astype(str).astype(float)  # 0.1 as a single would otherwise read 0.10000000149
