"""Running the selected example and set for the views, without holding training back."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Flag, auto

from simulator.app.document.frame import Frame
from simulator.app.document.parts import lesioned_parts
from simulator.engine.results import Score
from simulator.engine.trace import Trace
from simulator.model.arrays import Floats
from simulator.model.errors import SimulatorError
from simulator.model.network import Key
from simulator.simulation.probing import Dab
from simulator.simulation.simulation import Simulation

FRAMES_A_SECOND = 30
SHARE_OF_TIME = 0.03  # that each kind of watching may take from training


class Wish(Flag):
    """What is worked out only while some view wants it."""

    NONE = 0
    SCORE = auto()
    DERIVATIVES = auto()  # of the units, for which the example runs as in training
    GRADIENTS = auto()  # of the weights
    INTACT = auto()


@dataclass(frozen=True)
class Interest:
    """What the views want to see."""

    on: str | None = None
    example: int = 0
    dabs: tuple[Dab, ...] = ()
    wishes: Wish = Wish.NONE
    compiling: bool = True  # another process may be making kernels, which are worth waiting for


class Pace:
    """Spaces out a repeated task: the longer it takes, the more rarely it is due."""

    def __init__(self) -> None:
        self._next = self._gap = 0.0

    @property
    def due(self) -> bool:
        return time.perf_counter() >= self._next

    def hold_for(self, seconds: float) -> None:
        self._next = max(self._next, time.perf_counter() + seconds)

    def wait_again(self) -> None:
        self._next = time.perf_counter() + self._gap

    @contextmanager
    def timed(self) -> Iterator[None]:
        """By the processor's time, so that one wait on a busy machine does not freeze the views."""
        start, used = time.perf_counter(), time.thread_time()
        yield
        self._gap = max(1 / FRAMES_A_SECOND, (time.thread_time() - used) / SHARE_OF_TIME)
        self._next = start + self._gap


class Observer:
    """Keeps the latest trace and score, and makes each again only when it is out of date."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self.score_pace = Pace()
        self._twin = Simulation()
        self.interest = Interest()
        self.trace: Trace | None = None
        self.score: Score | None = None
        self.intact: Frame | None = None
        self.obstacle = ""
        self.missing_kernels: tuple[str, ...] | None = None
        self._trace_is_fresh = self._score_is_fresh = False

    @property
    def can_run(self) -> bool:
        return self.missing_kernels == () and not self.obstacle

    @property
    def owes_score(self) -> bool:
        return Wish.SCORE in self.interest.wishes and self.can_run and not self._score_is_fresh

    def attend(self, interest: Interest) -> None:
        self._trace_is_fresh = False
        if interest.on != self.interest.on:
            self.score, self._score_is_fresh = None, False
        self.interest = interest

    def follow(self, simulation: Simulation) -> None:
        self._simulation, self.score = simulation, None
        self.invalidate()

    def invalidate(self) -> None:
        self._trace_is_fresh = self._score_is_fresh = False

    def update_trace(self) -> None:
        if self._trace_is_fresh:
            return
        self.trace, self.intact, self.obstacle, self._trace_is_fresh = None, None, "", True
        try:
            self._check_kernels()
            if self.can_run:
                self.trace = self._trace_of(self._simulation)
                self._update_intact()
        except SimulatorError as problem:
            self.score, self.obstacle = None, str(problem)

    def fresh_score(self) -> Score:
        if self.score is None or not self._score_is_fresh:
            with self.score_pace.timed():
                self.score, self._score_is_fresh = self._simulation.test(self.interest.on), True
        return self.score

    def test(self) -> Score:
        """Of the test split, or else the training set. The views need not score it again."""
        simulation = self._simulation
        is_shown = self.interest.on == (simulation.testing_set or simulation.training_set)
        self._score_is_fresh &= not is_shown
        return self.fresh_score() if is_shown else simulation.test()

    def gradients(self) -> dict[Key, Floats]:
        links = self._simulation.links
        wanted = links.places if Wish.GRADIENTS in self.interest.wishes else ()
        return {key: links.of(key, "gradient").copy() for key in wanted}

    def _trace_of(self, simulation: Simulation) -> Trace:
        interest = self.interest
        where, training = (interest.on, interest.example), Wish.DERIVATIVES in interest.wishes
        if interest.dabs:
            return simulation.trace_painted(*where, interest.dabs, training=training)
        return simulation.trace(*where, training=training)

    def _update_intact(self) -> None:
        if Wish.INTACT in self.interest.wishes and lesioned_parts(self._simulation.network):
            self._twin.restore(self._simulation.snapshot())
            self._twin.heal()
            self.intact = Frame(self._twin.snapshot(), trace=self._trace_of(self._twin))

    def _check_kernels(self) -> None:
        self.missing_kernels = ()
        if self.interest.compiling:
            self.missing_kernels = tuple(self._simulation.missing_kernels())
