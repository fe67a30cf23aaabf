"""Example sets made by rule. Declaring one here offers it to Python, models and the window."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simulator.model.errors import unknown
from simulator.model.examples import ExampleSet
from simulator.model.memory import require_memory
from simulator.model.parameters import Parameter, Value
from simulator.model.tables import examples_from_arrays

Patterns = tuple[ArrayLike, ArrayLike, list[str]]  # inputs, targets and names
Rule = Callable[..., Patterns]
BYTES_PER_VALUE = 24  # while a set is being made


@dataclass(frozen=True)
class Generator:
    rule: Rule
    settings: tuple[Parameter, ...]

    @property
    def help(self) -> str:
        return self.rule.__doc__ or ""


GENERATORS: dict[str, Generator] = {}


def generate(name: str, generator: str, settings: Mapping[str, object], seed: int) -> ExampleSet:
    if generator not in GENERATORS:
        raise unknown("generator", generator, GENERATORS)
    declared = {setting.name: setting for setting in GENERATORS[generator].settings}
    for key in settings.keys() - declared.keys():
        raise unknown(f"setting of {generator} called", key, declared)
    values = {key: own.checked(settings.get(key, own.default)) for key, own in declared.items()}
    patterns = GENERATORS[generator].rule(np.random.default_rng(seed), **values)
    return examples_from_arrays(name, *patterns)


def _generator(*settings: Parameter) -> Callable[[Rule], Rule]:
    def declare(rule: Rule) -> Rule:
        GENERATORS[rule.__name__] = Generator(rule, settings)
        return rule

    return declare


def _setting(name: str, default: Value, help: str, **limits: Any) -> Parameter:
    return Parameter(name, "", name.capitalize(), default, help, type(default), **limits)


def bits_of(numbers: ArrayLike, width: int) -> np.ndarray:
    """Whole numbers in binary, high bit first, along a new last axis."""
    return np.asarray(np.asarray(numbers)[..., None] >> np.arange(width)[::-1] & 1)


SIZE = _setting("size", 4, "How many input units there are.", least=1)


@_generator(SIZE)
def one_hot(chance: np.random.Generator, size: int) -> Patterns:
    """One unit on at a time, with the same pattern as the target: the encoder problem."""
    require_memory("This set", size * size * BYTES_PER_VALUE)
    return np.eye(size), np.eye(size), [str(unit) for unit in range(size)]


@_generator(
    _setting("size", 4, "How many bits a number has.", least=1, most=20),
    _setting("target", "same", "What to answer.", choices=("same", "complement", "parity")),
)
def binary_codes(chance: np.random.Generator, size: int, target: str) -> Patterns:
    """Every number of so many bits, counting up from 0."""
    bits = bits_of(np.arange(2**size), size)
    targets = {"same": bits, "complement": 1 - bits, "parity": bits.sum(axis=1) % 2}
    return bits, targets[target], [f"{number:0{size}b}" for number in range(2**size)]


@_generator(
    SIZE,
    _setting("prototypes", 3, "How many random patterns to copy.", least=1),
    _setting("copies", 10, "How many copies of each.", least=1),
    _setting("noise", 0.1, "The chance that a copy has a bit flipped.", most=1),
    _setting("target", "category", "What to answer.", choices=("category", "prototype")),
)
def noisy_copies(
    chance: np.random.Generator, size: int, prototypes: int, copies: int, noise: float, target: str
) -> Patterns:
    """Distorted copies of random binary prototypes."""
    require_memory("This set", prototypes * copies * (size + prototypes) * BYTES_PER_VALUE)
    kinds = np.repeat(np.arange(prototypes), copies)
    originals = (chance.random((prototypes, size)) < 0.5)[kinds]
    inputs = originals ^ (chance.random(originals.shape) < noise)
    names = [f"{kind}.{copy}" for kind in range(prototypes) for copy in range(copies)]
    return inputs, originals if target == "prototype" else np.eye(prototypes)[kinds], names
