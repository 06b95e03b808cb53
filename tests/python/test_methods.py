"""Whole methods from outside: Python functions, the example network, and semi-supervised ones."""

import pickle
import runpy

import numpy as np
import pytest
from conftest import ROOT, composed
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier

import hgl

NEAR = {"main": {"edges": ["knn"]}}


def define_smooth():
    @hgl.method("smooth")
    def smooth(task, gamma: float = 1.0, terms: hgl.Terms = NEAR):
        system = task.laplacian(terms) + gamma * sparse.eye_array(task.rows)
        return np.linalg.solve(system.toarray(), gamma * np.nan_to_num(2 * task.y - 1))

    return smooth


def few_labels(y, count=30):
    return np.where(np.arange(len(y)) < count, y, np.nan)


def test_a_task_has_the_edges_and_the_laplacian_of_any_terms(blobs):
    X, y = blobs
    seen = []
    terms = {"a": {"edges": ["knn"], "weight": 2}, "b": {"edges": ["hyperedges", "graph"]}}

    @hgl.method("probe")
    def probe(task):
        seen.extend([task, task.laplacian(terms), task.laplacian(operator=True)])
        return np.zeros(task.y.shape)

    views = {"left": X[:, :2], "right": X[:, 2:]}
    edges = {"hyperedges": [[0, 1, 2], [2, 50]], "graphs": [(3, 4)]}
    hgl.Classifier({"method": probe}).fit(views, few_labels(y), **edges)
    task, laplacian, own = seen
    assert task.multiclass and np.isnan(task.y).all(axis=1).sum() == 60
    assert task.hyperedges["hyperedges"].members.sum() == 5 and task.graphs["graph"].nnz == 2
    expected = hgl.laplacian(views, spec={"method": {"type": "composed", "terms": terms}}, **edges)
    assert np.allclose(laplacian.toarray(), expected.toarray())
    expected = hgl.laplacian(views, spec=composed("hyperedges", "graph"), **edges)
    assert np.allclose(own @ np.eye(90), expected.toarray())
    with pytest.raises(ValueError, match="until the function returns"):
        task.laplacian()


def test_a_method_predicts_by_fitting_again_and_saves(blobs):
    X, y = blobs
    define_smooth()
    spec = {"method": {"type": "smooth", "terms": {"kin": {"edges": ["hyperedges"]}}}}
    groups = [np.flatnonzero(np.arange(90) % 6 == at) for at in range(6)]
    whole = hgl.Classifier(spec).fit(X, few_labels(y), hyperedges=groups)
    model = hgl.Classifier(spec)
    model.fit(X[:80], few_labels(y[:80]), hyperedges=[rows[rows < 80] for rows in groups])
    model.save("m.hgl")
    joined = [rows[rows >= 80] - 80 for rows in groups]
    for same in (model, hgl.load("m.hgl"), pickle.loads(pickle.dumps(model))):
        assert np.allclose(same.decision_function(X[80:], joined), whole.scores_[80:])
    with pytest.raises(ValueError, match="bring none|need their|bring theirs"):
        model.predict(X[80:])


def test_a_method_that_uses_no_edges_gets_none_and_needs_none(blobs):
    @hgl.method("plain", uses_edges=False)
    def plain(task):
        assert not task.hyperedges
        return task.X[:, :3] + 1e-3 * task.random.random()

    model = hgl.Classifier({"method": "plain"}, random_state=7).fit(*blobs, hyperedges=[[0, 1]])
    assert np.array_equal(model.decision_function(blobs[0]), model.scores_)


def test_a_method_tunes_validates_and_joins_a_blend(blobs):
    X, y = blobs
    define_smooth()
    grid = {"method.terms.main.edges.0.k": [89, 5], "method.gamma": [0.01, 0.1]}
    near = {"main": {"edges": [{"type": "knn", "sigma_scale": 1000}]}}
    spec = {"method": {"type": "smooth", "terms": near}, "tune": {"grid": grid}}
    model = hgl.Classifier(spec, validate=3).fit(X, y)
    assert "k: 5" in model.spec_ and model.report_["validation"]["metrics"]["accuracy"] > 0.9

    hgl.method("recall")(lambda task: np.nan_to_num(task.y) + task.random.random(task.y.shape))
    members = {"type": "blend", "members": {"good": "smooth", "rote": "recall"}}
    blend = hgl.Classifier({"method": members}).fit(X[:60], y[:60])
    assert blend.weights_["good"] > 2 * blend.weights_["rote"] and blend.score(X[60:], y[60:]) > 0.9


def test_a_method_and_the_sources_that_it_names_reach_other_processes(blobs):
    hgl.edges("peaks")(lambda task: [np.flatnonzero(task.X.argmax(1) == at) for at in range(4)])

    @hgl.method("by_peak")
    def by_peak(task):
        return -task.laplacian({"peaks": {"edges": ["peaks"]}}) @ np.nan_to_num(task.y)

    model = hgl.Classifier({"method": "by_peak"})
    assert cross_val_score(model, *blobs, cv=2, n_jobs=2, error_score="raise").min() > 0.9
    pickled = pickle.dumps(model.fit(*blobs))
    hgl._registry.DEFINED.clear()
    assert pickle.loads(pickled).score(*blobs) > 0.9


