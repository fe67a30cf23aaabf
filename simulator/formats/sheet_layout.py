"""Finding the table in a grid of cells: its header, its rows, and what only surrounds it."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from simulator.formats.summary_rows import rows_summing_up
from simulator.formats.tables import FORMULA_STARTS
from simulator.formats.unpacking import require_unpackable
from simulator.model.errors import SimulatorError
from simulator.model.numerals import is_missing, is_value, readings

FENCE = "```"  # around a table that was copied from a chat or a README
INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\xad\u200b\u200e\u200f\ufeff"))
YEARS = range(1900, 2100)
FEWEST_IN_STEP, FEWEST_RISING = 3, 6  # numbers, for a row of them to pass for headings
ROWS_SAMPLED = 200
MOST_NOTED = 5
BYTES_PER_CELL = 60


class Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """How far its last filled cell is."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1]), 0)

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @property
    def has_text(self) -> bool:
        return not all(map(is_value, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    columns: dict[str, tuple[str, ...]]
    rows: tuple[int, ...]
    notes: list[str]


def tidy(cell: str) -> str:
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", cell).translate(INVISIBLE)
    cell = " ".join(cell.split())
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def table_in(grid: Iterable[Sequence[str]]) -> Table:
    rows = [Row(number, list(map(tidy, cells))) for number, cells in enumerate(grid, 1)]
    rows = [row for row in rows if row.extent and not row.cells[0].startswith(FENCE)]
    if not rows:
        raise SimulatorError("It is empty.")
    first, *body = _without_margins(rows)
    if has_header := _is_header(first, body[:ROWS_SAMPLED]):
        body = [row for row in body if row.cells != first.cells]
        if body and all(map(is_missing, body[0].cells)) and len(first.filled) > 1:
            del body[0]  # a rule, or units that are only dashes
    else:
        body.insert(0, first)
    if not body:
        raise SimulatorError("It has a header, but no rows under it.")
    del body[len(body) - rows_summing_up([row.cells for row in body]) :]
    kept = {first.number, *(row.number for row in body)}
    notes = [
        f"Row {row.number} ('{row.filled[0]}') is not read as part of the table."
        for row in rows
        if row.number not in kept and row.cells != first.cells
    ]
    notes += _check_widths(body, first) + _header_notes(first, has_header)

    columns: dict[str, tuple[str, ...]] = {}
    for index, cell in enumerate(first.cells):
        cells, heading = tuple(row.cell(index) for row in body), cell * has_header
        if heading or any(cells):
            if (heading := heading or f"column {index + 1}") in columns:
                raise SimulatorError(f"Row {first.number} has two columns called '{heading}'.")
            columns[heading] = cells
    return Table(columns, tuple(row.number for row in body), notes)


def _is_header(first: Row, body: Sequence[Row]) -> bool:
    """Headings may be numbers, such as years or pixels, and a row of data may hold text."""
    texts = {index: cell for index, cell in enumerate(first.cells) if not is_value(cell)}
    if not any(map(readings, first.cells)):
        return bool(texts)
    for index in texts:
        below = [row.cell(index) for row in body if not is_missing(row.cell(index))]
        if 2 * sum(map(is_value, below)) >= len(below):  # text over numbers, or over nothing
            return True
    others = [row for row in body if row.cells != first.cells]
    if any(row.cell(index) == text for row in others for index, text in texts.items()):
        return False
    return _counts_up(first) and 2 * sum(map(_counts_up, others)) < len(others)


def _counts_up(row: Row) -> bool:
    """Whether its numbers rise as data would hardly do by chance."""
    numbers = [min(found.values(), key=abs) for found in map(readings, row.cells) if found]
    steps = {round(after - before, 9) for before, after in pairwise(numbers)}
    if not numbers or min(steps, default=1) <= 0:
        return False
    fewest = FEWEST_IN_STEP if len(steps) == 1 else FEWEST_RISING
    return len(numbers) >= fewest or all(number in YEARS for number in numbers)


def _header_notes(first: Row, has_header: bool) -> list[str]:
    """What was decided about a first row that might have been either."""
    could_be_header = len(set(first.filled)) == len(first.filled) and any(
        map(readings, first.cells)
    )
    if has_header and not first.has_text:
        return [f"Row {first.number} is read as the header, as its numbers count up."]
    if not has_header and could_be_header:
        return [
            f"Row {first.number} is read as data, as it is like the rest. "
            "If it is the header, put a letter in the heading of a column of numbers."
        ]
    return []


def _without_margins(rows: list[Row]) -> list[Row]:
    """The rows less any title above, and any footnote below."""
    width = Counter(len(row.filled) for row in reversed(rows)).most_common(1)[0][0]
    extent = max(row.extent for row in rows)

    def is_remark(row: Row, apart: bool) -> bool:
        is_short = apart or len(row.filled) <= max(1, width // 2)
        return is_short and len(row.filled) < width and row.extent < extent and row.has_text

    start, end = 0, len(rows)
    while start + 1 < end and is_remark(
        rows[start], rows[start + 1].number > rows[start].number + 1
    ):
        start += 1
    if start and len(rows[start - 1].filled) > 1 and not rows[start].has_text:
        start -= 1  # it was the header after all
    for last in range(end - 1, start + 1, -1):
        if not is_remark(rows[last], apart=False) or len(rows[last].filled) > 1:
            break
        has_no_separators = len(rows[last].cells) == 1 and width > 2
        if has_no_separators or rows[last].number > rows[last - 1].number + 1:
            end = last
    return rows[start:end]


def _check_widths(body: list[Row], first: Row) -> list[str]:
    width, extent = len(first.cells), first.extent
    for row in body:
        if row.extent > width:
            raise SimulatorError(
                f"Row {row.number} has {row.extent} cells, but row {first.number} has {width}. "
                "Put quotation marks around any cell that holds the separator."
            )
    padding = sum(width - min(len(row.cells), width) for row in body)
    require_unpackable(padding * BYTES_PER_CELL, "With its short rows filled out, it")
    short = [row.number for row in body if len(row.cells) < extent]
    return [
        f"Row {number} ends early: its last cells count as missing."
        for number in short[:MOST_NOTED]
    ]
