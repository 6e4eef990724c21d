"""A simulated GPU."""

import json
import operator
from collections.abc import Sequence
from typing import Any, Protocol, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from typing_extensions import Unpack

from . import _mirror, _native, _result, _turns
from ._arguments import Arguments
from ._buffer import Buffer, Variable
from ._kernel import Kernel
from ._result import Result
from .errors import Error, LaunchError

#: One size, or one to three of them.
Sizes = SupportsIndex | Sequence[SupportsIndex]


class LaunchOptions(TypedDict, total=False):
    """The keywords of a launch."""

    #: Bytes per workgroup beyond the static size.
    dynamic_lds: int
    #: Bytes per lane beyond the fixed size, if the kernel uses a dynamic stack.
    dynamic_stack: int
    #: The global offset.
    offset: Sizes
    #: The number of dimensions.
    dims: int
    #: What one workgroup may execute before it counts as a runaway.
    max_instructions: int
    #: Arrays that the kernel reaches only through addresses in its other arguments.
    reachable: Sequence[object]
    #: Whether to look for races and for uses of what was never written. It is on by default.
    sanitize: bool
    #: How many threads run the workgroups. The default is all cores.
    threads: int | None


#: The fields of a launch file that hold one number, with the bits of each.
_NUMBERS = {"dynamic_lds": 32, "dynamic_stack": 32, "dims": 16, "max_instructions": 64}


class Code(Protocol):
    """What a device needs of a `Module`."""

    def _kernel(self, name: str) -> Kernel: ...
    def _program(self) -> _native.Program: ...


class Device:
    """A simulated GPU, which keeps its buffers and each module's global variables across launches.

    Launches on one device run one after another.
    """

    def __init__(self) -> None:
        self._memory = _native.Device()
        #: A token for each program whose variables have been asked for, until it is unloaded.
        self._loads: dict[_native.Program, object] = {}

    def upload(self, values: ArrayLike, name: str = "a buffer") -> Buffer:
        """A buffer with a copy of an array. Faults call it by `name`."""
        array = np.asarray(values)
        _check_plain(array.dtype)
        address = self._memory.allocate(name, array.tobytes())
        return Buffer(self._memory, address, array.shape, array.dtype)

    def zeros(self, shape: int | Sequence[int], dtype: DTypeLike, name: str = "a buffer") -> Buffer:
        """A buffer of zeroes."""
        return self.upload(np.zeros(shape, dtype), name)

    def variable(self, module: Code, name: str, dtype: DTypeLike = np.uint8) -> Buffer:
        """A module's global variable, as a row of `dtype`."""
        element = np.dtype(dtype)
        _check_plain(element)
        program = module._program()
        address, size = self._memory.variable(program, name)
        if size % element.itemsize:
            raise Error(f"`{name}` has {size} bytes, which is no whole number of {element}")
        load = self._loads.setdefault(program, object())
        return Variable(
            Buffer(self._memory, address, (size // element.itemsize,), element),
            is_current=lambda: self._loads.get(program) is load and module._program() is program,
        )

    def unload(self, module: Code) -> None:
        """Forgets a module's global variables, so that its next launch finds them fresh."""
        program = module._program()
        self._loads.pop(program, None)
        self._memory.unload(program)

    def launch(
        self,
        module: Code,
        kernel: str,
        grid: Sizes,
        workgroup: Sizes,
        args: Sequence[object] = (),
        **options: Unpack[LaunchOptions],
    ) -> Result:
        """Runs a kernel, as `Module.launch` does, with this device's buffers and variables."""
        return self._launch(module._kernel(kernel), grid, workgroup, args, options)

    def _launch(
        self,
        kernel: Kernel,
        grid: Sizes,
        workgroup: Sizes,
        args: Sequence[object],
        options: LaunchOptions,
    ) -> Result:
        launch = _describe(kernel.name, grid, workgroup, options)
        threads = options.get("threads")
        if threads is not None:
            threads = _number("threads", threads, least=1, bits=16)
        arguments = Arguments(self._memory, kernel, args, options.get("reachable", ()))
        with _turns.turn([array for _, array in arguments.arrays]):
            mirrors = _mirror.mirror(arguments.arrays)
            outcome, contents = self._memory.launch(
                kernel.program,
                json.dumps(launch),
                arguments.encoded,
                [(each.start, each.name, each.before, each.is_writable) for each in mirrors],
                (bool(options.get("sanitize", True)), threads),
            )
            _mirror.write_back(mirrors, contents)
        result = _result.parse(kernel.name, outcome)
        for observer in _result.observers:
            observer(result)
        return result


def _check_plain(dtype: np.dtype[Any]) -> None:
    if dtype.hasobject or not dtype.isnative or not dtype.itemsize:
        raise Error(f"a device cannot hold {dtype}")


def _describe(kernel: str, grid: Sizes, workgroup: Sizes, options: LaunchOptions) -> object:
    """The launch as a launch file has it, without its arguments."""
    launch: dict[str, object] = {
        "kernel": kernel,
        "grid": _sizes("grid", grid, least=1, bits=32),
        "workgroup": _sizes("workgroup", workgroup, least=1, bits=32),
    }
    for name, value in options.items():
        if name in _NUMBERS:
            launch[name] = _number(name, value, least=0, bits=_NUMBERS[name])
        elif name == "offset":
            launch[name] = _sizes(name, value, least=0, bits=64)
        elif name not in LaunchOptions.__annotations__:
            raise LaunchError(f"a launch has no option `{name}`")
    return launch


def _sizes(name: str, value: Any, least: int, bits: int) -> list[int]:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    sizes = value if isinstance(value, Sequence) else [value]
    if not 1 <= len(sizes) <= 3:
        raise LaunchError(f"`{name}` takes one to three numbers, not {len(sizes)}")
    return [_number(name, size, least, bits) for size in sizes]


def _number(name: str, value: Any, least: int, bits: int) -> int:
    if not isinstance(value, SupportsIndex) or not least <= operator.index(value) < 2**bits:
        raise LaunchError(f"`{name}` takes integers from {least} to {2**bits - 1}, not {value!r}")
    return operator.index(value)
