"""Where an array of any library lies in the host's memory."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _dlpack


@dataclass(frozen=True)
class HostArray:
    #: What keeps the memory alive.
    owner: object
    #: That of the element whose indices are all 0.
    address: int
    #: From the lowest byte of any element to just past the highest.
    start: int
    end: int
    element_bytes: int
    alignment: int
    is_writable: bool


def locate(value: Any) -> HostArray | None:
    """`None` if the value is no array.

    For an array that a kernel cannot use, it raises `ValueError` with the rest of a sentence.
    """
    if isinstance(value, np.ndarray):
        return _of_numpy(value)
    # torch's DLPack refuses a tensor that needs gradients.
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        return _of_torch(value)
    if hasattr(value, "__dlpack__"):
        return _of_dlpack(value)
    return None


def _of_numpy(array: np.ndarray[Any, Any]) -> HostArray:
    dtype = array.dtype
    # A kernel can reach the gaps between the fields of a view too.
    if dtype.hasobject or (isinstance(array.base, np.ndarray) and array.base.dtype.hasobject):
        raise ValueError("holds Python objects, or lies among them")
    if not dtype.isnative:
        raise ValueError("is big-endian")
    address = array.ctypes.data
    start, end = _span(address, array.shape, array.strides, dtype.itemsize)
    is_writable = array.flags.writeable
    return HostArray(array, address, start, end, dtype.itemsize, dtype.alignment, is_writable)


def _of_torch(tensor: Any) -> HostArray:
    if tensor.device.type != "cpu":
        raise ValueError(f"is on `{tensor.device}`, not in the CPU's memory")
    if tensor.is_nested:
        raise ValueError("is a nested tensor")
    if tensor.is_conj() or tensor.is_neg():
        raise ValueError("is a lazy conjugate or negation, so its memory does not hold its values")
    try:
        address = tensor.data_ptr()
        size = tensor.element_size()
        strides = [step * size for step in tensor.stride()]
    except RuntimeError as error:
        raise ValueError(f"is not a dense tensor: {error}") from error
    start, end = _span(address, tensor.shape, strides, size)
    storage = tensor.untyped_storage()
    if start < end and (not address or end > storage.data_ptr() + storage.nbytes()):
        raise ValueError("has no memory for its elements")
    alignment = size // 2 if tensor.is_complex() else size
    return HostArray(tensor, address, start, end, size, alignment, is_writable=True)


def _of_dlpack(value: Any) -> HostArray:
    tensor = _dlpack.export(value)
    address, size = tensor.address, tensor.element_bytes
    if tensor.strides is None:
        start, end = address, address + math.prod(tensor.shape) * size
    else:
        start, end = _span(address, tensor.shape, [step * size for step in tensor.strides], size)
    return HostArray(tensor, address, start, end, size, tensor.alignment, tensor.is_writable)


def _span(address: int, shape: Sequence[int], strides: Sequence[int], size: int) -> tuple[int, int]:
    if 0 in shape:
        return address, address
    reaches = [(length - 1) * step for length, step in zip(shape, strides, strict=True)]
    below = sum(reach for reach in reaches if reach < 0)
    above = sum(reach for reach in reaches if reach > 0)
    return address + below, address + above + size
