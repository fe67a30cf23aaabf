"""The record of one example: values by tick, and how each event went."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from simulator.model.arrays import Floats, Integers, Mask
from simulator.model.words import count

NO_EVENT = -1


class Ending(IntEnum):
    """Why an event ended."""

    SKIPPED = 0  # it never began
    CRITERION = 1  # the criterion was met before its time was up
    TIME = 2  # it lasted its max_time
    CUT_OFF = 3  # the network's time limit came first
    SETTLED = 4  # a Boltzmann machine stopped changing
    UNSETTLED = 5  # or was still changing when its time was up


class Miss(NamedTuple):
    """The unit that was farthest outside the criterion."""

    group: str
    unit: int
    output: float
    target: float
    tolerance: float
    rival: int | None = None  # where the largest output must be at the largest target, and is not
    names: tuple[str, ...] = ()  # of the group's units

    def __str__(self) -> str:
        if self.rival is not None:
            return f"{self._called(self.rival)} was the most active, not {self._called(self.unit)}"
        if math.isnan(self.target):  # its criterion is one that needs no targets
            return f"{self.group} had not come to an answer"
        if self.tolerance == 0:
            return "a criterion of 0 is never met"
        too_low = self.output < self.target
        bound = self.target - self.tolerance if too_low else self.target + self.tolerance
        # Enough digits that a near miss does not read as a tie.
        digits = next((n for n in (2, 3, 4) if round(self.output, n) != round(bound, n)), 2)
        return (
            f"{self._called(self.unit)} was {self.output:.{digits}f}, "
            f"needed {'over' if too_low else 'under'} {bound:.{digits}f}"
        )

    def _called(self, unit: int) -> str:
        name = self.names[unit] if self.names else ""
        return f"{self.group} “{name}”" if name else f"{self.group}:{unit}"


@dataclass(frozen=True)
class EventTrace:
    number: int
    first_tick: int  # for a skipped event, where it would have begun
    ticks: int  # how many ran
    min_ticks: int
    max_ticks: int
    grace_ticks: int
    ending: Ending
    passed: bool
    miss: Miss | None  # at its last tick

    @property
    def last_tick(self) -> int:
        return self.first_tick + self.ticks - 1

    @property
    def explanation(self) -> str:
        """Why it ended, in a sentence."""
        return self.explained_as(f"Event {self.number}")

    def explained_as(self, event: str) -> str:
        ticks = count(self.ticks, "tick")
        if self.ending is Ending.SKIPPED:
            return f"{event} was skipped."
        if self.ending is Ending.CUT_OFF:
            return f"{event} was cut off by the network's time limit after {ticks}."
        if self.ending is Ending.SETTLED:
            return f"{event} settled after {ticks}."
        if self.ending is Ending.UNSETTLED:
            return f"{event} ran its full {ticks}."
        if self.ending is Ending.CRITERION:
            return f"{event} met criterion after {ticks}."
        if self.passed and self.max_ticks == 1:
            return f"{event} met criterion."
        if self.passed:
            return f"{event} ran its full {ticks} and met criterion."
        outcome = "ran out of time" if self.min_ticks < self.max_ticks else "missed criterion"
        return f"{event} {outcome}: {self.miss or 'no group has a criterion'}."


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """Each mapping is by group name, and each of its arrays is ticks x units. NaN is no value.

    Tick 0 of a continuous network is the state before the first event.
    """

    on: str
    example: int
    name: str
    output: Mapping[str, Floats]
    input: Mapping[str, Floats]
    external: Mapping[str, Floats]
    target: Mapping[str, Floats]
    output_derivative: Mapping[str, Floats]  # empty unless the example was run as in training
    input_derivative: Mapping[str, Floats]
    tolerance: Mapping[str, float]  # for the groups that have a criterion
    event: Integers  # by tick; NO_EVENT on tick 0 of a continuous network
    met: Mask  # by tick: whether the network met criterion
    events: tuple[EventTrace, ...]  # all of the example's, reached or not
    error: float
    correct: bool
    is_judged: bool  # as for a `Score`

    @property
    def ticks(self) -> int:
        return len(self.event)

    @property
    def explanation(self) -> str:
        """How the example went, event by event."""
        if len(self.events) == 1:  # A student may not have met events yet.
            is_correct = self.is_judged and self.correct
            return self.events[0].explained_as("Correct: it" if is_correct else "The example")
        return " ".join(event.explanation for event in self.events)

    def __repr__(self) -> str:
        return (
            f"Trace(on={self.on!r}, example={self.example}, ticks={self.ticks}, "
            f"error={self.error:.6g}, correct={self.correct})"
        )
