"""Tests of whether a group's outputs are right."""

import math

from simulator.compiling.op import op
from simulator.compiling.operands import Rows
from simulator.compiling.vector import any_lane, floats, present, where
from simulator.engine.runtime.records import Clocks
from simulator.engine.stages.stage import Pipeline, Stage


@op
def standard_crit(y: Rows, target: Rows, clocks: Clocks, tolerance: float) -> None:
    for row in range(y.rows):
        v = 0
        while v < y.width and not clocks[row].missed:
            t = target[row, v]
            near = where(abs(y[row, v] - t) < tolerance, 1.0, 0.0)  # an output of NaN is not
            clocks[row].missed = any_lane(present(t) & (near == 0.0))
            v += 1


STANDARD_CRIT = Stage(
    "standard_crit",
    "STANDARD_CRIT",
    Pipeline.CRITERION,
    "Every output is nearer its target than the criterion.",
    standard_crit,
)


@op
def max_crit(y: Rows, target: Rows, clocks: Clocks, size: int, tolerance: float) -> None:
    outputs, targets = floats(y), floats(target)
    for row in range(y.rows):
        chosen = wanted = -1
        for unit in range(size):
            if not math.isnan(targets[row, unit]):
                if chosen < 0 or outputs[row, unit] > outputs[row, chosen]:
                    chosen = unit
                if wanted < 0 or targets[row, unit] > targets[row, wanted]:
                    wanted = unit
        if wanted >= 0:
            near = abs(outputs[row, chosen] - targets[row, chosen]) < tolerance
            clocks[row].missed |= chosen != wanted or not near


MAX_CRIT = Stage(
    "max_crit",
    "MAX_CRIT",
    Pipeline.CRITERION,
    "The largest output is at the largest target, and nearer to it than the criterion.",
    max_crit,
)
