"""Runs one compiled kernel."""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import triton

from .._device import Device, LaunchOptions, _number
from .._kernel import Kernel
from .._module import load
from .._result import Result
from ..errors import ArgumentError, Error, Fault, LaunchError
from . import _pointees, _signature, _stages


class Binary:
    """What stands for a loaded function."""

    def __init__(self, name: str, code_object: bytes) -> None:
        self._module = load(code_object)
        self.kernel = self._module._kernel(name)
        explanation = self._module.why(name)
        self.registers: int = explanation["occupancy"]["vector_registers"]
        self.scratch_bytes: int = explanation["report"]["resources"]["private_seg_size"] or 0
        #: By Triton's hash, since kernels from different places can have the same code.
        self._with_lines: dict[str, Kernel] = {}

    def with_lines(self, source: Any, metadata: Any) -> Kernel:
        """The kernel with its source lines, which the native engine's code objects do not hold."""
        if _stages.engine_of(metadata) != "native":
            return self.kernel
        if metadata.hash not in self._with_lines:
            module = _stages.recompile(source, metadata)
            if not module or module.code_object != self._module.code_object:
                module = self._module
            self._with_lines[metadata.hash] = module._kernel(self.kernel.name)
        return self._with_lines[metadata.hash]


class Launcher:
    """Triton makes one for each compiled kernel, and keeps it longer than any simulation."""

    def __init__(self, source: Any, metadata: Any) -> None:
        self._source = source
        self._metadata = metadata

    def __call__(self, x: int, y: int, z: int, _stream: object, binary: Binary, *rest: Any) -> None:
        _packed_metadata, launch_metadata, on_enter, on_exit, *values = rest
        driver = triton.runtime.driver.active
        if not hasattr(driver, "rewave_options"):
            raise Error("this kernel was loaded by a simulation that has ended")
        self._check_origin(driver)
        kernel = binary.with_lines(self._source, self._metadata)
        programs = [_number("grid", size, least=0, bits=32) for size in (x, y, z)]
        if on_enter is not None:
            on_enter(launch_metadata)
        if 0 not in programs:
            try:
                result = self._launch(kernel, programs, values, driver.rewave_options)
            except Fault as fault:
                sys.stdout.write(fault.output)
                raise
            sys.stdout.write(result.output)
            driver.on_result(result)
        if on_exit is not None:
            on_exit(launch_metadata)

    def _check_origin(self, driver: Any) -> None:
        """A program may keep a compiled kernel across simulations, or replace their hook."""
        made = (self._metadata.target.arch, _stages.engine_of(self._metadata))
        wanted = (driver.get_current_target().arch, driver.rewave_engine)
        if made != wanted:
            raise LaunchError(
                f"`{self._metadata.name}` was compiled for {made[0]} by the {made[1]} engine, "
                f"but the simulation is of {wanted[0]} with the {wanted[1]} engine"
            )

    def _launch(
        self,
        kernel: Kernel,
        programs: Sequence[int],
        values: Sequence[object],
        options: LaunchOptions,
    ) -> Result:
        arguments = self._arguments(values, math.prod(programs))
        args = [value for _, value in arguments]
        if len(arguments) == len(kernel.parameters):
            pairs = zip(kernel.parameters, arguments, strict=True)
            named = [replace(parameter, name=name) for parameter, (name, _) in pairs]
            kernel = replace(kernel, parameters=named)

        x, y, z = programs
        threads = self._metadata.num_warps * self._metadata.warp_size
        grid = (x * threads, y, z)
        options = {**options, "dims": 3, "dynamic_lds": self._metadata.shared}
        try:
            return Device()._launch(kernel, grid, threads, args, options)
        except Fault:
            # A fault changes no array, so the launch can start again.
            options["reachable"] = _pointees.find(args)
            if not options["reachable"]:
                raise
        return Device()._launch(kernel, grid, threads, args, options)

    def _arguments(self, values: Sequence[object], programs: int) -> list[tuple[str, object]]:
        signature = self._source.signature
        if len(values) != len(signature):
            names = ", ".join(f"`{name}`" for name in signature)
            raise ArgumentError(f"`{self._metadata.name}` takes {names}, not {len(values)} values")
        arguments: list[tuple[str, object]] = []
        for (name, ty), value in zip(signature.items(), values, strict=True):
            arguments.extend(_signature.flatten(str(name), ty, value))
        for name in ("global_scratch", "profile_scratch"):
            size = getattr(self._metadata, f"{name}_size", 0) * programs
            alignment = getattr(self._metadata, f"{name}_align", 1)
            arguments.append((name, _aligned_zeros(size, alignment) if size else None))
        return arguments


def _aligned_zeros(size: int, alignment: int) -> object:
    room = np.zeros(size + alignment, np.uint8)
    start = -room.ctypes.data % alignment
    return room[start : start + size]
