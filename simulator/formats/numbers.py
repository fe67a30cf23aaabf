"""Numbers as files hold them, read and written many at a time."""

import re
from functools import lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from simulator.model.arrays import Floats

EXACT_DIGITS = 15  # a float64 holds these exactly, so one division rounds as `float` does
ROWS_AT_ONCE = 10_000
STRETCH = re.compile(rb"(?s).{1,65536}\S*")  # whole words, few enough to stay in the cache


def as_number(word: str | bytes) -> float:
    return float("nan" if word in ("-", b"-") else word)


def as_numbers(text: bytes) -> NDArray[np.float64]:
    """The value of each word. One that is no number raises ValueError."""
    stretches = (_stretch(found[0]) for found in STRETCH.finditer(text))
    return np.concatenate([np.zeros(0), *stretches])


def _stretch(text: bytes) -> NDArray[np.float64]:
    """Plain decimals are added up a column of digits at a time. `float` reads the other words."""
    codes = np.frombuffer(b" " + text + b" ", np.uint8)
    is_space = (codes == ord(" ")) | ((codes >= ord("\t")) & (codes <= ord("\r")))
    before, last = np.flatnonzero(np.diff(is_space)).reshape(-1, 2).T
    width = min((last - before).max(initial=0), EXACT_DIGITS)
    columns = codes[np.maximum(last - np.arange(width)[::-1, None], before)]  # aligned right
    digits = columns - ord("0")
    is_digit, is_point = digits < 10, columns == ord(".")

    whole, scale = np.zeros((2, len(last)))
    for digit, point in zip(digits * is_digit, is_point, strict=True):
        whole = whole * np.where(point, 1, 10) + digit
        scale = scale * 10 + point
    is_negative = codes[before + 1] == ord("-")
    numbers = np.where(is_negative, -whole, whole) / np.maximum(scale, 1)

    figures, points = is_digit.sum(axis=0, dtype=np.uint8), is_point.sum(axis=0, dtype=np.uint8)
    is_plain = (figures > 0) & (points <= 1) & (figures + points + is_negative == last - before)
    if not is_plain.all():
        numbers[~is_plain] = list(map(as_number, compress(text.split(), (~is_plain).tolist())))
    return numbers


def as_singles(numbers: object) -> Floats:
    """Rounded to float32, in which what is too large is infinite."""
    with np.errstate(over="ignore"):
        return np.asarray(numbers, np.float32)


def as_reals(numbers: object) -> bytes:
    """As a binary file holds them: big-endian, and with the same NaN for every absent value."""
    singles = as_singles(numbers)
    return np.where(np.isnan(singles), np.nan, singles).astype(">f4").tobytes()


def as_lines(table: Floats, digits: int) -> bytes:
    """A line for each row, with the significant digits of C's `%g`. A dash is no value."""
    line = b" ".join([b"%%.%dg" % digits] * table.shape[1]) + b"\n"
    blocks = (table[row : row + ROWS_AT_ONCE] for row in range(0, len(table), ROWS_AT_ONCE))
    lines = b"".join(line * len(block) % tuple(block.ravel().tolist()) for block in blocks)
    return lines.replace(b"nan", b"-")


@lru_cache(maxsize=4096)  # example sets use few values, many times
def shortest(value: float) -> str:
    """The fewest digits that read back as the same float32. A dash is no value."""
    return str(as_singles(value)).removesuffix(".0").replace("nan", "-")
