"""Directed and signed edges, in the forms that Python users have them in."""

from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hgl

ROWS, FITTED = 240, 210
CLASSES = np.arange(ROWS) % 3
KNOWN = np.where(np.arange(ROWS) % 7 == 0, CLASSES, np.nan)
NAMES = [f"r{row}" for row in range(ROWS)]


def cycle(edges: int, size: int) -> tuple[list[list[int]], list[list[int]]]:
    """The tails of each edge are of one class, and its heads of the next."""
    random = np.random.default_rng(0)

    def side(step: int) -> list[list[int]]:
        return [
            (3 * random.choice(ROWS // 3, size, replace=False) + (edge + step) % 3).tolist()
            for edge in range(edges)
        ]

    return side(0), side(1)


def stoichiometry(tails: list[list[int]], heads: list[list[int]]) -> Any:
    matrix = np.zeros((ROWS, len(tails)))
    for edge, (used, made) in enumerate(zip(tails, heads)):
        matrix[used, edge], matrix[made, edge] = -1, 1
    return sparse.csr_array(matrix)


def adjacency() -> Any:
    tails, heads = cycle(1200, 1)
    return sparse.csr_array((np.ones(1200), (np.ravel(tails), np.ravel(heads))), (ROWS, ROWS))


def rows(start: int = 0, end: int = ROWS) -> Any:
    return pd.DataFrame(index=NAMES[start:end])


def fitted(spec: str, end: int = ROWS, **edges: Any) -> Any:
    return hgl.Classifier(spec).fit(rows(0, end), KNOWN[:end], **edges)


def test_all_forms_of_directed_hyperedges_agree() -> None:
    xgi = pytest.importorskip("xgi")
    tails, heads = cycle(400, 3)
    forms = [
        hgl.Hyperedges(tails=tails, heads=heads),
        stoichiometry(tails, heads),
        xgi.DiHypergraph(list(zip(tails, heads))),
    ]
    first, *others = (fitted("blend", hyperedges=form) for form in forms)
    assert np.mean(first.transduction_ == CLASSES) > 0.95
    for other in others:
        np.testing.assert_array_equal(other.scores_, first.scores_)


def test_a_new_row_with_no_negative_entry_is_a_head() -> None:
    matrix = stoichiometry(*cycle(400, 3))
    model = fitted("blend", FITTED, hyperedges=matrix[:FITTED])
    for new in (matrix[FITTED:], matrix[FITTED:].maximum(0)):
        assert np.mean(model.predict(rows(FITTED), hyperedges=new) == CLASSES[FITTED:]) > 0.9


def test_a_digraph_keeps_its_direction_for_new_rows_too() -> None:
    networkx = pytest.importorskip("networkx")
    matrix = adjacency()
    graph = networkx.relabel_nodes(networkx.DiGraph(matrix), dict(enumerate(NAMES)))
    model = fitted("blend", FITTED, graphs=graph.subgraph(NAMES[:FITTED]))
    for new in (graph, hgl.Directed(matrix)):
        assert np.mean(model.predict(rows(FITTED), graphs=new) == CLASSES[FITTED:]) > 0.9
    with pytest.raises(ValueError, match="no direction"):
        model.predict(rows(FITTED), graphs=matrix[FITTED:, :FITTED])


def test_a_symmetric_laplacian_passes_over_direction() -> None:
    matrix = adjacency() + 2.5 * sparse.triu(adjacency()).T
    np.testing.assert_allclose(
        fitted("zhou", graphs=hgl.Directed(matrix)).scores_,
        fitted("zhou", graphs=matrix).scores_,
        atol=1e-7,
    )


def test_edge_sources_see_direction_and_sign() -> None:
    seen = []

    @hgl.edges("turned")
    def turned(task: hgl.Task) -> Any:
        seen.append(task)
        return hgl.Directed(task.arcs["graph"].T)

    tails, heads = cycle(30, 2)
    signs = sparse.diags_array((-1.0) ** np.arange(ROWS))
    matrix = signs @ (adjacency() + 2.5 * sparse.triu(adjacency()).T)
    spec = {"method": {"type": "composed", "terms": {"t": {"edges": ["turned"]}}}}
    hgl.Classifier(spec).fit(
        rows(), KNOWN, graphs=hgl.Directed(matrix), hyperedges=stoichiometry(tails, heads)
    )
    given = seen[0].hyperedges["hyperedges"]
    assert abs(seen[0].arcs["graph"] - matrix).max() == 0
    assert abs(given.heads - given.tails - stoichiometry(tails, heads)).max() == 0


def test_signs_alone_part_two_classes() -> None:
    side = np.where(np.arange(ROWS) % 2 == 0, 1, -1)
    pairs = sparse.random_array((ROWS, ROWS), density=0.02, random_state=0) != 0
    model = hgl.Classifier("signed").fit(
        rows(), np.where(np.isnan(KNOWN), np.nan, side > 0), graphs=pairs * np.outer(side, side)
    )
    assert np.mean(model.transduction_ == (side > 0)) > 0.98
