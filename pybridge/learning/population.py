"""The initialisation phase: who has a network, and what each of them values."""

from dataclasses import dataclass

import numpy as np

from pybridge.errors import PybridgeError
from pybridge.injection import Floats, Integers
from pybridge.language.literals import format_number
from pybridge.learning.study import Group, LearningStudy


@dataclass(frozen=True)
class Population:
    """A row for each network, by rising identity."""

    identities: Floats
    groups: list[str]
    values: dict[str, Floats]

    def __len__(self) -> int:
        return len(self.identities)

    @property
    def labels(self) -> list[float]:
        """The identities, as integers where they are whole."""
        return [int(x) if x.is_integer() else x for x in self.identities.tolist()]

    def rows_of(self, identities: Floats | Integers) -> Integers:
        rows = np.minimum(np.searchsorted(self.identities, identities), len(self) - 1)
        strangers = identities[self.identities[rows] != identities]
        if len(strangers):
            raise PybridgeError(
                f"Agent {format_number(float(strangers[0]))} has no network, since it was not there after "
                "the first setup. If agents are born, or their number varies, say which network each uses: "
                'set `identity` to "0" for a shared one, to "who mod 10" for ten, or to a variable that '
                "offspring inherit."
            )
        return rows

    def values_of(self, rows: Integers) -> dict[str, Floats]:
        return {name: column[rows] for name, column in self.values.items()}


def initialise(study: LearningStudy, agents: Floats, random: np.random.Generator) -> Population:
    """`agents` is `Game.agents`. Agents that share an identity take the values of the first of them."""
    identities, first, network = np.unique(agents[:, 0], return_index=True, return_inverse=True)
    traits = dict(zip(study.traits(), agents.T[1:], strict=True))
    groups = study.groups or [Group(name="all")]
    members = np.array([traits.get(f"groups {g.name} where", np.ones(len(agents))) != 0 for g in groups])
    if not members.any(axis=0).all():
        outsider = format_number(agents[members.any(axis=0).argmin(), 0])
        raise PybridgeError(
            f"Agent {outsider} is in none of the study's groups. End them with one without `where`."
        )
    membership = members.argmax(axis=0)
    if (membership != membership[first][network]).any():
        raise PybridgeError(
            "Agents of different groups have the same `identity`, so they would share a network."
        )

    values = {name: np.zeros(len(identities)) for name in study.value_names}
    for index, group in enumerate(groups):
        rows = membership[first] == index
        for name, value in group.values.items():
            if isinstance(value, str):
                values[name][rows] = traits[f"groups {group.name} {name}"][first][rows]
            elif isinstance(value, tuple):
                values[name][rows] = random.uniform(min(value), max(value), int(rows.sum()))
            else:
                values[name][rows] = value
    if study.utility is None:
        for name, column in values.items():
            if len(wrong := column[(column < 0) | (column > 1)]):
                raise PybridgeError(f"{name} must lie between 0 and 1, not at {wrong[0]:g}.")
    return Population(identities, [groups[index].name for index in membership[first]], values)
