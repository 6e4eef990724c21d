from collections.abc import Iterator
from pathlib import Path

import pytest

import rewave

pytest_plugins = ["pytester"]


@pytest.fixture(scope="session", autouse=True)
def _caches(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Keeps the tests out of the user's caches."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("REWAVE_CACHE_DIR", "TRITON_CACHE_DIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def kernels_path() -> Path:
    return Path(__file__).with_name("kernels.ll")


@pytest.fixture
def module(kernels_path: Path) -> rewave.Module:
    return rewave.load(kernels_path, "gfx942")
