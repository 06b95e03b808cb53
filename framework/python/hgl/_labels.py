"""Between the user's `y` and the library's labels, which are +1, −1, or 0 if unknown."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.exceptions import DataConversionWarning

from . import _core
from ._tables import aligned, in_pandas
from ._work import note, warn


@dataclass(frozen=True)
class Labels:
    """What the library's labels stand for."""

    #: The sorted classes; for several labels a row, their names or numbers.
    classes: Any
    multiclass: bool
    #: For each of `classes`, its place among the library's labels.
    places: Any
    #: Of a Series of classes.
    name: Any = None

    @classmethod
    def named(cls, names: list[str], multiclass: bool, dtype: str | None = None) -> "Labels":
        """From a file's names. Without a dtype, names that are all whole numbers become those."""
        values = np.array(names, object)
        if dtype is None and all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
            dtype = "int64"
        if dtype is not None:
            values = values == "True" if dtype == "bool" else np.array(names).astype(dtype)
        places = np.argsort(values, kind="stable") if multiclass else np.arange(len(names))
        return cls(values[places], multiclass, places)

    def columns(self, matrix: Any) -> Any:
        """The library's rows × labels, in the order of `classes`."""
        is_in_order = np.array_equal(self.places, np.arange(len(self.places)))
        return matrix if is_in_order else matrix[:, self.places]

    def table(self, matrix: Any, index: Any) -> Any:
        matrix = self.columns(matrix)
        return matrix if index is None else pd.DataFrame(matrix, index, self.classes)

    def decided(
        self, prediction: _core.Prediction, index: Any, is_new: bool = False, free: bool = False
    ) -> Any:
        """Shaped like `y`. A row gets the best of the classes chosen for it, or else of all.

        With `free`, all classes count as chosen. An unreached row's class is unknown, unless the
        row is new and has probabilities.
        """
        if not self.multiclass:
            return self.table(prediction.chosen().astype(np.int64), index)
        chosen, scores = self.columns(prediction.chosen()) > 0, self.columns(prediction.scores())
        has_none = ~chosen.any(axis=1)
        unknown = np.intersect1d(prediction.unreached(), np.flatnonzero(has_none))
        if len(chances := prediction.probabilities()):
            scores, unknown = self.columns(chances), unknown[:0] if is_new else unknown
        chosen = chosen | has_none[:, None] | free
        classes = self.classes[np.where(chosen, scores, -np.inf).argmax(axis=1)]
        if len(unknown):
            classes = classes.astype(float if classes.dtype.kind in "iuf" else object)
            classes[unknown] = None
        return classes if index is None else pd.Series(classes, index, name=self.name)

    def by_name(self) -> dict[str, Any]:
        """Each class by the library's name for it."""
        return dict(zip(distinct_names(self.classes), self.classes)) if self.multiclass else {}

    def given(self, truth: Any, index: Any) -> Any:
        """The reverse of encode()."""
        if not self.multiclass:
            return self.table(np.where(truth == 0, np.nan, truth > 0), index)
        classes = pd.Series(self.classes[self.columns(truth).argmax(axis=1)], index, name=self.name)
        return classes.where(truth.any(axis=1))


def as_table(y: Any, index: Any) -> Any:
    """A Series or a DataFrame, in the order of the rows' index."""
    y = aligned(y, index, "y") if isinstance(y, (pd.Series, pd.DataFrame)) else in_pandas(y)
    if sparse.issparse(y):
        y = y.toarray()
    if not isinstance(y, (pd.Series, pd.DataFrame)):
        # As objects, since NumPy would spell out a NaN or a -1 among texts.
        dtype = object if isinstance(y, (list, tuple)) else None
        cells = y if np.ma.isMaskedArray(y) else np.asarray(y, dtype)
        if cells.ndim not in (1, 2):
            raise ValueError(f"y should be a 1d array or a matrix, not of shape {cells.shape}")
        cells = cells.astype(cells.dtype.newbyteorder("="), copy=False)
        y = pd.Series(cells) if cells.ndim == 1 else pd.DataFrame(cells)
    if y.size == 0:
        raise ValueError(f"y is empty: its shape is {y.shape}")
    if not all(isinstance(one, np.dtype) for one in (y.dtypes if y.ndim == 2 else [y.dtype])):
        y = y.astype(object)  # Each of pandas' own dtypes compares in a way of its own.
    return y


