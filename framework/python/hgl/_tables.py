"""Arrays and DataFrames as the library's tables, which it then reads as it would a file."""

import json
import os
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import _core

#: For each table, the names of its columns, or their number if it has no names.
Layout = dict[str, list[str] | int]


def canonical(matrix: Any) -> Any:
    """As a CSR array of floats with sorted indices. The given matrix is never changed."""
    if matrix.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if hasattr(matrix, "check_format"):  # SciPy itself would crash on indices out of range.
        parts = (matrix.data, matrix.indices, matrix.indptr)
        type(matrix)(parts, matrix.shape).check_format()
    csr = sparse.csr_array(matrix).astype(float, copy=False)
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


def as_matrix(X: Any, source: str) -> Any:
    """A DataFrame, a sparse matrix or an array of numbers, with rows and columns."""
    if isinstance(X, (str, os.PathLike)):
        raise ValueError(f"{source} is a file's name; read the file with hgl.load_dataset() first")
    if isinstance(X, pd.Series):
        X = X.to_frame()
    if np.ma.isMaskedArray(X) and X.dtype.kind in "biuf":
        X = (X if X.dtype.kind == "f" else X.astype(float)).filled(np.nan)
    if not isinstance(X, pd.DataFrame) and not sparse.issparse(X):
        X = np.asarray(X)
    if X.ndim != 2:
        raise ValueError(
            f"{source} must have rows and columns, but its shape is {X.shape}. Reshape your data "
            "with reshape(-1, 1) if it has one feature, or reshape(1, -1) if it has one row"
        )
    for size, what in zip(X.shape, ("sample", "feature")):
        if size == 0:
            raise ValueError(
                f"{source} has 0 {what}(s) (shape={X.shape}) while a minimum of 1 is required."
            )
    if any(dtype.kind == "c" for dtype in (X.dtypes if isinstance(X, pd.DataFrame) else [X.dtype])):
        raise ValueError("Complex data not supported")
    if isinstance(X, np.ndarray) and X.dtype.kind not in "biuf":
        if X.dtype.kind == "O" and not any(isinstance(cell, (str, list)) for cell in X.flat):
            return np.where(pd.isna(X), np.nan, X).astype(float)
        return pd.DataFrame(X).infer_objects()
    return X


def column_names(X: Any) -> list[str] | None:
    if not isinstance(X, pd.DataFrame) or X.columns.equals(pd.RangeIndex(X.shape[1])):
        return None
    return [str(name).encode().decode() for name in X.columns]


def cell_text(cell: Any) -> str:
    if isinstance(cell, (set, frozenset)):
        cell = sorted(cell, key=str)
    if isinstance(cell, (list, tuple, np.ndarray)):
        return json.dumps([str(item) for item in cell], ensure_ascii=False)
    if pd.isna(cell):
        return ""
    return str(cell.isoformat() if hasattr(cell, "isoformat") else cell).encode().decode()


def cells_of(column: Any) -> Any:
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind in "biuf":
        return np.ascontiguousarray(column.to_numpy(float, na_value=np.nan))
    return [cell_text(cell) for cell in column]


def make_table(X: Any, source: str, names: list[str] | None) -> _core.Table:
    if isinstance(X, pd.DataFrame) and all(isinstance(one, pd.SparseDtype) for one in X.dtypes):
        X = X.sparse.to_coo() if all(one.fill_value == 0 for one in X.dtypes) else X
    rows, width = X.shape
    if sparse.issparse(X):
        return _core.sparse_table(source, canonical(X), names)
    if isinstance(X, np.ndarray):
        return _core.dense_table(source, rows, width, names, lambda cells: np.copyto(cells, X))
    if all(dtype.kind in "biuf" for dtype in X.dtypes):
        return _core.dense_table(source, rows, width, names, lambda cells: copy_frame(cells, X))
    columns = (cells_of(column) for _, column in X.items())
    return _core.mixed_table(source, list(zip(names or map(str, range(width)), columns)))


def copy_frame(cells: Any, frame: Any) -> None:
    """A block of rows at a time, as the whole frame as an array may be one more copy."""
    step = max(256, 2**18 // frame.shape[1])
    for first in range(0, len(frame), step):
        block = frame.iloc[first : first + step]
        cells[first : first + step] = block.to_numpy(float, na_value=np.nan)


class Features:
    """The user's `X`: one matrix, one a view, or none."""

    def __init__(self, X: Any) -> None:
        #: For a dict, the name of each view's table.
        self.views: dict[str, str] = {}
        given = {} if X is None else {"X": X}
        if isinstance(X, Mapping):
            self.views = {str(name): f"X[{str(name)!r}]" for name in X}
            given = dict(zip(self.views.values(), X.values()))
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

    def types(self, declared: Mapping[str, Any]) -> dict[str, Any]:
        """The declared types, and for the other columns those that their dtypes state."""
        stated = {
            str(name): "flag" if dtype.kind == "b" else "category"
            for X in self.matrices.values()
            if isinstance(X, pd.DataFrame)
            for name, dtype in X.dtypes.items()
            if dtype.kind == "b" or isinstance(dtype, pd.CategoricalDtype)
            if not any(fnmatchcase(str(name), str(pattern)) for pattern in declared)
        }
        return {**stated, **declared}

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
        if not isinstance(views, Mapping | None):
            raise ValueError("views is a dict, such as {'labs': 'lab_*'}")
        chosen = {
            str(name): dict(view) if isinstance(view, Mapping) else {"columns": view}
            for name, view in (views or {}).items()
        }
        if not self.views:
            return {"data": "X", "views": chosen} if chosen else {"data": "X"}
        if strangers := chosen.keys() - self.views.keys():
            raise ValueError(f"views names {sorted(strangers)}, but X has {list(self.views)}")
        return {"views": {v: {**chosen.get(v, {}), "file": t} for v, t in self.views.items()}}
