"""Refusing arguments of the wrong type, as the commands' own annotations describe them."""

import inspect
import reprlib
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, wraps
from numbers import Real
from os import PathLike
from types import NoneType, UnionType
from typing import Any, NoReturn, TypeVar, Union, cast, get_args, get_origin

import numpy as np

from simulator.model.errors import SimulatorError, unknown
from simulator.model.parameters import PARAMETERS

Class = TypeVar("Class", bound=type)
Command = TypeVar("Command", bound=Callable[..., Any])

# What an annotation admits, and in words. Others, but for our own classes, admit anything.
KINDS: dict[object, tuple[Any, str]] = {
    str: (str, "text"),
    int: ((int, Real), "a whole number"),
    float: ((float, Real), "a number"),
    bool: ((int, np.bool_), "True or False"),
    NoneType: (NoneType, "None"),
    PathLike: (PathLike, "a path"),
    Callable: (Callable, "a function"),
    Sequence: (Collection, "a list"),
}


def checked(command: Command) -> Command:
    """The command, but raising `SimulatorError` for an argument that its annotation rules out."""

    title = command.__qualname__.removesuffix(".__init__").rpartition(".")[2]

    @cache
    def parameters() -> tuple[list[str], str | None, bool, Mapping[str, Any]]:
        found = inspect.getfullargspec(command)
        hints = {name: hint for name, hint in found.annotations.items() if name != "return"}
        return found.args, found.varargs, bool(found.varkw), hints

    def check(arguments: Sequence[Any], keywords: Mapping[str, Any]) -> None:
        names, rest, takes_any_keyword, hints = parameters()
        for name in () if takes_any_keyword else keywords:
            if name not in hints:
                raise unknown(f"argument of {title} called", name, hints)
        given = [*zip(names, arguments, strict=False), *keywords.items()]
        given += [(rest, value) for value in arguments[len(names) :]] if rest else ()
        for name, value in given:
            hint = hints.get(name)
            if hint is not None and hint is not type(value) and not _fits(value, hint):
                wanted = " or ".join(_kind(each)[1] for each in _choices(hint))
                raise SimulatorError(
                    f"{title}: '{name}' must be {wanted}, not {reprlib.repr(value)}."
                )

    passed: set[tuple[object, ...]] = set()  # Hooks give the same commands many times a second.

    @wraps(command)
    def check_and_call(*arguments: Any, **keywords: Any) -> Any:
        types = (*map(type, arguments), *keywords, *map(type, keywords.values()))
        if types not in passed:
            check(arguments, keywords)
            values = (*arguments, *keywords.values())
            if all(isinstance(v, str) or not isinstance(v, Collection) for v in values):
                passed.add(types)
        return command(*arguments, **keywords)

    return cast(Command, check_and_call)


def with_checked_commands(cls: Class) -> Class:
    """Check the arguments of every public method, and refuse parameters set as attributes."""
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        is_plain = inspect.isfunction(inspect.getattr_static(cls, name))
        if is_plain and not name.startswith("_") and method.__annotations__.keys() - {"return"}:
            setattr(cls, name, checked(method))
    for parameter in PARAMETERS.values():
        for name in filter(None, (parameter.name, parameter.lens_name)):
            if not hasattr(cls, name):
                setattr(cls, name, _NoAttribute(parameter.name))
    return cls


class _NoAttribute:
    """Without it, `sim.momentum = 0` would succeed and do nothing."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, *_: object) -> NoReturn:
        raise AttributeError(f"{self._name} is a parameter: use get('{self._name}').")

    def __set__(self, _: object, value: object) -> NoReturn:
        raise SimulatorError(f"{self._name} is a parameter: use set({self._name}={value!r}).")


def _choices(hint: object) -> tuple[object, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _kind(hint: object) -> tuple[Any, str]:
    if isinstance(hint, type) and hint.__module__.startswith("simulator."):
        return (str if issubclass(hint, str) else hint), f"of the class {hint.__name__}"
    types, words = KINDS.get(get_origin(hint) or hint, (object, "anything"))
    return types, words + " of names" * (types is Collection and str in _choices(get_args(hint)[0]))


@cache
def _admitted(hint: object) -> list[tuple[Any, object]]:
    """The types for each choice of an annotation and, for a list, the annotation of its items."""
    return [
        (_kind(each)[0], get_args(each)[0] if get_origin(each) is Sequence else None)
        for each in _choices(hint)
    ]


def _fits(value: Any, hint: object) -> bool:
    for types, items in _admitted(hint):
        if isinstance(value, types) and (items is None or all(_fits(v, items) for v in value)):
            return True
    return False
