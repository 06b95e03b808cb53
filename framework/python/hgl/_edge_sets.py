"""Hyperedges and graphs, from the forms that Python users have them in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import _core
from ._tables import canonical, cell_text, in_pandas, is_named

HYPEREDGE_FORMS = "lists of rows, a rows × hyperedges incidence matrix or an XGI hypergraph"


@dataclass(frozen=True)
class Hyperedges:
    """Hyperedges with weights, or with a direction.

    Parameters
    ----------
    members : lists of rows, or a rows × hyperedges matrix of the members' own weights. If some of
        those are negative, as in a stoichiometry, they are the tails and the others the heads.
    weights : a number for each hyperedge; by default 1.
    tails, heads : the two sides of directed hyperedges, each given as `members` would be. They
        take its place.
    """

    members: Any = None
    weights: Any = None
    tails: Any = None
    heads: Any = None

    def sides(self) -> list[Any]:
        if (self.tails is None) != (self.heads is None):
            raise ValueError("directed Hyperedges need both tails and heads")
        return [self.members] if self.tails is None else [self.tails, self.heads]


@dataclass(frozen=True)
class Directed:
    """A graph whose edges lead from the first of a pair to the second, or from row to column."""

    graph: Any


def parts_of(given: Any) -> list[Any]:
    """What `Hyperedges` or `Directed` hold, and else the thing itself."""
    if isinstance(given, Hyperedges):
        return given.sides()
    return [given.graph if isinstance(given, Directed) else given]


def hyperedges_from(matrices: list[Any], weights: Any) -> Hyperedges:
    """From the library's members, and any tails and heads, each with a row a hyperedge."""
    members, *sides = (matrix.T.tocsr() for matrix in matrices)
    return Hyperedges(members, weights, *sides)


def read_hyperedges(task: _core.Task) -> dict[str, Hyperedges]:
    return {name: hyperedges_from(*parts) for name, parts in task.hyperedges().items()}


def named_sets(given: Any, default: str) -> dict[str, Any]:
    if isinstance(given, Mapping) and not sparse.issparse(given):
        return {str(name): one for name, one in given.items()}
    return {} if given is None else {given if isinstance(given, str) else default: given}


def as_names(nodes: Iterable[Any]) -> Any:
    """As the library spells ids, so that 7 is "7"."""
    return pd.Index([cell_text(node).encode(errors="replace").decode() for node in nodes], object)


class Rows:
    """The rows that edges name, by position or by id."""

    def __init__(self, count: int, ids: Any, owner: str) -> None:
        self.count = count
        self.ids = None if ids is None or not len(ids) else as_names(ids)
        self.owner = owner

    def holds(self, nodes: Iterable[Any]) -> bool:
        return self.ids is not None and self.ids.is_unique and as_names(nodes).isin(self.ids).all()

    def find(self, nodes: Any, by_name: bool = False) -> Any:
        """Whole numbers are positions, unless `by_name`. Anything else is an id."""
        given = pd.Index(nodes, tupleize_cols=False)
        if given.empty or (given.dtype.kind in "iu" and not by_name):
            found, cause = given.to_numpy(np.int64), f"is no row number from 0 to {self.count - 1}"
        elif self.ids is not None and self.ids.is_unique:
            found, cause = self.ids.get_indexer(as_names(given)), "is not in the index of the data"
        else:
            found = np.full(len(given), -1)
            cause = "is no row number, and the data has no index of unique names"
        if len(strangers := np.flatnonzero((found < 0) | (found >= self.count))):
            raise ValueError(f"in {self.owner}, {given.tolist()[strangers[0]]!r} {cause}")
        return found


def is_list(thing: Any) -> bool:
    return isinstance(thing, Iterable) and not isinstance(thing, (str, bytes, Mapping))


def as_array(given: Any) -> Any:
    """A tensor as an array, and a table of polars or pyarrow as a DataFrame."""
    given = in_pandas(given)
    is_tensor = hasattr(given, "__array__") and not isinstance(given, (pd.Series, pd.DataFrame))
    return np.asarray(given) if is_tensor else given


