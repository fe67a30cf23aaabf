"""The two generators from which Lens draws on Linux, written from their public descriptions.

With them, a seeded script builds the very network that it builds in Lens.
"""

from collections import deque
from collections.abc import Sequence
from functools import cache
from typing import Annotated, TypeVar

import numpy as np
from numpy.typing import NDArray

from simulator.compiling.op import Steps, op
from simulator.compiling.operands import Axes
from simulator.compiling.vector import ArrayView
from simulator.model.arrays import Floats, Integers, Mask

Real = TypeVar("Real", bound=np.floating)
BLOCK = 16_384  # numbers that are worked out from one state at a time; they fit the cache
SPARE_BITS, SIGN_BIT = 16, 2**63  # of a 64-bit word that holds drand48's state
FEW = 16  # numbers, which come faster one by one
SHORT_LAG, LONG_LAG = 3, 31  # of glibc's generator
MOST_INTERPRETED = 10_000  # swaps, which take less time in Python than loading a kernel does


class Drand48:
    """POSIX's linear congruential generator, after `srand48(seed)`."""

    MULTIPLIER, INCREMENT, MODULUS = 0x5DEECE66D, 0xB, 2**48

    def __init__(self, seed: int) -> None:
        self._state = seed << 16 | 0x330E

    def next(self) -> float:
        """Draw a number in [0, 1)."""
        self._state = (self.MULTIPLIER * self._state + self.INCREMENT) % self.MODULUS
        return self._state / self.MODULUS

    def take(self, count: int) -> NDArray[np.float64]:
        """Draw the next `count` numbers."""
        return self._fill(np.empty(count), lowest=0)

    def deviates(self, count: int) -> Floats:
        """Draw numbers from -1 to 1, which say where in its range each weight starts."""
        return self._fill(np.empty(count, np.float32), lowest=-1)

    def _fill(self, numbers: NDArray[Real], lowest: int) -> NDArray[Real]:
        """Fill an array with the next numbers, scaled to run from `lowest` to 1."""
        width = 1 - lowest
        if len(numbers) <= FEW:
            for place in range(len(numbers)):
                numbers[place] = lowest + width * self.next()
            return numbers
        multipliers, increments = self._jumps()
        for start in range(0, len(numbers), BLOCK):
            block = numbers[start : start + BLOCK]
            states = multipliers[: len(block)] * np.uint64(self._state)
            states += increments[: len(block)]
            block[:] = states.view(np.int64)
            block *= width / 2**64
            block += lowest + width / 2
            self._state = (states.item(-1) ^ SIGN_BIT) >> SPARE_BITS
        return numbers

    def trials(self, count: int, probability: float) -> Mask:
        """Draw which of `count` trials succeed."""
        return _succeeds(self.take(count), probability)

    def successes(self, count: int, probability: float) -> tuple[Integers, Floats]:
        """Draw `count` trials, and return which succeed, with a number from -1 to 1 for each.

        Each number is drawn right after its trial, so the two share one stream as they do in Lens.
        """
        trials, deviates, done = [np.zeros(0, np.int64)], [np.zeros(0, np.float32)], 0
        while done < count:
            numbers = self.take(size := min(count - done, BLOCK))
            low = np.flatnonzero(_succeeds(numbers, probability))
            # A trial always follows a high number. From there, low ones take turns with deviates.
            run_starts = np.maximum.accumulate(np.where(np.diff(low, prepend=-2) > 1, low, 0))
            hits = low[(low - run_starts) % 2 == 0]
            if size - 1 in hits[-1:]:
                numbers = np.append(numbers, self.next())
            trials.append(done + hits - np.arange(len(hits)))
            deviates.append((2 * numbers[hits + 1] - 1).astype(np.float32))
            done += len(numbers) - len(hits)
        return np.concatenate(trials), np.concatenate(deviates)

    @classmethod
    @cache
    def _jumps(cls) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
        """The multipliers and increments that advance a state by 1 to `BLOCK` steps.

        They put the new state at the top of a 64-bit word, so that overflow takes the modulus, and
        flip its sign bit, so that as a signed number it is centred on 0.
        """
        powers = np.full(BLOCK, cls.MULTIPLIER, np.uint64).cumprod()
        increments = (powers.cumsum() - powers + 1) * cls.INCREMENT
        return powers << SPARE_BITS, increments << SPARE_BITS ^ SIGN_BIT


