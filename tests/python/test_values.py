"""hgl.Regressor, and values in data sets and studies."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score

import hgl


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(120, 3)), [f"p{i}" for i in range(120)], list("abc"))
    return X, (50 + 10 * X.a + random.normal(size=120)).rename("dose")


def test_each_value_is_fitted_on_its_known_cells_as_scikit_learn_would(table):
    X, y = table
    Y = pd.DataFrame({"dose": y.mask(X.b > 1), "cost": (X.b - X.c).mask(X.c > 1)})
    model = hgl.Regressor({"method": "ridge"}, n_jobs=1).fit(X, Y)
    for name, known in Y.notna().items():
        expected = Ridge().fit(X[known], Y[name][known]).predict(X)
        assert np.allclose(model.predict(X)[name], expected, atol=1e-4)
        assert model.transduction_[name][known].equals(Y[name][known])
        assert (model.low_[name] < model.high_[name]).equals(~known)


def test_a_regressor_is_saved_pickled_and_cross_validated(table):
    X, y = table
    model = hgl.Regressor("ridge", n_jobs=1).fit(X[:90], y[:90])
    low, high = model.predict_interval(X[90:])
    assert 0.75 < y[90:].between(low, high).mean()
    assert (model.predict_interval(X[90:], coverage=0.5)[0] > low).all()
    model.save("m.hgl")
    for copy in (hgl.load("m.hgl"), pickle.loads(pickle.dumps(model))):
        assert isinstance(copy, hgl.Regressor)
        assert np.array_equal(copy.predict_interval(X[90:])[0], low)
    assert cross_val_score(model, X, y, cv=2).min() > 0.95


def test_new_rows_of_a_blend_learn_from_their_neighbours_errors(table):
    X, y = table
    X["site"] = [f"s{i % 20}" for i in range(120)]
    y = y + np.tile(np.random.default_rng(1).normal(size=20) * 10, 6)
    terms = {"sites": {"edges": ["hyperedges"]}}
    members = {"own": LinearRegression()}
    spec = {"method": {"type": "blend", "members": members, "neighbours": terms}}
    model = hgl.Regressor(spec, reading={"group": "none"}, n_jobs=1)
    assert model.fit(X[:100], y[:100], hyperedges="site").score(X[100:], y[100:]) > 0.85


def test_studies_and_suggest_take_values(table):
    X, y = table
    methods = {"ours": hgl.Regressor("ridge"), "theirs": LinearRegression()}
    data = hgl.Dataset(X, values=y, split={"folds": 2})
    assert data.y.equals(y)
    assert hgl.study({"methods": methods}, data, n_jobs=1).results.r2.min() > 0.95
    assert (hgl.suggest(X, values=y.mask(X.b > 0), count=3).index.isin(X.index[X.b > 0])).all()


def test_what_is_no_value_is_refused(table):
    X, y = table
    with pytest.raises(ValueError, match="'high' in row 'p3'"):
        hgl.Regressor("ridge").fit(X, y.astype(object).mask(y.index == "p3", "high"))
    with pytest.raises(ValueError, match="LogisticRegression takes no values"):
        hgl.Regressor({"method": LogisticRegression()}).fit(X, y)
    with pytest.raises(ValueError, match="Regressor"):
        hgl.Classifier("ridge").fit(hgl.Dataset(X, values=y))
