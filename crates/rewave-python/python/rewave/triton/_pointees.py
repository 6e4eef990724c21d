"""Finds the arrays that a kernel is given only the addresses of, as in a grouped GEMM's tables."""

import ctypes
import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from .._arrays import locate


def find(arguments: Iterable[object]) -> list[object]:
    """The live arrays whose first element an integer of 64 bits among the arguments points at.

    It looks at every object of the process, so it is worth a call only after a fault.
    """
    addresses = {word for argument in arguments for word in _words(argument)} - {0}
    if not addresses:
        return []
    found = []
    for candidate in _live_arrays():
        # An odd tensor that has nothing to do with the launch must not hide its fault.
        with suppress(Exception):
            array = locate(candidate)
            if array and array.address in addresses:
                found.append(candidate)
    return found


def _words(argument: object) -> list[int]:
    if isinstance(argument, bytes | ctypes.c_void_p):
        data = bytes(argument)
        return [int.from_bytes(data, "little")] if len(data) == 8 else []
    if not str(getattr(argument, "dtype", "")).endswith("int64"):
        return []
    return [int(word) for word in np.asarray(argument).ravel().tolist()]


def _live_arrays() -> Iterator[object]:
    torch = sys.modules.get("torch")
    kinds = (np.ndarray, torch.Tensor) if torch else (np.ndarray,)
    # The collector tracks no NumPy array, no container of only such things, and no running frame.
    pending: list[Any] = gc.get_objects()
    pending += gc.get_referents(*pending)
    frame: FrameType | None = sys._getframe(1)
    while frame:
        pending.extend(frame.f_locals.values())
        frame = frame.f_back
    seen = set()
    while pending:
        value = pending.pop()
        # `isinstance` would run the code of proxies and lazy modules.
        kind = type(value)
        is_untracked = kind in (dict, tuple) and not gc.is_tracked(value)
        if not (is_untracked or issubclass(kind, kinds)) or id(value) in seen:
            continue
        seen.add(id(value))
        if is_untracked:
            pending.extend(gc.get_referents(value))
        else:
            yield value
