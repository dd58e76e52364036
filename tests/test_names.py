"""Names going into calls, and names and tables coming out of results."""

import dataclasses
import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigencut as ec

NETWORK = nx.les_miserables_graph()
GRAPH = ec.Graph(NETWORK)
NAMES = list(NETWORK)
INITIALS = {name: name[0] for name in sorted(NETWORK)}
TRIANGLES = ec.Graph.from_edges(list("adbecfc"), list("becfadd"))  # In the order a, b, d, e, c, f.


def reordered(network, nodes):
    copy = nx.Graph()
    copy.add_nodes_from(nodes)
    copy.add_edges_from(network.edges(data=True))
    return copy


def cut_weight(network, label_of):
    edges = network.edges(data="weight", default=1)
    return sum(weight for u, v, weight in edges if label_of[u] != label_of[v])


@pytest.mark.parametrize(
    "call", [ec.spectral_cut, ec.partition, lambda graph: ec.cluster(graph, 2)]
)
def test_members_and_frames_of_two_triangles(call):
    result = call(TRIANGLES)
    assert sorted(result.members()) == [list("abc"), list("def")]
    table = result.to_frame()
    assert list(table.columns[:2]) == ["vertex", "label"]
    assert list(table["vertex"]) == list("abdecf")
    assert table.groupby("label")["vertex"].agg(list).tolist() == result.members()
    assert ec.score(TRIANGLES, result).cut_weight == 1

    unnamed = call(TRIANGLES.to_scipy())
    assert sorted(unnamed.members()) == [[0, 1, 4], [2, 3, 5]]
    assert list(unnamed.to_frame()["vertex"]) == list(range(6))


def test_a_cut_labels_its_smaller_side_1():
    cut = ec.spectral_cut(nx.lollipop_graph(6, 2), "expansion")
    assert cut.members() == [[0, 1, 2, 3, 4, 5], [6, 7]]
    assert_array_equal(cut.to_frame()["vector"], cut.vector)


def test_other_frames():
    spectrum = ec.eigenpairs(TRIANGLES, 2)
    table = spectrum.to_frame().set_index("vertex")
    assert list(table.columns) == ["vector_0", "vector_1"]
    assert_array_equal(table, spectrum.vectors)

    means = ec.kmeans([[0], [9], [1]], 2)
    assert means.to_frame().to_dict("list") == {"point": [0, 1, 2], "label": [0, 1, 0]}
    assert means.members() == [[0, 2], [1]]


@pytest.mark.parametrize("pair", [("x", "y"), (0, 4), (-3, 2**40), (False, True), (0.5, 1.5)])
def test_a_score_frame_keeps_the_labels(pair):
    labels = [pair[1]] + [pair[0]] * 5
    table = ec.score(TRIANGLES, labels).to_frame()
    assert table.to_dict("list") == {"label": list(pair), "conductance": [1, 1]}


def test_a_frame_shows_outliers():
    base = ec.partition(TRIANGLES)
    marked = dataclasses.make_dataclass("Marked", ["outliers"], bases=(ec.Partition,), frozen=True)
    table = marked(**vars(base), outliers=np.arange(6) == 2).to_frame()
    assert list(table.loc[table["outlier"], "vertex"]) == ["d"]


def test_a_frame_is_a_copy_with_names_of_their_own_type():
    result = ec.partition(nx.path_graph([10, 30, 20, 40]))
    table = result.to_frame()
    assert table["vertex"].dtype == np.int64
    table.loc[:, "label"] = 7
    assert result.labels.max() == 1
    grid = nx.grid_2d_graph(2, 4)
    parts = ec.partition(grid)
    assert list(parts.to_frame()["vertex"]) == list(grid)
    assert ec.score(grid, parts.members()).cut_weight == 2


