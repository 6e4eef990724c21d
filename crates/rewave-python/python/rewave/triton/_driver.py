"""The driver that Triton finds in place of a GPU's."""

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from triton.backends.compiler import GPUTarget

from .. import _native
from .._device import LaunchOptions
from .._result import Result
from ..errors import Error
from ._launcher import Binary, Launcher

# Triton keeps compiled kernels and the size of LDS by a device's number. So each target and engine
# has a number of its own, which no real GPU has.
_FIRST_NUMBER = 1000
_numbers: dict[tuple[str, str], int] = {}

_load = functools.lru_cache(maxsize=128)(Binary)


class Driver:
    def __init__(
        self,
        mcpu: str,
        engine: str,
        compute_units: int,
        options: LaunchOptions,
        on_result: Callable[[Result], None],
    ) -> None:
        limits = json.loads(_native.limits(mcpu))
        if ":" in mcpu:
            raise Error(f"Triton takes a processor with no settings, such as gfx942, not {mcpu}")
        self._target = GPUTarget("hip", mcpu, limits["wave_size"])
        self._number = _numbers.setdefault((mcpu, engine), _FIRST_NUMBER + len(_numbers))
        self._cycles = 0
        self._on_result = on_result
        self.rewave_engine = engine
        self.rewave_options = options
        self.utils = _Utils(mcpu, limits, compute_units)

    def on_result(self, result: Result) -> None:
        self._cycles += result.stats["estimated_cycles"]
        self._on_result(result)

    def estimate(
        self, call: Callable[[], object], quantiles: Sequence[float] | None = None, **_: object
    ) -> float | list[float]:
        """An autotuner's benchmark: one run, which costs its estimated cycles."""
        before = self._cycles
        call()
        cost = float(self._cycles - before)
        return cost if quantiles is None else [cost] * len(quantiles)

    # The rest is what Triton calls.

    def is_active(self) -> bool:
        return True

    def launcher_cls(self, source: Any, metadata: Any) -> Launcher:
        return Launcher(source, metadata)

    def get_current_target(self) -> Any:
        return self._target

    def get_current_device(self) -> int:
        return self._number

    def set_current_device(self, _device: object) -> None:
        pass

    def get_current_stream(self, _device: object = None) -> int:
        return 0

    def get_active_torch_device(self) -> Any:
        import torch

        return torch.device("cpu")

    def get_benchmarker(self) -> Callable[..., object]:
        return self.estimate

    def get_device_interface(self) -> "_Interface":
        return _Interface()

    def get_empty_cache_for_benchmark(self) -> NoReturn:
        raise Error("the simulator cannot tell how long a kernel takes on a GPU")


class _Interface:
    """What stands for `torch.cuda`."""

    def synchronize(self) -> None:
        """A launch has ended when it returns."""


class _Utils:
    def __init__(self, mcpu: str, limits: dict[str, int], compute_units: int) -> None:
        self._properties = {
            "arch": mcpu,
            "warpSize": limits["wave_size"],
            "max_shared_mem": limits["lds_bytes"],
            "max_num_regs": limits["registers_per_unit"],
            "max_threads_per_sm": limits["waves_per_unit"] * limits["wave_size"],
            "multiprocessor_count": compute_units,
            "cooperativeLaunch": 1,
        }

    def get_device_properties(self, _device: object) -> dict[str, object]:
        return dict(self._properties)

    def load_binary(
        self, name: str, code_object: bytes, _lds: int, _device: object
    ) -> tuple[None, Binary, int, int, int]:
        binary = _load(name, code_object)
        # HIP's driver gives the words of scratch as the spills.
        spills = binary.scratch_bytes // 4
        # There is no module, since Triton would give that to whatever driver is active when the
        # kernel is collected. So it asks again before each launch.
        return None, binary, binary.registers, spills, binary.kernel.max_workgroup_size
