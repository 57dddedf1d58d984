"""Every error that a user can cause. Each message names its cause and needs no traceback."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    """A line of a code tab or included file, counted from 1 as NetLogo's editor does."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class PybridgeError(Exception):
    """A mistake in a model, a study, a command or the installation."""


class CodeError(PybridgeError):
    """An error that belongs to a place in NetLogo code. `message` leaves the place out."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        return f"{self.message} ({self.place})" if self.place else self.message


class CompileError(CodeError):
    """The code is not valid NetLogo."""


class RunError(CodeError):
    """The code failed while it ran. `message` is what NetLogo's `error-message` reports."""


class UnsupportedError(CodeError):
    """The code is valid NetLogo that the native engine does not run."""


class TimeLimitError(PybridgeError):
    """The code ran past its time limit and was stopped."""


class ParameterError(PybridgeError):
    """A parameter does not exist, does not take the value, or would be lost."""


class ModelFileError(PybridgeError):
    """The file cannot be read as a NetLogo model."""


class InstallationError(PybridgeError):
    """NetLogo or a Java that suits it cannot be found or started."""
