"""Products that are shared among threads, and whose settings decide how many there are."""

import os
import subprocess
import sys

import numpy as np
import pytest

from xetal import cores as sharing

THREADS = """
import os, sys, threadpoolctl
def threads():
    counts = [it["num_threads"] for it in threadpoolctl.threadpool_info()]
    return counts, os.getenv("OPENBLAS_NUM_THREADS")
"""
AS_COMMAND = """
from xetal.__main__ import main
sys.argv[1:] = ["-e", '"m:" u_se< "Matrix"; _ := m:s_ingular 420 420 r_eshape 1.5']
assert main() == 0
"""


@pytest.mark.parametrize("cores", [2, 3, 7])
@pytest.mark.parametrize(
    ("left", "right"),
    [((9, 4), (4, 5)), ((1, 6), (6, 11)), ((3, 1, 8, 4), (2, 4, 3)), ((2, 90), (90, 1))],
)
@pytest.mark.parametrize("dtype", [np.int64, np.float64])
def test_a_shared_product_is_numpy_s(monkeypatch, cores, left, right, dtype):
    monkeypatch.setattr(sharing, "_cores", cores)
    monkeypatch.setattr(sharing, "_SHARE", 1)
    numbers = np.random.default_rng(0).integers
    x, y = numbers(-9, 9, left).astype(dtype), numbers(-9, 9, right[::-1]).astype(dtype).T
    np.testing.assert_array_equal(sharing.matmul(x, y), x @ y, strict=True)


def threads_after(script, **settings):
    environment = {name: it for name, it in os.environ.items() if not name.endswith("_THREADS")}
    command = [sys.executable, "-c", f"{THREADS}{script}\nprint(threads())"]
    return subprocess.check_output(command, env=environment | settings, text=True).strip()


@pytest.mark.skipif(sys.platform == "darwin", reason="NumPy may use Accelerate there")
def test_the_command_keeps_openblas_on_one_thread_between_long_jobs():
    assert threads_after(AS_COMMAND) == "([1], None)"


def test_the_user_s_settings_and_a_host_s_stay():
    chosen = {"OPENBLAS_NUM_THREADS": "2"}
    assert threads_after(AS_COMMAND, **chosen) == threads_after("import numpy", **chosen)
    assert threads_after("import xetal; xetal.eval('1')") == threads_after("import numpy")
