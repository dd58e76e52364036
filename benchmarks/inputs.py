"""Inputs by name or by path, made once and then cached on disk."""

import gzip
import hashlib
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

import eigencut as ec
from benchmarks import generators
from benchmarks.generators import GENERATORS, Array, Labelled, Matrix
from benchmarks.processes import Failed, in_child

GROUPS = {
    "kinds": "tetrahedra tetrahedra_dual delaunay moons image sheets roads roads:1070000 web "
    "blocks social email",
    "families": "karate delaunay:3000 weighted disconnected shuffled dense power_law small_world "
    "bipartite strip mesh_expander",
}
FASHION = Path("/usr/share/datasets/fashion-mnist")  # From Debian's dataset-fashion-mnist.
_LEAST_SIZE = 300


@dataclass(frozen=True)
class Input:
    name: str
    data: Any
    """An adjacency matrix, or an array of points."""
    labels: Array | None
    """The true classes, if known, in which -1 is not scored."""
    stem: Path
    """Where the files that derive from it are cached."""

    def file(self, ending: str) -> Path:
        return self.stem.with_name(f"{self.stem.name}.{ending}")


def graphs(options: Namespace, default: str, whole: bool = False) -> Iterator[Input]:
    """Adjacency matrices: of the largest component, unless `whole`. Points give a 10-NN graph."""
    return _load(options, default, partial(_graph, whole=whole), "whole" if whole else "graph")


def points(options: Namespace, default: str) -> Iterator[Input]:
    return _load(options, default, _points, "points")


def cached(path: Path, write: Callable[[Path], object]) -> Path:
    """The file that `write` makes, in a child process, unless it is there already."""
    if not path.exists():
        unfinished = path.with_name(f"unfinished.{path.name}")
        in_child(lambda: write(unfinished))
        unfinished.rename(path)
    return path


def largest_component(matrix: Matrix) -> Array:
    labels = csgraph.connected_components(matrix, connection="strong")[1]
    return np.flatnonzero(labels == np.bincount(labels).argmax())


def _load(
    options: Namespace, default: str, make: Callable[[str | Path], Labelled], kind: str
) -> Iterator[Input]:
    for source in _expand(options.inputs or default.split(), options.scale):
        if isinstance(source, Path):
            name, version = source.name.partition(".")[0], source.stat().st_mtime
            identity = f"{source.resolve()} {version}"
        else:
            name, identity = source, Path(generators.__file__).read_text(encoding="utf-8")
        identity += Path(__file__).read_text(encoding="utf-8")  # It says how inputs are stored.
        stem = options.cache / f"{name}.{kind}.{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
        try:
            path = cached(Path(f"{stem}.npz"), partial(_save, partial(make, source)))
        except Failed as failure:
            print(f"{source} is left out: {failure}")
            continue
        with np.load(path) as arrays:
            yield Input(name, _restore(arrays), arrays.get("labels"), stem)


def _expand(sources: list[str], scale: float) -> Iterator[str | Path]:
    for source in sources:
        name, _, size = source.partition(":")
        if source in GROUPS:
            yield from _expand(GROUPS[source].split(), scale)
        elif name in ("karate", "fashion"):
            yield name
        elif name in GENERATORS:
            yield f"{name}:{max(_LEAST_SIZE, int(scale * int(size or GENERATORS[name][1])))}"
        elif Path(source).is_file():
            yield Path(source)
        elif Path(source).is_dir():
            found = sorted(path for path in Path(source).rglob("*") if path.is_file())
            asides = ("*.labels*", "README*", "best_*", ".*")
            yield from (path for path in found if not any(map(path.match, asides)))
        else:
            known = ", ".join([*GROUPS, *GENERATORS, "fashion"])
            raise SystemExit(f"{source} is not a file, a folder or one of {known}")


def _generate(source: str) -> tuple[Any, Any]:
    if source == "fashion":
        return _fashion("images-idx3", 16).reshape(-1, 784).astype("f4"), _fashion("labels-idx1", 8)
    name, _, size = source.partition(":")
    made = GENERATORS[name][0](np.random.default_rng(0), int(size or 0))
    return made if isinstance(made, tuple) else (made, None)


def _fashion(kind: str, header: int) -> Array:
    files = [FASHION / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k")]
    return np.frombuffer(b"".join(gzip.decompress(f.read_bytes())[header:] for f in files), "u1")


def _graph(source: str | Path, whole: bool) -> Labelled:
    matrix, labels = _read_graph(source) if isinstance(source, Path) else _generate(source)
    if isinstance(matrix, np.ndarray):
        matrix = generators.neighbor_graph(matrix)
    if not whole and not str(source).startswith("disconnected:"):
        kept = largest_component(matrix)
        if len(kept) < matrix.shape[0]:
            matrix, labels = matrix[kept][:, kept], None if labels is None else labels[kept]
    return matrix, labels


def _read_graph(path: Path) -> tuple[Matrix, Any]:
    graph = ec.read_graph(path, symmetrize="max")
    entries = graph.to_scipy().tocoo()
    label_file = path.with_name(path.name.replace(".edges", ".labels"))
    if label_file == path or not label_file.exists():
        return generators.edges(entries.row, entries.col, entries.data), None
    ids = np.arange(graph.n_vertices) if graph.names is None else graph.names.astype(np.int64)
    vertices, classes = np.loadtxt(label_file, np.int64, unpack=True)
    labels = np.full(max(ids.max(), vertices.max()) + 1, -1)
    labels[vertices] = classes
    return generators.edges(ids[entries.row], ids[entries.col], entries.data, len(labels)), labels


def _points(source: str | Path) -> Labelled:
    if isinstance(source, Path) and source.suffix == ".npz":
        with np.load(source) as arrays:
            rows = arrays["X"] if "X" in arrays else _sparse_rows(arrays)
            return rows.astype(np.float64), np.unique(arrays["y"], return_inverse=True)[1]
    if isinstance(source, Path):
        table = np.loadtxt(source, delimiter=",", skiprows=1)
        return np.ascontiguousarray(table[:, :-1]), table[:, -1].astype(int)
    data, labels = _generate(source)
    if sparse.issparse(data):
        raise ValueError("it is a graph, and this suite takes points")
    return data, labels


def _sparse_rows(arrays: Any) -> Matrix:
    indices, offsets = (arrays[name].astype(np.int32) for name in ("indices", "indptr"))
    return sparse.csr_array(
        (arrays["data"].astype(np.float64), indices, offsets), tuple(arrays["shape"])
    )


def _save(make: Callable[[], Labelled], path: Path) -> None:
    data, labels = make()
    arrays: dict[str, Any] = {"points": data}
    if not isinstance(data, np.ndarray):
        data.sort_indices()
        arrays = {"indptr": data.indptr.astype("i4"), "indices": data.indices.astype("i4")}
        arrays |= {"data": data.data, "shape": data.shape}
    if labels is not None:
        arrays["labels"] = labels
    np.savez(path, **arrays)


def _restore(arrays: Any) -> Any:
    return arrays["points"] if "points" in arrays else _sparse_rows(arrays)
