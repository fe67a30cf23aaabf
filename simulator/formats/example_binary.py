"""Reading Lens's binary example files. Everything is big-endian, and a string ends in a zero byte.

file    = MARK, int size of a real, string proc, settings, int n, n * example
example = string name, string proc, real frequency, int events,
          int n, n * (int event, string proc, settings),
          int n, n * (events, ranges, flag, [events that take the ranges as targets]),
          int n, n * (events, ranges)
events  = int n, n * int
ranges  = int n, n * (string group, int n, flag sparse, (int first, n * real | real value, n * int))
"""

import math
import struct
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.formats.example_events import SETTINGS, Gifts, check_size, new_events, require_room
from simulator.formats.example_headers import check_frequency, check_setting, header_set, with_notes
from simulator.formats.example_spans import Ranges, as_spans, spanned
from simulator.formats.files import MOST_UNPACKED, as_text
from simulator.formats.numbers import as_number, shortest
from simulator.formats.scanner import CutShort
from simulator.model.arrays import Floats, Integers, Records
from simulator.model.errors import SimulatorError, located
from simulator.model.example_edits import runs, starts_of
from simulator.model.examples import NO_FIELD, NO_GROUP, Defaults, ExampleSet

MARK = b"\xaa\xaa\xaa\xaa"
REAL_SIZES = (4, 8)  # what Lens was built with; the file's reals take 4 bytes either way
INT, REAL, FLAG = struct.Struct(">i"), struct.Struct(">f"), struct.Struct("?")
SETTING_VALUES = struct.Struct(f">{len(SETTINGS)}f")
NO_SUCH_EVENT = "This event is beyond the last of its example. The file is damaged."
SIZE = struct.Struct(">I")  # a count, read so that a negative one leads far beyond the end
WORD = INT.size
RANGE_HEAD = WORD + FLAG.size + WORD  # its size, whether it is sparse, and its first unit or value


class Cursor:
    """A place in some bytes, which moves forward as values are taken."""

    def __init__(self, source: str, data: bytes) -> None:
        self.source, self.data, self.position = source, bytearray(data), 0
        self._dropped = 0

    def extend(self, data: bytes) -> None:
        """Add to the end of the data, and drop what has been passed."""
        del self.data[: self.position]
        self._dropped, self.position = self._dropped + self.position, 0
        self.data += data

    def take(self, layout: struct.Struct) -> tuple[float, ...]:
        try:
            values = layout.unpack_from(self.data, self.position)
        except struct.error:
            raise self.cut_short() from None
        self.position += layout.size
        return values

    def count(self) -> int:
        try:
            number: int = INT.unpack_from(self.data, self.position)[0]
        except struct.error:
            raise self.cut_short() from None
        if number < 0:
            raise self.error(f"{number} cannot be a count. The file is damaged.", self.position)
        self.position += WORD
        return number

    def string(self) -> str:
        start, end = self.position, self.data.find(0, self.position)
        if end < 0:
            raise self.cut_short()
        self.position = end + 1
        if (data := self.data[start:end]).isascii():
            return data.decode()
        try:
            return as_text(bytes(data))
        except SimulatorError:
            raise self.error("A name or a proc is not text.", start) from None

    def settings(self) -> dict[str, float]:
        position = self.position
        values = zip(SETTINGS.values(), self.take(SETTING_VALUES), strict=True)
        return {name: check_setting(name, value, position, self.error) for name, value in values}

    def cut_short(self) -> SimulatorError:
        error = self.error("The file is cut short, or damaged.", len(self.data))
        return CutShort(error) if self.position <= len(self.data) + MOST_UNPACKED else error

    def error(self, problem: object, position: int) -> SimulatorError:
        return SimulatorError(f"{self.source}, byte {self._dropped + position:,}: {problem}")


