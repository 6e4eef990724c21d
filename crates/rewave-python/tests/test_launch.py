"""The arguments and results of a launch."""

import ctypes
import pickle
import re

import ml_dtypes
import numpy as np
import pytest

import rewave


class Foreign:
    """An array that has only DLPack."""

    def __init__(self, array):
        self._array = array

    def __dlpack__(self, **keywords):
        return self._array.__dlpack__(**keywords)


class OldForeign(Foreign):
    def __dlpack__(self):
        return self._array.__dlpack__()


class NoCapsule:
    def __dlpack__(self, **_):
        return 5


def floats(count=4):
    return np.arange(count, dtype=np.float32)


@pytest.mark.parametrize("wrap", [np.asarray, Foreign, OldForeign])
@pytest.mark.parametrize("two", [2, 2.0, np.float32(2), ctypes.c_float(2), b"\0\0\0\x40"])
def test_arrays_change_in_place(module, wrap, two):
    y = np.ones(4, np.float32)
    result = module.launch("saxpy", grid=(4,), workgroup=(4,), args=[two, wrap(floats()), wrap(y)])
    assert y.tolist() == [1, 3, 5, 7]
    assert result.findings == []
    assert result.stats["instructions"] > 0


def test_bf16(module):
    out = np.zeros(2, np.float32)
    module.launch("widen", 2, 2, [0.5, np.array([1.5, -3], ml_dtypes.bfloat16), out])
    assert out.tolist() == [2, -2.5]


def test_fp8(module):
    out = np.zeros(3, ml_dtypes.float8_e4m3fn)
    module.launch("number", 3, 3, [out, 1])
    assert out.astype(float).tolist() == [0, 2**-9, 2**-8]


def test_torch(module):
    torch = pytest.importorskip("torch")
    rest = torch.tensor([1.5, -3], dtype=torch.bfloat16, requires_grad=True)
    out = torch.zeros(3)
    module.launch("widen", 2, 2, [0.5, rest, out[1:]])
    assert out.tolist() == [0, 2, -2.5]
    narrow = torch.zeros(3, dtype=torch.float8_e4m3fn)
    module.launch("number", 3, 3, [Foreign(narrow), 1])
    assert narrow.float().tolist() == [0, 2**-9, 2**-8]
    with pytest.raises(rewave.ArgumentError, match="not in the CPU's memory"):
        module.launch("number", 1, 1, [torch.zeros(1, device="meta"), 1])
    jagged = torch.nested.nested_tensor([torch.ones(2), torch.ones(3)], layout=torch.jagged)
    with pytest.raises(rewave.ArgumentError, match="nested"):
        module.launch("number", 1, 1, [jagged, 1])


@pytest.mark.parametrize("wrap", [np.asarray, Foreign])
@pytest.mark.parametrize("step", [3, -2])
def test_strided_views(module, wrap, step):
    whole = np.full(12, 99, np.uint8)
    expected = whole.copy()
    view = whole[::step]
    expected[::step] = range(len(view))
    module.launch("number", len(view), len(view), [wrap(view), step])
    assert whole.tolist() == expected.tolist()


def test_views_of_one_buffer_share_their_bytes(module):
    whole, out = np.zeros(4, np.int32), np.zeros(1, np.int32)
    module.launch("store_then_load", 1, 1, [whole[2:], whole[::-1][1:], out])
    assert out.tolist() == [7]
    assert whole.tolist() == [0, 0, 7, 0]


def test_structs_and_vectors(module):
    class Job(ctypes.Structure):
        _fields_ = (("value", ctypes.c_int32), ("to", ctypes.c_void_p))

    out = np.zeros(4, np.int32)
    layout = np.dtype([("value", np.int32), ("to", np.uint64)], align=True)
    jobs = [
        Job(1, out[0:].ctypes.data),
        bytes(Job(2, out[1:].ctypes.data)),
        np.array([(3, out[2:].ctypes.data)], layout)[0],
    ]
    for job in jobs:
        module.launch("put", 1, 1, [job], reachable=[out])
    module.launch("last", 1, 1, [np.array([2, 3, 4], np.int32), out[3:]])
    assert out.tolist() == [1, 2, 3, 4]


def test_tables_of_pointers(module):
    a, b = np.zeros(1, np.int32), np.zeros(1, np.int32)
    module.launch("scatter", 2, 2, [[a, b]])
    assert (a[0], b[0]) == (10, 11)
    table = np.array([b.ctypes.data, a.ctypes.data], np.uint64)
    with pytest.raises(rewave.Fault, match="out of bounds"):
        module.launch("scatter", 2, 2, [table])
    module.launch("scatter", 2, 2, [table], reachable=[a, b])
    assert (a[0], b[0]) == (11, 10)


def test_local_pointers(module):
    out = np.zeros(1, np.int32)
    module.launch("through_lds", 1, 1, [rewave.Local(4), out])
    assert out[0] == 9


