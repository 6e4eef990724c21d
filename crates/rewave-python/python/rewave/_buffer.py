"""Memory that stays on a device."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import Error


class Buffer:
    """An array in a `Device`'s memory. It lasts until it is freed, or as long as the device."""

    def __init__(
        self, memory: _native.Device, address: int, shape: tuple[int, ...], dtype: np.dtype[Any]
    ) -> None:
        self._memory = memory
        self._is_freed = False
        #: What a table or a struct holds to point at it.
        self.address = address
        self.shape = shape
        self.dtype = dtype

    @property
    def nbytes(self) -> int:
        """Its size in bytes."""
        return math.prod(self.shape) * self.dtype.itemsize

    def read(self) -> NDArray[Any]:
        """A copy of its elements."""
        self._check()
        data = self._memory.read(self.address, self.nbytes)
        return np.frombuffer(data, self.dtype).reshape(self.shape).copy()

    def write(self, values: ArrayLike) -> None:
        """Replaces its elements, as assigning to a NumPy array would."""
        self._check()
        elements = np.empty(self.shape, self.dtype)
        try:
            elements[...] = values
        except (OverflowError, TypeError, ValueError) as error:
            raise Error(f"the values do not fit {self}: {error}") from error
        self._memory.write(self.address, elements.tobytes())

    def free(self) -> None:
        """Gives the memory back. A kernel that then reaches it through a pointer faults."""
        self._check()
        self._memory.free(self.address)
        self._is_freed = True

    def _loss(self) -> str | None:
        """Why its memory is gone, as the rest of a sentence."""
        return "has been freed" if self._is_freed else None

    def _check(self) -> None:
        if loss := self._loss():
            raise Error(f"{self} {loss}")

    def __repr__(self) -> str:
        return f"<Buffer {self.dtype}{list(self.shape)} at {self.address:#x}>"


class Variable(Buffer):
    """A module's global variable. It lasts until the module is unloaded or changed."""

    def __init__(self, place: Buffer, is_current: Callable[[], bool]) -> None:
        super().__init__(place._memory, place.address, place.shape, place.dtype)
        self._is_current = is_current

    def _loss(self) -> str | None:
        if self._is_current():
            return None
        return "is a variable of a module that has since been unloaded or changed"

    def free(self) -> None:
        raise Error("a variable cannot be freed: unload its module")
