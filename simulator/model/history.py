"""The record of training: a point for each update, and markers for what was done between them."""

from collections.abc import Mapping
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

MEASURE = np.dtype([("update", "i8"), ("value", "f4")])
LEARNING_RATE, WEIGHT_SIZE, EPOCHS = "learning rate", "RMS weight", "epochs"
GROUP_ERROR = "error of "  # and then the group's name


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Point k is the batch from which update k + 1 was made."""

    error_per_example: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    share_correct: NDArray[np.float16] = field(default_factory=lambda: np.zeros(0, np.float16))
    markers: tuple[Marker, ...] = ()
    validation: Records = field(default_factory=lambda: np.zeros(0, SCORE))
    test: Records = field(default_factory=lambda: np.zeros(0, SCORE))
    measures: Mapping[str, Records] = field(default_factory=dict)  # taken now and then
    setup: Mapping[str, str] = field(default_factory=dict)  # when it was last measured
    name: str = ""  # these three are for an earlier run
    pinned: bool = False
    hidden: bool = False

    def __len__(self) -> int:
        return len(self.error_per_example)

    def __repr__(self) -> str:
        return f"History(updates={len(self)}, markers={len(self.markers)})"