def test_read_only_arrays_are_read_and_never_written(module):
    memory = floats().tobytes()
    frozen, y = np.frombuffer(memory, np.float32), floats()
    module.launch("saxpy", 4, 4, [1, frozen, y])
    assert y.tolist() == [0, 2, 4, 6]
    with pytest.raises(rewave.Fault, match=r"argument 2.*read-only"):
        module.launch("saxpy", 4, 4, [1, y, frozen])
    assert memory == floats().tobytes()

    guarded = y[:]
    guarded.flags.writeable = False
    with pytest.raises(rewave.Fault, match=r"argument 2.*read-only"):
        module.launch("saxpy", 1, 1, [1, y[2:], guarded[1:]])
    assert y.tolist() == [0, 2, 4, 6]


def test_a_fault_names_its_argument_and_line_and_changes_nothing(module):
    out = np.full(3, 99, np.uint8)
    store = module.text.splitlines().index("  store i8 %byte, ptr addrspace(1) %to") + 1
    with pytest.raises(rewave.Fault, match=rf"out of bounds.*argument 0.*kernels\.ll:{store}"):
        module.launch("number", 4, 4, [out, 1])
    assert out.tolist() == [99, 99, 99]
    with pytest.raises(rewave.Fault, match="out of bounds"):
        module.launch("number", 1, 1, [None, 1])
    with pytest.raises(rewave.Fault, match="out of bounds"):
        module.launch("number", 1, 1, [out[:0], 1])
    with pytest.raises(rewave.Fault, match="runaway"):
        module.launch("forever", 1, 1, [floats()], max_instructions=1000)


def test_findings(module):
    result = pickle.loads(pickle.dumps(module.launch("racy", 2, 1, [floats()])))
    finding = result.findings[0]
    assert finding.kind == finding["kind"] == "race"
    assert "element 0 of argument 0" in str(finding)
    assert finding["frames"][0]["file"].endswith("kernels.ll")
    assert module.launch("racy", 2, 1, [floats()], sanitize=False).findings == []


UNALIGNED = np.zeros(32, np.uint8)[1:17].view(np.float32)


@pytest.mark.parametrize(
    ("kernel", "args", "index", "problem"),
    [
        ("saxpy", [1, floats()], 2, "is missing"),
        ("saxpy", [1, floats(), floats(), 1], 3, "one too many"),
        ("saxpy", [np.int32(1), floats(), floats()], 0, "takes `float`, not int32"),
        ("saxpy", [np.float64(1), floats(), floats()], 0, "takes `float`, not float64"),
        ("saxpy", [floats(1), floats(), floats()], 0, "not ndarray"),
        ("saxpy", [None, floats(), floats()], 0, "not NoneType"),
        ("saxpy", [1, 5, floats()], 1, "takes an array, not int"),
        ("saxpy", [1, floats(), UNALIGNED], 2, "aligned to 4 bytes"),
        ("saxpy", [1, floats().astype(">f4"), floats()], 1, "big-endian"),
        ("saxpy", [1, floats(), floats().astype(object)], 2, "Python objects"),
        ("saxpy", [1, floats(), np.zeros(4, "f8,O")["f0"]], 2, "Python objects"),
        ("saxpy", [1, NoCapsule(), floats()], 1, "no DLPack capsule"),
        ("saxpy", [1e50, floats(), floats()], 0, "cannot hold"),
        ("saxpy", [10**400, floats(), floats()], 0, "cannot hold"),
        ("number", [floats(), 1.5], 1, "takes `i32`, not float"),
        ("number", [floats(), np.float32(1)], 1, "takes `i32`, not float32"),
        ("number", [floats(), np.int64(1)], 1, "takes 4 bytes, not 8"),
        ("number", [floats(), 2**32], 1, "cannot hold"),
        ("store_then_load", [floats(), floats(), floats()[1:]], 2, "aligned to 16 bytes"),
        ("put", [bytes(12)], 0, "takes 16 bytes, not 12"),
        ("scatter", [[floats(), "x"]], 0, "takes an array, not str"),
        ("through_lds", [floats(), floats()], 0, "rewave.Local"),
    ],
)
def test_a_wrong_argument_is_named(module, kernel, args, index, problem):
    with pytest.raises(rewave.ArgumentError, match=f"argument {index}.*{re.escape(problem)}"):
        module.launch(kernel, 1, 1, args)


def test_machine_code_takes_no_number_without_a_type(module):
    with pytest.raises(rewave.ArgumentError, match=r"argument 0.*np\.float32"):
        rewave.load(module.code_object).launch("saxpy", 1, 1, [2, floats(), floats()])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kernel": "absent"}, "no function `absent`"),
        ({"kernel": "scaled"}, "not a kernel"),
        ({"grid": 0}, "`grid`"),
        ({"grid": (1, 1, 1, 1)}, "`grid`"),
        ({"workgroup": 1.0}, "`workgroup`"),
        ({"grid": 2048, "workgroup": 2048}, "2048"),
        ({"dynamic_lds": 1 << 20}, "LDS"),
        ({"threads": 0}, "`threads`"),
        ({"shared": 1}, "no option `shared`"),
    ],
)
def test_a_wrong_launch_is_refused(module, change, message):
    launch = {"kernel": "tick", "grid": 1, "workgroup": 1, "args": [floats()]}
    with pytest.raises(rewave.LaunchError, match=message):
        module.launch(**launch | change)
