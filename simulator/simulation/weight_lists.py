"""A network's links as one list, in the order of Lens's weight files."""

import math
import zlib
from collections.abc import Iterator

import numpy as np

from simulator.engine.runtime.weights import Weights
from simulator.model.arrays import Floats, Integers, Mask
from simulator.model.errors import SimulatorError
from simulator.model.link_order import link_numbers
from simulator.model.network import Network, Projection
from simulator.model.sites import Links, links_at
from simulator.model.storage import Storage, chunks
from simulator.model.words import count

COLUMNS = ("weight", "change", "rate")


def _places(
    network: Network, frozen: bool | None
) -> tuple[list[tuple[Projection, Mask, Integers]], int]:
    """Find which links of each projection are listed and where, and the length of the list."""
    listed = links_at(network, None)
    if frozen is not None:
        listed = [
            Links(each.projection, each.chosen & (_frozen(each.projection) == frozen))
            for each in listed
        ]
    numbers = link_numbers(network, listed)
    places = [
        (each.projection, each.chosen, numbers[each.projection.key][each.chosen]) for each in listed
    ]
    return places, sum(len(place) for _, _, place in places)


def _frozen(projection: Projection) -> Mask | bool:
    return False if projection.frozen is None else projection.frozen


def random_pattern(network: Network) -> int | None:
    """Return a checksum of the links that were drawn at random, or None if there are none."""
    drawn = [projection for projection in network.projections if projection.is_random]
    checksum = 0
    for projection in drawn:
        storage = network.storage(projection)
        for bits in _packed_matrix(storage, network.present(projection)):
            checksum = zlib.crc32(bits, checksum)
    return checksum if drawn else None


def _packed_matrix(storage: Storage, present: Mask) -> Iterator[bytes]:
    """Yield in parts a matrix that has a bit for each pair of units, set if they are linked."""
    senders, receivers = storage.matrix_shape
    for eights in chunks(math.ceil(senders / 8), 8 * receivers):  # Eight rows make whole bytes.
        region = slice(8 * eights.start, 8 * eights.stop), slice(None)
        yield np.packbits(storage.matrix(present, False, region)).tobytes()


def require_pattern(network: Network, saved: int | None) -> None:
    """Refuse weights that were saved from a network whose random links were drawn differently."""
    if random_pattern(network) in (None, saved):
        return
    problem = "This network has a random pattern of links, and the weights"
    if saved is not None:
        raise SimulatorError(
            f"{problem} were saved from another. Build the network with their seed, or open "
            "their project."
        )
    raise SimulatorError(
        f"{problem} do not say which they were saved from. Lens's weights need their script. If "
        "they are from this very network, use load_weights(path, as_given=True) in Python."
    )


def gathered(weights: Weights, columns: int, frozen: bool | None) -> Floats:
    """Copy the links' values into a list of links x `columns`. Lesioned links read 0."""
    if isinstance(columns, bool) or columns not in (1, 2, 3):
        raise SimulatorError(f"A weight file has 1, 2 or 3 values for each link, not {columns}.")
    network, columns = weights.network, int(columns)
    places, length = _places(network, frozen)
    values = np.zeros((length, columns), np.float32)
    for projection, mask, place in places:
        for column, name in enumerate(COLUMNS[:columns]):
            values[place, column] = weights.of(projection.key, name)[mask]
        if (lesioned := network.silenced(projection)).any():
            values[place[lesioned[mask]], :2] = 0
    return values


def scatter(weights: Weights, values: Floats, frozen: bool | None) -> None:
    """Write a list of links x values into the links, which is the reverse of `gathered`."""
    places, length = _places(weights.network, frozen)
    if len(values) != length:
        raise SimulatorError(
            f"It holds {count(len(values), 'link')}, but the network has {length:,}."
        )
    if not np.isfinite(values).all():
        raise SimulatorError(f"Link {np.argwhere(~np.isfinite(values))[0, 0]} has no finite value.")
    for projection, mask, place in places:
        # A file that was saved under a lesion has 0 there, which is not the link's own weight.
        if (lesioned := weights.network.silenced(projection)).any():
            given = ~lesioned[mask] | (values[place, 0] != 0)
            mask[mask], place = given, place[given]
        for column, name in enumerate(COLUMNS[: values.shape[1]]):
            weights.writable(projection.key, name)[mask] = values[place, column]
