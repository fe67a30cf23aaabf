"""Numbers and type names, as scripts write and read them."""

import math
from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np

from simulator.model.errors import SimulatorError, unknown, warn
from simulator.model.parameters import TRUTHS

Meaning = TypeVar("Meaning")
ABSENT = "-"
LONGEST_WHOLE = 40  # digits
LARGEST_REAL = float(np.finfo(np.float32).max)
TYPOGRAPHIC_DASHES = ("\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}")


def real(word: str) -> float:
    """An absent one is NaN. One that the engine's numbers cannot hold is refused."""
    try:
        value = float(word)
    except ValueError:
        if word.strip() == ABSENT:
            return math.nan
        refuse_typographic_dash(word)
        raise SimulatorError(f"'{word}' is not a number.") from None
    if LARGEST_REAL < abs(value) < math.inf:
        raise SimulatorError(f"{word} is too large: the limit is {LARGEST_REAL:.2g}.")
    return value


def real_or_none(word: str) -> float | None:
    return None if math.isnan(value := real(word)) else value


def finite(word: str) -> float:
    if not math.isfinite(value := real(word)):
        raise SimulatorError(f"It must be a finite number, not '{word}'.")
    return value


def integer(word: str) -> int:
    """Any fraction is cut off."""
    if not math.isfinite(value := real(word)):
        raise SimulatorError(f"'{word}' is not a whole number.")
    return int(word) if word.isdecimal() and len(word) < LONGEST_WHOLE else int(value)


def flag(word: str) -> bool:
    return TRUTHS[word.casefold()] if word.casefold() in TRUTHS else integer(word) != 0


def shown(value: object, layout: str = "%.7g") -> str:
    if isinstance(value, float):
        return layout % value if value == value else ABSENT
    return ABSENT if value is None else str(int(value) if isinstance(value, bool) else value)


def is_option(word: str) -> bool:
    refuse_typographic_dash(word)
    return word[:1] == "-" and word[1:2].isalpha()


def refuse_typographic_dash(word: str) -> None:
    if word.startswith(TYPOGRAPHIC_DASHES):
        raise SimulatorError(f"'{word}' starts with a typographic dash. Type -{word[1:]} instead.")


def type_name(noun: str, word: str, names: Iterable[str]) -> str:
    """The name that `word` is, or else the first in ASCII order that it begins."""
    choices = sorted(names)
    matches = [name for name in choices if word and name.startswith(word)]
    if not matches:
        refuse_typographic_dash(word)
        raise unknown(noun, word, choices)
    if len(matches) > 1 and word != matches[0]:
        note = f"The {noun} '{word}' is read as {matches[0]}, not {' or '.join(matches[1:])}."
        warn(note)
    return matches[0]


def meaning(noun: str, word: str, meanings: Mapping[str, Meaning]) -> Meaning:
    return meanings[type_name(noun, word, meanings)]


def by_start(word: str, meanings: Mapping[str, Meaning]) -> Meaning | None:
    """The meaning of the first key that `word` begins with, as the rest of it does not count."""
    for start, meant in meanings.items():
        if word.startswith(start):
            return meant
    return None


def camel_case(name: str) -> str:
    first, *others = name.rstrip("_").split("_")
    return first + "".join(map(str.capitalize, others))
