"""Writes patients.csv: synthetic diabetes patients and their treatments.

No real person is behind any row, and the rules below are no medical advice. They give the data the
shape of the paper's private Diabetes set: two views, and treatments that go together or exclude
each other.

    python3 examples/demo/generate.py [--rows 600] [--seed 1] [--out FILE]
"""

import argparse
import csv
import random
from dataclasses import dataclass
from pathlib import Path

TREATMENTS = ("insulin", "metformin", "sulphonylurea", "pioglitazone_15mg", "pioglitazone_30mg")


@dataclass(frozen=True)
class Condition:
    """What the measurements reflect and the treatments answer, each in standard deviations."""

    deficiency: float
    resistance: float
    severity: float


@dataclass(frozen=True)
class Group:
    share: float
    typical: Condition


GROUPS = (
    Group(0.22, Condition(deficiency=2.2, resistance=-0.9, severity=0.8)),
    Group(0.26, Condition(deficiency=-0.7, resistance=-0.4, severity=-1.0)),
    Group(0.22, Condition(deficiency=-0.1, resistance=-0.5, severity=0.9)),
    Group(0.16, Condition(deficiency=-0.8, resistance=1.3, severity=-0.6)),
    Group(0.14, Condition(deficiency=-0.3, resistance=1.7, severity=1.2)),
)


def draw_condition(rng: random.Random) -> Condition:
    typical = rng.choices(GROUPS, [group.share for group in GROUPS])[0].typical
    return Condition(
        rng.gauss(typical.deficiency, 0.45),
        rng.gauss(typical.resistance, 0.45),
        rng.gauss(typical.severity, 0.45),
    )


def measure(condition: Condition, rng: random.Random) -> dict[str, str]:
    def reading(centre: float, spread: float, cause: float, digits: int) -> str:
        value = centre + spread * rng.gauss(cause, 0.6)
        return f"{max(value, 0.1 * centre):.{digits}f}"

    deficiency, resistance, severity = (
        condition.deficiency,
        condition.resistance,
        condition.severity,
    )
    return {
        "a1c": reading(8.0, 0.9, severity + 0.2 * deficiency, 1),
        "bmi": reading(29.0, 3.5, resistance - 0.2 * deficiency, 1),
        "years_diagnosed": reading(10.0, 3.5, 0.8 * deficiency + 0.4 * severity, 0),
        "hdl": reading(48.0, 7.0, -0.8 * resistance, 0),
        "fasting_glucose": reading(150.0, 24.0, 0.9 * severity + 0.2 * resistance, 0),
        "post_meal_glucose": reading(210.0, 32.0, 0.7 * severity + 0.5 * deficiency, 0),
        "c_peptide": reading(2.2, 0.6, 0.3 * resistance - deficiency, 2),
        "triglycerides": reading(170.0, 38.0, resistance, 0),
    }


def prescribe(condition: Condition, rng: random.Random) -> set[str]:
    def judged(value: float) -> float:
        """Doctors differ."""
        return rng.gauss(value, 0.45)

    if judged(condition.deficiency) > 1.1:
        return {"insulin"}
    severe = judged(condition.severity) > 0.1
    resistant = judged(condition.resistance) > 0.5
    chosen = set()
    if severe and not resistant:
        chosen.add("sulphonylurea")
    if resistant:
        chosen.add("pioglitazone_30mg" if severe else "pioglitazone_15mg")
    if not chosen or judged(condition.severity + condition.deficiency) < 0.9:
        chosen.add("metformin")
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes synthetic patients as CSV.")
    parser.add_argument("--rows", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("patients.csv"))
    arguments = parser.parse_args()

    rng = random.Random(arguments.seed)
    with arguments.out.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        for row in range(arguments.rows):
            condition = draw_condition(rng)
            readings = measure(condition, rng)
            chosen = prescribe(condition, rng)
            if row == 0:
                writer.writerow(["patient", *readings, *TREATMENTS])
            flags = [int(treatment in chosen) for treatment in TREATMENTS]
            writer.writerow([f"P{row + 1:03}", *readings.values(), *flags])


if __name__ == "__main__":
    main()
