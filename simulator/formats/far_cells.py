"""Refusing an .xlsx for a stray cell, before its library lays out every empty cell up to that."""

import re
import zipfile

from simulator.formats.archives import read_member
from simulator.formats.files import require_unpackable
from simulator.formats.sheet_layout import BYTES_PER_CELL
from simulator.model.errors import SimulatorError

# A cell that is only formatted holds no element, and the library passes over it.
FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^>]{0,200}(?<!/)>\s*<(?!/)""")
SMALL_SHEET, MOST_CELLS_PER_FILLED = 1_000_000, 100


def refuse_far_cells(workbook: zipfile.ZipFile) -> None:
    for name in workbook.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            _check(read_member(workbook, name))


def _check(sheet: bytes) -> None:
    last_rows: dict[bytes, int] = {}
    filled = 0
    for cell in FILLED_CELL.finditer(sheet):
        last_rows[cell[1]] = max(int(cell[2]), last_rows.get(cell[1], 0))
        filled += 1
    if not filled:
        return
    lowest, rightmost = max(last_rows, key=last_rows.__getitem__), max(last_rows, key=_number)
    far = (f"{column.decode()}{last_rows[column]}" for column in (lowest, rightmost))
    reach, cells = " and ".join(dict.fromkeys(far)), last_rows[lowest] * _number(rightmost)
    if cells > max(SMALL_SHEET, filled * MOST_CELLS_PER_FILLED):
        raise SimulatorError(
            f"A sheet is nearly empty, but has something as far out as {reach}. "
            "Delete what lies outside the table, and save it again."
        )
    require_unpackable(cells * BYTES_PER_CELL, f"A sheet that reaches {reach}")


def _number(column: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(column[::-1]))
