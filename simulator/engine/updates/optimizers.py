"""The optimizers: the ops that change the weights, once a batch's gradient is known."""

import math
from typing import Annotated

from simulator.compiling.op import op, splittable
from simulator.compiling.operands import Axes, Float32, Record, Rows, StridedRows
from simulator.compiling.vector import (
    ArrayView,
    Vector,
    at_least,
    at_most,
    inline,
    prefetch_to_write,
    splat,
    sqrt,
    total,
    where,
)
from simulator.engine.runtime.buffers import LINE
from simulator.engine.runtime.maths import masked
from simulator.engine.runtime.randomness import scramble
from simulator.engine.runtime.records import Status
from simulator.engine.stages.noise import noisy

Links = Annotated[ArrayView[Vector], Axes("links")]
Trainable = Annotated[ArrayView[Vector], Axes("links", optional=True)]
"""1 for each link that may change, and 0 for the others. Empty if all may."""

ADAM_FLOOR = 1e-8


@inline
def _if_trainable(trainable: Trainable, i: int, new: Vector, old: Vector) -> Vector:
    return where(trainable[i] > 0.0, new, old) if len(trainable) else new


@inline
def _term(a: Links, b: Links, trainable: Trainable, i: int) -> Vector:
    return masked(trainable[i], a[i] * b[i]) if len(trainable) else a[i] * b[i]


@op
def inner_product(
    a: Links, b: Links, trainable: Trainable, result: Annotated[ArrayView[float], Axes("one")]
) -> None:
    """Add the inner product of `a` and `b`, over the trainable links, to `result`.

    There are four running sums, so that each addition need not wait for the last.
    """
    first = second = third = fourth = splat(0.0)
    whole = len(a) // 4 * 4
    for i in range(0, whole, 4):
        first += _term(a, b, trainable, i)
        second += _term(a, b, trainable, i + 1)
        third += _term(a, b, trainable, i + 2)
        fourth += _term(a, b, trainable, i + 3)
    for i in range(whole, len(a)):
        first, second, third, fourth = second, third, fourth, first + _term(a, b, trainable, i)
    result[0] += total(first + second + third + fourth)


@op
def add_up(
    parts: Annotated[ArrayView[float], Axes("parts")],
    result: Annotated[ArrayView[float], Axes("one")],
) -> None:
    """Add partial sums to `result` in a fixed order, and clear them."""
    for i in range(len(parts)):
        result[0] += parts[i]
        parts[i] = 0.0


@inline
def _rate_factor(status: Status, normalise: int) -> float:
    """Return the schedule's factor, over a long gradient's length for Doug's momentum."""
    if normalise and status.gradient_squares > 1:
        return status.rate_scale / math.sqrt(status.gradient_squares)
    return status.rate_scale


class Rates(Record):
    """The rates that `descend` reads as it runs, so that new values need no new plan."""

    learning_rate: Float32
    momentum: Float32
    weight_decay: Float32


@splittable("links", LINE, 0.3e-9)
def descend(
    weight: Links, change: Links, direction: Links, status: Status, normalise: int, rates: Rates
) -> None:
    """Take a step with momentum and weight decay, for links that all learn at the same rates."""
    rate = rates.learning_rate * splat(_rate_factor(status, normalise))
    momentum, weight_decay = rates.momentum, rates.weight_decay
    for i in range(len(weight)):
        prefetch_to_write(weight, i + 32)  # Other cores have been reading it.
        change[i] = momentum * change[i] - weight_decay * weight[i] - rate * direction[i]
        weight[i] += change[i]


@splittable("rows", 1, 1e-9)
def descend_link_by_link(
    weight: Rows,
    change: Rows,
    direction: Rows,
    trainable: StridedRows,
    status: Status,
    normalise: int,
    learning_rate: StridedRows,
    momentum: StridedRows,
    weight_decay: StridedRows,
    weight_elimination_w0: StridedRows,
    min_weight: StridedRows,
    max_weight: StridedRows,
) -> None:
    """Update each trainable link by its own rates, weight elimination and weight limits."""
    factor = splat(_rate_factor(status, normalise))
    for j in range(weight.rows):
        for v in range(weight.width):
            w, w0 = weight[j, v], weight_elimination_w0[j, v]
            spread = w0 * w0 + w * w
            pull = where(w0 > 0.0, w * w0 * w0 / (spread * spread), w)
            rate = learning_rate[j, v] * factor
            step = (
                momentum[j, v] * change[j, v] - weight_decay[j, v] * pull - rate * direction[j, v]
            )
            new = at_most(at_least(w + step, min_weight[j, v]), max_weight[j, v])
            learns = trainable[j, v] > 0.0
            change[j, v] = where(learns, where(new == w + step, step, new - w), change[j, v])
            weight[j, v] = where(learns, new, w)


@splittable("links", LINE, 0.5e-9)
def delta_bar_delta(
    gradient: Links,
    change: Links,
    rate: Links,
    trainable: Trainable,
    direction: Links,
    increment: float,
    decrement: float,
) -> None:
    """Adapt each link's own rate, and set its `direction` to that rate times its gradient."""
    for i in range(len(gradient)):
        d, old = gradient[i], rate[i]
        holds = ((d < 0.0) & (change[i] >= 0.0)) | ((d >= 0.0) & (change[i] < 0.0))
        rate[i] = _if_trainable(trainable, i, where(holds, old + increment, old * decrement), old)
        direction[i] = rate[i] * d


@op
def count_adam_step(status: Status) -> None:
    """Count an update for Adam's bias correction."""
    status.adam_steps += 1


@splittable("links", LINE, 1e-9)
def adam(
    gradient: Links,
    mean: Links,
    mean_square: Links,
    trainable: Trainable,
    direction: Links,
    status: Status,
    beta1: float,
    beta2: float,
) -> None:
    """Update Adam's running means, and set each link's direction from them."""
    # Both means start from 0, and are scaled up to make good for it.
    first = splat(1.0 / (1.0 - float(beta1) ** float(status.adam_steps)))
    second = splat(1.0 / (1.0 - float(beta2) ** float(status.adam_steps)))
    for i in range(len(gradient)):
        d, m, s = gradient[i], mean[i], mean_square[i]
        mean[i] = _if_trainable(trainable, i, m + (1.0 - beta1) * (d - m), m)
        mean_square[i] = _if_trainable(trainable, i, s + (1.0 - beta2) * (d * d - s), s)
        direction[i] = first * mean[i] / (sqrt(second * mean_square[i]) + ADAM_FLOOR)


@op
def add_gradient_noise(
    gradient: Links,
    trainable: Links,
    status: Status,
    stream: int,
    reach: float,
    flat: int,
    multiplies: int,
) -> None:
    """Add noise to the derivative of each trainable link, and zero the others."""
    seed = scramble(scramble(status.seed, -2 - stream), status.shown)
    for i in range(len(gradient)):
        gradient[i] = masked(trainable[i], noisy(gradient[i], seed, i, reach, flat, multiplies))
