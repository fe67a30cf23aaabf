"""Running the compiled parser of an example file, with tables that are large enough for it."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simulator.compiling.op import Op, Steps
from simulator.compiling.operands import Array, as_records
from simulator.formats.examples.parse_tables import (
    COLUMNS,
    GROUPS_REMEMBERED,
    Cursor,
    EventRange,
    Word,
)
from simulator.formats.files import DEEPEST_NESTING
from simulator.formats.size_limit import require_within_limit
from simulator.model.errors import SimulatorError
from simulator.model.examples import EVENT, SPAN
from simulator.model.words import count

INITIAL_CAPACITY = 4096  # rows in each table, so that most small files are read only once
MAX_INTERPRETED = 100_000  # bytes and rows: a few tenths of a second, where compiling takes ten
MAX_VISITS = 10**9  # a few seconds
BYTES_PER_WORD = 150  # once Python holds it


class Capacity(NamedTuple):
    """How many rows to allocate for each of the parser's tables. `Cursor` has the same names."""

    examples: int
    events: int
    fields: int
    spans: int
    values: int
    words: int
    selections: int
    visits: int


class ParseResult(NamedTuple):
    """The tables that an op has filled. Each has a spare row after those that are counted."""

    cursor: Any
    header: Array
    event_starts: Array
    frequencies: Array
    events: Array
    span_starts: Array
    lines: Array
    spans: Array
    values: Array
    words: Array


def run(op: Op, data: bytes | bytearray, header: Sequence[float], **start: int) -> ParseResult:
    """Run a compiled parser over `data`, and again with larger tables if it needs them.

    `start` gives the first values of the fields of the `Cursor`.
    """
    capacity = Capacity(*[min(len(data), INITIAL_CAPACITY)] * len(Capacity._fields))
    while True:
        parsed = _run_in(capacity, op, data, header, start)
        needed = Capacity(*(getattr(parsed.cursor, name) for name in Capacity._fields))
        if parsed.cursor.problem or all(map(operator.le, needed, capacity)):
            return parsed
        _require_capacity(needed, parsed.cursor.event_procs)
        capacity = Capacity(*map(max, needed, capacity))


def _require_capacity(capacity: Capacity, event_procs: int) -> None:
    tables = capacity.events * EVENT.itemsize + capacity.spans * SPAN.itemsize + capacity.values * 4
    size = tables + (capacity.words + event_procs) * BYTES_PER_WORD
    require_within_limit(size, f"A set of {count(capacity.events, 'event')}")
    if capacity.visits > MAX_VISITS:
        raise SimulatorError(f"Its event lists select more than {MAX_VISITS:,} events in all.")


def _run_in(
    capacity: Capacity,
    op: Op,
    data: bytes | bytearray,
    header: Sequence[float],
    start: dict[str, int],
) -> ParseResult:
    cursor = Cursor.array(1)
    for name, value in (
        start | {"event_capacity": capacity.events, "visit_capacity": capacity.visits}
    ).items():
        cursor[name] = value
    parsed = ParseResult(
        as_records(cursor)[0],
        np.array(header),
        event_starts=np.empty(capacity.examples + 1, np.int64),
        frequencies=np.empty(capacity.examples + 1, np.float32),
        events=np.zeros(capacity.events + 1, EVENT),
        span_starts=np.empty(capacity.fields + 1, np.int64),
        lines=np.empty(capacity.fields + 1, np.int64),
        spans=np.empty(capacity.spans + 1, SPAN),
        values=np.empty(capacity.values + 1, np.float32),
        words=Word.array(capacity.words + 1),
    )
    tables = parsed._asdict() | {
        "data": np.frombuffer(data, np.uint8),
        "cursor": cursor,
        "real": cursor["bits"].view(np.float32),
        "awaited": np.empty(DEEPEST_NESTING, np.uint8),
        "settings": parsed.events.view(np.float32).reshape(-1, len(COLUMNS)),
        "fields": parsed.events.view(np.int32).reshape(-1, len(COLUMNS)),
        "seen_groups": Word.array(GROUPS_REMEMBERED),
        "selection": EventRange.array(capacity.selections + 1),
    }
    work = len(data) - start["at"] + capacity.events + capacity.visits if start["wanted"] else 0
    if work > MAX_INTERPRETED or op.is_compiled:
        steps = Steps(ticks=1)
        steps.add(op, **tables)
        steps.run()
    else:
        plain = {name: _for_python(tables[name]) for name in op.argument_names}
        op.function(*(plain | {"cursor": parsed.cursor}).values())
    return parsed


def _for_python(array: Array) -> Any:
    """View an array so that its elements are Python's own numbers, as an op expects."""
    return as_records(array) if array.dtype.names else array.data
