"""From the arguments of a Triton function to those of its machine code."""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..errors import ArgumentError

_FLOATS: dict[str, Any] = {
    "fp16": np.float16,
    "fp32": np.float32,
    "f32": np.float32,
    "fp64": np.float64,
}


def flatten(name: str, ty: Any, value: Any) -> Iterator[tuple[str, object]]:
    """The named arguments that one of Triton's type `ty` becomes."""
    if isinstance(ty, tuple):
        for index, (inner, item) in enumerate(zip(ty, value, strict=True)):
            yield from flatten(f"{name}[{index}]", inner, item)
    elif ty.startswith("tensordesc"):
        yield from _descriptor(name, value)
    elif ty.startswith("*"):
        yield name, _pointer(name, value)
    elif ty != "constexpr":
        yield name, _scalar(name, ty, value)


def _descriptor(name: str, descriptor: Any) -> Iterator[tuple[str, object]]:
    """Triton passes the shape and strides twice: in the descriptor, and beside it."""
    shape, strides = tuple(descriptor.shape), tuple(descriptor.strides)
    wide, narrow = ("i64",) * len(shape), ("i32",) * len(shape)
    yield name, _pointer(name, descriptor.base)
    yield from flatten(f"{name}.shape", wide, shape)
    yield from flatten(f"{name}.strides", wide, strides)
    yield from flatten(f"{name}.padding", "i1", descriptor.padding == "nan")
    yield from flatten(f"{name}.round_f32_to_tf32", "i1", descriptor.round_f32_to_tf32)
    yield from flatten(f"{name}.shape", narrow, shape)
    yield from flatten(f"{name}.strides", wide, strides)


def _pointer(name: str, value: Any) -> object:
    if isinstance(value, int):
        return ctypes.c_void_p(value)
    if value is None or hasattr(value, "__dlpack__") or not hasattr(value, "data_ptr"):
        return value
    # A wrapper, such as that of `triton.reinterpret`, does not say how far its memory goes.
    address = value.data_ptr()
    for held in getattr(value, "__dict__", {}).values():
        if isinstance(held, np.ndarray) and held.ctypes.data == address:
            return held
        if hasattr(held, "__dlpack__") and hasattr(held, "data_ptr") and held.data_ptr() == address:
            return held
    raise ArgumentError(
        f"`{name}` is a {type(value).__name__}, whose memory cannot be found: "
        "give a NumPy array, or a tensor with `__dlpack__`"
    )


def _scalar(name: str, ty: str, value: Any) -> object:
    try:
        if ty == "bf16":
            # Triton's own launcher does not round, but keeps the upper half of a float.
            return np.float32(value).tobytes()[2:]
        if ty in _FLOATS:
            return _FLOATS[ty](value)
        bits = int(ty[1:])
        is_signed = ty[0] == "i" and bits > 1
        return int.to_bytes(value, (bits + 7) // 8, "little", signed=is_signed)
    except (OverflowError, TypeError, ValueError) as error:
        raise ArgumentError(f"`{name}` has the type {ty}, which cannot hold {value!r}") from error
