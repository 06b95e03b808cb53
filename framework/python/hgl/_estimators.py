"""scikit-learn's estimators as methods: in a study, as a prior, or as members of a blend."""

import pickle
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import config_context, get_config
from sklearn.base import clone, is_regressor
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from . import _core
from ._fingerprint import fingerprint
from ._labels import Labels
from ._values import Values
from ._work import Work

#: rows × labels: scores on the ±1 scale, and probabilities or None.
Scored = tuple[Any, Any]

NUDGE = 1e-9
UNKNOWN = -1


def is_estimator(thing: Any) -> bool:
    return hasattr(thing, "fit") and hasattr(thing, "get_params") and not isinstance(thing, type)


def last_step(estimator: Any) -> Any:
    """What a pipeline ends in, or a fitted search has chosen."""
    if isinstance(estimator, Pipeline):
        return last_step(estimator[-1])
    chosen = getattr(estimator, "best_estimator_", None)
    return estimator if chosen is None else last_step(chosen)


def is_semi_supervised(estimator: Any) -> bool:
    """Whether it reads the class −1 as unknown, for which scikit-learn has no tag."""
    last = last_step(estimator)
    if hasattr(last, "semi_supervised"):
        return bool(last.semi_supervised)
    if isinstance(last, (GridSearchCV, RandomizedSearchCV)):
        return is_semi_supervised(last.estimator)
    return any("semi_supervised" in base.__module__.split(".") for base in type(last).__mro__)


class Scorer:
    """An estimator fitted to the known cells of `labels`, which are +1, −1, or 0 if unknown.

    `classes` has the user's class for each label, or is None if a row may have several. A
    semi-supervised estimator gets the other rows too, with the class −1.
    """

    #: scikit-learn's settings at the fit. A model of release 1.1 has none, and scores as it did.
    config: dict[str, Any] | None = None

    def __init__(self, estimator: Any, X: Any, labels: Any, classes: Any) -> None:
        tags = get_tags(estimator)
        self.config = get_config()
        self.takes_sparse = tags.input_tags.sparse
        self.multiclass = classes is not None
        self.regresses = is_regressor(estimator)
        takes_all = is_semi_supervised(estimator)
        rows = np.flatnonzero(labels.any(axis=1) | takes_all)
        X, labels = self.features(X[rows]), labels[rows]
        # A label that is the same in every row needs no estimator, and many would refuse it.
        self.constants = np.where((labels > 0).any(axis=0), 1.0, -1.0)
        varied = np.flatnonzero((labels > 0).any(axis=0) & (labels < 0).any(axis=0))
        takes_many = tags.target_tags.multi_output or (
            tags.classifier_tags is not None and tags.classifier_tags.multi_label
        )
        #: Each fitted estimator, and the labels that it scores, in its own order.
        self.parts: list[tuple[Any, Any]] = []
        if self.multiclass and not self.regresses and len(varied) > 1:
            if takes_all and (classes.dtype.kind not in "iu" or (classes == UNKNOWN).any()):
                classes = np.argsort(np.argsort(classes))
            y = classes[labels.argmax(axis=1)]
            y = np.where(labels.any(axis=1), y.astype(int), UNKNOWN) if takes_all else y
            fitted = clone(estimator).fit(X, y)
            own = getattr(fitted, "classes_", np.sort(classes[varied]))
            self.parts.append((fitted, pd.Index(classes).get_indexer(own)))
        elif takes_many and len(varied) > 1 and labels[:, varied].all():
            self.parts.append((clone(estimator).fit(X, self.targets(labels[:, varied])), varied))
        else:
            for label in varied:
                known = np.flatnonzero((labels[:, label] != 0) | takes_all)
                y = self.targets(labels[known, label])
                y = y if tags.target_tags.single_output else y[:, None]
                self.parts.append((clone(estimator).fit(X[known], y), [label]))

    def features(self, X: Any) -> Any:
        return X.toarray() if sparse.issparse(X) and not self.takes_sparse else X

    def targets(self, labels: Any) -> Any:
        return labels if self.regresses else np.where(labels == 0, UNKNOWN, labels > 0)

    def score(self, X: Any, are_fitted_rows: bool = False) -> Scored:
        X = self.features(X)
        scores = np.tile(self.constants, (X.shape[0], 1))
        chances = (scores + 1) / 2
        is_unreached = np.full(len(scores), bool(self.parts))
        with config_context(**(self.config or {})):
            for fitted, labels in self.parts:
                spreads = hasattr(last_step(fitted), "label_distributions_")
                if spreads:
                    own = self.spread_scores(fitted, X, len(labels), are_fitted_rows)
                else:
                    own = self.scores_of(fitted, X, len(labels))
                is_unreached &= spreads & np.isnan(own).all(axis=1)
                own = np.nan_to_num(own) if spreads else own
                chances[:, labels] = (own + 1) / 2
                has_own_rule = hasattr(fitted, "predict") and not (self.regresses or spreads)
                if self.config is not None and has_own_rule:
                    own = self.agreeing(own, self.chosen(fitted, X, len(labels)))
                scores[:, labels] = own
        scores[is_unreached] = np.nan
        if self.regresses or not all(hasattr(fitted, "predict_proba") for fitted, _ in self.parts):
            return scores, None
        return scores, chances

    def spread_scores(self, fitted: Any, X: Any, width: int, are_fitted_rows: bool) -> Any:
        """From label propagation, with NaN for a row that no label reaches."""
        shares = last_step(fitted).label_distributions_
        with np.errstate(invalid="ignore"):
            if are_fitted_rows and len(shares) == X.shape[0]:
                return 2 * (shares / shares.sum(axis=1, keepdims=True))[:, -width:] - 1
            return self.scores_of(fitted, X, width)

    def scores_of(self, fitted: Any, X: Any, width: int) -> Any:
        if self.regresses:
            return fitted.predict(X).reshape(X.shape[0], -1)
        if hasattr(fitted, "predict_proba"):
            chances = fitted.predict_proba(X)
            if isinstance(chances, list):
                chances = np.column_stack([one[:, 1] for one in chances])
            return 2 * chances[:, -width:] - 1
        if not hasattr(fitted, "decision_function"):
            return 2.0 * self.chosen(fitted, X, width) - 1
        if self.multiclass and width > 2 and "ovo" in settings(fitted, "decision_function_shape"):
            raise ValueError(
                "decision_function_shape='ovo' scores pairs of classes; use 'ovr', which predicts "
                "alike and scores each class"
            )
        margins = fitted.decision_function(X).reshape(X.shape[0], -1)
        return np.hstack([-margins, margins]) if margins.shape[1] < width else margins

    def chosen(self, fitted: Any, X: Any, width: int) -> Any:
        predicted = np.asarray(fitted.predict(X)).reshape(X.shape[0], -1)
        if self.multiclass and width > 1:
            return predicted == getattr(fitted, "classes_", np.unique(predicted))
        return predicted > 0

    def agreeing(self, scores: Any, chosen: Any) -> Any:
        """Moves a score just across the line where the estimator has a threshold of its own."""
        if self.multiclass and scores.shape[1] > 2:
            rival = np.where(chosen, -np.inf, scores).max(axis=1, keepdims=True)
            return np.where(chosen & (scores <= rival), rival + NUDGE, scores)
        sign = np.where(chosen, 1, -1)
        return np.where(sign * scores > 0, scores, sign * NUDGE / (1 + np.abs(scores)))


