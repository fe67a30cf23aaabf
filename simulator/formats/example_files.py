"""Lens's example files, text or binary, as bytes and as streams."""

import codecs
import math
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Protocol

from simulator.formats.example_binary import MARK, BinaryReader
from simulator.formats.example_parser import TextReader
from simulator.formats.example_writing import as_binary_file, as_text_file
from simulator.formats.files import as_text, require_unpackable
from simulator.model.errors import SimulatorError, located
from simulator.model.example_edits import joined
from simulator.model.examples import Defaults, ExampleSet

USUAL = Defaults()
FIRST_PART = 20_000  # examples


class Reader(Protocol):
    """One of the two forms. Until it is fed the end, data that stops short is no error."""

    @property
    def waiting(self) -> int:
        """How much has been fed and not yet read."""

    def feed(self, data: bytes) -> None:
        """Take the next part of the data. An empty one is the end."""

    def header(self, name: str, defaults: Defaults) -> ExampleSet | None:
        """A set of no examples, or None if more data is needed."""

    def examples(self, header: ExampleSet, limit: float) -> ExampleSet:
        """The next examples, as far as they have arrived whole."""


def decode_examples(
    data: bytes, name: str, source: str, limit: int | None = None, defaults: Defaults = USUAL
) -> ExampleSet:
    """The set in `data`, or its first `limit` examples. Messages call the data `source`.

    `defaults` stand where the header is silent. To append to a set as Lens does, pass that set's.
    """
    reader: Reader
    if data.startswith(MARK):
        reader = BinaryReader(source, data)
    else:
        with located(source):
            reader = TextReader(source, as_text(data))
    return read_whole(reader, name, math.inf if limit is None else limit, defaults)


def read_whole(reader: Reader, name: str, limit: float, defaults: Defaults) -> ExampleSet:
    header = reader.header(name, defaults)
    assert header is not None, "a reader with all its data gives a header or an error"
    if isinstance(reader, BinaryReader):
        return reader.examples(header, limit)
    # Text takes several times the memory of its set to read, so a large one is read in parts.
    parts, done = [], 0
    while part := reader.examples(header, min(limit - done, max(FIRST_PART, done // 8))):
        parts.append(part)
        done += len(part)
    return parts[0] if len(parts) == 1 else joined(header, *parts) if parts else header


def encode_examples(examples: ExampleSet, *, binary: bool = False, header: bool = True) -> bytes:
    """A file that Lens reads as the same set. Without a header it can go on the end of another."""
    if binary and not header:
        raise SimulatorError("A binary example file cannot be appended to.")
    return as_binary_file(examples) if binary else as_text_file(examples, header).encode()


class ExampleStream:
    """Examples, parsed as they are asked for. `read` gives more bytes, or b"" at the end."""

    def __init__(
        self, read: Callable[[], bytes], name: str, source: str, defaults: Defaults = USUAL
    ) -> None:
        self._source, self._has_ended = source, False
        parts, start = iter(read, b""), b""
        while _could_begin_a_mark(start) and (part := next(parts, b"")):
            start += part
        self._parts: Iterator[bytes] = chain([start], parts)
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # has no one-byte `;`
            self._parts = map(str.encode, codecs.iterdecode(self._parts, "utf-16", "replace"))
        self._reader: Reader = (BinaryReader if start.startswith(MARK) else TextReader)(source)
        self._read_more()
        while (header := self._reader.header(name, defaults)) is None:
            self._read_more()
        self.header: ExampleSet = header

    def take(self, count: int) -> ExampleSet:
        """The next `count` examples, or as many as are left."""
        parts = []
        while True:
            if part := self._reader.examples(self.header, count):
                parts.append(part)
                count -= len(part)
            if count <= 0 or self._has_ended:
                return parts[0] if len(parts) == 1 else joined(self.header, *parts)
            self._read_more()

    def _read_more(self) -> None:
        with located(f"{self._source}: One example is too long"):
            require_unpackable(self._reader.waiting)
        part = next(self._parts, b"")
        self._has_ended = not part
        self._reader.feed(part)


def _could_begin_a_mark(start: bytes) -> bool:
    marks = MARK, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
    return any(mark.startswith(start) and mark != start for mark in marks)
