"""The data of a text example file, which is kept as text and then taken apart all at once."""

import re
from typing import NamedTuple

import numpy as np

from simulator.formats.example_spans import Entries, Ranges
from simulator.formats.numbers import as_numbers, as_singles
from simulator.formats.scanner import COMMENT, GAP, MOST_DIGITS, NUMBER
from simulator.model.arrays import Floats, Integers, Mask
from simulator.model.example_edits import starts_of
from simulator.model.examples import NO_GROUP

DIGITS = rf"[0-9]{{1,{MOST_DIGITS}}}+"
UNIT = rf"{DIGITS}(?![0-9.])"
# The rows of dense and sparse ranges. In each, the first way to repeat is only a short cut.
NUMBERS = rf"(?:[0-9]++\.?+[0-9]*+\s++(?!#)|{NUMBER}{GAP})*+"
UNITS = rf"(?:\*{GAP}|(?:{DIGITS}\s++(?![-#])|{UNIT}{GAP}(?:-{UNIT}{GAP})?+)*+)"
WORD = re.compile(rf"{NUMBER}|:".encode())

# What leaves only numbers and the colon before each row. `?` was white space outside ASCII.
BLANKS = b"ITBitb({?" + bytes(range(32))
BLANKING = bytes.maketrans(BLANKS, b" " * len(BLANKS))
SEPARATING = (b"*", b"nan"), (b"-", b" -"), (b"e -", b"e-"), (b"E -", b"E-")


class Bracket(NamedTuple):
    """What the brackets before a row say."""

    group: int = NO_GROUP
    first: int | None = None
    value: float | None = None


class Data(NamedTuple):
    """Every field and range, taken apart."""

    ranges: Ranges  # each field opens with one, which may be empty
    opens_field: Mask
    gives_inputs: Mask
    gives_targets: Mask
    has_own_value: Mask
    dense_values: Floats
    entries: Entries


class Rows:
    """Pieces of text that the grammar has accepted. In them a letter and a colon open each row."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._positions: list[int] = []
        self._brackets: list[Bracket] = []

    def add_fields(self, position: int, fields: str) -> None:
        self._pieces.append(fields)
        self._positions.append(position)

    def add_range(self, position: int, opener: str, bracket: Bracket, row: str) -> None:
        """A range in brackets, whose opener stands in for the letter."""
        self.add_fields(position, f"{opener}:{row}")
        self._brackets.append(bracket)

    def finish(self) -> Data:
        text = "".join(self._pieces)
        if "#" in text:
            text = "".join(COMMENT.sub(_blank, piece) for piece in self._pieces)
        data = text.encode("ascii", "replace")
        codes = np.frombuffer(data, np.uint8)
        openings = np.flatnonzero(codes == ord(":")) - 1
        piece_starts = starts_of(list(map(len, self._pieces)))
        pieces = piece_starts.searchsorted(openings, "right") - 1
        positions = np.array(self._positions, np.int64)[pieces] + openings - piece_starts[pieces]

        def opens_with(letters: bytes) -> Mask:
            return np.isin(codes[openings], list(letters))

        dense, bracketed = opens_with(b"ITB("), opens_with(b"({")
        numbers, sizes = _read_rows(data.translate(BLANKING))
        is_value = np.repeat(dense, sizes)

        group, first, value = np.full((3, len(openings)), np.nan)
        group[:] = NO_GROUP
        brackets = np.array(self._brackets, float).reshape(-1, 3)  # None becomes NaN
        group[bracketed], first[bracketed], value[bracketed] = brackets.T
        has_own_value = np.zeros(len(openings), bool)
        has_own_value[bracketed] = [bracket.value is not None for bracket in self._brackets]
        ranges = Ranges(
            positions,
            dense,
            sizes,
            group.astype(np.int64),
            first=np.nan_to_num(first).astype(np.int64),
            bare=dense & (group == NO_GROUP) & np.isnan(first),
            value=as_singles(value),
        )
        return Data(
            ranges,
            opens_field=~bracketed,
            gives_inputs=opens_with(b"IiBb"),
            gives_targets=opens_with(b"TtBb"),
            has_own_value=has_own_value,
            dense_values=as_singles(numbers[is_value]),
            entries=numbers[~is_value],
        )


def _blank(comment: re.Match[str]) -> str:
    return " " * len(comment[0])


def _read_rows(text: bytes) -> tuple[Entries, Integers]:
    """All the numbers, and how many of them follow each colon."""
    for old, new in SEPARATING:
        text = text.replace(old, new)
    try:
        numbers = as_numbers(text.replace(b":", b" "))
    except ValueError:  # numbers touch in some rarer way, as in `1.5.5`
        text = b" ".join(WORD.findall(text))
        numbers = as_numbers(text.replace(b":", b" "))
    codes = np.frombuffer(text, np.uint8)
    is_colon = codes == ord(":")
    in_word = (codes != ord(" ")) & ~is_colon
    marks = is_colon.copy()
    marks[1:] |= in_word[1:] & ~in_word[:-1]
    colons = np.flatnonzero(np.append(is_colon[marks], True))
    return numbers, np.diff(colons) - 1
