"""The scikit-learn regressor."""

from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from . import _core
from ._estimator import Estimator
from ._labels import as_table
from ._values import Values, read_values


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """Any hgl spec that takes values as a scikit-learn regressor, with conformal intervals.

    Its parameters are those of `Classifier`, and so are the attributes that are not about classes.

    Attributes
    ----------
    transduction_ : `y` with every unknown filled in.
    low_, high_ : the ends of those rows' intervals. For a known value, both are that value.
    """

    _target = "values"

    def predict(self, X: Any, hyperedges: Any = None, graphs: Any = None) -> Any:
        """The values of new rows, shaped like `y`. Edges are as in `Classifier.predict`."""
        prediction, index = self._predict(X, hyperedges, graphs)
        return self._labels.table(prediction.scores(), index)

    def predict_interval(
        self, X: Any, hyperedges: Any = None, graphs: Any = None, *, coverage: float | None = None
    ) -> tuple[Any, Any]:
        """The low and high ends of intervals that hold this share of the truths; by default 0.9."""
        prediction, index = self._predict(X, hyperedges, graphs, coverage)
        return self._ends(prediction, index)

    def score(
        self, X: Any, y: Any, sample_weight: Any = None, hyperedges: Any = None, graphs: Any = None
    ) -> float:
        """R² over the known cells; with several values, the mean of theirs."""
        predicted = self.predict(X, hyperedges, graphs)
        y = as_table(y, getattr(predicted, "index", None))
        if y.ndim == 2 and set(y.columns) == set(self.label_names_):
            y = y[self.label_names_]
        truth = read_values(y, self.unlabelled)[0]
        predicted = np.asarray(predicted).reshape(len(predicted), -1)
        if predicted.shape != truth.shape:
            raise ValueError(f"y has the shape {y.shape}, but the predictions {predicted.shape}")
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        figures = [
            r2_score(column[known], own[known], sample_weight=weights[known])
            for column, own, known in zip(truth.T, predicted.T, ~np.isnan(truth.T))
        ]
        return float(np.mean(figures))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _ends(self, prediction: _core.Prediction, index: Any) -> tuple[Any, Any]:
        low, high = prediction.interval()
        return self._labels.table(low, index), self._labels.table(high, index)

    def _check_targets(self, labels: Any) -> None:
        if not isinstance(labels, Values):
            raise ValueError("the data set has labels or classes, which hgl.Classifier predicts")

    def _keep_fitted_rows(self, prediction: _core.Prediction, index: Any) -> None:
        self.transduction_ = self._labels.table(prediction.values(), index)
        self.low_, self.high_ = self._ends(prediction, index)

    def _details(self) -> dict[str, Any]:
        return {"single": self._labels.is_single}
