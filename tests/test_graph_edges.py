"""Graphs from edge lists."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import eigencut as ec

from_edges = ec.Graph.from_edges


@pytest.mark.parametrize(("rule", "combine"), [("mean", np.mean), ("max", max), ("sum", sum)])
@pytest.mark.parametrize(("n", "n_edges"), [(5, 40), (1500, 20_000)])
@pytest.mark.parametrize("weighted", [False, True])
def test_repeated_edges_are_combined(rule, combine, n, n_edges, weighted):
    rng = np.random.default_rng(1)
    sources, targets = rng.integers(n, size=(2, n_edges))
    weights = rng.integers(0, 4, n_edges) if weighted else np.ones(n_edges)
    listings = defaultdict(list)
    for source, target, weight in zip(sources, targets, weights, strict=True):
        listings[min(source, target), max(source, target)].append(weight)
    expected = np.zeros((n, n))
    for (i, j), listed in listings.items():
        expected[i, j] = expected[j, i] = combine(listed)

    graph = from_edges(sources, targets, weights if weighted else None, n, rule)
    assert np.abs(graph.to_scipy().toarray() - expected).max() < 1e-14
    assert graph.n_edges == np.count_nonzero(np.triu(expected))


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", ">i4", "i8", "u8", object])
def test_an_edge_given_twice_is_one_edge(dtype):
    ends = np.array([[0, 1], [1, 0], [0, 1], [3, 3]], dtype)
    graph = from_edges(ends[:, 0], ends[:, 1], [2, 2, 2, 5])
    assert_array_equal(graph.degrees, [2, 2, 0, 5])
    assert graph.names is None


def test_ids_from_one_are_pointed_out():
    with pytest.warns(UserWarning, match="subtract 1 .* n_vertices=4"):
        assert from_edges([1, 2], [2, 3]).n_vertices == 4
    assert from_edges([1, 2], [2, 3], n_vertices=4).degrees[0] == 0


def test_many_names_with_equal_hashes_stay_apart():
    names = [(i, j) for i in range(3000) for j in (-1, -2)]
    assert hash(names[0]) == hash(names[1])
    graph = from_edges(names[:-1], [tuple(list(name)) for name in names[1:]])  # noqa: C414
    assert graph.names.tolist() == names
    assert graph.n_edges == len(names) - 1


def test_no_edges():
    assert_array_equal(from_edges([], [], n_vertices=3).degrees, [0, 0, 0])


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.Categorical])
def test_names_are_numbered_by_appearance(container):
    graph = from_edges(container(["z", "m", "a"]), container(["a", "z", "1"]), [1, 2, 4])
    assert graph.names.tolist() == ["z", "a", "m", "1"]
    assert_array_equal(graph.degrees, [3, 5, 2, 4])
    assert graph.subgraph(graph.degrees > 3).names.tolist() == ["a", "1"]


def test_names_keep_their_types():
    assert from_edges([1, (2, 3)], ["1", 1]).names.tolist() == [1, "1", (2, 3)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1], [1, 0], [1, 2]), r"between 0 and 1 .*symmetrize"),
        ((["a", "b"], ["b", "a"], [1, 2]), r"between 'a' and 'b' .*symmetrize"),
        (([0, 1], [1, 2], [1, np.nan]), "edge 1 is NaN"),
        (([0, 1], [1, 2], [np.inf, 1]), "edge 0 is infinite"),
        (([0, 1], [1, 2], [1, -2]), "edge 1 is negative"),
        (([0, 1], [1, 2], [1]), "1 weights for 2"),
        (([0, 1], [1, 2], [[1, 1]]), "one dimension"),
        (([0, 1], [1, 2], ["1", "2"]), "real numbers"),
        (([0, 1], [1]), "2 sources and 1 targets"),
        (([0, -1], [1, 2]), "edge 1 has the negative vertex"),
        (([0, 1], [1, 2], None, 2), "edge 1 has vertex 2"),
        ((["a"], ["b"], None, 3), "the edges name 2"),
        (([0.0], [1.0]), "not floats"),
        ((["a", None], ["b", "a"]), "edge 1 has a missing vertex"),
        ((["a", "b"], ["b", np.nan]), "edge 1 has a missing vertex"),
        ((pd.array(["a", None], "string"), ["b", "a"]), "edge 1 has a missing vertex"),
        ((np.zeros((2, 2), int), [0, 1]), "one dimension"),
        (([], []), "at least one vertex"),
        (([0], [2**40]), r"2\^31"),
        (([0, 1], [1, 0], [1e308, 1e308], None, "sum"), "overflows"),
    ],
)
def test_bad_edges(arguments, message):
    with pytest.raises(ValueError, match=message):
        from_edges(*arguments)


@pytest.mark.parametrize("targets", [np.array([1, 2**63 + 5], "u8"), [1, 2**63], [1, 2**64]])
def test_hashes_as_ids_are_refused_with_advice(targets):
    with pytest.raises(ec.LimitError, match="pass such ids as text"):
        ec.Graph.from_edges([0, 1], targets)
