"""Graphs. In a window, their traces become curves that the plot offers."""

from collections.abc import Mapping

from simulator.lens import words
from simulator.lens.command import display_command, used_as
from simulator.lens.display import EVERY_REPORT, EVERY_UPDATE, USUAL_TRACE, Graph, ViewKind
from simulator.lens.graphing import plot
from simulator.lens.root import Root
from simulator.lens.tcl import InCaller
from simulator.model.errors import SimulatorError, warn

MOMENTS = ["NEVER", "TICKS", "EVENTS", "EXAMPLES", EVERY_UPDATE, EVERY_REPORT]
MOMENTS += ["TRAINING_AND_TESTING", "USER_SIGNALS"]
GRAPH_ACTIONS = ("create", "list", "delete", "refresh", "update", "store", "clear", "hide", "show")
TRACE_ACTIONS = ("create", "list", "delete", "store", "clear")
TCL_TRACE_ACTIONS = ("add", "remove", "info", "variable", "vdelete", "vinfo")


def _free_number(taken: Mapping[int, object]) -> int:
    return next(number for number in range(len(taken) + 1) if number not in taken)


def _numbers(root: Root, word: str, taken: Mapping[int, object]) -> list[int]:
    numbers = list(taken if word == "*" else map(words.integer, root.tcl.split(word)))
    for number in set(numbers) - set(taken):
        raise SimulatorError(f"There is no graph or trace {number}.")
    return numbers


def _new_graph(root: Root, graph: Graph) -> int:
    root.display.graphs[number := _free_number(root.display.graphs)] = graph
    root.display.show(ViewKind.GRAPH, number=number)
    return number


@display_command
def graph_object(root: Root, paths: str = USUAL_TRACE, *, updates: str = EVERY_REPORT) -> int:
    """Open a graph with a trace for each path or command. Returns its number."""
    numbered = {str(number): moment for number, moment in enumerate(MOMENTS)}
    moment = numbered.get(updates) or words.type_name("moment", updates, MOMENTS)
    return _new_graph(root, Graph(moment, dict(enumerate(root.tcl.split(paths)))))


@used_as("create | list | delete|refresh|update|store|clear|hide|show graphs")
@display_command
def graph(root: Root, action: str = "create", graphs: str = "") -> object:
    """Make, list or act on graphs."""
    match words.type_name("graph action", action, GRAPH_ACTIONS):
        case "create":
            return _new_graph(root, Graph())
        case "list":
            return sorted(root.display.graphs)
        case meant:
            for number in _numbers(root, graphs, root.display.graphs):
                if meant == "delete":
                    root.display.graphs.pop(number, None)
                elif meant == "update":
                    plot(root, root.net.simulation, [root.display.graphs[number]])
    return None


@used_as("create graph [path] | list graph | delete|store|clear graph traces")
@display_command
def trace(root: Root, action: str, *given: str) -> object:
    """Make, list or act on a graph's traces. With add, remove or info, this is Tcl's own."""
    if action in TCL_TRACE_ACTIONS:
        return InCaller(("::pdp::tcl_trace", action, *given))
    owners = _numbers(root, given[0], root.display.graphs) if given else []
    if not owners:
        raise trace.misuse("the graph is missing")
    traces, subject = root.display.graphs[owners[0]].traces, " ".join(given[1:])
    match words.type_name("trace action", action, TRACE_ACTIONS):
        case "create":
            traces[number := _free_number(traces)] = subject or USUAL_TRACE
            return number
        case "list":
            return sorted(traces)
        case "delete":
            for number in _numbers(root, subject, traces):
                traces.pop(number, None)
    return None


@display_command
def export_graph(
    root: Root, graph: str, file: str, *, labels: bool = False, gnuplot: bool = False
) -> None:
    """Writes nothing. Export the window's plot, or write the values in a postUpdateProc."""
    warn(f"{file} was not written: export the window's plot, or write values in a postUpdateProc.")
