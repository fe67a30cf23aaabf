"""Reading an example's ticks as the slots of one of Lens's history arrays."""

from typing import Any

from numpy.typing import NDArray

from simulator.lens.net import Net
from simulator.model.errors import SimulatorError


class HistoryArray:
    """Values by tick. If `setTime` has chosen the history's length, its slots form a ring."""

    def __init__(self, net: Net, values: NDArray[Any]) -> None:
        self.values: Any = values.data  # A memoryview gives one number faster than its array.
        self._length, self._ticks = net.history_length, len(values)
        self._is_ring = net.chosen_history_length is not None

    def tick_in(self, slot: int) -> int:
        """Return the tick whose values are in a slot, or a negative number if there is none."""
        if slot >= self._length:  # A cached path can outlast a change of the length.
            raise SimulatorError(f"There is no slot {slot}: it has {self._length}, counted from 0.")
        if self._is_ring:
            return slot + (self._ticks - 1 - slot) // self._length * self._length
        return slot if slot < self._ticks else -1
