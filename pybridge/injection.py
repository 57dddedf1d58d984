"""Per-tick injection: all agents' senses come to Python as one array, and their actions go back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pybridge.engines.base import Engine
from pybridge.errors import PybridgeError

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

# An agent's number is a turtle's `who`, or a patch's place in `sort patches`. Links have none.
NUMBER_OF_SELF = (
    "(ifelse-value is-turtle? self [ [ who ] of self ] is-patch? self "
    "[ (max-pycor - [ pycor ] of self) * world-width + [ pxcor ] of self - min-pxcor ] [ -1 ])"
)
AGENT_NUMBERED = (
    "turtle pybridge-n",
    "patch (min-pxcor + pybridge-n mod world-width) (max-pycor - floor (pybridge-n / world-width))",
)


class Estimator(Protocol):
    def predict(self, senses: Floats, /) -> ArrayLike: ...


class PerAgentPolicy(Protocol):
    def decide(self, who: Integers, senses: Floats, /) -> ArrayLike: ...


Policy: TypeAlias = Callable[[Floats], ArrayLike] | Estimator | PerAgentPolicy


@dataclass(frozen=True, slots=True)
class Decisions:
    """One tick's decisions, a row for each agent that was alive at its start."""

    who: Integers
    senses: Floats
    actions: NDArray[Any]
    stopped: bool
    """Whether `go` ended with `stop`, as a model does when its run is over."""


def step(
    engine: Engine,
    policy: Policy,
    *,
    agents: str = "turtles",
    senses: str | Sequence[str],
    action: str | Sequence[str],
    go: str = "go",
    ticks: int = 1,
) -> Decisions:
    """Let `policy` decide for `agents`, then run `go`; `ticks` times, or until `go` stops.

    `senses` are agent reporters, and become the columns of an array with a row for each agent. The policy
    is a function of that array, or has a method `predict(senses)` or `decide(who, senses)`. It returns a
    value for each agent, which is stored in the variable `action`, or a row of values for several variables.
    """
    if ticks < 1:
        raise PybridgeError(f"ticks must be at least 1, not {ticks}.")
    reporters, variables = _as_tuple(senses), _as_tuple(action)
    read, write = _code(agents, reporters, variables, go)
    for _ in range(ticks):
        rows = engine.report_array(read).reshape(-1, len(reporters) + 1)
        who, sensed = rows[:, 0].astype(np.int64), rows[:, 1:]
        if not len(who):
            actions, stopped = np.empty(0), engine.command(go)
        else:
            # Patches arrive as negative numbers, so that the agents' kind costs no further call.
            if patches := bool(who[0] < 0):
                who = -2 - who
                if who[0] < 0:
                    raise PybridgeError(f'"{agents}" are links. Only turtles and patches can decide.')
            numbers = who.astype(np.float64)  # a copy, which the policy cannot change
            actions = _checked(_ask(policy, who, sensed), who, variables)
            stopped = engine.command(write[patches], {"pybridge-packed": _joined(numbers, actions.ravel())})
        if stopped:
            break
    return Decisions(who, sensed, actions, stopped)


def _as_tuple(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


@lru_cache(maxsize=256)
def _code(
    agents: str, senses: tuple[str, ...], variables: tuple[str, ...], go: str
) -> tuple[str, tuple[str, str]]:
    """The reporter that reads, and the commands that write to turtles and to patches.

    `sort`, and `of` or `ask` with one agent, draw no random numbers. Actions go back by number, not by
    position, since `agents` may report another set when it is asked again.
    """
    if not variables:
        raise PybridgeError("Name the variable that receives the action.")
    number = (
        "(ifelse-value is-turtle? pybridge-agent [ [ who ] of pybridge-agent ] "
        f"[ -2 - [ {NUMBER_OF_SELF} ] of pybridge-agent ])"
    )
    columns = " ".join(f"([ {sense}\n] of pybridge-agent)" for sense in senses)
    read = f"map [ pybridge-agent -> (list {number} {columns}) ] sort ({agents}\n)"
    # One list crosses faster than two: the agents' numbers, and then their actions.
    count = f"length pybridge-packed / {len(variables) + 1}"
    store = " ".join(
        f"set {name} item ({count} + {len(variables)} * pybridge-i + {column}) pybridge-packed"
        for column, name in enumerate(variables)
    )
    to_turtles, to_patches = (
        f"foreach range ({count}) [ pybridge-i -> let pybridge-n item pybridge-i pybridge-packed "
        f"ask {agent} [ {store} ] ]\n{go}"
        for agent in AGENT_NUMBERED
    )
    return read, (to_turtles, to_patches)


def _ask(policy: Any, who: Integers, senses: Floats) -> Any:
    if hasattr(policy, "decide"):
        return policy.decide(who, senses)
    if hasattr(policy, "predict"):
        return policy.predict(senses)
    if callable(policy):
        return policy(senses)
    raise PybridgeError(
        f"A policy is a function, or has a predict or decide method; {type(policy).__name__} is neither."
    )


def _checked(answer: ArrayLike, who: Integers, variables: tuple[str, ...]) -> NDArray[Any]:
    actions = np.asarray(answer)
    if actions.dtype.kind == "U" and not isinstance(answer, np.ndarray):
        actions = np.asarray(answer, dtype=object)  # or numbers beside strings would become strings
    shape = (len(who),) if len(variables) == 1 else (len(who), len(variables))
    if actions.shape == (len(who), 1):
        actions = actions[:, 0]
    if actions.shape != shape:
        raise PybridgeError(
            f"The policy must return an array of shape {shape}, with {' and '.join(variables)} for each of "
            f"{len(who)} agents, but it returned {'None' if answer is None else f'shape {actions.shape}'}."
        )
    if actions.dtype.kind == "f" and not np.isfinite(actions).all():
        at = tuple(np.argwhere(~np.isfinite(actions))[0])
        raise PybridgeError(
            f"The policy chose {actions[at]} for agent {who[at[0]]}, which NetLogo cannot hold."
        )
    return actions


def _joined(numbers: Floats, actions: NDArray[Any]) -> object:
    if actions.dtype.kind in "fiu":
        return np.concatenate((numbers, actions))
    return [*numbers.tolist(), *actions.tolist()]
