"""Finding an example's ticks in the slots of Lens's history arrays."""

from simulator.lens.net import Net
from simulator.model.errors import SimulatorError


class TicksBySlot(dict[int, int | None]):
    """Maps each slot of a history to the tick whose values it holds, or to None if it is empty.

    If `setTime` has chosen the history's length, its slots form a ring.
    """

    def __init__(self, net: Net, ticks: int) -> None:
        self._length, self._ticks = net.history_length, ticks
        self._is_ring = net.chosen_history_length is not None

    def __missing__(self, slot: int) -> int | None:
        length, ticks = self._length, self._ticks
        if slot >= length:  # A cached path can outlast a change of the length.
            raise SimulatorError(f"There is no slot {slot}: it has {length}, counted from 0.")
        laps = (ticks - 1 - slot) // length if self._is_ring else 0
        self[slot] = slot + laps * length if slot < ticks else None
        return self[slot]
