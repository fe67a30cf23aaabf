"""Recognising the rows of totals, means and the like that people put under a table."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from simulator.model.numerals import is_missing, is_value, readings

Cells = Sequence[str]
Numbers = NDArray[np.float64]

WORDS = ("total", "totals", "grand total", "sum", "mean", "average")
WORDS_IF_TRUE = ("min", "max", "minimum", "maximum", "median", "count", "n")  # Max may be a pupil
PROTOTYPE = "proto"  # Modellers make the mean of their patterns into a pattern.
MOST_ROWS = 8
FEWEST_SUMMED = 3
COINCIDENCE = 1e-4  # the greatest chance with which a row of data may pass for a summary


def rows_summing_up(rows: Sequence[Cells]) -> int:
    """How many of the last rows sum up the others. Arithmetic tells them in any language."""

    @cache
    def words(column: int) -> list[str]:
        return [row[column].casefold() if column < len(row) else "" for row in rows]

    @cache
    def numbers(column: int, mark: str) -> Numbers:
        return np.array([readings(cell).get(mark, np.nan) for cell in words(column)])

    def chance(row: Cells, end: int) -> float | None:
        """That a row of data would fit the first `end` rows as well. None if it does not fit."""
        start = next(column for column, cell in enumerate(row) if cell)
        start *= not is_value(row[start])  # its label is its first cell, or it has none
        label = row[start].casefold()
        if readings(label) or label in words(start)[:end]:  # 'average' may be a category
            return None
        if PROTOTYPE in label:
            return None
        if label.rstrip(":") in WORDS:
            return 0
        fitting = blanks = 1.0
        for column, cell in enumerate(row[start + 1 :], start + 1):
            if is_missing(cell):
                blanks *= (sum(map(is_missing, words(column)[:end])) + 1) / (end + 1)
                continue
            fits = (_fit(cell, mark, numbers(column, mark)[:end]) for mark in readings(cell))
            if not (fit := max(fits, default=0)):
                return None
            fitting *= fit
        if not any(map(readings, row)):
            return None
        is_among_numbers = label and all(map(is_value, words(start)[:end]))
        if is_among_numbers or label.rstrip(":.") in WORDS_IF_TRUE:
            return 0
        return fitting * blanks if fitting < 1 else 1

    for end in range(max(len(rows) - MOST_ROWS, 1), len(rows)):
        first = chance(rows[end], end)
        is_sure = first is not None and first <= COINCIDENCE
        if is_sure and all(chance(row, end) is not None for row in rows[end + 1 :]):
            return len(rows) - end
    return 0


def _fit(cell: str, mark: str, column: Numbers) -> float:
    """If a cell is some statistic of a column, the chance that data would be as near. Else 0."""
    value, above = readings(cell)[mark], column[abs(column) < 1e38]
    if len(above) < FEWEST_SUMMED or not abs(value) < 1e38:
        return 0
    decimals = re.search(rf"[{mark}](\d{{0,30}})", cell)
    step = 10.0 ** -(len(decimals[1]) if decimals else 0) / (100 if "%" in cell else 1)
    step = max(step, abs(value) * 1e-9)  # what it was rounded to, or the error of adding up
    if not (abs(_statistics(above) - value) <= step * 0.51).any():
        return 0
    if value in above:  # as in any table of 0s and 1s
        return 1
    rarity = 1 / len(above) if value > above.max() + np.ptp(above) else 1
    return float(rarity * step / (np.ptp(np.append(above, value)) + step))


def _statistics(values: Numbers) -> Numbers:
    variances = np.array([values.var(), values.var(ddof=1), values.var(ddof=1) / len(values)])
    ranks = np.percentile(values, [0, 50, 100])
    return np.array(
        [values.sum(), values.mean(), len(values), *ranks, *variances[:2], *variances**0.5]
    )
