"""Copies of host arrays, which a device holds at the same addresses while a launch runs.

Since addresses stay as they are, views of one buffer share their bytes, and a pointer that the
host has stored in a table leads to its array.
"""

import ctypes
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ._arrays import HostArray
from .errors import Fault


class Mirror:
    """One stretch of memory, and the arrays that overlap in it, each with its name."""

    def __init__(self, arrays: Sequence[tuple[str, HostArray]]) -> None:
        self._arrays = arrays
        self.start = min(array.start for _, array in arrays)
        self.name = " and ".join(dict.fromkeys(name for name, _ in arrays))
        self.is_writable = any(array.is_writable for _, array in arrays)
        size = max(array.end for _, array in arrays) - self.start
        memory = (ctypes.c_uint8 * size).from_address(self.start)
        self._host = np.frombuffer(memoryview(memory), np.uint8)
        self.before = self._host.tobytes()

    def changes(self, after: bytes) -> NDArray[np.bool_]:
        """Which bytes the kernel has changed. It is a fault if no writable array holds one."""
        changed: NDArray[np.bool_] = _view(after) != _view(self.before)
        # The device protects only a mirror that is read-only as a whole.
        read_only = [(name, array) for name, array in self._arrays if not array.is_writable]
        if read_only:
            forbidden = changed.copy()
            for _, array in self._arrays:
                if array.is_writable:
                    forbidden[self._range(array)] = False
            for name, array in read_only:
                if forbidden[self._range(array)].any():
                    raise Fault(f"the kernel has written to {name}, which is read-only")
        return changed

    def _range(self, array: HostArray) -> slice:
        return slice(array.start - self.start, array.end - self.start)

    def store(self, after: bytes, changed: NDArray[np.bool_]) -> None:
        # The gaps of a strided view may belong to another thread, so only changes are stored.
        if changed.any():
            np.copyto(self._host, _view(after), where=changed)


def _view(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8)


def mirror(arrays: Iterable[tuple[str, HostArray]]) -> list[Mirror]:
    groups: list[list[tuple[str, HostArray]]] = []
    end = 0
    for name, array in sorted(arrays, key=lambda named: named[1].start):
        if array.start == array.end:
            continue
        if array.start >= end:
            groups.append([])
        groups[-1].append((name, array))
        end = max(end, array.end)
    return [Mirror(group) for group in groups]


def write_back(mirrors: Sequence[Mirror], contents: Sequence[bytes]) -> None:
    """Changes every array, or after a fault none."""
    changes = [each.changes(after) for each, after in zip(mirrors, contents, strict=True)]
    for each, after, changed in zip(mirrors, contents, changes, strict=True):
        each.store(after, changed)
