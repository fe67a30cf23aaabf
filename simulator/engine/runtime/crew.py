"""Helper threads, which take tasks that the running plan offers.

What the tasks are never depends on who does them, so results do not depend on the threads. The
plan's own thread does whatever nobody else has taken, and so never waits for an idle helper.
"""

import time
from collections.abc import Callable
from functools import cached_property
from typing import Annotated

import numpy as np

from simulator.compiling.cpu import cores
from simulator.compiling.op import Steps, Tasks, op, perform
from simulator.compiling.operands import WORD, Axes, Tick, isolated
from simulator.compiling.vector import (
    View,
    address_of,
    atomic_add,
    atomic_get,
    atomic_swap_if,
    call,
    inline,
    swap_float_mode,
    word_at,
)
from simulator.engine.runtime.helpers import Helpers, yield_address
from simulator.engine.runtime.loop import FLUSH_DENORMALS
from simulator.engine.runtime.trial import Trial

# Cells of the board. Those that different threads write lie on different cache lines.
OFFERED, FIRST, TICK, TASKS, YIELD, DISMISSED, CLAIMED, FINISHED = 0, 1, 2, 3, 4, 5, 32, 48
SPINS = 2000  # before a waiting thread lets others have its core

Board = Annotated[View[int], Axes("cells")]


@inline
def _work_or_wait(board: Board, waited: int) -> int:
    """Do a task if there is one. Returns how long the thread has now waited."""
    ticket = atomic_get(board, CLAIMED)
    if ticket < atomic_get(board, OFFERED):
        if atomic_swap_if(board, CLAIMED, ticket, ticket + 1):
            perform(word_at(board[TASKS] + WORD * (ticket - board[FIRST])), board[TICK])
            atomic_add(board, FINISHED, 1)
        return 0
    if waited > SPINS:
        call(board[YIELD], 0, 0)
    return waited + 1


@op
def offer(board: Board, tasks: Tasks, tick: Tick) -> None:
    board[FIRST], board[TICK], board[TASKS] = board[OFFERED], tick, address_of(tasks)
    atomic_add(board, OFFERED, len(tasks))


@op
def finish_tasks(board: Board) -> None:
    waited = 0
    while atomic_get(board, FINISHED) < board[OFFERED]:
        waited = _work_or_wait(board, waited)


@op
def serve(board: Board) -> None:
    usual_mode, waited = swap_float_mode(FLUSH_DENORMALS), 0
    while not atomic_get(board, DISMISSED):
        waited = _work_or_wait(board, waited)
    swap_float_mode(usual_mode)


class Crew:
    """One plan's board of tasks, and the threads that serve it while the plan runs."""

    def __init__(self, threads: int) -> None:
        self.threads = threads or cores()
        self.board = isolated((64,), np.int64)
        self.board[YIELD] = yield_address()
        self.service = Steps(1)
        self.most_tasks = 0  # on offer at once, counting the plan's own
        self.trial = Trial()

    def plan_offer(self, steps: Steps, tasks: list[Steps]) -> None:
        """Offer tasks. The steps that follow, up to `plan_finish`, are the plan's own share."""
        if not self.most_tasks:
            self.service.add(serve, self.board)
        self.most_tasks = max(self.most_tasks, len(tasks) + 1)
        steps.add(offer, self.board, tasks)

    def plan_finish(self, steps: Steps) -> None:
        steps.add(finish_tasks, self.board)

    def run(self, entry: Steps, is_long: bool, work_done: Callable[[], int]) -> None:
        """Run a plan, with helpers if it is long and they have been making it faster."""
        if min(self.threads, self.most_tasks) < 2 or not is_long:
            entry.run()
            return
        assert self.service.address and entry.address  # Any compiling happens before the timing.
        helpers = len(self._helpers) if self.trial.helps else 0
        began, used = time.perf_counter(), time.process_time()
        self.board[DISMISSED] = not helpers
        try:
            if helpers:
                self._helpers.start(self.service.run)
            entry.run()
        finally:
            self.board[DISMISSED] = True
        running = (time.process_time() - used) / (1 + helpers)
        self.trial.note(time.perf_counter() - began, running, work_done())

    @cached_property
    def _helpers(self) -> Helpers:
        return Helpers(min(self.threads, self.most_tasks) - 1)
