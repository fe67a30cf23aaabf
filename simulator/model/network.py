"""What a network is made of. These objects never change: an edit makes new ones."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np

from simulator.model.arrays import Floats, Integers, Mask
from simulator.model.errors import unknown
from simulator.model.fast_replace import fast_replace
from simulator.model.parameters import BACKPROP, PARAMETERS, Settings, inherited
from simulator.model.rules import Block, Rule
from simulator.model.storage import FullStorage, Storage, ThinStorage

BIAS = "bias"
UNIT_NUMBERS = re.compile(r"(#?)(\d{1,9})(?:\s*-\s*(\d{1,9}))?")  # 3, 5-7 or #3, in an address

Places = tuple[tuple[float, float], ...]  # the x and y of units, in their widths, with y downwards


class Kind(StrEnum):
    """The type of a network, which decides the order in which its groups are updated."""

    STANDARD = "standard"  # each group in turn, so one tick carries input to output
    SRBPTT = "srbptt"  # the same, but the error goes back through the whole example
    CONTINUOUS = "continuous"  # all groups at once, so a link takes one tick
    BOLTZMANN = "boltzmann"  # likewise, settling twice for each event

    @property
    def is_synchronous(self) -> bool:
        """Whether all groups are updated at once, rather than each in turn."""
        return self in (Kind.CONTINUOUS, Kind.BOLTZMANN)


class Trait(StrEnum):
    """A role or an option that a group has, apart from its stages."""

    INPUT = "input"
    OUTPUT = "output"
    BIAS = "bias"
    ELMAN = "elman"
    BIASED = "biased"
    RESET_ON_EXAMPLE = "reset_on_example"
    ADAPTIVE_GAIN = "adaptive_gain"
    FROZEN = "frozen"  # its adaptive gains do not learn
    EXT_INPUT_NOISE = "ext_input_noise"
    TARGET_NOISE = "target_noise"  # in training only
    DERIV_NOISE = "deriv_noise"
    WRITE_OUTPUTS = "write_outputs"
    # Lens's scripts ask for histories. We keep them in any case.
    USE_INPUT_HIST = "use_input_hist"
    USE_OUTPUT_HIST = "use_output_hist"
    USE_TARGET_HIST = "use_target_hist"
    USE_OUT_DERIV_HIST = "use_out_deriv_hist"


class Field(StrEnum):
    """The kinds of value that every unit has, such as its input, output and target."""

    OUTPUT = "output"
    INPUT = "input"
    EXTERNAL = "external"
    TARGET = "target"
    OUTPUT_DERIVATIVE = "output_derivative"
    INPUT_DERIVATIVE = "input_derivative"


class Source(NamedTuple):
    """The group and field that an Elman or copying stage reads.

    If a group has several stages of one name, they take their sources in order.
    """

    stage: str
    group: str
    field: Field


@dataclass(frozen=True, eq=False)
class Group:
    """A named layer of units, with the stages that compute their inputs, outputs and costs."""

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
    sources: tuple[Source, ...] = ()
    unit_dt_scales: Floats | None = None
    unit_settings: Mapping[str, Floats] = field(default_factory=dict)  # NaN: the group's
    place: tuple[float, float] | None = None  # in a diagram, if it has been put there by hand
    unit_places: Places = ()  # none, or one for each unit
    blocks: tuple[Block, ...] = ()  # its part of a scoring rule that names the units to score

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
        """The names of the group's input, output and cost stages, in that order."""
        return self.input_stages + self.output_stages + self.cost_stages

    @property
    def healthy(self) -> Mask:
        """A mask of the units that are not lesioned."""
        return np.ones(self.size, bool) if self.lesioned is None else ~self.lesioned

    @property
    def is_reset(self) -> bool:
        """Whether the units go back to their starting values when an example begins."""
        return Trait.RESET_ON_EXAMPLE in self.traits or self.is_bias

    def settings_of(self, unit: int) -> Settings:
        """Return the parameters that are set for one unit, rather than for the whole group."""
        own = {name: values[unit] for name, values in self.unit_settings.items()}
        # Going by way of text gives -0.1 as it was typed, and not -0.10000000149.
        return {name: float(str(value)) for name, value in own.items() if not np.isnan(value)}

    def address(self, *units: int | str) -> str:
        """Write the address of units by number: `hidden:3,5-7`, or `past:#3` if 3 may be a name."""
        sign = "#" if any(not name.startswith("#") for name in self.numeral_names) else ""
        return f"{self.name}:" + ",".join(f"{sign}{unit}" for unit in units)

    @property
    def numeral_names(self) -> frozenset[str]:
        """The names of units that could be taken for the numbers of other units."""
        return _numerals_among(self.unit_names)


