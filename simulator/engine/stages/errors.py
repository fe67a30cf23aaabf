"""Stages that measure how far outputs are from their targets."""

from collections.abc import Callable

from simulator.engine.maths import HUGE, TINY, log
from simulator.engine.op import Op
from simulator.engine.operands import Rows
from simulator.engine.records import Clocks, RowErrors
from simulator.engine.stages.stage import Pipeline, Stage
from simulator.engine.vector import Vector, at_least, inline, present, splat, total, where


def unit_by_unit(term: Callable[[Vector, Vector], tuple[Vector, Vector]]) -> Op:
    """The op for an error that is a sum over units. `term` gives one's error and derivative."""
    inline(term)

    def measure(
        y: Rows,
        target: Rows,
        so_far: Rows,
        dy: Rows,
        clocks: Clocks,
        errors: RowErrors,
        scale: float,
    ) -> None:
        for row in range(y.rows):
            weight = scale * clocks[row].weight
            if weight == 0:
                for v in range(y.width):
                    dy[row, v] = so_far[row, v]
                continue
            summed = splat(0.0)
            for v in range(y.width):
                error, slope = term(y[row, v], target[row, v])
                summed += where(present(target[row, v]), error, 0.0)
                dy[row, v] = so_far[row, v] + where(present(target[row, v]), weight * slope, 0.0)
            errors[row] += weight * total(summed)

    return Op(measure, term.__name__)


@unit_by_unit
def squared_error(y: Vector, t: Vector) -> tuple[Vector, Vector]:
    return (y - t) * (y - t), 2.0 * (y - t)


SQUARED_ERROR = Stage(
    "squared_error",
    "SUM_SQUARED",
    Pipeline.COST,
    "The sum of (output − target)².",
    squared_error,
)


@unit_by_unit
def cross_entropy(y: Vector, t: Vector) -> tuple[Vector, Vector]:
    on, off = t / at_least(y, TINY), (1.0 - t) / at_least(1.0 - y, TINY)
    undefined = ((y <= 0.0) & (t > 0.0)) | ((y >= 1.0) & (t < 1.0)) | (t < 0.0) | (t > 1.0)
    return where(undefined, HUGE, t * log(on) + (1.0 - t) * log(off)), off - on


CROSS_ENTROPY = Stage(
    "cross_entropy",
    "CROSS_ENTROPY",
    Pipeline.COST,
    "The sum of t ln(t / y) + (1 − t) ln((1 − t) / (1 − y)), for output y and target t in [0, 1].",
    cross_entropy,
)
