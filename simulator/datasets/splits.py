"""Dividing examples among training, validation and test."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from simulator.model.arrays import Integers
from simulator.model.errors import SimulatorError


class Split(NamedTuple):
    """The numbers of the examples in each part, in their old order."""

    training: Integers
    validation: Integers
    test: Integers


def by_share(keys: Sequence[Hashable], validation: float, test: float, seed: int) -> Split:
    """At random. Examples with the same key stay together, and the shares are of the keys."""
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    ranks = np.random.default_rng(seed).permutation(len(numbers))
    return _cut(ranks[[numbers[key] for key in keys]], len(numbers), validation, test)


def in_order(keys: Sequence[str], validation: float, test: float) -> Split:
    """The last keys, such as the latest dates, test. Those just before them validate."""
    distinct, ranks = np.unique(keys, return_inverse=True)
    return _cut(len(distinct) - 1 - ranks, len(distinct), validation, test)


def stratified(classes: Sequence[Hashable], validation: float, test: float, seed: int) -> Split:
    """At random, but each class is divided in about these shares, and is trained on."""
    chance, members = np.random.default_rng(seed), dict[Hashable, list[int]]()
    for example, kind in enumerate(classes):
        members.setdefault(kind, []).append(example)
    depth = np.zeros(len(classes))  # how far down its own shuffled class each example is
    for rows in members.values():
        depth[chance.permutation(rows)] = (np.arange(len(rows)) + 0.5) / len(rows)
    held_out, tested = depth < min(validation + test, 0.5), depth < test
    return _parts(held_out & ~tested, tested)


def every_nth(
    size: int, every: int, offset: int, validation: float, test: float, seed: int
) -> Split:
    """Hold out examples `offset`, `offset + every`, ... and deal them out as validation : test."""
    if not 0 <= offset < every or every < 2:
        raise SimulatorError("To hold out every nth, n must be 2 or more, and the offset under n.")
    if not (min(validation, test) >= 0 and validation + test > 0):
        raise SimulatorError("Validation or test must have a share above 0, and neither below.")
    held_out = np.random.default_rng(seed).permutation(np.arange(offset, size, every))
    cut, everyone = round(len(held_out) * validation / (validation + test)), np.arange(size)
    return _parts(np.isin(everyone, held_out[:cut]), np.isin(everyone, held_out[cut:]))


def _cut(ranks: Integers, total: int, validation: float, test: float) -> Split:
    if not (min(validation, test) >= 0 and validation + test < 1):
        raise SimulatorError(
            "The validation and test shares must be 0 or more and add up to less than 1, "
            f"not {validation:g} and {test:g}."
        )
    tested = ranks < round(total * test)
    return _parts(~tested & (ranks < round(total * test) + round(total * validation)), tested)


def _parts(validated: np.ndarray, tested: np.ndarray) -> Split:
    if (validated | tested).all():
        raise SimulatorError("That would leave nothing to train on.")
    return Split(*map(np.flatnonzero, (~validated & ~tested, validated, tested)))
