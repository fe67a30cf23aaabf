"""Batching new links, which scripts add by the thousand, until something needs them."""

from array import array
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from simulator.lens.shared_link_types import order_by_sender
from simulator.lens.starting_weights import set_starting_weights
from simulator.model.arrays import Floats, Integers
from simulator.model.errors import SimulatorError
from simulator.model.fast_replace import fast_replace
from simulator.model.link_order import next_arrival
from simulator.model.network import Key, Network, Projection
from simulator.model.parameters import Level, changed
from simulator.simulation.edits.wiring import NewLinks, positions_of
from simulator.simulation.simulation import Simulation


class _Waiting(NamedTuple):
    """The queued links of one projection."""

    senders: defaultdict[int, set[int]]  # by receiver, to refuse a second link between two units
    positions: "array[int]"
    deviates: "array[float]"


class PendingLinks:
    """A queue of links that a script has made, but that the simulation does not have yet."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._state = simulation, simulation.state
        self.batches: list[NewLinks] = []
        self.revision = 0  # counts the additions
        self._waiting: dict[Key, _Waiting] = {}
        self._made_singly: set[Key] = set()

    def add(self, links: NewLinks, deviates: Floats, singly: bool) -> None:
        """Queue some links, refusing now whatever the simulation would refuse later."""
        self._state.require_idle()
        last = self.batches[-1] if self.batches else None
        is_alike = last and last.key == links.key and last.values == links.values
        if not is_alike:
            changed({}, links.values, Level.PROJECTION)
        self._mark(links, deviates)
        self.revision += 1
        if singly:
            self._made_singly.add(links.key)
        if last and is_alike and last.senders == links.senders:
            self.batches[-1] = fast_replace(last, receivers=[*last.receivers, *links.receivers])
        elif last and is_alike and last.receivers == links.receivers:
            self.batches[-1] = fast_replace(last, senders=[*last.senders, *links.senders])
        else:
            self.batches.append(links)

    def flush(self) -> None:
        """Add the queued links to the simulation, with their order and starting weights."""
        batches, self.batches, waiting = self.batches, [], self._waiting
        self._waiting = {}
        made_singly, self._made_singly = self._made_singly, set()
        began = next_arrival(self._simulation.network)
        self._simulation.add_links(batches)
        order_by_sender(self._simulation, made_singly, began)
        for key, (_, positions, deviates) in waiting.items():
            set_starting_weights(self._simulation, key, np.array(positions), np.array(deviates))

    def _mark(self, links: NewLinks, deviates: Floats) -> None:
        key, network = links.key, self._state.weights.network
        senders, receivers = links.senders, links.receivers
        if key not in self._waiting:
            self._waiting[key] = _Waiting(defaultdict(set), array("q"), array("f"))
        waiting, old = self._waiting[key], network.projection(key)
        if len(senders) == len(receivers) == 1:  # Most are, and plain numbers are faster.
            positions = array("q", [senders[0] * network.group(key.receiver).size + receivers[0]])
        else:
            positions = array("q", positions_of(network, links).tobytes())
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
