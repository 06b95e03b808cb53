"""Hyperedges and graphs, from the forms that Python users have them in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import _core
from ._tables import canonical


@dataclass(frozen=True)
class Hyperedges:
    """Hyperedges with weights.

    Parameters
    ----------
    members : lists of rows, or a rows × hyperedges sparse matrix of the members' own weights.
    weights : a number for each hyperedge; by default 1.
    """

    members: Any
    weights: Any = None


def read_hyperedges(task: _core.Task) -> dict[str, Hyperedges]:
    sets = task.hyperedges().items()
    return {name: Hyperedges(members.T.tocsr(), weights) for name, (members, weights) in sets}


def named_sets(given: Any, default: str) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return {str(name): one for name, one in given.items()}
    return {} if given is None else {given if isinstance(given, str) else default: given}


def rows_of(nodes: list[Any], rows: int, index: Any, owner: str, by_name: bool = False) -> Any:
    """Whole numbers are positions, unless `by_name`. Anything else is looked up in the index."""
    names = pd.Index(nodes, tupleize_cols=False)
    if names.empty or (names.dtype.kind in "iu" and not by_name):
        found = names.to_numpy(np.int64)
        cause = f"is no row number from 0 to {rows - 1}"
    elif index is not None and index.is_unique:
        found = index.get_indexer(names)
        cause = "is not in the index of the data"
    else:
        found = np.full(len(names), -1)
        cause = "is no row number, and the data has no index of unique names"
    strangers = np.flatnonzero((found < 0) | (found >= rows))
    if len(strangers):
        raise ValueError(f"in {owner}, {names.tolist()[strangers[0]]!r} {cause}")
    return found


def are_named(nodes: Iterable[Any], index: Any) -> bool:
    """Whether the nodes of an XGI or NetworkX object are names from the index."""
    return index is not None and index.is_unique and all(node in index for node in nodes)


def is_list(thing: Any) -> bool:
    return isinstance(thing, Iterable) and not isinstance(thing, (str, bytes, Mapping))


def hyperedge_matrix(given: Any, rows: int, index: Any, owner: str) -> tuple[Any, Any]:
    """A CSR array with a row a hyperedge, and their weights."""
    weights, by_name = None, False
    if isinstance(given, Hyperedges):
        given, weights = given.members, given.weights
    if hasattr(getattr(given, "edges", None), "members"):  # XGI
        if weights is None:
            weights = given.edges.attrs("weight", missing=1).aslist()
        given, by_name = given.edges.members(), are_named(given.nodes, index)
    if sparse.issparse(given):
        if given.ndim != 2 or given.shape[0] != rows:
            raise ValueError(f"{owner} needs {rows} rows, but its shape is {given.shape}")
        members = canonical(canonical(given).T)
    else:
        lists = list(given) if is_list(given) else [given]
        if isinstance(given, pd.DataFrame) or not all(map(is_list, lists)):
            raise ValueError(
                f"{owner} must be lists of rows, a sparse incidence matrix or an XGI hypergraph"
            )
        lists = [list(one) for one in lists]
        if len(lists) == rows > 2 and is_dense_incidence(lists):
            raise ValueError(f"{owner} looks like an incidence matrix; make it a sparse one")
        found = rows_of(list(chain.from_iterable(lists)), rows, index, owner, by_name)
        edges = np.repeat(np.arange(len(lists)), [len(one) for one in lists])
        marks = np.ones(len(found), bool)
        members = canonical(sparse.coo_array((marks, (edges, found)), (len(lists), rows)))
    if weights is None:
        weights = np.ones(members.shape[0])
    return members, np.ascontiguousarray(weights, float).ravel()


def is_dense_incidence(lists: list[list[Any]]) -> bool:
    return len(set(map(len, lists))) == 1 and all(n in (0, 1) for one in lists for n in one)


def graph_matrix(given: Any, rows: int, index: Any, owner: str) -> Any:
    """A symmetric CSR array, in which an edge has the larger of its two weights."""
    if hasattr(given, "adjacency"):  # NetworkX
        links = list(given.edges(data="weight", default=1))
        nodes = [node for link in links for node in link[:2]]
        ends = rows_of(nodes, rows, index, owner, are_named(given.nodes, index))
        weights = np.array([link[2] for link in links], float)
        given = sparse.coo_array((weights, (ends[::2], ends[1::2])), (rows, rows))
    if not (sparse.issparse(given) or isinstance(given, np.ndarray)) or given.shape != (rows, rows):
        raise ValueError(
            f"{owner} must be a {rows} × {rows} matrix of weights to be a graph; "
            "an incidence matrix goes in hgl.Hyperedges"
        )
    matrix = canonical(given)
    if not (matrix.data >= 0).all():
        raise ValueError(f"{owner} has a weight that is negative or NaN")
    return canonical(matrix.maximum(matrix.T))
