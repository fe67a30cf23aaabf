"""Making links and other connections."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import Any

from simulator.lens import words
from simulator.lens.arguments import Flag, Groups, OneGroup, Pattern, Real, Units
from simulator.lens.command import command
from simulator.lens.net import Net
from simulator.lens.root import Root
from simulator.model.errors import unknown
from simulator.model.layout import Unit
from simulator.model.network import Field, Key
from simulator.simulation.edits.wiring import NewLinks

COPIED_FIELDS = {  # by as much of the name as counts
    "inputD": Field.INPUT_DERIVATIVE,
    "outputD": Field.OUTPUT_DERIVATIVE,
    "inputs": Field.INPUT,
    "outputs": Field.OUTPUT,
    "t": Field.TARGET,
    "e": Field.EXTERNAL,
}


def connect(net: Net, sender: str, receiver: str, type: str | None = None, **how: Any) -> None:
    net.simulation.connect(sender, receiver, type=type, as_given=True, **how)
    net.root.link_types[type or sender] = None


def _starting_range(mean: float | None, reach: float | None) -> dict[str, float]:
    given = {"rand_mean": mean, "rand_range": reach}
    return {name: value for name, value in given.items() if value is not None}


def _by_group(units: Sequence[Unit]) -> Iterator[tuple[str, list[int]]]:
    for group, members in groupby(units, key=lambda unit: unit.group):
        yield group, [unit.number for unit in members]


def _link(
    net: Net,
    senders: Sequence[Unit],
    receivers: Sequence[Unit],
    type: str,
    values: dict[str, float],
) -> None:
    for (sender, sent), (receiver, received) in product(_by_group(senders), _by_group(receivers)):
        net.add_links_soon(NewLinks(Key(sender, receiver, type), sent, received, values))
    net.root.link_types[type] = None


@command
def connect_groups(
    net: Net,
    senders: Groups,
    receivers: Groups,
    *groups: Groups,
    projection: Pattern = "full",
    strength: float = 1.0,
    mean: Real = None,
    range: Real = None,
    type: str | None = None,
    bidirectional: bool = False,
) -> None:
    """Link each list of groups to the next. The links' type is by default their sender's name.

    The projection is FULL, UNLESIONED, RANDOM, FIXED_IN, FIXED_OUT, FAIR, FAN or ONE_TO_ONE.
    """
    how = {"pattern": projection, "strength": strength, **_starting_range(mean, range)}
    for first, second in pairwise([senders, receivers, *groups]):
        for sender, receiver in product(first, second):
            connect(net, sender.name, receiver.name, type, **how)
            if bidirectional and sender is not receiver:
                connect(net, receiver.name, sender.name, type, **how)


@command
def connect_group_to_units(
    net: Net,
    groups: Groups,
    units: Units,
    *,
    mean: Real = None,
    range: Real = None,
    type: str | None = None,
) -> None:
    """Link every unit of some groups to some units."""
    for group in groups:
        _link(net, net.units_of([group]), units, type or group.name, _starting_range(mean, range))


@command
def connect_units(
    net: Net,
    senders: Units,
    receivers: Units,
    *units: Units,
    mean: Real = None,
    range: Real = None,
    type: str | None = None,
    bidirectional: bool = False,
) -> None:
    """Link each list of units to the next. The type is by default the first sender's group."""
    values = _starting_range(mean, range)
    for first, second in pairwise([senders, receivers, *units]):
        if first:
            _link(net, first, second, type := type or first[0].group, values)
            if bidirectional:
                _link(net, second, first, type, values)


@command
def elman_connect(
    net: Net,
    source: OneGroup,
    context: OneGroup,
    *,
    reset: Flag | None = None,
    init_output: float | None = None,
) -> None:
    """Make a context repeat a source's outputs. The options act on the source."""
    simulation = net.simulation
    if reset is not None:
        simulation.change_types(source.name, f"{'+' if reset else '-'}reset_on_example")
    if init_output is not None:
        simulation.set(source.name, init_output=init_output)
    simulation.connect_context(source.name, context.name, as_given=True)


@command
def copy_connect(net: Net, source: OneGroup, group: OneGroup, field: str) -> None:
    """Give a group's next IN_COPY, OUT_COPY or TARGET_COPY its source.

    The field is inputs, outputs, externalInputs, targets, inputDerivs or outputDerivs.
    """
    if (copied := words.by_start(field, COPIED_FIELDS)) is None:
        names = ["inputs", "outputs", "externalInputs", "targets", "inputDerivs", "outputDerivs"]
        raise unknown("field to copy called", field, names)
    net.simulation.connect_copy(source.name, group.name, copied, as_given=True)


@command
def add_link_type(root: Root, type: str | None = None) -> object:
    """Declare a link type. With no name, list them."""
    if type is None:
        return list(root.link_types)
    root.link_types[type] = None
    return None


@command
def delete_link_type(root: Root, type: str | None = None) -> object:
    """Forget a link type; its links stay. With no name, list the types."""
    if type is None:
        return list(root.link_types)
    del root.link_types[root.link_type_named(type)]
    return None
