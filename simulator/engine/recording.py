"""Reading a layer's timelines as an example's ticks."""

import numpy as np

from simulator.engine.layer import Layer
from simulator.model.arrays import Floats
from simulator.model.network import Field, Kind


def recorded(layer: Layer, field: Field, ticks: int) -> Floats:
    """A copy of the first row's values, ticks x units, for an example that ran so many ticks.

    A continuous network's tick 0, which holds its starting state, comes on top of those.
    """
    first, size = layer.space.lead, layer.group.size
    values = layer.history(field)[first : first + ticks, 0, :size]
    if layer.context.network.kind is not Kind.CONTINUOUS or not ticks:
        return values.copy()
    opening = np.zeros(size, np.float32)
    match field:
        case Field.OUTPUT:
            opening[:] = layer.previous[first, 0, :size]
        case Field.INPUT:
            opening[:] = layer.setting("init_input")
        case Field.EXTERNAL:
            opening[:] = values[0]
        case Field.TARGET:
            opening[:] = np.nan
    return np.concatenate([opening[None], values])
