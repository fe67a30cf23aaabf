"""The plan that tests."""

from typing import Annotated

import numpy as np

from simulator.compiling.op import op
from simulator.compiling.operands import Axes, Float32, Int32, Record
from simulator.compiling.vector import View
from simulator.engine.events.binding import Binding
from simulator.engine.plans.plan import Plan, new_context
from simulator.engine.plans.sizing import own_workspace
from simulator.engine.results import Score
from simulator.engine.runtime.randomness import stream_seed
from simulator.engine.runtime.records import Clocks, GroupErrors, Status
from simulator.engine.runtime.weights import Weights


class Outcome(Record):
    ticks: Int32
    correct: Int32


@op
def note_outcomes(
    clocks: Clocks,
    errors: GroupErrors,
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


@op
def rewind(status: Status) -> None:
    status.drawn = status.shown = 0


class ScoringPlan(Plan):
    """It has its own cursor, random stream and unit state, so testing never disturbs training."""

    recording = False

    def __init__(self, weights: Weights, binding: Binding) -> None:
        space = own_workspace(weights.network, binding, len(binding.examples))
        super().__init__(
            new_context(weights, space, recording=self.recording, private=True), binding
        )

    def extend(self) -> None:
        size = self.program.batch_size = len(self.binding.examples)
        self._outcomes = Outcome.array(size)
        self.example_errors = np.zeros((len(self.errors.groups), size), np.float32)
        self.steps["begin"].add(rewind, self.status)
        self.steps["finish"].add(
            note_outcomes,
            self.clocks,
            self.errors.array,
            self._outcomes,
            self.example_errors,
            self.status,
        )

    def get_ready(self, seed: int) -> None:
        self.status.seed = stream_seed(seed, "test", self.binding.examples.name)
        self.link()

    def score(self, seed: int) -> Score:
        self.get_ready(seed)
        self.enter()
        outputs = [group for group in self.network.groups if group.is_output]
        judged = self.judged_examples
        return Score(
            self.binding.examples.name,
            self.example_errors.sum(axis=0),
            self._outcomes["correct"].astype(bool) & judged,
            self._outcomes["ticks"].astype(np.int64) + self.opening_ticks,
            dict(zip(self.errors.groups, self.example_errors.copy(), strict=True)),
            unscored_units=sum(int((~group.healthy).sum()) for group in outputs),
            is_judged=self.is_judged and bool(judged.any()),
            judged=judged,
        )
