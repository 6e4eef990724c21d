"""Checks a launch's arguments against its kernel, and encodes them."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from . import _native, _values
from ._arrays import HostArray, locate
from ._buffer import Buffer
from ._kernel import Kernel, Parameter
from .errors import ArgumentError


@dataclass(frozen=True)
class Local:
    """The argument for an OpenCL local pointer to this many bytes."""

    nbytes: int


class Pointer(NamedTuple):
    address: int
    #: From the address to the end of the array.
    nbytes: int
    element_bytes: int
    name: str | None


#: A value, a local pointer's size, a pointer, or null.
Encoded = bytes | int | Pointer | None


class Arguments:
    def __init__(
        self,
        memory: _native.Device,
        kernel: Kernel,
        values: Sequence[object],
        reachable: Sequence[object],
    ) -> None:
        self._memory = memory
        self._kernel = kernel
        self.encoded: list[Encoded] = []
        #: All that the kernel may reach in the host's memory, each with its name.
        self.arrays: list[tuple[str, HostArray]] = []

        self._check_count(values)
        for index, (parameter, value) in enumerate(zip(kernel.parameters, values, strict=True)):
            label = _label(index, parameter)
            with self._blaming(label):
                self.encoded.append(self._encode(value, parameter, label))
        if not isinstance(reachable, list | tuple):
            raise ArgumentError("`reachable` must be a list of arrays")
        for index, value in enumerate(reachable):
            label = f"reachable[{index}]"
            with self._blaming(label):
                self._pointer(value, label)

    def _check_count(self, values: Sequence[object]) -> None:
        name, parameters = self._kernel.name, self._kernel.parameters
        if not isinstance(values, list | tuple):
            raise ArgumentError(f"`args` must be a list, not {type(values).__name__}")
        given, wanted = len(values), len(parameters)
        if given == wanted:
            return
        if given < wanted:
            problem = f"{_label(given, parameters[given])} is missing"
        else:
            problem = f"argument {wanted} is one too many"
        raise ArgumentError(f"`{name}` takes {wanted} arguments, not {given}: {problem}")

    @contextmanager
    def _blaming(self, label: str) -> Iterator[None]:
        try:
            yield
        except ValueError as problem:
            raise ArgumentError(f"{label} of `{self._kernel.name}` {problem}") from None

    def _encode(self, value: object, parameter: Parameter, label: str) -> Encoded:
        if parameter.kind == "by_value":
            return _values.encode(value, parameter)
        if value is None:
            return None
        if parameter.kind == "dynamic_shared_pointer":
            return _local_size(value)
        if parameter.kind != "global_buffer":
            raise ValueError(f"is of the kind `{parameter.kind}`, which cannot be given")
        if isinstance(value, ctypes.c_void_p):
            return bytes(value)
        if isinstance(value, list | tuple):
            value = self._table(value, label)
        pointer = self._pointer(value, label)
        _check_alignment(pointer.address, parameter.alignment or 1)
        return pointer._replace(name=parameter.name)

    def _table(self, entries: Sequence[object], label: str) -> object:
        addresses = []
        for index, entry in enumerate(entries):
            name = f"entry {index} of {label}"
            with self._blaming(name):
                addresses.append(0 if entry is None else self._pointer(entry, name).address)
        return np.array(addresses, np.uint64)

    def _pointer(self, value: object, name: str) -> Pointer:
        if isinstance(value, Buffer):
            if value._memory is not self._memory:
                raise ValueError("is a buffer of another device")
            if loss := value._loss():
                raise ValueError(loss)
            return Pointer(value.address, value.nbytes, value.dtype.itemsize, name)
        array = locate(value)
        if array is None:
            raise ValueError(f"takes an array, not {type(value).__name__}")
        _check_alignment(array.address, array.alignment)
        self.arrays.append((name, array))
        return Pointer(array.address, array.end - array.address, array.element_bytes, name)


def _label(index: int, parameter: Parameter) -> str:
    return f"argument {index}" + (f" (`{parameter.name}`)" if parameter.name else "")


def _local_size(value: object) -> int:
    if not isinstance(value, Local):
        raise ValueError("is a local pointer: give it as rewave.Local(BYTES)")
    if not isinstance(value.nbytes, int | np.integer) or not 0 <= value.nbytes < 2**32:
        raise ValueError(f"cannot have {value.nbytes!r} bytes")
    return int(value.nbytes)


def _check_alignment(address: int, alignment: int) -> None:
    if address % alignment:
        raise ValueError(f"must be aligned to {alignment} bytes, but lies at {address:#x}")
