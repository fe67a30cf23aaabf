"""Thinning a long curve to what the screen can show, without losing a spike."""

import numpy as np
from numpy.typing import NDArray

from simulator.model.arrays import Floats

Points = NDArray[np.float64]
MOST_PAIRS = 700


def envelope(values: Floats) -> tuple[Points, Points]:
    """The x and y of every point or, if there are many, of each stretch's highest and lowest."""
    if len(values) <= 2 * MOST_PAIRS:
        return np.arange(len(values), dtype=float), values.astype(float)
    # Stretches of a power of two keep their ends as the curve grows, so it does not shimmer.
    length = 1 << (len(values) // MOST_PAIRS).bit_length()
    starts = np.arange(0, len(values), length)
    ends = np.minimum(starts + length, len(values)) - 1
    high, low = np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)
    falling = values[starts] >= values[ends]
    y = np.column_stack([np.where(falling, high, low), np.where(falling, low, high)])
    return np.column_stack([starts, ends]).ravel().astype(float), y.ravel().astype(float)
