"""Seeded synthetic tables and hypergraphs with a planted answer, for the cases of scaling.py.

    planted.py FOLDER KIND SIZE...

Writes the data once, and prints its data set file.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Keys = dict[str, Any]


def table(folder: Path, rows: int, columns: int) -> Keys:
    """Normal columns, of which six make the class, by a product, a wave and a step."""
    random = np.random.default_rng(0)
    x = random.standard_normal((rows, columns))
    signal = x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + (x[:, 3] > 0.5) * x[:, 4] + x[:, 5] / 2
    np.save(folder / "view0.npy", x)
    np.save(folder / "labels.npy", (signal + random.standard_normal(rows) / 2 > 0).astype(np.int8))
    np.savetxt(folder / "train.txt", np.arange(4 * rows // 5), "%d")
    views = {"all": {"file": "view0.npy"}}
    return {"class": {"file": "labels.npy"}, "views": views, "split": {"train": "train.txt"}}


def write_hyperedges(file: Path, classes: Any, count: int, size: int, seed: int) -> None:
    """Four in ten of a hyperedge's members come from its class. Row r has the class r % 10."""
    random = np.random.default_rng(seed)
    with file.open("w") as lines:
        for first in range(0, count, 100_000):
            shape = (min(100_000, count - first), size)
            members = random.integers(len(classes), size=shape)
            own = members - members % 10 + random.integers(10, size=(shape[0], 1))
            members = np.where(random.random(shape) < 0.4, own, members)
            members[0, 0] = 0
            lines.writelines(" ".join(map(str, one)) + "\n" for one in members.tolist())


def hypergraph(folder: Path, rows: int, count: int, size: int, features: int, share: int) -> Keys:
    """Ten classes, with `share` per cent of the rows labelled."""
    classes = np.arange(rows) % 10
    np.save(folder / "labels.npy", classes.astype(np.int8))
    write_hyperedges(folder / "hyperedges.txt", classes, count, size, 1)
    keys: Keys = {"class": {"file": "labels.npy"}, "hyperedges": {"groups": "hyperedges.txt"}}
    if features:
        noise = np.random.default_rng(2).standard_normal((rows, features))
        np.save(folder / "view0.npy", np.eye(features)[classes] + noise)
        keys["views"] = {"all": {"file": "view0.npy"}}
    return keys | {"split": {"test_fraction": 1 - share / 100}}


def sources(folder: Path, views: int, edge_sets: int) -> Keys:
    """300 rows of ten classes, with many weak views or edge sets."""
    random = np.random.default_rng(3)
    classes = np.arange(300) % 10
    np.save(folder / "labels.npy", classes)
    for view in range(views):
        centres = 0.3 * random.standard_normal((10, 8))
        np.save(folder / f"view{view}.npy", centres[classes] + random.standard_normal((300, 8)))
    for one in range(edge_sets):
        write_hyperedges(folder / f"sets{one}.txt", classes, 40, 5, one)
    return {
        "class": {"file": "labels.npy"},
        "views": {f"v{view}": {"file": f"view{view}.npy"} for view in range(views)} or None,
        "hyperedges": {f"s{one}": f"sets{one}.txt" for one in range(edge_sets)} or None,
        "split": {"test_fraction": 0.5},
    }


def neighbourhoods(folder: Path, rows: int, sets: int) -> Keys:
    """Rows on a line, whose hyperedges are local. Each has a value, which its neighbours share."""
    random = np.random.default_rng(4)
    for name, count, size in (("hyperedges.txt", rows, 5), ("partial.txt", sets, 3)):
        members = random.integers(rows, size=(count, 1)) + random.integers(30, size=(count, size))
        members[0, 0] = 0
        np.savetxt(folder / name, members % rows, "%d")
    x = random.standard_normal((rows, 8))
    values = np.sin(np.arange(rows) / 40) + x[:, 0] * x[:, 1] / 2 + random.standard_normal(rows) / 3
    np.save(folder / "view0.npy", x)
    np.save(folder / "values.npy", values[:, None])
    return {
        "values": {"file": "values.npy"},
        "views": {"all": {"file": "view0.npy"}},
        "hyperedges": {"groups": "hyperedges.txt"},
        "split": {"test_fraction": 0.4},
    }


def main(parent: str, kind: str, *sizes: str) -> None:
    kinds: list[Callable[..., Keys]] = [table, hypergraph, sources, neighbourhoods]
    description = Path(parent) / "-".join([kind, *sizes]) / "data.yaml"
    if not description.exists():
        description.parent.mkdir(parents=True, exist_ok=True)
        keys = {one.__name__: one for one in kinds}[kind](description.parent, *map(int, sizes))
        description.write_text(json.dumps({"hgl": 1, **keys}))
    print(description)


if __name__ == "__main__":
    main(*sys.argv[1:])
