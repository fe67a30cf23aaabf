"""What a network answers at the end of each event, and what it should have."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from simulator.engine.trace import Ending
from simulator.model.arrays import Floats, Integers, Mask
from simulator.model.network import Field
from simulator.model.sites import Units
from simulator.simulation.simulation import Simulation
from simulator.studies.sources import copy_of


@dataclass(frozen=True, eq=False)
class Answers:
    """By group, events x units. A target of NaN asks for nothing."""

    output: Mapping[str, Floats]
    target: Mapping[str, Floats]
    finished: Mask  # by event; the network's time limit may come first
    event_starts: Integers

    def of(self, block: Units) -> tuple[Floats, Floats]:
        """The outputs and the targets of some units."""
        name = block.group.name
        return self.output[name][:, block.chosen], self.target[name][:, block.chosen]

    def by_example(self, right: Mask) -> Mask:
        """An example is right if all its events are."""
        return np.logical_and.reduceat(right & self.finished, self.event_starts[:-1])


def answers(simulation: Simulation, on: str, groups: set[str]) -> Answers:
    """Every event is run, even after a miss, and a lesioned unit keeps its target."""
    given = _answers(simulation, on, groups)
    if all(simulation.network.group(name).lesioned is None for name in groups):
        return given
    healed = copy_of(simulation)
    healed.heal()
    targets = _answers(healed, on, groups).target
    return Answers(given.output, targets, given.finished, given.event_starts)


def _answers(simulation: Simulation, on: str, groups: set[str]) -> Answers:
    examples = simulation.examples(on)
    starts, finished = examples.event_starts, np.ones(len(examples.events), bool)
    if len(examples.events) == len(examples):  # then one lock-step pass gives them all
        output, target = (
            {name: simulation.outputs(name, on, field=field) for name in groups}
            for field in (Field.OUTPUT, Field.TARGET)
        )
        return Answers(output, target, finished, starts)

    if simulation.get("group_crit_required"):
        simulation = copy_of(simulation)
        simulation.set(group_crit_required=False)
    shapes = {name: (len(finished), simulation.network.group(name).size) for name in groups}
    output, target = (
        {name: np.full(shape, np.nan, np.float32) for name, shape in shapes.items()}
        for _ in range(2)
    )
    for trace in simulation.traces(on):
        for row, event in enumerate(trace.events, start=starts[trace.example]):
            finished[row] = event.ending not in (Ending.SKIPPED, Ending.CUT_OFF)
            for name in groups if event.ticks else ():
                output[name][row] = trace.output[name][event.last_tick]
                target[name][row] = trace.target[name][event.last_tick]
    return Answers(output, target, finished, starts)
