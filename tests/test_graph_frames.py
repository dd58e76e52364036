"""Graphs from pandas and polars frames, and from igraph."""

import igraph
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

import eigencut as ec

PATH = np.array([[0, 2, 0], [2, 0, 4], [0, 4, 0]])
SQUARE = pd.DataFrame(PATH, list("abc"), list("abc"))
libraries = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])


@libraries
@pytest.mark.parametrize(
    ("columns", "options", "names"),
    [
        (
            {"weight": [2, 4], "target": ["007", "c"], "source": ["NA", "007"]},
            {},
            ["NA", "007", "c"],
        ),
        ({"u": [5, 9, 7], "v": [7, 7, 5], "w": [2, 4, 2], "id": [1, 2, 3]}, {}, [5, 7, 9]),
        ({"from": [1, 2, 2], "to": [2, 3, 1], "weight": [2, 4, 2]}, {}, [1, 2, 3]),
        ({"from": [1.0, 2.0], "to": [2, 3], "km": [0.5, 0.25]}, {"weight": "inverse"}, [1, 2, 3]),
        (
            {"n": [2, 4], "p": ["a", "b"], "q": ["b", "c"]},
            {"weight": "n", "columns": [1, 2]},
            [*"abc"],
        ),
        ({"a": PATH[0], "b": PATH[1], "c": PATH[2]}, {}, [*"abc"]),
        ({"name": [*"abc"], "c": PATH[2], "a": PATH[0], "b": PATH[1]}, {}, [*"abc"]),
    ],
)
def test_a_path(frame, columns, options, names):
    graph = ec.Graph(frame(columns), **options)
    assert graph.names.tolist() == names
    assert_array_equal(graph.to_scipy().toarray(), PATH)


def test_columns_are_aligned_with_rows_by_label():
    graph = ec.Graph(SQUARE[[*"cab"]])
    assert graph.names.tolist() == [*"abc"]
    assert_array_equal(graph.to_scipy().toarray(), PATH)
    numbered = pd.DataFrame(PATH)[[2, 0, 1]]
    assert_array_equal(ec.Graph(numbered).to_scipy().toarray(), PATH)
    assert ec.Graph(numbered).names is None
    assert_array_equal(ec.eigenpairs(SQUARE[[*"cab"]], 3).values, ec.eigenpairs(PATH, 3).values)


@libraries
def test_names_tell_a_square_frame_of_edges_from_a_matrix(frame):
    assert ec.Graph(frame({"u": [1, 2, 3], "v": [2, 3, 4], "w": [1, 1, 5]})).n_vertices == 4
    matrix = frame({f"node{j + 1}": PATH[j] for j in range(3)})
    assert_array_equal(ec.Graph(matrix).to_scipy().toarray(), PATH)
    with pytest.raises(ValueError, match="if the columns are in the order of the rows"):
        ec.Graph(matrix[["node2", "node1", "node3"]])


def test_ends_in_the_index():
    frame = pd.DataFrame({"source": [*"ab"], "target": [*"bc"], "weight": [2, 4]})
    graph = ec.Graph(frame.set_index(["source", "target"]))
    assert_array_equal(graph.to_scipy().toarray(), PATH)


@libraries
def test_two_sides(frame):
    graph = ec.Graph(frame({"user": [1, 1, 2], "movie": [1, 2, 2]}))
    assert graph.names.tolist() == ["user 1", "user 2", "movie 1", "movie 2"]
    assert graph.degrees.tolist() == [2, 1, 1, 2]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (SQUARE.rename(index={"c": "d"}), "rows and columns differ in 'd'$"),
        (SQUARE.iloc[:2], "no row for column 'c'$"),
        (pd.DataFrame({"from": ["a", None], "to": ["b", "a"]}), "row 1: the vertex .* missing$"),
        (pl.DataFrame({"from": [1, 2], "to": [2, None]}), "row 1: the vertex .* missing$"),
        (pd.DataFrame({"from": [1], "to": [2], "weight": [-1]}), "row 0: .* negative"),
        (pd.DataFrame({"from": [1], "to": [2], "length": [3]}), "weight='inverse'"),
        (pd.DataFrame(np.random.default_rng(0).random((9, 2))), "similarity_graph"),
        (pd.DataFrame({"from": [], "to": []}), "no rows"),
    ],
)
def test_bad_frames(frame, message):
    with pytest.raises(ValueError, match=message):
        ec.Graph(frame)


def test_igraph():
    given = igraph.Graph(4, [(0, 1), (1, 0), (1, 2), (2, 2)], edge_attrs={"weight": [1, 2, 4, 8]})
    assert ec.Graph(given).degrees.tolist() == [3, 7, 12, 0]
    assert ec.Graph(given, weight=None).degrees.tolist() == [2, 3, 2, 0]
    assert ec.Graph(given).names is None
    with pytest.raises(ValueError, match="no edge has the attribute 'size'"):
        ec.Graph(given, weight="size")


def test_directed_igraph_with_names():
    given = igraph.Graph.TupleList([("a", "b")], directed=True)
    with pytest.raises(ValueError, match=r"between 'a' and 'b' .* symmetrize"):
        ec.Graph(given)
    graph = ec.Graph(given, "mean")
    assert (graph.names.tolist(), graph.degrees.tolist()) == (["a", "b"], [0.5, 0.5])
