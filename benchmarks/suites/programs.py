"""Reading a file, starting up, the command line, and calls from C++."""

import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import eigencut as ec
from benchmarks.contest import Case, Contender, Record
from benchmarks.generators import Matrix
from benchmarks.inputs import Input, cached, graphs

_ROOT = Path(__file__).parents[2]
_TOOL = "from eigencut.cli import main; raise SystemExit(main())"
_SCRIPT = """
import sys, pandas, scipy.sparse, sklearn.cluster
ends = pandas.read_csv(sys.argv[1], dtype="int32").to_numpy().T
half = scipy.sparse.csr_array(([1.0] * ends.shape[1], ends), shape=(ends.max() + 1,) * 2)
labels = sklearn.cluster.spectral_clustering(half + half.T, n_clusters=2, random_state=0)
pandas.Series(labels, name="label").to_csv(sys.argv[2], index_label="vertex")
"""


def reading(options: Namespace) -> Iterator[Case]:
    def by_pandas(path: Path, engine: Any) -> Any:
        import pandas as pd

        ends = pd.read_csv(path, engine=engine, dtype=np.int32).to_numpy().T
        half = sparse.csr_array((np.ones(ends.shape[1]), ends), shape=(ends.max() + 1,) * 2)
        return half + half.T

    def judge(graph: Input, matrix: Matrix) -> Record:
        return {"accurate": (matrix != (graph.data != 0)).nnz == 0}

    for graph in graphs(options, "blocks:1000000"):
        path = _edge_list(graph)
        read = partial(ec.read_graph, path)
        contenders = [Contender("eigencut", read, convert=ec.Graph.to_scipy)]
        contenders += [
            Contender(f"pandas {engine} and SciPy", partial(by_pandas, path, engine), ["pandas"])
            for engine in ("pyarrow", "c")
        ]
        yield Case(graph.name, "read_graph of a CSV", contenders, partial(judge, graph))


def startup(options: Namespace) -> Iterator[Case]:
    peer = _python("scipy.sparse", "import scipy.sparse")
    for statement in ("import eigencut", "from eigencut import spectral_cut, cluster"):
        contenders = [_python("eigencut", statement), peer]
        yield Case(statement, "a new Python", contenders, _whole_program)


def command(options: Namespace) -> Iterator[Case]:
    output = options.cache / "labels.csv"

    def judge(graph: Input, finished: Any) -> Record:
        labels = np.loadtxt(output, int, delimiter=",", skiprows=1)[:, 1]
        output.unlink()
        complete = len(labels) == graph.data.shape[0] and set(labels) == {0, 1}
        return _whole_program(finished) | {"accurate": complete}

    for graph in graphs(options, "karate delaunay:100000"):
        path = _edge_list(graph)
        contenders = [
            _python("eigencut", _TOOL, "cluster", path, "--edges", "-k", "2", "-o", output),
            _python("pandas and scikit-learn", _SCRIPT, path, output),
        ]
        yield Case(graph.name, "file to two clusters", contenders, partial(judge, graph))


def cpp(options: Namespace) -> Iterator[Case]:
    built = sorted(_ROOT.glob("build/*/time_call"), key=lambda path: path.stat().st_mtime)
    program = str(built[-1]) if built else "time_call"
    in_python = {
        "eigenpairs": lambda a: ec.eigenpairs(a, 10, "normalized").values[-1],
        "spectral_cut": lambda a: ec.spectral_cut(a).value,
        "partition": lambda a: ec.partition(a, 8).cut_weight,
        "cluster": lambda a: ec.cluster(a, 10).normalized_cut,
    }

    def write(adjacency: Matrix, path: Path) -> None:
        arrays = np.int32(adjacency.shape[0]), adjacency.indptr, adjacency.indices, adjacency.data
        path.write_bytes(b"".join(array.tobytes() for array in arrays))

    def judge(call: "partial[Any]", value: float) -> Record:
        return {"accurate": bool(value == call())}

    for graph in graphs(options, "karate delaunay:100000"):
        path = cached(graph.file("csr"), partial(write, graph.data))
        for name, function in in_python.items():
            call = partial(function, graph.data)
            contenders = [Contender("C++", [program, str(path), name]), Contender("Python", call)]
            yield Case(graph.name, name, contenders, partial(judge, call))


def _edge_list(graph: Input) -> Path:
    def write(path: Path) -> None:
        import pyarrow.csv

        upper = sparse.triu(graph.data).tocoo()
        order = np.random.default_rng(0).permutation(upper.nnz)
        table = pyarrow.table({"source": upper.row[order], "target": upper.col[order]})
        pyarrow.csv.write_csv(table, path)

    return cached(graph.file("csv"), write)


def _python(name: str, code: str, *arguments: str | Path) -> Contender:
    words = [sys.executable, "-c", code, *arguments]
    return Contender(name, partial(subprocess.run, words, check=True, capture_output=True))


def _whole_program(finished: "subprocess.CompletedProcess[bytes]") -> Record:
    return {"accurate": finished.returncode == 0, "megabytes": None}  # The memory is not ours.
