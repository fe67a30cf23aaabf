"""How a projection's arrays, such as its weights and masks, are laid out.

Most projections keep a matrix of senders x receivers. One that links few of its pairs of units is
thin, and keeps a single row with a value for each link. Either way all of its arrays have one
shape, so code that treats each link alike need not know which. Only code that asks which units a
link joins needs a `Storage`.

A pair's position is its place in the flattened matrix: sender x number of receivers + receiver.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulator.model.arrays import Integers, Mask
from simulator.model.memory import require_memory

THIN_DENSITY = 0.1  # the share of the pairs that are linked, below which a list is the faster
FEWEST_PAIRS_SAVED = 250_000  # A smaller matrix fits the cache, and costs little.
LARGE_MATRIX = 2**25  # pairs; a thin projection with more never visits those that have no link
CHUNK = 2**20  # pairs that are visited at a time

Values = NDArray[Any]
Shape = tuple[int, int]
Region = tuple[slice, slice]
"""A rectangle of the matrix: a run of senders and a run of receivers."""
Pairs = Mask | Integers
"""Some pairs of units: a senders x receivers mask, or else their positions in any order."""

EVERYWHERE: Region = slice(None), slice(None)


class Storage(ABC):
    """The map between a projection's arrays and the pairs of units that their elements are for."""

    matrix_shape: Shape  # senders x receivers

    @property
    @abstractmethod
    def shape(self) -> Shape:
        """The shape of the projection's arrays."""

    @property
    @abstractmethod
    def senders(self) -> Integers:
        """The sender of each element, as an array that broadcasts to `shape`."""

    @property
    @abstractmethod
    def receivers(self) -> Integers:
        """The receiver of each element, as an array that broadcasts to `shape`."""

    @abstractmethod
    def positions_of(self, chosen: Mask) -> Integers:
        """Return the positions of the chosen elements, in rising order."""

    @abstractmethod
    def index(self, senders: Any, receivers: Any) -> tuple[Any, Any]:
        """Return the index of some pairs in the projection's arrays. They must have elements."""

    @abstractmethod
    def within(self, region: Region) -> tuple[Any, Any]:
        """Return the index that picks a region's elements from the projection's arrays."""

    @abstractmethod
    def at(self, values: Values, senders: Any, receivers: Any, fill: ArrayLike) -> Values:
        """Return the values of any pairs, with `fill` for those that have no element."""

    @abstractmethod
    def matrix(self, values: Values, fill: ArrayLike, region: Region = EVERYWHERE) -> Values:
        """Return a region as senders x receivers, with `fill` where a pair has no element."""

    @abstractmethod
    def receiver_sums(self, values: Values) -> Values:
        """Return the sum of the values for each receiver, or its count of a mask's elements."""

    @abstractmethod
    def filled_by_receiver(self, chosen: Mask, values: Values) -> Values:
        """Put values in the chosen elements, receiver by receiver, and 0 in the others."""

    @abstractmethod
    def drawn(self, draw: Callable[[int], Values]) -> Values:
        """Return a random number for each element. `draw(n)` gives the next n numbers."""

    @abstractmethod
    def between(self, senders: Mask, receivers: Mask) -> Mask:
        """Return a mask of the elements that join any of some senders to any of some receivers."""

    def ends(self, positions: Integers) -> tuple[Integers, Integers]:
        """Return the senders and the receivers of the pairs at some positions."""
        return np.divmod(positions, self.matrix_shape[1])

    def ends_of(self, chosen: Mask) -> tuple[Integers, Integers]:
        """Return the senders and the receivers of the chosen elements, sender by sender."""
        return self.ends(self.positions_of(chosen))

    def column(self, values: Values, fill: ArrayLike, receiver: int) -> Values:
        """Return one receiver's value for each sender, with `fill` where a pair has no element."""
        return self.matrix(values, fill, (slice(None), slice(receiver, receiver + 1)))[:, 0]

    def converted(self, values: Values, source: "Storage", fill: ArrayLike) -> Values:
        """Lay out for this storage an array of another that has the same senders and receivers."""
        if source == self:
            return values
        return source.at(np.broadcast_to(values, source.shape), self.senders, self.receivers, fill)

    def transposed(self, values: Values, source: "Storage", fill: ArrayLike) -> Values:
        """Give each element the value of the pair that goes the other way, in another storage."""
        if isinstance(self, FullStorage):
            return source.matrix(values, fill).T
        return source.at(values, self.receivers, self.senders, fill)


