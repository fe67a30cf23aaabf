"""The plan that gathers one group's values from every example of a set."""

from typing import Annotated

import numpy as np

from simulator.compiling.op import op
from simulator.compiling.operands import Axes, Rows
from simulator.compiling.vector import Vector, View
from simulator.engine.events.binding import Binding
from simulator.engine.events.timings import ENDLESS
from simulator.engine.plans.recording import opening_values
from simulator.engine.plans.scoring import ScoringPlan
from simulator.engine.runtime.buffers import aligned
from simulator.engine.runtime.records import Clocks, Status
from simulator.engine.runtime.weights import Weights
from simulator.model.arrays import Floats
from simulator.model.memory import require_memory
from simulator.model.network import Field

COLLECTED = (Field.OUTPUT, Field.INPUT, Field.EXTERNAL, Field.TARGET)


@op
def collect(
    values: Annotated[View[Vector], Axes("ticks and rows", "units")],
    opening: Rows,
    wanted: Annotated[View[int], Axes("one")],
    clocks: Clocks,
    status: Status,
    result: Annotated[View[Vector], Axes("examples", "units")],
) -> None:
    """`wanted` counts the ticks that compute, so a continuous network's tick 0 is -1."""
    for row in range(status.rows_in_use):
        clock = clocks[row]
        tick = min(wanted[0], clock.ticks - 1)
        for v in range(result.width):
            value = opening[row, v] if tick < 0 else values[tick * len(clocks) + row, v]
            result[clock.example, v] = value


class CollectingPlan(ScoringPlan):
    recording = True

    def __init__(self, weights: Weights, binding: Binding, group: str, field: Field) -> None:
        self.wanted, self._tick = (group, field), np.zeros(1, np.int64)
        super().__init__(weights, binding)

    def extend(self) -> None:
        super().extend()
        group, field = self.wanted
        layer, examples = self.circuit.layers[group], len(self.binding.examples)
        require_memory(
            f"The values of '{group}' for {examples:,} examples", 8 * examples * layer.group.size
        )
        self._size, self._result = layer.group.size, aligned(examples, layer.group.size)
        values = layer.history(field).reshape(-1, self._result.shape[1])
        operands = values, opening_values(layer, field), self._tick, self.clocks, self.status
        self.steps["finish"].add(collect, *operands, self._result)

    def collect(self, seed: int, tick: int | None) -> Floats:
        self._tick[0] = ENDLESS if tick is None else min(tick, ENDLESS) - self.opening_ticks
        self.get_ready(seed)
        self.enter()
        return self._result[:, : self._size].copy()
