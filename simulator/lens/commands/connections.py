"""The commands that make links, Elman connections and copy connections."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise, product

from simulator.engine.runtime.weights import BYTES_PER_LINK
from simulator.lens import patterns, words
from simulator.lens.arguments import Flag, Groups, OneGroup, Pattern, Real, Units
from simulator.lens.command import command
from simulator.lens.environment import Environment
from simulator.lens.net import Net
from simulator.lens.shared_link_types import order_by_sender
from simulator.lens.starting_weights import redraw_weights, set_starting_weights
from simulator.model.arrays import Floats, Integers
from simulator.model.errors import unknown
from simulator.model.layout import Unit
from simulator.model.link_order import next_arrival
from simulator.model.memory import require_memory
from simulator.model.network import Field, Group, Key
from simulator.model.sites import Links
from simulator.simulation.commands.building import put_projection

COPIED_FIELDS = {  # by as much of the name as counts
    "inputD": Field.INPUT_DERIVATIVE,
    "outputD": Field.OUTPUT_DERIVATIVE,
    "inputs": Field.INPUT,
    "outputs": Field.OUTPUT,
    "t": Field.TARGET,
    "e": Field.EXTERNAL,
}


def connect(
    net: Net,
    sender: Group,
    receiver: Group,
    type: str | None = None,
    pattern: str = "full",
    strength: float = 1.0,
    **values: float,
) -> None:
    """Add a projection, with the links and weights that Lens would draw."""
    simulation, rng = net.simulation, net.env.rng
    key, drawn = Key(sender.name, receiver.name, type or sender.name), list[patterns.DrawnLinks]()

    def draw(*_: object) -> Integers:
        """Draw the links. This runs after the checks, so that a refusal draws nothing."""
        drawn.append(patterns.PATTERNS[pattern](sender.size, receiver.size, strength, rng))
        return drawn[0].positions

    old, began = simulation.network.projection(key), next_arrival(simulation.network)
    how = draw if pattern in patterns.PATTERNS else pattern
    simulation.connect(*key[:2], pattern=how, strength=strength, type=type, as_given=True, **values)
    network, net.env.link_types[key.type] = simulation.network, None
    if drawn:
        set_starting_weights(simulation, key, *drawn[0])
    elif new := network.projection(key):
        added = network.present(new)
        if old:
            added &= ~network.storage(new).converted(
                network.present(old), network.storage(old), False
            )
        redraw_weights(simulation, [Links(new, added)], rng)
    is_random = patterns.PATTERNS.get(pattern) in patterns.RANDOM_PATTERNS and strength < 1
    if is_random and not net.env.is_seeded and (new := network.projection(key)):
        put_projection(
            simulation.state, replace(new, is_random=True)
        )  # so weight files are checked
    if pattern not in ("full", "unlesioned"):
        order_by_sender(simulation, [key], began)


def _starting_range(mean: float | None, rand_range: float | None) -> dict[str, float]:
    values = {} if mean is None else {"rand_mean": mean}
    return values if rand_range is None else {**values, "rand_range": rand_range}


def _by_group(units: Sequence[Unit]) -> list[tuple[str, list[int], slice]]:
    """List each run of units of one group: the group, their numbers, and their slice."""
    if len(units) == 1:  # Scripts that make links by the thousand make them one at a time.
        return [(units[0].group, [units[0].number], slice(1))]
    runs, start = [], 0
    for group, members in groupby(units, key=lambda unit: unit.group):
        numbers = [unit.number for unit in members]
        runs.append((group, numbers, slice(start, start := start + len(numbers))))
    return runs


def _draw(net: Net, *shape: int) -> Floats:
    count = math.prod(shape)
    require_memory("Adding these links", count * BYTES_PER_LINK)
    return net.env.rng.reals.deviates(count).reshape(shape)


def _link(
    net: Net,
    senders: Sequence[Unit],
    receivers: Sequence[Unit],
    type: str,
    values: dict[str, float],
    deviates: Floats,
    singly: bool = True,
) -> None:
    for sending, receiving in product(_by_group(senders), _by_group(receivers)):
        (sender, sent, rows), (receiver, received, columns) = sending, receiving
        key = Key(sender, receiver, type)
        net.pending_links.add(key, sent, received, values, deviates[rows, columns], singly)
    net.env.link_types[type] = None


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
    values = _starting_range(mean, range)
    for first, second in pairwise([senders, receivers, *groups]):
        for sender, receiver in product(first, second):
            connect(net, sender, receiver, type, projection, strength, **values)
            if bidirectional and sender is not receiver:
                connect(net, receiver, sender, type, projection, strength, **values)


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
    values = _starting_range(mean, range)
    for group in groups:
        deviates = _draw(net, len(units), group.size).T
        _link(net, net.units_of([group]), units, type or group.name, values, deviates, singly=False)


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
            deviates = _draw(net, len(first), len(second), 2 if bidirectional else 1)
            _link(net, first, second, type := type or first[0].group, values, deviates[..., 0])
            if bidirectional:
                _link(net, second, first, type, values, deviates[..., 1].T)


@command
def elman_connect(
    net: Net,
    source: OneGroup,
    context: OneGroup,
    *,
    reset: Flag | None = None,
    init_output: float | None = None,
) -> None:
    """Make a context group repeat a source group's outputs. The options act on the source."""
    simulation = net.simulation
    if reset is not None:
        simulation.change_types(source.name, f"{'+' if reset else '-'}reset_on_example")
    if init_output is not None:
        simulation.set(source.name, init_output=init_output)
    simulation.connect_context(source.name, context.name, as_given=True)


@command
def copy_connect(net: Net, source: OneGroup, group: OneGroup, field: str) -> None:
    """Set the source of a group's first unconnected IN_COPY, OUT_COPY or TARGET_COPY.

    The field is inputs, outputs, externalInputs, targets, inputDerivs or outputDerivs.
    """
    if (copied := words.by_prefix(field, COPIED_FIELDS)) is None:
        names = ["inputs", "outputs", "externalInputs", "targets", "inputDerivs", "outputDerivs"]
        raise unknown("field to copy called", field, names)
    net.simulation.connect_copy(source.name, group.name, copied, as_given=True)


@command
def add_link_type(env: Environment, type: str | None = None) -> object:
    """Declare a link type. With no name, list them."""
    if type is None:
        return list(env.link_types)
    env.link_types[type] = None
    return None


@command
def delete_link_type(env: Environment, type: str | None = None) -> object:
    """Forget a link type; its links stay. With no name, list the types."""
    if type is None:
        return list(env.link_types)
    del env.link_types[env.link_type_named(type)]
    return None