class BinaryReader:
    """Reads data that may arrive in parts: first its header, then any number of examples."""

    def __init__(self, source: str, data: bytes | None = None) -> None:
        self._cursor = Cursor(source, data or b"")
        self._is_whole = data is not None
        self._is_stream = data is None  # so it runs to its end, whatever its header promises
        self._promised = 0

    @property
    def waiting(self) -> int:
        return len(self._cursor.data) - self._cursor.position

    def feed(self, data: bytes) -> None:
        self._cursor.extend(data)
        self._is_whole = not data

    def header(self, name: str, defaults: Defaults) -> ExampleSet | None:
        cursor = self._cursor
        cursor.position = len(MARK)
        try:
            if (size := cursor.count()) not in REAL_SIZES:
                raise cursor.error(f"The size of a real should be 4 or 8, not {size}.", len(MARK))
            proc, settings, self._promised = (
                cursor.string(),
                cursor.settings(),
                int(*cursor.take(INT)),
            )
        except CutShort:
            if self._is_whole:
                raise
            cursor.position = 0
            return None
        if self._promised < 0 and not self._is_stream:
            raise cursor.error(f"It cannot hold {self._promised} examples.", cursor.position - WORD)
        as_typed = {name: as_number(shortest(value)) for name, value in settings.items()}
        return header_set(name, cursor.source, defaults, as_typed, [proc])

    def examples(self, header: ExampleSet, limit: float) -> ExampleSet:
        cursor = self._cursor
        walk, start, done = Walk(cursor), cursor.position, 0
        limit = limit if self._is_stream else min(limit, self._promised)
        try:
            while done < limit and (self.waiting or not self._is_stream):
                walk.read_example()
                done += 1
        except CutShort:
            if self._is_whole:
                raise
            cursor.position = start
            return self.examples(header, done)
        return walk.finish(header) if done else header


