"""Giving points to the traces of a script's graphs. Only a window has a use for them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from simulator.lens import words
from simulator.lens.display import EVERY_REPORT, EVERY_UPDATE, USUAL_TRACE, Graph
from simulator.lens.errors import Ending
from simulator.model.errors import SimulatorError, warn
from simulator.simulation.simulation import Simulation

if TYPE_CHECKING:
    from simulator.lens.root import Root


def plot(root: "Root", simulation: Simulation, graphs: Iterable[Graph]) -> None:
    """A trace that fails must not end the training."""
    for trace in _own_traces(root, graphs):
        try:
            value = words.real(root.tcl.call("::pdp::value_of", trace))
        except Ending:
            raise
        except SimulatorError:
            warn(f"The graph of '{trace}' has no number to plot.")
        else:
            simulation.plot(trace, value)


def plotter(root: "Root", simulation: Simulation) -> Callable[[], None] | None:
    """What to do after each update, if anything."""
    is_needed = root.display.has_window and _own_traces(root, _due(root, is_reported=True))
    return partial(_after_update, root, simulation) if is_needed else None


def _after_update(root: "Root", simulation: Simulation) -> None:
    interval = simulation.network.setting("report_interval")
    made = simulation.progress.updates + 1  # A hook's count leaves out its own update.
    plot(root, simulation, _due(root, is_reported=bool(interval) and made % interval == 0))


def _due(root: "Root", is_reported: bool) -> list[Graph]:
    moments = (EVERY_UPDATE, EVERY_REPORT) if is_reported else (EVERY_UPDATE,)
    return [graph for graph in root.display.graphs.values() if graph.updates in moments]


def _own_traces(root: "Root", graphs: Iterable[Graph]) -> list[str]:
    """The window plots the error in any case."""
    traces = dict.fromkeys(trace for graph in graphs for trace in graph.traces.values())
    return [trace for trace in traces if trace != USUAL_TRACE and root.display.has_window]
