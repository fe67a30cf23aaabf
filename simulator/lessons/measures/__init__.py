"""The measures that a lesson can take of any simulation. Each file here declares one family."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

Reading = bool | int | float | str
Measure = TypeVar("Measure", bound=Callable[..., Any])

_MEASURES: dict[str, Callable[..., Reading]] = {}


def measure(function: Measure) -> Measure:
    """Offer lessons a function of a simulation, which it must leave as it is."""
    if _MEASURES.setdefault(function.__name__, function) is not function:
        raise NameError(f"There are two measures called {function.__name__}.")
    return function


@cache
def all_measures() -> Mapping[str, Callable[..., Reading]]:
    for family in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{family.name}")
    return _MEASURES
