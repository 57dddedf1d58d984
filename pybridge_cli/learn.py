"""`pybridge learn`: train a study's agents."""

from enum import StrEnum
from typing import Annotated

import typer


class Mode(StrEnum):
    converged = "converged"
    threshold = "threshold"


def learn(
    study: Annotated[str, typer.Argument(help="A study with a [learning] table: a path, or a shipped name.")],
) -> None:
    """Train a neural network for each agent, from its own experience of the model."""
