"""Triton's kernels in the simulator."""

import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

import rewave
from rewave.triton import prune, simulate, tensor


@pytest.fixture(params=["llvm", "native"])
def simulation(request):
    with simulate("gfx942", request.param) as running:
        yield running


@triton.jit
def add(x, y, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    total = tl.load(x + at, at < n).to(tl.float32) + tl.load(y + at, at < n).to(tl.float32)
    tl.store(out + at, total, at < n)


@triton.jit
def matmul(a, b, c, k, M: tl.constexpr, BK: tl.constexpr):
    rows, steps = tl.arange(0, M), tl.arange(0, BK)
    total = tl.zeros((M, M), tl.float32)
    for start in range(0, k, BK):
        left = tl.load(a + rows[:, None] * k + start + steps[None, :])
        right = tl.load(b + (start + steps[:, None]) * M + rows[None, :])
        total = tl.dot(left, right, total)
    tl.store(c + rows[:, None] * M + rows[None, :], total)


def small(dtype, *shape):
    return np.random.default_rng(shape).integers(-4, 5, shape).astype(dtype)


@pytest.mark.parametrize("engine", ["llvm", "native"])
@pytest.mark.parametrize("mcpu", ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"])
def test_a_product_on_each_family(mcpu, engine):
    a, b = small(ml_dtypes.bfloat16, 32, 64), small(ml_dtypes.bfloat16, 64, 32)
    c = np.zeros((32, 32), np.float32)
    with simulate(mcpu, engine) as simulation:
        compiled = matmul[(1,)](a, b, c, 64, M=32, BK=32)
    np.testing.assert_array_equal(c, a.astype(float) @ b.astype(float))
    assert mcpu in compiled.asm["amdgcn"]
    assert compiled.n_regs > 0
    # The LLVM of Triton 3.7 meets an erratum on gfx1100.
    allowed = {"erratum"} if engine == "llvm" else set()
    assert {finding.kind for finding in simulation.findings} <= allowed


def test_engines_do_not_share_compiled_kernels():
    x = small(np.float32, 64)
    made = []
    for engine in ("llvm", "native", "llvm"):
        with simulate("gfx942", engine):
            made.append(add[(1,)](x, x, x.copy(), 64, BLOCK=64).asm)
    theirs, ours, again = made
    assert ours["hsaco"] == rewave.compile(ours["llir"], "gfx942").code_object
    assert ours["hsaco"] != theirs["hsaco"] == again["hsaco"]


@pytest.mark.parametrize("other", [("gfx950", "llvm"), ("gfx942", "native")])
def test_a_compiled_kernel_is_not_passed_off_as_another_simulations(other):
    x = small(np.float32, 64)
    with simulate("gfx942"):
        compiled = add[(1,)](x, x, x.copy(), 64, BLOCK=64)
    with simulate(*other), pytest.raises(rewave.LaunchError, match="for gfx942 by the llvm"):
        compiled[(1, 1, 1)](x, x, x, 64, 64)


def test_the_native_engine_does_not_fall_back_when_its_hook_is_replaced():
    x = small(np.float32, 64)
    with simulate("gfx942", "native"):
        triton.knobs.runtime.add_stages_inspection_hook = None
        with pytest.raises(rewave.LaunchError, match="by the llvm engine"):
            add[(1,)](x, x, x, 64, BLOCK=64)


@pytest.mark.usefixtures("simulation")
@pytest.mark.parametrize("wrong", [[1.0], np.zeros(4, ">f4"), np.zeros(4, np.complex64), 2**70])
def test_a_wrong_argument_is_named(wrong):
    x = small(np.float32, 4)
    with pytest.raises(rewave.ArgumentError, match="`y` of `add`"):
        add[(1,)](x, wrong, x, 4, BLOCK=64)


def test_a_stride_is_never_rounded():
    with pytest.raises(rewave.Error, match="no whole numbers"):
        tensor(np.zeros(4, "f4,i2")["f0"]).stride()


@pytest.mark.usefixtures("simulation")
def test_a_grid_counts_programs_whatever_their_type():
    x, out = np.ones(257 * 64, np.float32), np.zeros(257 * 64, np.float32)
    add[lambda _: (np.int16(257),)](x, x, out, out.size, BLOCK=64)
    assert (out == 2).all()
    with pytest.raises(rewave.LaunchError, match=r"not -1$"):
        add[(-1,)](x, x, out, out.size, BLOCK=64)


@pytest.mark.usefixtures("simulation")
def test_a_bf16_scalar_is_cut_as_triton_cuts_it():
    @triton.jit
    def put(out, value: tl.bfloat16):
        tl.store(out, value)

    out = np.zeros(1, np.float32)
    for value, wanted in [(1.007, 1), (ml_dtypes.bfloat16(1.5), 1.5)]:
        put[(1,)](out, value)
        assert out[0] == wanted


@pytest.mark.usefixtures("simulation")
def test_kernels_with_the_same_code_keep_their_own_lines():
    def check(kernel):
        line = kernel.fn.__code__.co_firstlineno + 2
        with pytest.raises(rewave.Fault, match=rf"test_triton\.py:{line}:"):
            kernel[(1,)](np.zeros(60, np.int32))

    @triton.jit
    def twin(target):
        tl.store(target + tl.arange(0, 64), 1)

    check(twin)

    @triton.jit
    def twin(target):
        tl.store(target + tl.arange(0, 64), 1)

    check(twin)


@pytest.mark.parametrize("dtype", [np.float16, np.int8, ml_dtypes.float8_e4m3fnuz])
def test_views_and_types(simulation, dtype):
    x, out = small(dtype, 301), np.zeros(300, np.float32)
    add[lambda meta: (triton.cdiv(300, meta["BLOCK"]),)](x, x[1:], out, np.int32(300), BLOCK=128)
    np.testing.assert_array_equal(out, x[:-1].astype(float) + x[1:].astype(float))
    assert simulation.last_result.kernel == "add"


def test_an_empty_grid_does_nothing(simulation):
    x = np.ones(4, np.float32)
    add[(0,)](x, x, x, 4, BLOCK=64)
    assert x.tolist() == [1] * 4


@pytest.mark.usefixtures("simulation")
def test_torch():
    torch = pytest.importorskip("torch")
    device = triton.runtime.driver.active.get_active_torch_device()
    x = torch.arange(100, dtype=torch.bfloat16, device=device, requires_grad=True)
    bits = torch.ones(100, dtype=torch.float16).view(torch.int16)
    out = torch.empty(100)
    add[(2,)](x, triton.reinterpret(bits, tl.float16), out, 100, BLOCK=64)
    assert out.tolist() == list(range(1, 101))


@pytest.mark.usefixtures("simulation")
def test_scalars_and_tuples():
    @triton.jit
    def gather(out, flag, one, large, pair, half: tl.float16, absent):
        total = flag.to(tl.float64) + one + large + tl.load(pair[0]) + pair[1] + half
        tl.store(out, total)

    out = np.zeros(1)
    gather[(1,)](out, True, 1, -(2**40), (np.array([8.0]), 0.25), 0.5, None)
    assert out[0] == 1 + 1 - 2**40 + 8 + 0.25 + 0.5


@pytest.mark.usefixtures("simulation")
def test_tensor_descriptors():
    @triton.jit
    def double(tiles):
        tiles.store([0, 16], 2 * tiles.load([0, 0]))

    x = small(np.float32, 16, 32)
    double[(1,)](TensorDescriptor.from_tensor(tensor(x), [16, 16]))
    np.testing.assert_array_equal(x[:, 16:], 2 * x[:, :16])


@pytest.mark.usefixtures("simulation")
def test_a_table_of_addresses_leads_to_its_arrays():
    @triton.jit
    def scatter(table):
        to = tl.load(table + tl.program_id(0)).to(tl.pointer_type(tl.int32))
        tl.store(to, 10 + tl.program_id(0))

    arrays = [np.zeros(1, np.int32) for _ in range(3)]
    scatter[(3,)](np.array([array.ctypes.data for array in arrays]))
    assert [array[0] for array in arrays] == [10, 11, 12]
    with pytest.raises(rewave.Fault, match="out of bounds"):
        scatter[(1,)](np.array([4096]))


@pytest.mark.usefixtures("simulation")
def test_a_fault_names_the_argument_and_the_line():
    @triton.jit
    def unmasked(target):
        tl.store(target + tl.arange(0, 64), 1)

    line = unmasked.fn.__code__.co_firstlineno + 2
    with pytest.raises(rewave.Fault, match=rf"out of bounds.*`target`.*test_triton\.py:{line}"):
        unmasked[(1,)](np.zeros(60, np.int32))


def test_a_launch_beyond_the_lds_is_refused_as_on_a_gpu():
    a = small(np.float32, 64, 512)
    with simulate("gfx942"), pytest.raises(triton.OutOfResources, match="shared memory"):
        matmul[(1,)](a, a, a, 512, M=64, BK=512)


def test_an_autotuner_tries_each_configuration_on_each_target():
    tried = []
    configs = [
        triton.Config({"BLOCK": block}, pre_hook=lambda args: tried.append(args["BLOCK"]))
        for block in (64, 256)
    ]

    @triton.autotune(configs, key=["n"], reset_to_zero=["total"], restore_value=["x"])
    @triton.jit
    def consume(x, total, n, BLOCK: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.atomic_add(total, tl.sum(tl.load(x + at)))
        tl.store(x + at, 0)

    for mcpu in ("gfx942", "gfx1100"):
        tried.clear()
        x, total = np.arange(1024, dtype=np.int32), np.zeros(1, np.int32)
        with simulate(mcpu):
            consume[lambda meta: (1024 // meta["BLOCK"],)](x, total, 1024)
        assert total[0] == sum(range(1024))
        assert not x.any()
        assert tried == [64, 256, 256]
    assert consume.cache == {}


def test_pruning():
    fits = triton.Config({"M": 32, "BK": 32})
    too_much_lds = triton.Config({"M": 64, "BK": 512}, num_warps=8)
    spills = triton.Config({"M": 128, "BK": 16}, num_warps=1, num_stages=1)
    spills.kwargs["waves_per_eu"] = 4
    kernel = triton.autotune([too_much_lds, fits, spills], key=[])(matmul)
    a = small(np.float32, 4)

    pruned = prune(kernel, a, a, a, k=512, mcpu="gfx942")
    assert kernel.configs == [fits]
    assert [(each.config, each.reason.split()[0]) for each in pruned] == [
        (too_much_lds, "cannot"),
        (spills, "spills"),
    ]
    kernel.configs = [spills]
    with simulate("gfx942", "native"), pytest.raises(rewave.Error, match="no configuration"):
        prune(kernel, a, a, a, 512)
    assert kernel.configs == [spills]


def test_a_simulation_leaves_triton_as_it_was():
    def state():
        hook = triton.knobs.runtime.add_stages_inspection_hook
        return triton.runtime.driver._active, hook, triton.JITFunction.run

    before = state()
    with simulate("gfx950", "native"):
        with simulate("gfx1100"):
            assert triton.runtime.driver.active.get_current_target().warp_size == 32
            assert triton.knobs.runtime.add_stages_inspection_hook is None
        assert triton.runtime.driver.active.get_current_target().arch == "gfx950"
        simulate("gfx942")
    assert state() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sm_90"], "sm_90"),
        (["gfx900"], "does not run"),
        (["gfx942:xnack-"], "no settings"),
        (["gfx942", "gcc"], "not `gcc`"),
    ],
)
def test_bad_simulations_are_refused(arguments, message):
    with pytest.raises(rewave.Error, match=message):
        simulate(*arguments)


def test_the_interpreter_is_refused(monkeypatch):
    monkeypatch.setenv("TRITON_INTERPRET", "1")
    with pytest.raises(rewave.Error, match="TRITON_INTERPRET"):
        simulate("gfx942")


def test_another_version_gets_a_clear_message():
    code = "import triton; triton.__version__ = '3.6.0'; import rewave.triton"
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "needs Triton 3.7 to 3.9, and finds Triton 3.6.0" in errors


@pytest.mark.parametrize("block", [1, 64, 128, 256])
def test_spare_waves_make_no_race(simulation, block):
    @triton.jit
    def increment(x, BLOCK: tl.constexpr):
        at = tl.arange(0, BLOCK)
        tl.store(x + at, tl.load(x + at) + 1)

    x = np.arange(block, dtype=np.int32)
    increment[(1,)](x, BLOCK=block)
    np.testing.assert_array_equal(x, np.arange(block) + 1)
    assert simulation.findings == []


def test_findings_are_warnings(simulation):
    @triton.jit
    def racy(winner):
        tl.store(winner, tl.program_id(0))

    with pytest.warns(rewave.FindingWarning, match=r"race.*`winner`.*test_triton\.py") as warned:
        racy[(2,)](np.zeros(1, np.int32))
    assert warned[-1].filename == __file__
    assert [finding.kind for finding in simulation.findings] == ["race"]


@pytest.mark.usefixtures("simulation")
def test_prints_and_assertions(capsys):
    @triton.jit(debug=True)
    def check(x):
        value = tl.load(x)
        tl.device_print("value", value)
        tl.device_assert(value < 100, "too large")

    check[(1,)](np.array([42], np.int32), num_warps=1)
    assert "value: 42" in capsys.readouterr().out
    with pytest.raises(rewave.Fault, match="too large"):
        check[(1,)](np.array([142], np.int32), num_warps=1)
    assert "value: 142" in capsys.readouterr().out
