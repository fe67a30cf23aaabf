"""Numbers as files hold them, read and written many at a time."""

from functools import lru_cache

import numpy as np

from simulator.model.arrays import Floats

ROWS_AT_ONCE = 10_000


def as_number(word: str) -> float:
    """Parse a number. A dash, which means no value, gives NaN."""
    return float("nan" if word == "-" else word)


def as_float32(numbers: object) -> Floats:
    """Round numbers to float32, in which what is too large becomes infinite."""
    with np.errstate(over="ignore"):
        return np.asarray(numbers, np.float32)


def big_endian(numbers: Floats) -> Floats:
    """Copy numbers as Lens's binary files hold them, with one NaN for every absent value."""
    reals = numbers.astype(">f4", order="C")
    reals[np.isnan(numbers)] = np.nan
    return reals


def as_reals(numbers: object) -> bytes:
    """Encode any numbers as Lens's binary files do."""
    return big_endian(as_float32(numbers)).tobytes()


def as_lines(table: Floats, digits: int) -> bytes:
    """Format each row as a line, with the significant digits of C's `%g`. NaN becomes a dash."""
    line, blocks = b" ".join([b"%%.%dg" % digits] * table.shape[1]) + b"\n", []
    for row in range(0, len(table), ROWS_AT_ONCE):
        block = table[row : row + ROWS_AT_ONCE]
        blocks.append(line * len(block) % tuple(block.ravel().tolist()))
    return b"".join(blocks).replace(b"nan", b"-")


@lru_cache(maxsize=4096)  # example sets use few values, many times
def shortest(value: float) -> str:
    """Format a value in the fewest digits that read back as the same float32. NaN is a dash."""
    return str(as_float32(value)).removesuffix(".0").replace("nan", "-")
