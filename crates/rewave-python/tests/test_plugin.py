"""The pytest plugin, on suites of its own."""

import pytest

SUITE = """
import numpy as np
import pytest
import rewave
import triton
import triton.language as tl

TARGET_ON_IMPORT = triton.runtime.driver.active.get_current_target().arch

@triton.jit
def answer(out):
    tl.store(out, 42)

def racy():
    rewave.load({kernels!r}).launch("racy", 2, 1, [np.zeros(1, np.int32)])

def test_clean(rewave_mcpu):
    out = np.zeros(1, np.int32)
    assert answer[(1,)](out).metadata.target.arch == rewave_mcpu
    assert out[0] == 42
    assert TARGET_ON_IMPORT == "gfx90a"

def test_finding():
    racy()

@pytest.mark.rewave_allow("race")
def test_allowed():
    racy()

@pytest.mark.rewave_allow("wait")
def test_other_kind():
    racy()
"""


def test_a_suite_runs_on_each_target_and_findings_fail(pytester, kernels_path):
    pytester.makepyfile(SUITE.format(kernels=str(kernels_path)))
    result = pytester.runpytest_subprocess(
        "-v",
        "-Werror::pytest.PytestWarning",
        "--rewave-mcpu=gfx90a,gfx1100",
        "--rewave-engine=native",
    )
    result.assert_outcomes(passed=4, failed=4)
    result.stdout.fnmatch_lines(
        [
            "*test_clean?gfx1100? PASSED*",
            "*test_finding?gfx1100? FAILED*",
            "*`racy`: race*",
        ]
    )


def test_without_the_option_nothing_changes(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_untouched(rewave_mcpu):
            assert rewave_mcpu == "gfx942"
            assert "triton" not in sys.modules
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_an_unknown_target_is_wrong_usage(pytester):
    result = pytester.runpytest_subprocess("--rewave-mcpu=gfx942,gfx1")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*--rewave-mcpu*gfx1*"])


def test_a_unittest_case_is_not_passed_off_as_run_on_each_target(pytester):
    pytester.makepyfile(
        """
        import unittest

        class Case(unittest.TestCase):
            def test_target(self):
                import triton
                assert triton.runtime.driver.active.get_current_target().arch == "gfx950"
        """
    )
    pytester.runpytest_subprocess("--rewave-mcpu=gfx950").assert_outcomes(passed=1)
    pytester.runpytest_subprocess("--rewave-mcpu=gfx950,gfx942").assert_outcomes(errors=1)


def test_a_doctest_is_not_passed_off_as_run_on_each_target(pytester):
    pytester.maketxtfile(test_sum=">>> 1 + 1\n2")
    result = pytester.runpytest_subprocess("--rewave-mcpu=gfx950,gfx942")
    result.stdout.fnmatch_lines(["*cannot repeat this kind of test*"])


def test_a_finding_during_import_is_an_error(pytester, kernels_path):
    racy = f"""
        import numpy as np, pytest, rewave

        rewave.load({str(kernels_path)!r}).launch("racy", 2, 1, [np.zeros(1, np.int32)])

        def test_imported():
            assert rewave
        """
    pytester.makepyfile(racy)
    result = pytester.runpytest_subprocess("--rewave-mcpu=gfx942")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*`racy`: race*"])
    pytester.makepyfile(racy + "\n        pytestmark = pytest.mark.rewave_allow()")
    pytester.runpytest_subprocess("--rewave-mcpu=gfx942").assert_outcomes(passed=1)
