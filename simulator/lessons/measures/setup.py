"""How the simulation is set up. These run nothing, which suits `done_when`."""

from simulator.lessons.measures import Reading, measure
from simulator.model import sites
from simulator.simulation.simulation import Simulation


@measure
def setting(simulation: Simulation, name: str, where: str | None = None) -> Reading:
    """The value of a parameter, or `'absent'`."""
    value: Reading | None = simulation.get(name, where)
    return "absent" if value is None else value


@measure
def training_set(simulation: Simulation) -> str:
    """The name of the set being trained."""
    return simulation.examples().name


@measure
def examples(simulation: Simulation, on: str | None = None) -> int:
    """How many examples a set has; by default, the one being trained."""
    return len(simulation.examples(on))


@measure
def units(simulation: Simulation, group: str) -> int:
    """How many units a group has, or 0 if there is no such group."""
    network = simulation.network
    return network.group(group).size if network.has_group(group) else 0


@measure
def links(simulation: Simulation, what: str | None = None) -> int:
    """How many links there are at an address, or in all."""
    return sum(int(found.chosen.sum()) for found in sites.links_at(simulation.network, what))


@measure
def lesioned(simulation: Simulation, what: str | None = None) -> int:
    """How many of those links are silenced by a lesion."""
    network = simulation.network
    return sum(
        int((found.chosen & network.silenced(found.projection)).sum())
        for found in sites.links_at(network, what)
    )


@measure
def has_kept(simulation: Simulation, name: str) -> bool:
    """Whether a study, or a copy of the weights, is kept under this name."""
    return name in simulation.studies or name in simulation.kept_weights
