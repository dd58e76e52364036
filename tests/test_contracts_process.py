"""What must never end or hang the process: an exit or a fork during a call, and its limits."""

import bz2
import gzip
import lzma
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from public_calls import GRAPH_CALLS

import eigencut as ec

needs_limits = pytest.mark.skipif(
    sys.platform != "linux" or "libasan" in os.environ.get("LD_PRELOAD", ""),
    reason="usage is read from /proc, and a sanitizer needs address space of its own",
)

PRELUDE = """
import os, resource, sys, threading, time
import numpy as np, pytest
from scipy import sparse
import eigencut as ec
from public_calls import CALLS, argument, bits

def allow(megabytes, kind=resource.RLIMIT_AS):
    pages = open("/proc/self/statm").read().split()[0 if kind == resource.RLIMIT_AS else 5]
    resource.setrlimit(kind, (int(pages) * resource.getpagesize() + megabytes * 2**20,) * 2)

def keep_calling(call):
    started = threading.Event()
    def repeat():
        while True:
            call()
            started.set()
    threading.Thread(target=repeat, daemon=True).start()
    started.wait()

def succeeds(child):
    return os.waitpid(child, 0)[1] == 0
"""


def run(code, **variables):
    """Run a program, which must end well and quietly."""
    done = subprocess.run(
        [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + code],
        cwd=Path(__file__).parent,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"} | variables,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (done.returncode, done.stderr) == (0, "")


# This object dies once Python has begun to stop its threads, and lets them ask for the GIL.
SLOW_EXIT = """
class Lingering:
    def __del__(self, sleep=time.sleep):
        sleep(0.5)
sys.modules["lingering"] = Lingering()
"""


def test_exit_during_every_call():
    run(f"""{SLOW_EXIT}
for name, call in CALLS.items():
    keep_calling(lambda call=call, data=argument(name, 3000): call(data, n_threads=2))
""")


@pytest.mark.parametrize("progress", ["None", "print_nothing", "doze", "call_again"])
def test_exit_between_reports(progress):
    run(f"""{SLOW_EXIT}
points = argument("kmeans", 10**5)
print_nothing = lambda *_: None
doze = lambda *_: time.sleep(0.2)
call_again = lambda *_: ec.kmeans(points, 1000, progress=doze)
options = dict(n_threads=3, progress={progress})
threading.Thread(target=ec.kmeans, args=(points, 5000), kwargs=options, daemon=True).start()
time.sleep(0.3)
""")


def test_exit_while_calls_fail():
    run(f"""{SLOW_EXIT}
graph = ec.Graph(argument("Graph", 3000))
keep_calling(lambda: pytest.raises(ValueError, ec.Graph, [[0, 1], [2, 0]]))
keep_calling(lambda: pytest.raises(KeyError, ec.cluster, graph, 2, progress=lambda *_: {{}}[0]))
keep_calling(graph.largest_component)
""")


def test_fork_while_another_thread_is_in_a_call():
    run("""
graph = ec.Graph(argument("Graph"))
answer = lambda: bits(ec.sweep_cut(graph, graph.degrees, n_threads=3))
expected = answer()
keep_calling(lambda: ec.partition(graph, 4, n_threads=3))
for _ in range(10):
    if (child := os.fork()) == 0:
        sys.exit(answer() != expected)
    assert succeeds(child) and answer() == expected
""")


def test_fork_during_the_very_first_call():
    run("""
import signal
points, kmeans = argument("kmeans", 50), ec.kmeans
def keep_clustering():
    while True:
        kmeans(points, 2)
for microseconds in range(0, 1000, 50):
    if (child := os.fork()) == 0:
        threading.Thread(target=keep_clustering, daemon=True).start()
        time.sleep(microseconds / 1e6)
        if (grandchild := os.fork()) == 0:
            signal.alarm(100)
            kmeans(points, 2)
            os._exit(0)
        sys.exit(not succeeds(grandchild))
    assert succeeds(child)
""")


def test_fork_from_the_progress_callback():
    run("""
points, children = argument("kmeans", 10**5), []
def fork(stage, fraction):
    if stage == "rounding" and not children:
        children.append(os.fork())
expected = bits(ec.kmeans(points, 200, n_threads=3))
try:
    assert bits(ec.kmeans(points, 200, n_threads=3, progress=fork)) == expected
except RuntimeError as error:
    assert children == [0] and "forked" in str(error)
assert bits(ec.kmeans(points, 200, n_threads=3)) == expected
assert children == [0] or succeeds(children[0])
""")


@pytest.mark.skipif(sys.platform != "linux", reason="threads are listed in /proc")
def test_threads_are_not_bound_to_their_creators_place():
    run(
        f"""
before = set(os.listdir("/proc/self/task"))
ec.spectral_cut(argument("Graph"), n_threads=2)
(helper,) = set(os.listdir("/proc/self/task")) - before
assert os.sched_getaffinity(int(helper)) == {os.sched_getaffinity(0)}
""",
        OMP_PROC_BIND="true",
        OMP_PLACES="threads",
    )


SAME_ON_MANY_THREADS = """
data = {{name: argument(name, 9000) for name in CALLS}}
for name, call in CALLS.items():
    call(argument(name, 24), n_threads=1)  # This loads the modules, and starts no thread.
{limit}
expected = [bits(CALLS[name](data[name], n_threads=1)) for name in CALLS]
for n_threads in None, 2**31 - 1:
    assert [bits(CALLS[name](data[name], n_threads=n_threads)) for name in CALLS] == expected
"""


@needs_limits
@pytest.mark.parametrize("limit", ["allow(150)", "allow(2000)", "allow(150, resource.RLIMIT_DATA)"])
def test_many_threads_in_little_memory(limit):
    run(SAME_ON_MANY_THREADS.format(limit=limit), OMP_NUM_THREADS="100000", OMP_STACKSIZE="1G")


@needs_limits
def test_a_table_on_many_threads_in_little_memory(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text(f"{10**15} {10**16}\n" * 4 * 10**6)
    code = f"allow(2500); assert ec.read_graph({str(path)!r}).n_edges == 1"
    run(code, OMP_NUM_THREADS="100000")


@needs_limits
def test_more_threads_than_the_system_allows():
    limit = """
if os.getuid() == 0:
    os.setuid(54321)  # The limit does not bind root.
resource.setrlimit(resource.RLIMIT_NPROC, (6, 6))
"""
    are_returned = """
assert len(os.listdir("/proc/self/task")) < 6
os._exit(0)  # LLVM's OpenMP runtime hangs in a normal exit once the user has changed.
"""
    run(SAME_ON_MANY_THREADS.format(limit=limit) + are_returned, OMP_NUM_THREADS="50")


@needs_limits
def test_huge_sizes_are_refused_before_memory_is_taken(tmp_path):
    (tmp_path / "claim.gr").write_text("p edge 16000000 1\n1 2\n")
    banner = "%%MatrixMarket matrix coordinate pattern symmetric"
    (tmp_path / "claim.mtx").write_text(f"{banner}\n16000000 16000000 1\n2 1\n")
    run(f"""
allow(400)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
for make in [
    lambda: ec.Graph.from_edges([0], [20_000_000]),
    lambda: ec.Graph.from_edges([0], [2**31 - 3]),
    lambda: ec.Graph.from_edges([0], [1], n_vertices=20_000_000),
    lambda: ec.Graph(sparse.coo_array((2 * 10**9,) * 2)),
    lambda: ec.read_graph({str(tmp_path / "claim.gr")!r}),
    lambda: ec.read_graph({str(tmp_path / "claim.mtx")!r}),
]:
    pytest.raises(ec.LimitError, make)
assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 100_000
""")


@needs_limits
@pytest.mark.parametrize(
    "graph", ["[0], [n - 1]", "np.arange(n - 1), np.arange(1, n)"], ids=["isolated", "path"]
)
def test_a_graph_that_fits_where_its_calls_do_not(graph):
    run(f"""
n = 6_000_000
graph, vector = ec.Graph.from_edges({graph}), np.zeros(n)
calls = [CALLS[name] for name in {sorted(set(GRAPH_CALLS) - {"score", "sweep_cut"})}]
calls.append(lambda graph: ec.sweep_cut(graph, vector))
allow(40)
for call in calls:
    pytest.raises(ec.LimitError, call, graph)
assert ec.spectral_cut(argument("Graph", 100)).value > 0
""")


@needs_limits
@pytest.mark.parametrize("line", [b"1 2\n", b"\n\n\n\n", b"long"])
@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_text_that_unpacks_beyond_memory(tmp_path, suffix, module, line):
    path = tmp_path / f"edges.txt.{suffix}"
    path.write_bytes(module.compress(line * 2**18) * 2000)
    run(f"""
import {module.__name__}
allow(150)
for file in {str(path)!r}, {module.__name__}.open({str(path)!r}):
    pytest.raises(ec.LimitError, ec.read_graph, file).match("reading the file this far")
""")


@needs_limits
def test_arrays_that_unpack_beyond_memory(tmp_path):
    archive, points = tmp_path / "graph.npz", tmp_path / "points.npy.gz"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members:
        for name in "data", "indices":
            members.writestr(f"{name}.npy", bytes(10**8))
    points.write_bytes(gzip.compress(bytes(2**20)) * 2000)
    run(f"""
allow(150)
pytest.raises(ec.LimitError, ec.read_graph, {str(archive)!r}).match("arrays would take 0.2 GB")
pytest.raises(ec.LimitError, ec.read_points, {str(points)!r}).match("reading the file this far")
""")


def test_spare_components_are_grouped_without_a_solve():
    with pytest.warns(UserWarning, match="99999 sizeable components"):
        found = ec.cluster(ec.Graph.from_edges([0], [99_999]), 2)
    assert (found.regularization, found.normalized_cut) == (0, 0)
    assert found.labels.sum() == 50_000
