"""Starts and ends a simulation."""

import sys
import traceback
import warnings
from contextlib import ExitStack
from typing import Literal

import triton
from triton import knobs

from .._device import LaunchOptions
from .._result import Finding, Result
from ..errors import Error, FindingWarning
from . import _patches
from ._driver import Driver
from ._stages import NativeStages

#: Those that have not ended, the active one last.
_running: list["Simulation"] = []


class Simulation:
    """What `simulate` gives. It lasts until `close`, or until the end of its `with` block."""

    def __init__(self, mcpu: str, engine: str, compute_units: int, options: LaunchOptions) -> None:
        if engine not in ("llvm", "native"):
            raise Error(f"the engine is `llvm` or `native`, not `{engine}`")
        if knobs.runtime.interpret:
            raise Error("under TRITON_INTERPRET no kernel is compiled, so none can be simulated")
        if knobs.runtime.override_arch not in (None, "", mcpu):
            raise Error(f"TRITON_OVERRIDE_ARCH names another target than {mcpu}")
        self.mcpu = mcpu
        self.engine = engine
        #: Those of all its launches. One that comes again in the same words is listed once.
        self.findings: list[Finding] = []
        #: That of its latest launch.
        self.last_result: Result | None = None
        self._known: set[str] = set()
        self._undo = ExitStack()
        self._start(Driver(mcpu, engine, compute_units, options, self._record))

    def _start(self, driver: Driver) -> None:
        drivers = triton.runtime.driver
        # Asking for `active` would look for a GPU.
        self._undo.callback(drivers.set_active, drivers._active)
        drivers.set_active(driver)

        before = knobs.runtime.add_stages_inspection_hook
        self._undo.callback(setattr, knobs.runtime, "add_stages_inspection_hook", before)
        users = before.inner if isinstance(before, NativeStages) else before
        hook = NativeStages(users) if self.engine == "native" else users
        knobs.runtime.add_stages_inspection_hook = hook

        _patches.apply(self._undo, driver.estimate)
        _running.append(self)

    def _record(self, result: Result) -> None:
        self.last_result = result
        for finding in result.findings:
            if str(finding) not in self._known:
                self._known.add(str(finding))
                self.findings.append(finding)
        for finding in result.findings:
            message = f"`{result.kernel}` on {self.mcpu}: {finding}"
            warnings.warn(message, FindingWarning, stacklevel=_depth_of_caller())

    def close(self) -> None:
        """Ends it and any later simulation, and leaves Triton as it was before."""
        while self in _running:
            _running.pop()._undo.close()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _depth_of_caller() -> int:
    """The `stacklevel` of the nearest frame that is neither rewave's nor Triton's."""
    frames = traceback.walk_stack(sys._getframe(1))
    for depth, (frame, _) in enumerate(frames, 1):
        if frame.f_globals.get("__name__", "").split(".")[0] not in ("rewave", "triton"):
            return depth
    return 1


def simulate(
    mcpu: str = "gfx942",
    engine: Literal["llvm", "native"] = "llvm",
    *,
    sanitize: bool = True,
    threads: int | None = None,
    compute_units: int = 8,
    max_instructions: int | None = None,
) -> Simulation:
    """From here on, `kernel[grid](...)` is compiled for `mcpu` and runs in the simulator.

    The code is that of Triton's own LLVM, or with `engine="native"` that of rewave's back end.
    What a kernel prints goes to standard output, and each finding is a `FindingWarning`.
    `compute_units` is what the device tells a program that sizes its grid by them. The other
    keywords are those of `Module.launch`.
    """
    options: LaunchOptions = {"sanitize": sanitize, "threads": threads}
    if max_instructions is not None:
        options["max_instructions"] = max_instructions
    return Simulation(mcpu, engine, compute_units, options)