def test_a_study_reruns_a_method_when_a_source_that_it_names_changes(blobs):
    hgl.method("mine")(lambda task: -task.laplacian({"t": {"edges": ["ours"]}}) @ task.X[:, :3])

    def runs():
        return hgl.study({"methods": {"m": {"method": "mine"}, "r": "ridge"}}, blobs, out="o").ran

    hgl.edges("ours")(lambda task: [[0, 1]])
    assert (runs(), runs()) == (10, 0)
    hgl.edges("ours")(lambda task: [[0, 2]])
    assert runs() == 5


def test_probabilities_and_unreached_rows(blobs):
    X, y = blobs
    chances = np.eye(3)[y] * 0.7 + 0.1
    chances[85:] = np.nan
    hgl.method("sure", probabilities=True)(lambda task: chances)
    with pytest.warns(hgl.HglWarning, match="5 rows"):
        model = hgl.Classifier({"method": "sure"}).fit(X, few_labels(y))
    assert list(model.unreached_) == [85, 86, 87, 88, 89] and hasattr(model, "predict_proba")
    assert np.allclose(model.probabilities_[:85], chances[:85])
    assert np.allclose(model.scores_[:85], 2 * chances[:85] - 1)


@pytest.mark.parametrize(
    "result, probabilities, cause",
    [
        (None, None, r"of shape \(90, 3\), but it is a NoneType"),
        (np.zeros((3, 90)), None, r"its shape is \(3, 90\)"),
        (np.tile([1, np.nan, 0], (90, 1)), None, "not finite"),
        (np.full((90, 3), 2), True, "from 0 to 1"),
        (np.full((90, 3), 0.3), None, "probabilities=True"),
    ],
)
def test_a_bad_result_names_the_method(blobs, result, probabilities, cause):
    hgl.method("bad", probabilities=probabilities)(lambda task: result)
    labels = np.random.default_rng(0).random((90, 3)) < 0.3
    with pytest.raises(ValueError, match=cause) as caught:
        hgl.Classifier({"method": "bad"}).fit(blobs[0], labels)
    assert "the method 'bad'" in str(caught.value)


def test_the_example_network_runs_beside_blend():
    example = runpy.run_path(str(ROOT / "examples" / "hgnn" / "hgnn.py"))
    X, y, authors = example["synthetic_papers"]()
    split = {"test_fraction": 0.8}
    papers = hgl.Dataset(X, y, hyperedges=authors, split=split, name="papers")
    found = example["compare"](papers, 1).results.set_index("method").accuracy
    assert found["HGNN"] > 0.8 and found["blend"] > 0.7

    order = np.argsort(y, kind="stable")
    moved = [np.argsort(order)[rows] for rows in authors]
    sets = {
        "sorted": hgl.Dataset(X[order], y[order], hyperedges=moved, split=split),
        "shuffled": hgl.Dataset(
            X, np.random.default_rng(0).permutation(y), hyperedges=authors, split=split
        ),
    }
    results = hgl.study({"methods": {"HGNN": {"method": "hgnn"}}, "repeats": 1}, sets).results
    found = results.set_index("dataset").accuracy
    assert found["sorted"] > 0.8 and found["shuffled"] < 0.45


@pytest.mark.parametrize("classes", [[0, 1, 2], [-1, 0, 1], ["c", "a", "b"]])
def test_label_spreading_gives_what_it_does_alone(blobs, classes):
    X, y = blobs
    alone = make_pipeline(StandardScaler(), LabelSpreading("knn", alpha=0.9, max_iter=500))
    known = [classes[one] if row < 6 else None for row, one in enumerate(y[:80])]
    model = hgl.Classifier(alone, unlabelled=[]).fit(X[:80], known)
    alone.fit(X[:80], np.where(np.arange(80) < 6, y[:80], -1))
    order = np.argsort(classes)
    assert np.allclose(model.probabilities_, alone[-1].label_distributions_[:, order])
    assert np.allclose(model.predict_proba(X[80:]), alone.predict_proba(X[80:])[:, order])


def test_a_row_that_label_spreading_does_not_reach_is_unreached(blobs):
    X = np.vstack([blobs[0], 100 + blobs[0][:10]])
    with pytest.warns(hgl.HglWarning, match="10 rows"):
        model = hgl.Classifier(LabelSpreading("knn")).fit(X, [*blobs[1], *[None] * 10])
    assert list(model.unreached_) == list(range(90, 100))


def test_self_training_gets_the_unknown_cells_of_each_label(blobs):
    X, y = blobs
    Y = np.column_stack([y == 0, y == 1]).astype(float)
    Y[12:, 0] = Y[20:, 1] = np.nan
    alone = SelfTrainingClassifier(LogisticRegression())
    model = hgl.Classifier(alone).fit(X, Y)
    for label, column in enumerate(np.nan_to_num(Y.T, nan=-1).astype(int)):
        expected = alone.fit(X, column).predict_proba(X)[:, 1]
        assert np.allclose(model.probabilities_[:, label], expected)
