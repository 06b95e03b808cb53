"""Writes the synthetic drugs and diseases of docs/pairs.md beside this file."""

import math
import random
from collections.abc import Iterable
from pathlib import Path

FAMILIES = 6
rng = random.Random(1)


def write(name: str, rows: Iterable[Iterable[object]]) -> None:
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    Path(__file__).with_name(name).write_text(text)


def traits(family: int, noise: float) -> list[float]:
    return [(at == family) + rng.gauss(0, noise) for at in range(FAMILIES)]


def link(drug: int, disease: int) -> str:
    """A drug treats most diseases of its own family. Nothing is known of the last disease."""
    if disease == len(diseases) - 1 or rng.random() < 0.1:
        return "?"
    return str(int(rng.random() < (0.75 if drug % FAMILIES == disease % FAMILIES else 0.01)))


drugs = [f"drug{at:02}" for at in range(48)]
diseases = [f"disease{at:02}" for at in range(30)]
shapes = [traits(at % FAMILIES, 0.3) for at in range(len(drugs))]

write(
    "treats.csv",
    [["drug", *diseases]]
    + [[name, *(link(at, one) for one in range(len(diseases)))] for at, name in enumerate(drugs)],
)
write(
    "structure.csv",
    [["drug", *drugs]]
    + [
        [name, *(round(math.exp(-math.dist(own, other) ** 2 / 2), 2) for other in shapes)]
        for name, own in zip(drugs, shapes)
    ],
)
write(
    "symptoms.csv",
    [["disease", "fever", "pain", "rash", "cough", "fatigue", "nausea"]]
    + [
        [name, *(round(value, 2) for value in traits(at % FAMILIES, 0.25))]
        for at, name in enumerate(diseases)
    ],
)
write(
    "comorbid.csv",
    [["source", "target"]]
    + [[a, b] for a, b in zip(diseases, diseases[FAMILIES:]) if rng.random() < 0.6],
)
