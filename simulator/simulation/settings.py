"""Setting and reading parameters at each level."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from simulator.model import sites
from simulator.model.errors import SimulatorError, unknown
from simulator.model.examples import ExampleSet
from simulator.model.network import Group, Network, Projection
from simulator.model.parameters import Level, Parameter, changed, parameter

Sets = Mapping[str, ExampleSet]


def apply(
    network: Network,
    sets: Sets,
    training_set: str | None,
    where: str | None,
    values: Mapping[str, object],
) -> tuple[Network, Sets]:
    for name, value in values.items():
        change = {name: value}
        match _owner(network, sets, training_set, where, parameter(name)):
            case ExampleSet() as examples:
                settings = changed(examples.settings, change, Level.SET)
                sets = {**sets, examples.name: replace(examples, settings=settings)}
            case Projection() as projection:
                settings = changed(projection.settings, change, Level.PROJECTION)
                network = network.with_projection(replace(projection, settings=settings))
            case Group() as group:
                settings = changed(group.settings, change, Level.GROUP)
                network = network.with_group(replace(group, settings=settings))
            case None:
                network = replace(
                    network, settings=changed(network.settings, change, Level.NETWORK)
                )
    return network, sets


def look_up(
    network: Network, sets: Sets, training_set: str | None, where: str | None, name: str
) -> Any:
    declared = parameter(name)
    owner = _owner(network, sets, training_set, where, declared)
    if isinstance(owner, ExampleSet):
        return owner.setting(declared.name)
    return network.setting(declared.name, owner)


def _owner(
    network: Network, sets: Sets, training_set: str | None, where: str | None, declared: Parameter
) -> ExampleSet | Group | Projection | None:
    """Whose parameter is meant. None is the network itself."""
    if declared.levels is Level.SET:
        name = where or training_set
        if name is None:
            raise SimulatorError(
                f"{declared.name} belongs to an example set, and there is none yet."
            )
        if name not in sets:
            raise unknown("example set", name, sets)
        return sets[name]
    if where is None:
        return None
    return (
        sites.find_projection(network, where) if sites.names_links(where) else network.group(where)
    )
