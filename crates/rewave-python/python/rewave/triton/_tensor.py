"""NumPy arrays with the few methods that Triton expects of a tensor."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import Error


class Tensor(np.ndarray[Any, Any]):
    """A view of a NumPy array that also answers as a torch tensor does."""

    def data_ptr(self) -> int:
        """The address of its first element."""
        return self.ctypes.data

    def ptr_range(self) -> int:
        """The bytes that it spans, from which Triton decides on buffer instructions."""
        # Those take no negative offset.
        if any(step < 0 for step in self.strides):
            return 2**63
        reaches = zip(self.shape, self.strides, strict=True)
        return self.itemsize + sum((length - 1) * step for length, step in reaches if length)

    def stride(self, axis: int | None = None) -> Any:
        """In elements, for one axis or for all."""
        if any(step % self.itemsize for step in self.strides):
            raise Error(f"strides of {self.strides} bytes are no whole numbers of {self.dtype}")
        strides = tuple(step // self.itemsize for step in self.strides)
        return strides if axis is None else strides[axis]

    def numel(self) -> int:
        """The number of elements."""
        return self.size

    def element_size(self) -> int:
        """The bytes of one element."""
        return self.itemsize

    def clone(self) -> "Tensor":
        """A copy."""
        return self.copy()

    def copy_(self, values: ArrayLike) -> "Tensor":
        """Replaces its elements."""
        self[...] = values
        return self

    def zero_(self) -> "Tensor":
        """Sets its elements to zero."""
        return self.copy_(0)


def tensor(array: np.ndarray[Any, Any]) -> Tensor:
    """A view of an array with `data_ptr`, `stride` and `numel`, for code that expects torch's."""
    return array.view(Tensor)


def adapt(value: Any) -> Any:
    """An argument as Triton can specialise it."""
    if isinstance(value, np.ndarray) and not hasattr(value, "data_ptr"):
        return tensor(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        items = [adapt(item) for item in value]
        if any(new is not old for new, old in zip(items, value, strict=True)):
            return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    return value
