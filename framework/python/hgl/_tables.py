"""Arrays and DataFrames as the library's tables, which it then reads as it would a file."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import _core
from ._work import note

#: For each table, the names of its columns, or their number if it has no names.
Layout = dict[str, list[str] | int]

#: Up to here, a 64-bit float holds every whole number.
EXACT = 2**53


@dataclass(frozen=True)
class Similarity:
    """A square matrix of similarities as a view of rows or labels, which is used as it is.

    New rows bring a column for each fitted row.
    """

    matrix: Any

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(np.shape(self.matrix))


def canonical(matrix: Any) -> Any:
    """As a CSR array of floats with sorted indices. The given matrix is never changed."""
    if matrix.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if hasattr(matrix, "check_format"):  # SciPy itself would crash on indices out of range.
        parts = (matrix.data, matrix.indices, matrix.indptr)
        type(matrix)(parts, matrix.shape).check_format()
    csr = sparse.csr_array(matrix if sparse.issparse(matrix) else np.asarray(matrix, float))
    csr = csr.astype(float, copy=False)
    if not csr.has_canonical_format:
        csr = csr.copy()
        csr.sum_duplicates()
    return csr


def with_missing_rows(X: Any, missing: Any) -> Any:
    """With NaN in those rows."""
    if not len(missing):
        return X
    gaps = np.zeros((X.shape[0], 1))
    gaps[missing] = np.nan
    if sparse.issparse(X):
        return X + sparse.csr_array(gaps) @ sparse.csr_array(np.ones((1, X.shape[1])))
    return X + gaps


def is_named(index: Any) -> bool:
    """Whether an index says more than the rows' positions."""
    return index is not None and not index.equals(pd.RangeIndex(len(index)))


def in_pandas(thing: Any) -> Any:
    """A table or column of polars or pyarrow as one of pandas. Anything else stays as it is."""
    if type(thing).__module__.partition(".")[0] in ("polars", "pyarrow"):
        thing = thing.collect() if hasattr(thing, "collect") else thing
        return thing.to_pandas(integer_object_nulls=True)
    return thing


def aligned(given: Any, index: Any, owner: str) -> Any:
    """A Series or DataFrame in the order of the rows' index, if it names the same rows."""
    own = given.index if isinstance(given, (pd.Series, pd.DataFrame)) else None
    if own is None or index is None or own.equals(index):
        return given
    found, wanted = own.isin(index), index.isin(own)
    if is_named(own) and own.is_unique and (found.all() or wanted.all()):
        note(f"{owner} is matched to X by its index; to go by position, give {owner}.to_numpy()")
        return given.reindex(index) if wanted.all() else given.astype(object).reindex(index)
    # An index of 0, 1, 2 and so on may as well be that of a Series made from X's values.
    if found.any() if is_named(own) and is_named(index) else found.all() and wanted.all():
        raise ValueError(
            f"the indexes of X and {owner} share rows, but differ. Give {owner}.reindex(X.index) "
            f"to go by the index, or {owner}.to_numpy() to go by position"
        )
    return given


def as_matrix(X: Any, source: str) -> Any:
    """A DataFrame, a sparse matrix or an array of numbers, with rows and columns."""
    if isinstance(X, (str, os.PathLike)):
        raise ValueError(f"{source} is a file's name; read the file with hgl.load_dataset() first")
    X = in_pandas(X.matrix if isinstance(X, Similarity) else X)
    if isinstance(X, pd.Series) or (isinstance(X, np.ndarray) and X.dtype.names):
        X = pd.DataFrame(X)
    if np.ma.isMaskedArray(X) and X.dtype.kind in "biuf":
        X = (X if X.dtype.kind == "f" else X.astype(float)).filled(np.nan)
    if not isinstance(X, pd.DataFrame) and not sparse.issparse(X):
        X = np.asarray(X)
    if X.ndim != 2:
        raise ValueError(
            f"{source} must have rows and columns, but its shape is {X.shape}. Reshape your data "
            "with reshape(-1, 1) if it has one feature, or reshape(1, -1) if it has one row"
        )
    # A frame with no columns still names the rows of a network.
    if X.shape[0] == 0 or (X.shape[1] == 0 and not isinstance(X, pd.DataFrame)):
        what = "feature" if X.shape[0] else "sample"
        raise ValueError(
            f"{source} has 0 {what}(s) (shape={X.shape}) while a minimum of 1 is required."
        )
    if any(dtype.kind == "c" for dtype in (X.dtypes if isinstance(X, pd.DataFrame) else [X.dtype])):
        raise ValueError("Complex data not supported")
    if isinstance(X, np.ndarray) and (X.dtype.kind not in "biuf" or has_long_integers(X)):
        if X.dtype.kind == "O" and not any(map(is_no_float, X.flat)):
            return np.where(pd.isna(X), np.nan, X).astype(float)
        return pd.DataFrame(X).infer_objects()
    return X


