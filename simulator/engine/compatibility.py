"""Checking that an example set fits a network, and saying where it does not."""

from itertools import accumulate
from typing import NamedTuple, NoReturn

import numpy as np

from simulator.model.arrays import Mask
from simulator.model.errors import SimulatorError, unknown
from simulator.model.examples import EVERY_UNIT, NO_FIELD, NO_GROUP, SPANS_AT_ONCE, ExampleSet
from simulator.model.network import Field, Kind, Network, Trait
from simulator.model.words import count


class Side(NamedTuple):
    """One side of an example set, its inputs or its targets.

    It holds the names of that side's columns in the set's events, and the role of the groups that
    receive its values.
    """

    noun: str
    field: str
    default: str
    role: Trait

    def fields_used(self, examples: ExampleSet) -> Mask:
        """Return a mask of the set's fields (lists of values) that events use on this side."""
        fields = examples.events[self.field]
        used = np.zeros(len(examples.span_starts) - 1, bool)
        used[fields[fields != NO_FIELD]] = True
        return used

    def spans_used(self, examples: ExampleSet) -> Mask:
        """Return a mask of the set's spans (runs of values) that events use on this side."""
        return np.repeat(self.fields_used(examples), np.diff(examples.span_starts))


INPUTS = Side("input", "inputs", "default_input", Trait.INPUT)
TARGETS = Side("target", "targets", "default_target", Trait.OUTPUT)


def check_compatible(network: Network, examples: ExampleSet) -> None:
    """Refuse a set that has values for more units than the network has, saying where."""
    for side in (INPUTS, TARGETS):
        _check_side(network, examples, side)


def require_groups(network: Network, examples: ExampleSet) -> None:
    """Refuse a set that names a group which the network lacks, as its values would be lost."""
    for name in examples.groups:
        if not (network.has_group(name) or network.setting("skip_missing_groups")):
            problem = unknown("group", name, (group.name for group in network.groups))
            raise SimulatorError(
                f"Set '{examples.name}' has values that no unit would get. {problem} Correct the "
                "set or the group's name, or turn on skip_missing_groups to go without them."
            )


def require_targets_read(network: Network, examples: ExampleSet) -> None:
    """Refuse a set that gives targets to a group which never reads them.

    The real output groups would otherwise get the default targets, with no warning.
    """
    if network.kind is Kind.BOLTZMANN or network.setting("skip_missing_groups"):
        return
    copied = {s.group for g in network.groups for s in g.sources if s.field is Field.TARGET}
    for group in network.groups:
        reads = group.is_output or group.cost_stages or group.criterion or group.name in copied
        if not reads and group.name in examples.groups:
            named = examples.spans["group"] == examples.groups.index(group.name)
            if (named & TARGETS.spans_used(examples)).any():
                raise SimulatorError(
                    f"Set '{examples.name}' has targets for '{group.name}', which is not an output "
                    "group. Correct the set or the group's types, or turn on skip_missing_groups."
                )


def skipped_groups(network: Network, examples: ExampleSet) -> list[str]:
    """Return a note for each group that the set names and the network lacks."""
    names = [group.name for group in network.groups]
    return [
        f"Set '{examples.name}' has values that are skipped. {unknown('group', name, names)}"
        for name in examples.groups
        if name not in names
    ]


def _check_side(network: Network, examples: ExampleSet, side: Side) -> None:
    groups = [group for group in network.groups if side.role in group.traits]
    boundaries = np.array([*accumulate((group.size for group in groups), initial=0)])
    sizes = [network.group(n).size if network.has_group(n) else np.inf for n in examples.groups]
    for start in range(0, len(examples.spans), SPANS_AT_ONCE):
        spans = examples.spans[start : start + SPANS_AT_ONCE]
        room = np.array([*sizes, boundaries[-1]])[spans["group"]]  # NO_GROUP picks the last
        ends = spans["first"].astype(np.int64) + spans["count"]
        too_long = (spans["count"] != EVERY_UNIT) & (spans["count"] != 0) & (ends > room)
        next_boundaries = boundaries.take(boundaries.searchsorted(ends), mode="clip")
        ragged = spans["bare"] & (ends != next_boundaries)
        if len(wrong := start + (too_long | ragged).nonzero()[0]):
            fields = examples.span_starts.searchsorted(wrong, "right") - 1
            for i in side.fields_used(examples)[fields].nonzero()[0][:1]:
                _refuse(network, examples, side, examples.spans[wrong[i]], fields[i])


def _refuse(
    network: Network, examples: ExampleSet, side: Side, span: np.void, field: int
) -> NoReturn:
    groups = [group for group in network.groups if side.role in group.traits]
    if span["group"] != NO_GROUP:
        groups = [network.group(examples.groups[span["group"]])]
    has = " and ".join(f"group '{g.name}' has {count(g.size, 'unit')}" for g in groups)
    has = has or f"the network has no {side.role} group"
    if span["bare"]:
        complaint = f"has {count(int(span['count']), side.noun)}"
    else:
        complaint = f"gives unit {int(span['first']) + int(span['count']) - 1} its {side.noun}"
    event = int(np.argmax(examples.events[side.field] == field))
    raise SimulatorError(f"{examples.place(event, field)} {complaint}, but {has}.")
