"""How well particular targets are foreseen, over all the events of a set."""

from simulator.lessons.measures import measure
from simulator.model import sites
from simulator.model.errors import SimulatorError
from simulator.simulation.simulation import Simulation
from simulator.studies.answers import answers


@measure
def output_when_wanted(simulation: Simulation, what: str, on: str | None = None) -> float:
    """The mean output of some units at the ends of the events in which their target is over 0.5."""
    found, name = sites.find_units(simulation.network, what), simulation.tested(on).name
    output, target = answers(simulation, name, {found.group.name}).of(found)
    if not (wanted := target > 0.5).any():
        raise SimulatorError(f"No event of '{name}' wants {what} to be on.")
    return float(output[wanted].mean())
