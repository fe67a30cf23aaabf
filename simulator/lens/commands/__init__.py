"""Every command, by name. A `Command` in one of these modules is one."""

from types import ModuleType

from simulator.lens.command import Command
from simulator.lens.commands import (
    connections,
    damage,
    disconnections,
    example_sets,
    fields,
    graphs,
    groups,
    helping,
    internal,
    networks,
    refused,
    restricted,
    shell,
    testing,
    training,
    unit_values,
    views,
    weights,
)


def _declared_in(*modules: ModuleType) -> dict[str, Command]:
    members = (member for module in modules for member in vars(module).values())
    return {member.name: member for member in members if isinstance(member, Command)}


_FAMILIES = _declared_in(
    *(networks, groups, connections, disconnections, weights, damage, example_sets),
    *(training, testing, unit_values, fields, shell, views, graphs),
)
COMMANDS = _FAMILIES | helping.commands(_FAMILIES | refused.COMMANDS) | refused.COMMANDS
RESTRICTED = _declared_in(restricted)  # in place of those of Tcl's that a safe interpreter hides
INTERNAL = _declared_in(internal)  # for the prelude alone