def is_no_float(cell: Any) -> bool:
    return isinstance(cell, (str, list)) or (isinstance(cell, int) and abs(cell) > EXACT)


def has_long_integers(cells: Any) -> bool:
    if cells.dtype.kind not in "iu" or pd.isna(largest := cells.max()):
        return False
    return int(largest) > EXACT or int(cells.min()) < -EXACT


def column_names(X: Any) -> list[str] | None:
    if not isinstance(X, pd.DataFrame) or not is_named(X.columns):
        return None
    return [str(name).encode().decode() for name in X.columns]


def cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, (set, frozenset)):
        cell = sorted(cell, key=str)
    if isinstance(cell, (list, tuple, np.ndarray)):
        return json.dumps([str(item) for item in cell], ensure_ascii=False)
    if pd.isna(cell):
        return ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= EXACT:
        cell = int(cell)
    return str(cell.isoformat() if hasattr(cell, "isoformat") else cell)


def cells_of(column: Any) -> tuple[Any, list[str] | None]:
    """Numbers or texts; or, if the dtype declares the values, those and each row's place there."""
    if hasattr(getattr(column.dtype, "pyarrow_dtype", None), "index_type"):  # Arrow's categorical
        column = pd.Series(column.tolist(), dtype=object).astype("category")
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.cat.remove_unused_categories().cat
        places = np.where(values.codes < 0, np.nan, values.codes).astype(float)
        return places, [cell_text(value).encode().decode() for value in values.categories]
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind not in "biuf" or has_long_integers(column):
        return [cell_text(cell).encode().decode() for cell in column], None
    numbers = np.ascontiguousarray(column.to_numpy(float, na_value=np.nan))
    return numbers, ["0", "1"] if column.dtype.kind == "b" else None


def with_zeros(frame: Any, source: str) -> Any:
    """Some releases of pandas turn the zeros of a sparse matrix into NaN, and store none."""
    places = [
        at
        for at, dtype in enumerate(frame.dtypes)
        if isinstance(dtype, pd.SparseDtype) and dtype.kind == "f" and pd.isna(dtype.fill_value)
    ]
    arrays = [frame.iloc[:, at].array for at in places]
    if all(one.density == 1 for one in arrays) or any((one.sp_values == 0).any() for one in arrays):
        return frame
    note(f"the gaps in the sparse columns of {source} are zeros; if missing, make them dense")
    frame = frame.copy(deep=False)
    for at, one in zip(places, arrays):
        frame.isetitem(at, one.fillna(0.0))
    return frame


def is_sparse_dtype(dtype: Any) -> bool:
    return isinstance(dtype, pd.SparseDtype) and dtype.fill_value in {0}


