import pickle
import traceback
from typing import Literal

import numpy as np
import pytest
from conftest import composed
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

import hgl


def define_same_peak():
    @hgl.edges("same_peak", uses_labels=False)
    def same_peak(task, columns: int = 3):
        peaks = task.X[:, :columns].argmax(axis=1)
        # In order of first sight from the end, so that new rows change the order.
        return [np.flatnonzero(peaks == peak) for peak in dict.fromkeys(peaks[::-1])]

    return same_peak


def test_a_function_gives_what_the_same_given_hyperedges_do(blobs):
    X, y = blobs
    y = np.where(np.arange(90) < 30, y, np.nan)
    define_same_peak()
    model = hgl.Classifier(composed("same_peak")).fit(X[:80], y[:80])
    peaks = X[:, :3].argmax(axis=1)
    old, new = ([np.flatnonzero(part == at) for at in range(3)] for part in np.split(peaks, [80]))
    given = hgl.Classifier(composed("hyperedges")).fit(X[:80], y[:80], hyperedges=old)
    assert np.allclose(model.scores_, given.scores_)
    assert np.allclose(model.decision_function(X[80:]), given.decision_function(X[80:], new))
    assert (model.predict(X[80:]) == peaks[80:]).all()


def test_a_matrix_is_a_graph_that_new_rows_join(blobs):
    X, y = blobs

    @hgl.edges("close", per_view=True)
    def close(task, radius=2.5):
        return sparse.csr_array(np.linalg.norm(task.X[:, None] - task.X, axis=2) < radius)

    model = hgl.Classifier(composed(close)).fit({"a": X[:60], "b": X[:60, :3]}, y[:60])
    assert model.score({"a": X[60:], "b": X[60:, :3]}, y[60:]) > 0.9


def test_the_signature_declares_the_parameters(blobs):
    seen = []

    @hgl.edges("probe")
    def probe(
        task,
        count: "int",
        share=0.5,
        flag: bool = False,
        way: Literal["up", "down"] = "down",
        names: list[str] | None = None,
    ):
        seen.append((count, share, flag, way, names, int(np.isnan(task.y).all(axis=1).sum())))
        return [range(task.rows)]

    def fit(**settings):
        y = np.where(np.arange(90) < 80, blobs[1], np.nan)
        hgl.Classifier(composed({"type": "probe", **settings})).fit(blobs[0], y)

    fit(count=2)
    fit(count=3.0, share=1, flag=True, way="up", names="x", weight=2)
    assert seen == [(2, 0.5, False, "down", None, 10), (3, 1.0, True, "up", ["x"], 10)]
    for settings, cause in [
        ({}, "count"),
        ({"count": 1.5}, "count must be a whole number"),
        ({"count": 1, "way": "left"}, "way must be"),
        ({"count": 1, "shar": 1}, "share"),
    ]:
        with pytest.raises(ValueError, match=cause):
            fit(**settings)


@pytest.mark.parametrize(
    "name, function, cause",
    [
        ("knn", lambda task: [], "already provided"),
        ("mine", lambda task, weight=1: [], "weight"),
        ("mine", lambda task, table={}: [], "table"),
        ("mine", lambda: [], "task first"),
    ],
)
def test_a_bad_definition_is_refused_at_once(name, function, cause):
    with pytest.raises(ValueError, match=cause):
        hgl.edges(name)(function)


@pytest.mark.parametrize(
    "result, cause",
    [
        ([[0, 90]], "90 is no row number"),
        (None, "must be lists of rows"),
        (sparse.eye_array(3), "90 × 90"),
        (hgl.Hyperedges([[0, 1]], [-1]), "not negative"),
    ],
)
def test_a_bad_result_is_a_value_error(blobs, result, cause):
    hgl.edges("bad")(lambda task: result)
    with pytest.raises(ValueError, match=cause):
        hgl.Classifier(composed("bad")).fit(*blobs)


