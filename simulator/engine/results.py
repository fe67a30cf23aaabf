"""What training and testing report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from simulator.model.arrays import Floats, Integers, Mask
from simulator.model.words import count, figure


class Stop(StrEnum):
    """Why training stopped."""

    UPDATES = "updates"
    ERROR = "error"
    CRITERION = "criterion"
    VALIDATION = "validation"
    DIVERGED = "diverged"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Run:
    """One call of `train`, finished or under way."""

    on: str
    updates: int  # made by this call
    error: float  # the total over the last batch, before its update; NaN if none ran
    stopped_by: Stop | None  # None while it is under way
    total_updates: int = field(repr=False)  # since the last reset
    requested: int = field(repr=False)
    examples: int = field(repr=False)  # in a batch
    correct: int = field(repr=False)  # in the last batch
    good_batches: int = field(repr=False)  # in a row, at the end
    best_update: int | None = field(repr=False, default=None)  # by the validation error

    @property
    def explanation(self) -> str:
        """Why it stopped, in a sentence."""
        at = f"update {self.total_updates:,}"
        running = f" {self.good_batches:,} batches running" * (self.good_batches > 1)
        return {
            None: f"Training: {at}.",
            Stop.UPDATES: f"Stopped at {at}: made the {count(self.updates, 'update')} asked for.",
            Stop.ERROR: f"Stopped at {at}: the error was under its goal{running}.",
            Stop.CRITERION: f"Stopped at {at}: every example met criterion{running}.",
            Stop.VALIDATION: f"Stopped at {at}: the validation error had stopped falling. "
            f"The weights are back at their best, from update {self.best_update or 0:,}.",
            Stop.DIVERGED: f"The numbers overflowed after {at}; the last finite weights are kept. "
            "Try a lower learning rate.",
            Stop.INTERRUPTED: f"Paused at {at}.",
        }[self.stopped_by]


class Report(NamedTuple):
    """One update in more detail."""

    update: int
    error: float
    cost: float  # of the units' outputs
    weight_cost: float  # half the sum of the squared weights that can learn, after the update
    gradient_linearity: float  # the cosine between this descent and the last change; NaN if none


class Totals(NamedTuple):
    """Some examples that were presented."""

    examples: int
    ticks: int
    correct: int


@dataclass(frozen=True, eq=False, repr=False)
class Score:
    """One pass through a set, without learning. The arrays have an entry for each example."""

    on: str
    errors: Floats
    passed: Mask
    lengths: Integers  # in ticks
    group_errors: Mapping[str, Floats]
    unscored_units: int  # lesioned output units count towards neither error nor criterion
    is_judged: bool  # False if `correct` means nothing: no targets, or a Boltzmann machine
    judged: Mask  # an example with no target is neither right nor wrong

    @property
    def examples(self) -> int:
        return len(self.errors)

    @property
    def error(self) -> float:
        return float(self.errors.sum(dtype=float))

    @property
    def correct(self) -> int:
        return int(self.passed.sum())

    @property
    def ticks(self) -> int:
        return int(self.lengths.sum())

    @property
    def explanation(self) -> str:
        """The result in a sentence."""
        judged = int(self.judged.sum())
        if self.examples and not judged:
            return f"Ran '{self.on}'. Nothing is scored, as no example has a target."
        correct = f"{self.correct:,} of {judged:,} correct, " * self.is_judged
        sentence = f"Tested on '{self.on}': {correct}error {figure(self.error)}."
        if judged < self.examples:
            sentence += f" Not scored: {count(self.examples - judged, 'example')} with no target."
        if self.unscored_units:
            sentence += f" Not scored: {count(self.unscored_units, 'lesioned output unit')}."
        return sentence

    def __repr__(self) -> str:
        return (
            f"Score(on={self.on!r}, examples={self.examples}, correct={self.correct}, "
            f"error={self.error:.6g}, ticks={self.ticks})"
        )
