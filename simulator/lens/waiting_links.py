"""Scripts add links by the thousand, so new ones wait until something needs them."""

import numpy as np

from simulator.engine.runtime.weights import BYTES_PER_LINK
from simulator.model.arrays import Mask
from simulator.model.errors import SimulatorError
from simulator.model.memory import require_memory
from simulator.model.network import Key
from simulator.model.parameters import Level, changed
from simulator.simulation.edits.wiring import NewLinks
from simulator.simulation.simulation import Simulation


class WaitingLinks:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self.batches: list[NewLinks] = []
        self._linked: dict[Key, Mask] = {}  # with those that wait

    def add(self, links: NewLinks) -> None:
        """Whatever would be refused later is refused now."""
        self._simulation.require_idle()
        changed({}, links.values, Level.PROJECTION)
        linked, pairs = self._linked_in(links.key), np.ix_(links.senders, links.receivers)
        if linked[pairs].any():
            if not self.batches:  # Nothing will be handed over, so the copy could go stale.
                self._linked = {}
            raise SimulatorError(f"Some of those links of {links.key} already exist.")
        linked[pairs] = True
        self.batches.append(links)

    def hand_over(self) -> None:
        batches, self.batches, self._linked = self.batches, [], {}
        self._simulation.add_links(batches)

    def _linked_in(self, key: Key) -> Mask:
        if key not in self._linked:
            network = self._simulation.network
            shape = network.group(key.sender).size, network.group(key.receiver).size
            require_memory(f"Projection {key}", BYTES_PER_LINK * shape[0] * shape[1])
            old = network.projection(key)
            self._linked[key] = network.present(old) if old else np.zeros(shape, bool)
        return self._linked[key]
