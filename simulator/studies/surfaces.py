"""A network's answer over the plane of two inputs, and its error over one or two weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Event

import numpy as np

from simulator.engine.results import Run, Stop
from simulator.model import sites
from simulator.model.arrays import Floats, Integers
from simulator.model.errors import SimulatorError
from simulator.model.memory import require_memory
from simulator.model.network import Field, Network, Trait
from simulator.model.parameters import LARGEST, PARAMETERS
from simulator.model.tables import examples_from_arrays
from simulator.model.words import count
from simulator.simulation.arguments import at_least, checked
from simulator.simulation.simulation import Simulation
from simulator.studies.bands import Doubles
from simulator.studies.curves import checkpoints
from simulator.studies.rules import winners
from simulator.studies.sources import Source, copy_of, essentials, faithful_copy
from simulator.studies.study import listed

Range = tuple[float, float]
BYTES_PER_POINT = 300  # as an example, and in the result


@dataclass(frozen=True, eq=False, repr=False)
class DecisionMap:
    group: str
    axes: tuple[Doubles, ...]  # the values of the first input, and of the second
    outputs: Floats  # first input x second input x units
    points: Floats  # the set's examples x 2
    targets: Floats  # examples x units
    inputs: tuple[str, ...]  # a label for each
    units: tuple[str, ...]  # likewise

    @property
    def winners(self) -> Integers:
        """The largest unit at each place, or -1 for a tie."""
        return winners(self.outputs)

    def __repr__(self) -> str:
        return f"DecisionMap({self.group!r}, {' × '.join(map(str, self.outputs.shape))})"


@dataclass(frozen=True, eq=False, repr=False)
class ErrorSurface:
    on: str
    links: tuple[str, ...]
    axes: tuple[Doubles, ...]  # the values of each weight
    errors: Doubles  # an axis for each weight
    mistakes: Doubles  # likewise: how many examples are not correct
    path: Doubles  # points x weights, from the present ones on
    path_updates: Integers
    path_errors: Doubles
    stopped_by: Stop | None  # why the path ends

    def __repr__(self) -> str:
        steps = count(int(self.path_updates[-1]), "update")
        return f"ErrorSurface({' and '.join(self.links)} on {self.on!r}, with a path of {steps})"


@checked
def decision_map(
    source: Source,
    group: str | None = None,
    on: str | None = None,
    *,
    ranges: Sequence[Range] | None = None,
    resolution: int = 101,
) -> DecisionMap:
    """A group's outputs, by default the last output group's, around the examples of a set.

    Each point is shown alone, to units at rest, for the length of the set's first event.
    """
    snapshot = essentials(source)
    groups = snapshot.network.groups
    inputs = [each.name for each in groups if each.is_input]
    if (size := sum(each.size for each in groups if each.is_input)) != 2:
        raise SimulatorError(f"A decision map needs two input units, and this network has {size}.")
    shown = group or next((g.name for g in reversed(groups) if g.is_output), groups[-1].name)

    healed = copy_of(snapshot)
    healed.heal()
    examples = healed.examples(on)
    points = np.hstack(
        [healed.outputs(name, examples.name, 0, field=Field.EXTERNAL) for name in inputs]
    )
    targets = healed.outputs(shown, examples.name, field=Field.TARGET)
    axes = axes_around(ranges, points, resolution, margin=0.25)

    at_rest = tuple(replace(g, traits=g.traits | {Trait.RESET_ON_EXAMPLE}) for g in groups)
    simulation = copy_of(replace(snapshot, network=replace(snapshot.network, groups=at_rest)))
    plane = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 2)
    grid = examples_from_arrays(examples.name, plane, None)
    grid.events["max_time"] = examples.events["max_time"][0]
    simulation.put_examples(replace(grid, settings={"max_time": examples.setting("max_time")}))
    outputs = simulation.outputs(shown, grid.name).reshape(resolution, resolution, -1)
    labels = (_unit_labels(snapshot.network, names) for names in (inputs, [shown]))
    return DecisionMap(shown, axes, outputs, points, targets, *labels)


def _unit_labels(network: Network, groups: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        label
        for group in map(network.group, groups)
        for label in group.unit_names or map(group.address, range(group.size))
    )


@checked
def error_surface(
    source: Source,
    links: Sequence[str],
    on: str | None = None,
    *,
    ranges: Sequence[Range] | None = None,
    resolution: int = 41,
    updates: int | None = None,
    others_learn: bool = False,
    cancel: Event | None = None,
) -> ErrorSurface:
    """The test error as one or two weights vary, and the path that training takes from here.

    The path lies on the surface only if the other weights are held, as they are by default.
    What `cancel` leaves undone is NaN.
    """
    simulation, cancel, links = faithful_copy(source), cancel or Event(), listed(links)
    chosen, name = single_links(simulation, links), simulation.examples(on).name
    walker = copy_of(simulation)
    if not others_learn:
        walker.freeze()
        walker.thaw(chosen)
    updates = walker.get("num_updates") if updates is None else updates
    made, path, path_errors, stopped_by = walk(walker, chosen, name, updates, cancel)

    axes = axes_around(ranges, path, resolution, margin=1.0)
    errors, mistakes = np.full((2, *map(len, axes)), np.nan)
    for place in np.ndindex(errors.shape):
        if cancel.is_set():
            break
        for link, axis, index in zip(chosen, axes, place, strict=True):
            simulation.set_weights([link], axis[index])
        score = simulation.test(name)
        errors[place], mistakes[place] = score.error, score.examples - score.correct
    return ErrorSurface(name, links, axes, errors, mistakes, path, made, path_errors, stopped_by)


def single_links(simulation: Simulation, addresses: Sequence[str]) -> list[sites.Links]:
    if not 1 <= len(addresses) <= 2:
        raise SimulatorError("An error surface is over one weight or two.")
    chosen = []
    for address in addresses:
        found = sites.links_at(simulation.network, address)
        if (size := sum(int(links.chosen.sum()) for links in found)) != 1:
            raise SimulatorError(
                f"'{address}' is {count(size, 'link')}. Name one, as in input:0->hidden:1."
            )
        chosen += [links for links in found if links.chosen.any()]
    if len({(links.projection.key, links.chosen.argmax()) for links in chosen}) < len(chosen):
        raise SimulatorError("Those are the same link.")
    return chosen


def walk(
    walker: Simulation, chosen: list[sites.Links], on: str, updates: object, cancel: Event
) -> tuple[Integers, Doubles, Doubles, Stop | None]:
    """Train, noting the weights and the error at each checkpoint."""

    def heed(_: Run) -> None:
        if cancel.is_set():
            walker.stop()

    made, path, errors = [0], [], []
    stopped_by: Stop | None = Stop.UPDATES
    for checkpoint in [0, *checkpoints(int(PARAMETERS["num_updates"].checked(updates)))]:
        if checkpoint:
            run = walker.train(checkpoint - made[-1], on, watch=heed)
            made.append(made[-1] + run.updates)
            stopped_by = Stop.INTERRUPTED if cancel.is_set() else run.stopped_by
        path.append([walker.links.of(link.projection.key)[link.chosen].item() for link in chosen])
        errors.append(walker.test(on).error)
        if stopped_by is not Stop.UPDATES:
            break
    return np.array(made), np.array(path), np.array(errors), stopped_by


def axes_around(
    ranges: Sequence[Range] | None, points: np.ndarray, resolution: int, margin: float
) -> tuple[Doubles, ...]:
    """By default they enclose the points, with a margin in proportion to their spread."""
    size = points.shape[1]
    require_memory("This surface", at_least(2, "resolution", resolution) ** size * BYTES_PER_POINT)
    if ranges is None:
        known = np.nan_to_num(points).astype(float)
        low, high = known.min(axis=0), known.max(axis=0)
        room = margin * np.where(high > low, high - low, 1)
        limits = np.column_stack([low - room, high + room]).clip(-LARGEST, LARGEST)
    else:
        limits = np.array(ranges if all(len(each) == 2 for each in ranges) else [], float)
    if limits.shape != (size, 2) or not (np.isfinite(limits).all() and (np.diff(limits) > 0).all()):
        raise SimulatorError(f"Give {count(size, 'range')}, each as (lowest, highest).")
    return tuple(np.linspace(low, high, resolution) for low, high in limits)
