"""The order in which Lens numbers links, in scripts and in weight files.

Groups go in the network's order, and their units from 0. A unit lists its projections in the order
in which it got its first link of each, and within one its senders ascend.
"""

from typing import NamedTuple

import numpy as np

from simulator.model.arrays import Integers
from simulator.model.network import Group, Key, Network, Projection


class Bundle(NamedTuple):
    """One unit's links in one projection."""

    projection: Projection
    senders: Integers


def arrivals(network: Network, projection: Projection) -> Integers:
    """When each receiver got its first link of the projection."""
    if projection.arrivals is None:
        return np.full(network.shape(projection)[1], projection.made)
    return projection.arrivals


def next_arrival(network: Network) -> int:
    return 1 + max((int(arrivals(network, p).max()) for p in network.projections), default=0)


def bundles(network: Network, group: Group, unit: int) -> list[Bundle]:
    found = []
    for projection in sorted(network.incoming(group), key=lambda p: arrivals(network, p)[unit]):
        senders = np.arange(network.shape(projection)[0])
        if projection.absent is not None:
            senders = senders[~projection.absent[:, unit]]
        if senders.size:
            found.append(Bundle(projection, senders))
    return found


def link_numbers(network: Network) -> dict[Key, Integers]:
    """Each link's place in the order of all links, as senders x receivers; -1 where absent."""
    numbers, before = {}, 0
    for group in network.groups:
        if not (incoming := network.incoming(group)):
            continue
        present = [network.present(projection) for projection in incoming]
        sizes = np.array([mask.sum(axis=0) for mask in present]).T  # receivers x projections
        times = np.array([arrivals(network, projection) for projection in incoming]).T
        order = times.argsort(axis=1, kind="stable")
        ends = np.take_along_axis(sizes, order, axis=1).cumsum().reshape(sizes.shape)
        starts = before + np.take_along_axis(ends, order.argsort(axis=1), axis=1) - sizes
        for projection, mask, start in zip(incoming, present, starts.T, strict=True):
            numbers[projection.key] = np.where(mask, start + mask.cumsum(axis=0) - 1, -1)
        before += int(sizes.sum())
    return numbers
