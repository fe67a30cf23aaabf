"""A set's inputs and targets as a picture, which shows its encoding at a glance."""

from functools import partial

import numpy as np

from simulator.app.analyse.charts.matrix import Matrix
from simulator.app.analyse.drawing import Drawing
from simulator.model.errors import SimulatorError
from simulator.model.event_values import Units
from simulator.model.examples import ExampleSet
from simulator.model.snapshot import Snapshot

MOST_EVENTS = 14


def of_examples(snapshot: Snapshot, examples: ExampleSet) -> Drawing:
    inputs, targets = (Units.of(snapshot.network, side) for side in ("inputs", "targets"))
    if not (events := range(min(len(examples.events), MOST_EVENTS))):
        raise SimulatorError(f"Set '{examples.name}' has no examples to show.")
    rows = [[*inputs.read(examples, e)[0], np.nan, *targets.read(examples, e)[0]] for e in events]
    some = f"the first {len(events)} events of " * (len(events) < len(examples.events))
    chart = partial(
        Matrix,
        title=f"The inputs (left) and targets (right) of {some}'{examples.name}'.",
        values=np.array(rows, float),
        rows=[_event_name(examples, event) for event in events],
        columns=[*_unit_names(inputs), "", *_unit_names(targets)],
    )
    return Drawing("Examples", chart)


def _event_name(examples: ExampleSet, event: int) -> str:
    example = int(np.searchsorted(examples.event_starts, event, "right")) - 1
    own = examples.events_of(example)
    return examples.label(example) + f", event {own.index(event)}" * (len(own) > 1)


def _unit_names(units: Units) -> list[str]:
    return [str(name) for group in units.groups for name in group.unit_names or range(group.size)]
