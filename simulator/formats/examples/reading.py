"""Readers of data that may arrive in parts: first its header, then any number of examples."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import repeat
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from simulator.compiling.op import Op
from simulator.compiling.operands import Array
from simulator.formats.examples.binary import CUT_SHORT, WORD, read_binary
from simulator.formats.examples.filling import (
    EVENT_PROC,
    EXAMPLE_PROC,
    GIVEN_TWICE,
    GROUP,
    INPUTS,
    NAME,
    NO_SUCH_EVENT,
    SETTINGS,
)
from simulator.formats.examples.problems import MESSAGES
from simulator.formats.examples.running import Reading, run
from simulator.formats.examples.text import NO_EVENT_LEFT, read_text
from simulator.formats.examples.tokens import NEVER_CLOSED
from simulator.formats.files import as_text
from simulator.formats.numbers import as_number, shortest
from simulator.formats.places import Place, quoted, with_newlines
from simulator.model.arrays import runs
from simulator.model.errors import SimulatorError, located
from simulator.model.example_edits import empty_set
from simulator.model.examples import NO_GROUP, TIMES, Defaults, ExampleSet
from simulator.model.words import count

PROCS_NOT_RUN = "Its Tcl procs are kept, but they are not run."
COMMENT_LINE = re.compile(r"(?<=\n)#.*\n?")
ODD_SPACE = re.compile(r"[^\S \t-\r]")
ADVICE = {  # for what is found where the data of an example should go on
    r"[-.0-9]*,": "Separate numbers with spaces, and write decimals with a point.",
    r"name:|freq:|\Z": "Each example ends with ';'.",
    "|".join(SETTINGS): "A setting goes before the first example, or in an event's [ ].",
    r"[-.*0-9]": "Values follow 'I:' or 'T:'. Unit numbers, such as 0 3-7, follow 'i:' or 't:'.",
    r"(?i)(name|freq|proc|max|min|grace|(def|act)?[it]|b)\s*:": (
        "Keywords have a fixed letter case, and no space before the colon."
    ),
}


class Reader(ABC):
    """One of the two forms. Until it is fed the end, data that stops short is no error."""

    op: ClassVar[Op]

    def __init__(self, source: str) -> None:
        self._source = source
        self._data: bytes | bytearray = b""
        self._position, self._is_whole = 0, False

    @property
    def waiting(self) -> int:
        """How much has been fed and not yet read."""
        return len(self._data) - self._position

    @abstractmethod
    def feed(self, data: bytes) -> None:
        """Take the next part of the data. An empty one is the end."""

    def header(self, name: str, defaults: Defaults) -> ExampleSet | None:
        """A set of no examples, or None if more data is needed."""
        reading = self._run(defaults, wanted=0)
        if self._stops_short(reading.cursor) or (reading.cursor.is_open and not self._is_whole):
            return None
        self._position = reading.cursor.at
        numbers = dict(zip(SETTINGS.values(), self._as_typed(reading.header), strict=True))
        values = {key: None if math.isnan(value) else value for key, value in numbers.items()}
        times = {time: value for time in TIMES if (value := values.pop(time)) is not None}
        procs = self._texts(reading.words[: reading.cursor.words])
        header = replace(
            empty_set(name),
            settings=times,
            defaults=Defaults(**values),
            proc=procs[-1] if procs else "",
            earlier_procs=tuple(procs[:-1]),
            source=Path(self._source).name,
        )
        return _with_proc_note(self._after_header(header, reading.cursor))

    def examples(self, header: ExampleSet, limit: int) -> ExampleSet:
        """The next examples, as far as they have arrived whole."""
        if limit < 1:
            return header
        reading = self._run(header.defaults, wanted=limit)
        if self._stops_short(cursor := reading.cursor):
            return self.examples(header, cursor.examples)
        self._position = cursor.at
        return _with_proc_note(self._set(header, reading)) if cursor.examples else header

    def _run(self, defaults: Defaults, **start: int) -> Reading:
        header = list(initial_settings(defaults).values())
        with located(self._source):
            return run(self.op, self._data, header, at=self._position, **start)

    def _stops_short(self, cursor: Any) -> bool:
        """Whether more data may mend what the op found wrong. Any other problem is raised."""
        is_at_end = cursor.problem_at == len(self._data) or cursor.problem == NEVER_CLOSED
        if cursor.problem and (self._is_whole or not is_at_end):
            raise self._error(cursor)
        return bool(cursor.problem)

    def _set(self, header: ExampleSet, reading: Reading) -> ExampleSet:
        cursor = reading.cursor
        reading.event_starts[cursor.examples] = cursor.events
        reading.span_starts[cursor.fields] = cursor.spans
        words = reading.words[: cursor.words]
        spans = _first(cursor.spans, reading.spans)

        def by_owner(kind: int) -> dict[int, str]:
            own = words.compress(words["kind"] == kind)
            owners = runs(own["owner"], own["owners"]).tolist()
            texts = np.array(self._texts(own), object).repeat(own["owners"]).tolist()
            return dict(zip(owners, texts, strict=True))

        names = by_owner(NAME)
        return replace(
            header,
            names=tuple(map(names.get, range(cursor.examples), repeat(""))),
            frequencies=_first(cursor.examples, reading.frequencies),
            event_starts=_first(cursor.examples + 1, reading.event_starts),
            events=_first(cursor.events, reading.events),
            span_starts=_first(cursor.fields + 1, reading.span_starts),
            spans=spans,
            values=_first(cursor.values, reading.values),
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
        numbers[used] = list(map(groups.get, names))
        spans["group"] = numbers[spans["group"]]
        return tuple(groups)

    def _as_typed(self, settings: Array) -> Sequence[float]:
        return list(map(float, settings))

    @abstractmethod
    def _after_header(self, header: ExampleSet, cursor: Any) -> ExampleSet: ...

    @abstractmethod
    def _texts(self, words: Array) -> list[str]: ...

    @abstractmethod
    def _error(self, cursor: Any) -> SimulatorError: ...


class TextReader(Reader):
    """The op reads a copy of the text that has one byte for each character."""

    op = read_text

    def __init__(self, source: str, text: str | None = None) -> None:
        super().__init__(source)
        self._text, self._undecoded = "", bytearray()
        self._start = Place()  # of what is left of the text
        self._line, self._counted_to = 1, 0
        self._dropped_note = ""
        if text is not None:
            self._extend(text)
            self._is_whole = True

    @property
    def waiting(self) -> int:
        return super().waiting + len(self._undecoded)

    def feed(self, data: bytes) -> None:
        # Up to a semicolon no character, line end or number can be cut in two.
        self._undecoded += data
        self._is_whole = not data
        if self._is_whole or b";" in data:
            end = len(self._undecoded) if self._is_whole else self._undecoded.rindex(b";") + 1
            with located(self._source):
                self._extend(as_text(bytes(self._undecoded[:end])))
            del self._undecoded[:end]

    def _extend(self, text: str) -> None:
        text, done = with_newlines(text), self._position
        plain = text if text.isascii() else ODD_SPACE.sub(" ", text)
        self._start = self._start.after(self._text[:done])
        self._text = self._text[done:] + text
        self._data = self._data[done:] + plain.encode("ascii", "replace")
        self._line, self._counted_to, self._position = self._start.line, 0, 0

    def _run(self, defaults: Defaults, **start: int) -> Reading:
        return super()._run(defaults, line=self._line, line_counted_to=self._counted_to, **start)

    def _set(self, header: ExampleSet, reading: Reading) -> ExampleSet:
        self._line, self._counted_to = reading.cursor.line, reading.cursor.line_counted_to
        self._dropped_note = ""
        lines = _first(reading.cursor.fields, reading.lines)
        return replace(super()._set(header, reading), lines=lines)

    def _after_header(self, header: ExampleSet, cursor: Any) -> ExampleSet:
        if not (dropped := " ".join(re.sub("#.*", "", self._text[: cursor.sizes_end]).split())):
            return header
        self._dropped_note = (
            f"The '{dropped}' that starts the file is ignored, as it is in Lens. "
            "If it counts the first example's events, put ';' before it."
        )
        return replace(header, notes=(f"{header.source}: {self._dropped_note}",))

    def _texts(self, words: Array) -> list[str]:
        texts = _pieces(self._text, words)
        return [COMMENT_LINE.sub("", text) if "#" in text else text for text in texts]

    def _error(self, cursor: Any) -> SimulatorError:
        text, at = self._text, cursor.problem_at
        advice = (advice for found, advice in ADVICE.items() if re.compile(found).match(text, at))
        message = _message(cursor, found=quoted(text, at), advice=next(advice, ""))
        if cursor.problem in (NO_EVENT_LEFT, NO_SUCH_EVENT, GIVEN_TWICE) and not cursor.examples:
            message = f"{message} {self._dropped_note}"  # its count may be what was dropped
        return SimulatorError(f"{self._source}, {self._start.after(text[:at])}: {message}".rstrip())


class BinaryReader(Reader):
    op = read_binary

    def __init__(self, source: str, data: bytes | None = None) -> None:
        super().__init__(source)
        self._data = bytearray() if data is None else data
        self._is_whole = data is not None
        self._is_stream = data is None  # so it runs to its end, whatever its header promises
        self._dropped = self._promised = 0

    def feed(self, data: bytes) -> None:
        if self._position:
            self._data = self._data[self._position :]
        self._data += data
        self._dropped, self._position, self._is_whole = self._dropped + self._position, 0, not data

    def examples(self, header: ExampleSet, limit: int) -> ExampleSet:
        if self._is_stream:
            return super().examples(header, limit)
        examples = super().examples(header, limit := min(limit, self._promised))
        if len(examples) < limit:
            raise self._error_at(len(self._data), MESSAGES[CUT_SHORT])
        return examples

    def _as_typed(self, settings: Array) -> Sequence[float]:
        return [as_number(shortest(value)) for value in settings.tolist()]

    def _after_header(self, header: ExampleSet, cursor: Any) -> ExampleSet:
        self._promised = cursor.promised
        if cursor.promised < 0 and not self._is_stream:
            raise self._error_at(cursor.at - WORD, f"It cannot hold {cursor.promised} examples.")
        return header

    def _texts(self, words: Array) -> list[str]:
        with located(f"{self._source}: A name or a proc"):
            return as_text(b"\0".join([b"", *_pieces(self._data, words)])).split("\0")[1:]

    def _error(self, cursor: Any) -> SimulatorError:
        return self._error_at(cursor.problem_at, _message(cursor))

    def _error_at(self, position: int, message: str) -> SimulatorError:
        return SimulatorError(f"{self._source}, byte {self._dropped + position:,}: {message}")


def initial_settings(defaults: Defaults) -> dict[str, float]:
    """What an event has until it is given something else."""
    values = dict.fromkeys(TIMES) | asdict(defaults)
    return {name: math.nan if value is None else value for name, value in values.items()}


def _first(rows: int, table: Array) -> Array:
    """Without holding on to a table that is mostly empty, or copying one that is full."""
    return table[:rows] if rows + 1 >= len(table) else table[:rows].copy()


def _pieces(data: Any, words: Array) -> list[Any]:
    starts, ends = words["start"].tolist(), words["end"].tolist()
    return [data[start:end] for start, end in zip(starts, ends, strict=True)]


def _message(cursor: Any, **blanks: str) -> str:
    first, second = cursor.detail, cursor.other_detail
    return MESSAGES[cursor.problem].format(
        first,
        second,
        events=count(first, "event"),
        side="inputs" if second == INPUTS else "targets",
        keyword=abs(first).to_bytes(8).lstrip(b"\0").decode("latin-1"),
        **blanks,
    )


def _with_proc_note(examples: ExampleSet) -> ExampleSet:
    procs = examples.proc, examples.earlier_procs, examples.example_procs, examples.event_procs
    note = f"{examples.source}: {PROCS_NOT_RUN}"
    if not any(procs) or note in examples.notes:
        return examples
    return replace(examples, notes=(*examples.notes, note))
