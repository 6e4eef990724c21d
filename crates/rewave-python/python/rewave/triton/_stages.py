"""Puts rewave's back end in place of LLVM's in Triton's pipeline."""

import functools
import hashlib
from pathlib import Path
from typing import Any

from triton.runtime.cache import get_cache_manager

from .. import _native
from .._module import Module, compile
from ..errors import Error

#: The field of a kernel's metadata which says that its code is rewave's.
_MARK = "rewave_native"


def engine_of(metadata: Any) -> str:
    """Who has generated a compiled kernel's code."""
    return "native" if getattr(metadata, _MARK, False) else "llvm"


@functools.cache
def _build() -> str:
    """Tells this build of the back end from any other."""
    files = (_native.__file__, __file__)
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()


class NativeStages:
    """A value for `knobs.runtime.add_stages_inspection_hook`, which also calls the user's own."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    def __call__(self, *arguments: Any) -> tuple[str, str] | None:
        if not arguments:
            # Triton asks what to add to the keys of its caches, on disk and in memory.
            key = f"rewave-{_build()}" + (self.inner()[0] if self.inner else "")
            return key, hashlib.sha256(key.encode()).hexdigest()
        backend, stages, options = arguments[:3]
        if backend.target.backend != "hip":
            raise Error(f"the native engine cannot compile for `{backend.target.backend}`")
        generator = _Generator(options.arch)
        stages["amdgcn"] = generator.assembly
        stages["hsaco"] = generator.code_object
        if self.inner:
            self.inner(*arguments)
        return None


class _Generator:
    """The last two stages of one compilation."""

    def __init__(self, mcpu: str) -> None:
        self._mcpu = mcpu
        self._module: Module | None = None

    def assembly(self, ir: str, metadata: dict[str, Any]) -> str:
        self._module = compile(ir, self._mcpu)
        (metadata["name"],) = self._module.kernels
        metadata[_MARK] = True
        return self._module.assembly

    def code_object(self, assembly: str, _metadata: dict[str, Any]) -> bytes:
        if self._module and self._module.assembly == assembly:
            return self._module.code_object
        # The user has overridden the assembly.
        return compile(assembly, self._mcpu).code_object


def recompile(source: Any, metadata: Any) -> Module | None:
    """A compiled kernel's module, from the IR in Triton's cache if that has kept it."""
    # Triton shortens the names of its files so.
    stem = source.name[:150]
    path = get_cache_manager(metadata.hash).get_file(f"{stem}.llir")
    return compile(Path(path).read_text(), metadata.target.arch) if path else None
