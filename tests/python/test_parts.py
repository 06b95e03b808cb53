"""Stages, Laplacians and metrics written in Python."""

import pickle

import numpy as np
import pytest
from conftest import composed
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator
from sklearn.metrics import matthews_corrcoef

import hgl

GROUPS = hgl.Hyperedges([range(0, 90, 3), range(1, 90, 3), [2, 5, 8, 9]], [1, 2, 3])


def ridge_after(*stages):
    return {"method": {"type": "ridge", "stages": list(stages)}}


def with_laplacian(form):
    edges = ["knn", {"type": "hyperedges", "weight": 0.5}]
    terms = {"main": {"edges": edges, "laplacian": form, "weight": 2}}
    return composed(terms=terms, solver={"type": "cg", "tolerance": 1e-10})


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_stage_gives_what_its_features_do_as_data(blobs, form):
    X, y = blobs

    @hgl.stage("powers", uses_labels=False)
    def powers(task, power: int = 2):
        return {"same": task.X, "raised": form((task.X - task.X[: task.fitted].mean(0)) ** power)}

    model = hgl.Classifier(ridge_after({"type": "powers", "power": 3})).fit(X[:60], y[:60])
    made = np.hstack([X, (X - X[:60].mean(0)) ** 3])
    plain = hgl.Classifier(ridge_after()).fit(made[:60], y[:60])
    for same in (model, pickle.loads(pickle.dumps(model))):
        assert np.allclose(same.decision_function(X[60:]), plain.decision_function(made[60:]))


def test_a_stage_sees_the_edges_of_new_rows(blobs):
    y = blobs[1]
    hgl.stage("members", uses_labels=False)(lambda task: task.hyperedges["hyperedges"].members)
    old, new = ([np.flatnonzero(part == at) for at in range(3)] for part in np.split(y, [60]))
    model = hgl.Classifier(ridge_after("members")).fit(np.ones((60, 1)), y[:60], hyperedges=old)
    assert model.score(np.ones((30, 1)), y[60:], hyperedges=new) == 1


def test_a_row_of_nan_lacks_the_view_of_a_stage(blobs):
    seen = []
    hgl.stage("gaps")(lambda task: np.where(np.arange(90)[:, None] < 5, np.nan, task.X))
    hgl.method("probe")(lambda task: seen.append(task.views["gaps"]) or task.X[:, :3])
    hgl.Classifier({"method": {"type": "probe", "stages": ["gaps"]}}).fit(*blobs)
    assert np.isnan(seen[0][:5]).all() and np.array_equal(seen[0][5:], blobs[0][5:])


def test_a_stage_cannot_leak_held_out_labels(blobs):
    hgl.stage("leak")(lambda task: np.hstack([np.nan_to_num(task.y), task.X]))
    y = np.random.default_rng(0).permutation(blobs[1])
    report = hgl.Classifier(ridge_after("leak"), validate=3).fit(blobs[0], y).report_
    assert report["validation"]["metrics"]["accuracy"] < 0.5


def test_a_stage_whose_columns_change_with_new_rows_is_refused(blobs):
    hgl.stage("fickle")(lambda task: task.X * [1, 1, (-1) ** task.rows, 1])
    model = hgl.Classifier(ridge_after("fickle")).fit(*blobs)
    with pytest.raises(ValueError, match="the stage 'fickle'.*task.fitted"):
        model.predict(blobs[0][:1])


@pytest.mark.parametrize("as_operator", [False, True])
def test_a_laplacian_gives_what_the_shipped_one_does(blobs, as_operator):
    X, y = blobs
    y = np.where(np.arange(90) < 20, y, np.nan)

    @hgl.laplacian("mine")
    def mine(edges, power: float = 0.0):
        assert edges.hyperedges.members.shape == (90, 3)
        assert list(edges.hyperedges.weights) == [0.5, 1, 1.5]
        scale = sparse.diags_array(edges.degrees**-power)
        made = scale @ (sparse.diags_array(edges.degrees) - edges.affinity) @ scale
        return (aslinearoperator(made), made.diagonal()) if as_operator else made

    for form, shipped in (("mine", "unnormalized"), ({"type": mine, "power": 0.5}, "normalized")):
        ours = hgl.Classifier(with_laplacian(form)).fit(X, y, hyperedges=GROUPS)
        theirs = hgl.Classifier(with_laplacian(shipped)).fit(X, y, hyperedges=GROUPS)
        assert np.allclose(ours.scores_, theirs.scores_, atol=1e-7)


