"""The base class for reading an example file that may arrive in parts, as from a pipe."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from simulator.compiling.op import Op
from simulator.compiling.operands import Array
from simulator.formats.examples.messages import MESSAGES
from simulator.formats.examples.parse_tables import (
    EVENT_PROC,
    EXAMPLE_PROC,
    GROUP,
    INPUTS,
    NAME,
    SETTINGS,
)
from simulator.formats.examples.run_parser import ParseResult, run
from simulator.formats.examples.tokens import NEVER_CLOSED
from simulator.model.arrays import runs
from simulator.model.errors import SimulatorError, located
from simulator.model.example_edits import empty_set
from simulator.model.examples import NO_GROUP, TIMES, Defaults, ExampleSet
from simulator.model.words import count

PROCS_NOT_RUN = "The Tcl in its header is kept, but only a script's loadExamples runs that."


class Reader(ABC):
    """Reads an example file, text or binary. Until the end is fed, it waits for more data."""

    op: ClassVar[Op]

    def __init__(self, source: str) -> None:
        self._source = source
        self._data: bytes | bytearray = b""
        self._position, self._is_whole = 0, False

    @property
    def waiting(self) -> int:
        """How many bytes have been fed and not yet read."""
        return len(self._data) - self._position

    @abstractmethod
    def feed(self, data: bytes) -> None:
        """Take the next part of the file's bytes. Empty bytes mark the end of the file."""

    def header(self, name: str, defaults: Defaults) -> ExampleSet | None:
        """Read the header as a set of no examples, or return None if more data is needed."""
        parsed = self._run(defaults, wanted=0)
        if self._stops_short(parsed.cursor) or (parsed.cursor.is_open and not self._is_whole):
            return None
        self._position = parsed.cursor.at
        numbers = dict(zip(SETTINGS.values(), self._as_typed(parsed.header), strict=True))
        values = {key: None if math.isnan(value) else value for key, value in numbers.items()}
        times = {time: value for time in TIMES if (value := values.pop(time)) is not None}
        procs = self._texts(parsed.words[: parsed.cursor.words])
        header = replace(
            empty_set(name),
            settings=times,
            defaults=Defaults(**values),
            proc=procs[-1] if procs else "",
            earlier_procs=tuple(procs[:-1]),
            source=Path(self._source).name,
        )
        return _with_proc_note(self._after_header(header, parsed.cursor))

    def examples(self, header: ExampleSet, limit: int) -> ExampleSet:
        """Read up to `limit` more examples, as far as they have arrived whole."""
        if limit < 1:
            return header
        parsed = self._run(header.defaults, wanted=limit)
        if self._stops_short(cursor := parsed.cursor):
            return self.examples(header, cursor.examples)
        self._position = cursor.at
        return _with_proc_note(self._set(header, parsed)) if cursor.examples else header

    def _run(self, defaults: Defaults, **start: int) -> ParseResult:
        header = list(defaults.of_an_event.values())
        with located(self._source):
            return run(self.op, self._data, header, at=self._position, **start)

    def _stops_short(self, cursor: Any) -> bool:
        """Return whether more data may mend the op's problem. Raise any other problem."""
        is_at_end = cursor.problem_at == len(self._data) or cursor.problem == NEVER_CLOSED
        if cursor.problem and (self._is_whole or not is_at_end):
            raise self._error(cursor)
        return bool(cursor.problem)

    def _set(self, header: ExampleSet, parsed: ParseResult) -> ExampleSet:
        cursor = parsed.cursor
        parsed.event_starts[cursor.examples] = cursor.events
        parsed.span_starts[cursor.fields] = cursor.spans
        words = parsed.words[: cursor.words]
        spans = first_rows(cursor.spans, parsed.spans)

        def by_owner(kind: int) -> dict[int, str]:
            if not len(own := words.compress(words["kind"] == kind)):
                return {}
            owners = runs(own["owner"], own["owners"]).tolist()
            texts = np.array(self._texts(own), object).repeat(own["owners"]).tolist()
            return dict(zip(owners, texts, strict=True))

        names = by_owner(NAME)
        return replace(
            header,
            names=tuple(map(names.get, range(cursor.examples), repeat(""))),
            frequencies=first_rows(cursor.examples, parsed.frequencies),
            event_starts=first_rows(cursor.examples + 1, parsed.event_starts),
            events=first_rows(cursor.events, parsed.events),
            span_starts=first_rows(cursor.fields + 1, parsed.span_starts),
            spans=spans,
            values=first_rows(cursor.values, parsed.values),
            groups=self._number_groups(spans, words),
            example_procs=by_owner(EXAMPLE_PROC),
            event_procs=by_owner(EVENT_PROC),
        )

    def _number_groups(self, spans: Array, words: Array) -> tuple[str, ...]:
        """Give the spans their groups' numbers in place of their words', and return the names."""
        if not (words["kind"] == GROUP).any():
            return ()
        is_used = np.zeros(len(words) + 1, bool)
        is_used[spans["group"]] = True  # NO_GROUP picks the last
        used = np.flatnonzero(is_used[:-1])
        names = self._texts(words.take(used))
        groups = {name: number for number, name in enumerate(dict.fromkeys(names))}
        numbers = np.full(len(is_used), NO_GROUP, np.int32)
        numbers[used] = list(map(groups.__getitem__, names))
        spans["group"] = numbers[spans["group"]]
        return tuple(groups)

    def _as_typed(self, settings: Array) -> Sequence[float]:
        """Return the header's settings as the numbers that their author typed."""
        return list(map(float, settings))

    @abstractmethod
    def _after_header(self, header: ExampleSet, cursor: Any) -> ExampleSet:
        """Check or complete the header, as this form of file requires."""

    @abstractmethod
    def _texts(self, words: Array) -> list[str]:
        """Return the text of each name or proc."""

    @abstractmethod
    def _error(self, cursor: Any) -> SimulatorError:
        """Make the error for the problem that the op found."""


def first_rows(rows: int, table: Array) -> Array:
    """Return a table's first rows, as a copy if that frees a table that is mostly empty."""
    return table[:rows] if rows + 1 >= len(table) else table[:rows].copy()


def word_texts(data: Any, words: Array) -> list[Any]:
    """Return the text of each name or proc, given a table of where each starts and ends."""
    starts, ends = words["start"].tolist(), words["end"].tolist()
    return [data[start:end] for start, end in zip(starts, ends, strict=True)]


def problem_message(cursor: Any, **blanks: str) -> str:
    """Return the message for the mistake at which a parse stopped. `blanks` fill its template."""
    first, second = cursor.detail, cursor.other_detail
    return MESSAGES[int(cursor.problem)].format(
        first,
        second,
        events=count(first, "event"),
        side="inputs" if second == INPUTS else "targets",
        keyword=abs(first).to_bytes(8).lstrip(b"\0").decode("latin-1"),
        **blanks,
    )


def _with_proc_note(examples: ExampleSet) -> ExampleSet:
    note = f"{examples.source}: {PROCS_NOT_RUN}"
    if not (examples.proc or examples.earlier_procs) or note in examples.notes:
        return examples
    return replace(examples, notes=(*examples.notes, note))
