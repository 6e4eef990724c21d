"""What a kernel takes, by its metadata and its IR."""

from collections.abc import Sequence
from dataclasses import dataclass

from . import _native


@dataclass(frozen=True)
class Parameter:
    name: str | None
    #: The metadata's `.value_kind`, such as `by_value` or `global_buffer`.
    kind: str
    size: int
    #: In LLVM's syntax. Machine code does not tell it, nor the alignment of a pointer.
    type: str | None = None
    alignment: int | None = None


@dataclass(frozen=True)
class Kernel:
    name: str
    program: _native.Program
    max_workgroup_size: int
    parameters: Sequence[Parameter]


def kernels_of(document: _native.Document, program: _native.Program) -> dict[str, Kernel]:
    kernels = {}
    for name, max_workgroup_size, slots in program.kernels():
        types = document.parameters(name) or []
        if len(types) == len(slots):
            parameters = [Parameter(*slot, *ty) for slot, ty in zip(slots, types, strict=True)]
        else:
            parameters = [Parameter(*slot) for slot in slots]
        kernels[name] = Kernel(name, program, max_workgroup_size, parameters)
    return kernels