def test_a_model_with_its_own_laplacian_predicts(blobs):
    X, y = blobs
    hgl.laplacian("mine")(lambda edges: np.diag(edges.degrees) - edges.affinity)
    spec = composed(terms={"main": {"edges": ["knn"], "laplacian": "mine"}})
    pickled = pickle.dumps(hgl.Classifier(spec).fit(X[:60], y[:60]))
    hgl._registry.DEFINED.clear()
    assert pickle.loads(pickled).score(X[60:], y[60:]) > 0.9


def test_a_laplacian_sees_direction_and_sign(blobs):
    seen = []
    hgl.laplacian("probe")(lambda edges: seen.append(edges) or sparse.eye_array(90))
    arcs = sparse.coo_array(([2, -3], ([0, 2], [1, 1])), (90, 90))
    spec = composed(terms={"main": {"edges": ["given"], "laplacian": "probe"}})
    sides = hgl.Hyperedges(tails=[[4]], heads=[[5, 6]])
    hgl.Classifier(spec).fit(*blobs, graphs=hgl.Directed(arcs), hyperedges=sides)
    edges = seen[0]
    assert (edges.arcs != arcs).nnz == 0 and (edges.graph != arcs + arcs.T).nnz == 0
    assert list(edges.hyperedges.heads.nonzero()[0]) == [5, 6] and edges.degrees[1] == 5


def walk(edges):
    return np.eye(90) - edges.affinity.toarray() / edges.degrees[:, None]


@pytest.mark.parametrize(
    "function, cause",
    [
        (walk, "is not symmetric"),
        (lambda edges: (aslinearoperator(walk(edges)), np.ones(90)), "is not symmetric"),
        (lambda edges: np.eye(3), r"of shape \(90, 90\), but its shape is \(3, 3\)"),
        (lambda edges: (aslinearoperator(np.eye(3)), np.ones(90)), r"not \(3, 3\)"),
        (lambda edges: edges.affinity, "negative eigenvalue"),
        (lambda edges: np.full((90, 90), np.inf), "not finite"),
        (lambda edges: aslinearoperator(np.eye(90)), "with its diagonal"),
    ],
)
def test_a_bad_laplacian_is_refused_by_name(blobs, function, cause):
    hgl.laplacian("bad")(function)
    with pytest.raises(ValueError, match=f"the Laplacian 'bad'.*{cause}"):
        hgl.Classifier(with_laplacian("bad")).fit(*blobs, hyperedges=GROUPS)


def test_a_metric_is_reported_and_tuned_on(blobs):
    @hgl.metric("matthews")
    def matthews(judged):
        return matthews_corrcoef(judged.y.argmax(axis=1), judged.predictions.argmax(axis=1))

    hgl.metric("size", higher_is_better=False)(lambda judged: judged.scores.std())
    hgl.metric("doubt", needs_probabilities=True)(lambda judged: judged.probabilities.min())
    hgl.metric("undefined")(lambda judged: None)
    data = hgl.Dataset(*blobs, split={"test_fraction": 0.5})
    tune = {"grid": {"method.ridge": [1, 1000]}, "metric": "size"}
    model = hgl.Classifier({"method": "ridge", "tune": tune}).fit(data)
    test = data.split()[1]
    expected = matthews_corrcoef(blobs[1][test], np.asarray(model.transduction_)[test])
    assert model.report_["metrics"]["matthews"] == pytest.approx(expected)
    assert "ridge: 1000" in model.spec_
    assert not {"doubt", "undefined"} & model.report_["metrics"].keys()


def test_a_study_lists_a_metric_and_follows_its_code(blobs):
    def study():
        return hgl.study({"methods": {"r": {"method": "ridge"}}}, blobs, out="o")

    hgl.metric("judged")(lambda judged: len(judged.y))
    assert list(study().results.judged) == [18] * 5 and study().ran == 0
    hgl.metric("judged")(lambda judged: judged.y.size)
    assert list(study().results.judged) == [54] * 5


@pytest.mark.parametrize(
    "decorator, name, function, cause",
    [
        ("method", "blend", lambda task: 0, "already provided"),
        ("method", "mine", lambda task, stages=1: 0, "stages"),
        ("stage", "mine", lambda task, table={}: 0, "of the stage 'mine'"),
        ("laplacian", "mine", lambda: 0, "the edges first"),
        ("laplacian", lambda edges: 0, None, "needs a name"),
        ("metric", "f1", lambda judged: 0, "two metrics"),
        ("metric", "seconds", lambda judged: 0, "one word"),
        ("metric", "mine", lambda judged, k: 0, "'k' of the metric 'mine'"),
    ],
)
def test_a_bad_definition_is_refused_and_leaves_nothing(decorator, name, function, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(hgl, decorator)(name)(function)
    assert not hgl._registry.DEFINED
