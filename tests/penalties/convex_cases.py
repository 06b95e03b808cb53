"""Writes convex_cases.json: small synthetic problems with total variation, solved by CVXPY.

    pip install cvxpy && python tests/penalties/convex_cases.py

Each objective is written out here from docs/mathematics.md, and shares no code with hgl.
"""

import json
from pathlib import Path
from typing import Any

import cvxpy as cp
import numpy as np

ROWS, LABELS, LABELLED = 18, 3, 9
RANDOM = np.random.default_rng(7)
HYPEREDGES = [
    (sorted(RANDOM.choice(ROWS, size, replace=False).tolist()), round(RANDOM.uniform(0.2, 1), 2))
    for size in (2, 2, 3, 3, 3, 4, 4, 5, 6, 9)
]
LINKS = [([row, (row + 1) % ROWS], round(RANDOM.uniform(0.1, 1), 2)) for row in range(ROWS)]
Y = np.zeros((LABELS, ROWS))
Y[:, :LABELLED] = RANDOM.choice([-1, 1], (LABELS, LABELLED))


def variation(f: Any, edges: Any, p: int, normalized: bool = False) -> Any:
    degrees = np.zeros(ROWS)
    for members, weight in edges:
        degrees[members] += weight
    if normalized:
        f = f @ np.diag(np.where(degrees > 0, degrees, 1) ** -0.5)
    return sum(
        weight * cp.sum(cp.pos(cp.max(f[:, members], 1) - cp.min(f[:, members], 1)) ** p)
        for members, weight in edges
    )


def smoothness(f: Any) -> Any:
    return sum(weight * cp.sum_squares(f[:, a] - f[:, b]) for (a, b), weight in LINKS)


def label_smoothness(f: Any) -> Any:
    both = (Y > 0) @ (Y > 0).T.astype(float)
    return sum(
        both[i, j] / np.sqrt(both[i, i] * both[j, j]) * cp.sum_squares(f[i] - f[j])
        for i in range(LABELS)
        for j in range(i)
    )


def misfit(f: Any, loss: str) -> Any:
    margins = cp.multiply(f[:, :LABELLED], Y[:, :LABELLED])
    return {
        "squared": cp.sum_squares(f - Y),
        "squared_known": cp.sum_squares(margins - 1),
        "hinge": cp.sum(cp.pos(1 - margins)),
        "logistic": cp.sum(cp.logistic(-margins)),
    }[loss]


def cases(p: int) -> Any:
    """Yields a method's parameters, its number of views, and its objective of their scores."""
    penalty = {"type": "total_variation", "p": p}
    groups = {"edges": ["hyperedges"], "penalty": penalty}
    links = {"edges": ["graph"], "laplacian": "unnormalized"}
    yield (
        {"gamma": 2, "terms": {"groups": groups}},
        1,
        lambda f: variation(f, HYPEREDGES, p) + 2 * misfit(f, "squared"),
    )
    yield (
        {"terms": {"groups": groups | {"weight": 0.5, "laplacian": "normalized"}}},
        1,
        lambda f: 0.5 * variation(f, HYPEREDGES, p, normalized=True) + misfit(f, "squared"),
    )
    yield (
        {"gamma": 3, "terms": {"both": groups | {"edges": ["hyperedges", "graph"]}}},
        1,
        lambda f: variation(f, HYPEREDGES + LINKS, p) + 3 * misfit(f, "squared"),
    )
    for loss, ridge in (("squared_known", 0), ("hinge", 0.2), ("logistic", 0.05)):
        yield (
            {"gamma": 4, "loss": loss, "ridge": ridge, "terms": {"groups": groups, "links": links}},
            1,
            lambda f: variation(f, HYPEREDGES, p)
            + smoothness(f)
            + ridge * cp.sum_squares(f)
            + 4 * misfit(f, loss),
        )
    terms = {
        "groups": groups | {"edges": [{"type": "hyperedges", "views": ["0"]}]},
        "links": links | {"edges": [{"type": "graph", "views": ["1"]}]},
        "labels": links | {"weight": 0.3, "edges": ["label_similarity"]},
        "views": links | {"weight": 0.7, "edges": ["view_coupling"]},
    }
    yield (
        {"terms": terms},
        2,
        lambda f, g: variation(f, HYPEREDGES, p)
        + smoothness(g)
        + 0.3 * (label_smoothness(f) + label_smoothness(g))
        + 0.7 * cp.sum_squares(f - g)
        + misfit(f, "squared")
        + misfit(g, "squared"),
    )


def solved(parameters: dict[str, Any], views: int, objective: Any) -> dict[str, Any]:
    scores = [cp.Variable((LABELS, ROWS)) for _ in range(views)]
    problem = cp.Problem(cp.Minimize(objective(*scores)))
    problem.solve(cp.CLARABEL, tol_gap_abs=1e-11, tol_gap_rel=1e-11, tol_feas=1e-11)
    assert problem.status == cp.OPTIMAL
    return {
        "method": {"type": "composed"} | parameters,
        "views": views,
        "objective": round(problem.value, 8),
        "scores": np.mean([f.value for f in scores], 0).round(7).tolist(),
    }


def main() -> None:
    data = {"hyperedges": HYPEREDGES, "links": LINKS, "labels": Y.tolist()}
    lines = [f' "{key}": {json.dumps(value)},' for key, value in data.items()]
    found = ",\n".join(f"  {json.dumps(solved(*case))}" for p in (1, 2) for case in cases(p))
    text = "\n".join(["{", *lines, ' "cases": [', found, " ]", "}", ""])
    Path(__file__).with_suffix(".json").write_text(text)


if __name__ == "__main__":
    main()
