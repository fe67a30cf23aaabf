"""A group's activation patterns over a set: their similarity, clusters and principal components."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from simulator.engine.scoring.score import Score
from simulator.engine.trace import NO_EVENT
from simulator.model.arrays import Doubles, Floats, Integers, starts_of
from simulator.model.display import repr_html
from simulator.model.errors import SimulatorError, unknown
from simulator.model.memory import require_memory
from simulator.model.network import Kind
from simulator.model.words import count
from simulator.simulation.arguments import at_least, checked
from simulator.simulation.commands.testing import tested
from simulator.studies.copies import Source, copy_of
from simulator.studies.frames import example_axis, long_frame
from simulator.studies.labels import example_labels

if TYPE_CHECKING:
    from pandas import DataFrame

MEASURES = ("correlation", "cosine", "euclidean")
LINKAGES = ("average", "single", "complete", "ward")


@dataclass(frozen=True, eq=False, repr=False)
class Components:
    """The principal components of some patterns. Any that the data lack are all 0."""

    points: Doubles  # patterns x components
    axes: Doubles  # components x units
    explained: Doubles  # each one's share of the variance
    centre: Doubles

    def project(self, patterns: Floats) -> Doubles:
        """Return the coordinates of further patterns along these components."""
        return (patterns - self.centre) @ self.axes.T

    def __repr__(self) -> str:
        return f"Components(explained={', '.join(f'{share:.1%}' for share in self.explained)})"


@dataclass(frozen=True, eq=False, repr=False)
class Dendrogram:
    """A hierarchical clustering of the examples by their activation patterns."""

    labels: tuple[str, ...]
    merges: Doubles  # SciPy's linkage matrix
    order: Integers  # the examples, as its leaves lie from position 0 on

    @property
    def brackets(self) -> Doubles:
        """The line to draw for each merge: merges x 4 corners x (position, height)."""
        positions = np.argsort(self.order).astype(float).tolist()
        heights, corners = [0.0] * len(positions), []
        for first, second, height, _ in self.merges.tolist():
            (left, low), (right, high) = (
                (positions[int(child)], heights[int(child)]) for child in (first, second)
            )
            corners.append([(left, low), (left, height), (right, height), (right, high)])
            positions.append((left + right) / 2)
            heights.append(height)
        return np.array(corners)

    def __repr__(self) -> str:
        return f"Dendrogram({count(len(self.labels), 'example')})"


@dataclass(frozen=True, eq=False, repr=False)
class Representations:
    """A group's activation pattern for each example of a set."""

    group: str
    on: str
    tick: int | None  # None, or a tick beyond its end: each example's last
    labels: tuple[str, ...]
    patterns: Floats  # examples x units

    _repr_html_ = repr_html

    def pca(self, components: int = 2) -> Components:
        """Return the first principal components of the patterns."""
        return principal_components(self.patterns, components)

    def similarity(self, measure: str = "correlation") -> Doubles:
        """Compare every pair of patterns by `correlation`, `cosine` or `euclidean` distance.

        The result is examples x examples, with NaN where a pattern is flat.
        """
        self._require_pairs(measure)
        if measure == "euclidean":
            from scipy.spatial.distance import cdist

            distances: Doubles = cdist(self.patterns, self.patterns)
            return distances
        vectors = self.patterns.astype(float)
        if measure == "correlation":
            vectors -= vectors.mean(axis=1, keepdims=True)
        with np.errstate(invalid="ignore"):
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        cosines: Doubles = vectors @ vectors.T
        return cosines.clip(-1, 1, out=cosines)

    def dendrogram(self, linkage: str = "average", measure: str = "euclidean") -> Dendrogram:
        """Cluster the patterns, with `average`, `single`, `complete` or `ward` linkage."""
        from scipy.cluster import hierarchy
        from scipy.spatial.distance import pdist

        self._require_pairs(measure)
        if linkage not in LINKAGES:
            raise unknown("linkage", linkage, LINKAGES)
        if linkage == "ward" and measure != "euclidean":
            raise SimulatorError("Ward's linkage needs the measure 'euclidean'.")
        if len(self.patterns) < 2:
            raise SimulatorError("A dendrogram needs at least two examples.")
        if np.isnan(distances := pdist(self.patterns, measure)).any():
            raise SimulatorError(f"A flat pattern has no {measure}. Use the measure 'euclidean'.")
        merges = hierarchy.linkage(distances, linkage)
        return Dendrogram(self.labels, merges, hierarchy.leaves_list(merges).astype(np.int64))

    def _require_pairs(self, measure: str) -> None:
        if measure not in MEASURES:
            raise unknown("measure", measure, MEASURES)
        require_memory("Comparing every pair of examples", 16 * len(self.patterns) ** 2)

    def to_frame(self) -> "DataFrame":
        """Return a row for each example and unit, with the unit's `output`."""
        units = {"unit": np.arange(self.patterns.shape[1])}
        return long_frame([example_axis(self.labels), units], output=self.patterns)

    def __repr__(self) -> str:
        examples, units = self.patterns.shape
        return (
            f"Representations({self.group!r} on {self.on!r}: "
            f"{count(examples, 'example')} × {count(units, 'unit')})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Trajectories:
    """Each example's path over ticks, in the principal components of all ticks together."""

    group: str
    on: str
    labels: tuple[str, ...]
    starts: Integers  # example k has the points from starts[k] up to starts[k + 1]
    events: Integers  # by point
    components: Components

    _repr_html_ = repr_html

    def path(self, example: int) -> Doubles:
        """Return one example's path, as ticks x components."""
        return self.components.points[self.starts[example] : self.starts[example + 1]]

    def to_frame(self) -> "DataFrame":
        """Return a row for each tick of each example and each component, with its `value`."""
        owners = np.repeat(np.arange(len(self.labels)), np.diff(self.starts))
        points = {
            "example": owners,
            "name": np.array(self.labels)[owners],
            "tick": np.arange(len(owners)) - self.starts[owners],
            "event": self.events,
        }
        components = {"component": np.arange(len(self.components.axes))}
        return long_frame([points, components], value=self.components.points)

    def __repr__(self) -> str:
        return f"Trajectories({self.group!r} on {self.on!r}: {self.components})"


@checked
def representations(
    source: Source, group: str, on: str | None = None, tick: int | None = None
) -> Representations:
    """Record a group's outputs for each example of a set.

    Args:
        source: The simulation, or a snapshot of it.
        group: The name of the group.
        on: The set to show. By default it is the one that `test` would use.
        tick: The tick to record. By default it is each example's last.

    Example:
        >>> sim = simulator.load("xor")
        >>> studies.representations(sim, "hidden").similarity().shape
        (4, 4)
    """
    simulation = copy_of(source)
    examples, patterns = tested(simulation.state, on), simulation.outputs(group, on, tick)
    if tick is not None and np.isnan(patterns).any():
        lengths = simulation.test(on).lengths
        if not -(shortest := int(lengths.min())) <= tick < shortest:
            raise SimulatorError(
                f"Example {examples.label(int(lengths.argmin()))} has no tick {tick}, as it ends "
                f"at tick {shortest - 1}. Choose an earlier one, or leave the tick out."
            )
    return Representations(group, examples.name, tick, example_labels(examples), _finite(patterns))


@checked
def trajectories(
    source: Source, group: str, on: str | None = None, components: int = 2
) -> Trajectories:
    """Follow a group's outputs over the ticks of each example, in shared principal components.

    Args:
        source: The simulation, or a snapshot of it.
        group: The name of the group.
        on: The set to show. By default it is the one that `test` would use.
        components: How many principal components to keep.

    Example:
        >>> sim = simulator.load("xor")
        >>> studies.trajectories(sim, "hidden").path(0).shape  # ticks x components
        (1, 2)
    """
    simulation = copy_of(source)
    examples, size = tested(simulation.state, on), simulation.network.group(group).size
    score = simulation.test(on)
    require_memory("Keeping every tick", 32 * size * score.ticks)
    outputs = simulation.activations(group, on)
    has_run = np.arange(outputs.shape[1]) < score.lengths[:, None]
    return Trajectories(
        group,
        examples.name,
        example_labels(examples),
        starts_of(score.lengths),
        _event_of_each_tick(score),
        principal_components(_finite(outputs[has_run]), components),
    )


def _event_of_each_tick(score: Score) -> Integers:
    """Number the event of each tick of a test. A continuous network's tick 0 is in no event."""
    events = np.repeat(score.event_numbers, score.rows["ticks"])
    if score.network.kind is Kind.CONTINUOUS:
        return np.insert(events, starts_of(score.lengths - 1)[:-1], NO_EVENT)
    return events


def principal_components(patterns: Floats, components: int = 2) -> Components:
    """Return the first principal components of patterns that are one to a row."""
    components = at_least(1, "components", components)
    require_memory(count(components, "component"), 16 * components * sum(patterns.shape))
    centre = patterns.mean(axis=0, dtype=float)
    _, spreads, axes = np.linalg.svd(patterns - centre, full_matrices=False)
    explained = spreads**2 / (np.sum(spreads**2) or 1)
    # An axis could point either way. Fixing that keeps a plot from flipping between runs.
    axes *= np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])[:, None]
    lacking = (0, max(components - len(axes), 0))
    axes = np.pad(axes[:components], (lacking, (0, 0)))
    points = (patterns - centre) @ axes.T
    return Components(points, axes, np.pad(explained[:components], lacking), centre)


def _finite(patterns: Floats) -> Floats:
    if not np.isfinite(patterns).all():
        raise SimulatorError("Some outputs have overflowed, so they cannot be compared.")
    return patterns
