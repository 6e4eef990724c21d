"""Compiling, loading, reports and edits."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rewave

COMMAND = Path(sys.executable).with_name("rewave")
needs_clang = pytest.mark.skipif(not shutil.which("clang-22"), reason="needs clang")


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, check=True).stdout


def saxpy(module):
    y = np.ones(4, np.float32)
    module.launch("saxpy", 4, 4, [np.float32(2), np.arange(4, dtype=np.float32), y])
    return y.tolist()


def test_answers_are_those_of_the_command(kernels_path):
    module = rewave.load(kernels_path, "gfx90a")
    flags = (kernels_path, "--mcpu=gfx90a")
    assert module.code_object == command("build", *flags, "--emit=hsaco", "-o", "-")
    assert module.assembly == command("build", *flags, "--emit=asm", "-o", "-").decode()
    assert module.report == json.loads(command("report", *flags, "--format=json"))
    explanation = module.why("saxpy", workgroup_size=128, dynamic_lds=40000)
    why = ("why", *flags, "saxpy", "--workgroup-size=128", "--dynamic-lds=40000")
    assert str(explanation) == command(*why).decode()
    assert explanation == json.loads(command(*why, "--format=json"))


def test_the_command_gives_its_exit_status(tmp_path):
    assert rewave.__version__ in command("--version").decode()
    assert subprocess.run([COMMAND, "report", tmp_path / "absent.ll"]).returncode == 1
    assert subprocess.run([sys.executable, "-m", "rewave", "--no-such-flag"]).returncode == 2


def test_the_command_does_not_import_numpy():
    code = "import sys, rewave.__main__; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_every_form_of_a_module_runs(module, tmp_path):
    path = tmp_path / "kernels.hsaco"
    path.write_bytes(module.code_object)
    forms = [
        rewave.compile(module.text, opt_level=0, jobs=1, cache=False),
        rewave.compile(module.assembly),
        rewave.load(module.code_object),
        rewave.load(path),
    ]
    for form in forms:
        assert saxpy(form) == [1, 3, 5, 7]
        assert form.kernels == module.kernels
        assert pickle.loads(pickle.dumps(form)).code_object == form.code_object


@needs_clang
@pytest.mark.parametrize("engine", ["native", "llvm"])
def test_a_source_file_goes_through_clang(tmp_path, engine):
    path = tmp_path / "answer.cl"
    path.write_text("kernel void answer(global int *out, int at) {\n  out[at] = VALUE;\n}\n")
    module = rewave.load(path, "gfx1100", engine=engine, clang_args=["-DVALUE=42"])
    out = np.zeros(2, np.int32)
    module.launch("answer", 1, 1, [out, 0])
    with pytest.raises(rewave.Fault, match=r"answer\.cl:2"):
        module.launch("answer", 1, 1, [out, 2])

    path.write_text(path.read_text().replace("VALUE", "VALUE + 1"))
    module.reload()
    path.unlink()
    pickle.loads(pickle.dumps(module)).launch("answer", 1, 1, [out, np.int32(1)])
    assert out.tolist() == [42, 43]


def test_errors_show_their_line():
    with pytest.raises(rewave.CompileError, match="ret i32 %missing") as raised:
        rewave.compile("define i32 @f() {\n  ret i32 %missing\n}")
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics[0]["line"] == 2


def test_warnings_are_shown():
    with pytest.warns(rewave.CompileWarning, match="elsewhere"):
        rewave.compile(
            "declare void @elsewhere()\n"
            "define amdgpu_kernel void @k() {\n  call void @elsewhere()\n  ret void\n}"
        )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rewave.compile("", "gfx1"), "gfx1"),
        (lambda: rewave.compile("", engine="gcc"), "gcc"),
        (lambda: rewave.compile("", llc_args=["-O1"]), "llvm"),
        (lambda: rewave.compile("", clang_args="-O1"), "must be a list"),
        (lambda: rewave.compile("", speed=3), "no option `speed`"),
        (lambda: rewave.compile(b""), "takes text"),
        (lambda: rewave.load("absent.ll"), "cannot read absent.ll"),
        (lambda: rewave.load(b"\x7fELF"), "cannot read"),
        (lambda: rewave.compile("").why("f"), "no function"),
        (lambda: rewave.compile("").reload(), "not loaded from a file"),
    ],
)
def test_bad_requests_are_refused(call, message):
    with pytest.raises(rewave.Error, match=message):
        call()


def test_an_edit_compiles_one_function(kernels_path):
    module = rewave.load(kernels_path, cache=False)
    assert saxpy(module) == [1, 3, 5, 7]
    assert module.edit("fmul float", "fadd float") == ["scaled"]
    assert saxpy(module) == [3, 4, 5, 6]
    constant = "define float @scaled(float %a, float %x) noinline {\n  ret float %a\n}"
    assert module.set_function(constant) == ["scaled"]
    assert saxpy(module) == [3, 3, 3, 3]
    assert module.code_object == rewave.compile(module.text).code_object
    assert saxpy(pickle.loads(pickle.dumps(module))) == [3, 3, 3, 3]
    assert module.reload() == ["scaled"]
    assert saxpy(module) == [1, 3, 5, 7]


def test_a_reload_reads_no_other_file_of_the_same_name(kernels_path, tmp_path, monkeypatch):
    monkeypatch.chdir(kernels_path.parent)
    module = rewave.load(kernels_path.name)
    (tmp_path / kernels_path.name).write_text("")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(rewave.Error, match="working directory has changed"):
        module.reload()


def test_a_failed_edit_changes_nothing(module):
    before = module.code_object
    with pytest.raises(rewave.CompileError):
        module.edit("fmul float", "fmul i32")
    with pytest.raises(rewave.Error, match="times, not once"):
        module.edit("ret void", "unreachable")
    with pytest.raises(rewave.Error, match="binary"):
        rewave.load(before).edit("a", "b")
    assert module.code_object == before
