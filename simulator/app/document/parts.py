"""The parts of a network that can be pointed at. Each knows how commands address it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.model.arrays import Mask
from simulator.model.network import Key, Network, Projection


class Tally(NamedTuple):
    """How many of some units or links are in a state, out of how many."""

    marked: int
    total: int

    @property
    def whole(self) -> bool:
        return 0 < self.marked == self.total


@dataclass(frozen=True)
class UnitPart:
    """A group, or one unit of it."""

    group: str
    unit: int | None = None

    @property
    def address(self) -> str:
        return self.group if self.unit is None else f"{self.group}:{self.unit}"

    @property
    def title(self) -> str:
        return self.address

    def exists(self, network: Network) -> bool:
        return network.has_group(self.group) and (self.unit or 0) < network.group(self.group).size

    def touches(self, key: Key) -> bool:
        return self.group in (key.sender, key.receiver)

    def lesioned(self, network: Network) -> Tally:
        healthy = network.group(self.group).healthy[_span(self.unit)]
        return Tally(int(np.count_nonzero(~healthy)), healthy.size)

    def frozen(self, network: Network) -> Tally:
        """Of the links into these units."""
        tallies = [
            LinkPart(projection.key, receiver=self.unit).frozen(network)
            for projection in network.incoming(network.group(self.group))
        ]
        return Tally(sum(t.marked for t in tallies), sum(t.total for t in tallies))


@dataclass(frozen=True)
class LinkPart:
    """A projection, or those of its links that leave or reach one unit."""

    key: Key
    sender: int | None = None
    receiver: int | None = None

    @property
    def ends(self) -> tuple[UnitPart, UnitPart]:
        return UnitPart(self.key.sender, self.sender), UnitPart(self.key.receiver, self.receiver)

    @property
    def address(self) -> str:
        sender, receiver = self.ends
        link_type = f"/{self.key.type}" * (self.key.type != self.key.sender)
        return f"{sender.address}->{receiver.address}{link_type}"

    @property
    def title(self) -> str:
        return self.address.replace("->", " → ")

    @property
    def region(self) -> tuple[slice, slice]:
        """Where these links are in the projection's matrices."""
        return _span(self.sender), _span(self.receiver)

    def exists(self, network: Network) -> bool:
        connected = network.projection(self.key) is not None
        return connected and all(end.exists(network) for end in self.ends)

    def touches(self, key: Key) -> bool:
        return key == self.key

    def projection(self, network: Network) -> Projection:
        projection = network.projection(self.key)
        assert projection is not None
        return projection

    def lesioned(self, network: Network) -> Tally:
        return self._tally(network, self.projection(network).lesioned)

    def frozen(self, network: Network) -> Tally:
        return self._tally(network, self.projection(network).frozen)

    def _tally(self, network: Network, marks: Mask | None) -> Tally:
        present = network.present(self.projection(network))[self.region]
        marked = 0 if marks is None else np.count_nonzero(marks[self.region] & present)
        return Tally(int(marked), int(np.count_nonzero(present)))


Part = UnitPart | LinkPart


def lesioned_parts(network: Network) -> list[Part]:
    """The groups and projections that are lesioned, wholly or in part."""
    groups = [UnitPart(g.name) for g in network.groups if g.lesioned is not None]
    return [*groups, *(LinkPart(p.key) for p in network.projections if p.lesioned is not None)]


def frozen_parts(network: Network) -> list[Part]:
    return [LinkPart(p.key) for p in network.projections if p.frozen is not None]


def _span(unit: int | None) -> slice:
    return slice(None) if unit is None else slice(unit, unit + 1)
