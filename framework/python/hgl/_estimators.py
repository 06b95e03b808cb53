"""scikit-learn's estimators as methods: in a study, as a prior, or as members of a blend."""

import pickle
from typing import Any

import cloudpickle
import numpy as np
from scipy import sparse
from sklearn.base import clone, is_regressor
from sklearn.utils import get_tags

from . import _core
from ._fingerprint import fingerprint
from ._work import Work

#: rows × labels: scores on the ±1 scale, and probabilities or None.
Scored = tuple[Any, Any]


def is_estimator(thing: Any) -> bool:
    return hasattr(thing, "fit") and hasattr(thing, "get_params") and not isinstance(thing, type)


class Scorer:
    """An estimator fitted to the known cells of `labels`, which are +1, −1, or 0 if unknown."""

    def __init__(self, estimator: Any, X: Any, labels: Any, multiclass: bool) -> None:
        tags = get_tags(estimator)
        self.takes_sparse = tags.input_tags.sparse
        self.multiclass = multiclass
        self.regresses = is_regressor(estimator)
        rows = np.flatnonzero(labels.any(axis=1))
        X, labels = self.features(X[rows]), labels[rows]
        # A label that is the same in every row needs no estimator, and many would refuse it.
        self.constants = np.where((labels > 0).any(axis=0), 1.0, -1.0)
        varied = np.flatnonzero((labels > 0).any(axis=0) & (labels < 0).any(axis=0))
        takes_many = tags.target_tags.multi_output or (
            tags.classifier_tags is not None and tags.classifier_tags.multi_label
        )
        #: Each fitted estimator, and the labels that it scores.
        self.parts: list[tuple[Any, Any]] = []
        if multiclass and not self.regresses and len(varied) > 1:
            self.parts.append((clone(estimator).fit(X, labels.argmax(axis=1)), varied))
        elif takes_many and len(varied) > 1 and labels[:, varied].all():
            self.parts.append((clone(estimator).fit(X, self.targets(labels[:, varied])), varied))
        else:
            for label in varied:
                known = np.flatnonzero(labels[:, label])
                fitted = clone(estimator).fit(X[known], self.targets(labels[known, label]))
                self.parts.append((fitted, [label]))

    def features(self, X: Any) -> Any:
        return X.toarray() if sparse.issparse(X) and not self.takes_sparse else X

    def targets(self, labels: Any) -> Any:
        return labels if self.regresses else (labels > 0).astype(int)

    def score(self, X: Any) -> Scored:
        X = self.features(X)
        scores = np.tile(self.constants, (X.shape[0], 1))
        for fitted, labels in self.parts:
            scores[:, labels] = self.scores_of(fitted, X, labels)
        if self.regresses or not all(hasattr(fitted, "predict_proba") for fitted, _ in self.parts):
            return scores, None
        return scores, (scores + 1) / 2

    def scores_of(self, fitted: Any, X: Any, labels: Any) -> Any:
        if self.regresses:
            return fitted.predict(X).reshape(X.shape[0], -1)
        if hasattr(fitted, "predict_proba"):
            chances = fitted.predict_proba(X)
            if isinstance(chances, list):
                chances = np.column_stack([one[:, 1] for one in chances])
            return 2 * chances[:, -len(labels) :] - 1
        if hasattr(fitted, "decision_function"):
            margins = fitted.decision_function(X).reshape(X.shape[0], -1)
            return np.hstack([-margins, margins]) if margins.shape[1] < len(labels) else margins
        chosen = fitted.predict(X).reshape(X.shape[0], -1)
        return 2.0 * (chosen == labels if self.multiclass else chosen) - 1


def predict(pickled: bytes, X: Any) -> Scored:
    scorer: Scorer = pickle.loads(pickled)
    return scorer.score(X)


class Estimators:
    """The estimators of one session's specs, each under a key that follows its parameters."""

    def __init__(self) -> None:
        self._by_key: dict[str, Any] = {}

    def describe(self, estimator: Any) -> dict[str, str]:
        key = "k" + fingerprint(estimator)  # With a letter, it never reads as a number.
        self._by_key[key] = estimator
        return {"type": "scikit_learn", "estimator": type(estimator).__name__, "key": key}

    def offer(self, work: Work, trusts_pickles: bool) -> None:
        fit = work.host.watched(self._fit)
        _core.add_scikit_learn(work.call, trusts_pickles, fit, work.host.watched(predict))

    def _fit(self, key: str, X: Any, labels: Any, multiclass: bool, seed: int, keep: bool) -> Any:
        if key not in self._by_key:
            raise ValueError("a spec's text cannot hold an estimator; put the object in its place")
        estimator = clone(self._by_key[key])
        for name, value in estimator.get_params().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                estimator.set_params(**{name: seed % 2**32})
        scorer = Scorer(estimator, X, labels, multiclass)
        return *scorer.score(X), cloudpickle.dumps(scorer) if keep else b""
