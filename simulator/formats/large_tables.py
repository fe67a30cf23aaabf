"""Reading the rows of a large text file with pandas, which keeps plain numbers as numbers.

As text, 60,000 rows of 785 numbers would take minutes and gigabytes. Importing pandas takes a
third of a second, so this module is imported only for a file that repays that.
"""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulator.formats.delimited import dialect, has_swallowed_rows, stray_quote
from simulator.formats.sheet_layout import (
    Body,
    FileRow,
    blanked,
    blanked_numbers,
    clean_cell,
    clean_cells,
    empty_cells,
    too_many_cells,
)
from simulator.model.arrays import Integers, Mask
from simulator.model.errors import SimulatorError
from simulator.model.memory import require_memory
from simulator.model.number_cells import NumberCells, Origin, restored, too_long
from simulator.model.numerals import MISSING, is_missing, is_value, missing_marks, possible_numbers
from simulator.model.read_ahead import read_ahead
from simulator.model.read_options import SPACES, ReadOptions

CELLS_AT_ONCE = 4_000_000
BYTES_PER_NUMBER, BYTES_PER_TEXT = 8, 80
MOST_LABELS = 1000  # different whole numbers in a column, for each to have one spelling
CELLS_IN_CACHE = 30_000
NO_MARK = "~"  # as the decimal mark, it leaves 1.234 as text until the mark is known
MISSING_SPELLINGS = {*MISSING, *map(str.upper, MISSING), "NaN"}
TOO_MANY_FIELDS = re.compile(r"Expected \d+ fields in line (\d+), saw (\d+)")

Chunks = Callable[..., Iterator[pd.DataFrame]]  # a file's rows, given more arguments of `read_csv`


class _Parsed(NamedTuple):
    """The columns of a table as pandas has read them."""

    numbers: NDArray[np.floating]  # numeric columns x rows
    decimals: int  # as in `Origin`
    codes: dict[int, Integers]  # of each text column, by place: its cells' indices in `words`
    words: list[str]  # the distinct cells of all the text columns
    not_numeric: set[int]  # the places of the numeric columns that turned out to hold text


def read_body(
    data: bytes, sample: Sequence[FileRow], header: FileRow | None, options: ReadOptions
) -> Body:
    """Read a table's rows from UTF-8 text, from the first row of `sample` to the end."""
    width = len((top := header or sample[0]).cells)
    if options.separator == SPACES:
        data = data.replace(b"\t", b" ")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    skipped = {*range(1, sample[0].number), *(options.skip or ())}
    chunks = partial(_chunks, data, top, skipped, options)
    most_rows = _count(data, b"\n", b"\r") + 1
    first_cells = [set(cells) for cells in Body.of(sample, width).columns]
    numeric, decimals = _plain_columns(first_cells, options)
    while (parsed := _parse(chunks, (most_rows, width), numeric, decimals, options)).not_numeric:
        numeric = [place for place in numeric if place not in parsed.not_numeric]
    size = len(spare := parsed.codes.pop(width))
    rows = np.setdiff1d(np.arange(1, size + len(skipped) + 1), [*skipped], True)[:size].tolist()
    cleaned = clean_cells(parsed.words)
    for row in compress(rows, np.array(cleaned, object)[spare]):
        raise too_many_cells(row, width + 1, top)
    if options.separator == "\t" and b'"' in data:
        is_swallowed = np.array([*map(has_swallowed_rows, parsed.words)])
        for codes in parsed.codes.values():
            for row in compress(rows, is_swallowed[codes]):
                raise stray_quote(row)
    missing = options.missing or ()
    words = np.array(blanked(cleaned, missing), object)
    columns: dict[int, Sequence[str]] = {
        place: tuple(words[codes].tolist()) for place, codes in parsed.codes.items()
    }
    marks = frozenset(missing_marks(set[str]().union(*first_cells)) - {*missing})
    numbers = dict(zip(numeric, parsed.numbers[:, :size], strict=True))
    read_text = _TextReader(chunks, np.array(rows) - 1, numbers, missing)
    for place, values in numbers.items():
        origin = Origin(place, marks & first_cells[place], read_text, parsed.decimals)
        columns[place] = NumberCells(values, origin)
    body = Body(rows, [columns[place] for place in range(width)])
    return body.only(np.flatnonzero(_has_data(body, header, chunks)))