def test_pandas_is_needed_only_for_frames():
    program = """
import sys
import eigencut as ec
result = ec.cluster([[0, 1], [1, 0]], 2)
ec.score([[0, 1], [1, 0]], result.members())
assert "pandas" not in sys.modules
sys.modules["pandas"] = None
result.to_frame()
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stderr.endswith(
        f"ImportError: to_frame() needs pandas: pip install pandas{os.linesep}"
    )


@pytest.mark.parametrize(
    "labels",
    [
        INITIALS,
        INITIALS | {"Hugo": None},
        pd.Series(INITIALS),
        pd.Series(INITIALS, dtype="category"),
        pd.Series([name[0] for name in NAMES]),
        [{name for name in NAMES if name[0] == letter} for letter in set(INITIALS.values())],
    ],
)
def test_labels_by_name(labels):
    assert ec.score(GRAPH, labels).cut_weight == cut_weight(NETWORK, INITIALS)


def test_a_result_is_matched_by_name():
    clustering = ec.cluster(GRAPH, 5)
    label_of = dict(zip(NAMES, clustering.labels, strict=True))
    for network in (reordered(NETWORK, sorted(NAMES)), nx.k_core(NETWORK, 4)):
        assert ec.score(network, clustering).cut_weight == cut_weight(network, label_of)
    modularity = nx.community.modularity(NETWORK, clustering.members())
    assert_allclose(ec.score(GRAPH.to_scipy(), clustering).modularity, modularity)


def test_an_unnamed_result_scores_a_subgraph():
    whole = ec.Graph(TRIANGLES.to_scipy())
    assert ec.score(whole.subgraph(np.arange(6) > 0), ec.partition(whole)).cut_weight == 1


def test_a_series_on_numbered_vertices():
    path = nx.path_graph(4)
    shuffled, halves = reordered(path, [0, 2, 1, 3]), pd.Series([0, 0, 1, 1])
    with pytest.raises(ValueError, match="positions or names"):
        ec.score(shuffled, halves)
    assert ec.score(shuffled, halves.to_dict()).cut_weight == 1
    assert ec.score(shuffled, halves.rename_axis("vertex")).cut_weight == 1
    assert ec.score(shuffled, halves.to_numpy()).cut_weight == 3
    # Without names in the graph, an index left over from a larger table means nothing.
    assert ec.score(nx.to_numpy_array(path), halves.set_axis([9, 3, 0, 5])).cut_weight == 1


def test_cuts_and_parts_take_names():
    cut = ec.sweep_cut(TRIANGLES, {name: ord(name) for name in "fedcba"})
    assert "".join(cut.names[cut.order]) == "abcdef"
    heavy_a = ec.partition(TRIANGLES, 2, 0, balance=dict.fromkeys("fedcb", 1) | {"a": 5})
    assert heavy_a.members() == [["a"], list("bdecf")]
    kept = ec.partition(TRIANGLES, initial=[set("def"), set("abc")])
    assert kept.members() == [list("def"), list("abc")]
    assert ec.partition(TRIANGLES, initial=kept).members() == kept.members()


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (dict.fromkeys("abdef", 0), "no value for vertex 'c'; it lacks 1 of 6"),
        ({}, "no value for vertex 'a'"),
        (pd.Series(0, index=list("abcdefb")), "several values for 'b'"),
        (dict.fromkeys("abcde", 0) | {"f": np.nan}, "vertex 'f' is NaN"),
        (dict.fromkeys("abcde", "x") | {"f": np.nan}, "vertex 'f' is NaN"),
        ([set("abc"), set("cdef")], "vertex 'c' is listed 2 times"),
        ([set("abc"), set("de")], "vertex 'f' is listed 0 times"),
        ([set("abc"), set("defg")], "'g', which is not a vertex"),
        (ec.partition(TRIANGLES.subgraph(np.arange(6) > 0)), "no value for vertex 'a'"),
    ],
)
def test_names_that_do_not_fit(labels, message):
    with pytest.raises(ValueError, match=message):
        ec.score(TRIANGLES, labels)