@dataclass(frozen=True)
class FullStorage(Storage):
    """Arrays that are senders x receivers, with an element for every pair of units."""

    matrix_shape: Shape

    @property
    def shape(self) -> Shape:
        return self.matrix_shape

    @property
    def senders(self) -> Integers:
        return np.arange(self.shape[0])[:, None]

    @property
    def receivers(self) -> Integers:
        return np.arange(self.shape[1])[None]

    def positions_of(self, chosen: Mask) -> Integers:
        return np.flatnonzero(chosen)

    def index(self, senders: Any, receivers: Any) -> tuple[Any, Any]:
        return senders, receivers

    def within(self, region: Region) -> tuple[Any, Any]:
        return region

    def at(self, values: Values, senders: Any, receivers: Any, fill: ArrayLike) -> Values:
        return np.asarray(values[senders, receivers])

    def matrix(self, values: Values, fill: ArrayLike, region: Region = EVERYWHERE) -> Values:
        return values[region]

    def receiver_sums(self, values: Values) -> Values:
        return np.asarray(values.sum(axis=0))

    def between(self, senders: Mask, receivers: Mask) -> Mask:
        return senders[:, None] & receivers

    def filled_by_receiver(self, chosen: Mask, values: Values) -> Values:
        if values.size == chosen.size:
            return values.reshape(self.shape[::-1]).T
        filled = np.zeros(self.shape[::-1], values.dtype)
        filled[chosen.T] = values
        return filled.T

    def drawn(self, draw: Callable[[int], Values]) -> Values:
        return draw(math.prod(self.shape)).reshape(self.shape)


