"""Tests of whether a group's outputs are right."""

from simulator.engine.op import op
from simulator.engine.operands import Rows
from simulator.engine.records import Clocks
from simulator.engine.stages.stage import Pipeline, Stage
from simulator.engine.vector import any_lane, present, where


@op
def standard_crit(y: Rows, target: Rows, clocks: Clocks, tolerance: float) -> None:
    for row in range(y.rows):
        for v in range(y.width):
            t = target[row, v]
            near = where(abs(y[row, v] - t) < tolerance, 1.0, 0.0)  # an output of NaN is not
            clocks[row].missed |= any_lane(present(t) & (near == 0.0))


STANDARD_CRIT = Stage(
    "standard_crit",
    "STANDARD_CRIT",
    Pipeline.CRITERION,
    "Every output is nearer its target than the criterion.",
    standard_crit,
)
