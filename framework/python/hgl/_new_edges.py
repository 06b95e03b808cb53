"""The edges that tie new rows to those of a fit. Nodes are the new rows, then the fitted ones."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import _core
from ._edge_sets import (
    Directed,
    Rows,
    as_array,
    as_names,
    graph_matrix,
    hyperedge_matrix,
    incidence,
    named_sets,
    nodes_in,
)
from ._tables import aligned, canonical, is_named


class NewEdges:
    def __init__(self, core: _core.Dataset, model: _core.Model, index: Any) -> None:
        self._core = core
        self._index = index
        self._wanted = model.edge_sets()
        self._model = model

    @cached_property
    def _fitted(self) -> Any:
        return pd.Index(self._model.ids(), object)

    @cached_property
    def _new(self) -> Any:
        """Empty if the rows go by their numbers, which do not tell them from the fitted ones."""
        return pd.Index(self._core.ids, object)

    def add(self, hyperedges: Any, graphs: Any) -> None:
        lacking = list(self._wanted)
        for given, default, add in (
            (hyperedges, "hyperedges", self._add_hyperedges),
            (graphs, "graph", self._add_graph),
        ):
            if len(self._wanted) == 1 and self._wanted[0] not in ("hyperedges", "graph"):
                default = self._wanted[0]  # The model's only set needs no name.
            for name, one in named_sets(given, default).items():
                if not isinstance(one, str) and not is_empty(given):
                    add(name, one)
                    lacking = [other for other in lacking if other != name]
        if lacking and not (is_empty(hyperedges) or is_empty(graphs)):
            raise ValueError(
                f"the model was fitted with the edges {lacking}, and the new rows bring none. Give "
                "theirs as hyperedges= or graphs=, or an empty list to score them without. A "
                "search passes them on only by metadata routing, as with set_score_request("
                "hyperedges=True) and the default scoring; hyperedges that are columns of X need "
                "none of that"
            )
        for name in lacking:
            self._add_graph(name, [])

    def _nodes(self, names: Any) -> Any:
        """names × nodes. A name may be a new row, a fitted one, both, or neither."""
        blocks = []
        for ids, count in ((self._new, self._core.rows), (self._fitted, len(self._fitted))):
            found = names.get_indexer(ids)
            rows = np.flatnonzero(found >= 0)
            blocks.append(incidence(found[rows], rows, (len(names), count)))
        return canonical(sparse.hstack(blocks))

    def _add_hyperedges(self, name: str, given: Any) -> None:
        names = as_names(nodes_in(given) or ()).unique()
        if self._new.empty or not (names.isin(self._fitted) & ~names.isin(self._new)).any():
            rows = Rows(self._core.rows, self._new, "hyperedges")
            self._core.set_hyperedges(name, *hyperedge_matrix(given, rows, is_signed=True))
            return
        sides, weights = hyperedge_matrix(given, Rows(len(names), names, "hyperedges"))
        self._core.attach(name, [canonical(side @ self._nodes(names)) for side in sides], weights)

    def _add_graph(self, name: str, given: Any) -> None:
        new, fitted = self._core.rows, len(self._fitted)
        whole = (new + fitted, new + fitted)
        if isinstance(given, Directed) and getattr(given.graph, "shape", None) == whole:
            # The fitted rows come first there, as in the matrix of a fit.
            matrix, order = canonical(given.graph), np.roll(np.arange(new + fitted), new)
            self._core.attach(name, canonical(matrix[order][:, order]), True)
            return
        given = as_array(given)
        if isinstance(given, pd.DataFrame):
            given = self._fitted_columns(aligned(given, self._index, "graphs"))
        if is_empty(given):
            given = sparse.csr_array((new, fitted))
        if getattr(given, "shape", None) == (new, fitted):
            links = sparse.coo_array(canonical(given))
            square = sparse.coo_array((links.data, (links.row, new + links.col)), whole)
            self._core.attach(name, *graph_matrix(square, Rows(new + fitted, None, "graphs")))
            return
        names = as_names(nodes_in(given) or ()).unique()
        if not names.isin(self._new).any() or not names.isin(self._fitted).any():
            raise ValueError(
                f"for new rows, graphs must be a {new} × {fitted} matrix of their weights to the "
                "fitted rows, or else a NetworkX graph or pairs that name both by their index; in "
                "Directed, a square matrix over the fitted rows and then the new ones"
            )
        nodes = self._nodes(names)
        weights, is_directed = graph_matrix(given, Rows(len(names), names, "graphs"))
        self._core.attach(name, canonical(nodes.T @ weights @ nodes), is_directed)

    def _fitted_columns(self, frame: Any) -> Any:
        if not is_named(frame.columns):
            return frame.to_numpy(float, na_value=0)
        frame = frame.set_axis(as_names(frame.columns), axis=1)
        if not frame.columns.isin(self._fitted).any():
            raise ValueError("the columns of graphs must name rows that the model was fitted on")
        return frame.reindex(columns=self._fitted).to_numpy(float, na_value=0)


def is_empty(given: Any) -> bool:
    return isinstance(given, (list, tuple)) and not given
