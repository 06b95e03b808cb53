"""Writes the tutorial's two spreadsheets of synthetic clinic visits to the working folder.

No real person is behind any row, and the rules below are no medical advice.
"""

import csv
import random

COLUMNS = ["visit", "patient", "age", "weight", "glucose", "ward", "codes", "note"]
LABELS = ["insulin", "statin"]


def visits_of(patient: int, rng: random.Random) -> list[list[object]]:
    """A patient's visits are much alike, and have the same treatments."""
    sugar, heart = rng.gauss(0, 1), rng.gauss(0, 1)
    age, weight = round(60 + 6 * heart + rng.gauss(0, 10)), rng.gauss(80, 12)
    treated = ["yes" if rng.gauss(cause, 0.6) > 0.4 else "no" for cause in (sugar, heart)]
    causes = {"E11": sugar, "E66": sugar / 2, "I10": heart, "I25": heart, "J45": 0, "M54": 0}
    codes = [code for code, cause in causes.items() if rng.gauss(cause, 1) > 0.6]
    ward = rng.choice([1, 2, 3, 4])
    rows: list[list[object]] = []
    for visit in range(rng.randint(2, 5)):
        signs = {"very thirsty": sugar, "chest pain": heart, "sleeps badly": 0, "sore back": 0}
        note = [sign for sign, cause in signs.items() if rng.gauss(cause, 1.5) > 0.8]
        rows.append(
            [f"V{patient}-{visit + 1}", patient, age, f"{rng.gauss(weight, 0.5):.1f}"]
            + [f"{rng.gauss(7 + sugar, 1):.1f}", ward, ";".join(codes)]
            + [", ".join(note) or "feels well", *treated]
        )
    return rows


def main() -> None:
    rng = random.Random(1)
    for name, patients in (("visits.csv", range(1, 201)), ("next_month.csv", range(201, 301))):
        with open(name, "w", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(COLUMNS + LABELS)
            for patient in patients:
                writer.writerows(visits_of(patient, rng))


if __name__ == "__main__":
    main()