@dataclass(frozen=True, eq=False)
class ThinStorage(Storage):
    """Arrays that are 1 x links, with an element for each link, sender by sender."""

    matrix_shape: Shape
    positions: Integers  # in rising order

    def __post_init__(self) -> None:
        self.positions.flags.writeable = False  # Compiled code trusts them once they are checked.

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, ThinStorage)
            and self.matrix_shape == other.matrix_shape
            and np.array_equal(self.positions, other.positions)
        )

    def __hash__(self) -> int:
        return hash((self.matrix_shape, self.shape))

    @property
    def shape(self) -> Shape:
        return 1, len(self.positions)

    @property
    def senders(self) -> Integers:
        return self.positions[None] // self.matrix_shape[1]

    @cached_property
    def receivers(self) -> Integers:
        return self.positions[None] % self.matrix_shape[1]

    @cached_property
    def sender_starts(self) -> Integers:
        """Where each sender's elements begin, and where the last one's end."""
        senders, receivers = self.matrix_shape
        return self.positions.searchsorted(np.arange(senders + 1) * receivers)

    @cached_property
    def _by_receiver(self) -> Integers:
        """The numbers of the elements, sorted by receiver and then by sender."""
        return np.argsort(self.receivers[0], kind="stable")

    def positions_of(self, chosen: Mask) -> Integers:
        return self.positions.compress(chosen[0])

    def index(self, senders: Any, receivers: Any) -> tuple[Any, Any]:
        return 0, self.positions.searchsorted(senders * self.matrix_shape[1] + receivers)

    def within(self, region: Region) -> tuple[Any, Any]:
        rows, columns = self._ranges(region)
        receivers = self.receivers[0]
        if len(rows) == self.matrix_shape[0]:
            if len(columns) == self.matrix_shape[1]:
                return EVERYWHERE
            first, end = receivers.searchsorted(
                [columns.start, columns.stop], sorter=self._by_receiver
            )
            return slice(None), np.sort(self._by_receiver[first:end])
        first, end = self.sender_starts[[rows.start, rows.stop]]
        is_inside = (columns.start <= receivers[first:end]) & (receivers[first:end] < columns.stop)
        return slice(None), first + np.flatnonzero(is_inside)

    def at(self, values: Values, senders: Any, receivers: Any, fill: ArrayLike) -> Values:
        wanted, unlinked = senders * self.matrix_shape[1] + receivers, np.array(fill, values.dtype)
        if not len(self.positions):
            return np.full(np.shape(wanted), unlinked)
        nearest = np.minimum(self.positions.searchsorted(wanted), len(self.positions) - 1)
        return np.where(self.positions[nearest] == wanted, values[0, nearest], unlinked)

    def matrix(self, values: Values, fill: ArrayLike, region: Region = EVERYWHERE) -> Values:
        (rows, columns), inside = self._ranges(region), self.within(region)
        needed = len(rows) * len(columns) * values.itemsize
        require_memory(f"A matrix of {len(rows):,} x {len(columns):,} links", needed)
        matrix = np.full((len(rows), len(columns)), fill, values.dtype)
        senders, receivers = self.ends(self.positions[None][inside])
        matrix[senders - rows.start, receivers - columns.start] = values[inside]
        return matrix

    def receiver_sums(self, values: Values) -> Values:
        sums = np.bincount(self.receivers[0], values[0], self.matrix_shape[1])
        return sums.astype(np.int64 if values.dtype == bool else values.dtype)

    def between(self, senders: Mask, receivers: Mask) -> Mask:
        return senders[self.senders] & receivers[self.receivers]

    def filled_by_receiver(self, chosen: Mask, values: Values) -> Values:
        filled = np.zeros(self.shape, values.dtype)
        filled[0, self._by_receiver[chosen[0, self._by_receiver]]] = values
        return filled

    def drawn(self, draw: Callable[[int], Values]) -> Values:
        """Draw for every pair if there is time, so that a seed gives what it gives a matrix."""
        if (pairs := math.prod(self.matrix_shape)) > LARGE_MATRIX:
            return draw(len(self.positions))[None]
        parts = []
        for chunk in chunks(pairs):
            first, end = self.positions.searchsorted([chunk.start, chunk.stop])
            parts.append(draw(len(chunk))[self.positions[first:end] - chunk.start])
        return np.concatenate(parts)[None]

    def _ranges(self, region: Region) -> tuple[range, range]:
        senders, receivers = self.matrix_shape
        return range(senders)[region[0]], range(receivers)[region[1]]


def is_thin(matrix_shape: Shape, links: float) -> bool:
    """Return whether a projection with this many links is stored as a list of them."""
    return links / THIN_DENSITY + FEWEST_PAIRS_SAVED < math.prod(matrix_shape)


def stored_by_density(matrix_shape: Shape, pairs: Pairs) -> tuple[ThinStorage | None, Mask | None]:
    """Choose the storage of some links, and return a projection's `thin` and `absent` for them."""
    if is_thin(matrix_shape, count_pairs(pairs)):
        return ThinStorage(matrix_shape, np.sort(positions_in(pairs))), None
    if count_pairs(pairs) == math.prod(matrix_shape):
        return None, None
    if pairs.dtype == bool:
        return None, np.logical_not(pairs)
    absent = np.ones(matrix_shape, bool)
    absent.ravel()[pairs] = False
    return None, absent


def count_pairs(pairs: Pairs) -> int:
    """Return how many pairs a mask or a list of positions holds."""
    return int(np.count_nonzero(pairs)) if pairs.dtype == bool else pairs.size


def positions_in(pairs: Pairs) -> Integers:
    """Return the positions that a mask or a list of positions holds."""
    return np.flatnonzero(pairs) if pairs.dtype == bool else np.asarray(pairs, np.int64).ravel()


def chunks(count: int, pairs_each: int = 1) -> Iterator[range]:
    """Cut a number of pairs, or of rows of pairs, into runs that each need little memory."""
    step = max(1, CHUNK // pairs_each)
    return (range(start, min(start + step, count)) for start in range(0, count, step))
