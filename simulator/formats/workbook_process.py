"""The program that `workbooks` runs: it pickles the cells of a workbook to standard output.

It imports nothing of ours, so that it starts at once.
"""

import pickle
import sys

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum


def largest_sheet(book: CalamineWorkbook) -> tuple[str, int, list[list[object]]]:
    """Its name, the number of visible sheets that hold anything, and its rows."""
    shown = (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
    if not (sheets := [sheet for sheet in sheets if sheet.end]):
        return "", 0, []
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    rows = [
        # An error, such as #DIV/0!, has a value.
        [getattr(cell, "value", cell) for cell in row] if row.count("") < len(row) else []
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    return sheet.name, len(sheets), rows


if __name__ == "__main__":
    try:
        answer: object = largest_sheet(CalamineWorkbook.from_path(sys.argv[1]))
    except CalamineError as problem:
        answer = str(problem)
    pickle.dump(answer, sys.stdout.buffer)
