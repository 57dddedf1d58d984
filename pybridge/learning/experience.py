"""The experience phase: play the world, and give each agent a memory of what its actions were worth."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from pybridge.errors import PybridgeError
from pybridge.injection import Floats, Integers
from pybridge.learning.game import Chooser, Game
from pybridge.learning.population import Population
from pybridge.learning.recorder import CHOICE, DEAD, IDENTITY, NUMBER, PAYOFF, SENSES, STATE, TEAM, TICK, TIE
from pybridge.learning.utility import Outcomes, compare_in_teams, compare_over_ties, evaluate

MAX_BYTES = 4 * 2**30
_ROWS_AT_ONCE = 20_000
_MAX_IDLE_EPISODES = 200


def gather(
    game: Game, population: Population, chooser: Chooser | None, tell: Callable[[int, int], None]
) -> NDArray[np.float32]:
    """Play until every network has a round's experiences. The axes are network, experience, and column.

    The columns are the senses, the action's place in the study's list, and the utility.
    """
    study = game.study
    wanted = study.experiences_per_round
    shape = (len(population), wanted, len(study.senses) + 2)
    if (size := 4 * study.rounds * np.prod(shape, dtype=float)) > MAX_BYTES:
        raise PybridgeError(
            f"{study.rounds * wanted:,} experiences for each of {len(population):,} networks would take "
            f"{size / 2**30:.1f} GB, and the limit is {MAX_BYTES // 2**30} GB. Lower `experiences`, or let "
            "agents share networks through `identity`."
        )
    memory = np.empty(shape, np.float32)
    held = np.zeros(len(population), np.int64)
    utility = study.load_utility()
    idle, least = 0, 0
    play = _play(game, chooser)
    while least < wanted:
        table, episodes = _table(play, min(_ROWS_AT_ONCE, len(population) * (wanted - least)))
        rows, outcomes = read_outcomes(game, table)
        network = population.rows_of(rows[:, IDENTITY])
        worth = evaluate(utility, outcomes, population.values_of(network))
        slot = held[network] + _occurrence(network)
        kept = slot < wanted
        memory[network[kept], slot[kept]] = np.column_stack([outcomes.senses, outcomes.choice, worth])[kept]
        held = np.minimum(held + np.bincount(network, minlength=len(held)), wanted)
        tell(int(held.sum()), len(held) * wanted)
        idle, least = (idle + episodes if held.min() == least else 0), int(held.min())
        if idle > _MAX_IDLE_EPISODES:
            raise PybridgeError(
                f"Agent {population.labels[held.argmin()]} has made no decision in {idle} episodes. Check "
                "that `setup` always makes it, and that neither `until` nor `go` ends an episode at once."
            )
    return memory


def _play(game: Game, chooser: Chooser | None) -> Iterator[Floats | None]:
    """Endless play in tables of whole ticks, with None after each episode."""
    while True:
        yield from game.episode(chooser)
        yield None


def _table(play: Iterator[Floats | None], size: int) -> tuple[Floats, int]:
    """About `size` rows, and the number of episodes that ended in them."""
    parts, episodes = [], 0
    while size > 0 and episodes <= _MAX_IDLE_EPISODES:
        if (part := next(play)) is None:
            episodes += 1
        else:
            parts.append(part)
            size -= len(part)
    return np.concatenate(parts), episodes


def read_outcomes(game: Game, table: Floats) -> tuple[Floats, Outcomes]:
    """A game's table as its rows of decisions, and what came of each."""
    study = game.study
    is_tie = table[:, STATE] == TIE
    rows, ties = (table[~is_tie], table[is_tie]) if study.ties else (table, table[:0])
    payoffs = _payoffs(game, rows)
    if study.ties:
        ends = _places(rows, ties[:, TICK], ties[:, NUMBER]), _places(rows, ties[:, TICK], ties[:, CHOICE])
        known = (ends[0] >= 0) & (ends[1] >= 0)
        others, gini = compare_over_ties(payoffs, ends[0][known], ends[1][known], ties[known, PAYOFF])
    else:
        others, gini = compare_in_teams(payoffs, _pair_numbers(rows[:, TICK], rows[:, TEAM]))
    return rows, Outcomes(payoffs, others, gini, rows[:, SENSES:], rows[:, CHOICE].astype(np.int64))


def _payoffs(game: Game, rows: Floats) -> Floats:
    study, bounds = game.study, game.payoff_range
    payoffs, dead = rows[:, PAYOFF].copy(), rows[:, STATE] == DEAD
    if dead.any():
        if study.death_payoff is None and bounds is None:
            raise PybridgeError(
                "Agents die during `go`, and the dead report no payoff. Say what dying is worth with "
                "`death_payoff`, which should usually be below any payoff of the living."
            )
        payoffs[dead] = bounds[0] if bounds and study.death_payoff is None else study.death_payoff
    if bounds is None:
        return payoffs
    low, high = bounds
    scaled: Floats = (payoffs - low) / (high - low)
    if len(outside := payoffs[np.abs(scaled - 0.5) > 0.5 + 1e-9]):
        raise PybridgeError(
            f"The payoff {outside[0]:g} is not within min_payoff to max_payoff, {low:g} to {high:g}."
        )
    return scaled


def _pair_numbers(first: Floats, second: Floats) -> Integers:
    """Number the distinct pairs from 0."""
    order = np.lexsort((second, first))
    numbers = np.zeros(len(order), np.int64)
    numbers[order[1:]] = np.cumsum((np.diff(first[order]) != 0) | (np.diff(second[order]) != 0))
    return numbers


def _places(rows: Floats, ticks: Floats, numbers: Floats) -> Integers:
    """The row of each agent in each tick, or -1 if it made no decision."""
    pairs = _pair_numbers(np.append(rows[:, TICK], ticks), np.append(rows[:, NUMBER], numbers))
    places = np.full(len(pairs), -1)
    places[pairs[: len(rows)]] = np.arange(len(rows))
    return places[pairs[len(rows) :]]


def _occurrence(labels: Integers) -> Integers:
    """How often each label has stood before this place."""
    order = np.argsort(labels.astype(np.min_scalar_type(labels.max(initial=0))), kind="stable")
    counts = np.bincount(labels)
    occurrence = np.empty(len(labels), np.int64)
    occurrence[order] = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    return occurrence
