"""Refuses a Triton whose hooks are not known to be those that rewave uses."""

from ..errors import Error

TESTED = ("3.7", "3.8", "3.9")


def check() -> None:
    wanted = f"rewave.triton needs Triton {TESTED[0]} to {TESTED[-1]}"
    advice = f"pip install 'triton=={TESTED[-1]}.*'"
    try:
        import triton
    except ImportError as error:
        raise Error(f"{wanted}, and finds none: {advice}") from error
    version = getattr(triton, "__version__", "of an unknown version")
    if ".".join(version.split(".")[:2]) not in TESTED:
        raise Error(f"{wanted}, and finds Triton {version}: {advice}")
