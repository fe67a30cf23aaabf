"""The plan that tests."""

from typing import Annotated

import numpy as np

from simulator.engine.binding import Binding
from simulator.engine.op import op
from simulator.engine.operands import Axes, Float32, Int32, Record
from simulator.engine.plan import Plan
from simulator.engine.records import Clocks, Status
from simulator.engine.results import Score
from simulator.engine.vector import View
from simulator.engine.weights import Weights


class Outcome(Record):
    ticks: Int32
    correct: Int32


@op
def note_outcomes(
    clocks: Clocks,
    errors: Annotated[View[float], Axes("groups", "rows")],
    outcomes: Annotated[View[Outcome], Axes("examples")],
    example_errors: Annotated[View[Float32], Axes("groups", "examples")],
    status: Status,
) -> None:
    for row in range(status.rows_in_use):
        clock = clocks[row]
        outcome = outcomes[clock.example]
        outcome.ticks, outcome.correct = clock.ticks, clock.correct
        for group in range(errors.rows):
            example_errors[group, clock.example] = errors[group, row]
            errors[group, row] = 0.0


class ScoringPlan(Plan):
    def __init__(self, weights: Weights, binding: Binding) -> None:
        size = len(binding.examples)
        super().__init__(weights, binding, size)
        self._outcomes = Outcome.array(size)
        self._example_errors = np.zeros((len(self.scored), size), np.float32)
        self.steps["finish"].add(
            note_outcomes,
            self.clocks,
            self.errors,
            self._outcomes,
            self._example_errors,
            self.status,
        )

    def score(self) -> Score:
        self.status["drawn"] = 0
        self.run()
        outputs = [group for group in self.network.groups if group.is_output]
        return Score(
            self.examples.name,
            self._example_errors.sum(axis=0),
            self._outcomes["correct"].astype(bool),
            self._outcomes["ticks"].astype(np.int64) + self.opening_ticks,
            dict(zip(self.scored, self._example_errors.copy(), strict=True)),
            unscored_units=sum(int((~group.healthy).sum()) for group in outputs),
        )
