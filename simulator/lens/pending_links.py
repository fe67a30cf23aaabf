"""Batching new links, which scripts add by the thousand, until something needs them."""

from array import array
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from simulator.lens.shared_link_types import order_by_sender
from simulator.lens.starting_weights import set_starting_weights
from simulator.model.arrays import Floats, Integers
from simulator.model.errors import SimulatorError
from simulator.model.link_order import next_arrival
from simulator.model.network import Key, Network, Projection
from simulator.model.parameters import Level, changed
from simulator.simulation.edits.wiring import NewLinks, positions_of
from simulator.simulation.simulation import Simulation


class _Batch(NamedTuple):
    """The fields of a `NewLinks`, whose lists grow as a script adds links that are alike."""

    key: Key
    senders: list[int]
    receivers: list[int]
    values: dict[str, float]


class _Waiting(NamedTuple):
    """The queued links of one projection."""

    senders: defaultdict[int, set[int]]  # by receiver, to refuse a second link between two units
    positions: "array[int]"
    deviates: "array[float]"


class PendingLinks:
    """A queue of links that a script has made, but that the simulation does not have yet."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._state = simulation, simulation.state
        self.batches: list[_Batch] = []
        self.revision = 0  # counts the additions
        self._waiting: dict[Key, _Waiting] = {}
        self._made_singly: set[Key] = set()

    def add(
        self,
        key: Key,
        senders: list[int],
        receivers: list[int],
        values: dict[str, float],
        deviates: Floats,
        singly: bool,
    ) -> None:
        """Queue links from some units to others, refusing now what the simulation would refuse.

        `deviates` is senders x receivers, and says from -1 to 1 where in its range each weight
        starts. `singly` says that Lens makes the links one by one, and not a whole group at a time.
        """
        self._state.require_idle()
        last = self.batches[-1] if self.batches else None
        if not (last and last.key == key and last.values == values):
            last = None
            changed({}, values, Level.PROJECTION)
        self._mark(key, senders, receivers, deviates)
        self.revision += 1
        if singly:
            self._made_singly.add(key)
        if last and last.senders == senders:
            last.receivers.extend(receivers)
        elif last and last.receivers == receivers:
            last.senders.extend(senders)
        else:
            self.batches.append(_Batch(key, senders.copy(), receivers.copy(), values))

    def flush(self) -> None:
        """Add the queued links to the simulation, with their order and starting weights."""
        batches, self.batches, waiting = self.batches, [], self._waiting
        self._waiting = {}
        made_singly, self._made_singly = self._made_singly, set()
        began = next_arrival(self._simulation.network)
        self._simulation.add_links([NewLinks(*batch) for batch in batches])
        order_by_sender(self._simulation, made_singly, began)
        for key, (_, positions, deviates) in waiting.items():
            set_starting_weights(self._simulation, key, np.array(positions), np.array(deviates))

    def _mark(self, key: Key, senders: list[int], receivers: list[int], deviates: Floats) -> None:
        network = self._state.weights.network
        if (waiting := self._waiting.get(key)) is None:
            waiting = self._waiting[key] = _Waiting(defaultdict(set), array("q"), array("f"))
        if len(senders) == len(receivers) == 1:  # Most are, and plain numbers are faster.
            positions = array("q", [senders[0] * network.group(key.receiver).size + receivers[0]])
        else:
            links = NewLinks(key, senders, receivers)
            positions = array("q", positions_of(network, links).tobytes())
        old = network.projection(key)
        is_new = not (old and _has_any(network, old, np.array(positions)))
        for unit in receivers:
            is_new = is_new and waiting.senders[unit].isdisjoint(senders)
        if not is_new:
            raise SimulatorError(f"Some of those links of {key} already exist.")
        for unit in receivers:
            waiting.senders[unit].update(senders)
        waiting.positions.extend(positions)
        waiting.deviates.frombytes(deviates.tobytes())


def _has_any(network: Network, projection: Projection, positions: Integers) -> bool:
    storage = network.storage(projection)
    return not storage.at(network.absent(projection), *storage.ends(positions), True).all()
