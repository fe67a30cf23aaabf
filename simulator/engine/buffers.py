"""The memory that ops work in: float32, aligned, and laid out [tick, example, unit]."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simulator.engine.cpu import LANES
from simulator.engine.op import op
from simulator.engine.operands import VECTOR_BYTES, Rows
from simulator.model.arrays import Floats


def padded(units: int) -> int:
    return -(-units // LANES) * LANES


def aligned(*shape: int) -> Floats:
    """Zeros that start on a vector, with the last axis padded to whole vectors."""
    shape = (*shape[:-1], padded(shape[-1]))
    size = math.prod(shape)
    room = np.zeros(size + LANES, np.float32)
    skip = -room.ctypes.data % VECTOR_BYTES // room.itemsize
    return room[skip : skip + size].reshape(shape)


def constant(values: ArrayLike, padding: float = 0.0) -> Floats:
    """An aligned copy of `values`."""
    values = np.asarray(values)
    result = aligned(*values.shape)
    result[..., : values.shape[-1]] = values
    result[..., values.shape[-1] :] = padding
    return result


class Timeline(NamedTuple):
    """Views of one buffer, such that index t gives tick t - 1, tick t or tick t + 1."""

    before: Floats
    now: Floats
    after: Floats


class Workspace:
    """A plan's buffers, by name. `rows` examples run side by side for at most `ticks` ticks."""

    def __init__(self, rows: int, ticks: int) -> None:
        self.rows, self.ticks = rows, ticks
        self._buffers: dict[Hashable, Floats] = {}

    def buffer(self, name: Hashable, *shape: int) -> Floats:
        if (name, shape) not in self._buffers:
            self._buffers[name, shape] = aligned(*shape)
        return self._buffers[name, shape]

    def scratch(self, name: Hashable, units: int) -> Floats:
        """Rows that hold one tick's values."""
        return self.buffer(name, self.rows, units)

    def timeline(self, name: Hashable, units: int) -> Timeline:
        """Rows that keep every tick's values."""
        whole = self.buffer(name, self.ticks + 2, self.rows, units)
        return Timeline(whole[:-2], whole[1:-1], whole[2:])

    def zeros(self, units: int) -> Floats:
        return self.scratch("zeros", units)

    def repeated(self, values: ArrayLike) -> Floats:
        """Rows that all hold `values`."""
        values = np.asarray(values)
        return constant(np.broadcast_to(values, (self.rows, len(values))))


@op
def copy(x: Rows, y: Rows) -> None:
    for i in range(len(y)):
        y[i] = x[i]


@op
def clear(y: Rows) -> None:
    for i in range(len(y)):
        y[i] = 0.0
