"""Reading a table from a text file, a workbook or the clipboard, however it was saved."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from simulator.formats.files import as_text, read_bytes
from simulator.formats.tables import FORMULA_STARTS
from simulator.model.errors import SimulatorError, located
from simulator.model.numerals import MARKS, is_missing, marks_shown, readings
from simulator.model.sheets import Sheet

SEPARATORS = "\t;|,"  # of two that fit equally well the first wins: commas may be decimal
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
TOTALS = ("total", "totals", "grand total", "sum")
INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\xad\u200b\u200e\u200f\ufeff"))
ROWS_SAMPLED = 200


class Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """How far its last filled cell is."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1]), 0)

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def read_sheet(path: Path, decimal: str | None = None) -> Sheet:
    """`decimal` is the decimal mark, for a file whose numbers do not show it."""
    data = read_bytes(path)
    if not data.startswith(WORKBOOK_STARTS):
        with located(path.name):
            text = as_text(data)
        return parse_sheet(text, path.name, decimal)
    with located(path.name):
        grid, notes = _workbook(data)
        return _sheet(path.name, grid, decimal, "", notes)


def parse_sheet(text: str, source: str = "The pasted table", decimal: str | None = None) -> Sheet:
    with located(source):
        separator = _separator(text)
        return _sheet(source, _split(text, separator), decimal, separator, [])


def pasted_cells(text: str) -> tuple[list[list[str]], str | None]:
    """A block of cells, less any header over its numbers, and its decimal mark if it shows one."""
    lines = text.strip("\r\n").splitlines()
    is_one_column = "\t" not in text and all(readings(line) for line in lines)
    separator = "\t" if is_one_column or "\t" in text else _separator(text)
    grid = [[_tidy(cell) for cell in row] for row in _split(text, separator) if row]
    if separator not in text and all(map(_is_value, text.split())):
        grid = [line.split() for line in lines if line.strip()]
    has_numbers = [any(map(readings, row)) for row in grid[:2]]
    has_header = has_numbers == [False, True] and not any(map(is_missing, grid[0][1:]))
    return grid[has_header and len(grid[0]) > 1 :], _decimal_mark(grid, separator)


def _split(text: str, separator: str) -> list[list[str]]:
    rows = list(_rows(f"{text}\n\n", separator))
    if rows[-1]:  # the empty line at the end was swallowed
        raise SimulatorError(f"Row {len(rows)} has a quotation mark that is never closed.")
    return rows


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
    except csv.Error:  # a cell that is longer than any could be
        yield [text]


def _separator(text: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def agreement(separator: str) -> int:
        widths = Counter(map(len, islice(_rows(text, separator), ROWS_SAMPLED)))
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    return max(SEPARATORS, key=agreement)


def _workbook(data: bytes) -> tuple[list[list[str]], list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        pages = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
        page = max(pages, key=lambda page: page.height * page.width)
        grid = [list(map(_cell_text, row)) for row in page.to_python(skip_empty_area=False)]
    except (CalamineError, ValueError) as problem:
        raise SimulatorError(f"This is not a workbook, or it is damaged ({problem}).") from None
    has_others = sum(bool(other.height) for other in pages) > 1
    return grid, [f"Only the largest sheet, '{page.name}', was read."] * has_others


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = repr(value).removesuffix(".0")
    return text + "0" * (len(set(readings(text).values())) > 1)  # 1.2340 can only be a decimal


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", cell).translate(INVISIBLE).split())
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def _is_value(cell: str) -> bool:
    return is_missing(cell) or bool(readings(cell))


def _decimal_mark(grid: Sequence[Sequence[str]], separator: str) -> str | None:
    if shown := marks_shown(chain.from_iterable(grid)):
        return shown.pop() if len(shown) == 1 else None
    has_commas = any("," in cell and readings(cell) for row in grid for cell in row)
    return None if has_commas or separator == ";" else "."


def _sheet(
    source: str, grid: list[list[str]], decimal: str | None, separator: str, notes: list[str]
) -> Sheet:
    if decimal not in (None, *MARKS):
        raise SimulatorError(f"The decimal mark must be '.' or ',', not '{decimal}'.")
    rows = [Row(number, list(map(_tidy, cells))) for number, cells in enumerate(grid, 1)]
    rows = [row for row in rows if row.extent]
    if not rows:
        raise SimulatorError("It is empty.")
    first, *body = table = _without_margins(rows)
    kept = {row.number for row in table}
    notes += [
        f"Row {row.number} ('{row.filled[0]}') is not read as part of the table."
        for row in rows
        if row.number not in kept
    ]
    width = len(first.cells)
    if _is_header(first):
        headings, body = first.cells, [row for row in body if row.cells != first.cells]
    else:
        headings, body = [""] * width, table
    if not body:
        raise SimulatorError("It has a header, but no rows under it.")
    notes += _check_widths(body, first)

    columns: dict[str, tuple[str, ...]] = {}
    for index, heading in enumerate(headings):
        cells = tuple(row.cells[index] if index < len(row.cells) else "" for row in body)
        if heading in columns:
            raise SimulatorError(f"Row {first.number} has two columns called '{heading}'.")
        if heading or any(cells):
            columns[heading or f"column {index + 1}"] = cells
    decimal = decimal or _decimal_mark(list(columns.values()), separator)
    return Sheet(source, columns, tuple(row.number for row in body), decimal, tuple(notes))


def _is_header(row: Row) -> bool:
    """Headings may be numbers, as in a table of pixels, but most tables that start so have none."""
    return not all(map(_is_value, row.filled))


def _without_margins(rows: list[Row]) -> list[Row]:
    """The rows less any title above, and any total or footnote below."""
    width = Counter(len(row.filled) for row in reversed(rows)).most_common(1)[0][0]
    extent = max(row.extent for row in rows)

    def is_remark(row: Row, apart: bool) -> bool:
        is_short = apart or len(row.filled) <= max(1, width // 2)
        return is_short and len(row.filled) < width and row.extent < extent and _is_header(row)

    start, end = 0, len(rows)
    while start + 1 < end and is_remark(
        rows[start], rows[start + 1].number > rows[start].number + 1
    ):
        start += 1
    if start and len(rows[start - 1].filled) > 1 and not _is_header(rows[start]):
        start -= 1  # it was the header after all
    for last in range(end - 1, start + 1, -1):
        if not is_remark(rows[last], apart=False) or len(rows[last].filled) > 1:
            break
        if rows[last].number > rows[last - 1].number + 1:
            end = last
    if end - start > 2 and rows[end - 1].filled[0].casefold().rstrip(":") in TOTALS:
        end -= 1
    return rows[start:end]


def _check_widths(body: list[Row], first: Row) -> list[str]:
    width = len(first.cells)
    for row in body:
        if row.extent > width:
            raise SimulatorError(
                f"Row {row.number} has {row.extent} cells, but row {first.number} has {width}. "
                "Put quotation marks around any cell that holds the separator."
            )
    short = [row.number for row in body if len(row.cells) < first.extent]
    return [f"Row {number} ends early: its last cells count as missing." for number in short[:3]]
