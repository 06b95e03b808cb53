"""hgl among scikit-learn's tools, and scikit-learn's estimators inside hgl."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from conftest import composed
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, get_scorer
from sklearn.model_selection import FixedThresholdClassifier, cross_val_score
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

import hgl


def calibrated(**settings):
    return hgl.Classifier("ridge", overrides={"calibration": "platt"}, n_jobs=1, **settings)


@pytest.fixture
def overlapping():
    """Classes of unequal sizes, so that thresholds and calibration matter."""
    y = np.minimum(np.arange(120) % 6, 2)
    return np.random.default_rng(0).normal(size=(120, 4)) + 1.5 * np.eye(3, 4)[y], y


@pytest.mark.parametrize(
    "estimator, classes",
    [
        (LogisticRegression(class_weight={1: 50}), [1, 2, 2]),
        (LogisticRegression(class_weight={"b": 50, "B": 1, "a": 1}), ["b", "B", "a"]),
        (LogisticRegression(class_weight={10: 50}), [2, 10, -4]),
        (FixedThresholdClassifier(LogisticRegression(), threshold=0.9), [False, False, True]),
    ],
)
def test_an_estimator_predicts_as_it_does_alone(overlapping, estimator, classes):
    X, y = overlapping[0], np.array(classes)[overlapping[1]]
    ours = hgl.Classifier(estimator).fit(X, y)
    assert np.array_equal(ours.predict(X), estimator.fit(X, y).predict(X))
    assert np.allclose(ours.predict_proba(X), estimator.predict_proba(X))


def test_an_estimator_sees_the_callers_config(blobs):
    first = make_column_transformer(("passthrough", ["x0", "x1"]))
    pipeline = make_pipeline(StandardScaler(), first, LogisticRegression())
    with sklearn.config_context(transform_output="pandas"):
        model = hgl.Classifier(pipeline).fit(*blobs)
    assert model.score(*blobs) > 0.9


def test_an_estimator_of_many_outputs_takes_partly_known_labels(blobs):
    X, Y = blobs[0], np.eye(3)[blobs[1]]
    model = hgl.Classifier(MultiOutputClassifier(LogisticRegression()))
    assert model.fit(X, np.where(np.eye(90, 3), np.nan, Y)).score(X, Y) > 0.9


def test_scores_of_pairs_of_classes_are_refused(blobs):
    with pytest.raises(ValueError, match="'ovr'"):
        hgl.Classifier(make_pipeline(SVC(decision_function_shape="ovo"))).fit(*blobs)


@pytest.mark.parametrize("model", [calibrated(), hgl.Classifier(n_jobs=1)])
def test_the_class_is_the_most_probable_one(overlapping, model):
    new = np.random.default_rng(1).normal(size=(300, 4))
    predicted = model.fit(*overlapping).predict(new)
    assert np.array_equal(model.predict_proba(new).argmax(axis=1), predicted)
    assert np.array_equal(model.decision_function(new).argmax(axis=1), predicted)


@pytest.mark.parametrize("names", [[0, 1], [1, 2], ["insulin", "metformin"]])
def test_scorers_take_two_labels(blobs, names):
    X, Y = blobs[0], pd.DataFrame(blobs[0][:, :2] > 1, columns=names).astype(int)
    model = calibrated().fit(X, Y)
    expected = average_precision_score(Y, model.decision_function(X))
    assert get_scorer("average_precision")(model, X, Y) == expected > 0.9
    assert list(model.label_names_) == list(model.predict(pd.DataFrame(X)).columns) == names


def test_a_routed_search_passes_hyperedges_on(blobs):
    X, y = blobs[0][:, 3:], blobs[1]
    given = {"hyperedges": sparse.csr_array(np.eye(3)[y])}
    model = hgl.Classifier(composed("hyperedges"))
    with sklearn.config_context(enable_metadata_routing=True):
        model.set_fit_request(hyperedges=True).set_score_request(hyperedges=True)
        assert cross_val_score(model, X, y, cv=2, params=given, error_score="raise").min() == 1


def test_unlabelled_survives_files_and_studies(blobs):
    X, y = blobs[0], np.where(np.arange(90) % 2, -1, blobs[1])
    model = hgl.Classifier("ridge", unlabelled=-1).fit(X, y)
    model.save("m.hgl")
    assert hgl.load("m.hgl").score(X, y) == model.score(X, y) > 0.9
    found = hgl.study({"methods": {"mine": model}}, (X, y))
    assert found.results.accuracy.mean() > 0.9
    assert list(model.fit(X, y.astype(str)).classes_) == ["0", "1", "2"]
    assert list(model.fit(X, pd.Series(y > 0, dtype="bool[pyarrow]")).classes_) == [False, True]


def test_different_estimators_are_never_one_method(blobs):
    X, y = blobs

    def picking(columns):
        return make_pipeline(FunctionTransformer(lambda A: A[:, columns]), LogisticRegression())

    right, wrong = (FrozenEstimator(LogisticRegression().fit(X, one)) for one in (y, (y + 1) % 3))
    methods = {"a": picking([0, 1, 2]), "b": picking([3]), "c": right, "d": wrong}
    accuracy = hgl.study({"methods": methods}, blobs).results.groupby("method").accuracy.mean()
    assert list(accuracy > 0.9) == [True, False, True, False]


def test_a_study_reruns_when_what_a_plugin_uses_changes(blobs):
    sizes, settings, scaler = [9], {"step": 1}, StandardScaler().fit([[0], [2]])

    @hgl.edges("mine")
    def mine(task):
        return [range(task.rows), range(int(scaler.mean_[0]), sizes[0], settings["step"])]

    def ran():
        return hgl.study({"methods": {"mine": composed("mine")}}, blobs, out="out").ran

    assert [ran(), ran()] == [5, 0]
    sizes[0] = 12
    assert ran() == 5
    settings["step"] = 2
    assert ran() == 5
    scaler.fit([[2], [4]])
    assert [ran(), ran()] == [5, 0]
