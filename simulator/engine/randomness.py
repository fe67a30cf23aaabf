"""Random numbers for ops. Each follows from a seed and a count, so there is no state to save."""

import numpy as np

from simulator.engine.vector import inline


@inline
def uniform(seed: int, count: int) -> float:
    """The count-th number in [0, 1) of the SplitMix64 stream that starts at `seed`."""
    z = np.uint64(seed) + np.uint64(count + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53
