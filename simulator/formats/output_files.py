"""Lens's network output files: a record for each example that was run."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from simulator.formats.numbers import as_lines, as_reals
from simulator.model.arrays import Floats

DIGITS = 6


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
    pair = struct.Struct(">ii").pack if binary else _text_pair
    size_and_flag = struct.Struct(">i?").pack if binary else _text_pair
    table = as_reals if binary else partial(as_lines, digits=DIGITS)
    parts = [
        pair(record.total_updates, record.example),
        pair(len(record.events), len(record.groups)),
    ]
    for tick, event in enumerate(record.events):
        parts.append(pair(tick, event))
        for group in record.groups:
            units = np.array([values[tick] for values in group if values is not None]).T
            parts += size_and_flag(len(units), group.targets is not None), table(units)
    return b"".join(parts)


def _text_pair(first: int, second: int) -> bytes:
    return b"%d %d\n" % (first, second)
