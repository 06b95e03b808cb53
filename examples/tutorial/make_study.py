"""Writes a synthetic omics study, in the layout of cBioPortal's downloads, to the working folder.

No real person or gene is behind any value.
"""

import math
import random
from collections.abc import Callable

SUBTYPES = ["basal", "luminal", "mixed"]
CLINICAL_HEADER = """\
#Patient Identifier\tAge\tSex\tOverall Survival\tSubtype
#Identifies a patient\tAge at diagnosis\tSex\tMonths since diagnosis\tMolecular subtype
#STRING\tNUMBER\tSTRING\tNUMBER\tSTRING
#1\t1\t1\t1\t1
PATIENT_ID\tAGE\tSEX\tOS_MONTHS\tSUBTYPE
"""


def write_assay(
    name: str, subtypes: dict[str, str], scale: Callable[[float], float], rng: random.Random
) -> None:
    """Nine patients in ten have a sample, and each gene leans a little towards one subtype."""
    patients = rng.sample(sorted(subtypes), len(subtypes) * 9 // 10)
    with open(name, "w") as file:
        samples = (f"{patient}-01" for patient in patients)
        print("Hugo_Symbol", "Entrez_Gene_Id", *samples, sep="\t", file=file)
        for gene in range(1, 121):
            leaning = rng.choice(SUBTYPES)
            levels = (rng.gauss(0.45 * (subtypes[patient] == leaning), 1) for patient in patients)
            cells = (f"{scale(level):.4f}" for level in levels)
            print(f"SYN{gene}", 9000 + gene, *cells, sep="\t", file=file)


def main() -> None:
    rng = random.Random(1)
    subtypes = {f"SY-{number:04}": rng.choice(SUBTYPES) for number in range(1, 151)}

    def mostly(value: object) -> object:
        return value if rng.random() < 0.85 else "[Not Available]"

    with open("data_clinical_patient.txt", "w") as file:
        file.write(CLINICAL_HEADER)
        for patient, subtype in subtypes.items():
            age, sex = mostly(round(rng.gauss(60, 11))), rng.choice(["Female", "Male"])
            months = round(rng.expovariate(1 / 40), 1)
            print(patient, age, sex, months, mostly(subtype), sep="\t", file=file)
    write_assay("data_mrna_seq.txt", subtypes, lambda level: 8 + level, rng)
    write_assay("data_methylation.txt", subtypes, lambda level: 1 / (1 + math.exp(level)), rng)


if __name__ == "__main__":
    main()
