"""Turning the ranges of an example file, text or binary, into spans all at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.formats.scanner import MOST_DIGITS
from simulator.model.arrays import Floats, Integers, Mask, Records
from simulator.model.errors import SimulatorError
from simulator.model.example_edits import starts_of
from simulator.model.examples import EVERY_UNIT, SPAN

Complain = Callable[[str, int], SimulatorError]  # the error for a problem at a position in the file
Entries = NDArray[np.float64]  # a negative one closes a span from the one before it; NaN is `*`


class Ranges(NamedTuple):
    """Ranges in the order written, a column for each thing that is known about them."""

    position: Integers
    dense: Mask
    size: Integers  # how many values it lists or, if it is sparse, how many entries
    group: Integers
    first: Integers  # the first unit of a dense one
    bare: Mask
    value: Floats  # for every unit of a sparse one


def spanned(
    entries: Entries, sizes: Integers, positions: Integers, complain: Complain
) -> tuple[Integers, Integers, Integers]:
    """For each span in these lists of entries: its list, its first member and how many it has."""
    lists = np.repeat(np.arange(len(sizes)), sizes)
    closes = np.signbit(entries)
    can_be_closed = np.append(False, (entries >= 0) & ~closes)[:-1] & (
        np.diff(lists, prepend=-1) == 0
    )
    if (stray := closes & ~can_be_closed).any():
        raise complain("A span has an end but no start.", positions[lists[stray.argmax()]])
    begins = np.flatnonzero(~closes)
    first, last = entries[begins], np.abs(entries[begins + np.append(closes, False)[begins + 1]])
    if (backwards := last < first).any():
        span = backwards.argmax()
        problem = f"The span {first[span]:.0f}-{last[span]:.0f} ends below its start."
        raise complain(problem, positions[lists[begins[span]]])
    everything = np.isnan(first)
    first, count = (
        np.where(everything, 0, first),
        np.where(everything, EVERY_UNIT, last - first + 1),
    )
    return lists[begins], first.astype(np.int64), count.astype(np.int64)


def as_spans(
    ranges: Ranges, dense_values: Floats, entries: Entries, complain: Complain
) -> tuple[Records, Integers, Floats]:
    """The spans in the order written, the position of each one's range, and their values."""
    dense, sparse = ranges.dense & (ranges.size > 0), ~ranges.dense & (ranges.size > 0)
    lists, first, count = spanned(entries, ranges.size * sparse, ranges.position, complain)
    values = np.concatenate([dense_values, ranges.value[sparse]])
    starts = np.where(
        dense, starts_of(ranges.size * dense)[:-1], len(dense_values) + starts_of(sparse)[:-1]
    )
    owners = np.sort(np.append(np.flatnonzero(dense), lists), kind="stable")
    is_dense, positions = dense[owners], ranges.position[owners]
    firsts, counts = ranges.first[owners], ranges.size[owners]
    firsts[~is_dense], counts[~is_dense] = first, count
    if (outside := (firsts < 0) | (firsts + counts > 10**MOST_DIGITS)).any():
        raise complain("This range has a unit that cannot exist.", positions[outside.argmax()])

    spans = np.zeros(len(owners), SPAN)
    spans["start"], spans["first"], spans["count"] = starts[owners], firsts, counts
    spans["group"], spans["dense"] = ranges.group[owners], is_dense
    spans["bare"], spans["opens"] = ranges.bare[owners], np.diff(owners, prepend=-1) > 0
    if (infinite := np.isinf(values)).any():
        ends = spans["start"] + np.where(is_dense, counts, 1)
        holds_it = (spans["start"] <= infinite.argmax()) & (infinite.argmax() < ends)
        raise complain("This range has a value too large to hold.", positions[holds_it.argmax()])
    return spans, positions, values
