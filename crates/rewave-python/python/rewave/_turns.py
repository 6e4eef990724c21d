"""Makes launches that share the host's memory take turns.

Each works on copies, so of two that ran at once, one would undo the other's stores and atomics.
"""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ._arrays import HostArray


class _Running:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.changed = threading.Condition()
        #: The arrays of each launch.
        self.launches: dict[object, Sequence[HostArray]] = {}

    def admits(self, arrays: Sequence[HostArray]) -> bool:
        held = (array for launch in self.launches.values() for array in launch)
        return not any(_conflict(theirs, ours) for theirs in held for ours in arrays)


def _conflict(a: HostArray, b: HostArray) -> bool:
    return max(a.start, b.start) < min(a.end, b.end) and (a.is_writable or b.is_writable)


_running = _Running()
# A child has none of the threads that would end its parent's launches.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_running.reset)


@contextmanager
def turn(arrays: Sequence[HostArray]) -> Iterator[None]:
    """Waits until no other launch can change these arrays or see a change of them."""
    key = object()
    try:
        with _running.changed:
            _running.changed.wait_for(lambda: _running.admits(arrays))
            _running.launches[key] = arrays
        yield
    finally:
        with _running.changed:
            _running.launches.pop(key, None)
            _running.changed.notify_all()
