"""Binding an example set to a network: which values go to which units, and for how many ticks."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from simulator.compiling.cpu import LANES
from simulator.compiling.op import Steps, op
from simulator.compiling.operands import Array, Axes, Float32, Int32, Record, Rows, Units
from simulator.compiling.vector import View, floats, put_vector, vector_at
from simulator.engine.fit import INPUTS, TARGETS, Side, check_fit
from simulator.engine.runtime.buffers import constant
from simulator.engine.runtime.records import Clocks, Timing
from simulator.model.arrays import Floats, Integers
from simulator.model.errors import SimulatorError
from simulator.model.examples import EVERY_UNIT, NO_FIELD, NO_GROUP, ExampleSet
from simulator.model.network import Group, Kind, Network

SLACK = 1e-5  # intervals; absorbs times that were stored in single precision
ENDLESS = 2**30  # ticks


class Piece(Record):
    """The part of a span that falls in one group."""

    start: int
    first: Int32
    count: Int32
    dense: Int32


class Feed(NamedTuple):
    """What one group gets from one side of a set."""

    fields: Array  # by event
    defaults: Floats  # by event
    piece_starts: Integers  # by field
    pieces: Array
    values: Floats


@op
def load_events(
    fields: Annotated[View[Int32], Axes("events")],
    defaults: Annotated[View[Float32], Axes("events")],
    piece_starts: Annotated[View[int], Axes("fields and one")],
    pieces: Annotated[View[Piece], Axes("pieces")],
    values: Annotated[View[Float32], Axes("values")],
    clocks: Clocks,
    blanks: Units,
    result: Rows,
) -> None:
    """Fill the rows whose event is new. `blanks` is NaN for units that must get nothing, else 0."""
    units = floats(result)
    for row in range(result.rows):
        event = clocks[row].event
        if event == clocks[row].loaded or not clocks[row].running:
            continue
        for v in range(result.width):
            result[row, v] = defaults[event] + blanks[v]
        field = fields[event]
        if field == NO_FIELD:
            continue
        for p in range(piece_starts[field], piece_starts[field + 1]):
            piece = pieces[p]
            start, first, count = piece.start, piece.first, piece.count
            whole = count // LANES * LANES if piece.dense else 0
            for i in range(0, whole, LANES):
                given = vector_at(values, start + i) + vector_at(floats(blanks), first + i)
                put_vector(units, (row, first + i), given)
            for i in range(whole, count):
                units[row, first + i] = values[start + i * piece.dense] + floats(blanks)[first + i]


@dataclass(frozen=True, eq=False)
class Binding:
    examples: ExampleSet
    feeds: dict[tuple[str, Side], Feed]  # by group; only for those that get something
    timings: Array
    longest: int  # the most ticks that an example can take
    unchanging: frozenset[str]  # groups whose units all get one input for a whole example

    def plan_loading(
        self, steps: Steps, group: Group, side: Side, clocks: Array, result: Floats
    ) -> None:
        if feed := self.feeds.get((group.name, side)):
            blanks = constant(np.where(group.healthy, 0, np.nan), padding=np.nan)
            steps.add(load_events, *feed, clocks, blanks, result)


def bind(network: Network, examples: ExampleSet) -> Binding:
    check_fit(network, examples)
    feeds = {}
    for side in (INPUTS, TARGETS):
        offset = 0
        for group in network.groups:
            in_role = side.role in group.traits
            if in_role or group.name in examples.groups:
                feeds[group.name, side] = _feed(examples, side, group, offset if in_role else None)
            offset += group.size * in_role
    timings = _timings(examples, network)
    most = timings["most"].astype(np.int64)
    if network.kind is Kind.BOLTZMANN:
        most = (
            np.maximum(timings["grace"], timings["least"]) + 1 + np.maximum(most, timings["least"])
        )
    lengths = np.add.reduceat(most, examples.event_starts[:-1])
    inputs = {name: feed for (name, side), feed in feeds.items() if side is INPUTS}
    is_whole = len(examples.events) == len(examples) and not np.isnan(examples.values).any()
    unchanging = (
        name for name, feed in inputs.items() if is_whole and not np.isnan(feed.defaults).any()
    )
    return Binding(examples, feeds, timings, int(lengths.max()), frozenset(unchanging))


def check_targets(network: Network, examples: ExampleSet) -> None:
    """Refuse targets that cross-entropy cannot measure, rather than count a huge error for them."""
    given = np.concatenate([examples.values, examples.events[TARGETS.default]])
    if not len(examples) or not ((given < 0) | (given > 1)).any():
        return
    outside = np.concatenate([[0], np.cumsum((examples.values < 0) | (examples.values > 1))])
    for (name, side), feed in bind(network, examples).feeds.items():
        if side is TARGETS and "cross_entropy" in network.group(name).cost_stages:
            starts, counts = (
                feed.pieces["start"],
                np.where(feed.pieces["dense"], feed.pieces["count"], feed.pieces["count"] > 0),
            )
            wrong = np.flatnonzero(outside[starts + counts] > outside[starts])
            wrong_fields = np.searchsorted(feed.piece_starts, wrong, "right") - 1
            events = np.isin(feed.fields, wrong_fields) | (feed.defaults < 0) | (feed.defaults > 1)
            if events.any():
                place = examples.place(event := int(events.argmax()), feed.fields[event])
                raise SimulatorError(
                    f"{place} has a target outside 0 to 1, which '{name}' cannot reach. "
                    "Rescale the targets, or give the group the type linear or tanh."
                )


def shape_for_binding(network: Network) -> object:
    """All that a binding depends on, apart from its set."""
    groups = [(g.name, g.size, g.is_input, g.is_output) for g in network.groups]
    return groups, network.kind, network.setting("ticks_per_interval")


def _feed(examples: ExampleSet, side: Side, group: Group, offset: int | None) -> Feed:
    """`offset` is where the group begins among the inputs or outputs, if it is one of them."""
    spans, events = examples.spans, examples.events
    mine = (spans["group"] == NO_GROUP) & (offset is not None)
    if group.name in examples.groups:
        mine |= spans["group"] == examples.groups.index(group.name)
    mine &= side.spans_used(examples)
    begin, count = spans["first"][mine], spans["count"][mine]
    begin[spans["group"][mine] == NO_GROUP] -= offset or 0
    begin[count == EVERY_UNIT], count[count == EVERY_UNIT] = 0, group.size
    first = begin.clip(0, group.size)

    pieces = Piece.array(len(first))  # One that lies outside the group has no units.
    pieces["first"], pieces["count"] = first, (begin + count).clip(0, group.size) - first
    pieces["dense"], pieces["start"] = spans["dense"][mine], spans["start"][mine]
    pieces["start"] += (first - begin) * pieces["dense"] * (pieces["count"] > 0)
    piece_starts = np.searchsorted(np.flatnonzero(mine), examples.span_starts)
    defaults = events[side.default] if offset is not None else np.full(len(events), np.nan, "f4")
    return Feed(
        events[side.field], defaults, piece_starts, pieces, np.ascontiguousarray(examples.values)
    )


def _timings(examples: ExampleSet, network: Network) -> Array:
    def time(name: str) -> Array:
        own, shared = examples.events[name].astype(float), examples.setting(name)
        return np.where(np.isnan(own), np.nan if shared is None else shared, own)

    def ticks(intervals: Array, least: int = 1) -> Array:
        whole: Array = np.ceil((intervals - SLACK) * network.setting("ticks_per_interval"))
        return whole.clip(least, ENDLESS)

    if not len(examples):
        raise SimulatorError(f"Set '{examples.name}' has no examples.")
    timings = Timing.array(len(examples.events))
    least, grace = ticks(time("min_time")), time("grace_time")
    if network.kind is Kind.BOLTZMANN:  # `grace` and `most` are the lengths of its two phases
        timings["grace"] = ticks(grace)
        timings["most"] = ticks(np.nan_to_num(time("max_time") - np.minimum(grace, ENDLESS)))
        timings["least"] = np.nan_to_num(least)
    else:
        timings["grace"], timings["most"] = ticks(grace, least=0), ticks(time("max_time"))
        timings["least"] = np.fmin(least, timings["most"])
    return timings
