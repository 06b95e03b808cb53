"""Between the user's `y` and the library's values, which are NaN if unknown."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ._labels import distinct_names, known_cells


@dataclass(frozen=True)
class Values:
    """What the library's targets stand for, as `Labels` tells for labels."""

    #: Their names or numbers.
    classes: Any
    #: Whether `y` was one column, and no matrix.
    is_single: bool

    @classmethod
    def named(cls, names: list[str], is_single: bool = True) -> "Values":
        return cls(np.array(names, object), is_single and len(names) == 1)

    def table(self, matrix: Any, index: Any) -> Any:
        """Shaped like `y`."""
        if index is None:
            return matrix[:, 0] if self.is_single else matrix
        frame = pd.DataFrame(matrix, index, self.classes)
        return frame.iloc[:, 0] if self.is_single else frame

    given = table

    def by_name(self) -> dict[str, Any]:
        return {}


def read_values(y: Any, unlabelled: Any) -> tuple[Any, list[str], Values]:
    """From as_table(): the rows × values matrix, the values' names, and what they stand for."""
    frame = y if y.ndim == 2 else y.to_frame("value" if y.name is None else y.name)
    truth = np.empty(frame.shape)
    for at, (name, column) in enumerate(frame.items()):
        if column.dtype.kind == "c":
            raise ValueError("Complex data not supported")
        if column.dtype.kind in "mM":
            raise ValueError(f"{name!r} in y holds times; make them numbers, such as days")
        known = known_cells(column, unlabelled)
        truth[:, at] = pd.to_numeric(column.where(known), errors="coerce")
        if len(wrong := np.flatnonzero(known & ~np.isfinite(truth[:, at]))):
            raise ValueError(
                f"y has {column.tolist()[wrong[0]]!r} in row {column.index.tolist()[wrong[0]]!r}, "
                "but a value is a finite number; an unknown one is NaN, None or the value of "
                "unlabelled="
            )
    return truth, distinct_names(frame.columns), Values(frame.columns.to_numpy(), y.ndim == 1)
