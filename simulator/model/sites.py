"""Reading the addresses by which commands point at a part of a network.

hidden    hidden:3    hidden:0,2,5-7    output:C          units
past:#7    past:"7"                                       the unit with that number; that name
hidden->output    hidden:3->output    hidden:3->output:1  links
hidden->output/extra                                      links of the type `extra`
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.model.arrays import Mask
from simulator.model.errors import SimulatorError, unknown
from simulator.model.network import UNIT_NUMBERS, Group, Network, Projection
from simulator.model.storage import FullStorage, Storage

ARROW = re.compile("->|→")
QUOTED = re.compile(r"""(["'])(.*)\1""")
ITEM = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,]*?)\s*,""")  # of a list of units, with its comma


@dataclass(frozen=True)
class Units:
    """Some units of one group, chosen by a mask."""

    group: Group
    chosen: Mask


@dataclass(frozen=True)
class Links:
    """Some links of one projection, chosen by a mask."""

    projection: Projection
    chosen: Mask  # laid out as the projection's arrays are, or else as senders x receivers

    @property
    def storage(self) -> Storage:
        """The layout of the mask."""
        thin = self.projection.thin
        return thin if thin and thin.shape == self.chosen.shape else FullStorage(self.chosen.shape)


class Bundle(NamedTuple):
    """The pairs of units, linked or not, that join some senders to some receivers."""

    projection: Projection
    senders: Mask
    receivers: Mask

    def links(self, network: Network) -> Links:
        """Return the links that exist among these pairs."""
        pairs = network.storage(self.projection).between(self.senders, self.receivers)
        absent = self.projection.absent
        return Links(self.projection, pairs if absent is None else pairs & ~absent)


Site = Units | Links
Addresses = str | Sequence[str | Site]
"""What a command acts on: an address, or several addresses or found sites."""


def sites_at(network: Network, what: Addresses) -> list[Site]:
    """Return the units and links at one address or several."""
    found: list[Site] = []
    for entry in [what] if isinstance(what, str) else what:
        if not isinstance(entry, str):
            found.append(up_to_date(network, entry))
        elif names_links(entry):
            found += find_links(network, entry)
        else:
            found.append(find_units(network, entry))
    return found


def links_at(network: Network, what: Addresses | None) -> list[Links]:
    """Return the links at some addresses, or all the network's links if `what` is None.

    An address of units stands for the links into those units.
    """
    if what is None:
        return [
            Links(projection, network.present(projection)) for projection in network.projections
        ]
    found = []
    for site in sites_at(network, what):
        if isinstance(site, Links):
            found.append(site)
        else:
            found += [bundle.links(network) for bundle in bundles_into(network, site)]
    return found


def bundles_into(network: Network, units: Units) -> list[Bundle]:
    """Return the pairs that end at some units, projection by projection."""
    return [
        Bundle(p, np.ones(network.shape(p)[0], bool), units.chosen)
        for p in network.incoming(units.group)
    ]


def names_links(address: str) -> bool:
    """Return whether an address is of links, such as `a->b`, rather than of units."""
    return ARROW.search(address) is not None


def with_arrows(text: str) -> str:
    """Return text for display, with the `->` of each address in it set as an arrow."""
    return text.replace("->", " → ")


def find_units(network: Network, address: str) -> Units:
    """Return the units at an address such as `hidden` or `hidden:0,2`."""
    name, listed = _split(network, address)
    if address.endswith("-") and not _names_units(network, name, listed):
        raise SimulatorError(
            f"'{address}' is cut short. In a shell, put double quotes around any '->'."
        )
    group = network.group(name)
    chosen = np.full(group.size, listed is None)
    if listed is not None:
        if "," in listed and listed in group.unit_names:
            raise SimulatorError(
                f"{name}:{listed} could be a list or one unit's name. Put each name in quotes."
            )
        numeral_names = group.numeral_names
        for item in ITEM.findall(f"{listed},"):
            chosen[_units_meant(group, item, numeral_names)] = True
    return Units(group, chosen)


def _names_units(network: Network, name: str, listed: str | None) -> bool:
    """Return whether the group exists and the list, if any, ends in the name of a unit of it."""
    if not network.has_group(name):
        return False
    return listed is None or listed.rpartition(",")[2].strip() in network.group(name).unit_names


def _split(network: Network, address: str) -> tuple[str, str | None]:
    """Split an address into a group's name and its list of units. Either may hold a colon."""
    if network.has_group(address.strip()) or ":" not in address:
        return address.strip(), None
    colons = [at for at, letter in enumerate(address) if letter == ":"]
    at = max(colons, key=lambda at: (network.has_group(address[:at].strip()), at))
    return address[:at].strip(), address[at + 1 :].strip()


