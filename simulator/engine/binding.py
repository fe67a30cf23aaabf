"""Binding an example set to a network: which values go to which units, and for how many ticks."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from simulator.engine.fit import INPUTS, TARGETS, Side, check_fit
from simulator.engine.op import Steps, op
from simulator.engine.operands import Array, Axes, Float32, Int32, Record, Rows, Units
from simulator.engine.records import Clocks, Timing
from simulator.engine.vector import View, floats
from simulator.model.arrays import Floats, Integers
from simulator.model.errors import SimulatorError
from simulator.model.examples import EVERY_UNIT, NO_FIELD, NO_GROUP, ExampleSet
from simulator.model.network import Group, Network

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
            start, first, step = piece.start, piece.first, piece.dense
            for i in range(piece.count):
                units[row, first + i] = values[start + i * step] + floats(blanks)[first + i]


@dataclass(frozen=True, eq=False)
class Binding:
    examples: ExampleSet
    feeds: dict[tuple[str, Side], Feed]  # by group; only for those that get something
    timings: Array
    longest: int  # the most ticks that an example can take

    def plan_loading(
        self, steps: Steps, group: Group, side: Side, clocks: Array, blanks: Floats, result: Floats
    ) -> None:
        if feed := self.feeds.get((group.name, side)):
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
    timings = _timings(examples, network.setting("ticks_per_interval"))
    lengths = np.add.reduceat(timings["most"], examples.event_starts[:-1], dtype=np.int64)
    return Binding(examples, feeds, timings, int(lengths.max()))


def shape_for_binding(network: Network) -> object:
    """All that a binding depends on, apart from its set."""
    groups = [(g.name, g.size, g.traits, g.cost_stages) for g in network.groups]
    return groups, network.setting("ticks_per_interval")


def _feed(examples: ExampleSet, side: Side, group: Group, offset: int | None) -> Feed:
    """`offset` is where the group begins among the inputs or outputs, if it is one of them."""
    spans, events = examples.spans, examples.events
    unnamed = spans["group"] == NO_GROUP
    mine = unnamed & (offset is not None)
    if group.name in examples.groups:
        mine |= spans["group"] == examples.groups.index(group.name)
    everywhere = spans["count"] == EVERY_UNIT
    begin = np.where(everywhere, 0, spans["first"].astype(np.int64) - unnamed * (offset or 0))
    end = np.where(everywhere, group.size, begin + spans["count"])
    first, last = begin.clip(0, group.size), end.clip(0, group.size)
    kept = mine & side.spans_used(examples) & (last > first)

    pieces = Piece.array(int(kept.sum()))
    pieces["start"] = (spans["start"] + (first - begin) * spans["dense"])[kept]
    pieces["first"], pieces["count"] = first[kept], (last - first)[kept]
    pieces["dense"] = spans["dense"][kept]
    piece_starts = np.concatenate([[0], np.cumsum(kept)])[examples.span_starts]
    defaults = events[side.default] if offset is not None else np.full(len(events), np.nan, "f4")
    return Feed(events[side.field], defaults, piece_starts, pieces, examples.values)


def _timings(examples: ExampleSet, ticks_per_interval: int) -> Array:
    def ticks(name: str, fallback: Array | None = None) -> Array:
        own, shared = examples.events[name].astype(float), examples.setting(name)
        time = np.where(np.isnan(own), np.nan if shared is None else shared, own)
        whole = np.ceil((time - SLACK) * ticks_per_interval).clip(0, ENDLESS)
        return whole if fallback is None else np.where(np.isnan(whole), fallback, whole)

    if not len(examples):
        raise SimulatorError(f"Set '{examples.name}' has no examples.")
    timings = Timing.array(len(examples.events))
    timings["most"] = ticks("max_time").clip(1)
    timings["least"] = ticks("min_time", timings["most"]).clip(1, timings["most"])
    timings["grace"] = ticks("grace_time")
    return timings
