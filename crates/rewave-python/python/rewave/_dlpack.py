"""Reads the description of a tensor out of a DLPack capsule."""

import ctypes
from dataclasses import dataclass
from typing import Any

_CPU = 1
_READ_ONLY = 1
_IS_COPIED = 2
_COMPLEX = 5


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _Versioned(ctypes.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


# Prototypes of our own, since those of `ctypes.pythonapi` are shared with other packages.
_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass(frozen=True)
class Exported:
    #: It is never consumed, so it keeps the memory until it is dropped.
    capsule: object
    address: int
    shape: list[int]
    #: In elements. `None` if the elements lie one after another.
    strides: list[int] | None
    element_bytes: int
    alignment: int
    is_writable: bool


def export(value: Any) -> Exported:
    """Raises `ValueError` with the rest of a sentence about the value."""
    capsule = _capsule(value)
    name = _name_of(capsule) if type(capsule).__name__ == "PyCapsule" else None
    if name == b"dltensor_versioned":
        versioned = _Versioned.from_address(_pointer_of(capsule, name))
        if versioned.major != 1:
            raise ValueError(f"has version {versioned.major} of DLPack, and only 1 is read")
        tensor, flags = versioned.tensor, versioned.flags
    elif name == b"dltensor":
        tensor, flags = _Tensor.from_address(_pointer_of(capsule, name)), 0
    else:
        raise ValueError("gives no DLPack capsule")

    if tensor.device_type != _CPU:
        raise ValueError("is not in the CPU's memory")
    if flags & _IS_COPIED:
        raise ValueError("gives only a copy of itself, which cannot be changed in place")
    element_bytes, odd_bits = divmod(tensor.bits * tensor.lanes, 8)
    if odd_bits or not element_bytes:
        raise ValueError("has elements that are not whole bytes: view it as uint8")
    scalar_bytes = tensor.bits // (16 if tensor.code == _COMPLEX else 8)
    return Exported(
        capsule=capsule,
        address=(tensor.data or 0) + tensor.byte_offset,
        shape=tensor.shape[: tensor.ndim],
        strides=tensor.strides[: tensor.ndim] if tensor.strides else None,
        element_bytes=element_bytes,
        alignment=max(scalar_bytes, 1),
        is_writable=not flags & _READ_ONLY,
    )


def _capsule(value: Any) -> object:
    try:
        try:
            return value.__dlpack__(max_version=(1, 0))
        except TypeError:
            # The producer is older than DLPack 1.0.
            return value.__dlpack__()
    except (BufferError, RuntimeError, TypeError) as error:
        raise ValueError(f"cannot be exported through DLPack: {error}") from error
