"""Building a network: adding groups and connecting them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product
from numbers import Integral

from simulator.engine.group_types import resolve
from simulator.engine.stages import STAGES
from simulator.model.errors import SimulatorError, located, unknown
from simulator.model.memory import require_memory
from simulator.model.network import BIAS, Group, Key, Kind, Network, Projection, Trait
from simulator.model.parameters import Level, changed
from simulator.model.words import count

ADDRESS_MARKS = re.compile(r"->|[→:/]")
BYTES_PER_UNIT = 200


def empty_network(kind: str, values: Mapping[str, object]) -> Network:
    if str(kind).casefold() not in list(Kind):
        raise unknown("kind of network", kind, Kind)
    chosen = Kind(kind.casefold())
    bias = resolve(BIAS, 1, [Trait.BIAS], chosen)
    return Network(chosen, (bias,), settings=changed({}, values, Level.NETWORK))


def add_group(
    network: Network,
    name: str,
    size: int,
    types: Sequence[str],
    units: Sequence[str],
    values: Mapping[str, object],
) -> Network:
    if not isinstance(name, str) or not name or name != name.strip() or ADDRESS_MARKS.search(name):
        raise SimulatorError(
            f"'{name}' cannot name a group: it needs some text, without ':', '/', '->' "
            "or spaces at its ends."
        )
    if network.has_group(name):
        raise SimulatorError(f"There is already a group '{name}'.")
    with located(f"Group '{name}'"):
        if not isinstance(size, Integral) or size < 1:
            raise SimulatorError(f"its size must be a whole number from 1, not '{size}'.")
        if len(units) not in (0, size):
            raise SimulatorError(f"it has {count(size, 'unit')}, but {count(len(units), 'name')}.")
        require_memory(count(size, "unit"), size * BYTES_PER_UNIT)
        group = resolve(name, int(size), types, network.kind)
        settings = changed(group.settings, values, Level.GROUP)
    group = replace(group, settings=settings, unit_names=tuple(map(str, units)))
    network = replace(network, groups=(*network.groups, group))
    if Trait.BIASED in group.traits and network.has_group(BIAS):
        return _add_projection(network, BIAS, name, {})
    return network


def connect(
    network: Network, groups: Sequence[str | Sequence[str]], values: Mapping[str, object]
) -> Network:
    if len(groups) < 2:
        raise SimulatorError("To connect, name at least two groups: the sender, then the receiver.")
    lists = [[entry] if isinstance(entry, str) else entry for entry in groups]
    for senders, receivers in pairwise(lists):
        for sender, receiver in product(senders, receivers):
            network = _add_projection(network, sender, receiver, values)
    return _in_running_order(network)


def _add_projection(
    network: Network, sender: str, receiver: str, values: Mapping[str, object]
) -> Network:
    key = Key(network.group(sender).name, receiver, sender)
    network = network.with_group(_able_to_receive(network.group(receiver)))
    if any(projection.key == key for projection in network.projections):
        raise SimulatorError(f"The projection {key} already exists.")
    with located(f"Projection {key}"):
        projection = Projection(key, changed({}, values, Level.PROJECTION))
    return replace(network, projections=(*network.projections, projection))


def _able_to_receive(group: Group) -> Group:
    """The group with an input stage, so that links into it have an effect."""
    if not any(STAGES[name].basic for name in group.output_stages):
        raise SimulatorError(
            f"Links into '{group.name}' would do nothing, because its outputs are clamped and "
            "ignore its input. Give it the type soft_clamp, or logistic and hard_clamp."
        )
    if any(STAGES[name].links for name in group.input_stages):
        return group
    return replace(group, input_stages=("dot_product", *group.input_stages))


def _in_running_order(network: Network) -> Network:
    """Put senders before their receivers where that is possible, so that no link is a tick late.

    Input groups keep their order, and so do output groups: examples count units through them.
    """
    position = {group.name: index for index, group in enumerate(network.groups)}
    links = [(p.sender, p.receiver) for p in network.projections if p.sender != p.receiver]
    if network.kind is Kind.CONTINUOUS or all(position[a] < position[b] for a, b in links):
        return network
    for role in (Trait.INPUT, Trait.OUTPUT):
        links += pairwise(group.name for group in network.groups if role in group.traits)
    sorter = TopologicalSorter({name: [a for a, b in links if b == name] for name in position})
    try:
        sorter.prepare()
    except CycleError:
        return network
    order: list[str] = []
    while ready := sorted(sorter.get_ready(), key=position.__getitem__):
        order += ready
        sorter.done(*ready)
    return replace(network, groups=tuple(map(network.group, order)))
