"""Running the selected example and set for the views, without holding training back."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from simulator.engine.results import Score
from simulator.engine.trace import Trace
from simulator.model.errors import SimulatorError
from simulator.simulation.simulation import Simulation

FRAMES_A_SECOND = 30
SHARE_OF_TIME = 0.03  # that each kind of watching may take from training


@dataclass(frozen=True)
class Interest:
    """What the views want to see."""

    on: str | None = None
    example: int = 0
    scored: bool = False
    compiling: bool = True  # another process may be making kernels, which are worth waiting for


class Pace:
    """Spaces out a repeated task: the longer it takes, the more rarely it is due."""

    def __init__(self) -> None:
        self._next = 0.0

    @property
    def due(self) -> bool:
        return time.perf_counter() >= self._next

    @contextmanager
    def timed(self) -> Iterator[None]:
        start = time.perf_counter()
        yield
        spent = time.perf_counter() - start
        self._next = start + max(1 / FRAMES_A_SECOND, spent / SHARE_OF_TIME)


class Observer:
    """Keeps the latest trace and score, and makes each again only when it is out of date."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self.interest = Interest()
        self.trace: Trace | None = None
        self.score: Score | None = None
        self.obstacle = ""
        self.missing_kernels: tuple[str, ...] | None = None
        self._trace_is_fresh = self._score_is_fresh = False

    @property
    def can_run(self) -> bool:
        return self.missing_kernels == () and not self.obstacle

    @property
    def owes_score(self) -> bool:
        return self.interest.scored and self.can_run and not self._score_is_fresh

    def attend(self, interest: Interest) -> None:
        self._trace_is_fresh = False
        if interest.on != self.interest.on:
            self.score, self._score_is_fresh = None, False
        self.interest = interest

    def invalidate(self) -> None:
        self._trace_is_fresh = self._score_is_fresh = False

    def update_trace(self) -> None:
        if self._trace_is_fresh:
            return
        self.trace, self.obstacle, self._trace_is_fresh = None, "", True
        try:
            self._check_kernels()
            if self.can_run:
                self.trace = self._simulation.trace(self.interest.on, self.interest.example)
        except SimulatorError as problem:
            self.score, self.obstacle = None, str(problem)

    def fresh_score(self) -> Score:
        if self.score is None or not self._score_is_fresh:
            self.score, self._score_is_fresh = self._simulation.test(self.interest.on), True
        return self.score

    def _check_kernels(self) -> None:
        self.missing_kernels = ()
        if self.interest.compiling:
            self.missing_kernels = tuple(self._simulation.missing_kernels())
