"""When events begin and end. Examples run in lock-step, each with a clock of its own."""

from typing import Annotated

from simulator.engine.op import op
from simulator.engine.operands import Axes, Record, Tick
from simulator.engine.records import Clock, Clocks, Status, Timings
from simulator.engine.trace import Ending
from simulator.engine.vector import View, inline

GOES_ON = 0
CRITERION, TIME, CUT_OFF = int(Ending.CRITERION), int(Ending.TIME), int(Ending.CUT_OFF)


class EventRules(Record):
    last_tick: int
    criterion_required: int
    no_criterion: int  # no group has one, so it is never met


@inline
def _prepare_tick(clock: Clock, timings: Timings, rules: EventRules, status: Status) -> None:
    clock.weight = 1.0 if clock.elapsed >= timings[clock.event].grace else 0.0
    clock.missed = rules.no_criterion
    status.new_events |= clock.event != clock.loaded


@op
def start_examples(
    event_starts: Annotated[View[int], Axes("examples and one")],
    timings: Timings,
    clocks: Clocks,
    rules: EventRules,
    status: Status,
) -> None:
    status.running = status.rows_in_use
    for row in range(len(clocks)):
        clock = clocks[row]
        clock.running, clock.weight, clock.ticks = row < status.rows_in_use, 0.0, 0
        if clock.running:
            clock.event = event_starts[clock.example]
            clock.last_event = event_starts[clock.example + 1] - 1
            clock.elapsed, clock.correct = 0, True
            _prepare_tick(clock, timings, rules, status)


@inline
def _ending(clock: Clock, timings: Timings, out_of_ticks: bool) -> int:
    timing = timings[clock.event]
    if clock.elapsed >= timing.most:
        return TIME
    if clock.met and clock.elapsed >= timing.least:
        return CRITERION
    return CUT_OFF if out_of_ticks else GOES_ON


@op
def advance_clocks(
    timings: Timings, clocks: Clocks, rules: EventRules, status: Status, tick: Tick
) -> None:
    """End the events that are over, and the examples that end with them."""
    out_of_ticks = tick >= rules.last_tick
    for row in range(len(clocks)):
        clock = clocks[row]
        if not clock.running:
            continue
        clock.loaded, clock.met, clock.ticks = clock.event, not clock.missed, tick + 1
        clock.elapsed += 1
        clock.ending = _ending(clock, timings, out_of_ticks)
        if clock.ending != GOES_ON:
            more = clock.event < clock.last_event
            if not clock.met or clock.ending == CUT_OFF or (more and out_of_ticks):
                clock.correct = False
            if not more or out_of_ticks or (rules.criterion_required and not clock.met):
                clock.running, clock.weight = False, 0.0
                status.running -= 1
                status.correct += clock.correct
                continue
            clock.event += 1
            clock.elapsed = 0
        _prepare_tick(clock, timings, rules, status)
