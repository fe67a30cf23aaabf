"""Telling tables by their names, and writing them as CSV."""

import codecs
import csv
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from simulator.formats.files import replacing

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def is_table(path: Path) -> bool:
    return any(suffix.lower() in TABLE_SUFFIXES for suffix in path.suffixes[-2:])


def write_table(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Write rows, the header first. None is an empty cell."""
    with replacing(path) as stream:
        write_rows(stream, rows)


def write_rows(stream: BinaryIO, rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(stream, "replace"))
    writer.writerows(map(inert, row) for row in rows)


def inert(cell: object) -> object:
    """A spreadsheet would run text such as `=1+1`. An apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