@lru_cache(maxsize=16)
def _numerals_among(names: tuple[str, ...]) -> frozenset[str]:
    others = (name for unit, name in enumerate(names) if name != str(unit))
    return frozenset(filter(UNIT_NUMBERS.fullmatch, others))


class Key(NamedTuple):
    """The identity of a projection: its sending group, its receiving group and its link type."""

    sender: str
    receiver: str
    type: str

    def __str__(self) -> str:
        """Write the projection's address, such as `hidden->output`."""
        address = f"{self.sender}->{self.receiver}"
        return address if self.type == self.sender else f"{address}/{self.type}"

    @property
    def reverse(self) -> "Key":
        """The key of the links of this type that go back from the receiver to the sender."""
        is_untyped = self.type == self.sender
        return Key(self.receiver, self.sender, self.receiver if is_untyped else self.type)


def gain_key(group: str) -> Key:
    """Return the key of a group's adaptive gains, which are stored like a row of weights."""
    return Key("", group, "gain")


@dataclass(frozen=True, eq=False)
class Projection:
    """The links of one type from one group to another. `Network.storage` lays out its arrays."""

    key: Key
    settings: Settings = field(default_factory=dict)
    absent: Mask | None = None  # None when each element of its arrays is a link
    frozen: Mask | None = None
    lesioned: Mask | None = None
    link_settings: Mapping[str, Floats] = field(default_factory=dict)  # NaN: the projection's
    made: int = 0  # a serial number; a unit lists its projections in this order
    arrivals: Integers | None = None  # `made` for each receiver, if they were not linked at once
    is_random: bool = False  # its pattern was drawn at random
    thin: ThinStorage | None = None  # None when its arrays are senders x receivers

    @property
    def sender(self) -> str:
        return self.key.sender

    @property
    def receiver(self) -> str:
        return self.key.receiver


