"""Lens's network output files: a record for each example that was run."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.formats.numbers import as_lines, big_endian
from simulator.model.arrays import Floats

DIGITS = 6
PAIR, SIZE_AND_FLAG = struct.Struct(">ii"), struct.Struct(">i?")


class GroupOutputs(NamedTuple):
    """One group's values, as ticks x units. NaN is no value."""

    outputs: Floats
    targets: Floats | None = None  # only an output group has them


@dataclass(frozen=True, eq=False)
class OutputRecord:
    """The outputs and targets of one example, tick by tick."""

    total_updates: int
    example: int  # its number in its set
    events: Sequence[int]  # the event of each tick
    groups: Sequence[GroupOutputs]


def encode_record(record: OutputRecord, *, binary: bool = False) -> bytes:
    """Encode a record as Lens writes it, in text or in binary."""
    pair = PAIR.pack if binary else _text_pair
    groups = [_by_tick(group, binary) for group in record.groups]
    parts = [pair(record.total_updates, record.example), pair(len(record.events), len(groups))]
    for tick, event in enumerate(record.events):
        parts.append(pair(tick, event))
        for by_tick in groups:
            parts.append(by_tick[tick])
    return b"".join(parts)


def _by_tick(group: GroupOutputs, binary: bool) -> list[bytes]:
    """Encode a group on each tick: its size, whether it has targets, and each unit's values."""
    outputs, targets = group
    tables = np.array([outputs] if targets is None else group).transpose(1, 2, 0)
    heading = (SIZE_AND_FLAG.pack if binary else _text_pair)(outputs.shape[1], targets is not None)
    if binary:
        return [heading + table.tobytes() for table in big_endian(tables)]
    return [heading + as_lines(table, DIGITS) for table in tables]


def _text_pair(first: int, second: int) -> bytes:
    return b"%d %d\n" % (first, second)
