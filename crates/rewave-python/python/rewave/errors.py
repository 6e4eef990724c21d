"""The exceptions and warnings of rewave."""

from collections.abc import Sequence
from typing import Any


class Error(Exception):
    """The base of every exception that rewave raises."""


class CompileError(Error):
    """An input has errors. The message shows them as the command line does."""

    def __init__(self, message: str, diagnostics: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        #: The errors and warnings, each with its `file`, `line`, `code` and `message`.
        self.diagnostics = list(diagnostics)


class LaunchError(Error):
    """A launch cannot start."""


class ArgumentError(LaunchError):
    """A launch has the wrong number of arguments, or one of the wrong type, size or alignment."""


class Fault(Error):
    """A kernel has faulted. The launch's arrays are as they were before it."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        #: What the kernel had printed.
        self.output = output


class InternalError(Error):
    """rewave has a bug."""


class CompileWarning(UserWarning):
    """An input has warnings."""


class FindingWarning(UserWarning):
    """A Triton kernel gave a result here, but could give another on hardware."""
