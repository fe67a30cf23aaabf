"""Reading the addresses by which commands point at a part of a network.

hidden    hidden:3    hidden:0,2,5-7    output:C          units
hidden->output    hidden:3->output    hidden:3->output:1  links
hidden->output/extra                                      links of the type `extra`
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simulator.model.arrays import Mask
from simulator.model.errors import SimulatorError, unknown
from simulator.model.network import Group, Network, Projection

ARROW = re.compile("->|→")
NUMBERS = re.compile(r"(\d{1,9})(?:\s*-\s*(\d{1,9}))?")


@dataclass(frozen=True)
class Units:
    group: Group
    chosen: Mask


@dataclass(frozen=True)
class Links:
    projection: Projection
    chosen: Mask  # senders x receivers


Site = Units | Links
What = str | Sequence[str | Site]
"""What a command acts on: an address, or several addresses or found sites."""


def sites_at(network: Network, what: What) -> list[Site]:
    found: list[Site] = []
    for entry in [what] if isinstance(what, str) else what:
        if not isinstance(entry, str):
            found.append(_up_to_date(network, entry))
        elif names_links(entry):
            found += find_links(network, entry)
        else:
            found.append(find_units(network, entry))
    return found


def links_at(network: Network, what: What | None) -> list[Links]:
    """The links named, those into the units named, or with None all links."""
    if what is None:
        return [
            Links(projection, network.present(projection)) for projection in network.projections
        ]
    found = []
    for site in sites_at(network, what):
        if isinstance(site, Links):
            found.append(site)
        else:
            found += [
                Links(p, network.present(p) & site.chosen) for p in network.incoming(site.group)
            ]
    return found


def names_links(address: str) -> bool:
    return ARROW.search(address) is not None


def find_units(network: Network, address: str) -> Units:
    whole = network.has_group(address.strip()) or ":" not in address
    parts = (address, "", "") if whole else address.rpartition(":")
    name, colon, listed = (part.strip() for part in parts)
    group = network.group(name)
    chosen = np.full(group.size, not colon)
    for item in listed.split(",") if colon else ():
        chosen[_units_named(group, item.strip())] = True
    return Units(group, chosen)


def find_links(network: Network, address: str) -> list[Links]:
    source, destination = ARROW.split(address, maxsplit=1)
    link_type = ""
    group, _, units = destination.strip().rpartition(":")
    typed_units = any(units.endswith(f"/{p.key.type}") for p in network.projections) and group
    if "/" in destination and (typed_units or not network.has_group(group or units)):
        destination, _, link_type = destination.rpartition("/")
    receivers = find_units(network, destination)
    senders, found = find_units(network, source), []
    for projection in network.incoming(receivers.group):
        if projection.sender == senders.group.name and link_type in ("", projection.key.type):
            chosen = senders.chosen[:, None] & receivers.chosen & network.present(projection)
            found.append(Links(projection, chosen))
    if not found:
        existing = ", ".join(str(p.key) for p in network.incoming(receivers.group)) or "none"
        raise SimulatorError(
            f"There are no links '{address}'. Into '{receivers.group.name}' come: {existing}."
        )
    return found


def find_projection(network: Network, address: str) -> Projection:
    """The one whole projection at `address`."""
    exact = [p for p in network.projections if str(p.key) == address]
    found = exact or [links.projection for links in links_at(network, address)]
    if len(found) != 1 or (":" in address and not exact):
        choices = ", ".join(str(projection.key) for projection in found)
        raise SimulatorError(f"'{address}' is not one whole projection. Choose from {choices}.")
    return found[0]


def _up_to_date(network: Network, site: Site) -> Site:
    """A site that was found earlier, perhaps before an edit."""
    if isinstance(site, Units):
        group = network.group(name := site.group.name)
        if site.chosen.shape == (group.size,):
            return Units(group, site.chosen)
    else:
        projection, name = network.projection(site.projection.key), str(site.projection.key)
        if projection and site.chosen.shape == network.shape(projection):
            absent = projection.absent
            return Links(projection, site.chosen if absent is None else site.chosen & ~absent)
    raise SimulatorError(f"'{name}' has changed since those parts of it were chosen.")


def _units_named(group: Group, item: str) -> slice:
    if numbers := NUMBERS.fullmatch(item):
        first, last = int(numbers[1]), int(numbers[2] or numbers[1])
        if not first <= last < group.size:
            raise SimulatorError(
                f"There is no unit {group.name}:{item}. Its units are 0 to {group.size - 1}."
            )
        return slice(first, last + 1)
    if item not in group.unit_names:
        raise unknown(f"unit in '{group.name}' called", item, group.unit_names)
    first = group.unit_names.index(item)
    return slice(first, first + 1)
