"""The commands that read and write weights."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from simulator.model import sites
from simulator.model.arrays import Floats, Mask
from simulator.model.errors import SimulatorError
from simulator.model.network import Key
from simulator.model.parameters import Level, changed
from simulator.model.sites import Addresses
from simulator.model.storage import FullStorage
from simulator.model.weight_matrix import WeightMatrix
from simulator.simulation import seeds
from simulator.simulation.calls import Call
from simulator.simulation.command import command
from simulator.simulation.state import State


@command()
def weights(state: State, projection: Addresses) -> Floats:
    """Return a copy of some weights, senders x receivers. Lesioned and missing links read 0.

    There is a row for each sender that the address names, and a column for each receiver, in the
    order of their numbers. Several projections are stacked, in the order named or else made.

    Args:
        projection: Any address that `set_weights` takes, such as `input->hidden` or `hidden:2`.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.weights("input->hidden").shape
        (2, 4)
        >>> sim.weights("hidden:0,1").shape  # from the bias and the two inputs
        (3, 2)
    """
    return WeightMatrix(state.network, projection).gathered(
        lambda found: state.weights.of(found.key), lambda found: ~state.network.silenced(found)
    )


@command()
def derivatives(state: State, projection: Addresses) -> Floats:
    """Return a copy of the error's derivative for each of some links, over the last batch.

    It is laid out as `weights` is, with 0 for links that cannot learn.

    Args:
        projection: The address of the links, such as `input->hidden`.

    Example:
        >>> sim = simulator.load("xor")
        >>> _ = sim.present(example="neither", learn=True)  # Inputs of 0 give derivatives of 0.
        >>> bool(sim.derivatives("input->hidden").any())
        False
    """
    return WeightMatrix(state.network, projection).gathered(
        lambda found: state.weights.of(found.key, "gradient"), state.network.learning
    )


@command()
def set_weights(state: State, what: Addresses, values: ArrayLike) -> None:
    """Set the weights of some links.

    Args:
        what: The address of the links, or of the units whose incoming links to set.
        values: One number, an array shaped as `weights` gives it, or one for the whole projection.
            An array must leave lesioned links as they are, or at the 0 that `weights` reads for
            them, so that healing stays exact.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.set_weights("input:A->hidden", 0.5)
        >>> sim.weights("input->hidden")[0].tolist()
        [0.5, 0.5, 0.5, 0.5]
    """
    given = finite_weights(values)
    changes = [(links, given) for links in sites.links_at(state.network, what)]
    if given.ndim:
        matrix = WeightMatrix(state.network, what)
        if np.atleast_2d(given).shape == matrix.shape or (given.size, 1) == matrix.shape:
            changes = matrix.scattered(given.reshape(matrix.shape))
        elif all(np.atleast_2d(given).shape == links.storage.matrix_shape for links, _ in changes):
            whole = FullStorage(np.atleast_2d(given).shape)
            changes = [(links, links.storage.converted(given, whole, 0)) for links, _ in changes]
        elif any(given.shape != links.chosen.shape for links, _ in changes):
            raise SimulatorError(
                f"{what} has {matrix.shape} weights (senders, receivers), not {given.shape}."
            )
        changes = [(without_lesioned(state, links, own), own) for links, own in changes]
    write_weights(state, changes, Call(set_weights, what, values))


def without_lesioned(state: State, links: sites.Links, given: Floats) -> sites.Links:
    """Leave the lesioned links out of those to be set, or refuse new weights for them."""
    projection, key = links.projection, links.projection.key
    ends = map(state.network.group, (key.sender, key.receiver))
    if projection.lesioned is None and all(group.lesioned is None for group in ends):
        return links
    lesioned = state.network.silenced(projection)
    if (links.chosen & lesioned & (given != 0) & (given != state.weights.of(key))).any():
        raise SimulatorError(
            f"Some links of {key} are lesioned, and new weights for them would replace those "
            "that healing brings back. To set them too, heal first. To leave them, give them "
            "0, as weights() does."
        )
    return replace(links, chosen=links.chosen & ~lesioned)


@command()
def randomize(
    state: State,
    what: Addresses | None = None,
    *,
    mean: float | None = None,
    range: float | None = None,
) -> None:
    """Draw new weights for some links, frozen or not.

    Args:
        what: The address of the links, or of the units that they enter. By default it is all links.
        mean: The middle of the range to draw from, by default each link's `rand_mean`.
        range: How far the range reaches on either side, by default each link's `rand_range`.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.randomize("hidden->output", mean=2, range=0.1)
    """
    chosen = sites.links_at(state.network, what)
    given = changed({}, {"rand_mean": mean, "rand_range": range}, Level.PROJECTION)
    rng = state.rng()
    drawn = [
        (links, state.weights.random_weights(links.projection, rng, given)) for links in chosen
    ]
    state.advance_rng()
    write_weights(state, drawn, Call(randomize, what))


@command()
def add_noise(
    state: State,
    what: Addresses | None,
    range: float,
    *,
    flat: bool = False,
    multiply: bool = False,
) -> None:
    """Add noise to the weights of some links.

    Args:
        what: The address of the links, or of the units that they enter. None is all links.
        range: The standard deviation of Gaussian noise, or the reach of flat noise.
        flat: Whether the noise is uniform instead of Gaussian.
        multiply: Whether each link's noise is in proportion to its weight.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.add_noise("input->hidden", 0.1)
    """
    chosen, reach = sites.links_at(state.network, what), finite_weights(range)
    rng, noisy = state.damage_rng(), []
    for links in chosen:
        weights = state.weights.of(links.projection.key)
        z = links.storage.drawn(lambda n: rng.uniform(-1, 1, n) if flat else rng.normal(size=n))
        noisy.append((links, finite_weights(weights + reach * z * (weights if multiply else 1))))
    state.advance_rng()
    write_weights(state, noisy, Call(add_noise, what, range), replacing=False)


def write_weights(
    state: State, changes: list[tuple[sites.Links, Floats]], call: Call, replacing: bool = True
) -> None:
    """Write new weights to some links, and record that `call` has changed the network."""
    written: dict[Key, Mask] = {}
    for links, values in changes:
        key = links.projection.key
        np.copyto(state.weights.writable(key), values, where=links.chosen)
        written[key] = written.get(key, False) | links.chosen
    state.weights.symmetrise(written)
    note_weights_changed(state, call, replacing)


def note_weights_changed(state: State, call: Call, replacing: bool = True) -> None:
    """Record that `call` has changed some weights or, if `replacing`, has given them new values."""
    if replacing:
        state.note_weights_replaced()
    state.forget_best()
    state.mark(call)


@command()
def reset(state: State, seed: int | None = None) -> None:
    """Start a new run from a seed's starting weights.

    Frozen weights, lesions and parameters stay. The history joins `earlier_runs`.

    Args:
        seed: The seed of the new run, by default the present one.

    Example:
        >>> sim = simulator.load("xor")
        >>> _ = sim.train(10)
        >>> sim.reset(seed=7)
        >>> sim.progress.updates, len(sim.earlier_runs)
        (0, 1)
    """
    state.restart(state.seed if seed is None else seeds.checked(seed))


@command()
def clear_momentum(state: State) -> None:
    """Forget earlier updates: the last changes, and what delta-bar-delta and Adam have kept.

    Example:
        >>> sim = simulator.load("xor")
        >>> _ = sim.train(10)
        >>> sim.clear_momentum()
    """
    state.clear_momentum()
    state.mark(Call(clear_momentum))


@command()
def restore_best(state: State) -> None:
    """Go back to the weights that had the lowest validation error.

    Example:
        >>> sim = simulator.load("elman")
        >>> sim.validate_on("test")
        >>> _ = sim.train(20)
        >>> sim.restore_best()
    """
    if state.progress.best_update is None:
        raise SimulatorError("There are no best weights yet: train with a validation set first.")
    state.restore_best()
    state.mark(Call(restore_best))


def finite_weights(values: ArrayLike) -> Floats:
    """Convert values to an array of weights, or refuse them if any is no finite number."""
    try:
        with np.errstate(over="ignore"):
            given = np.asarray(values, np.float32)
    except (TypeError, ValueError):
        given = np.array(np.nan, np.float32)
    if not np.isfinite(given).all():
        raise SimulatorError("Weights must be finite numbers.")
    return given
