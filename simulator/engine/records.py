"""The records through which the loop, its ops and Python keep track of a run."""

from typing import Annotated

from simulator.engine.operands import Axes, Float32, Int32, Record
from simulator.engine.vector import View


class Clock(Record):
    """Where one of the examples that run side by side has got to."""

    example: Int32
    running: Int32
    event: Int32  # counted through the whole set
    last_event: Int32
    loaded: Int32  # the event whose inputs and targets are in place: the one that ran last
    elapsed: Int32  # ticks of this event
    ticks: Int32  # ticks of this example
    weight: Float32  # of this tick's error; 0 in a grace period and after the end
    missed: Int32  # a criterion has failed on this tick
    met: Int32  # none did on the tick that ran last
    ending: Int32  # why the event ended on that tick, or 0
    correct: Int32


class Timing(Record):
    """An event's times, in ticks."""

    least: Int32
    most: Int32
    grace: Int32


class Status(Record):
    """How far the loop has got."""

    batches_wanted: int
    batches: int
    drawn: int  # examples taken from the set, ever
    rows_in_use: int
    running: int  # examples that have not ended
    new_events: int  # some row needs its event loaded
    correct: int  # in this batch
    error: float  # of this batch
    gradient_squares: float
    good_batches: int  # in a row
    outcome: int
    seed: int
    shuffled_pass: int  # which pass through the set the shuffled order is for


Clocks = Annotated[View[Clock], Axes("rows")]
Timings = Annotated[View[Timing], Axes("events")]
RowErrors = Annotated[View[float], Axes("rows")]
