"""Every computing call, in one form, for the tests of what they all promise."""

import dataclasses
from functools import partial

import numpy as np
from scipy import sparse

import eigencut as ec


def _size(graph):
    return graph.n_vertices if isinstance(graph, ec.Graph) else np.shape(graph)[0]


def _sweep_cut(graph, **run):
    return ec.sweep_cut(graph, np.arange(_size(graph)) * 7919 % 1000 / 1000, **run)


def _score(graph, **run):
    return ec.score(graph, np.arange(_size(graph)) % 3, **run)


SEEDED_GRAPH_CALLS = {
    "eigenpairs": partial(ec.eigenpairs, k=3),
    "fiedler_vector": ec.fiedler_vector,
    "algebraic_connectivity": ec.algebraic_connectivity,
    "spectral_ordering": ec.spectral_ordering,
    "spectral_cut": ec.spectral_cut,
    "partition": partial(ec.partition, n_parts=3),
    "cluster": partial(ec.cluster, n_clusters=3),
    "cluster_auto": partial(ec.cluster, n_clusters="auto"),
    "embed": lambda graph, **run: ec.embed(graph, 1, **run),
    "cluster_each": lambda graph, **run: ec.cluster_each(graph, [2, 3], **run),
}
GRAPH_CALLS = {
    "connected_components": ec.connected_components,
    "laplacian": partial(ec.laplacian, matrix="normalized"),
    "transition_matrix": ec.transition_matrix,
    "score": _score,
    "sweep_cut": _sweep_cut,
    **SEEDED_GRAPH_CALLS,
}
ARRAY_CALLS = {
    "similarity_graph": ec.similarity_graph,
    "grid_graph": ec.grid_graph,
    "kmeans": lambda points, **run: ec.kmeans(points, 3, **run),
}
CALLS = {"Graph": ec.Graph, **GRAPH_CALLS, **ARRAY_CALLS}


def mesh(rows, columns):
    """A grid with whole-number weights from 1 to 4."""
    path = partial(sparse.eye_array, k=1)
    half = sparse.kronsum(path(columns), path(rows), format="csr")
    half.eliminate_zeros()
    half.data = np.random.default_rng(0).integers(1, 5, half.nnz).astype(float)
    return sparse.csr_array(half + half.T)


def expander(n):
    """A random graph, which has a few small components."""
    ends = np.random.default_rng(0).integers(n, size=(2, 3 * n))
    return ec.Graph.from_edges(*ends, n_vertices=n).to_scipy()


def argument(name, n=25_000):
    """An input for a call; by default, large enough to be shared among threads."""
    if name in ARRAY_CALLS:
        return np.random.default_rng(0).normal(size=(n, 3))
    rows = round((n / 1.5) ** 0.5)
    return mesh(rows, n // rows)


def bits(result):
    """A result as plain values, which are equal only if all of its bits are."""
    if isinstance(result, ec.Graph):
        return bits([result.to_scipy(), result.names, result.vertex_weights])
    if dataclasses.is_dataclass(result):
        return {name.name: bits(getattr(result, name.name)) for name in dataclasses.fields(result)}
    if sparse.issparse(result):
        return bits([result.indptr, result.indices, result.data])
    if isinstance(result, list):
        return [bits(part) for part in result]
    if isinstance(result, np.ndarray):
        content = result.tolist() if result.dtype == object else hash(result.tobytes())
        return result.dtype.str, result.shape, content
    return result
