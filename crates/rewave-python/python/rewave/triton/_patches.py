"""What Triton has no hook for: taking NumPy arrays, and tuning for each device."""

import functools
import importlib.util
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from triton.backends.amd.compiler import HIPBackend
from triton.runtime import Autotuner, JITFunction
from triton.runtime.jit import mangle_type

from ..errors import ArgumentError
from ._tensor import adapt

_RUN_FUNCTION = JITFunction.run
_RUN_TUNER = Autotuner.run
_ABSENT = object()


@contextmanager
def assigned(owner: Any, name: str, value: object) -> Iterator[None]:
    """Gives an object an attribute of its own for a while."""
    before = vars(owner).get(name, _ABSENT)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if before is _ABSENT:
            delattr(owner, name)
        else:
            setattr(owner, name, before)


def _taking_arrays(run: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(run)
    def adapted(kernel: Any, /, *args: Any, **kwargs: Any) -> Any:
        named = {name: adapt(value) for name, value in kwargs.items()}
        return run(kernel, *map(adapt, args), **named)

    return adapted


def _run_function(kernel: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Triton does not say which argument it has no type for."""
    try:
        return _RUN_FUNCTION(kernel, *args, **kwargs)
    except (KeyError, OverflowError, TypeError) as error:
        values = dict(zip(kernel.arg_names, args, strict=False)) | kwargs
        for parameter in kernel.params:
            value = values.get(parameter.name)
            if not parameter.is_constexpr and not _has_type(value):
                given = getattr(value, "dtype", type(value).__name__)
                problem = f"Triton has no type for this {given}"
                name = kernel.__name__
                raise ArgumentError(f"`{parameter.name}` of `{name}`: {problem}") from error
        raise


def _has_type(value: object) -> bool:
    try:
        mangle_type(value)
    except (KeyError, OverflowError, TypeError):
        return False
    return True


def _is_within_2gb(tensor: Any) -> bool:
    return hasattr(tensor, "ptr_range") and tensor.ptr_range() < 2**31


def apply(undo: ExitStack, benchmark: Callable[..., object]) -> None:
    """Changes Triton until `undo` is closed."""
    tuners = set()

    def tune(tuner: Any, /, *args: Any, **kwargs: Any) -> Any:
        # A choice for one target must not reach another, and least of all a real GPU.
        if tuner not in tuners:
            tuners.add(tuner)
            undo.enter_context(assigned(tuner, "cache", {}))
            undo.enter_context(assigned(tuner, "cache_results", False))
            undo.enter_context(assigned(tuner, "do_bench", benchmark))
        return _RUN_TUNER(tuner, *args, **kwargs)

    undo.enter_context(assigned(JITFunction, "run", _taking_arrays(_run_function)))
    undo.enter_context(assigned(Autotuner, "run", _taking_arrays(tune)))
    # Triton 3.7 imports torch to ask this of any tensor.
    if importlib.util.find_spec("torch") is None:
        undo.enter_context(assigned(HIPBackend, "is_within_2gb", staticmethod(_is_within_2gb)))
