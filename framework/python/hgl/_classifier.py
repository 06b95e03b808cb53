"""The scikit-learn classifier."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if

from . import _core
from ._estimator import SHARES, Estimator, unpickle_model
from ._labels import Labels, as_targets, known_cells
from ._tables import Layout, is_named

__all__ = ["Classifier", "unpickle_model"]  # Stored pickles name both here.


def gives_probabilities(classifier: "Classifier") -> bool:
    gives = getattr(classifier, "_gives_probabilities", None)
    if gives is None and hasattr(classifier.spec, "fit"):
        gives = hasattr(classifier.spec, "predict_proba")
    if gives is None:
        try:
            gives = classifier._open()[1].gives_probabilities()
        except ValueError:  # fit() will say what is wrong.
            gives = True
    if not gives:
        raise AttributeError("this spec gives no probabilities; use 'blend', or add `calibration`")
    return True


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Any hgl spec as a scikit-learn classifier, for one class or several labels a row.

    Parameters
    ----------
    spec : the name of a shipped spec, a file, YAML text or a dict. A dict may hold scikit-learn
        estimators wherever a method can stand.
    overrides : changes to the spec by dotted key, such as {"method.gamma": 2}. `set_params`, and
        so a grid search, takes such keys too.
    views : the columns of each view, by name, pattern or number; by default one view of all.
    types : the types of columns, as in a data set file, such as {"dx": "list"}.
    reading : other keys of a data set file, such as {"group": "none"}, for fitted and new rows.
    unlabelled : a value of `y` that means unknown, as NaN and None do, or a list of them.
    validate : a number of folds, to have cross-validated metrics in `report_`.
    importance : whether to measure what each column adds, for `columns_`.
    coverage : the share of true classes that `sets_` and `predict_set` hold.
    threshold, sensitivity : a label's cut-off, as a probability or as the share of its rows to
        find; or a dict of them by label. These and `coverage` can be set after the fit too.
    random_state : the seed; by default the spec's, or 0.
    n_jobs : threads; by default every core. Results do not depend on it.
    plugin_dirs : folders of compiled plugins.
    allow_code : lets the spec load libraries by path and run programs.
    progress : whether long work shows a bar in a terminal or a notebook.

    Attributes
    ----------
    label_names_ : the sorted classes, or the names or numbers of the labels.
    classes_ : the same; but for two labels [[0, 1], [0, 1]], or scorers would see two classes.
    transduction_ : `y` with every unknown filled in, but for the class of an unreached row.
    scores_, probabilities_ : rows × classes, for the rows of the fit. The latter may be None.
    unreached_ : the rows about which the method knows nothing.
    weights_ : what the fit learned, by member or term.
    importance_ : by view and edge set, from a method that measures it.
    columns_, sets_ : DataFrames like the program's columns.csv and sets.csv, or None.
    report_ : what the program writes to report.json.
    spec_ : the spec as YAML, with every default and tuned value.
    n_features_in_, feature_names_in_ : as in scikit-learn.
    """

    def predict(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """The classes or 0/1 labels of new rows; with the index of X, if that is a DataFrame.

        If the fit used edges, the new rows need theirs. An empty list says that they have none.

        Parameters
        ----------
        hyperedges : lists or an XGI hypergraph that name new and fitted rows by their index. Or,
            of new rows alone, a list or a column of a matrix for each hyperedge of the fit.
        graphs : pairs or a NetworkX graph that name new and fitted rows by their index, or a
            new rows × fitted rows matrix of weights.
        """
        prediction, index = self._predict(X, hyperedges, graphs)
        is_free = self._is_calibrated() and not self._has_cutoff()
        return self._labels.decided(prediction, index, is_new=True, free=is_free)

    def predict_set(
        self, X: Any, hyperedges: Any = None, graphs: Any = None, *, coverage: float | None = None
    ) -> Any:
        """Rows × classes: 1 for each that cannot be ruled out, so that 90% of the truths have one.

        The `coverage` of the call, or else of the classifier, sets another share.
        """
        prediction, index = self._predict(X, hyperedges, graphs, coverage or self.coverage or 0.9)
        return self._labels.table(prediction.sets().astype(np.int64), index)

    def decision_function(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """An array of scores, rows × classes. For two classes, half the second's lead."""
        prediction = self._predict(X, hyperedges, graphs)[0]
        scores = prediction.scores()
        if self._labels.multiclass and self._is_calibrated():
            scores = 2 * prediction.probabilities() - 1
        scores = self._labels.columns(scores)
        is_binary = self._labels.multiclass and len(self.classes_) == 2
        return (scores[:, 1] - scores[:, 0]) / 2 if is_binary else scores

    @available_if(gives_probabilities)  # type: ignore[misc]
    def predict_proba(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """An array of probabilities, rows × classes, from `blend` or a spec with `calibration`."""
        probabilities = self._predict(X, hyperedges, graphs)[0].probabilities()
        return self._labels.columns(probabilities)

    def score(
        self, X: Any, y: Any, sample_weight: Any = None, hyperedges: Any = None, graphs: Any = None
    ) -> float:
        """The share of rows whose known labels are all right. Rows with none are left out."""
        predicted = self.predict(X, hyperedges, graphs)
        y = as_targets(y, getattr(predicted, "index", None))
        if y.ndim == 2 and is_named(y.columns) and set(y.columns) == set(self.label_names_):
            y = y[self.label_names_]
        predicted = np.asarray(predicted, object)
        if predicted.shape != y.shape:
            raise ValueError(f"y has the shape {y.shape}, but the predictions {predicted.shape}")
        known = known_cells(y, self.unlabelled)
        right = np.where(known, y.to_numpy(object), predicted) == predicted
        judged = known.reshape(len(y), -1).any(axis=1)
        if not judged.any():
            raise ValueError("y has no known label to judge the predictions by")
        weights = None if sample_weight is None else np.asarray(sample_weight)[judged]
        return float(np.average(right.reshape(len(y), -1).all(axis=1)[judged], weights=weights))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Release 1.1 had none of these.
        state = dict.fromkeys(("reading", *SHARES)) | {"importance": False} | state
        if "classes_" in state:
            state.setdefault("label_names_", state["classes_"])
        super().__setstate__(state)

    def _check_targets(self, labels: Any) -> None:
        if not isinstance(labels, Labels):
            raise ValueError("the data set has values, which hgl.Regressor predicts")
        if labels.multiclass and len(labels.classes) == 1:
            raise ValueError("y has one class, so nothing tells the rows apart")

    def _keep_fitted_rows(self, prediction: _core.Prediction, index: Any) -> None:
        chances = prediction.probabilities()
        self._gives_probabilities = chances.size > 0
        self.transduction_ = self._labels.decided(prediction, index)
        self.probabilities_ = self._labels.table(chances, index) if chances.size else None
        sets = prediction.sets().astype(np.int64)
        self.sets_ = self._labels.table(sets, index) if sets.size else None

    def _details(self) -> dict[str, Any]:
        dtype = self.label_names_.dtype
        return {
            "dtype": dtype.name if dtype.kind in "biufM" else "object",
            "probabilities": self._gives_probabilities,
        }

    def _describe(self, labels: Any, layout: Layout, spec: _core.Value, report: Any) -> None:
        super()._describe(labels, layout, spec, report)
        is_pair = not labels.multiclass and len(labels.classes) == 2
        self.classes_ = np.array([[0, 1], [0, 1]]) if is_pair else labels.classes

    def _has_cutoff(self) -> bool:
        keys = {*self._shares(), *self._usable_model().core.spec().tree()}
        return bool(keys & {"threshold", "sensitivity"})

    def _is_calibrated(self) -> bool:
        """Then the probabilities decide the class, and not the scores that they came from."""
        return "calibration" in self._usable_model().core.spec().tree()