def holds_weights(array: Any, rows: int) -> bool:
    """Whether a dense array with a line for each row is a matrix, and no lists of row numbers."""
    if array.ndim != 2 or rows not in array.shape or array.dtype.kind not in "biuf":
        return False
    if array.dtype.kind in "bf":
        return True
    # As lists, it would name the same few rows over and over.
    return rows > 2 and bool((array == 0).mean() > 0.5 or len(np.unique(array)) <= max(2, rows / 2))


def from_frame(frame: Any, rows: Rows, is_square: bool) -> Any:
    """A sparse matrix of a frame's weights, whose index, and columns if square, name the rows."""
    if not all(dtype.kind in "biuf" for dtype in frame.dtypes):
        raise ValueError(
            f"as a DataFrame, {rows.owner} must hold weights, with the rows in its index; "
            "give anything else as lists of rows"
        )
    cells = sparse.coo_array(frame.to_numpy(float, na_value=0))
    down = np.arange(rows.count)
    if rows.ids is not None and is_named(frame.index):
        down = down if rows.ids.equals(as_names(frame.index)) else rows.find(frame.index, True)
    elif len(frame) != rows.count:
        raise ValueError(f"{rows.owner} needs {rows.count} rows, but its shape is {frame.shape}")
    across = np.arange(frame.shape[1])
    if is_square:
        across = down[
            Rows(len(frame), frame.index, rows.owner).find(frame.columns, is_named(frame.columns))
        ]
    shape = (rows.count, rows.count if is_square else frame.shape[1])
    return sparse.coo_array((cells.data, (down[cells.row], across[cells.col])), shape)


def from_array(array: Any, rows: Rows) -> Any:
    """A sparse incidence matrix, unless the array holds lists of rows."""
    if holds_weights(array, rows.count):
        return canonical(array if len(array) == rows.count else array.T)
    if array.dtype.kind not in "iu" or array.ndim != 2 or len(array) != 2:
        return array
    # PyTorch Geometric's hyperedge_index: rows above, and their hyperedges below.
    above, below = (len(np.unique(line)) for line in array)
    if above == below == array.shape[1]:
        return array
    if array.min() < 0 or above < below == rows.count:
        raise ValueError(
            f"{rows.owner} looks like pairs, but its first line is not the rows; give rows above "
            f"their hyperedges' numbers, or {HYPEREDGE_FORMS}"
        )
    return incidence(rows.find(array[0]), array[1], (rows.count, array[1].max() + 1))


def incidence(rows: Any, hyperedges: Any, shape: tuple[int, int]) -> Any:
    """A member that is listed twice counts once."""
    return sparse.coo_array((np.ones(len(rows), bool), (rows, hyperedges)), shape)


def from_lists(given: Any, rows: Rows, by_name: bool) -> Any:
    lists = list(given) if is_list(given) else [given]
    if not all(map(is_list, lists)):
        raise ValueError(f"{rows.owner} must be {HYPEREDGE_FORMS}")
    lists = [list(one) for one in lists]
    sizes = [len(one) for one in lists]
    if len(set(sizes)) == 1 and sizes[0] > 1 and not by_name:
        cells = np.array(lists)
        if cells.dtype.kind != "f" and holds_weights(cells, rows.count):
            raise ValueError(f"{rows.owner} looks like an incidence matrix; make it a sparse one")
    found = rows.find(list(chain.from_iterable(lists)), by_name)
    return incidence(found, np.repeat(np.arange(len(lists)), sizes), (rows.count, len(lists)))


def is_xgi(thing: Any) -> bool:
    return hasattr(getattr(thing, "edges", None), "members")


def member_matrix(given: Any, rows: Rows, by_name: bool) -> Any:
    """A sparse rows × hyperedges matrix, which is boolean if the members came as lists."""
    given = as_array(given)
    if isinstance(given, pd.DataFrame):
        given = from_frame(given, rows, False)
    if isinstance(given, np.ndarray):
        given = from_array(given, rows)
    if not sparse.issparse(given):
        given = from_lists(given, rows, by_name)
    if given.ndim != 2 or given.shape[0] != rows.count:
        raise ValueError(f"{rows.owner} needs {rows.count} rows, but its shape is {given.shape}")
    return given


def by_sign(matrix: Any) -> list[Any]:
    """The sizes of the negative entries, and the positive ones."""
    return [canonical((-matrix).maximum(0)), canonical(matrix.maximum(0))]


