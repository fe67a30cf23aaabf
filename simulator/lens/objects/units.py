"""The fields of a unit, of a block of its links, and of one link."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from simulator.lens import selection, words
from simulator.lens.hooks import target_history
from simulator.lens.net import Net
from simulator.lens.objects.fields import ArrayField, Fields, ScalarField, parameter_fields
from simulator.lens.objects.histories import TicksBySlot
from simulator.lens.objects.nodes import BlockNode, GroupNode, LinkNode, LinkStateNode, UnitNode
from simulator.model.arrays import Floats
from simulator.model.errors import warn
from simulator.model.layout import Unit
from simulator.model.network import Field, Trait, gain_key
from simulator.model.parameters import Level, Parameter
from simulator.simulation.commands.building import put_group


def _entry(values_of: Callable[[UnitNode], Floats]) -> ScalarField[UnitNode]:
    def put(unit: UnitNode, word: str) -> None:
        values_of(unit)[unit.number] = words.real(word)

    return ScalarField(lambda unit: values_of(unit).item(unit.number), put)


def _value(field: Field) -> ScalarField[UnitNode]:
    def get(unit: UnitNode) -> object:
        return unit.net.units.values(unit.group, field).item(unit.number)

    def put(unit: UnitNode, word: str) -> None:
        unit.net.units.values(unit.group, field)[unit.number] = words.real(word)

    return ScalarField(get, put)


def _recorded_value(field: Field, if_lesioned: float | None) -> ScalarField[UnitNode]:
    """Make the field for a net input or a derivative, which takes longer to find than an output.

    A lesioned unit reads `if_lesioned`, as the engine ignores its real value.
    """

    def fetch(net: Net, group: str) -> Floats:
        return net.units.values(group, field)

    def get(unit: UnitNode) -> object:
        net, group, number = unit
        if (lesioned := net.group(group).lesioned) is not None and lesioned[number]:
            return if_lesioned
        return net.cached_between_commands(fetch, group).item(number)

    return ScalarField(get, _value(field).put)


def _history(field: Field) -> ArrayField[UnitNode]:
    """Make the field for one of a unit's histories. Slots that the example did not reach read 0."""

    def fetch(net: Net, group: str) -> tuple[Any, TicksBySlot]:
        is_target = field is Field.TARGET
        values = target_history(net.state, group) if is_target else net.units.history(group, field)
        return values.data, TicksBySlot(net, len(values))  # A memoryview is faster to index.

    def get(unit: UnitNode, slot: int) -> object:
        values, ticks = unit.net.cached_between_commands(fetch, unit.group)
        return 0.0 if (tick := ticks[slot]) is None else values[tick, unit.number]

    def put(unit: UnitNode, slot: int, word: str) -> None:
        values = unit.net.units.history(unit.group, field)
        if (tick := TicksBySlot(unit.net, len(values))[slot]) is not None:
            values[tick, unit.number] = words.real(word)

    return ArrayField(lambda unit: unit.net.history_length, get, put)


def _gains(unit: UnitNode, kind: str) -> Floats:
    """Return the gains of a unit's group. Without ADAPTIVE_GAIN they are only stored."""
    net, group = unit.net, unit.net.group(unit.group)
    if Trait.ADAPTIVE_GAIN in group.traits:
        return np.asarray(net.state.weights.writable(gain_key(group.name), kind)[0])
    start = np.full(group.size, net.network.setting("gain", group) if kind == "weight" else 0, "f4")
    return np.asarray(net.stored.setdefault((group.name, group.size, kind), start))


def _rename(unit: UnitNode, name: str) -> None:
    net, group = unit.net, unit.net.group(unit.group)
    names = list(group.unit_names or map(group.address, range(group.size)))
    names[unit.number] = name
    net.name_units(group, names)


def _dt_scales(unit: UnitNode) -> Floats:
    group = unit.net.group(unit.group)
    return np.ones(group.size, np.float32) if group.unit_dt_scales is None else group.unit_dt_scales


def _set_dt_scale(unit: UnitNode, word: str) -> None:
    scales = _dt_scales(unit).copy()
    scales[unit.number] = words.finite(word)
    put_group(unit.net.state, replace(unit.net.group(unit.group), unit_dt_scales=scales))


