"""What is known of the labels themselves."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from . import _core
from ._edge_sets import Rows, as_names, graph_matrix, hyperedge_matrix, named_sets
from ._tables import Similarity, as_matrix, column_names, is_named, make_table, views_in


def by_label(view: Any, names: list[str], source: str) -> Any:
    """A row for each label: by a DataFrame's index if it has one, and else by position."""
    matrix = as_matrix(view, source)
    if isinstance(matrix, pd.DataFrame) and is_named(matrix.index):
        own = pd.Index(as_names(matrix.index))
        if not own.is_unique or 2 * own.isin(names).sum() < min(len(own), len(names)):
            raise ValueError(
                f"the index of {source} must name labels, such as {names[0]!r}, once each; to go "
                f"by position, give {source}.to_numpy()"
            )
        matrix = matrix.set_axis(own)
        if isinstance(view, Similarity) and not is_named(matrix.columns):
            matrix = matrix.set_axis(own, axis=1)
        return matrix.reindex(names)
    if matrix.shape[0] != len(names):
        raise ValueError(f"{source} has {matrix.shape[0]} rows, but y has {len(names)} labels")
    return matrix


@dataclass(frozen=True)
class LabelAxis:
    views: Any = None
    hyperedges: Any = None
    graphs: Any = None

    def _named_views(self) -> Mapping[Any, Any]:
        return {} if self.views is None else views_in(self.views) or {"all": self.views}

    def description(self) -> dict[str, Any]:
        """The entries of `label_views` in a data set file."""
        return {
            str(name): {
                "file": f"label_views[{name!r}]",
                "id": "none",
                "kind": "similarity" if isinstance(view, Similarity) else "features",
            }
            for name, view in self._named_views().items()
        }

    def tables(self, names: list[str]) -> dict[str, _core.Table]:
        tables = {}
        for entry, view in zip(self.description().values(), self._named_views().values()):
            matrix = by_label(view, names, entry["file"])
            tables[entry["file"]] = make_table(matrix, entry["file"], column_names(matrix))
        return tables

    def add_edges(self, core: _core.Dataset) -> None:
        names = core.label_names
        ids = None if names == [str(at) for at in range(len(names))] else names
        for name, given in named_sets(self.hyperedges, "hyperedges").items():
            labels = Rows(len(names), ids, "label_hyperedges")
            core.set_label_hyperedges(name, *hyperedge_matrix(given, labels))
        for name, given in named_sets(self.graphs, "graph").items():
            core.set_label_graph(name, *graph_matrix(given, Rows(len(names), ids, "label_graphs")))
