"""Changing the weights, once a batch's gradient is known."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from simulator.engine.buffers import constant
from simulator.engine.op import Steps, op
from simulator.engine.operands import NOTHING, Array, Axes, Rows
from simulator.engine.records import Status
from simulator.engine.vector import Vector, View, splat, total, where
from simulator.engine.weights import Weights
from simulator.model.arrays import Floats

Links = Annotated[View[Vector], Axes("links")]
Live = Annotated[View[Vector], Axes("links", optional=True)]
"""1 for each link that may change, and 0 for the others. Empty if all may."""


@op
def keep_links(values: Rows, kept: Rows, result: Rows) -> None:
    for i in range(len(result)):
        result[i] = where(kept[i] > 0.0, values[i], 0.0)


@op
def measure_gradient(gradient: Links, live: Live, status: Status) -> None:
    squares = splat(0.0)
    for i in range(len(gradient)):
        slope = where(live[i] > 0.0, gradient[i], 0.0) if len(live) else gradient[i]
        squares += slope * slope
    status.gradient_squares += total(squares)


@op
def descend(
    weight: Links,
    change: Links,
    gradient: Links,
    live: Live,
    status: Status,
    normalise: int,
    learning_rate: float,
    momentum: float,
    weight_decay: float,
) -> None:
    length = math.sqrt(status.gradient_squares) if normalise and status.gradient_squares > 1 else 1
    rate = splat(learning_rate / length)
    for i in range(len(weight)):
        step = momentum * change[i] - weight_decay * weight[i] - rate * gradient[i]
        if len(live):
            change[i] = where(live[i] > 0.0, step, change[i])
            weight[i] += where(live[i] > 0.0, step, 0.0)
        else:
            change[i] = step
            weight[i] += step


@dataclass(frozen=True)
class Segment:
    """A stretch of the weight buffers that one step can update."""

    start: int
    end: int
    settings: dict[str, float]
    live: Floats


def _segments(weights: Weights) -> Iterator[Segment]:
    """The projections that can learn, with neighbours joined where they learn alike."""
    network, pending = weights.network, None
    for projection in network.projections:
        learning, place = network.learning(projection), weights.places[projection.key]
        if not learning.any():
            continue
        names = ("learning_rate", "momentum", "weight_decay")
        settings = {name: network.setting(name, projection) for name in names}
        if network.setting("algorithm") == "steepest":
            settings["momentum"] = 0.0
        live = NOTHING if learning.all() else constant(learning).ravel()
        alike = pending and (pending.end, pending.settings) == (place.start, settings)
        if pending and alike and not live.size and not pending.live.size:
            pending = replace(pending, end=place.end)
            continue
        if pending:
            yield pending
        pending = Segment(place.start, place.end, settings, live)
    if pending:
        yield pending


def plan_update(review: Steps, update: Steps, weights: Weights, status: Array) -> None:
    normalise = weights.network.setting("algorithm") == "dougs_momentum"
    for segment in _segments(weights):
        weight, change, gradient = (
            flat[segment.start : segment.end]
            for flat in (weights.weight, weights.change, weights.gradient)
        )
        review.add(measure_gradient, gradient, segment.live, status)
        update.add(
            descend, weight, change, gradient, segment.live, status, normalise, **segment.settings
        )