def _outgoing_count(unit: UnitNode) -> int:
    network = unit.net.network
    outgoing = network.outgoing(network.group(unit.group))
    row = slice(unit.number, unit.number + 1), slice(None)
    return sum(int(network.present(p)[network.storage(p).within(row)].sum()) for p in outgoing)


UNIT: Fields[UnitNode] = {
    "name": ScalarField(lambda unit: unit.net.unit_name(Unit(unit.group, unit.number)), _rename),
    "num": ScalarField(lambda unit: unit.number),
    "group": ScalarField(lambda unit: GroupNode(unit.net, unit.group)),
    "input": _recorded_value(Field.INPUT, if_lesioned=None),
    "externalInput": _value(Field.EXTERNAL),
    "output": _value(Field.OUTPUT),
    "target": _value(Field.TARGET),
    "adjustedTarget": _entry(lambda unit: unit.net.units.adjusted_targets(unit.group)),
    "inputDeriv": _recorded_value(Field.INPUT_DERIVATIVE, if_lesioned=None),
    "outputDeriv": _recorded_value(Field.OUTPUT_DERIVATIVE, if_lesioned=0.0),
    "gain": _entry(lambda unit: _gains(unit, "weight")),
    "gainDeriv": _entry(lambda unit: _gains(unit, "gradient")),
    "dtScale": ScalarField(lambda unit: _dt_scales(unit).item(unit.number), _set_dt_scale),
    "inputHistory": _history(Field.INPUT),
    "outputHistory": _history(Field.OUTPUT),
    "targetHistory": _history(Field.TARGET),
    "outputDerivHistory": _history(Field.OUTPUT_DERIVATIVE),
    "numIncoming": ScalarField(lambda unit: unit.link_count),
    "numOutgoing": ScalarField(_outgoing_count),
    "numBlocks": ScalarField(lambda unit: len(unit.blocks)),
    "block": ArrayField(lambda unit: len(unit.blocks), lambda unit, i: unit.blocks[i]),
    "incoming": ArrayField(lambda unit: unit.link_count, UnitNode.link),
    "incoming2": ArrayField(
        lambda unit: unit.link_count, lambda unit, i: LinkStateNode(*unit.link(i))
    ),
}


def _link_value(kind: str) -> ScalarField[LinkNode]:
    def get(link: LinkNode) -> float:
        net, key, sender, receiver = link
        values, index = net.cached_by_structure(
            (key, kind), lambda: (net.state.weights.of(key, kind), net.network.storages[key].index)
        )
        return values.item(index(sender, receiver))

    def put(link: LinkNode, word: str) -> None:
        weights = link.net.state.weights
        index = weights.network.storages[link.key].index(link.sender, link.receiver)
        weights.writable(link.key, kind)[index] = words.finite(word)

    return ScalarField(get, None if kind == "gradient" else put)


def _derivative(link: LinkNode) -> object:
    """Return a link's derivative, or None if training has skipped it."""
    if not link.net.units.skipped_gradient(link.key):
        return GRADIENT.get(link)
    warn("The derivatives of frozen links were not found. They will be from the next run on.")
    return None


GRADIENT = _link_value("gradient")
LINK: Fields[LinkNode] = {"weight": _link_value("weight"), "deriv": ScalarField(_derivative)}
LINK_STATE: Fields[LinkNode] = {
    "lastWeightDelta": _link_value("change"),
    "lastValue": _link_value("rate"),
}


def _block_setting(block: BlockNode, parameter: Parameter) -> object:
    network = block.net.network
    projection = network.projection(block.key)
    assert projection is not None
    own = projection.link_settings.get(parameter.name, np.float32("nan"))
    storage = network.storage(projection)
    value = np.broadcast_to(own, storage.shape).item(
        storage.index(block.senders[0], block.receiver)
    )
    return projection.settings.get(parameter.name) if math.isnan(value) else value


def _set_block(block: BlockNode, values: dict[str, Any]) -> None:
    links = selection.links(
        block.net.network,
        into=[Unit(block.key.receiver, block.receiver)],
        out_of=[Unit(block.key.sender, sender) for sender in block.senders],
        type=block.key.type,
    )
    block.net.simulation.set(links, **values)


BLOCK: Fields[BlockNode] = {
    "numUnits": ScalarField(lambda block: len(block.senders)),
    "unit": ScalarField(lambda block: UnitNode(block.net, block.key.sender, block.senders[0])),
    **parameter_fields(Level.PROJECTION, _block_setting, _set_block),
}
