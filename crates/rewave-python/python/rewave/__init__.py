"""Compile AMD GPU code, explain it, and run it with no GPU.

    module = rewave.load("saxpy.hip", mcpu="gfx942")
    result = module.launch("saxpy", grid=256, workgroup=64, args=[2.0, x, y])
    assert not result.findings

`rewave.triton` runs Triton's kernels the same way.
"""

import importlib
from typing import TYPE_CHECKING, Any

from ._native import __version__
from .errors import (
    ArgumentError,
    CompileError,
    CompileWarning,
    Error,
    Fault,
    FindingWarning,
    InternalError,
    LaunchError,
)

__all__ = [
    "ArgumentError",
    "Buffer",
    "CompileError",
    "CompileWarning",
    "Device",
    "Error",
    "Explanation",
    "Fault",
    "Finding",
    "FindingWarning",
    "InternalError",
    "LaunchError",
    "Local",
    "Module",
    "Result",
    "__version__",
    "compile",
    "load",
]

# The command and the pytest plugin start here too, and should not wait for NumPy.
if TYPE_CHECKING:
    from ._arguments import Local
    from ._buffer import Buffer
    from ._device import Device
    from ._module import Explanation, Module, compile, load
    from ._result import Finding, Result
else:
    _HOMES = {
        "Buffer": "_buffer",
        "Device": "_device",
        "Explanation": "_module",
        "Finding": "_result",
        "Local": "_arguments",
        "Module": "_module",
        "Result": "_result",
        "compile": "_module",
        "load": "_module",
    }

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
