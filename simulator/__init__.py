"""PDP Simulator: neural networks in the style of Lens and the PDP books."""

from simulator.engine.results import Run, Score
from simulator.engine.trace import Trace
from simulator.model.errors import SimulatorError, SimulatorWarning
from simulator.model.history import History
from simulator.simulation.loading import load
from simulator.simulation.simulation import Simulation

__all__ = [
    "History",
    "Run",
    "Score",
    "Simulation",
    "SimulatorError",
    "SimulatorWarning",
    "Trace",
    "load",
]
