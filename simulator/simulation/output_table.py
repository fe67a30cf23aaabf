"""The table of a test with every output beside it, for the window and `pdpsim test --outputs`."""

import math
from collections.abc import Iterator

import numpy as np

from simulator.model.network import Group
from simulator.simulation.predictions import Prediction, prediction, rule_for
from simulator.simulation.simulation import Simulation

LEADING = {
    **{name: name for name in ("example", "name", "event", "ticks", "ended_by")},
    "passed": "correct",
}
"""The headings that come first, and the column of a test's table that each one shows."""


def output_rows(simulation: Simulation, on: str) -> Iterator[list[object]]:
    """Yield a header, then each event with the outputs and targets of its last tick."""
    groups = [group for group in simulation.network.groups if group.is_output]
    units = [unit for group in groups for unit in _unit_labels(group)]
    rest = simulation.test(on).columns()
    leading = [rest.pop(column) for column in LEADING.values()]
    predictions = [Prediction()] * len(leading[0])
    if encoding := simulation.encoding:
        by_column = simulation.test(on, rule=rule_for(encoding, simulation.network))
        predictions = [prediction(encoding, answers) for answers in by_column.answers()]
    headings = [*LEADING, *predictions[0], *units, *(f"target {unit}" for unit in units)]
    yield [*headings, *(f"tag:{name}" if name in headings else name for name in rest)]
    for trace in simulation.traces(on):
        recorded = [by_group[g.name] for by_group in (trace.output, trace.target) for g in groups]
        for event, row in zip(
            trace.events, simulation.examples(on).events_of(trace.example), strict=True
        ):
            values = [
                _cell(value) if event.ticks else None
                for by_tick in recorded
                for value in by_tick[event.last_tick if event.ticks else 0]
            ]
            first, last = ([_cell(each[row]) for each in part] for part in (leading, rest.values()))
            yield [*first, *predictions[row].values(), *values, *last]


def _cell(value: object) -> object:
    if isinstance(value, float | np.floating) and math.isnan(value):
        return None
    return int(value) if isinstance(value, bool | np.integer) else value


def _unit_labels(group: Group) -> list[str]:
    return [f"{group.name}:{unit}" for unit in group.unit_names or range(group.size)]
