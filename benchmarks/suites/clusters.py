"""How well, and how fast, classes and communities are found in points and in networks."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

import eigencut as ec
from benchmarks import inputs
from benchmarks.contest import Case, Contender, Record
from benchmarks.generators import NOISE, Array, Matrix

_POINTS = "moons:300 moons:3000 moons:30000 moons:200000 sheets:300 sheets:5000"
_NETWORKS = "karate blocks:5000 sheets:5000"
_ARI, _AMI = "adjusted Rand index", "adjusted mutual information"


def points(options: Namespace) -> Iterator[Case]:
    for table, truth, k in _labelled(inputs.points(options, _POINTS)):
        rows = table.data
        given = [
            _estimator(rows, k),
            _scikit_learn(
                "scikit-learn", "SpectralClustering", rows, k, affinity="nearest_neighbors"
            ),
            _scikit_learn("k-means", "KMeans", rows, k),
        ]
        if not sparse.issparse(rows):
            given.append(Contender("Genie", partial(_genie, rows, k), ["genieclust"]))
        judge = partial(agreement, "adjusted_rand_score", truth)
        yield Case(table.name, "k given", given, judge, quality=_ARI, mean="arithmetic")
        yield _unknown_k(table.name, _choosers(rows), truth)


def noise(options: Namespace) -> Iterator[Case]:
    """Tables without structure, which should be one cluster."""
    rng = np.random.default_rng(0)
    for (name, draw), n, width in product(NOISE.items(), (25, 100, 500, 3000), (2, 3, 8, 50)):
        contenders = _choosers(draw(rng, (n, width)))

        def judge(labels: Any) -> Record:
            return {"accurate": True, "quality": float(_class_count(np.asarray(labels)) > 1)}

        quality = "whether it was split"
        yield Case(
            f"{name} {n} x {width}",
            "k chosen",
            contenders,
            judge,
            quality=quality,
            mean="arithmetic",
        )


def communities(options: Namespace) -> Iterator[Case]:
    for graph in inputs.graphs(options, "karate email web", whole=True):

        def judge(labels: Any, adjacency: Matrix = graph.data) -> Record:
            return {"accurate": True, "quality": _modularity(adjacency, np.asarray(labels))}

        for k in (2, 5, 12, "auto"):
            peer = _leiden(graph.data)
            if isinstance(k, int):
                peer = replace(peer, convert=partial(_merged_greedily, graph.data, k))
            yield Case(
                graph.name, f"k = {k}", [_cluster(graph.data, k), peer], judge, quality="modularity"
            )


def networks(options: Namespace) -> Iterator[Case]:
    for graph, truth, _ in _labelled(inputs.graphs(options, _NETWORKS, whole=True)):
        kept = inputs.largest_component(graph.data)
        core, k = graph.data[kept][:, kept], _class_count(truth[kept])
        contenders = [
            _cluster(core, k),
            replace(_cluster(graph.data, k, kept), name="eigencut, whole file"),
            scikit_learn_clustering(core, k),
            _leiden(core),
        ]
        judge = partial(agreement, "adjusted_mutual_info_score", truth[kept])
        yield Case(graph.name, "k given", contenders, judge, quality=_AMI, mean="arithmetic")
        yield _unknown_k(graph.name, [_cluster(core, "auto"), _leiden(core)], truth[kept])


def agreement(metric: str, truth: Array, labels: Any) -> Record:
    from sklearn import metrics

    scored = truth >= 0
    quality = getattr(metrics, metric)(truth[scored], np.asarray(labels)[scored])
    return {"accurate": True, "quality": float(quality)}


def scikit_learn_clustering(adjacency: Matrix, k: int) -> Contender:
    def run() -> Any:
        from sklearn.cluster import spectral_clustering

        return spectral_clustering(adjacency, n_clusters=k, random_state=0)

    return Contender("scikit-learn", run, ["sklearn.cluster"])


def _labelled(found: Iterator[inputs.Input]) -> Iterator[tuple[inputs.Input, Array, int]]:
    for item in found:
        if item.labels is None:
            print(f"{item.name} is left out: its classes are not known")
        else:
            yield item, item.labels, _class_count(item.labels)


def _class_count(labels: Array) -> int:
    return len(np.unique(labels[labels >= 0]))


def _unknown_k(name: str, contenders: list[Contender], truth: Array) -> Case:
    def judge(labels: Any) -> Record:
        rand = agreement("adjusted_rand_score", truth, labels)["quality"]
        counts = f"{_class_count(np.asarray(labels))} of {_class_count(truth)}"
        verdict = agreement("adjusted_mutual_info_score", truth, labels)
        return verdict | {"rand_index": rand, "note": f"ARI {rand:.3f}, {counts} clusters"}

    return Case(name, "k chosen", contenders, judge, quality=_AMI, mean="arithmetic")


def _choosers(rows: Any) -> list[Contender]:
    """The methods that choose the number of clusters of a table."""

    def leiden() -> Any:
        from sklearn.neighbors import kneighbors_graph

        arcs = kneighbors_graph(rows, min(15, rows.shape[0] - 1))
        return _igraph(arcs + arcs.T)[0].community_leiden("modularity").membership

    def hdbscan() -> Any:
        from sklearn.cluster import HDBSCAN

        return HDBSCAN(copy=True).fit_predict(rows)

    return [
        _estimator(rows, "auto"),
        Contender("Leiden", leiden, ["igraph", "sklearn.neighbors"]),
        Contender("HDBSCAN", hdbscan, ["sklearn.cluster"]),
    ]


def _scikit_learn(name: str, estimator: str, rows: Any, k: int, **settings: Any) -> Contender:
    def run() -> Any:
        from sklearn import cluster

        return getattr(cluster, estimator)(k, random_state=0, **settings).fit_predict(rows)

    return Contender(name, run, ["sklearn.cluster"])


def _genie(rows: Array, k: int) -> Any:
    from genieclust import Genie

    return Genie(k).fit_predict(rows)


def _gains(adjacency: Matrix, labels: Array) -> Array:
    """For each pair of clusters, their share of the edges less what chance would give them."""
    members = sparse.csr_array((np.ones(len(labels)), labels, np.arange(len(labels) + 1)))
    shares = (members.T @ adjacency @ members).toarray() / adjacency.sum()
    return np.asarray(shares - np.outer(shares.sum(axis=0), shares.sum(axis=0)))


def _modularity(adjacency: Matrix, labels: Array) -> float:
    return float(_gains(adjacency, labels).trace())


def _merged_greedily(adjacency: Matrix, k: int, membership: list[int]) -> Array:
    """Joins the two communities that cost least modularity, until k are left."""
    labels = np.array(membership)
    gains = _gains(adjacency, labels)
    np.fill_diagonal(gains, -np.inf)
    for _ in range(len(gains) - k):
        kept, lost = divmod(int(gains.argmax()), len(gains))
        gains[kept] = gains[:, kept] = gains[kept] + gains[lost]
        gains[lost] = gains[:, lost] = -np.inf
        labels[labels == lost] = kept
    return labels


def _estimator(data: Array, k: Any) -> Contender:
    return Contender("eigencut", partial(ec.SpectralClustering(k).fit_predict, data))


def _cluster(adjacency: Matrix, k: Any, scored: Array | slice = slice(None)) -> Contender:
    run = partial(ec.cluster, adjacency, k)
    return Contender(
        "eigencut", run, ["sklearn.metrics"], convert=lambda found: found.labels[scored]
    )


def _igraph(adjacency: Matrix) -> tuple[Any, ...]:
    import igraph

    upper = sparse.triu(adjacency).tocoo()
    return igraph.Graph(adjacency.shape[0], np.c_[upper.row, upper.col]), upper.data.tolist()


def _leiden(adjacency: Matrix) -> Contender:
    def run(graph: Any, weights: list[float]) -> Any:
        return graph.community_leiden("modularity", weights, n_iterations=-1).membership

    return Contender("Leiden", run, ["igraph"], partial(_igraph, adjacency))
