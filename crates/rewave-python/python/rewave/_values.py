"""The bytes of an argument that is passed by value.

Each function raises `ValueError` with the rest of a sentence about the argument.
"""

import ctypes
import math
import re
from typing import Any

import ml_dtypes
import numpy as np

from ._kernel import Parameter

_FLOATS: dict[str, Any] = {
    "half": np.float16,
    "bfloat": ml_dtypes.bfloat16,
    "float": np.float32,
    "double": np.float64,
}
_CTYPES = (ctypes.Structure, ctypes.Union, ctypes.Array, ctypes._SimpleCData)


def encode(value: object, parameter: Parameter) -> bytes:
    # `np.float64` is also a `float`, so NumPy's scalars come first.
    if isinstance(value, np.generic):
        data = _of_numpy(value, parameter.type)
    elif isinstance(value, int | float):
        data = _of_number(value, parameter)
    elif isinstance(value, (*_CTYPES, bytes, bytearray)):
        data = bytes(value)
    elif isinstance(value, np.ndarray) and _takes_several(value, parameter):
        data = _of_numpy(value, parameter.type)
        # A vector of three takes the room of four.
        if value.shape == (3,) and parameter.size == 4 * value.itemsize:
            data += bytes(value.itemsize)
    else:
        wanted = f"`{parameter.type}`" if parameter.type else f"{parameter.size} bytes"
        raise ValueError(f"takes a value of {wanted}, not {type(value).__name__}")
    if len(data) != parameter.size:
        raise ValueError(f"takes {parameter.size} bytes, not {len(data)}")
    return data


def _takes_several(array: np.ndarray[Any, Any], parameter: Parameter) -> bool:
    """Whether an array stands for a vector or a struct, and is no buffer in the wrong place."""
    if array.ndim == 0:
        return True
    if parameter.type is None:
        return 1 < array.size <= 16 and array.nbytes <= parameter.size
    return parameter.type.startswith(("<", "[", "{"))


def _of_numpy(value: np.generic | np.ndarray[Any, Any], ty: str | None) -> bytes:
    dtype = value.dtype
    if dtype.hasobject or not dtype.isnative:
        raise ValueError(f"cannot hold {dtype}")
    vector = re.fullmatch(r"<\d+ x (\w+)>", ty or "")
    scalar = vector[1] if vector else ty or ""
    is_wrong_float = scalar in _FLOATS and dtype != _FLOATS[scalar]
    # C passes bf16, fp8 and small structs as integers, so only these are surely mistakes.
    is_wrong_integer = scalar in ("i32", "i64") and dtype.kind == "f"
    if dtype.names is None and (is_wrong_float or is_wrong_integer):
        raise ValueError(f"takes `{ty}`, not {dtype}")
    return value.tobytes()


def _of_number(number: float, parameter: Parameter) -> bytes:
    ty = parameter.type
    if ty is None:
        raise ValueError(
            f"takes {parameter.size} bytes whose type the machine code does not tell: "
            "give it one, as np.int32 or np.float32 does"
        )
    if ty in _FLOATS:
        try:
            with np.errstate(over="ignore"):
                rounded = _FLOATS[ty](float(number))
        except OverflowError:
            rounded = math.inf
        if math.isinf(rounded) and abs(number) != math.inf:
            raise ValueError(f"takes `{ty}`, which cannot hold {number}")
        return bytes(rounded.tobytes())
    if not re.fullmatch(r"i\d+", ty) or not isinstance(number, int):
        raise ValueError(f"takes `{ty}`, not {type(number).__name__}")
    # IR's integers have no sign.
    values = 1 << int(ty[1:])
    if not -values // 2 <= number < values:
        raise ValueError(f"takes `{ty}`, which cannot hold {number}")
    return (number % values).to_bytes(parameter.size, "little")
