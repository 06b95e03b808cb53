"""What a plugin's function returns, checked and in the library's forms."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from ._edge_sets import as_array
from ._registry import Plugin
from ._tables import canonical

#: The share of a Laplacian's size that rounding can explain.
ROUNDING = 1e-6
KRYLOV_STEPS = 30
#: How much of a stage's variance may lie in columns that new rows turn into others.
MOST_TURNED = 0.01


def matrix_of(made: Any, rows: int, columns: int | None, what: str, owner: Plugin) -> Any:
    """A sparse or dense array of floats. A vector stands for one column."""
    try:
        cells = canonical(made) if sparse.issparse(made) else np.asarray(as_array(made), float)
    except (TypeError, ValueError):
        cells = np.empty(())
    shape = cells.shape
    cells = cells.reshape(-1, 1) if cells.ndim == 1 else cells
    if cells.ndim != 2 or cells.shape != (rows, cells.shape[1] if columns is None else columns):
        size = f"with {rows} rows" if columns is None else f"of shape {(rows, columns)}"
        found = f"its shape is {shape}" if shape else f"it is a {type(made).__name__}"
        raise ValueError(f"{owner} must return {what} {size}, but {found}")
    return canonical(cells) if sparse.issparse(cells) else np.ascontiguousarray(cells)


def cells_in(matrix: Any) -> Any:
    return matrix.data if sparse.issparse(matrix) else matrix


def blank_rows(matrix: Any, owner: Plugin) -> Any:
    """Which rows are NaN throughout. Nothing else may be other than finite."""
    if sparse.issparse(matrix):
        cells = (np.isnan(matrix.data), matrix.indices, matrix.indptr)
        gaps = sparse.csr_array(cells, matrix.shape)
    else:
        gaps = np.isnan(matrix)
    counts = gaps.sum(axis=1)
    if np.isinf(cells_in(matrix)).any() or ((counts > 0) & (counts < matrix.shape[1])).any():
        raise ValueError(f"{owner} gave numbers that are not finite; only whole rows may be NaN")
    return counts > 0


def read_scores(made: Any, shape: tuple[int, int], owner: Plugin) -> Any:
    scores = matrix_of(made, *shape, "a score for every row and label, as an array", owner)
    scores = scores.toarray() if sparse.issparse(scores) else scores
    blank_rows(scores, owner)
    return scores


def read_probabilities(chances: Any, multiclass: bool, owner: Plugin) -> Any:
    sums_differ = multiclass and (np.abs(chances.sum(axis=1) - 1) > 1e-3).any()
    if sums_differ or (np.abs(chances - 0.5) > 0.5 + ROUNDING).any():
        raise ValueError(
            f"{owner} has probabilities=True, so it must return numbers from 0 to 1"
            + (" that sum to 1 in each row" if multiclass else "")
        )
    return chances.clip(0, 1)


def read_views(made: Any, rows: int, owner: Plugin) -> list[tuple[str, Any, list[int]]]:
    """Each view's name, its features, and the rows that lack it, which are zero there."""
    views = []
    for name, one in (made if isinstance(made, Mapping) else {owner.name: made}).items():
        X = matrix_of(one, rows, None, "a matrix, or a dict of them,", owner)
        missing = np.flatnonzero(blank_rows(X, owner)).tolist()
        if missing:
            X = X.copy()
            np.nan_to_num(cells_in(X), copy=False)
        views.append((str(name), X, missing))
    if not views:
        raise ValueError(f"{owner} must return at least one view")
    return views


def covariances(first: Any, second: Any) -> Any:
    """Of each column with its counterpart."""
    product = first.multiply(second) if sparse.issparse(first) else first * second
    return product.mean(axis=0) - first.mean(axis=0) * second.mean(axis=0)


def check_same_columns(before: Mapping[str, Any], now: Mapping[str, Any], owner: Plugin) -> None:
    """The method has learned the stage's columns, so new rows must not reorder or flip them."""

    def are_alike(old: Any, new: Any) -> bool:
        if old.shape[1] != new.shape[1]:
            return False
        new = new[: old.shape[0]]
        spread, shared = covariances(old, old), covariances(old, new)
        turned = shared < 0.5 * np.sqrt(np.abs(spread * covariances(new, new)))
        turned &= spread > ROUNDING**2 * old.mean(axis=0) ** 2
        return bool(spread[turned].sum() <= MOST_TURNED * np.abs(spread).sum())

    if before.keys() != now.keys() or not all(are_alike(before[v], now[v]) for v in before):
        raise ValueError(
            f"with new rows, {owner} gives the fitted rows other columns than it did in the fit; "
            "let it learn its columns from the first task.fitted rows alone"
        )


def krylov_projection(laplacian: Any) -> Any:
    """A small matrix that is symmetric if the Laplacian is, with eigenvalues within its range."""
    nodes = laplacian.shape[0]
    basis = np.zeros((min(KRYLOV_STEPS, nodes), nodes))
    images = np.zeros_like(basis)
    vector = np.random.default_rng(0).normal(size=nodes)
    for step in range(len(basis)):
        size = np.linalg.norm(vector)
        for _ in range(2):  # Once leaves too much of the earlier vectors.
            vector = vector - (basis @ vector) @ basis
        if not np.linalg.norm(vector) > ROUNDING * size:
            break
        basis[step] = vector / np.linalg.norm(vector)
        vector = images[step] = laplacian @ basis[step]
    return basis @ images.T


def read_laplacian(made: Any, nodes: int, owner: Plugin) -> tuple[Any, Any]:
    """A CSR array and None, or a LinearOperator and its diagonal as a column."""
    diagonal = None
    if isinstance(made, LinearOperator):
        raise ValueError(f"{owner} must return its LinearOperator in a pair, with its diagonal")
    if isinstance(made, tuple) and len(made) == 2 and isinstance(made[0], LinearOperator):
        made, diagonal = made[0], matrix_of(made[1], nodes, 1, "a diagonal", owner)
        if made.shape != (nodes, nodes):
            raise ValueError(f"{owner} must be of shape {(nodes, nodes)}, not {made.shape}")
    else:
        made = canonical(matrix_of(made, nodes, nodes, "a matrix", owner))
    if not np.isfinite(made.data if diagonal is None else diagonal).all() or (
        not np.isfinite(small := krylov_projection(made)).all()
    ):
        raise ValueError(f"{owner} has entries that are not finite; is some node's degree 0?")
    whole = made if diagonal is None else small
    if abs(whole - whole.T).max() > ROUNDING * abs(whole).max():
        raise ValueError(f"{owner} is not symmetric; (L + L.T) / 2 has the same quadratic form")
    values = np.linalg.eigvalsh(small)
    if values[0] < -ROUNDING * np.abs(values).max():
        raise ValueError(
            f"{owner} has a negative eigenvalue, of {values[0]:.2g} or less, so the problem has no "
            "minimum; it must be positive semi-definite, as D − W is"
        )
    return (canonical((made + made.T) / 2) if diagonal is None else made), diagonal
