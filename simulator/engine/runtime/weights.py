"""A network's weights. Each kind of value is one flat buffer, with a block per projection."""

import zlib
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from simulator.engine.runtime.buffers import aligned, padded
from simulator.engine.runtime.randomness import name_seed, stream_seed, uniform
from simulator.model.arrays import Floats, Integers, Mask
from simulator.model.memory import require_memory
from simulator.model.network import Key, Network, Projection
from simulator.model.parameters import Settings
from simulator.model.snapshot import EXTRA_VALUES, LinkValues
from simulator.model.storage import Storage, ThinStorage
from simulator.model.thin_matrix import ThinMatrix

BYTES_PER_LINK = 28  # three buffers, a transposed copy, a mask and a snapshot
ALWAYS = ("weight", "change", "gradient")


class Place(NamedTuple):
    """Where a projection's block lies in the flat buffers."""

    start: int
    rows: int
    columns: int

    @property
    def end(self) -> int:
        """The index just after the block and its padding."""
        return self.start + self.rows * padded(self.columns)

    def indices(self, rows: Integers, columns: Integers) -> Integers:
        """Return where some elements of the block are in the flat buffers."""
        return self.start + rows * padded(self.columns) + columns


class Weights:
    """Owns a network and its links' values, and counts the changes to each.

    Its arrays are read-only. Asking for a `writable` one counts as a revision, as does each
    run of compiled code that makes updates.
    """

    def __init__(self) -> None:
        self.network = Network()
        self.places: dict[Key, Place] = {}
        self.structure_revision = 0  # of the groups and projections, and so of `places`
        self.buffers_revision = 0  # counts the times that the buffers have been replaced
        self._writes = 0
        self._is_shared = False
        self._flat = {name: aligned(0) for name in ALWAYS}
        self._views: dict[tuple[Key, str], Floats] = {}  # into `_flat`, and replaced with it

    @property
    def revision(self) -> object:
        """A value that changes whenever the weights do."""
        return (self._writes, self.checksum()) if self._is_shared else self._writes

    def count_write(self) -> None:
        """Count as a revision the updates that compiled code has just made."""
        self._writes += 1

    def shared(self) -> "SharedWeights":
        """Return a view of the weights that a user may write to at any time.

        From then on, only a checksum can tell that they have changed.
        """
        self._is_shared = True
        return SharedWeights(self)

    def checksum(self) -> int:
        """Return a CRC of all the weights."""
        return zlib.crc32(self._flat["weight"].data)

    def writable_flat(self, name: str) -> Floats:
        """Return the buffer that `flat` does, to write to at once. This counts as a change."""
        self._writes += 1
        return self._buffer(name)

    def writable(self, key: Key, name: str = "weight") -> Floats:
        """Return a projection's values, laid out by its storage, to write to now."""
        self._writes += 1
        if (view := self._views.get((key, name))) is None:
            block = self.part(self._buffer(name), key)
            view = self._views[key, name] = block[:, : self.places[key].columns]
        return view

    def flat(self, name: str) -> Floats:
        """Return a read-only buffer of one kind of value, such as `gradient`, for all links.

        The names are those in `ALWAYS` and `EXTRA_VALUES`.
        """
        view = self._buffer(name).view()
        view.flags.writeable = False
        return view

    def _buffer(self, name: str) -> Floats:
        """Return a buffer, making an extra one when it is first needed."""
        if name not in self._flat:
            self._flat[name] = aligned(len(self._flat["weight"]))
            self._flat[name][:] = EXTRA_VALUES[name]
        return self._flat[name]

    def block(self, key: Key, name: str = "weight") -> Floats:
        """Return a projection's part of a buffer, with its padding."""
        return self.part(self.flat(name), key)

    def part(self, flat: Floats, key: Key) -> Floats:
        """Return a projection's padded block of any array that is laid out as the weights are."""
        place = self.places[key]
        return flat[place.start : place.end].reshape(place.rows, -1)

    def of(self, key: Key, name: str = "weight") -> Floats:
        """Return a read-only view of a projection's values, laid out by its storage."""
        return self.block(key, name)[:, : self.places[key].columns]

    def set_network(self, network: Network, seed: int) -> None:
        """Fit an edited network. Links that it had before keep their values."""
        if (self.network.groups, self.network.projections) == (network.groups, network.projections):
            self.network = network
        else:
            self._fit_structure(network, seed)
        self.symmetrise()

    def symmetrise(self, written: Mapping[Key, Mask] = {}) -> None:
        """Give each symmetric pair its mean weight, or that of the one link that was `written`."""
        for projection in self.network.two_way_projections:
            if (pairs := self.network.mirrored(projection)) is None:
                continue
            key, back = projection.key, projection.key.reverse
            here, there = self.network.storages[key], self.network.storages[back]
            ours, theirs = self.of(key), here.transposed(self.of(back), there, 0)
            if (differs := pairs & (ours != theirs)).any():
                is_ours = written.get(key, np.False_)
                is_theirs = back in written and here.transposed(written[back], there, False)
                shared = np.where(is_ours, ours, theirs)
                shared = np.where(is_ours == is_theirs, ours / 2 + theirs / 2, shared)
                np.copyto(self.writable(key), shared, where=differs)
                mirror = partial(there.transposed, source=here, fill=0)
                np.copyto(self.writable(back), mirror(shared), where=mirror(differs))

    def _fit_structure(self, network: Network, seed: int) -> None:
        old, had = self.network, self.places
        self._lay_out(network)
        for key in self.places:
            projection, before = network.projection(key), old.projection(key)
            if key not in had:
                self.writable(key)[:] = self._starting(key, seed)
            elif projection and before and _may_differ_in_links(projection, before):
                was_present = network.storages[key].converted(
                    old.present(before), old.storages[key], False
                )
                if (differs := network.present(projection) != was_present).any():
                    has_new_links = (differs & ~was_present).any()
                    start = self._starting(key, seed) if has_new_links else 0
                    np.copyto(self.writable(key), start, where=differs)
                    self._forget(key, differs)

    def restore(self, network: Network, links: Sequence[LinkValues]) -> None:
        """Take a snapshot's network and link values in place of the present ones."""
        self._lay_out(network)
        self.clear(*self._flat)
        for values in links:
            for name, array in {
                "weight": values.weight,
                "change": values.change,
                **values.extra,
            }.items():
                self.writable(values.key, name)[:] = array

    def export(self) -> tuple[LinkValues, ...]:
        """Copy every projection's weights and optimizer state, for a snapshot."""
        extras = [name for name in self._flat if name not in ALWAYS]
        return tuple(
            LinkValues(
                key,
                self.of(key).copy(),
                self.of(key, "change").copy(),
                {name: self.of(key, name).copy() for name in extras},
            )
            for key in self.places
        )

    def restart(self, seed: int, skipped: Container[Key] = ()) -> None:
        """Reset the links' values, and draw the weights that are neither frozen nor `skipped`."""
        self.clear(*(name for name in self._flat if name != "weight"))
        self.redraw((key for key in self.places if key not in skipped), seed)

    def redraw(self, keys: Iterable[Key], seed: int) -> None:
        """Give these projections the starting weights of `seed`. Frozen links keep theirs."""
        for key in keys:
            np.copyto(self.writable(key), self._starting(key, seed), where=self._unfrozen(key))
        self.symmetrise()

    def is_at_start(self, key: Key, seed: int) -> bool:
        """Return whether `redraw` would leave a projection as it is."""
        return bool(np.all(self.of(key) == self._starting(key, seed), where=self._unfrozen(key)))

    def _unfrozen(self, key: Key) -> Mask | bool:
        projection = self.network.projection(key)
        return True if not projection or projection.frozen is None else ~projection.frozen

    def clear(self, *names: str) -> None:
        """Reset the named kinds of value, such as the gradient, to their starting values."""
        for name in names:
            if name in self._flat:
                self.writable_flat(name)[:] = EXTRA_VALUES.get(name, 0)

    def random_weights(
        self, projection: Projection, rng: np.random.Generator, given: Settings
    ) -> Floats:
        """Draw weights from the starting range, or by a given `rand_mean` and `rand_range`."""
        return self._in_range(projection, self._shares(projection, rng), given)

    def _shares(self, projection: Projection, rng: np.random.Generator) -> Floats:
        """Draw a number from 0 to 1 for each link."""
        return self.network.storage(projection).drawn(lambda count: rng.random(count, np.float32))

    def _in_range(self, projection: Projection, shares: Floats, given: Settings) -> Floats:
        """Turn numbers from 0 to 1 into weights in the starting range, and of any starting sum."""
        network = self.network
        mean, reach = network.starting_range(projection, given)
        drawn = mean + reach * (2 * shares - 1)
        if projection.absent is not None:
            drawn[projection.absent] = 0
        if given or (wanted := network.optional_link_setting("rand_sum", projection)) is None:
            return drawn
        storage = network.storage(projection)
        sums = storage.receiver_sums(abs(drawn))[storage.receivers]
        return np.where(np.isnan(wanted), drawn, abs(drawn) * wanted / np.where(sums, sums, 1))

    def _starting_weights(self, projection: Projection, seed: int) -> Floats:
        """Return the weights that a model gives a projection, or else those that a seed draws."""
        network = self.network
        # Each projection has its own random stream, so that adding one changes no other.
        rng = np.random.default_rng([seed, name_seed(str(projection.key))])
        shares = self._shares(projection, rng)
        if (classes := network.optional_link_setting("tie_class", projection)) is not None:
            is_tied = ~np.isnan(classes)  # Their draw follows from the class, so they start equal.
            shares[is_tied] = uniform(stream_seed(seed, "ties"), classes[is_tied].astype(np.int64))  # type: ignore[arg-type]
        weights = self._in_range(projection, shares, {})
        if (given := network.optional_link_setting("start_weight", projection)) is not None:
            np.copyto(weights, given, where=network.present(projection) & ~np.isnan(given))
        return weights

    def _starting(self, key: Key, seed: int) -> Floats | float:
        if projection := self.network.projection(key):
            weights = self._starting_weights(projection, seed)
            back = self.network.projection(key.reverse)
            if back and (pairs := self.network.mirrored(projection)) is not None:
                here, there = map(self.network.storage, (projection, back))
                theirs = here.transposed(self._starting_weights(back, seed), there, 0)
                mean = weights / 2 + theirs / 2
                np.copyto(weights, mean, where=pairs)
            return weights
        return float(self.network.setting("gain", self.network.group(key.receiver)))

    def _forget(self, key: Key, links: Mask) -> None:
        """Reset all values but the weight, for some of a projection's links."""
        for name in self._flat:
            if name != "weight":
                np.copyto(self.writable(key, name), EXTRA_VALUES.get(name, 0), where=links)

    def _lay_out(self, network: Network) -> None:
        """Give a network's blocks their places, keeping the values of those that still fit."""
        if list(network.storages.items()) != list(self.network.storages.items()):
            self._reallocate(self.network.storages, network.storages)
        self.network = network
        self.structure_revision += 1

    def _reallocate(self, old: Mapping[Key, Storage], new: Mapping[Key, Storage]) -> None:
        """Move the values into new buffers. The leading blocks that stay put are copied as one."""
        unmoved = takewhile(
            lambda pair: pair[0] == pair[1], zip(old.items(), new.items(), strict=False)
        )
        places = {key: self.places[key] for (key, _), _ in unmoved}
        others = [key for key in new if key not in places]
        unmoved_end = end = next(reversed(places.values())).end if places else 0
        for key in others:
            places[key] = Place(end, *new[key].shape)
            end = places[key].end
        require_memory("This network", end * BYTES_PER_LINK)
        alike = [k for k in others if k in old and new[k].matrix_shape == old[k].matrix_shape]
        moved = {(key, name): self.of(key, name) for key in alike for name in self._flat}
        buffers, self._flat = self._flat, {name: aligned(end) for name in ALWAYS}
        self.places, self._views = places, {}
        self.buffers_revision += 1
        for name in buffers if unmoved_end else ():
            self.writable_flat(name)[:unmoved_end] = buffers[name][:unmoved_end]
        for (key, name), values in moved.items():
            unused = EXTRA_VALUES.get(name, 0)
            self.writable(key, name)[:] = new[key].converted(values, old[key], unused)


def _may_differ_in_links(one: Projection, other: Projection) -> bool:
    return one.absent is not other.absent or one.thin is not other.thin


class SharedWeights:
    """A user's direct access to the weights: writing to its arrays changes the network at once.

    `of(key)` gives one projection's weights, and `flat(name)` one kind of value for all links.
    """

    def __init__(self, weights: Weights) -> None:
        self._weights, self.flat = weights, weights.writable_flat

    def of(self, key: Key, name: str = "weight") -> Floats | ThinMatrix:
        """Return a projection's values as senders x receivers."""
        storage, values = self._weights.network.storages[key], self._weights.writable(key, name)
        return ThinMatrix(storage, values) if isinstance(storage, ThinStorage) else values
