"""The little that an engine must do. `World` builds everything else on it, once, in NetLogo code."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybridge.values import Value

# Python values that the code sees as local variables: numbers, booleans, strings, None, agents, and
# sequences or NumPy arrays of them, which arrive as (nested) lists.
Inputs: TypeAlias = Mapping[str, object]
NO_INPUTS: Inputs = MappingProxyType({})


class Engine(ABC):
    """One loaded model. Code runs as the observer, and is compiled once per text and input names.

    Bad code raises `CompileError`, `RunError` or `UnsupportedError`, and Ctrl-C raises
    `KeyboardInterrupt`. The engine stays usable after each of them.
    """

    name: ClassVar[str]
    version: str
    """The NetLogo version that is run or followed, such as "6.4.0"."""
    deadline: float | None = None
    """A `time.monotonic()` past which running code stops with `TimeLimitError`."""

    @abstractmethod
    def command(self, code: str, inputs: Inputs = NO_INPUTS) -> bool:
        """Reports whether the observer's last procedure ended by `stop`, which ends a forever button."""

    @abstractmethod
    def report(self, code: str, inputs: Inputs = NO_INPUTS, local: bool = False) -> Value:
        """With `local`, the code draws from a copy of the random generator, as in BehaviorSpace."""

    @abstractmethod
    def report_array(self, code: str, inputs: Inputs = NO_INPUTS, local: bool = False) -> NDArray[np.float64]:
        """Report a list of numbers, or a list of equally long lists of numbers, in one piece.

        Booleans count as 0 and 1. Anything else raises `RunError`.
        """

    @abstractmethod
    def redefine(self, source: str, first_line: int = 1) -> None:
        """Replace a procedure that holds an `@EvolveNextLine` with `source`, from `to` to `end`.

        The name and inputs stay the same, and so does the world's state. `first_line` is where the
        procedure starts in its file, for error messages.
        """

    @abstractmethod
    def random_state(self) -> tuple[int, ...]:
        """The main generator: its 624 words (unsigned), its position, and a pending Gaussian's bits or -1."""

    @abstractmethod
    def take_output(self) -> str:
        """What `print`, `show`, `output-print` and the like wrote since the last call (the last 1 MB)."""

    @abstractmethod
    def close(self) -> None: ...
