import enum
import pickle

import numpy as np
import pandas as pd
import pytest
import xgi
from conftest import composed
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import hgl

Colour = enum.Enum("Colour", "red green blue")

CANNOT_APPLY = {
    "check_array_api_input": "scikit-learn skips it unless SCIPY_ARRAY_API is set",
    "check_classifiers_multilabel_output_format_predict_proba": "only for specs with probabilities",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("spec", ["auto", "blend"])
def test_scikit_learns_own_checks_pass(spec):
    results = check_estimator(hgl.Classifier(spec, n_jobs=1), on_fail=None)
    unpassed = [one for one in results if one["status"] != "passed"]
    assert len(results) > 50
    assert not {
        one["check_name"]: repr(one["exception"])
        for one in unpassed
        if one["status"] != "skipped" or one["check_name"] not in CANNOT_APPLY
    }


def test_a_search_over_a_pipeline_sets_keys_of_the_spec(blobs):
    pipeline = make_pipeline(StandardScaler(), hgl.Classifier(composed({"type": "knn"})))
    key = "classifier__method.terms.main.edges.0.k"
    search = GridSearchCV(pipeline, {key: [59, 12]}, cv=3, error_score="raise").fit(*blobs)
    assert len(set(search.cv_results_["mean_test_score"])) == 2 and search.best_score_ > 0.95
    assert f"k: {search.best_params_[key]}" in search.best_estimator_[-1].spec_
    assert pipeline[-1].overrides is None


@pytest.mark.parametrize(
    "classes",
    [
        np.array(["b", "B", "a, b"]),
        np.array([10, -1, 2]),
        np.array([3.0, 1.0, 2.0]),
        np.array(["1", "02", "NA"], object),
        np.array(["2020-01-03", "2020-01-01", "2020-01-02"], "datetime64[D]"),
        np.array(list(Colour), object),
    ],
)
def test_classes_of_any_type_come_back(blobs, classes):
    X, y = blobs
    model = hgl.Classifier("ridge", unlabelled=[]).fit(X, classes[y])
    expected = hgl.Classifier("ridge").fit(X, y).predict(X)
    assert (model.predict(X) == classes[expected]).all()
    assert (model.classes_[model.decision_function(X).argmax(axis=1)] == classes[expected]).all()
    if not isinstance(classes[0], Colour):
        model.save("m.hgl")
        assert (hgl.load("m.hgl").predict(X) == classes[expected]).all()


def test_every_spelling_of_unknown_gives_the_same_transduction(blobs):
    X, y = blobs
    hidden = np.arange(90) >= 9
    spec = composed()
    model = hgl.Classifier(spec, unlabelled=-1).fit(X, np.where(hidden, -1, y))
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.report_["data"]["labelled"] == 9
    assert (model.transduction_ == y).mean() > 0.95
    for spelled in (
        np.where(hidden, np.nan, y),
        [None if hide else "abc"[one] for hide, one in zip(hidden, y)],
        [float("nan") if hide else "abc"[one] for hide, one in zip(hidden, y)],
        ["Unknown" if hide else "abc"[one] for hide, one in zip(hidden, y)],
        np.ma.array(y, mask=hidden),
        pd.Series(y, dtype="Int64").mask(hidden),
        pd.Series(y, dtype="category").mask(hidden),
    ):
        assert np.array_equal(hgl.Classifier(spec).fit(X, spelled).scores_, model.scores_)
    assert model.score(X, np.where(hidden, -1, y)) == model.score(X[:9], y[:9])


def test_labels_keep_their_names_and_rows_their_index(patients):
    X, Y = patients
    partly = Y.mask(np.random.default_rng(0).random(Y.shape) < 0.3)
    model = hgl.Classifier("blend", validate=2).fit(X[:150], partly[:150])
    assert model.feature_names_in_.tolist() == list(X.columns)
    assert model.transduction_.index.equals(X.index[:150])
    assert (model.transduction_.where(partly.notna()).fillna(-1) == partly[:150].fillna(-1)).all(
        axis=None
    )
    predicted = model.predict(X[150:].iloc[:, ::-1].assign(extra=1))
    assert predicted.index.equals(X.index[150:]) and predicted.columns.equals(Y.columns)
    assert np.array_equal(predicted, model.predict(X[150:].to_numpy()))
    assert f1_score(Y[150:], predicted, average="micro") > 0.7
    assert model.predict_proba(X[150:]).shape == (50, 5)
    assert model.weights_ and model.importance_ and "validation" in model.report_


@pytest.mark.parametrize("dtype", [float, int])
def test_masked_cells_of_x_are_missing(blobs, dtype):
    X, y = np.round(blobs[0] * 4), blobs[1]
    gaps = np.random.default_rng(0).random(X.shape) < 0.1
    expected = hgl.Classifier("ridge").fit(np.where(gaps, np.nan, X), y).scores_
    masked = np.ma.array(X.astype(dtype), mask=gaps)
    assert np.array_equal(hgl.Classifier("ridge").fit(masked, y).scores_, expected)


def test_every_layout_of_x_gives_the_same_scores(blobs):
    X, y = np.round(blobs[0] * 4), blobs[1]
    expected = hgl.Classifier("l2f").fit(X, y).scores_
    for same in (
        np.asfortranarray(X),
        X.astype(np.int8),
        X.astype(">f4"),
        X.astype(object),
        X.tolist(),
        np.repeat(X, 2, axis=1)[:, ::2],
        sparse.coo_matrix(X),
        sparse.csc_array(X),
        pd.DataFrame(X).astype({0: "Int64", 1: "float32"}),
        {"only": X},
    ):
        assert np.array_equal(hgl.Classifier("l2f").fit(same, y).scores_, expected)


def test_views_come_from_a_dict_or_from_columns_and_may_be_missing(blobs):
    X, y = blobs
    X[::7, :2] = np.nan
    views = {"left": X[:, :2], "right": sparse.csr_array(X[:, 2:])}
    from_dict = hgl.Classifier("l2f").fit(views, y)
    by_number = hgl.Classifier("l2f", views={"left": [0, 1], "right": range(2, 4)}).fit(X, y)
    assert from_dict.report_["data"]["views"] == {"left": 2, "right": 2}
    assert np.array_equal(from_dict.scores_, by_number.scores_)
    assert np.array_equal(from_dict.decision_function(views), by_number.decision_function(X))


def test_every_form_of_hyperedges_gives_the_same_scores():
    y = pd.Series(["a", None, None, "b", None, None], index=list("uvwxyz"))
    lists = [[0, 1], [1, 2, 2], [3, 4, 5]]
    names = [[y.index[row] for row in one] for one in lists]
    incidence = sparse.csr_array((np.ones(7), ([0, 1, 1, 2, 3, 4, 5], [0, 0, 1, 1, 2, 2, 2])))
    model = hgl.Classifier(composed("hyperedges")).fit(None, y, hyperedges=lists)
    assert model.transduction_.to_dict() == dict(zip("uvwxyz", "aaabbb"))
    for same in (names, incidence, xgi.Hypergraph(names[::-1]), {"a": lists[:1], "b": lists[1:]}):
        assert np.allclose(clone(model).fit(None, y, hyperedges=same).scores_, model.scores_)
    heavy = clone(model).fit(None, y, hyperedges=hgl.Hyperedges(lists, [9, 1, 1]))
    assert not np.allclose(heavy.scores_, model.scores_)
    new_rows = sparse.csr_array([[0, 0, 1], [1, 0, 0]])
    assert model.predict(None, hyperedges=new_rows).tolist() == ["b", "a"]


def test_a_graph_may_list_each_edge_once():
    chains = sparse.csr_array((np.ones(4), ([0, 1, 3, 4], [1, 2, 4, 5])), (6, 6))
    model = hgl.Classifier(composed("graph")).fit(None, [7, *[None] * 4, 8], graphs=chains)
    model = pickle.loads(pickle.dumps(model))
    assert model.transduction_.tolist() == [7, 7, 7, 8, 8, 8]
    assert model.predict(None, graphs=np.eye(6)[[4, 1]]).tolist() == [8, 7]


def test_groups_are_never_parted_in_validation():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(30), 4)
    X, y = random.normal(size=(30, 5))[groups], random.integers(2, size=30)[groups]
    model = hgl.Classifier(composed({"type": "knn", "k": 3}), validate=5)
    accuracy = [
        model.fit(X + random.normal(size=X.shape) / 100, y, groups=given).report_["validation"][
            "metrics"
        ]["accuracy"]
        for given in (None, groups.astype(str))
    ]
    assert accuracy[0] > 0.9 and accuracy[1] < 0.7


def test_a_pickled_model_predicts_the_same(blobs):
    X, y = blobs
    model = hgl.Classifier("l2f").fit(X, y)
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.decision_function(X + 0.1), model.decision_function(X + 0.1))
    assert np.array_equal(copy.transduction_, model.transduction_)


def test_probabilities_exist_where_the_spec_gives_them(blobs):
    assert not hasattr(hgl.Classifier("ridge"), "predict_proba")
    model = hgl.Classifier("ridge", overrides={"calibration": "platt"})
    assert cross_val_score(model, *blobs, cv=2, scoring="neg_log_loss").mean() > -0.3
