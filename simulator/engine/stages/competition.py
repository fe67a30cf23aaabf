"""Stages in which one unit wins."""

import math

from simulator.compiling.cpu import LANES
from simulator.compiling.op import op
from simulator.compiling.operands import Rows, UnitRow
from simulator.compiling.vector import (
    at_least,
    floats,
    inline,
    lane_bits,
    largest,
    lowest_bit,
    splat,
    where,
)
from simulator.engine.runtime.records import Clocks
from simulator.engine.stages.clamps import zero_back
from simulator.engine.stages.stage import Pipeline, Stage


@inline
def _first_best(x: Rows, row: int, healthy: UnitRow, direction: float) -> int:
    """Find the first healthy unit with the largest value or, for direction -1, the smallest."""
    highest = splat(-math.inf)
    for v in range(x.width):
        highest = at_least(highest, where(healthy[v] > 0.0, direction * x[row, v], -math.inf))
    top = largest(highest)
    for v in range(x.width):
        bits = lane_bits((healthy[v] > 0.0) & (direction * x[row, v] == top))
        if bits:
            return v * LANES + lowest_bit(bits)
    return 0


@op
def winner(x: Rows, y: Rows, healthy: UnitRow, min_output: float) -> None:
    """Keep the largest output, and set the others to the group's minimum."""
    unbounded = math.isnan(min_output)
    for row in range(y.rows):
        best = _first_best(x, row, healthy, 1.0)
        value = floats(x)[row, best]
        for v in range(y.width):
            y[row, v] = 0.0 if unbounded else min_output
        if unbounded or value > min_output:
            floats(y)[row, best] = value


WINNER = Stage(
    "winner",
    "OUT_WINNER",
    Pipeline.OUTPUT,
    "Only the largest output stays. The derivative passes straight through.",
    winner,
    badge="winner takes all",
)


@op
def compete(x: Rows, y: Rows, healthy: UnitRow) -> None:
    """Output 1 from the unit with the largest input, and 0 from the others."""
    for row in range(y.rows):
        for v in range(y.width):
            y[row, v] = 0.0
        floats(y)[row, _first_best(x, row, healthy, 1.0)] = 1.0


COMPETITIVE = Stage(
    "competitive",
    "",
    Pipeline.OUTPUT,
    "1 for the unit with the largest input, and 0 for the others. It suits the competitive rule.",
    compete,
    zero_back,
    basic=True,
    bounds=(0, 1),
    rest=lambda size: 0,
    biased=False,
    error="",
    badge="competitive",
)


@inline
def _apart(a: int, b: int, length: int, wraps: int) -> int:
    """Return the distance between two places on one axis of a map, which may wrap round."""
    gap = abs(a - b)
    return min(gap, abs(length - gap)) if wraps else gap


@op
def kohonen(
    x: Rows,
    y: Rows,
    d_net: Rows,
    healthy: UnitRow,
    clocks: Clocks,
    size: int,
    num_columns: int,
    neighborhood: float,
    periodic_boundary: int,
) -> None:
    """Activate the units near the one with the smallest input, on a Kohonen map.

    Each active unit gets a positive derivative for its input, so that learning draws its weights
    towards the example.
    """
    columns, inputs = num_columns or size, floats(x)
    for row in range(y.rows):
        best_line, best_column = divmod(_first_best(x, row, healthy, -1.0), columns)
        farthest = inputs[row, _first_best(x, row, healthy, 1.0)]
        for v in range(y.width):
            y[row, v] = 0.0
        for line in range((size + columns - 1) // columns):
            first, down = (
                line * columns,
                _apart(line, best_line, size // columns, periodic_boundary),
            )
            for unit in range(first, min(first + columns, size) if down <= neighborhood else 0):
                across = _apart(unit - first, best_column, columns, periodic_boundary)
                if across > neighborhood:
                    continue
                near = math.sqrt(down * down + across * across) <= neighborhood
                if near and floats(healthy)[unit] and farthest:
                    floats(y)[row, unit] = 1.0 - inputs[row, unit] / farthest
                    floats(d_net)[row, unit] += clocks[row].running and floats(y)[row, unit] > 0


KOHONEN = Stage(
    "kohonen",
    "KOHONEN",
    Pipeline.OUTPUT,
    "The unit with the smallest input wins, and those near it on the map are active and learn.",
    kohonen,
    zero_back,
    basic=True,
    bounds=(0, 1),
    error="",
    badge="map",
)
