"""Takes the hopeless configurations out of an autotuner."""

from dataclasses import dataclass
from typing import Any

import triton
from triton.compiler.errors import CompileTimeAssertionFailure
from triton.runtime import Autotuner, OutOfResources

from .._module import load
from ..errors import Error
from ._patches import assigned
from ._simulation import simulate


@dataclass(frozen=True)
class Pruned:
    """A `triton.Config` that `prune` has taken out."""

    config: Any
    reason: str

    def __str__(self) -> str:
        return f"{self.config}: {self.reason}"


def prune(kernel: Any, /, *args: Any, mcpu: str | None = None, **kwargs: Any) -> list[Pruned]:
    """Takes out of an autotuned kernel the configurations that spill VGPRs or cannot launch.

    The arguments are those of a launch, since Triton specialises the code for them. Each
    configuration is compiled by Triton's own LLVM, for `mcpu` or else for the active driver's
    target, and none is run. If none would be left, it raises an error and takes out nothing.
    """
    tuner = kernel
    while not isinstance(tuner, Autotuner):
        tuner = getattr(tuner, "fn", None)
        if tuner is None:
            raise Error("`prune` takes a kernel with `@triton.autotune`")

    kept, pruned = [], []
    with simulate(mcpu or _active_processor(), "llvm"):
        for config in tuner.configs:
            # With one configuration, the tuner passes the call on and measures nothing.
            with assigned(tuner, "configs", [config]):
                reason = _objection(kernel, args, kwargs)
            if reason:
                pruned.append(Pruned(config, reason))
            else:
                kept.append(config)
    if not kept:
        raise Error("no configuration would be left:\n" + "\n".join(map(str, pruned)))
    tuner.configs = kept
    tuner.cache.clear()
    return pruned


def _active_processor() -> str:
    try:
        target = triton.runtime.driver.active.get_current_target()
    except RuntimeError as error:
        raise Error("there is no GPU and no simulation, so `prune` needs `mcpu`") from error
    if target.backend != "hip":
        raise Error("the GPU is not AMD's, so `prune` needs `mcpu`")
    return str(target.arch)


def _objection(kernel: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str | None:
    try:
        compiled = kernel.run(*args, **{**kwargs, "grid": (1,), "warmup": True})
    except (CompileTimeAssertionFailure, OutOfResources) as error:
        return f"does not compile: {error}"
    metadata = compiled.metadata
    explanation = load(compiled.asm["hsaco"]).why(
        metadata.name,
        workgroup_size=metadata.num_warps * metadata.warp_size,
        dynamic_lds=metadata.shared,
    )
    if obstacle := explanation["occupancy"].get("obstacle"):
        return f"cannot launch: {obstacle}"
    if spills := explanation["report"]["vgpr_spills"]:
        return f"spills {spills} VGPRs"
    return None
