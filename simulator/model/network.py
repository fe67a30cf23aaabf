"""What a network is made of. These objects never change: an edit makes new ones."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from simulator.model.arrays import Mask
from simulator.model.errors import unknown
from simulator.model.parameters import Settings, inherited

BIAS = "bias"


class Kind(StrEnum):
    STANDARD = "standard"  # each group in turn, so one tick carries input to output
    CONTINUOUS = "continuous"  # all groups at once, so a link takes one tick


class Trait(StrEnum):
    """What a group is, apart from its stages."""

    INPUT = "input"
    OUTPUT = "output"
    BIAS = "bias"
    BIASED = "biased"


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    size: int
    traits: frozenset[Trait] = frozenset()
    input_stages: tuple[str, ...] = ()
    output_stages: tuple[str, ...] = ()
    cost_stages: tuple[str, ...] = ()
    criterion: str | None = None
    settings: Settings = field(default_factory=dict)
    unit_names: tuple[str, ...] = ()  # none, or one for each unit
    lesioned: Mask | None = None  # None when no unit is

    @property
    def is_input(self) -> bool:
        return Trait.INPUT in self.traits

    @property
    def is_output(self) -> bool:
        return Trait.OUTPUT in self.traits

    @property
    def is_bias(self) -> bool:
        return Trait.BIAS in self.traits

    @property
    def stages(self) -> tuple[str, ...]:
        return self.input_stages + self.output_stages + self.cost_stages

    @property
    def healthy(self) -> Mask:
        return np.ones(self.size, bool) if self.lesioned is None else ~self.lesioned

    def address(self, unit: int) -> str:
        """How commands name one unit: `hidden:3`."""
        return f"{self.name}:{unit}"


class Key(NamedTuple):
    """What tells one projection from another."""

    sender: str
    receiver: str
    type: str

    def __str__(self) -> str:
        """How commands name the projection: `hidden->output`."""
        return f"{self.sender}->{self.receiver}" + f"/{self.type}" * (self.type != self.sender)


@dataclass(frozen=True, eq=False)
class Projection:
    """The links of one type from one group to another. Masks are senders x receivers."""

    key: Key
    settings: Settings = field(default_factory=dict)
    absent: Mask | None = None  # None when no link is
    frozen: Mask | None = None
    lesioned: Mask | None = None

    @property
    def sender(self) -> str:
        return self.key.sender

    @property
    def receiver(self) -> str:
        return self.key.receiver


@dataclass(frozen=True, eq=False)
class Network:
    kind: Kind = Kind.STANDARD
    groups: tuple[Group, ...] = ()  # in the order in which they run
    projections: tuple[Projection, ...] = ()  # in the order in which they were made
    settings: Settings = field(default_factory=dict)

    @cached_property
    def _groups(self) -> dict[str, Group]:
        return {group.name: group for group in self.groups}

    def group(self, name: str) -> Group:
        if name not in self._groups:
            raise unknown("group", name, self._groups)
        return self._groups[name]

    def has_group(self, name: str) -> bool:
        return name in self._groups

    def incoming(self, group: Group) -> list[Projection]:
        return [p for p in self.projections if p.receiver == group.name]

    def outgoing(self, group: Group) -> list[Projection]:
        return [p for p in self.projections if p.sender == group.name]

    def shape(self, projection: Projection) -> tuple[int, int]:
        return self.group(projection.sender).size, self.group(projection.receiver).size

    def setting(self, name: str, where: Group | Projection | None = None) -> Any:
        """The value in force for a group or projection, or for the network as a whole."""
        if isinstance(where, Projection):
            receiver = self.group(where.receiver)
            return inherited(name, where.settings, receiver.settings, self.settings)
        return inherited(name, where.settings if where else {}, self.settings)

    def present(self, projection: Projection) -> Mask:
        absent = projection.absent
        return np.ones(self.shape(projection), bool) if absent is None else ~absent

    def silenced(self, projection: Projection) -> Mask:
        """The links that carry nothing, because they or a unit at either end are lesioned."""
        sender, receiver = self.group(projection.sender), self.group(projection.receiver)
        cut = ~(sender.healthy[:, None] & receiver.healthy)
        return cut if projection.lesioned is None else cut | projection.lesioned

    def learning(self, projection: Projection) -> Mask:
        """The links that an update may change."""
        live = self.present(projection) & ~self.silenced(projection)
        return live if projection.frozen is None else live & ~projection.frozen

    @property
    def link_count(self) -> int:
        return sum(int(self.present(projection).sum()) for projection in self.projections)

    def with_group(self, group: Group) -> Self:
        """This network with `group` in place of its namesake."""
        groups = tuple(group if old.name == group.name else old for old in self.groups)
        return replace(self, groups=groups)

    def with_projection(self, projection: Projection) -> Self:
        """This network with `projection` in place of the one with its key."""
        kept = tuple(projection if old.key == projection.key else old for old in self.projections)
        return replace(self, projections=kept)
