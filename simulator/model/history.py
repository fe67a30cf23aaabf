"""The record of training: a point for each update, and markers for what was done between them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from simulator.model.arrays import Floats, Records


@dataclass(frozen=True)
class Marker:
    update: int  # how many updates had been made
    command: str
    label: str


SCORE = np.dtype([("update", "i8"), ("error_per_example", "f4"), ("share_correct", "f4")])
"""How a set did, after that many updates."""


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Point k is the batch from which update k + 1 was made."""

    error_per_example: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    share_correct: NDArray[np.float16] = field(default_factory=lambda: np.zeros(0, np.float16))
    markers: tuple[Marker, ...] = ()
    validation: Records = field(default_factory=lambda: np.zeros(0, SCORE))
    test: Records = field(default_factory=lambda: np.zeros(0, SCORE))

    def __len__(self) -> int:
        return len(self.error_per_example)

    def __repr__(self) -> str:
        return f"History(updates={len(self)}, markers={len(self.markers)})"
