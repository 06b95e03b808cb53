"""The containers that data comes in: each is read as what it is, or refused."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xgi
from conftest import composed
from scipy import sparse

import hgl


def scores(X, y, spec="ridge", **edges):
    return np.asarray(hgl.Classifier(spec, n_jobs=1).fit(X, y, **edges).scores_)


def features(X, **settings):
    return {name: list(view.columns) for name, view in hgl.Dataset(X, **settings).views.items()}


@pytest.fixture
def named(blobs):
    index = pd.Index([f"r{row * 7 % 90}" for row in range(90)])
    return pd.DataFrame(blobs[0], index, list("abcd")), pd.Series(blobs[1], index)


@pytest.mark.parametrize(
    "dtype", ["int64", "uint64", "Int64", "int64[pyarrow]", "category", object]
)
def test_long_integers_stay_distinct(blobs, dtype):
    keys = pd.Series(2**60 + np.arange(90) // 2).astype(dtype)
    X = pd.DataFrame({"key": keys, "a": blobs[0][:, 0]})
    assert hgl.Dataset(X, hyperedges="key").hyperedges["key"].members.shape[1] == 45
    assert len(set(hgl.Dataset(X, groups="key").groups)) == 45
    assert len(set(hgl.Dataset(X[["a"]], groups=keys).groups)) == 45
    assert hgl.Dataset(X, types={"key": "category"}).X.shape[1] == 46


def test_every_container_gives_the_same_scores(blobs):
    X, y = blobs
    frame, expected = pd.DataFrame(X, columns=list("abcd")), scores(X, y)
    arrow = frame.convert_dtypes(dtype_backend="pyarrow")
    for same in (sparse.dok_array(X), arrow, pl.from_pandas(frame), frame.to_records(False)):
        assert np.array_equal(scores(same, y), expected)
    for same in (y.astype(">i4"), y.astype("f2"), pl.Series(y), pa.array(y), pd.array(y, "Int8")):
        assert np.array_equal(scores(X, same), expected)
    Y = pd.DataFrame(X[:, :3] > 1)
    for dtype in ("bool[pyarrow]", "int8[pyarrow]", "boolean"):
        assert np.array_equal(scores(X, Y.astype(dtype)), scores(X, Y))
    views = [X[:, :2], X[:, 2:]]
    assert np.array_equal(scores(views, y, "l2f"), scores(dict(zip("ab", views)), y, "l2f"))


@pytest.mark.parametrize("table", [pl.from_pandas, pa.table])
def test_other_tables_keep_their_column_names(blobs, table):
    frame = pd.DataFrame(blobs[0], columns=list("abcd"))
    model = hgl.Classifier("ridge").fit(table(frame), blobs[1])
    assert list(model.feature_names_in_) == list("abcd")
    turned = table(frame[list("dcba")])
    assert np.array_equal(model.decision_function(turned), model.decision_function(frame))


@pytest.mark.parametrize("fill", [0.0, np.nan, pd.NA])
def test_the_zeros_of_a_sparse_frame_stay_zeros(blobs, fill):
    X, y = np.where(blobs[0] > 1, blobs[0], 0), blobs[1]
    X[:, 3] = blobs[0][:, 3]
    cells = pd.DataFrame(X if fill in {0} else np.where(X == 0, np.nan, X))
    assert np.allclose(scores(cells.astype(pd.SparseDtype(float, fill)), y), scores(X, y))


def test_gaps_beside_stored_zeros_are_missing():
    X = pd.DataFrame({"a": [0, 4, np.nan, 2], "b": [1.5, 0, 1, 0]}).astype(pd.SparseDtype(float))
    assert hgl.Dataset(X).X.a.tolist() == [0, 4, 2, 2]


@pytest.mark.parametrize("values", [["AA", "Aa", "aa"], ["Cl", "K", "Na"], ["?", "NA", "None"]])
def test_declared_categories_stay_as_declared(blobs, values):
    y = blobs[1]
    plain = pd.Categorical(np.array(values)[y])
    arrow = pd.arrays.ArrowExtensionArray(pa.array(np.array(values)[y]).dictionary_encode())
    for column in (plain, arrow):
        X = pd.DataFrame({"g": column, "a": blobs[0][:, 3]})
        assert features(X) == {"all": [*(f"g={value}" for value in values), "a"]}
        assert hgl.Classifier("ridge").fit(X, y).score(X[1:], y[1:]) == 1


def test_a_dtype_types_its_own_column_and_a_declared_type_wins(blobs):
    a, codes = blobs[0][:, 0], pd.Categorical(blobs[1])
    for column in (codes, blobs[1] > 0):
        X = pd.DataFrame({"DX_1": column, "a": a})
        assert features(X, types={"dx_*": "ignore"}) == {"all": ["a"]}
    views = features({"u": pd.DataFrame({"score": codes}), "v": pd.DataFrame({"score": a})})
    assert views == {"u": ["score=0", "score=1", "score=2"], "v": ["score"]}
    for one, other in (("T", "t"), ("smoker?", "smokers")):
        names = features(pd.DataFrame({one: codes, other: a}))["all"]
        assert names == [f"{one}=0", f"{one}=1", f"{one}=2", other]


def test_a_data_set_pickles(named):
    named[0].assign(kind=named[1]).to_csv("t.csv")
    for data in (hgl.Dataset(*named, name="mine"), hgl.load_dataset("t.csv", class_="kind")):
        copy = pickle.loads(pickle.dumps(data))
        assert copy.name == data.name and copy.X.equals(data.X) and copy.y.equals(data.y)


def test_y_and_groups_are_matched_to_x_by_their_index(named):
    X, y = named
    assert np.array_equal(scores(X, y.sort_values()), scores(X, y))
    assert np.array_equal(scores(X, y[40:][::-1]), scores(X, y.where(np.arange(90) >= 40)))
    assert np.array_equal(scores(X[:50], y), scores(X[:50], y[:50]))
    assert np.array_equal(scores(X, y.reset_index(drop=True)), scores(X, y))
    model = hgl.Classifier("ridge").fit(X, y)
    assert model.score(X, y.sort_values()) == model.score(X, y) > 0.9
    assert np.array_equal(hgl.Dataset(X, groups=y.sort_values()).groups, y)
    shuffled = X.reset_index(drop=True)[::-1]
    for X, y in ((X[:60], y[30:]), (shuffled, y.reset_index(drop=True))):
        with pytest.raises(ValueError, match=r"reindex\(X.index\).*to_numpy\(\)"):
            scores(X, y)


def test_the_only_class_is_read_as_positives(blobs):
    X, y = blobs
    seeds = np.where((y == 0) & (np.arange(90) < 30), "ill", None)
    ranked = scores(X, seeds, "l2f")[30:, 0]
    assert np.median(ranked[y[30:] == 0]) > np.quantile(ranked[y[30:] != 0], 0.9)


def test_long_integers_among_objects_and_lazy_frames_stay_whole(blobs):
    ids = 2**62 + np.arange(90) // 2
    objects = np.c_[ids.astype(object), blobs[0].astype(object)]
    for X in (objects, pl.DataFrame({"0": ids, "a": blobs[0][:, 0]}).lazy()):
        assert len(set(hgl.Dataset(X, blobs[1], groups="0").groups)) == 45


def test_every_form_of_an_incidence_matrix_is_read_as_one(named):
    X, y = named
    B = np.eye(6, dtype=int)[np.arange(90) % 6]

    def members(given):
        return hgl.Dataset(X, hyperedges=given).hyperedges["hyperedges"].members.toarray()

    pairs = np.array(np.nonzero(B))
    frame = pd.DataFrame(B, X.index).sort_index()
    for same in (B, B.T, B > 0, B * 1.0, sparse.dok_array(B), pairs, frame):
        assert np.array_equal(members(same), B)
    assert np.array_equal(members(3 * B), 3 * B)
    neighbours = (np.arange(90)[:, None] + [0, 0, 1]) % 90
    assert np.array_equal(members(neighbours), members(neighbours.tolist()))
    assert members(np.arange(90).reshape(2, 45)).shape == (90, 2)
    for wrong, cause in ((pairs[::-1], "rows above"), (B.T.tolist(), "incidence")):
        with pytest.raises(ValueError, match=cause):
            members(wrong)


def test_every_form_of_a_graph_is_read_as_one(named):
    X = named[0]
    W = np.eye(90, k=3, dtype=int) + np.eye(90, k=-3, dtype=int)
    frame = pd.DataFrame(W, X.index, X.index)
    pairs = list(zip(X.index, X.index[3:]))
    turned = frame.sort_index().iloc[:, ::-1]
    for same in (W, frame, turned, pairs, nx.Graph(pairs), np.array(np.nonzero(W))):
        assert np.array_equal(hgl.Dataset(X, graphs=same).graphs["graph"].toarray(), W)
    with pytest.raises(ValueError, match="'other' is not in the index"):
        hgl.Dataset(X, graphs=frame.rename(index={"r0": "other"}))


def test_a_plugins_matrix_of_counts_is_a_graph(blobs):
    X, y = blobs
    hgl.edges("counts")(lambda task: 2 * (y[:, None] == y))
    model = hgl.Classifier(composed("counts")).fit(X, np.where(np.arange(90) < 3, y, np.nan))
    assert (model.transduction_ == y).all()


@pytest.fixture
def network():
    """Two rings of 20 with chords. Of each, the first 15 are fitted and the others are new."""
    names = np.array([f"{ring}{at}" for ring in "ab" for at in range(20)])
    pairs = [
        (f"{r}{at}", f"{r}{(at + by) % 20}") for r in "ab" for at in range(20) for by in (1, 7)
    ]
    is_new = np.arange(40) % 20 >= 15
    y = pd.Series([name[0] for name in names], names)
    return (
        y[~is_new],
        y[is_new],
        pairs,
        [pair for pair in pairs if set(pair) <= set(names[~is_new])],
    )


@pytest.mark.parametrize("spec", [composed("graph"), "blend"])
def test_new_rows_bring_their_edges(network, spec):
    old, new, pairs, fitted = network
    hgl.Classifier(spec).fit(None, old, graphs=fitted).save("m.hgl")
    model, X = hgl.load("m.hgl"), new.to_frame()[[]]
    assert model.score(X, new, graphs=pairs) == 1
    expected = model.decision_function(X, graphs=pairs)
    frame = nx.to_pandas_adjacency(nx.Graph(pairs))
    for same in (nx.Graph(pairs), frame, sparse.csr_array(frame.loc[new.index, old.index])):
        assert np.allclose(model.decision_function(X, graphs=same), expected)
    assert np.allclose(model.decision_function(X[2:3], graphs=pairs), expected[2])
    with pytest.raises(ValueError, match="10 × 30 matrix"):
        model.predict(X, graphs=np.eye(10))


def test_new_rows_bring_hyperedges_that_name_fitted_rows(network):
    old, new, pairs, fitted = network
    model = hgl.Classifier(composed("hyperedges")).fit(None, old, hyperedges=fitted)
    for same in (pairs, xgi.Hypergraph([list(pair) for pair in pairs])):
        assert model.score(new.to_frame()[[]], new, hyperedges=same) == 1


def test_new_rows_without_their_edges_are_refused(blobs):
    X, y = blobs
    H = sparse.csr_array(np.eye(3)[y])
    model = hgl.Classifier(composed("knn", "hyperedges")).fit(X, y, hyperedges=H)
    with pytest.raises(ValueError, match="metadata routing.*columns"):
        model.predict(X)
    assert model.score(X, y, hyperedges=[]) > 0.9
    assert hgl.Classifier("ridge").fit(X, y, hyperedges=H).score(X, y) > 0.9


def test_an_unreached_row_gets_no_class():
    model = hgl.Classifier(composed("graph")).fit(None, [1, None, 2, None], graphs=[(0, 1)])
    assert np.array_equal(model.transduction_, [1, 1, 2, np.nan], equal_nan=True)


@pytest.mark.parametrize("ending, write", [("parquet", "to_parquet"), ("feather", "to_feather")])
def test_parquet_loads_as_its_csv_twin_does(named, ending, write):
    table = named[0].assign(kind=named[1]).rename_axis("patient")
    table.to_csv("t.csv")
    getattr(table.reset_index() if ending == "feather" else table, write)(f"t.{ending}")
    with open("d.yaml", "w") as file:
        file.write(f"hgl: 1\ndata: t.{ending}\nclass: kind\n")
    twin = hgl.load_dataset("t.csv", class_="kind")
    for data in (hgl.load_dataset(f"t.{ending}", class_="kind"), hgl.load_dataset("d.yaml")):
        assert data.X.equals(twin.X) and data.y.equals(twin.y)
