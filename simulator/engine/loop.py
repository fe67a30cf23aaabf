"""The compiled loop. One call runs many batches, without Python and without the GIL."""

import ctypes
import math
from typing import Annotated

from simulator.engine.op import Steps, op, perform
from simulator.engine.operands import Axes, Float32, Record, Tick
from simulator.engine.records import Status
from simulator.engine.results import Stop
from simulator.engine.vector import View, inline, swap_float_mode

OUTCOMES = (None, Stop.ERROR, Stop.CRITERION, Stop.DIVERGED, Stop.INTERRUPTED)
GOING, LOW_ERROR, ALL_CORRECT, DIVERGED, INTERRUPTED = range(len(OUTCOMES))

FLUSH_DENORMALS = 0x9FC0  # they are slow, and too small to matter
Kernel = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


class Program(Record):
    """What the loop runs: the address of each phase's steps, and the rules of a batch."""

    begin: int  # once a batch
    start: int  # choose the examples that run side by side
    load: int  # put new events' inputs and targets in place
    reset: int  # give the units their starting values
    forward: int  # one tick
    finish: int  # the backward pass, or noting the results
    review: int  # measure the batch's gradient
    update: int
    batch_size: int
    rows: int
    learning: int
    error_goal: float
    good_batches_needed: int


PHASES = ("begin", "start", "load", "reset", "forward", "finish", "review", "update")


class Switch(Record):
    """Another thread may throw it."""

    stop: int


class LogEntry(Record):
    error: Float32
    correct: Float32


@inline
def _load_new_events(program: Program, status: Status) -> None:
    if status.new_events:
        status.new_events = False
        perform(program.load, 0)


@inline
def _run_examples(program: Program, status: Status) -> None:
    perform(program.start, 0)
    _load_new_events(program, status)
    perform(program.reset, 0)
    tick = 0
    perform(program.forward, tick)
    while status.running:
        tick += 1
        _load_new_events(program, status)
        perform(program.forward, tick)
    perform(program.finish, tick)


@inline
def _run_batch(program: Program, status: Status, switch: Switch) -> None:
    perform(program.begin, 0)
    first, end = status.drawn, status.drawn + program.batch_size
    status.correct = 0
    while status.drawn < end:
        if switch.stop:
            status.drawn, status.outcome = first, INTERRUPTED
            return
        status.rows_in_use = min(end - status.drawn, program.rows)
        _run_examples(program, status)
        status.drawn += status.rows_in_use


@inline
def _learn(program: Program, status: Status, entry: LogEntry) -> None:
    status.gradient_squares = 0.0
    perform(program.review, 0)
    entry.error, entry.correct = status.error, status.correct
    if not math.isfinite(entry.error + status.gradient_squares):
        status.drawn, status.outcome = status.drawn - program.batch_size, DIVERGED
        return
    perform(program.update, 0)
    status.batches += 1
    all_correct = status.correct == program.batch_size
    status.good_batches = (
        status.good_batches + 1 if all_correct or status.error < program.error_goal else 0
    )
    if 0 < program.good_batches_needed <= status.good_batches:
        status.outcome = ALL_CORRECT if all_correct else LOW_ERROR


@op
def run_batches(
    program: Program,
    status: Status,
    switch: Switch,
    errors: Annotated[View[float], Axes("groups", "rows")],
    log: Annotated[View[LogEntry], Axes("batches")],
) -> None:
    usual_mode = swap_float_mode(FLUSH_DENORMALS)
    status.batches, status.outcome = 0, GOING
    while status.batches < min(status.batches_wanted, len(log)) and status.outcome == GOING:
        for i in range(len(errors)):
            errors[i] = 0.0
        _run_batch(program, status, switch)
        if status.outcome == INTERRUPTED or not program.learning:
            break
        error = 0.0
        for i in range(len(errors)):
            error += errors[i]
        status.error = error
        _learn(program, status, log[status.batches])
    swap_float_mode(usual_mode)


@op
def sweep_back(last: int, earlier: int, tick: Tick) -> None:
    """Go back through an example, with one list of steps for its last tick and one for the rest."""
    perform(last, tick)
    for previous in range(tick - 1, -1, -1):
        perform(earlier, previous)


def enter(steps: Steps) -> None:
    """Run a single step from Python. ctypes lets go of the GIL meanwhile."""
    address = steps.address
    Kernel(next(steps.ops()).address)(address, 0)
