"""The one set of commands. The window, the command line and Python all end here."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from numpy.typing import ArrayLike

from simulator.engine.engine import Engine
from simulator.engine.group_types import check_stages
from simulator.engine.results import Run, Score
from simulator.engine.trace import Trace
from simulator.formats.project import write_project
from simulator.model import sites
from simulator.model.arrays import Floats
from simulator.model.errors import SimulatorError, SimulatorWarning, unknown
from simulator.model.examples import ExampleSet
from simulator.model.history import History
from simulator.model.network import Network
from simulator.model.snapshot import DEFAULT_SEED, Progress, Snapshot
from simulator.simulation import damage, example_sets, seeds, settings, structure, training
from simulator.simulation.calls import Call
from simulator.simulation.recorder import Recorder

FilePath = str | os.PathLike[str]


class Simulation:
    """A network with its examples, weights, random state and history.

    A command that raises `SimulatorError` has changed nothing. Use a simulation from one thread
    at a time; `stop` alone may come from any.
    """

    title: str
    description: str
    sets: Mapping[str, ExampleSet]
    training_set: str | None
    testing_set: str | None  # the test split, if there is one
    progress: Progress

    def __init__(self, kind: str = "standard", *, seed: int = DEFAULT_SEED, **values: Any) -> None:
        """An empty `standard` or `continuous` network, with any parameter `values`."""
        self._engine = Engine()
        progress = Progress(seed=seeds.checked(seed))
        self.restore(Snapshot(structure.empty_network(kind, values), progress=progress))

    # Building

    def add_group(
        self, name: str, size: int, /, *types: str, units: Sequence[str] = (), **values: Any
    ) -> None:
        """Add a group. `types` are roles (`input`, `output`) and stages; `units` are names."""
        self._adopt(structure.add_group(self.network, name, size, types, units, values))

    def connect(self, *groups: str | Sequence[str], **values: Any) -> None:
        """Connect each group, or list of groups, fully to the next."""
        self._adopt(structure.connect(self.network, groups, values))

    def add_examples(
        self,
        name: str,
        source: FilePath | ExampleSet | None = None,
        /,
        *,
        inputs: ArrayLike | None = None,
        targets: ArrayLike | None = None,
        names: Sequence[str] = (),
        **values: Any,
    ) -> None:
        """Add a set, or replace its namesake, from an example file or from arrays.

        Arrays are examples x units, or examples x events x units. A set called `test` becomes the
        test split, and the first other set is the one to train on.
        """
        examples = example_sets.build(name, source, inputs, targets, names, values)
        examples = example_sets.checked(self.network, examples)
        for note in examples.notes:
            warnings.warn(note, SimulatorWarning, stacklevel=2)
        self.sets = {**self.sets, name: examples}
        if name == example_sets.TEST_SPLIT:
            self.testing_set = name
        elif self.training_set is None:
            self.training_set = name

    def train_on(self, name: str) -> None:
        """Choose the set to train on."""
        if self.examples(name).name != self.training_set:
            self.training_set = name
            self._mark(Call("train_on", name))

    def test_on(self, name: str | None) -> None:
        """Choose the test split. With None, tests use the set being trained."""
        self.testing_set = None if name is None else self.examples(name).name

    # Parameters and weights

    def set(self, where: str | None = None, /, **values: Any) -> None:
        """Set parameters of the network, or of a group, projection or set. None unsets one."""
        network, self.sets = settings.apply(
            self.network, self.sets, self.training_set, where, values
        )
        self._adopt(network)
        self._mark(Call("set", where, **values))

    def get(self, name: str, where: str | None = None) -> Any:
        """The value of a parameter in force for the network, or a group, projection or set."""
        return settings.look_up(self.network, self.sets, self.training_set, where, name)

    def weights(self, projection: str) -> Floats:
        """A copy of a projection's weights, senders x receivers. Lesioned links read 0."""
        return self._engine.weights.acting(sites.find_projection(self.network, projection))

    def derivatives(self, projection: str) -> Floats:
        """A copy of the last batch's gradient for a projection; 0 for links that cannot learn."""
        return self._engine.weights.derivatives(sites.find_projection(self.network, projection))

    def set_weights(self, projection: str, values: ArrayLike) -> None:
        """Set a projection's weights from one number or a senders x receivers array."""
        self._engine.weights.assign(sites.find_projection(self.network, projection), values)
        self._mark(Call("set_weights", projection))

    def reset(self, seed: int | None = None) -> None:
        """Start afresh from the starting weights of `seed`, by default the present one.

        Frozen weights, lesions and parameters stay. The history joins `earlier_runs`.
        """
        self.progress = Progress(seed=self.seed if seed is None else seeds.checked(seed))
        self._engine.weights.restart(self.seed)
        self._recorder.start_again()

    # Damage

    def lesion(self, what: str, *, proportion: float = 1.0) -> None:
        """Silence units or links until they are healed, each with the chance `proportion`."""
        network, self.progress = damage.lesion(self.network, what, proportion, self.progress)
        self._adopt(network)
        self._mark(Call("lesion", what, proportion=proportion))

    def heal(self, what: str | None = None) -> None:
        """Undo the lesions of some units or links, or all of them."""
        self._adopt(damage.heal(self.network, what))
        self._mark(Call("heal", what))

    def freeze(self, what: str | None = None) -> None:
        """Stop links from changing: those named, those into the units named, or all."""
        self._adopt(damage.set_frozen(self.network, what, True))
        self._mark(Call("freeze", what))

    def thaw(self, what: str | None = None) -> None:
        """Let frozen links learn again."""
        self._adopt(damage.set_frozen(self.network, what, False))
        self._mark(Call("thaw", what))

    # Running

    def train(
        self,
        updates: int | None = None,
        on: str | None = None,
        *,
        watch: Callable[[Run], object] | None = None,
    ) -> Run:
        """Make up to `updates` updates, by default `num_updates`. `on` becomes the training set.

        `watch` is called about 40 times a second, between updates, and may give other commands.
        """
        return training.train(self, self._engine, self._recorder, updates, on, watch)

    def stop(self) -> None:
        """End the training that is under way. Nothing of an unfinished batch is kept."""
        self._engine.stop()

    def test(self, on: str | None = None) -> Score:
        """Score a set: by default the test split, or else the set being trained."""
        return self._engine.test(self.examples(on or self.testing_set))

    def trace(self, on: str | None = None, example: int | str = 0) -> Trace:
        """Run one example as `test` would, and record every tick."""
        examples = self.examples(on or self.testing_set)
        return self._engine.trace(examples, examples.find(example))

    def traces(self, on: str | None = None) -> Iterator[Trace]:
        """The trace of each example of a set in turn."""
        return self._engine.traces(self.examples(on or self.testing_set))

    def missing_kernels(self) -> list[str]:
        """The kernels that training, testing or tracing would have to compile first."""
        return self._engine.missing_kernels(self.examples())

    # State

    @property
    def network(self) -> Network:
        return self._engine.network

    @property
    def seed(self) -> int:
        return self.progress.seed

    @property
    def history(self) -> History:
        return self._recorder.history

    @property
    def earlier_runs(self) -> tuple[History, ...]:
        return self._recorder.earlier_runs

    def examples(self, name: str | None = None) -> ExampleSet:
        """A set by name, by default the one being trained."""
        name = name or self.training_set
        if name is None:
            raise SimulatorError("This network has nothing to learn yet: add examples.")
        if name not in self.sets:
            raise unknown("example set", name, self.sets)
        return self.sets[name]

    def snapshot(self) -> Snapshot:
        """The whole state. It never changes, so any thread may read it."""
        return Snapshot(
            self.network,
            self._engine.weights.export(),
            self.sets,
            self.training_set,
            self.testing_set,
            self.progress,
            self.history,
            self.earlier_runs,
            self.title,
            self.description,
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, exactly, to a snapshot."""
        check_stages(snapshot.network)
        self._engine.adopt(snapshot.network, snapshot.progress.seed, snapshot.links)
        self._recorder = Recorder(snapshot.history, snapshot.earlier_runs)
        self.sets = snapshot.sets
        self.training_set, self.testing_set = snapshot.training_set, snapshot.testing_set
        self.progress = snapshot.progress
        self.title, self.description = snapshot.title, snapshot.description

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot) -> Self:
        simulation = cls()
        simulation.restore(snapshot)
        return simulation

    def save(self, path: FilePath) -> None:
        """Write a .pdp project that holds everything needed to go on elsewhere."""
        write_project(self.snapshot(), Path(path))

    def __repr__(self) -> str:
        groups = ", ".join(f"{g.name} {g.size}" for g in self.network.groups if not g.is_bias)
        return (
            f"<Simulation {self.title or 'untitled'}: {self.network.kind}; "
            f"{groups or 'no groups'}; seed {self.seed}, update {self.progress.updates:,}>"
        )

    def _adopt(self, network: Network) -> None:
        self._engine.adopt(network, self.seed)

    def _mark(self, call: Call) -> None:
        self._recorder.mark(call)
