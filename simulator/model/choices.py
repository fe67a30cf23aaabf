"""Converting what a user has chosen, by name or by mask, into the one form that the code uses."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from simulator.model.errors import SimulatorError, unknown

Member = TypeVar("Member", bound=StrEnum)


def enum_member(kind: type[Member], name: object, noun: str) -> Member:
    """Return the member of an enum with this value, or raise an error that calls it a `noun`.

    Text equals a member of a `StrEnum` but never `is` one, so it has to be converted.
    """
    if type(name) is kind:
        return name
    members = _members(kind)
    if not isinstance(name, str) or name not in members:
        raise unknown(noun, str(name), kind)
    found: Member = members[name]
    return found


@cache
def _members(kind: type[StrEnum]) -> dict[str, Any]:
    """Index an enum by value. Hooks convert names on every tick, and a dict is much faster."""
    return {str(each): each for each in kind}


def is_truth_value(value: object) -> bool:
    """Return whether a value is a Python or NumPy boolean."""
    return isinstance(value, bool | np.bool_)


def expand_mask(chosen: Iterable[Any], size: int, noun: str) -> list[Any]:
    """Turn a mask over `size` things into the numbers it marks; return other lists unchanged."""
    items = list(chosen)
    if not any(map(is_truth_value, items)):
        if len(items) == size > 2 and all(isinstance(n, Integral) and n in (0, 1) for n in items):
            raise SimulatorError(
                f"A 0 or 1 for each {noun} could be a mask or their numbers. "
                "Write a mask with True and False."
            )
        return items
    if not all(map(is_truth_value, items)):
        raise SimulatorError(f"Choose each {noun} by True and False or by number, not by both.")
    if len(items) != size:
        raise SimulatorError(
            f"A mask needs True or False for each {noun}: {size:,} values, not {len(items):,}."
        )
    return [number for number, is_chosen in enumerate(items) if is_chosen]


def one_for_each(values: object, size: int, owner: str = "The edit") -> NDArray[np.object_]:
    """Return a value for each of so many places, given those values or one for them all."""
    cells = np.array(values, object)
    if cells.shape not in ((), (size,)):
        raise SimulatorError(f"{owner} needs one value or {size:,}, not {cells.size:,}.")
    return np.broadcast_to(cells, size)
