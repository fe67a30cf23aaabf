"""Turning the groups, units and link types that a command names into masks of units and links."""

from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from simulator.model.arrays import Mask
from simulator.model.layout import Unit
from simulator.model.network import Group, Network
from simulator.model.sites import Bundle, Links, Units

UnitsAndGroups = Iterable[Group | Unit]


def units(network: Network, members: UnitsAndGroups) -> list[Units]:
    """Return a mask of the named units for each group that has any."""
    return [Units(network.group(name), mask) for name, mask in _masks(network, members).items()]


def receivers(
    network: Network, groups: Sequence[Group] | None, single_units: Sequence[Unit] | None
) -> UnitsAndGroups:
    """Return the groups and units that -group and -unit name or, with neither, every group."""
    if groups is None and single_units is None:
        return network.groups
    return [*(groups or ()), *(single_units or ())]


def ordered_runs(network: Network, members: UnitsAndGroups) -> Iterator[list[Group | Unit]]:
    """Split a list of groups and units wherever it goes backwards in the network's order."""
    numbers = {group.name: number for number, group in enumerate(network.groups)}
    run: list[Group | Unit] = []
    reached = (-1, 0)  # the numbers of the last group and unit
    for member in members:
        if isinstance(member, Group):
            first, last = (numbers[member.name], 0), (numbers[member.name], member.size - 1)
        else:
            first = last = (numbers[member.group], member.number)
        if first <= reached:
            yield run
            run = []
        run.append(member)
        reached = last
    yield run


def links(
    network: Network,
    *,
    into: UnitsAndGroups | None = None,
    out_of: UnitsAndGroups | None = None,
    type: str | None = None,
) -> list[Links]:
    """Select links by their receivers, senders and type. An argument left out allows any."""
    typed = [p for p in network.projections if type is None or p.key.type == type]
    sending = _masks(network, out_of, among={p.sender for p in typed})
    receiving = _masks(network, into, among={p.receiver for p in typed})
    return [
        Bundle(p, sending[p.sender], receiving[p.receiver]).links(network)
        for p in typed
        if p.sender in sending and p.receiver in receiving
    ]


def _masks(
    network: Network, members: UnitsAndGroups | None, among: Container[str] | None = None
) -> dict[str, Mask]:
    """Return a mask of the named units for each group, or for only the groups in `among`.

    If `members` is None, every unit is named.
    """
    masks: dict[str, Mask] = {}
    for member in network.groups if members is None else members:
        name, chosen = (member.name, slice(None)) if isinstance(member, Group) else member
        if among is None or name in among:
            if name not in masks:
                masks[name] = np.zeros(network.group(name).size, bool)
            masks[name][chosen] = True
    return masks
