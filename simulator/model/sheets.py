"""A user's table: named columns of text, whatever kind of file it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from simulator.model.errors import SimulatorError, unknown
from simulator.model.numerals import is_missing, plain_numbers, read_number, readings
from simulator.model.words import count, meant

CELLS_SAMPLED = 500
ID_HEADING = re.compile(r"(?i:(^|[\W_])(id|code)\.?$|^id[\W_]|^(subject|participant)$)|[a-z]I[dD]$")
SERIAL_HEADING = re.compile(
    r"(?i)(^|[\W_])(no|nr|n°|index|key)\.?$|[\W_]num(ber)?$|#$|^unnamed: 0$"
)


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

    def note(self, rows: Sequence[int], heading: str, remark: str) -> str:
        """A remark on the first of some rows, that counts the others."""
        others = f" Likewise {count(len(rows) - 1, 'more row')}." * (len(rows) > 1)
        return f"{self.place(rows[0], heading)}: {remark}.{others}"

    def holds_numbers(self, heading: str) -> bool:
        """Whether most of what a column holds is numbers, so that the rest are likely slips."""
        filled = [cell for cell in self.columns[heading] if not is_missing(cell)]
        filled = filled[:: len(filled) // CELLS_SAMPLED + 1]
        return 2 * sum(bool(readings(cell)) for cell in filled) > len(filled)

    def holds_ids(self, heading: str) -> bool:
        """Whether a column is headed like an ID, and hardly any of its values repeat."""
        first, *others = islice(self.columns, 2)
        is_index = heading == first == "column 1" and others != ["column 2"]  # from R or pandas
        is_headed = is_index or ID_HEADING.search(heading) or SERIAL_HEADING.search(heading)
        return bool(is_headed) and len(set(self.columns[heading])) > 0.9 * len(self)

    def numbers(self, heading: str) -> NDArray[np.float64]:
        """NaN where a cell is missing."""
        cells, values = self.columns[heading], np.empty(len(self))
        if plain := plain_numbers(cells, self.decimal):
            return np.array(plain)
        for row, cell in enumerate(cells):
            try:
                values[row] = read_number(cell, self.decimal)
            except SimulatorError as problem:
                raise SimulatorError(f"{self.place(row, heading)}: {problem}") from None
        if any(cell.endswith("%") for cell in cells):
            for row in np.flatnonzero(abs(values) > 1).tolist():
                if "%" not in cells[row]:
                    place = self.place(row, heading)
                    raise SimulatorError(f"{place}: '{cells[row]}' lacks the % that others have.")
        return values

    def only(self, rows: Sequence[int]) -> Self:
        columns = {name: tuple(cells[row] for row in rows) for name, cells in self.columns.items()}
        return replace(self, columns=columns, rows=tuple(self.rows[row] for row in rows))
