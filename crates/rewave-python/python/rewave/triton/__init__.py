"""Runs Triton's kernels in the simulator, with no GPU.

rewave.triton.simulate("gfx942")
add[grid](x, y, out, n, BLOCK=256)  # NumPy arrays, or torch's tensors on the CPU
"""

from . import _version

# The other modules import Triton.
_version.check()

from ._prune import Pruned, prune  # noqa: E402
from ._simulation import Simulation, simulate  # noqa: E402
from ._tensor import Tensor, tensor  # noqa: E402

__all__ = ["Pruned", "Simulation", "Tensor", "prune", "simulate", "tensor"]
