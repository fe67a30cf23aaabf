"""The order in which Lens numbers links, in scripts and in weight files.

Groups go in the network's order, and their units from 0. A unit lists its projections in the order
in which it got its first link of each, and within one its senders ascend.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.model.arrays import Integers
from simulator.model.network import Group, Key, Network, Projection
from simulator.model.sites import Links


class IncomingLinks(NamedTuple):
    """The links into one unit from one projection."""

    projection: Projection
    senders: Integers


def arrivals(network: Network, projection: Projection) -> Integers:
    """Return when each receiving unit got its first link of a projection.

    The times are the serial numbers of the edits that added links.
    """
    if projection.arrivals is None:
        return np.full(network.shape(projection)[1], projection.made)
    return projection.arrivals


def next_arrival(network: Network) -> int:
    """Return the serial number for the next edit that adds links."""
    latest = (p.made if p.arrivals is None else int(p.arrivals.max()) for p in network.projections)
    return 1 + max(latest, default=0)


def incoming_links(network: Network, group: Group, unit: int) -> list[IncomingLinks]:
    """Return one unit's incoming links, projection by projection, in Lens's order."""
    found = []
    for projection in sorted(network.incoming(group), key=lambda p: arrivals(network, p)[unit]):
        absent = network.storage(projection).column(network.absent(projection), True, unit)
        senders = np.flatnonzero(~absent)
        if senders.size:
            found.append(IncomingLinks(projection, senders))
    return found


def in_link_order(
    network: Network, chosen: Sequence[Links], take: Callable[[int], NDArray[Any]]
) -> Iterator[tuple[Links, NDArray[Any]]]:
    """Distribute a stream of values over some links, in order. `take(n)` gives the next n.

    Each projection's values come laid out by its storage, with 0 for links not chosen.
    """
    by_receiver = defaultdict[str, list[Links]](list)
    for links in chosen:
        by_receiver[links.projection.receiver].append(links)
    for group in network.groups:
        if incoming := by_receiver.get(group.name):
            values = take(sum(int(np.count_nonzero(links.chosen)) for links in incoming))
            parts = _per_projection(network, incoming, values)
            for links, own in zip(incoming, parts, strict=True):
                yield links, network.storage(links.projection).filled_by_receiver(links.chosen, own)


def _per_projection(
    network: Network, incoming: Sequence[Links], values: NDArray[Any]
) -> Iterable[NDArray[Any]]:
    """Split the values of a group's links, which are in order, into those of each projection."""
    if len(incoming) == 1:
        return [values]
    if all(_is_whole_matrix(links) for links in incoming):  # Then each unit has a row of values.
        rows, parts, start = values.reshape(incoming[0].chosen.shape[1], -1), {}, 0
        for links in sorted(incoming, key=lambda links: links.projection.made):
            parts[links.projection.key] = rows[:, start : (start := start + len(links.chosen))]
        return [parts[links.projection.key] for links in incoming]
    # These are units x projections: how many links a unit has of each, and since when.
    counts = np.array([links.storage.receiver_sums(links.chosen) for links in incoming]).T
    times = np.array([arrivals(network, links.projection) for links in incoming]).T
    orders = times.argsort(kind="stable")
    numbers = orders.astype(np.min_scalar_type(len(incoming)))
    owners = numbers.repeat(counts[np.arange(len(counts))[:, None], orders].ravel())
    return (values[owners == number] for number in range(len(incoming)))


def _is_whole_matrix(links: Links) -> bool:
    """Whether the links join every sender to every receiver, and were all made at once."""
    projection = links.projection
    return projection.thin is None and projection.arrivals is None and bool(links.chosen.all())


def link_numbers(network: Network, chosen: Sequence[Links]) -> dict[Key, Integers]:
    """Number some links in order. Each projection's numbers are laid out by its storage."""
    taken = 0

    def next_numbers(count: int) -> Integers:
        nonlocal taken
        taken += count
        return np.arange(taken - count, taken)

    return {
        links.projection.key: numbers
        for links, numbers in in_link_order(network, chosen, next_numbers)
    }
