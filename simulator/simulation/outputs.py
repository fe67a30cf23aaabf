"""The table of a set's outputs, for the window and `pdpsim test --outputs`."""

from collections.abc import Iterator

import numpy as np

from simulator.engine.trace import Trace
from simulator.model.network import Group
from simulator.simulation.own_tables import Prediction, prediction
from simulator.simulation.simulation import Simulation

EVENT_COLUMNS = ("example", "name", "event", "ticks", "ended_by", "passed")


def output_rows(simulation: Simulation, on: str) -> Iterator[list[object]]:
    """A header, then each event of each example with the outputs and targets at its last tick."""
    groups = [group for group in simulation.network.groups if group.is_output]
    units = [unit for group in groups for unit in _unit_labels(group)]

    def decoded(trace: Trace) -> Prediction:
        encoding = simulation.encoding
        return prediction(encoding, simulation.network, trace) if encoding else {}

    answers = decoded(simulation.trace(on))
    yield [*EVENT_COLUMNS, *answers, *units, *(f"target {unit}" for unit in units)]
    for trace in simulation.traces(on):
        recorded = [by_group[g.name] for by_group in (trace.output, trace.target) for g in groups]
        for event in trace.events:
            ending = event.ending.name.lower()
            passed = int(event.passed) if trace.is_judged else None
            row = [trace.example, trace.name, event.number, event.ticks, ending, passed]
            values = [
                value if event.ticks and not np.isnan(value) else None
                for by_tick in recorded
                for value in by_tick[event.last_tick if event.ticks else 0]
            ]
            yield [*row, *decoded(trace).values(), *values]


def _unit_labels(group: Group) -> list[str]:
    return [f"{group.name}:{unit}" for unit in group.unit_names or range(group.size)]
