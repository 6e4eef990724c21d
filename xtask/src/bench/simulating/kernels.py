"""The kernels of the simulator's benchmark, each with a launch and NumPy's result."""

from dataclasses import dataclass

import numpy as np
import triton
import triton.language as tl


@dataclass(frozen=True)
class Case:
    kernel: triton.JITFunction
    programs: tuple[int, ...]
    inputs: list[np.ndarray]
    #: The arguments after the inputs and the output, and Triton's options.
    keywords: dict[str, object]
    expected: np.ndarray


@triton.jit
def gemm(a, b, c, n, k, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    rows = tl.program_id(0) * BM + tl.arange(0, BM)[:, None]
    columns = tl.program_id(1) * BN + tl.arange(0, BN)[None, :]
    left = a + rows * k + tl.arange(0, BK)[None, :]
    right = b + tl.arange(0, BK)[:, None] * n + columns
    total = tl.zeros((BM, BN), tl.float32)
    for _ in range(0, k, BK):
        total = tl.dot(tl.load(left), tl.load(right), total)
        left += BK
        right += BK * n
    tl.store(c + rows * n + columns, total.to(tl.float16))


@triton.jit
def attention(q, k, v, out, n, scale, D: tl.constexpr, BM: tl.constexpr, BN: tl.constexpr):
    head = tl.program_id(1) * n * D
    features = tl.arange(0, D)
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    tile = head + rows[:, None] * D + features[None, :]
    queries = tl.load(q + tile)
    most = tl.full((BM,), -float("inf"), tl.float32)
    mass = tl.zeros((BM,), tl.float32)
    total = tl.zeros((BM, D), tl.float32)
    for start in range(0, n, BN):
        tokens = start + tl.arange(0, BN)
        keys = tl.load(k + head + tokens[None, :] * D + features[:, None])
        scores = tl.dot(queries, keys) * scale
        new_most = tl.maximum(most, tl.max(scores, 1))
        weights = tl.exp2(scores - new_most[:, None])
        decay = tl.exp2(most - new_most)
        mass = mass * decay + tl.sum(weights, 1)
        values = tl.load(v + head + tokens[:, None] * D + features[None, :])
        total = tl.dot(weights.to(tl.float16), values, total * decay[:, None])
        most = new_most
    tl.store(out + tile, (total / mass[:, None]).to(tl.float16))


def _normal(*shape: int) -> np.ndarray:
    return np.random.default_rng(1).normal(size=shape).astype(np.float16)


def gemm_case() -> Case:
    n = 1024
    a, b = _normal(2, n, n)
    keywords = {"n": n, "k": n, "BM": 128, "BN": 128, "BK": 64, "num_warps": 4, "num_stages": 2}
    expected = a.astype(np.float64) @ b.astype(np.float64)
    return Case(gemm, (n // 128, n // 128), [a, b], keywords, expected)


def attention_case() -> Case:
    heads, n, d = 4, 1024, 64
    q, k, v = _normal(3, heads, n, d)
    weights = np.exp(q.astype(np.float64) @ k.astype(np.float64).transpose(0, 2, 1) / d**0.5)
    expected = weights / weights.sum(axis=2, keepdims=True) @ v.astype(np.float64)
    scale = float(np.log2(np.e) / d**0.5)
    keywords = {"n": n, "scale": scale, "D": d, "BM": 128, "BN": 64}
    options = {"num_warps": 4, "num_stages": 1}
    return Case(attention, (n // 128, heads), [q, k, v], keywords | options, expected)


CASES = {"gemm": gemm_case, "attention": attention_case}
