"""What a device keeps across launches."""

import numpy as np
import pytest

import rewave


def test_buffers_stay_on_the_device(module):
    device = rewave.Device()
    x = device.upload(np.arange(4, dtype=np.float32))
    y = device.zeros((2, 2), np.float32)
    y.write(1)
    for _ in range(2):
        device.launch(module, "saxpy", 4, 4, [2, x, y])
    assert y.read().tolist() == [[1, 5], [9, 13]]


def test_a_table_holds_buffers_and_arrays(module):
    device = rewave.Device()
    buffer, array = device.zeros(1, np.int32), np.zeros(1, np.int32)
    device.launch(module, "scatter", 2, 2, [[buffer, array]])
    assert (buffer.read()[0], array[0]) == (10, 11)


def test_variables_last_until_the_module_is_unloaded(module):
    def tick(launch, *leading):
        out = np.zeros(1, np.int32)
        launch(*leading, "tick", 1, 1, [out])
        return out[0]

    assert [tick(module.launch), tick(module.launch)] == [6, 6]
    device = rewave.Device()
    assert [tick(device.launch, module), tick(device.launch, module)] == [6, 7]
    count = device.variable(module, "count", np.int32)
    assert count.read().tolist() == [7]
    count.write(20)
    assert tick(device.launch, module) == 21
    device.unload(module)
    assert tick(device.launch, module) == 6


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_variable_does_not_outlast_its_module(module, is_edited):
    device = rewave.Device()
    count = device.variable(module, "count", np.int32)
    if is_edited:
        module.edit("global i32 5", "global i32 77")
    else:
        device.unload(module)
    device.variable(module, "count")
    for use in (count.read, lambda: device.launch(module, "tick", 1, 1, [count])):
        with pytest.raises(rewave.Error, match="unloaded or changed"):
            use()


def test_a_device_is_usable_after_a_fault(module):
    device, out = rewave.Device(), np.zeros(3, np.uint8)
    with pytest.raises(rewave.Fault):
        device.launch(module, "number", 4, 4, [out, 1])
    device.launch(module, "number", 3, 3, [out, 1])
    assert out.tolist() == [0, 1, 2]


def test_misuse_is_refused(module):
    device = rewave.Device()
    buffer = device.zeros(1, np.int32)
    with pytest.raises(rewave.ArgumentError, match=r"argument 0.*another device"):
        module.launch("tick", 1, 1, [buffer])
    with pytest.raises(rewave.Error, match="do not fit"):
        buffer.write([1, 2])
    with pytest.raises(rewave.Error, match="absent"):
        device.variable(module, "absent")
    with pytest.raises(rewave.Error, match="no whole number"):
        device.variable(module, "count", np.int64)
    with pytest.raises(rewave.Error, match="cannot be freed"):
        device.variable(module, "count").free()
    with pytest.raises(rewave.Error, match="cannot hold object"):
        device.upload([None])
    buffer.free()
    with pytest.raises(rewave.Error, match="freed"):
        buffer.read()
    with pytest.raises(rewave.ArgumentError, match=r"argument 0.*freed"):
        device.launch(module, "tick", 1, 1, [buffer])
