"""With `--rewave-mcpu`, pytest runs a suite on each target and fails a test that has findings."""

import importlib.util
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, nullcontext

import pytest

from . import _native, _result
from .errors import Error

_SHOWN_FINDINGS = 20


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rewave", "testing GPU kernels in rewave's simulator")
    group.addoption(
        "--rewave-mcpu",
        metavar="CPU,...",
        help="run each test on these targets, and fail it if the simulator has findings",
    )
    group.addoption(
        "--rewave-engine",
        choices=("llvm", "native"),
        default="llvm",
        help="who generates the code of Triton's kernels (default: llvm, which is Triton's own)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "rewave_allow(*kinds): findings of these kinds, or of any, do not fail the test"
    )
    listed = config.getoption("rewave_mcpu")
    if listed is None:
        return
    targets = list(dict.fromkeys(mcpu.strip() for mcpu in listed.split(",")))
    try:
        for mcpu in targets:
            _native.limits(mcpu)
            with _simulation(config, mcpu):
                pass
    except Error as error:
        raise pytest.UsageError(f"--rewave-mcpu: {error}") from error
    config.pluginmanager.register(_Suite(config, targets), "rewave-suite")


def _simulation(config: pytest.Config, mcpu: str) -> AbstractContextManager[object]:
    if importlib.util.find_spec("triton") is None:
        return nullcontext()
    from .triton import simulate

    return simulate(mcpu, config.getoption("rewave_engine"))


@pytest.fixture(scope="session")
def rewave_mcpu(request: pytest.FixtureRequest) -> str:
    """The target that the test is run for. Without `--rewave-mcpu` it is gfx942."""
    listed = request.config.getoption("rewave_mcpu") or "gfx942"
    return str(getattr(request, "param", listed.split(",")[0].strip()))


class _Suite:
    """The hooks that only `--rewave-mcpu` turns on."""

    def __init__(self, config: pytest.Config, targets: list[str]) -> None:
        self._config = config
        self._targets = targets
        self._results: list[_result.Result] = []
        _result.observers.append(self._observe)

    def _observe(self, result: _result.Result) -> None:
        if result.findings:
            self._results.append(result)

    def pytest_unconfigure(self) -> None:
        _result.observers.remove(self._observe)

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, object, object]:
        # Many test files ask Triton about the device as they are imported.
        with _simulation(self._config, self._targets[0]):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        # A test file may launch kernels as it is imported.
        self._results.clear()
        report = yield
        if report.passed and (complaint := self._complaint(collector)):
            report.outcome, report.longrepr = "failed", complaint
        return report

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "rewave_mcpu" in metafunc.fixturenames:
            metafunc.parametrize("rewave_mcpu", self._targets, indirect=True, scope="session")

    @pytest.fixture(scope="session", autouse=True)
    @staticmethod
    def _rewave_simulation(pytestconfig: pytest.Config, rewave_mcpu: str) -> Iterator[None]:
        with _simulation(pytestconfig, rewave_mcpu):
            yield

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        self._results.clear()
        if len(self._targets) > 1 and not _is_repeated(item):
            pytest.fail("pytest cannot repeat this kind of test: give --rewave-mcpu one target")
        return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        yield
        self._judge(item)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, None, None]:
        # A test that has failed for another reason need not fail twice.
        self._results.clear()
        yield
        self._judge(item)

    def _judge(self, item: pytest.Item) -> None:
        if complaint := self._complaint(item):
            pytest.fail(complaint, pytrace=False)

    def _complaint(self, node: pytest.Item | pytest.Collector) -> str | None:
        markers = list(node.iter_markers("rewave_allow"))
        lines = {
            f"`{result.kernel}`: {finding}": None
            for result in self._results
            for finding in result.findings
            if not any(finding.kind in marker.args or not marker.args for marker in markers)
        }
        shown = "\n".join(list(lines)[:_SHOWN_FINDINGS])
        return f"the simulator has {len(lines)} findings:\n{shown}" if lines else None


def _is_repeated(item: pytest.Item) -> bool:
    """A unittest case or a doctest takes no parameters."""
    return hasattr(item, "callspec") and "rewave_mcpu" in item.callspec.params
