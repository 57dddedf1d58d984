"""Play a study's world, and fetch the recorder's tables of what came of every decision."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import TypeAlias

import numpy as np

import pybridge
from pybridge.errors import CodeError, PybridgeError, UnsupportedError
from pybridge.injection import Floats, Integers
from pybridge.learning.recorder import ENDED, IDENTITY, MARK, NUMBER, PAYOFF, SENSES, STATE, TICK, procedures
from pybridge.learning.study import LearningStudy

Chooser: TypeAlias = Callable[[Floats, Floats], Integers]
"""From identities and senses to places in the list of actions."""

_EFFECT_TRIALS = 10


class Game:
    """A loaded world with its study. Use it in a `with` block, which names the study's key in any error."""

    def __init__(self, study: LearningStudy, engine: str, seed: int) -> None:
        self.study = study
        self._model = study.obedient_model
        self._code = f"{self._model.code}\n{procedures(study)}"
        cases = [case.parameters for case in study.cases.values() if not case.held_out] or [{}]
        # Or a case would keep what the one before it has set.
        usual = {name: value for name, value in self._model.values.items() if any(name in c for c in cases)}
        self._parameters = [usual | study.fixed_parameters() | case for case in cases]
        self._episodes = 0
        self._next_tick = 0
        with self._blame():
            self.world = pybridge.load(self._model.with_code(self._code), engine=engine)
        with ExitStack() as on_error:
            on_error.enter_context(self)
            self.world.set_parameters(self._parameters[0])
            self.world.setup("pybridge-setup", seed)
            self._check_agents()
            self.agents = self._table(
                "map [ pybridge-a -> [ pybridge-traits ] of pybridge-a ] pybridge-agents"
            )
            """A row for each agent after the first setup: its identity, then the study's `traits`."""
            self.payoff_range = self._read_payoff_range()
            # If `go` advances the tick counter, then a `go` that does not has stopped the model.
            clock = self.world.report("pybridge-clock")
            self._table("pybridge-wander 1 false true")
            self._timed = self.world.report("pybridge-clock") != clock
            if study.utility is None:
                self._check_effect(seed)
            on_error.pop_all()

    def __enter__(self) -> "Game":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.world.close()
        if isinstance(error, CodeError):
            with self._blame():
                raise error

    def episode(self, chooser: Chooser | None = None, varied: bool = True) -> Iterator[Floats]:
        """Set up the study's next case and play it to its end, at random unless `chooser` decides.

        Unless `varied`, the random actions are drawn, but everyone takes the first.
        """
        self.world.set_parameters(self._parameters[self._episodes % len(self._parameters)])
        self._episodes += 1
        self.world.engine.command("pybridge-setup")
        left = self.study.ticks
        while left:
            rows = self._wander(left, varied) if chooser is None else self._follow(chooser)
            ended = rows[-1, STATE] == ENDED
            left = 0 if ended else left - int(rows[-1, TICK]) - 1
            yield self._numbered(rows[:-1] if ended else rows)

    def trials(self, situation: Floats, seeds: Integers) -> Floats:
        """The first agent takes each action in a staged situation, once for each seed, in the first case."""
        self.world.set_parameters(self._parameters[0])
        code = "pybridge-trials pybridge-situation pybridge-seeds"
        return self._numbered(self._table(code, situation=situation, seeds=seeds.astype(float)))

    def _wander(self, limit: int, varied: bool) -> Floats:
        code = "pybridge-wander pybridge-limit pybridge-timed pybridge-varied"
        return self._table(code, limit=limit, timed=self._timed, varied=varied)

    def _follow(self, chooser: Chooser) -> Floats:
        seen = self._table("pybridge-observe pybridge-agents")
        choices = (
            chooser(seen[:, IDENTITY - NUMBER], seen[:, SENSES - NUMBER :]) if len(seen) else np.empty(0)
        )
        code = "pybridge-follow pybridge-seen pybridge-choices pybridge-timed"
        return self._table(code, seen=seen, choices=choices.astype(float), timed=self._timed)

    def _numbered(self, rows: Floats) -> Floats:
        """Give the ticks numbers that no earlier table has used."""
        if len(rows):
            rows = rows.copy()
            rows[:, TICK] += self._next_tick
            self._next_tick = int(rows[-1, TICK]) + 1
        return rows

    def _table(self, code: str, **inputs: object) -> Floats:
        named = {f"pybridge-{name}": value for name, value in inputs.items()}
        return self.world.engine.report_array(code, named)

    def _check_agents(self) -> None:
        study, report = self.study, self.world.report
        if report("empty? pybridge-agents"):
            raise PybridgeError(f'There are no "{study.agents}" after "{study.setup}".')
        if report("is-link? first pybridge-agents"):
            raise PybridgeError(f'"{study.agents}" are links. Only turtles and patches can learn.')
        keys = ["payoff", "identity", *study.traits(), "agents", "identity", "team"]
        values = report(
            "[ (sentence (list pybridge-payoff) pybridge-traits pybridge-row) ] of first pybridge-agents"
        )
        for key, value in zip([*keys, *(f"sense {name}" for name in study.senses)], values, strict=True):
            if not isinstance(value, float | bool):
                raise PybridgeError(f"[learning] {key} must report a number or a boolean, not {value!r}.")

    def _check_effect(self, seed: int) -> None:
        """Refuse a game whose payoffs are the same, from the same seeds, whatever the agents do."""

        def payoffs(trial: int, varied: bool) -> Floats:
            self._episodes = trial
            self.world.engine.command("random-seed pybridge-seed", {"pybridge-seed": seed ^ trial})
            parts = islice(self.episode(varied=varied), 1 + trial**2)
            return np.concatenate([part[:, [STATE, PAYOFF]] for part in parts])

        decided = False
        for trial in range(_EFFECT_TRIALS):
            if not np.array_equal(varied := payoffs(trial, True), payoffs(trial, False)):
                return
            decided |= len(varied) > 0
        if decided:
            raise PybridgeError(
                f"In {_EFFECT_TRIALS} trials, no payoff depended on {self.study.action}, so there is "
                "nothing to learn. If `go` sets that variable itself, give a `go` that does not, or mark the "
                "line that decides and replace it with `rule`."
            )

    def _read_payoff_range(self) -> tuple[float, float] | None:
        if self.study.max_payoff is None:
            return None
        low, high = self._table("pybridge-payoff-range")
        if not low < high:
            raise PybridgeError(f"max_payoff ({high:g}) must be above min_payoff ({low:g}).")
        return low, high

    @contextmanager
    def _blame(self) -> Iterator[None]:
        try:
            yield
        except CodeError as error:
            if error.place and error.place.file == self._model.path.name:
                line = "".join(self._code.split("\n")[error.place.line - 1 : error.place.line])
                if MARK in line and not isinstance(error, UnsupportedError):
                    raise PybridgeError(f"[learning] {line.rpartition(MARK)[2]}: {error.message}") from None
            raise
