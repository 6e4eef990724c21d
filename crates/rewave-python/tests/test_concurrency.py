"""Threads, processes and signals."""

import multiprocessing
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest


def scale(module, factor):
    y = np.zeros(1, np.float32)
    module.launch("saxpy", 1, 1, [factor, np.ones(1, np.float32), y])
    return y[0]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_sweep_on_a_process_pool(module, method):
    assert scale(module, 1) == 1
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(partial(scale, module), range(4))) == [0, 1, 2, 3]


def test_threads_launch_while_another_edits(module):
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(partial(scale, module), range(50))
        for number in range(10):
            module.set_function(f"define i32 @extra() {{\n  ret i32 {number}\n}}")
        assert list(results) == list(range(50))


def test_threads_that_share_an_array_lose_no_store(module):
    ones, total = np.ones(4, np.float32), np.zeros(4, np.float32)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: module.launch("saxpy", 4, 4, [1, ones, total]), range(200)))
    assert total.tolist() == [200] * 4


def test_ctrl_c_stops_a_launch(module):
    out = np.zeros(1, np.int32)
    assert "forever" in module.kernels
    # The timer's thread can run only if the launch has released the GIL.
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    before = signal.signal(signal.SIGINT, signal.default_int_handler)

    def run():
        timer.start()
        module.launch("forever", 1, 1, [out], max_instructions=2**63)

    try:
        with pytest.raises(KeyboardInterrupt):
            run()
    finally:
        timer.join()
        signal.signal(signal.SIGINT, before)
    assert out[0] == 0
    module.launch("tick", 1, 1, [out])
    assert out[0] == 6