@dataclass(frozen=True, eq=False)
class Network:
    """A network's groups, projections, settings and scoring rule, without its weights."""

    kind: Kind = Kind.STANDARD
    groups: tuple[Group, ...] = ()  # in the order in which they run
    projections: tuple[Projection, ...] = ()  # in the order in which they were made
    settings: Settings = field(default_factory=dict)
    rule: Rule = field(default_factory=Rule)  # scores each output group, unless a group has blocks

    @cached_property
    def _groups(self) -> dict[str, Group]:
        return {group.name: group for group in self.groups}

    def group(self, name: str) -> Group:
        """Return the group with this name, or raise an error that suggests the nearest name."""
        if name not in self._groups:
            raise unknown("group", name, self._groups)
        return self._groups[name]

    def has_group(self, name: str) -> bool:
        """Return whether there is a group with this name."""
        return name in self._groups

    @cached_property
    def _projections(self) -> dict[Key, Projection]:
        return {projection.key: projection for projection in self.projections}

    def projection(self, key: Key) -> Projection | None:
        """Return the projection with this key, or None."""
        return self._projections.get(key)

    def incoming(self, group: Group) -> list[Projection]:
        """Return the projections that enter a group."""
        return [p for p in self.projections if p.receiver == group.name]

    def outgoing(self, group: Group) -> list[Projection]:
        """Return the projections that leave a group."""
        return [p for p in self.projections if p.sender == group.name]

    @cached_property
    def two_way_projections(self) -> list[Projection]:
        """The projections that have one of the same type going back, and so may be symmetric."""
        return [p for p in self.projections if p.key.reverse in self._projections]

    def shape(self, projection: Projection) -> tuple[int, int]:
        """Return a projection's numbers of senders and receivers."""
        return self.group(projection.sender).size, self.group(projection.receiver).size

    def storage(self, projection: Projection) -> Storage:
        """Return the layout of a projection's arrays, such as its weights and masks."""
        return projection.thin or FullStorage(self.shape(projection))

    def setting(self, name: str, where: Group | Projection | None = None) -> Any:
        """Return a parameter's value for a group, a projection or the network as a whole."""
        if where is None:
            return self.settings[name] if name in self.settings else PARAMETERS[name].default
        if isinstance(where, Projection):
            receiver = self.group(where.receiver)
            return inherited(name, where.settings, receiver.settings, self.settings)
        return inherited(name, where.settings, self.settings)

    def unit_setting(self, name: str, group: Group) -> Floats:
        """Return a parameter's value for each unit of a group."""
        shared = np.full(group.size, self.setting(name, group), np.float32)
        own = group.unit_settings.get(name, shared)
        return np.where(np.isnan(own), shared, own)

    def link_setting(self, name: str, projection: Projection) -> Floats:
        """Return a parameter's value for each link, as an array that broadcasts to them.

        NaN means that the parameter has no value.
        """
        width = self.storage(projection).shape[1]
        shared = np.full((1, width), self.setting(name, projection), np.float32)
        own = projection.link_settings.get(name)
        return shared if own is None else np.where(np.isnan(own), shared, own)

    def starting_range(self, projection: Projection, given: Settings) -> list[Floats]:
        """Return the links' `rand_mean` and `rand_range`, or else the values `given` for those."""
        return [
            self.link_setting(name, projection)
            if name in projection.link_settings and name not in given
            else np.array(given.get(name, self.setting(name, projection)), np.float32)
            for name in ("rand_mean", "rand_range")
        ]

    def optional_link_setting(self, name: str, projection: Projection) -> Floats | None:
        """Return a parameter's value for each link, or None if no link of a projection has one."""
        if name not in projection.link_settings and self.setting(name, projection) is None:
            return None
        return np.broadcast_to(self.link_setting(name, projection), self.storage(projection).shape)

    def present(self, projection: Projection) -> Mask:
        """Return a mask of the links that exist in a projection."""
        absent = projection.absent
        return np.ones(self.storage(projection).shape, bool) if absent is None else ~absent

    def absent(self, projection: Projection) -> Mask:
        """Return a read-only mask of the elements of a projection's arrays that are no links."""
        absent = False if projection.absent is None else projection.absent
        return np.broadcast_to(absent, self.storage(projection).shape)

    def silenced(self, projection: Projection) -> Mask:
        """Return a mask of the links that are lesioned, or cut off by a lesioned unit."""
        sender, receiver = self.group(projection.sender), self.group(projection.receiver)
        storage = self.storage(projection)
        is_damaged = sender.lesioned is not None or receiver.lesioned is not None
        if is_damaged and self.setting("lesion_outgoing"):
            cut = ~storage.between(sender.healthy, receiver.healthy)
        else:
            cut = np.zeros(storage.shape, bool)
        return cut if projection.lesioned is None else cut | projection.lesioned

    def learning(self, projection: Projection) -> Mask:
        """Return a mask of the links that an update may change."""
        live = self.present(projection) & ~self.silenced(projection)
        live &= self.group(projection.receiver).healthy[self.storage(projection).receivers]
        return live if projection.frozen is None else live & ~projection.frozen

    def has_local_rule(self, projection: Projection) -> bool:
        """Return whether a projection learns by a local rule, rather than by backpropagation."""
        return bool(self.setting("learning_rule", projection) != BACKPROP)

    def mirrored(self, projection: Projection) -> Mask | None:
        """Return a mask of the links that share a weight with the link back, or None if none does.

        Both links must be there, neither may be lesioned, and if one is frozen both must be.
        """
        back = self.projection(projection.key.reverse)
        if back is None or not (
            self.setting("symmetric", projection) or self.setting("symmetric", back)
        ):
            return None
        there, here = (self.present(p) & ~self.silenced(p) for p in (projection, back))
        frozen, frozen_back = (
            np.zeros(self.storage(p).shape, bool) if p.frozen is None else p.frozen
            for p in (projection, back)
        )
        turned = partial(self.storage(projection).transposed, source=self.storage(back), fill=False)
        return np.asarray(there & turned(here) & (frozen == turned(frozen_back)))

    def has_gradient(self, projection: Projection) -> bool:
        """Return whether training computes a projection's gradient, or skips it as frozen."""
        return bool(self.setting("frozen_gradients") or self.learning(projection).any())

    @cached_property
    def storages(self) -> Mapping[Key, Storage]:
        """The storage of everything that can learn: each projection, then any adaptive gains."""
        adaptive = (group for group in self.groups if Trait.ADAPTIVE_GAIN in group.traits)
        gains = {gain_key(group.name): FullStorage((1, group.size)) for group in adaptive}
        return {p.key: self.storage(p) for p in self.projections} | gains

    @property
    def weight_shapes(self) -> dict[Key, tuple[int, int]]:
        """The shape of the arrays of everything that can learn."""
        return {key: storage.shape for key, storage in self.storages.items()}

    @cached_property
    def carries_state(self) -> bool:
        """Whether an example depends on the ones before it."""
        is_left_over = self.copies_derivatives or not all(group.is_reset for group in self.groups)
        return self.kind is not Kind.BOLTZMANN and is_left_over

    @cached_property
    def copies_derivatives(self) -> bool:
        """Whether a group takes its values from another's derivatives."""
        backward = (Field.INPUT_DERIVATIVE, Field.OUTPUT_DERIVATIVE)
        return any(source.field in backward for group in self.groups for source in group.sources)

    def starts_clamped(self, group: Group) -> bool:
        """Return whether a group's units begin each example at their external inputs."""
        is_clamped = group.is_reset and ("hard_clamp" in group.stages or not group.input_stages)
        if self.kind.is_synchronous:
            return is_clamped and self.kind is Kind.CONTINUOUS
        return is_clamped and group.is_input and bool(self.setting("clamp_at_start"))

    @cached_property
    def distances_from_inputs(self) -> dict[str, int]:
        """The fewest links by which each group is reached from an input or a copying group.

        A group that cannot be reached is left out.
        """
        distances = {group.name: 0 for group in self.groups if group.is_input or group.sources}
        for length in range(1, len(self.groups)):
            reached = [p.receiver for p in self.projections if p.sender in distances]
            distances = dict.fromkeys(reached, length) | distances
        return distances

    @property
    def link_count(self) -> int:
        """The number of links that exist, including lesioned ones."""
        return sum(map(self.count_links, self.projections))

    def count_links(self, projection: Projection) -> int:
        """Return how many links a projection has, including lesioned ones."""
        absent = 0 if projection.absent is None else int(np.count_nonzero(projection.absent))
        return math.prod(self.storage(projection).shape) - absent

    def with_settings(self, settings: Settings) -> Self:
        """Return a copy with other settings.

        The copy shares the cached properties, so none of those may depend on a setting.
        """
        return fast_replace(self, settings=settings)

    def with_group(self, group: Group) -> Self:
        """Return a copy with `group` in place of the group of the same name."""
        groups = tuple(group if old.name == group.name else old for old in self.groups)
        return replace(self, groups=groups)

    def with_projection(self, projection: Projection) -> Self:
        """Return a copy with `projection` in place of the one with the same key."""
        kept = tuple(projection if old.key == projection.key else old for old in self.projections)
        return replace(self, projections=kept)
