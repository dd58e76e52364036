"""Pickles of graphs and results. Run as a script, this stores the current format's."""

import dataclasses
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from public_calls import bits
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning

import eigencut as ec
from eigencut._stored import FORMAT_VERSION

STORED = Path(__file__).parent / "pickles"


def made_now():
    """Two triangles, joined by an edge of weight 1/2."""
    graph = ec.Graph.from_edges(list("abcdefc"), list("bcaefdd"), [1] * 6 + [0.5])
    return {
        "graph": graph,
        "score": ec.score(graph, [0, 0, 0, 1, 1, 1]),
        "spectrum": ec.eigenpairs(graph, 6),
        "sweep": ec.sweep_cut(graph, np.arange(6)),
        "cut": ec.spectral_cut(graph),
        "partition": ec.partition(graph),
        "clustering": ec.cluster(graph, 2),
        "embedding": ec.embed(graph),
        "kmeans": ec.kmeans([[0], [2], [10]], 2),
    }


def test_round_trip():
    for original in made_now().values():
        copy = pickle.loads(pickle.dumps(original))
        assert (type(copy), repr(copy), bits(copy)) == (
            type(original),
            repr(original),
            bits(original),
        )


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_version_is_still_read(version):
    stored = pickle.loads((STORED / f"version{version}.pickle").read_bytes())
    graph = stored.pop("graph")
    assert graph.names.tolist() == list("abcdef")
    assert graph.degrees.tolist() == [2, 2, 2.5, 2.5, 2, 2]
    assert_allclose(stored["spectrum"].values.sum(), 13)
    assert_allclose([stored["sweep"].value, stored["cut"].value], 6 * 0.5 / 9)
    assert stored["score"].cut_weight == stored["partition"].cut_weight == 0.5
    assert stored["clustering"].labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert not stored["clustering"].outliers.any()
    assert graph.column_scales is graph.n_neighbors is None
    assert_allclose(stored["kmeans"].inertia, 2)
    for result in stored.values():
        assert set(vars(result)) == {field.name for field in dataclasses.fields(result)}


def test_estimators_of_version_1_still_predict_as_they_did():
    """Each was stored with new rows, and with what it made of them."""
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        stored = pickle.loads((STORED / "estimators1.pickle").read_bytes())
    for model, rows, coordinates, labels in stored:
        assert_allclose(model.transform(rows), coordinates, atol=1e-12)
        assert model.get_params()["metric"] == "euclidean"
        if labels is not None:
            assert model.predict(rows).tolist() == labels
            assert model.outliers_.shape == model.labels_.shape
            assert model.alternatives_ == ()
        assert clone(model).get_params() == model.get_params()


def test_a_later_version_is_refused():
    for original in made_now().values():
        state = original.__getstate__() | {"format_version": FORMAT_VERSION + 1}
        with pytest.raises(ValueError, match="upgrade eigencut"):
            object.__new__(type(original)).__setstate__(state)


def test_a_damaged_graph_is_checked_again():
    state = made_now()["graph"].__getstate__()
    state["csr"][1][0] = 99
    with pytest.raises(ValueError, match="column index 99"):
        object.__new__(ec.Graph).__setstate__(state)


if __name__ == "__main__":
    (STORED / f"version{FORMAT_VERSION}.pickle").write_bytes(pickle.dumps(made_now(), protocol=4))