def _count(data: bytes, *line_ends: bytes) -> int:
    """Count the commonest of some line ends in a text."""
    return max((data.count(end) for end in line_ends if end in data), default=0)


class _TextReader:
    """Rereads numeric columns as text on request.

    The results are cached, because the import dialog asks for the same columns repeatedly.
    """

    def __init__(
        self,
        chunks: Chunks,
        file_rows: Integers,
        numbers: Mapping[int, NDArray[np.floating]],
        missing: Sequence[str],
    ) -> None:
        self._chunks, self._file_rows, self._numbers = chunks, file_rows, numbers
        self._missing = missing
        self._texts: dict[int, Sequence[str]] = {}

    def __call__(self, places: Collection[int]) -> Mapping[int, Sequence[str]]:
        sources = {p: _source_rows(self._numbers[p]) for p in {*places} - self._texts.keys()}
        if not sources:
            return self._texts
        is_read = np.zeros(len(self._file_rows), bool)
        for rows in sources.values():
            is_read[rows] = True
        file_rows = self._file_rows[is_read]
        texts: dict[int, list[str]] = {place: [] for place in sources}
        for chunk in self._chunks(
            skiprows=set(np.delete(np.arange(file_rows[-1] + 1), file_rows).tolist()),
            nrows=len(file_rows),
            usecols=[*sources],
            dtype=object,
            na_filter=False,
        ):
            for place, cells in texts.items():
                cells += chunk[place].tolist()
        positions = np.cumsum(is_read) - 1
        for place, rows in sources.items():
            read = np.array(blanked(clean_cells(texts[place]), self._missing), object)
            self._texts[place] = tuple(read[positions[rows]].tolist())
        return self._texts


def _source_rows(values: NDArray[np.floating]) -> Integers:
    """For each number of a column, choose the row from which to read its text.

    That is its own row, but a few whole numbers are labels, which are spelt as they first appear.
    So the labels of a large table cost a few rows, and not a second pass through the file.
    """
    own = np.arange(len(values))
    codes, distinct = pd.factorize(values)  # in order of appearance, with -1 for NaN
    if not 0 < len(distinct) <= MOST_LABELS or (distinct % 1).any():
        return own
    firsts = np.searchsorted(np.maximum.accumulate(codes), np.arange(len(distinct)))
    return np.where(codes < 0, own, firsts[codes])


def _has_data(body: Body, header: FileRow | None, chunks: Chunks) -> Mask:
    """Mark the rows that are neither empty nor a repeat of the header."""
    is_filled = np.zeros(len(body.rows), bool)
    for cells in body.columns:
        if is_filled.all():
            break
        is_filled |= ~empty_cells(cells)
    if blank := {body.rows[row] - 1 for row in np.flatnonzero(~is_filled).tolist()}:
        # As numbers, a row of NA is like an empty one.
        again = chunks(
            spare_columns=1, skiprows=lambda row: row not in blank, dtype=object, na_filter=False
        )
        rows = (cells for chunk in again for cells in chunk.to_numpy().tolist())
        is_filled[~is_filled] = [bool(clean_cell("".join(cells))) for cells in rows]
    if header:
        repeats: Sequence[int] = range(len(body.rows))
        # Text goes first, as it is quicker to compare and leaves few rows.
        pairs = zip(header.cells, body.columns, strict=True)
        for heading, cells in sorted(pairs, key=lambda pair: isinstance(pair[1], NumberCells)):
            is_possible = is_value(heading) or not isinstance(cells, NumberCells)
            repeats = [row for row in repeats if cells[row] == heading] if is_possible else []
        is_filled[repeats] = False
    return is_filled