def make_table(X: Any, source: str, names: list[str] | None) -> _core.Table:
    rows, width = X.shape
    if isinstance(X, pd.DataFrame):
        X = with_zeros(X, source)
        X = X.sparse.to_coo() if width and all(map(is_sparse_dtype, X.dtypes)) else X
    if sparse.issparse(X):
        return _core.sparse_table(source, canonical(X), names)
    if isinstance(X, np.ndarray):
        return _core.dense_table(source, rows, width, names, lambda cells: np.copyto(cells, X))
    if all(
        dtype.kind == "f" or (dtype.kind in "iu" and not has_long_integers(X.iloc[:, at]))
        for at, dtype in enumerate(X.dtypes)
    ):
        return _core.dense_table(source, rows, width, names, lambda cells: copy_frame(cells, X))
    return _core.mixed_table(source, [cells_of(column) for _, column in X.items()], names)


def copy_frame(cells: Any, frame: Any) -> None:
    """A block of rows at a time, as the whole frame as an array may be one more copy."""
    step = max(256, 2**18 // max(1, frame.shape[1]))
    for first in range(0, len(frame), step):
        block = frame.iloc[first : first + step]
        cells[first : first + step] = block.to_numpy(float, na_value=np.nan)


def views_in(X: Any) -> Mapping[Any, Any] | None:
    """From a dict, or a list of matrices."""
    if isinstance(X, (list, tuple)) and X and all(len(getattr(one, "shape", ())) == 2 for one in X):
        return dict(enumerate(X))
    return X if isinstance(X, Mapping) and not sparse.issparse(X) else None


class Features:
    """The user's `X`: one matrix, one a view, or none."""

    def __init__(self, X: Any) -> None:
        #: For several views, the name of each one's table.
        self.views: dict[str, str] = {}
        given = {} if X is None else {"X": X}
        if (views := views_in(X)) is not None:
            self.views = {str(name): f"X[{str(name)!r}]" for name in views}
            given = dict(zip(self.views.values(), views.values()))
        self.similar = {source for source, one in given.items() if isinstance(one, Similarity)}
        given = {key: one.matrix if key in self.similar else one for key, one in given.items()}
        self.matrices = {source: as_matrix(one, source) for source, one in given.items()}
        sizes = {source: one.shape[0] for source, one in self.matrices.items()}
        if len(set(sizes.values())) > 1:
            raise ValueError(f"the views need the same rows, but their numbers are {sizes}")
        self.rows: int | None = next(iter(sizes.values()), None)
        indexes = [
            one.index for one in given.values() if isinstance(one, (pd.DataFrame, pd.Series))
        ]
        self.index: Any = indexes[0] if indexes else None
        if not all(index.equals(self.index) for index in indexes):
            raise ValueError("the views' indexes differ; give them the same one with reindex()")

    def layout(self) -> Layout:
        return {source: column_names(X) or X.shape[1] for source, X in self.matrices.items()}

    def tables(self, rows: int, fitted: Layout | None = None) -> dict[str, _core.Table]:
        """Columns go by position if they, or those that a model was fitted on, have no names."""
        if not self.matrices:
            return {"X": _core.dense_table("X", rows, 0, None, lambda cells: None)}
        tables = {}
        for source, X in self.matrices.items():
            names, before = column_names(X), (fitted or {}).get(source)
            if before is not None and (names is None or isinstance(before, int)):
                names, count = (None, before) if isinstance(before, int) else (before, len(before))
                if X.shape[1] != count:
                    raise ValueError(
                        f"{source} has {X.shape[1]} features, but Classifier is expecting {count} "
                        "features as input"
                    )
            tables[source] = make_table(X, source, names)
        return tables

    def description(self, views: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The keys of a data set file that name these tables and their views."""
        chosen = {
            str(name): dict(view) if isinstance(view, Mapping) else {"columns": view}
            for name, view in (views or {}).items()
        }
        for name, source in (self.views or {"all": "X"}).items():
            if source in self.similar:
                chosen[name] = {**chosen.get(name, {}), "kind": "similarity"}
        if not self.views:
            return {"data": "X", "views": chosen} if chosen else {"data": "X"}
        if strangers := chosen.keys() - self.views.keys():
            raise ValueError(f"views names {sorted(strangers)}, but X has {list(self.views)}")
        return {"views": {v: {**chosen.get(v, {}), "file": t} for v, t in self.views.items()}}