class ValueScorer:
    """A regressor for each column of `values`, fitted to the cells that are not NaN."""

    def __init__(self, estimator: Any, X: Any, values: Any) -> None:
        self.config = get_config()
        self.takes_sparse = get_tags(estimator).input_tags.sparse
        self.parts = []
        for column in values.T:
            known = np.flatnonzero(~np.isnan(column))
            self.parts.append(clone(estimator).fit(self.features(X[known]), column[known]))

    def features(self, X: Any) -> Any:
        return X.toarray() if sparse.issparse(X) and not self.takes_sparse else X

    def score(self, X: Any, are_fitted_rows: bool = False) -> Scored:
        X = self.features(X)
        with config_context(**self.config):
            return np.column_stack([part.predict(X) for part in self.parts]).astype(float), None


def settings(estimator: Any, name: str) -> list[Any]:
    """The values of a parameter, in the estimator and in those that it holds."""
    return [one for key, one in estimator.get_params().items() if key.rpartition("__")[2] == name]


def predict(pickled: bytes, X: Any) -> Scored:
    scorer: Scorer | ValueScorer = pickle.loads(pickled)
    return scorer.score(X)


class Estimators:
    """The estimators of one session's specs, each under a key that follows its parameters."""

    def __init__(self) -> None:
        self._by_key: dict[str, Any] = {}
        self._config = get_config()  # The library's threads do not share the caller's.
        #: Those of the data in memory, so that an estimator sees the user's own classes.
        self.labels: list[Labels | Values] = []

    def describe(self, estimator: Any) -> dict[str, str]:
        estimator = clone(estimator)
        key = "k" + fingerprint(estimator)  # With a letter, it never reads as a number.
        self._by_key[key] = estimator
        described = {"type": "scikit_learn", "estimator": type(estimator).__name__, "key": key}
        return {**described, "takes_values": "true"} if is_regressor(estimator) else described

    def offer(self, work: Work, trusts_pickles: bool) -> None:
        fit = work.host.watched(self._fit)
        _core.add_scikit_learn(work.call, trusts_pickles, fit, work.host.watched(predict))

    def _classes(self, names: list[str]) -> Any:
        for known in (labels.by_name() for labels in self.labels):
            if known.keys() >= set(names):
                classes = np.array([known[name] for name in names])
                return classes if classes.dtype.kind != "O" else np.array(names)
        labels = Labels.named(names, True)
        return labels.classes[np.argsort(labels.places)]

    def _fit(
        self,
        given: Any,
        X: Any,
        labels: Any,
        names: list[str] | None,
        are_values: bool,
        seed: int,
        keep: bool,
    ) -> Any:
        if (key := given["key"]) not in self._by_key:
            raise ValueError("a spec's text cannot hold an estimator; put the object in its place")
        estimator = clone(self._by_key[key])
        for name, value in estimator.get_params().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                estimator.set_params(**{name: seed % 2**32})
        classes = None if names is None else self._classes(names)
        with config_context(**self._config):
            scorer: Scorer | ValueScorer = (
                ValueScorer(estimator, X, labels)
                if are_values
                else Scorer(estimator, X, labels, classes)
            )
        return *scorer.score(X, True), cloudpickle.dumps(scorer) if keep else b""