def _plain_columns(columns: Sequence[set[str]], options: ReadOptions) -> tuple[list[int], int]:
    """List the columns that start with bare numbers, and count the most decimals among them.

    A column with a code such as 007 stays text.
    """
    plain = re.compile(rf"[-+]?(?!0\d)[\d{options.decimal or ''}]+([eE][-+]?\d+)?")
    cells = set[str]().union(*columns) - {*(options.missing or ())}
    numbers = set(filter(plain.fullmatch, cells))
    words = {cell for cell in cells - numbers if not is_missing(cell)}
    places = [place for place, column in enumerate(columns) if words.isdisjoint(column)]
    used = numbers & set[str]().union(*(columns[place] for place in places))
    decimals = (len(cell.partition(options.decimal or NO_MARK)[2]) for cell in used)
    return places, max(decimals, default=0)


def _parse(
    chunks: Chunks, shape: tuple[int, int], numeric: list[int], decimals: int, options: ReadOptions
) -> _Parsed:
    """Read the numeric columns and the text columns, and find numeric ones that hold text.

    Numbers are kept as float32 for as long as rounding to `decimals` restores them exactly.
    """
    most_rows, width = shape
    # pandas does not count the cells of a chunk's first row, so a spare column shows any extra.
    textual = sorted({*range(width + 1)} - {*numeric})
    bytes_per_row = len(numeric) * BYTES_PER_NUMBER + len(textual) * BYTES_PER_TEXT
    require_memory("Reading it", most_rows * bytes_per_row)
    numbers: NDArray[np.floating] = np.empty((len(numeric), most_rows), np.float32)
    codes = np.empty((len(textual), most_rows), np.int64)
    # Text becomes codes, so that a chunk is all numbers, and no word is taken for a missing one.
    words, others, start = defaultdict[str, int](count().__next__), set[int](), 0
    marks = [mark for mark in options.missing or () if not possible_numbers(mark)]
    frames = chunks(
        spare_columns=1,
        converters=dict.fromkeys(textual, words.__getitem__),
        na_values=[*MISSING_SPELLINGS, *marks],
        decimal=options.decimal or NO_MARK,
    )
    for chunk in read_ahead(frames):
        kinds = [dtype.kind for dtype in chunk.dtypes]
        others.update(place for place in numeric if kinds[place] not in "iuf")
        if others:
            continue
        rows, cells = slice(start, start := start + len(chunk)), chunk.to_numpy(np.float64).T
        codes[:, rows] = cells[textual]
        block = blanked_numbers(cells[numeric], options.missing or ())
        others.update(np.compress(too_long(block), numeric).tolist())
        if numbers.dtype == np.float32 and not _fits_float32(block, decimals):
            earlier, numbers = numbers[:, : rows.start], np.empty(numbers.shape)
            numbers[:, : rows.start], decimals = restored(earlier, decimals), 0
        numbers[:, rows] = block
    return _Parsed(
        numbers, decimals, dict(zip(textual, codes[:, :start], strict=True)), [*words], others
    )


def _fits_float32(block: NDArray[np.float64], decimals: int) -> bool:
    """Return whether numbers come back from float32 unchanged, once rounded to `decimals`."""
    for part in np.array_split(block, block.size // CELLS_IN_CACHE + 1):
        with np.errstate(over="ignore"):
            differs = restored(part.astype(np.float32), decimals) != part
        if differs.any() and not np.isnan(part[differs]).all():
            return False
    return True


def _chunks(
    data: bytes,
    top: FileRow,
    skipped: Collection[int],
    options: ReadOptions,
    spare_columns: int = 0,
    **arguments: Any,
) -> Iterator[pd.DataFrame]:
    arguments |= dialect(options.separator or ",")
    arguments.setdefault("skiprows", {row - 1 for row in skipped})
    try:
        yield from pd.read_csv(
            io.BytesIO(data),
            names=range(len(top.cells) + spare_columns),
            chunksize=CELLS_AT_ONCE // len(top.cells) + 1,
            header=None,
            index_col=False,
            keep_default_na=False,
            skip_blank_lines=False,  # so that rows keep their numbers
            low_memory=False,
            encoding_errors="replace",
            **arguments,
        )
    except pd.errors.ParserError as problem:
        if found := TOO_MANY_FIELDS.search(str(problem)):
            raise too_many_cells(int(found[1]), int(found[2]), top) from None
        if found := re.search(r"inside string starting at row (\d+)", str(problem)):
            raise stray_quote(int(found[1]) + 1) from None
        raise SimulatorError(f"It cannot be split into cells ({str(problem).strip()}).") from None
