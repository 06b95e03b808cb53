"""Importance, reasons, sets, cut-offs, the report and completions, as frames."""

import hgl
import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module")
def cohort():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(400, 6)), columns=list("abcdef"))
    X.index = [f"person{row}" for row in range(400)]
    return X, pd.Series(np.where(X.c + random.normal(size=400) / 2 > 0, "yes", "no"), X.index)


def test_columns_and_reasons_name_the_planted_column(cohort):
    X, y = cohort
    model = hgl.Classifier(importance=True).fit(X[:200], y[:200])
    assert model.columns_.column[0] == "c" and model.columns_.loss_added[0] > 0.1
    reasons = model.explain(X[200:220])
    assert (reasons.groupby("id").reason.first() == "c").mean() > 0.7
    sums = reasons.groupby(["id", "label"], sort=False).contribution.sum()
    usual = [reasons.attrs["usual"][label] for _, label in sums.index]
    assert np.allclose(sums + usual, 2 * model.predict_proba(X[200:220]).max(axis=1) - 1, atol=1e-5)


def test_sets_and_cutoffs_change_without_another_fit(cohort):
    X, y = cohort
    model = hgl.Classifier(coverage=0.95).fit(X[:200], y[:200])
    sets = np.asarray(model.predict_set(X[200:]))
    assert 0.9 < sets[np.arange(200), (y[200:] == "yes").to_numpy(int)].mean() < 1
    chosen = np.asarray(model.set_params(threshold=0.1).predict(X[200:])) == "yes"
    assert np.array_equal(chosen, model.predict_proba(X[200:])[:, 1] >= 0.1)


def test_the_report_shows_in_a_notebook_and_holds_no_id(cohort):
    page = hgl.Classifier(validate=3).report(*cohort)._repr_html_()
    assert "cross-validation" in page and "person" not in page


def test_sets_are_completed_by_name():
    teams = [[team + one for one in "01234" if one != out] for team in "xyz" for out in "01234"]
    found = hgl.complete(sets={"mine": ["y0", "y1", "y2"]}, top=2, hyperedges=teams)
    assert set(found.id) == {"y3", "y4"} and list(found.set) == ["mine", "mine"]
    with pytest.raises(ValueError, match="w9"):
        hgl.complete(sets=[["y0", "w9"]], hyperedges=teams)
