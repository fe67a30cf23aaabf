"""The ranges of an example file, kept as text and then turned into spans all at once."""

import re
from array import array

import numpy as np

from simulator.formats.scanner import COMMENT, GAP, MOST_DIGITS, NUMBER, Scanner
from simulator.model.arrays import Floats, Integers, Records
from simulator.model.examples import EVERY_UNIT, NO_GROUP, SPAN

UNIT = rf"[0-9]{{1,{MOST_DIGITS}}}+(?![0-9.])"
# The bodies of dense and sparse ranges. The first choice in NUMBERS is only a short cut.
NUMBERS = rf"(?:[0-9]++\.?+[0-9]*+ (?=[0-9])|{NUMBER}{GAP})*+"
UNITS = rf"(?:\*{GAP}|(?:{UNIT}{GAP}(?:-{UNIT}{GAP})?+)*+)"
ONE_NUMBER = re.compile(NUMBER)


def as_number(word: str) -> float:
    return float("nan" if word == "-" else word)


class Ranges:
    """Every range read so far. One that lists nothing is left out."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._values = array("f")
        self._groups: dict[str, int] = {}
        self._dense: list[int] = []  # flat rows: position, start, group, first, count, bare
        self._sparse: list[int] = []  # flat rows: position, start, group
        self._unit_lists: list[str] = []

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(self._groups)

    def group(self, name: str) -> int:
        return self._groups.setdefault(name, len(self._groups)) if name else NO_GROUP

    def add_dense(self, position: int, numbers: str, group: int, first: int | None) -> None:
        try:
            row = list(map(float, numbers.split()))
        except ValueError:  # it has a comment, a lone dash, or numbers that touch
            row = list(map(as_number, ONE_NUMBER.findall(COMMENT.sub("", numbers))))
        bare = group == NO_GROUP and first is None
        self._dense += position, len(self._values), group, first or 0, len(row), bare
        self._values.fromlist(row)

    def add_sparse(self, position: int, units: str, group: int, value: float) -> None:
        self._sparse += position, len(self._values), group
        self._unit_lists.append(units)
        self._values.append(value)

    def finish(self) -> tuple[Records, Integers, Floats]:
        """The spans in the order written, the position of each one's range, and their values."""
        values = np.array(self._values, np.float32)
        dense, dense_positions = self._dense_spans()
        sparse, sparse_positions = self._sparse_spans()
        positions = np.concatenate([dense_positions, sparse_positions])
        order = np.argsort(positions, kind="stable")
        spans, positions = np.concatenate([dense, sparse])[order], positions[order]
        if np.isinf(values).any():
            span = np.searchsorted(spans["start"], np.isinf(values).argmax(), "right") - 1
            raise self._scanner.error("This range has a value too large to hold.", positions[span])
        return spans, positions, values

    def _dense_spans(self) -> tuple[Records, Integers]:
        positions, *columns = np.array(self._dense, np.int64).reshape(-1, 6).T
        spans = np.zeros(len(positions), SPAN)
        spans["start"], spans["group"], spans["first"], spans["count"], spans["bare"] = columns
        spans["dense"] = spans["opens"] = True
        return spans, positions

    def _sparse_spans(self) -> tuple[Records, Integers]:
        # As numbers: infinity opens each range, NaN is `*`, and a negative closes a span.
        text = COMMENT.sub("", " inf ".join(["", *self._unit_lists]))
        entries = np.array(text.replace("-", " -").replace("*", "nan").split(), float)
        opens, closes = np.isinf(entries), np.signbit(entries)
        begins = np.flatnonzero(~opens & ~closes)
        first, last = (
            entries[begins],
            np.abs(entries[begins + np.append(closes, False)[begins + 1]]),
        )
        ranges = np.array(self._sparse, np.int64).reshape(-1, 3)[np.cumsum(opens)[begins] - 1]

        spans = np.zeros(len(begins), SPAN)
        positions, spans["start"], spans["group"] = ranges.T
        spans["first"] = np.nan_to_num(first)
        spans["count"] = np.nan_to_num(last - first + 1, nan=EVERY_UNIT)
        spans["opens"] = opens[begins - 1]
        if (backwards := np.flatnonzero(last < first)).size:
            span = backwards[0]
            problem = f"The span {first[span]:.0f}-{last[span]:.0f} ends below its start."
            raise self._scanner.error(problem, positions[span])
        return spans, positions
