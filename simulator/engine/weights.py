"""The live weights. Each kind of value is one flat buffer, with a padded block per projection."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simulator.engine.buffers import aligned, padded
from simulator.model.arrays import Floats
from simulator.model.errors import SimulatorError
from simulator.model.memory import require_memory
from simulator.model.network import Key, Network, Projection
from simulator.model.snapshot import LinkValues

BYTES_PER_LINK = 28  # three buffers, a transposed copy, a mask and a snapshot


class Place(NamedTuple):
    """Where a projection's block lies."""

    start: int
    senders: int
    receivers: int

    @property
    def end(self) -> int:
        return self.start + self.senders * padded(self.receivers)


class Weights:
    def __init__(self) -> None:
        self.network = Network()
        self.places: dict[Key, Place] = {}
        self.weight, self.change, self.gradient = aligned(3, 0)

    def adopt(self, network: Network, seed: int, links: Sequence[LinkValues] | None) -> None:
        """Fit another network. Without `links`, old projections keep their values."""
        places, end = {}, 0
        for projection in network.projections:
            places[projection.key] = Place(end, *network.shape(projection))
            end = places[projection.key].end
        new = [p for p in network.projections if p.key not in self.places]
        if places != self.places:
            require_memory("This network", end * BYTES_PER_LINK)
            kept = [values for values in self.export() if values.key in places]
            self.weight, self.change, self.gradient = aligned(3, end)
            self.places = places
            self._load(kept if links is None else ())
        self.network = network
        if links is None:
            for projection in new:
                self.of(projection.key)[:] = self._starting(projection, seed)
        else:
            self._load(links)
            self.gradient[:] = 0

    def block(self, flat: Floats, key: Key) -> Floats:
        """A projection's part of a buffer, with its padding."""
        place = self.places[key]
        return flat[place.start : place.end].reshape(place.senders, -1)

    def of(self, key: Key, flat: Floats | None = None) -> Floats:
        """A projection's part of a buffer, by default the weights: a senders x receivers view."""
        block = self.block(self.weight if flat is None else flat, key)
        return block[:, : self.places[key].receivers]

    def acting(self, projection: Projection) -> Floats:
        return np.where(self.network.silenced(projection), np.float32(0), self.of(projection.key))

    def derivatives(self, projection: Projection) -> Floats:
        gradient = self.of(projection.key, self.gradient)
        return np.where(self.network.learning(projection), gradient, np.float32(0))

    def assign(self, projection: Projection, values: ArrayLike) -> None:
        weights = self.of(projection.key)
        try:
            with np.errstate(over="ignore"):
                given = np.asarray(values, np.float32)
        except (TypeError, ValueError):
            given = np.array(np.nan, np.float32)
        if not np.isfinite(given).all():
            raise SimulatorError(f"The weights of {projection.key} must be finite numbers.")
        if given.ndim and np.atleast_2d(given).shape != weights.shape:
            raise SimulatorError(
                f"{projection.key} has {weights.shape} weights (senders, receivers), "
                f"not {given.shape}."
            )
        np.copyto(weights, given, where=self.network.present(projection))

    def restart(self, seed: int) -> None:
        self.change[:] = self.gradient[:] = 0
        for projection in self.network.projections:
            free = True if projection.frozen is None else ~projection.frozen
            np.copyto(self.of(projection.key), self._starting(projection, seed), where=free)

    def export(self) -> tuple[LinkValues, ...]:
        return tuple(
            LinkValues(key, self.of(key).copy(), self.of(key, self.change).copy())
            for key in self.places
        )

    def _load(self, links: Sequence[LinkValues]) -> None:
        for values in links:
            self.of(values.key)[:] = values.weight
            self.of(values.key, self.change)[:] = values.change

    def _starting(self, projection: Projection, seed: int) -> Floats:
        """Each projection has its own random stream, so that adding one changes no other."""
        network = self.network
        generator = np.random.default_rng([seed, zlib.crc32(str(projection.key).encode())])
        spread = 2 * generator.random(network.shape(projection), np.float32) - 1
        mean, reach = (network.setting(name, projection) for name in ("rand_mean", "rand_range"))
        return np.where(network.present(projection), mean + reach * spread, np.float32(0))
