"""The application phase: agents who decide and answer what-if questions."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pybridge.errors import PybridgeError
from pybridge.injection import NUMBER_OF_SELF, Decisions, Floats, Integers, step
from pybridge.loading import load

if TYPE_CHECKING:
    import pandas as pd

    from pybridge.learning.population import Population
    from pybridge.learning.study import LearningStudy
    from pybridge.learning.training import Network
    from pybridge.world import World


@dataclass(frozen=True, eq=False, repr=False)
class Deciders:
    """Agents that take the action with the highest expected utility, and the first listed on a tie."""

    study: LearningStudy
    population: Population
    situations: Floats
    """The rows of senses that `responses` asks about, unless it is given others."""

    def __len__(self) -> int:
        return len(self.population)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} of {self.study.netlogo_model.path.name}>"

    def utilities(self, identities: ArrayLike, senses: ArrayLike) -> Floats:
        """What each agent expects of each action, given its row of senses. One identity serves for all."""
        sensed = np.array(senses, float, order="C")  # a copy: a read-only array would be compiled for anew
        if sensed.ndim != 2 or sensed.shape[1] != len(self.study.senses):
            raise PybridgeError(
                f"Give a row of senses for each decision, with the columns {', '.join(self.study.senses)}. "
                f"These have shape {sensed.shape}."
            )
        if not np.isfinite(sensed).all():
            raise PybridgeError("Senses must be finite numbers.")
        named = np.asarray(identities, float)
        if named.shape not in ((), (len(sensed),)):
            raise PybridgeError(f"There are {named.size} agents for {len(sensed)} rows of senses.")
        return self._utilities(self.population.rows_of(np.broadcast_to(named, len(sensed))), sensed)

    def _utilities(self, rows: Integers, senses: Floats) -> Floats:
        raise NotImplementedError

    def choices(self, identities: ArrayLike, senses: ArrayLike) -> Integers:
        """The place of each agent's action in the study's list."""
        return np.asarray(self.utilities(identities, senses).argmax(axis=1))

    def actions(self, identities: ArrayLike, senses: ArrayLike) -> NDArray[Any]:
        listed = np.array(self.study.actions, float if self.study.numeric_actions else object)
        return listed[self.choices(identities, senses)]

    def decide(self, who: Integers, senses: Floats) -> NDArray[Any]:
        """Makes the agents a policy for `World.step`."""
        if self.study.identity not in (None, "who"):
            raise PybridgeError("These agents have an `identity`, which `step` does not read. Use `play`.")
        return self.actions(who, senses)

    def load_world(self, engine: str = "auto", **options: Any) -> World:
        """The study's model with its parameters, for `play`. `options` are those of `pybridge.load`."""
        return load(self.study.obedient_model, engine, parameters=self.study.fixed_parameters(), **options)

    def play(self, world: World, ticks: int = 1) -> Decisions:
        """Decide for the agents of a world that is set up, and run the study's `go`; `ticks` times."""
        study = self.study
        if study.rule is not None and world.model is not study.obedient_model:
            world.set_rule(study.rule)
        last = step(
            world.engine,
            lambda table: self.actions(table[:, 0], table[:, 1:]),
            agents=study.agents,
            senses=[study.identity or NUMBER_OF_SELF, *study.senses.values()],
            action=study.action,
            go=study.go,
            ticks=ticks,
        )
        return Decisions(last.who, last.senses[:, 1:], last.actions, last.stopped)

    def responses(self, situations: ArrayLike | None = None) -> pd.DataFrame:
        """Each agent's action in each situation: the columns agent, group, each sense and the action."""
        import pandas as pd

        asked = self.situations if situations is None else np.asarray(situations, float)
        asked = asked[:, None] if asked.ndim == 1 else asked
        actions = np.concatenate([self.actions(identity, asked) for identity in self.population.identities])
        columns = [
            np.repeat(self.population.labels, len(asked)),
            np.repeat(self.population.groups, len(asked)),
            *(_whole_if_all_are(column) for column in np.tile(asked, (len(self), 1)).T),
            _whole_if_all_are(actions),
        ]
        return pd.DataFrame(dict(zip(self.study.response_columns, columns, strict=True)))


@dataclass(frozen=True, eq=False, repr=False)
class NetworkDeciders(Deciders):
    """Agents that expect what the network of their identity predicts."""

    networks: list[Network]
    provenance: dict[str, Any]
    """The seed, the engine and the versions."""

    def _utilities(self, rows: Integers, senses: Floats) -> Floats:
        from pybridge.learning.kernels import predict_utilities

        return predict_utilities(*self._stacked, rows, senses, self.study.action_codes)

    @cached_property
    def _stacked(self) -> tuple[Floats, Floats]:
        return np.stack([n.layer for n in self.networks]), np.array([n.output_bias for n in self.networks])


def _whole_if_all_are(column: NDArray[Any]) -> NDArray[Any]:
    whole = column.dtype.kind == "f" and (column % 1 == 0).all() and (np.abs(column) < 2**53).all()
    return column.astype(np.int64) if whole else column
