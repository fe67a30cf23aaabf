"""A user's table: named columns of text, whatever kind of file it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from simulator.model.errors import SimulatorError, unknown
from simulator.model.numerals import is_missing, read_number, readings
from simulator.model.words import meant

CELLS_SAMPLED = 500
ID_HEADING = re.compile(r"(?i:(^|[\W_])(id|no|nr|index|key|code)\.?$|^#$)|[a-z]I[dD]$")


@dataclass(frozen=True, eq=False, repr=False)
class Sheet:
    source: str  # the name of its file
    columns: dict[str, tuple[str, ...]]  # the cells under each heading
    rows: tuple[int, ...]  # each row's number in the file, from 1
    decimal: str | None = "."  # None if the file does not show which mark it uses
    notes: tuple[str, ...] = ()  # what the reader passed over

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"Sheet({self.source!r}, rows={len(self)}, columns={list(self.columns)})"

    def find(self, name: str) -> str | None:
        return meant(name, self.columns)

    def heading(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise unknown(f"column in {self.source} called", name, self.columns)
        return found

    def place(self, row: int, heading: str) -> str:
        return f"{self.source}, row {self.rows[row]}, column '{heading}'"

    def holds_numbers(self, heading: str) -> bool:
        """Whether most of what a column holds is numbers, so that the rest are likely slips."""
        filled = [cell for cell in self.columns[heading] if not is_missing(cell)]
        filled = filled[:: len(filled) // CELLS_SAMPLED + 1]
        return 2 * sum(bool(readings(cell)) for cell in filled) > len(filled)

    def holds_ids(self, heading: str) -> bool:
        """Whether a column is headed like an ID, and has a different value in every row."""
        return bool(ID_HEADING.search(heading)) and len(set(self.columns[heading])) == len(self)

    def numbers(self, heading: str) -> NDArray[np.float64]:
        """NaN where a cell is missing."""
        values = np.empty(len(self))
        for row, cell in enumerate(self.columns[heading]):
            try:
                values[row] = read_number(cell, self.decimal)
            except SimulatorError as problem:
                raise SimulatorError(f"{self.place(row, heading)}: {problem}") from None
        return values

    def only(self, rows: Sequence[int]) -> Self:
        columns = {name: tuple(cells[row] for row in rows) for name, cells in self.columns.items()}
        return replace(self, columns=columns, rows=tuple(self.rows[row] for row in rows))
