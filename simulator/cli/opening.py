"""Loading a command's SOURCE."""

from pathlib import Path

from simulator import sources
from simulator.cli import terminal
from simulator.formats.tables import is_table
from simulator.model.errors import SimulatorError
from simulator.simulation.simulation import Simulation


def load(source: str, trust: bool) -> Simulation:
    if is_table(Path(source)):
        raise SimulatorError(f"{source} is a table. First make a network of it with `pdpsim new`.")
    return sources.load(source, trust=trust, output=terminal.pass_on)
