"""Numbers as people write them in tables: `1.5`, `1,5`, `1 234,5`, `$1,234.50`, `12%`."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from simulator.model.errors import SimulatorError

MARKS = (".", ",")
MISSING = frozenset(
    {"", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null"}
)
_ORNAMENTS = str.maketrans("−–\uff0d\uff0e\uff0c", "---.,", "$€£¥₹₩₽₺")
_PLAIN = {mark: re.compile(rf"-?\d{{1,30}}(?:[{mark}]\d*)?") for mark in MARKS}
_PLAIN_LINES = {mark: re.compile(rf"(?:(?:{_PLAIN[mark].pattern})?\n)*+") for mark in MARKS}
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+)"
        rf"([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other in (MARKS, MARKS[::-1])
}


def plain_numbers(cells: Sequence[str], decimal: str | None) -> list[float] | None:
    """A short cut for the usual column, in which every cell is bare digits or is empty."""
    if decimal and _PLAIN_LINES[decimal].fullmatch(lines := "\n".join(cells) + "\n"):
        return [float(line or "nan") for line in lines.replace(",", ".").splitlines()]
    return None


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING


def is_value(text: str) -> bool:
    """A number, or the lack of one."""
    return is_missing(text) or bool(readings(text))


@lru_cache(maxsize=4096)
def readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark that makes it a number."""
    text = text.translate(_ORNAMENTS).strip()
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = f"-{text[1:-1]}"
    elif text.endswith("-"):  # and another
        text = f"-{text[:-1]}"
    digits, divisor = text.removesuffix("%").strip(), 100 if text.endswith("%") else 1
    return {
        mark: float(re.sub(rf"[^-+\deE{mark}]", "", digits).replace(",", ".")) / divisor
        for mark, form in _FORMS.items()
        if form.fullmatch(digits)
    }


def marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell cannot be read without."""
    marked = {cell for cell in cells if "." in cell or "," in cell}
    return {
        mark
        for mark, other in (MARKS, MARKS[::-1])
        if any(_PLAIN[mark].fullmatch(cell) and other not in readings(cell) for cell in marked)
    } or {mark for found in map(readings, marked) if len(found) == 1 for mark in found}


def read_number(text: str, decimal: str | None) -> float:
    """NaN for a missing value. `decimal` settles a number such as 1,234."""
    if is_missing(text):
        return math.nan
    if decimal and _PLAIN[decimal].fullmatch(text):  # nearly every cell, so worth a short cut
        return float(text.replace(",", "."))
    found = readings(text)
    if not found:
        raise SimulatorError(f"'{text}' is not a number.")
    if decimal is None and len(set(found.values())) > 1:
        low, high = sorted(found.values(), key=abs)
        raise SimulatorError(
            f"'{text}' could be {low:g} or {high:g}. "
            "Say whether the decimal mark is a point or a comma."
        )
    value = found.get(decimal or "", next(iter(found.values())))
    if not abs(value) < 1e38:
        raise SimulatorError(f"'{text}' is too large.")
    return value