def as_targets(y: Any, index: Any) -> Any:
    """A Series of classes, or a DataFrame of several labels."""
    y = as_table(y, index)
    if y.ndim == 2 and y.shape[1] == 1:
        warn("A column-vector y was passed when a 1d array was expected.", DataConversionWarning)
        return y.iloc[:, 0]
    return y


def known_cells(y: Any, unlabelled: Any) -> Any:
    """With no value given for unknown, classes go by the program's words for it."""
    known = y.notna().to_numpy()
    if unlabelled is not None:
        marks = list(unlabelled) if isinstance(unlabelled, (list, tuple, set)) else [unlabelled]
    elif y.ndim == 1 and y.dtype.kind == "O":
        words = {one for one in y if isinstance(one, str)}
        if marks := sorted(word for word in words if _core.says_unknown(word)):
            note(f"{marks} in y is read as unknown; unlabelled=[] makes it a class")
    else:
        return known
    # In an array of texts, NumPy spells a number out.
    return known & ~y.astype(object).isin([*marks, *map(str, marks)]).to_numpy(bool)


def check_are_classes(classes: Any, names: list[str], codes: Any) -> None:
    if name := _core.doubtful_class(names):
        doubtful = classes.tolist()[names.index(name)]
        raise ValueError(
            f"is {doubtful!r} a class of y, or does it mark rows whose class is unknown? If it "
            f"marks them, give unlabelled={doubtful!r}; if it is a class, unlabelled=[]"
        )
    if _core.are_measurements(names, np.bincount(codes).tolist()):
        raise ValueError(
            f"the {len(names)} numbers in y look like measurements, which hgl.Regressor predicts; "
            "if each is a class, give unlabelled=[]"
        )


def encode(y: Any, unlabelled: Any) -> tuple[Any, list[str], Labels]:
    """From as_targets(): the rows × labels matrix, the labels' names, and what they stand for."""
    known = known_cells(y, unlabelled)
    if y.ndim == 1:
        return encode_classes(y, known, unlabelled is None)
    positive, negative = y.isin([1, True]).to_numpy(bool), y.isin([0, False]).to_numpy(bool)
    if len(wrong := np.argwhere(known & ~positive & ~negative)):
        row, label = wrong[0]
        raise ValueError(
            f"y has {y.iat[row, label]} in row {row} of column {y.columns[label]}, but a label is "
            "1 or 0; an unknown one is NaN, None or the value of unlabelled="
        )
    names = distinct_names(y.columns)
    labels = Labels(y.columns.to_numpy(), False, np.arange(len(names)))
    return np.ascontiguousarray(np.where(known, 2.0 * positive - 1, 0)), names, labels


def encode_classes(y: Any, known: Any, doubts: bool) -> tuple[Any, list[str], Labels]:
    values = y[known].infer_objects().to_numpy()
    values = values.astype(float) if values.dtype == np.float16 else values
    if values.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if values.dtype.kind == "f" and not (np.isfinite(values) & (values == np.round(values))).all():
        raise ValueError("Unknown label type: y is continuous or infinite; see hgl.Regressor")
    if values.dtype.kind == "O" and any(isinstance(one, (list, set, dict)) for one in values):
        raise ValueError("y holds lists; make them a 0/1 matrix, as MultiLabelBinarizer does")
    try:
        codes, classes = pd.factorize(values, sort=True)
    except TypeError:  # They have no order, as an Enum's members do not.
        codes, classes = pd.factorize(values)
    names = distinct_names(classes)
    if doubts:
        check_are_classes(classes, names, codes)
    if len(classes) == 1 and not known.all():
        note(f"{names[0]!r} is the only class, so its rows are read as the positives of one label")
        return known[:, None].astype(float), names, Labels(classes, False, np.arange(1))
    # In the order that the program gives the classes of a file, so that both get the same bits.
    order = np.argsort(_core.category_places(names), kind="stable")
    places = np.argsort(order)
    truth = np.zeros((len(y), len(classes)))
    truth[known] = -1
    truth[np.flatnonzero(known), places[codes]] = 1
    return truth, [names[at] for at in order], Labels(classes, True, places, y.name)


def distinct_names(values: Any) -> list[str]:
    whole = values.dtype.kind == "f" and (values == np.round(values)).all()
    names = [str(int(value) if whole else value).encode().decode() for value in values]
    if (repeated := pd.Index(names).duplicated()).any():
        raise ValueError(f"two of y's classes or labels are spelled {names[repeated.argmax()]!r}")
    return names
