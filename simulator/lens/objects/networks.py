"""The fields of the root, of a network and of a group."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from simulator.engine.plans.unit_state import UNATTRIBUTED
from simulator.lens import words
from simulator.lens.hooks import PROCS
from simulator.lens.net import Net
from simulator.lens.objects.fields import (
    ArrayField,
    Fields,
    Missing,
    RootField,
    ScalarField,
    parameter_fields,
    stored_fields,
)
from simulator.lens.objects.graphs import numbered
from simulator.lens.objects.histories import TicksBySlot
from simulator.lens.objects.nodes import ExampleNode, GroupNode, UnitNode
from simulator.lens.root import Root
from simulator.model.errors import SimulatorError
from simulator.model.network import Field, Group, Trait
from simulator.model.parameters import Level, Parameter
from simulator.simulation.commands.building import put_group

TYPE_BITS = {
    Trait.BIAS: 0,
    Trait.INPUT: 1,
    Trait.OUTPUT: 2,
    Trait.ELMAN: 3,
    Trait.USE_INPUT_HIST: 20,
    Trait.USE_OUTPUT_HIST: 21,
    Trait.USE_TARGET_HIST: 22,
    Trait.USE_OUT_DERIV_HIST: 23,
    Trait.BIASED: 24,
    Trait.RESET_ON_EXAMPLE: 25,
    Trait.WRITE_OUTPUTS: 29,
    Trait.FROZEN: 31,
}
LESIONED_BIT = 30
MAX_UPDATES = 10**15

ROOT: Fields[Root] = {
    "numNetworks": ScalarField(lambda root: len(root.nets)),
    "net": ArrayField(lambda root: len(root.nets), lambda root, i: root.nets[i]),
    "numExampleSets": ScalarField(lambda root: len(root.env.sets)),
    "set": ArrayField(lambda root: len(root.env.sets), lambda root, i: root.env.sets[i]),
    "numGraphs": ScalarField(lambda root: len(root.env.display.graphs)),
    "graph": numbered(lambda root: root.env.display.graphs),
    "root": ScalarField(lambda root: root),
}


def _network_setting(net: Net, parameter: Parameter) -> object:
    if parameter.name == "dt":
        return net.dt
    if parameter.name == "gain" and (annealed := net.units.annealed_gain) is not None:
        return annealed
    return net.setting(parameter.name)


def _proc(field: str) -> ScalarField[Net]:
    def put(net: Net, script: str) -> None:
        net.hooks.procs.pop(field, None)
        if script.strip():
            net.hooks.procs[field] = script
        net.script.install()

    return ScalarField(lambda net: net.hooks.procs.get(field, ""), put)


def _total(net: Net, kind: str, group: str | None = None, word: str | None = None) -> float:
    """Read or write an error or a cost. A group's and the network's are written independently."""
    units = net.units
    total, parts = (units.error, units.errors) if kind == "error" else (units.cost, units.costs)
    if word is not None:
        change = words.real(word) - total(group)
        parts[UNATTRIBUTED] += change if group is None else -change
        if group is not None:
            parts[group] += change
    return float(total(group))


def _net_total(kind: str) -> ScalarField[Net]:
    return ScalarField(
        lambda net: _total(net, kind), lambda net, word: _total(net, kind, None, word)
    )


def _group_total(kind: str) -> ScalarField[GroupNode]:
    return ScalarField(
        lambda g: _total(g.net, kind, g.name), lambda g, w: _total(g.net, kind, g.name, w)
    )


def _statistic(name: str) -> ScalarField[Net]:
    def put(net: Net, word: str) -> None:
        change: dict[str, Any] = {name: words.real(word)}
        net.state.last_report = net.state.last_report._replace(**change)

    return ScalarField(lambda net: getattr(net.state.last_report, name), put)


def _set_updates(net: Net, word: str) -> None:
    if (updates := words.integer(word)) > MAX_UPDATES:
        raise SimulatorError(f"It can be at most {MAX_UPDATES:,}.")
    net.state.set_update_count(max(updates, 0))


def _set_correct(net: Net, word: str) -> None:
    net.state.passed_in_batch = words.integer(word)


def _units(has_role: Callable[[Group], bool]) -> ArrayField[Net]:
    def members(net: Net) -> list[UnitNode]:
        return net.cached_by_structure(
            has_role,
            lambda: [UnitNode(net, *u) for u in net.units_of(filter(has_role, net.groups))],
        )

    return ArrayField(lambda net: len(members(net)), lambda net, i: members(net)[i])


def _current_example(net: Net) -> object:
    ran = net.units.examples
    examples = net.env.find_set(None if ran is None else ran.name)
    if examples is None or (number := net.units.example) >= len(examples.in_use):
        return Missing
    return ExampleNode(examples, number)


def _event_history(net: Net, _group: str) -> tuple[list[int], TicksBySlot]:
    events = net.units.events.tolist()
    return events, TicksBySlot(net, len(events))


def _event_at(net: Net, slot: int) -> int | None:
    events, ticks = net.cached_between_commands(_event_history, "")
    tick = ticks[slot]
    if net.units.ticks and not events:  # Training has not kept them.
        return None
    return 0 if tick is None else events[tick]


INPUTS, OUTPUTS = _units(lambda group: group.is_input), _units(lambda group: group.is_output)

NETWORK: Fields[Net] = {
    "name": RootField(lambda root: ScalarField(lambda net: net.name, root.rename_net)),
    "num": RootField(lambda root: ScalarField(root.nets.index)),
    "root": RootField(lambda root: ScalarField(lambda _: root)),
    "numGroups": ScalarField(lambda net: len(net.groups)),
    "group": ArrayField(
        lambda net: len(net.groups), lambda net, i: GroupNode(net, net.groups[i].name)
    ),
    "numUnits": ScalarField(lambda net: sum(group.size for group in net.groups)),
    "numInputs": ScalarField(INPUTS.length),
    "input": INPUTS,
    "numOutputs": ScalarField(OUTPUTS.length),
    "output": OUTPUTS,
    "numLinks": ScalarField(lambda net: net.network.link_count),
    "trainingSet": ScalarField(lambda net: net.training_set or Missing),
    "testingSet": ScalarField(lambda net: net.testing_set or Missing),
    "currentExample": ScalarField(_current_example),
    "maxTicks": ScalarField(lambda net: net.max_ticks),
    "historyLength": ScalarField(lambda net: net.history_length),
    "exampleHistoryStart": ScalarField(lambda net: 0),
    "ticksOnExample": ScalarField(lambda net: net.units.ticks),
    "currentTick": ScalarField(lambda net: net.units.tick),
    "eventHistory": ArrayField(lambda net: net.history_length, _event_at),
    "totalUpdates": ScalarField(lambda net: net.state.progress.updates, _set_updates),
    "error": _net_total("error"),
    "outputCost": _net_total("cost"),
    "weightCost": _statistic("weight_cost"),
    "gradientLinearity": _statistic("gradient_linearity"),
    "numExamplesCorrect": ScalarField(lambda net: net.state.passed_in_batch, _set_correct),
    **parameter_fields(Level.NETWORK, _network_setting, lambda net, v: net.simulation.set(**v)),
    **stored_fields(
        lambda net, name: (net, name),
        autoPlot=True,
        plotCols=10,
        plotRows=0,
        unitCellSize=14,
        unitCellSpacing=2,
        linkCellSize=8,
        linkCellSpacing=0,
        sigUSR1Proc="",
        sigUSR2Proc="",
    ),
    **{field: _proc(field) for field in PROCS},
    "outputFileName": ScalarField(lambda net: net.hooks.output_name),
    "binaryOutputFile": ScalarField(lambda net: net.hooks.output_is_binary),
}


def _rename_group(node: GroupNode, name: str) -> str:
    """Rename a group. Its units keep their names, and its links their types."""
    net, group = node.net, node.group
    if name != group.name:
        unit_names = tuple(map(net.unit_name, net.units_of([group])))
        net.simulation.rename_group(group.name, name, keep_types=True)
        put_group(net.state, replace(net.group(name), unit_names=unit_names))
        if group.name in net.names_criterion:
            net.names_criterion[name] = net.names_criterion.pop(group.name)
        earlier = [old for old, present in net.former_names.items() if present == group.name]
        net.former_names |= dict.fromkeys([*earlier, group.name], name)
    return name


def _type_mask(node: GroupNode) -> str:
    bits = [bit for trait, bit in TYPE_BITS.items() if trait in node.group.traits]
    if node.group.lesioned is not None:
        bits.append(LESIONED_BIT)
    mask = sum(1 << bit for bit in bits)
    return hex(mask) if mask else "0"


def _group_setting(node: GroupNode, parameter: Parameter) -> object:
    inherits = Level.NETWORK in parameter.levels
    return node.group.settings.get(parameter.name, None if inherits else parameter.default)


def _link_count(node: GroupNode, end: str) -> int:
    network = node.net.network
    joined = (p for p in network.projections if getattr(p, end) == node.name)
    return sum(map(network.count_links, joined))


def _values(field: Field) -> ArrayField[GroupNode]:
    def put(node: GroupNode, unit: int, word: str) -> None:
        node.net.units.values(node.name, field)[unit] = words.real(word)

    def get(node: GroupNode, unit: int) -> float:
        return node.net.units.values(node.name, field).item(unit)

    return ArrayField(lambda node: node.group.size, get, put)


GROUP: Fields[GroupNode] = {
    "name": ScalarField(lambda node: node.name, _rename_group),
    "num": ScalarField(lambda node: node.net.group_number(node.name)),
    "type": ScalarField(_type_mask),
    "net": ScalarField(lambda node: node.net),
    "numUnits": ScalarField(lambda node: node.group.size),
    "unit": ArrayField(lambda node: node.group.size, lambda node, i: UnitNode(*node, i)),
    "output": _values(Field.OUTPUT),
    "outputDeriv": _values(Field.OUTPUT_DERIVATIVE),
    "numIncoming": ScalarField(lambda node: _link_count(node, "receiver")),
    "numOutgoing": ScalarField(lambda node: _link_count(node, "sender")),
    "error": _group_total("error"),
    "outputCost": _group_total("cost"),
    **parameter_fields(Level.GROUP, _group_setting, lambda g, v: g.net.simulation.set(g.name, **v)),
    **stored_fields(lambda g, name: (g.net, (g.name, name)), showIncoming=True, showOutgoing=True),
}
