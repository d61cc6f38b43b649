"""In a process that has limits, or that exits while it computes."""

import subprocess
import sys

import pytest

import perpend as pp
from support import linux, run_python

PRELUDE = "import os, resource, numpy as np, perpend as pp\ng = np.random.default_rng(0)\n"


def leaving(megabytes, limit="RLIMIT_AS"):
    """Code that limits the address space to so much more than is in use."""
    field = {"RLIMIT_AS": 0, "RLIMIT_DATA": 5}[limit]
    return f"""
held = int(open("/proc/self/statm").read().split()[{field}]) * resource.getpagesize()
resource.setrlimit(resource.{limit}, (held + {megabytes} * 10**6,) * 2)
"""


@linux
@pytest.mark.parametrize("limit", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_the_memory_guard_knows_ulimit(limit):
    code = """
assert pp.pairwise(g.normal(size=(8, 1500)), "dcor", n_threads=1).nbytes == 18e6
try:
    pp.pairwise(g.normal(size=(8, 10_000)), "dcor", n_threads=1)
except MemoryError as error:
    print(error)
"""
    message = run_python(PRELUDE + leaving(400, limit) + code)
    assert "needs 0.80 GB of memory and this process can take 0.3" in message


@linux
@pytest.mark.skipif(not pp._core.config().openmp, reason="built without OpenMP")
def test_default_threads_fit_in_the_address_space():
    """The stacks of 64 threads do not, and OpenMP ends a process in which one cannot start."""
    code = """
x = g.normal(size=(5000, 2))
print(pp.dcor(x, x**2) == pp.dcor(x, x**2, n_threads=1))
"""
    assert run_python(PRELUDE + leaving(100) + code, OMP_NUM_THREADS="64") == "True\n"


@linux
def test_a_call_may_allow_more_threads_than_can_start():
    code = """
x, y = g.normal(size=(2, 20_000, 8))
found = [pp.dependence_many(x, y, measure="dcor", n_threads=count) for count in (10_000, 1)]
print(np.array_equal(*found))
"""
    assert run_python(PRELUDE + leaving(5000, "RLIMIT_DATA") + code) == "True\n"


def test_exit_while_daemon_threads_are_inside_calls():
    code = """
import sys, threading, time, warnings
small, large = g.normal(size=(300, 3)), g.normal(size=(200_000, 3))
started = threading.Semaphore(0)

def slowly(*arguments):
    time.sleep(0.01)
    return 1.0

def repeat(call):
    started.release()
    while True:
        call()

class Lingering:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)  # Each thread meets the interpreter while it is exiting.

calls = [
    lambda: pp.dcor(small, small),
    lambda: pp.dcor(large, large, n_threads=2),
    lambda: pp.hsic(small, small, kernel=pp.kernels.Custom(slowly)),
    lambda: pp.independence_test(small, small, measure=slowly),
    lambda: pp.dcor(0 * small[:9], small[:9]),  # Its warning is built by Python code.
    lambda: pp.independence_test(small[:9], small[:9], n_resamples=9),  # So is its result.
]
warnings.simplefilter("ignore")
sys.setswitchinterval(1e-5)
for call in calls:
    threading.Thread(target=repeat, args=[call], daemon=True).start()
    started.acquire()
time.sleep(0.3)
os.lingering = Lingering()
raise SystemExit(7)
"""
    done = subprocess.run([sys.executable, "-c", PRELUDE + code], capture_output=True, timeout=240)
    assert (done.returncode, done.stderr) == (7, b"")