class Broken(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        raise LookupError("no such thing")


def test_exceptions_arrive_with_their_own_traceback(blobs):
    @hgl.edges("faulty")
    def faulty(task):
        raise LookupError("no such thing")

    tuned = {**composed("faulty"), "tune": {"grid": {"method.gamma": [1, 2]}}}
    for spec, function in ((tuned, "faulty"), (composed(prior=Broken()), "fit")):
        with pytest.raises(LookupError, match="^no such thing$") as caught:
            hgl.Classifier(spec, n_jobs=2).fit(*blobs)
        last = traceback.extract_tb(caught.value.__traceback__)[-1]
        assert (last.filename, last.name) == (__file__, function)


def test_an_edge_source_reaches_other_processes(blobs):
    define_same_peak()
    model = hgl.Classifier(composed("same_peak"))
    scores = cross_val_score(model, *blobs, cv=2, n_jobs=2, error_score="raise")
    assert scores.min() > 0.9 and np.array_equal(scores, cross_val_score(model, *blobs, cv=2))


def test_a_fitted_model_keeps_the_function_that_it_was_fitted_with(blobs):
    define_same_peak()
    model = hgl.Classifier(composed("same_peak")).fit(*blobs)
    expected = model.decision_function(blobs[0])
    hgl.edges("same_peak")(lambda task, columns=3: [])
    for same in (model, pickle.loads(pickle.dumps(model))):
        assert np.array_equal(same.decision_function(blobs[0]), expected)


def test_an_estimator_gives_its_own_probabilities(blobs, patients):
    forest = RandomForestClassifier(10, random_state=0)
    X, y = blobs
    ours = hgl.Classifier(forest).fit(X[:60], y[:60]).predict_proba(X[60:])
    assert np.allclose(ours, forest.fit(X[:60], y[:60]).predict_proba(X[60:]))
    X, Y = patients
    ours = hgl.Classifier(forest).fit(X[:150], Y[:150]).predict_proba(X[150:])
    theirs = forest.fit(X[:150], Y[:150]).predict_proba(X[150:])
    assert np.allclose(ours.T, [one[:, 1] for one in theirs])


@pytest.mark.parametrize("estimator", [LinearSVC(), GaussianNB(), Ridge()])
def test_an_estimator_learns_each_label_from_its_known_cells(blobs, estimator):
    X, y = blobs
    Y = np.column_stack([y == 0, y == 1, y > 5])
    partly = np.where(np.random.default_rng(0).random(Y.shape) < 0.4, np.nan, Y)
    assert hgl.Classifier(estimator).fit(X, partly).score(X, Y) > 0.9
    assert hgl.Classifier(estimator).fit(X, y == 0).score(X, y == 0) > 0.9


def test_an_estimator_is_a_prior_and_a_member_of_blend(blobs):
    X, y = blobs
    alone = hgl.Classifier(composed()).fit(X[:60], np.where(np.arange(60) < 9, y[:60], np.nan))
    prior = hgl.Classifier(composed(prior=LogisticRegression()))
    prior.fit(X[:60], np.where(np.arange(60) < 9, y[:60], np.nan))
    assert not np.allclose(prior.scores_, alone.scores_) and prior.score(X[60:], y[60:]) > 0.9
    blend = hgl.Classifier("blend", overrides={"method.members.bayes": GaussianNB()}).fit(X, y)
    assert "bayes" in blend.weights_ and blend.score(X, y) > 0.9


def test_a_pickle_in_a_model_file_needs_trust(blobs):
    model = hgl.Classifier(composed(prior=RandomForestClassifier(5))).fit(*blobs)
    model.save("m.hgl")
    with pytest.raises(ValueError, match="allow_code=True"):
        hgl.load("m.hgl")
    scores = hgl.load("m.hgl", allow_code=True).decision_function(blobs[0])
    assert np.array_equal(scores, model.decision_function(blobs[0]))
    assert np.array_equal(model.scores_, model.fit(*blobs).scores_)
