import numpy as np
import pandas as pd
import xgi
from conftest import composed
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import hgl


def test_the_laplacian_is_zhous_as_a_matrix_and_as_an_operator():
    members = np.array([[1, 0], [1, 0], [1, 1], [0, 1.0]])
    weights = np.array([2, 3.0])
    affinity = members * weights / members.sum(axis=0) @ members.T
    scale = affinity.sum(axis=1) ** -0.5
    expected = np.eye(4) - scale[:, None] * affinity * scale
    given = {
        "spec": composed("hyperedges"),
        "hyperedges": hgl.Hyperedges(sparse.csr_array(members), weights),
    }
    assert np.allclose(hgl.laplacian(**given).toarray(), expected)
    assert np.allclose(hgl.laplacian(operator=True, **given) @ np.eye(4), expected)


def test_clusters_coordinates_and_suggestions_keep_the_index(blobs):
    X, y = blobs
    X = pd.DataFrame(X[:, :3], [f"r{row}" for row in range(90)])
    clusters = hgl.cluster(X, 3)
    assert clusters.index.equals(X.index) and adjusted_rand_score(y, clusters) > 0.85
    places = hgl.embed(X, 2)
    assert places.index.equals(X.index) and places.shape == (90, 2)
    assert places.groupby(y).std().max(axis=None) < places.std().min()
    picks = hgl.suggest(X, count=3)
    assert sorted(y[picks.row]) == [0, 1, 2] and picks.index.equals(X.index[picks.row])
    assert y[hgl.suggest(X, np.where(y == 2, np.nan, y), 4).row].tolist() == [2] * 4


def test_a_hypergraph_alone_names_the_rows():
    clusters = hgl.cluster(
        count=2, hyperedges=xgi.Hypergraph([list("abc"), list("cd"), list("xy")])
    )
    assert clusters.to_dict() == {"a": 0, "b": 0, "c": 0, "d": 0, "x": 1, "y": 1}