def find_links(network: Network, address: str) -> list[Links]:
    """Return the links at an address such as `hidden:3->output`, projection by projection."""
    return [bundle.links(network) for bundle in find_bundles(network, address)]


def find_bundles(network: Network, address: str) -> list[Bundle]:
    """Return the pairs that an address of links names, projection by projection."""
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
            found.append(Bundle(projection, senders.chosen, receivers.chosen))
    if not found:
        existing = ", ".join(str(p.key) for p in network.incoming(receivers.group)) or "none"
        raise SimulatorError(
            f"There are no links '{address}'. Into '{receivers.group.name}' come: {existing}."
        )
    return found


def find_projection(network: Network, address: str) -> Projection:
    """Return the projection at `address`, which must name exactly one, and the whole of it."""
    exact = [p for p in network.projections if str(p.key) == address]
    found = exact or [links.projection for links in links_at(network, address)]
    if len(found) != 1 or (":" in address and not exact):
        choices = ", ".join(str(projection.key) for projection in found)
        raise SimulatorError(f"'{address}' is not one whole projection. Choose from {choices}.")
    return found[0]


def units_address(group: Group, units: Sequence[int]) -> str:
    """Write the address of some units, given their rising numbers: `hidden:0,2,5-7`."""
    if len(units) in (0, group.size):
        return group.name
    runs = np.split(units, np.flatnonzero(np.diff(units) != 1) + 1)
    listed = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return group.address(*listed)


def up_to_date(network: Network, site: Site) -> Site:
    """Bind a site to the present network, as it may have been found before an edit."""
    if isinstance(site, Units):
        group = network.group(name := site.group.name)
        if site.chosen.shape == (group.size,):
            return Units(group, site.chosen)
    else:
        projection, name = network.projection(site.projection.key), str(site.projection.key)
        if projection and site.storage.matrix_shape == network.shape(projection):
            chosen = network.storage(projection).converted(site.chosen, site.storage, False)
            absent = projection.absent
            return Links(projection, chosen if absent is None else chosen & ~absent)
    raise SimulatorError(f"'{name}' has changed since those parts of it were chosen.")


def _units_meant(group: Group, item: str, numeral_names: frozenset[str]) -> slice:
    """Return the units that one item of a list names, unless numbers and names disagree on it."""
    if not (numerals := UNIT_NUMBERS.fullmatch(item)):
        quoted = None if item in group.unit_names else QUOTED.fullmatch(item)
        return _unit_named(group, quoted[2] if quoted else item)
    sign, first, last = numerals[1], numerals[2], numerals[3] or numerals[2]
    numbered = slice(int(first), int(last) + 1)
    exists = numbered.start < numbered.stop <= group.size
    if item in numeral_names and not exists:
        return _unit_named(group, item)
    ends = [] if sign else [(end, slice(int(end), int(end) + 1)) for end in (first, last)]
    for name, units in [(item, numbered), *ends]:
        if name in numeral_names and group.unit_names[units] != (name,):
            number = item.removeprefix("#") if sign else f"#{item}"
            raise SimulatorError(
                f"In {group.name}:{item}, {name} could be a unit's number or another's name. "
                f'Write {group.name}:{number} to count from 0, or {group.name}:"{name}" '
                "for the name."
            )
    if not exists:
        raise SimulatorError(
            f"There is no unit {group.name}:{item}. Its units are 0 to {group.size - 1}."
        )
    return numbered


def _unit_named(group: Group, name: str) -> slice:
    found = [unit for unit, own in enumerate(group.unit_names) if own == name]
    if not found:
        raise unknown(f"unit in '{group.name}' called", name, group.unit_names)
    if len(found) > 1:
        raise SimulatorError(
            f"Several units of '{group.name}' are called '{name}'. "
            f"Choose by number from {group.address(*found)}."
        )
    return slice(found[0], found[0] + 1)
