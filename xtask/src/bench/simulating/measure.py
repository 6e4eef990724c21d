"""Prints the median seconds of one kernel's launch: `measure.py KERNEL MODE MCPU`."""

import statistics
import sys
import time

import numpy as np
from kernels import CASES

import rewave.triton

RUNS = 3


class Resident:
    """An array for Triton's interpreter, which would copy torch's tensors to the CPU and back.

    It is its own storage and its own copy, so the interpreter spends no time on that.
    """

    def __init__(self, array: np.ndarray) -> None:
        self.array = array
        self.dtype = array.dtype

    def data_ptr(self) -> int:
        return self.array.ctypes.data

    def _itself(self, *_args: object, **_kwargs: object) -> "Resident":
        return self

    untyped_storage = cpu = new_empty = set_ = copy_ = storage_offset = size = stride = _itself


def main(kernel: str, mode: str, mcpu: str) -> None:
    case = CASES[kernel]()
    out = np.empty(case.expected.shape, np.float16)
    arrays = [*case.inputs, out]
    if mode == "interpreter":
        arrays = [Resident(array) for array in arrays]
    else:
        rewave.triton.simulate(mcpu, sanitize=mode == "sanitizer")
        # Compiling is not part of a launch.
        case.kernel.warmup(*arrays, grid=case.programs, **case.keywords)

    times = []
    for _ in range(RUNS):
        out.fill(np.nan)
        started = time.perf_counter()
        case.kernel[case.programs](*arrays, **case.keywords)
        times.append(time.perf_counter() - started)
        np.testing.assert_allclose(out, case.expected, rtol=2e-3, atol=2e-3)
    print(statistics.median(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
