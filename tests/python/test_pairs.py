"""Labels that have views and edges, and similarities."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import hgl

FOLDER = Path(__file__).parents[2] / "examples" / "pairs"
SPEC = {
    "method": {
        "type": "weighted_profile",
        "rows": ["knn"],
        "labels": ["on_labels", {"type": "on_labels", "edges": "graph"}],
    },
    "decision": "sign",
}


def table(name: str) -> Any:
    return pd.read_csv(FOLDER / f"{name}.csv", index_col=0, na_values="?")


def test_frames_in_any_order_give_what_the_files_give() -> None:
    from_files = hgl.Classifier(SPEC).fit(hgl.load_dataset(FOLDER / "drugs.yaml"))
    structure = table("structure")
    model = hgl.Classifier(SPEC).fit(
        hgl.Similarity(structure.iloc[:, ::-1]),
        table("treats"),
        label_views=table("symptoms").iloc[::-1],
        label_graphs=list(table("comorbid").itertuples(name=None)),
    )
    np.testing.assert_allclose(model.scores_, from_files.scores_, atol=1e-9)
    best = model.scores_["disease29"].nlargest(5).index
    assert sum(int(drug[-2:]) % 6 == 5 for drug in best) >= 4
    assert model.decision_function(structure.iloc[:3]).shape == (3, 30)


def test_a_label_view_must_fit_the_labels() -> None:
    X, y, symptoms = hgl.Similarity(table("structure")), table("treats"), table("symptoms")
    with pytest.raises(ValueError, match="has 29 rows, but y has 30 labels"):
        hgl.Classifier().fit(X, y, label_views=symptoms.to_numpy()[1:])
    with pytest.raises(ValueError, match="must name labels"):
        hgl.Classifier().fit(X, y, label_views=symptoms.rename(index=str.upper))
