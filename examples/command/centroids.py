"""A method for `type: command`: is a row nearer to a label's positive rows or its negative ones?

It needs only the standard library. To use scikit-learn, replace `score_label`.
"""

import argparse
import csv
import math
from pathlib import Path

Table = list[list[float]]


def read_table(path: Path) -> Table:
    with path.open(newline="") as file:
        return [[float(cell) for cell in row] for row in csv.reader(file)]


def centroid(rows: Table) -> list[float]:
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]


def score_label(features: Table, labels: list[float], power: float) -> list[float]:
    """Scores every row from -1 to 1, learning from the rows whose label is not 0."""
    positives = [row for row, label in zip(features, labels, strict=True) if label > 0]
    negatives = [row for row, label in zip(features, labels, strict=True) if label < 0]
    if not positives or not negatives:
        return [1.0 if positives else -1.0] * len(features)
    yes, no = centroid(positives), centroid(negatives)
    scores = []
    for row in features:
        to_yes, to_no = math.dist(row, yes) ** power, math.dist(row, no) ** power
        scores.append((to_no - to_yes) / (to_no + to_yes or 1.0))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--power", type=float, default=1.0, help="the power of the distances")
    parser.add_argument("folder", type=Path, help="added by hgl")
    arguments = parser.parse_args()

    features = read_table(arguments.folder / "features.csv")
    labels = read_table(arguments.folder / "labels.csv")
    by_label = [
        score_label(features, list(column), arguments.power) for column in zip(*labels, strict=True)
    ]
    with (arguments.folder / "scores.csv").open("w", newline="") as file:
        csv.writer(file).writerows(zip(*by_label, strict=True))


if __name__ == "__main__":
    main()