@op
def shuffle_in_turn(
    words: Annotated[ArrayView[int], Axes("words")],
    oldest: Annotated[ArrayView[int], Axes("one")],
    order: Annotated[ArrayView[int], Axes("places")],
    cuts: Annotated[ArrayView[int], Axes("shuffles")],
    tops: Annotated[ArrayView[int], Axes("shuffles and places kept")],
) -> None:
    """Make the shuffles of `GlibcRandom.shuffles`. `words` is a ring that begins at `oldest`."""
    size, kept, at = len(order), len(tops) // len(cuts), oldest[0]
    for shuffle in range(len(cuts)):
        for place in range(size):
            choices = (cuts[shuffle] if place < cuts[shuffle] else size) - place
            if choices > 1:
                recent = at - SHORT_LAG if at >= SHORT_LAG else at - SHORT_LAG + LONG_LAG
                words[at] = (words[at] + words[recent]) & 0xFFFFFFFF
                partner = place + (words[at] >> 1) % choices
                order[place], order[partner] = order[partner], order[place]
                at = at + 1 if at + 1 < LONG_LAG else 0
        for place in range(kept):
            tops[shuffle * kept + place] = order[place]
    oldest[0] = at


class GlibcRandom:
    """The additive feedback generator of glibc's `random()`, after `srandom(seed)`.

    Each 32-bit word is the sum of those 3 and 31 places before it, and gives its upper 31 bits.
    """

    DISCARDED = 310

    def __init__(self, seed: int) -> None:
        words = [(seed + 2**31) % 2**32 - 2**31 or 1]  # as a signed number, and never 0
        while len(words) < LONG_LAG:
            words.append(16807 * words[-1] % (2**31 - 1))
        self._words = deque((word % 2**32 for word in words), LONG_LAG)  # oldest first
        self._words.rotate(-SHORT_LAG)
        for _ in range(self.DISCARDED):
            self.next()

    def next(self) -> int:
        """Draw a whole number in [0, 2^31)."""
        words = self._words
        words.append((words[-SHORT_LAG] + words[-LONG_LAG]) % 2**32)
        return words[-1] >> 1

    def shuffles(self, size: int, cuts: Sequence[int], kept: int) -> Integers:
        """Shuffle the list 0, 1, 2, ... once for each cut, and return its top after each shuffle.

        A Fisher-Yates shuffle mixes the places before its cut, and then those from the cut on. A
        place that has only itself to swap with draws no random number.
        """
        words, oldest = np.array(self._words, np.int64), np.zeros(1, np.int64)
        tops = np.zeros((len(cuts), kept), np.int64)
        arrays = words, oldest, np.arange(size), np.array(cuts, np.int64), tops.ravel()
        if size * len(cuts) > MOST_INTERPRETED:
            (steps := Steps(ticks=1)).add(shuffle_in_turn, *arrays)
            steps.run()
        else:
            shuffle_in_turn.function(*(array.data for array in arrays))
        self._words.extend(np.roll(words, -oldest).tolist())
        return tops


class RandomNumbers:
    """Lens's two generators, for reals and for integers, started from one 32-bit seed."""

    def __init__(self, seed: int) -> None:
        self.reals, self.integers = Drand48(seed), GlibcRandom(seed)


def _succeeds(numbers: NDArray[np.float64], probability: float) -> Mask:
    """Compare in single precision, as Lens does, in which a number just below 1 may round up."""
    return (numbers.astype(np.float32) < np.float32(probability)) | (probability >= 1)