def hyperedge_matrix(given: Any, rows: Rows, is_signed: bool = False) -> tuple[list[Any], Any]:
    """CSR arrays with a row a hyperedge, of the members or of the tails and the heads; and weights.

    With `is_signed`, a matrix holds heads even if it has no tails.
    """
    weights = given.weights if isinstance(given, Hyperedges) else None
    sides, by_name = parts_of(given), False
    if is_xgi(whole := sides[0]):
        if weights is None:
            weights = whole.edges.attrs("weight", missing=1).aslist()
        sides, by_name = [whole.edges.members()], rows.holds(whole.nodes)
        if hasattr(whole.edges, "dimembers"):
            sides = [[ends[side] for ends in whole.edges.dimembers()] for side in (0, 1)]
    sides = [member_matrix(side, rows, by_name) for side in sides]
    is_signed = is_signed and sides[0].dtype != bool
    sides = [canonical(canonical(side).T) for side in sides]
    if any(np.isnan(side.data).any() for side in sides):
        raise ValueError(f"{rows.owner} has a weight that is NaN")
    if len(sides) == 1 and (is_signed or (sides[0].data < 0).any()):
        sides = by_sign(sides[0])
    if weights is None:
        weights = np.ones(sides[0].shape[0])
    return sides, np.ascontiguousarray(weights, float).ravel()


def is_pairs(given: Any) -> bool:
    return isinstance(given, list) and all(
        isinstance(one, tuple) and len(one) == 2 for one in given
    )


def is_graph(made: Any, rows: int) -> bool:
    """For the result of an edge source, which may be a graph or hyperedges."""
    if isinstance(made, (np.ndarray, pd.DataFrame)) and made.shape == (rows, rows):
        return holds_weights(cells := np.asarray(made), rows) or np.array_equal(cells, cells.T)
    return sparse.issparse(made) or hasattr(made, "adjacency") or isinstance(made, Directed)


def graph_matrix(given: Any, rows: Rows) -> tuple[Any, bool]:
    """A CSR array, and whether it is directed. If not, a pair has the larger of its two weights."""
    is_directed = isinstance(given, Directed)
    given, shape = as_array(parts_of(given)[0]), (rows.count, rows.count)
    if hasattr(given, "adjacency"):  # NetworkX
        is_directed = given.is_directed()
        links = list(given.edges(data="weight", default=1))
        ends = rows.find([node for link in links for node in link[:2]], rows.holds(given.nodes))
        weights = np.array([link[2] for link in links], float)
        given = sparse.coo_array((weights, (ends[::2], ends[1::2])), shape)
    elif is_pairs(given):
        ends = rows.find(list(chain.from_iterable(given)))
        given = incidence(ends[::2], ends[1::2], shape)
    elif isinstance(given, pd.DataFrame):
        given = from_frame(given, rows, True)
    elif isinstance(given, np.ndarray) and given.dtype.kind in "iu" and given.shape != shape:
        if given.ndim == 2 and len(given) == 2:  # PyTorch Geometric's edge_index
            given = incidence(rows.find(given[0]), rows.find(given[1]), shape)
    if not (sparse.issparse(given) or isinstance(given, np.ndarray)) or given.shape != shape:
        raise ValueError(
            f"{rows.owner} must be a {rows.count} × {rows.count} matrix of weights, a list of "
            "pairs or a NetworkX graph; an incidence matrix goes in hgl.Hyperedges"
        )
    matrix = canonical(given)
    if np.isnan(matrix.data).any():
        raise ValueError(f"{rows.owner} has a weight that is NaN")
    if is_directed:
        return matrix, True
    negative, positive = (part.maximum(part.T) for part in by_sign(matrix))
    return canonical(positive - negative), False


def nodes_in(given: Any) -> list[Any] | None:
    """The names that edges use for rows; None if they go by position."""
    given, *others = parts_of(given)
    if others:
        return [*(nodes_in(given) or ()), *(nodes_in(others[0]) or ())] or None
    if hasattr(given, "nodes"):
        return list(given.nodes)
    if isinstance(given, pd.DataFrame):
        return list(given.index) if is_named(given.index) else None
    if not isinstance(given, (list, tuple, pd.Series)) or not all(map(is_list, given)):
        return None
    nodes = pd.Index(list(chain.from_iterable(given)), tupleize_cols=False)
    return None if nodes.empty or nodes.dtype.kind in "iu" else list(nodes)