class Walk:
    """Steps through examples, noting where their lists are. `finish` then reads all the lists."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._names: list[str] = []
        self._frequencies: list[float] = []
        self._sizes: list[int] = []
        self._total_events = 0
        self._example_procs: dict[int, str] = {}
        self._event_procs: dict[int, str] = {}
        self._event_settings: dict[int, tuple[float, ...]] = {}
        self._named: dict[int, str] = {}  # the group of each range that has one
        # The position of each example, field and range, and of each side's lists of events.
        self._examples: list[int] = []
        self._fields: list[int] = []
        self._ranges: list[int] = []
        self._inputs: list[int] = []
        self._targets: list[int] = []

    def read_example(self) -> None:
        cursor = self._cursor
        self._examples.append(cursor.position)
        name = cursor.string()
        if proc := cursor.string():
            self._example_procs[len(self._names)] = proc
        self._names.append(name)
        position = cursor.position
        self._frequencies.append(check_frequency(cursor.take(REAL)[0], position, cursor.error))
        size = cursor.count()
        try:
            check_size(size)
        except SimulatorError as problem:
            raise cursor.error(problem, cursor.position - WORD) from None
        for _ in range(cursor.count()):
            self._event(size)
        self._sizes.append(size)
        self._total_events += size

        self._skip_fields(self._inputs)
        self._skip_fields(self._targets)

    def _event(self, size: int) -> None:
        cursor = self._cursor
        if (event := cursor.count()) >= size:
            raise cursor.error(NO_SUCH_EVENT, cursor.position - WORD)
        if proc := cursor.string():
            self._event_procs[self._total_events + event] = proc
        self._event_settings[self._total_events + event] = tuple(cursor.settings().values())

    def _skip_fields(self, side: list[int]) -> None:
        """Nearly all the time goes here, so it steps through the bytes without the cursor."""
        cursor, fields = self._cursor, self._cursor.count()
        data, at, size = cursor.data, cursor.position, SIZE.unpack_from
        try:
            for _ in range(fields):
                self._fields.append(at)
                side.append(at)
                at += WORD + WORD * size(data, at)[0]
                (ranges,), at = size(data, at), at + WORD
                for _ in range(ranges):
                    if data[at]:
                        cursor.position = at
                        self._named[len(self._ranges)] = cursor.string()
                        at = cursor.position - 1
                    self._ranges.append(at := at + 1)
                    at += RANGE_HEAD + WORD * size(data, at)[0]
                if side is self._inputs:
                    also_targets, at = data[at], at + FLAG.size
                    if also_targets:
                        self._targets.append(at)
                        at += WORD + WORD * size(data, at)[0]
        except (struct.error, IndexError):
            at = max(at, len(data) + 1)
        cursor.position = at
        if at > len(data):
            raise cursor.cut_short()

    def finish(self, header: ExampleSet) -> ExampleSet:
        groups = tuple(dict.fromkeys(self._named.values()))
        spans, positions, values = self._spans(groups)
        fields = np.array(self._fields, np.int64)
        starts = starts_of(self._sizes)
        with located(self._cursor.source):
            events = new_events(self._total_events, header.defaults)
        events[list(SETTINGS.values())][list(self._event_settings)] = list(
            self._event_settings.values()
        )
        span_starts = np.append(positions.searchsorted(fields), len(spans))
        filled = np.diff(span_starts) > 0
        numbers = np.where(filled, np.cumsum(filled) - 1, NO_FIELD)
        for side, found in ("inputs", self._inputs), ("targets", self._targets):
            lists = np.array(found, np.int64)
            gifts = self._gifts(lists, numbers[fields.searchsorted(lists, "right") - 1], starts)
            gifts.deliver(events, side, starts, self._cursor.error)
        examples = replace(
            header,
            names=tuple(self._names),
            frequencies=np.array(self._frequencies, np.float32),
            event_starts=starts,
            events=events,
            span_starts=span_starts[np.append(filled, True)],
            spans=spans,
            values=values,
            groups=groups,
            example_procs=self._example_procs,
            event_procs=self._event_procs,
        )
        return with_notes(examples)

    def _spans(self, groups: Sequence[str]) -> tuple[Records, Integers, Floats]:
        positions = np.array(self._ranges, np.int64)
        group, numbers = np.full(len(positions), NO_GROUP), {g: n for n, g in enumerate(groups)}
        group[list(self._named)] = [numbers[name] for name in self._named.values()]
        sizes, dense = self._ints(positions), self._at(positions + WORD, "u1") == 0
        heads = positions + WORD + FLAG.size  # the first unit, or the value
        is_star = ~dense & (sizes > 0)
        is_star[is_star] = self._ints(heads[is_star] + WORD) < 0
        sizes[is_star] = 1
        entries = self._ints(_words(heads + WORD, sizes * ~dense)).astype(float)
        entries[starts_of(sizes * ~dense)[:-1][is_star]] = math.nan
        ranges = Ranges(
            positions,
            dense,
            sizes,
            group,
            first=self._ints(heads) * dense,
            bare=np.zeros(len(positions), bool),  # here `I: 1` and `I: (0) 1` are the same
            value=self._reals(heads),
        )
        dense_values = self._reals(_words(heads + WORD, sizes * dense))
        return as_spans(ranges, dense_values, entries, self._cursor.error)

    def _gifts(self, positions: Integers, fields: Integers, starts: Integers) -> Gifts:
        """What the lists of events at these positions do with their fields."""
        cursor, sizes = self._cursor, self._ints(positions)
        entries = self._ints(_words(positions + WORD, sizes)).astype(float)
        lists, first, count = spanned(entries, sizes, positions, cursor.error)
        examples = np.searchsorted(self._examples, positions[lists]) - 1
        if (beyond := first + count > np.diff(starts)[examples]).any():
            raise cursor.error(NO_SUCH_EVENT, positions[lists[beyond.argmax()]])
        with located(cursor.source):
            require_room(count.sum())
        lists = np.repeat(lists, count)
        return Gifts(runs(starts[examples] + first, count), fields[lists], positions[lists])

    def _ints(self, positions: Integers) -> Integers:
        return self._at(positions, ">i4").astype(np.int64)

    def _reals(self, positions: Integers) -> Floats:
        return self._at(positions, ">f4").astype(np.float32)

    def _at(self, positions: Integers, kind: str) -> NDArray[Any]:
        """The values at these positions. Nothing is aligned, so one may start at any byte."""
        data = self._cursor.data
        everywhere = np.ndarray(len(data) - np.dtype(kind).itemsize + 1, kind, data, strides=1)
        return everywhere[positions]


def _words(positions: Integers, sizes: Integers) -> Integers:
    """The position of each member of the lists that start at `positions`."""
    return np.repeat(positions, sizes) + WORD * runs(np.zeros_like(sizes), sizes)
