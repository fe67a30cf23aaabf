"""Giving links the weights that Lens's random numbers give them, in Lens's order."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simulator.lens.random_numbers import RandomNumbers
from simulator.model.arrays import Floats, Integers
from simulator.model.link_order import in_link_order
from simulator.model.network import Key
from simulator.model.sites import Links
from simulator.simulation.simulation import Simulation


def set_starting_weights(
    simulation: Simulation, key: Key, positions: Integers, deviates: Floats
) -> None:
    """Set new links' weights from uniform deviates in -1 to 1, scaled to the starting range."""
    if projection := simulation.network.projection(key):
        storage = simulation.network.storage(projection)
        index = storage.index(*storage.ends(positions))
        middle, width = (
            np.broadcast_to(each, storage.shape)[index]
            for each in simulation.network.starting_range(projection, {})
        )
        simulation.state.weights.writable(key)[index] = deviates * width + middle


def redraw_weights(
    simulation: Simulation,
    chosen: Sequence[Links],
    rng: RandomNumbers,
    **given: Any,
) -> None:
    """Draw links' weights from their starting ranges, or by a given `rand_mean` or `rand_range`."""
    network = simulation.network
    for links, deviates in in_link_order(network, chosen, rng.reals.deviates):
        middle, width = network.starting_range(links.projection, given)
        weights = simulation.state.weights.writable(links.projection.key)
        np.copyto(weights, deviates * width + middle, where=links.chosen)
    simulation.state.weights.symmetrise()
