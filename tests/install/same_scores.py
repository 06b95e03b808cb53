"""Runs examples/estimator and the program on one synthetic table, and wants every bit the same.

usage: same_scores.py EXAMPLE PROGRAM
"""

import csv
import json
import math
import random
import subprocess
import sys
from collections.abc import Sequence


def write(name: str, rows: Sequence[Sequence[object]]) -> None:
    with open(name, "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def read(name: str, skip: int = 1) -> list[float]:
    """The numbers after `skip` rows and columns of names."""
    with open(name, newline="") as file:
        return [float(cell) for row in list(csv.reader(file))[skip:] for cell in row[skip:]]


def example_matches(example: str, program: str) -> bool:
    draw = random.Random(1)
    rows = [[draw.gauss(0, 1) for _ in range(4)] for _ in range(100)]
    train, new = rows[:80], rows[80:]
    labels = [[1 if row[j] + draw.gauss(0, 0.5) > 0 else -1 for j in (0, 1)] for row in train]
    write("features.csv", train)
    write("labels.csv", labels)
    write("new.csv", new)
    write("table.csv", [list("abcdyz"), *([*x, *y] for x, y in zip(train, labels))])
    write("new_table.csv", [list("abcd"), *new])
    printed = subprocess.check_output(
        [example, "auto", "features.csv", "labels.csv", "new.csv", "scores.csv"], text=True
    )
    for command in (
        "run auto --data table.csv --labels y,z --validate 5 --save program.hgl --out fitted",
        "predict program.hgl --data new_table.csv --out predicted",
    ):
        subprocess.run([program, *command.split()], check=True, stdout=subprocess.DEVNULL)
    with open("fitted/report.json") as file:
        validated = json.load(file)["validation"]["metrics"]["f1"]
    scores = read("scores.csv", skip=0)
    return (
        len(scores) == 2 * len(new)
        and scores == read("predicted/scores.csv")
        and math.isclose(float(printed.split()[-1]), validated, abs_tol=1e-5)
    )


if __name__ == "__main__":
    sys.exit(0 if example_matches(*sys.argv[1:]) else "the scores differ")
