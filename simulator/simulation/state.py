"""The state of a simulation, which owns everything that decides what its network will do."""

import math
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import compress
from typing import Any, NamedTuple, Protocol

import numpy as np

from simulator.engine.engine import Engine
from simulator.engine.extensions import registered
from simulator.engine.hooks import Hook, Hooks
from simulator.engine.plans.presentation import PresentationPlan
from simulator.engine.plans.unit_state import ROLES, UnitState
from simulator.engine.results import Report, Run
from simulator.engine.runtime.records import Status
from simulator.engine.runtime.weights import Weights
from simulator.model.encoding import Encoding
from simulator.model.errors import SimulatorError, unknown
from simulator.model.examples import ExampleSet
from simulator.model.fast_replace import fast_replace
from simulator.model.history import EPOCHS, History
from simulator.model.layout import Layout, restricted_to
from simulator.model.network import Key, Network
from simulator.model.script_code import LostCode, ScriptCode
from simulator.model.snapshot import EarlierRun, KeptWeights, Progress, Snapshot
from simulator.simulation.calls import Call
from simulator.simulation.recorder import Recorder
from simulator.simulation.running_test import RunningTest
from simulator.simulation.validation import validate_examples, validate_snapshot

FilePath = str | os.PathLike[str]
HOOK, PIPE = "the hook {}", "the pipe of set '{}'"
NO_REPORT = Report(0, 0.0, 0.0, 0.0, 0.0)
FARTHEST_POSITION = 2**62  # the engine counts on from there in 64 bits
MOST_WEIGHTS_KEPT = 1_000_000  # for each earlier run; a larger network keeps only its curves
SAVED_AS_THEY_ARE = (
    *("title", "description", "notes", "encoding", "kept_weights", "unit_layout"),
    *("sets", "training_set", "validation_set", "testing_set", "script", "lost_code"),
)


class LiveScript(Protocol):
    """The interface to a Lens script that is running, and that controls this network."""

    @property
    def hooks(self) -> Collection[str]:
        """The moments for which the script has set hooks."""

    def code(self) -> ScriptCode | None:
        """Return the script's code as it now stands, or None if none runs with the network."""

    def install(self) -> None:
        """Give the simulation the hooks that its present sets need."""

    def foreign_hooks(self) -> list[Hook]:
        """The moments at which the simulation calls a function that is not the script's."""


class Revisions(NamedTuple):
    """The revisions of all that a test depends on, which tell when a cached result is stale."""

    structure: int  # the groups and projections, with their lesions
    settings: object  # the parameters, scoring rule, seed, choice of sets and script's code
    weights: object
    sets: object


class State:
    """A network with its weights, example sets, random state and history.

    It hands out immutable values and read-only arrays, so every change goes through it.
    """

    title: str
    description: str
    notes: tuple[str, ...]  # what the user is told before training
    validation_set: str | None
    testing_set: str | None  # the test split, if there is one
    kept_weights: Mapping[str, KeptWeights]
    unit_layout: Layout
    script: ScriptCode | None  # a Lens script's code, while no interpreter is running it
    lost_code: tuple[LostCode, ...]
    _progress: Progress

    def __init__(self, snapshot: Snapshot) -> None:
        self.engine = engine = Engine()
        self.weights: Weights = engine.weights  # the live values of the links
        self.units: UnitState = engine.units  # what training or `present` has left in the units
        self.hooks: Hooks = engine.hooks
        self.running_test = RunningTest()
        self.live_script: LiveScript | None = None
        self.suppliers: dict[str, Callable[[int], ExampleSet]] = {}
        """For a set that is read as it is used: a function that gives so many more examples."""
        self.monitor: Callable[[Run], int] | None = None
        """A function that a study has `train` call before each slice, and at its end. It returns
        the most updates to make before it is called again.
        """
        self.passed_in_batch = 0  # examples of the last batch that met the training criteria
        self.last_report = NO_REPORT  # the latest progress report that was due
        self._hooks_under_way = 0
        self.restore(snapshot)

    @property
    def revisions(self) -> Revisions:
        """The present revisions, by which a `Cache` tells if a test or a trace is out of date."""
        choices = self.training_set, self.testing_set, self.encoding
        code = self.script_code, self.lost_code, tuple(self.hooks), registered()
        settings = self.network, self.seed, choices, code
        return Revisions(
            self.weights.structure_revision, settings, self.weights.revision, self.sets
        )

    # The network

    @property
    def network(self) -> Network:
        """The groups, projections and parameters, as an immutable value."""
        return self.weights.network

    def set_network(self, network: Network) -> None:
        """Replace the network with an edited one. New links get their weights from the seed."""
        self.weights.set_network(network, self._progress.seed)

    def set_structure(self, network: Network) -> None:
        """Replace the network after an edit of its structure, which no hook may make.

        The best validation error is forgotten, as it no longer applies.
        """
        self.require_idle()
        self.complete_checkpoint()
        self.set_network(network)
        self.forget_best()

    @contextmanager
    def redrawing_untrained(self, affects: Callable[[Key], object]) -> Iterator[None]:
        """Redraw starting weights after the edit in the `with` block, if nothing is trained yet.

        This applies to each projection that `affects` picks and that still had its seed's starting
        weights. The edit must keep the projections in the same order.
        """
        weights, seed = self.weights, self.seed
        applies = not self.progress.updates and self.network.setting("redraw_untrained")
        fresh = [applies and affects(k) and weights.is_at_start(k, seed) for k in weights.places]
        yield
        if any(fresh):
            weights.redraw(compress(weights.places, fresh), seed)

    # Example sets

    @property
    def sets(self) -> Mapping[str, ExampleSet]:
        """The example sets by name. Assigning to it checks each set."""
        return self.engine.sets

    @sets.setter
    def sets(self, sets: Mapping[str, ExampleSet]) -> None:
        for examples in sets.values():
            validate_examples(examples)
        self.engine.sets = sets

    @property
    def training_set(self) -> str | None:
        return self.engine.training_set

    @training_set.setter
    def training_set(self, name: str | None) -> None:
        self.engine.training_set = name

    @property
    def encoding(self) -> Encoding | None:
        """How the columns became units, if the network was made from a table."""
        return self.engine.encoding

    @encoding.setter
    def encoding(self, encoding: Encoding | None) -> None:
        self.engine.encoding = encoding

    def examples(self, name: str | None = None) -> ExampleSet:
        """Find a set by name, by default the one being trained."""
        name, sets = self.engine.training_set if name is None else name, self.engine.sets
        if name is None:
            raise SimulatorError("This network has nothing to learn yet: add examples.")
        if name not in sets:
            raise unknown("example set", name, sets)
        return sets[name]

    def put_examples(self, examples: ExampleSet) -> None:
        """Add or replace a set, without checking yet whether it fits the network."""
        self.sets = {**self.sets, examples.name: examples}
        if examples.name == self.validation_set:
            self.note_validation_changed()

    def drop_examples(self, name: str) -> None:
        """Remove a set, with its position and its pipe."""
        self.sets = {other: examples for other, examples in self.sets.items() if other != name}
        drawn = {other: n for other, n in self.progress.examples_drawn.items() if other != name}
        self._change_progress(examples_drawn=drawn)
        self.suppliers.pop(name, None)

    def position(self, name: str) -> int:
        """Return how many examples have been taken from a set, which decides the next one."""
        if status := self._status_in_hook(name := self.examples(name).name):
            return status.drawn + 1
        return self._progress.examples_drawn.get(name, 0)

    def seek(self, name: str, position: int) -> None:
        """Go on through a set as if so many examples had been taken from it."""
        if position % 1 or position > FARTHEST_POSITION:
            raise SimulatorError(f"Set '{name}' has no position {position}.")
        name, position = self.examples(name).name, max(int(position), 0)
        self._change_progress(examples_drawn={**self.progress.examples_drawn, name: position})
        if status := self._status_in_hook(name):
            status.drawn = position - 1

    def _status_in_hook(self, name: str) -> Status | None:
        """Return the status of a plan that is running a set and has called a hook, or else None.

        Such a plan keeps the set's position, and counts an example once that has ended.
        """
        plan = self.units.running
        is_running = plan and plan.binding.examples.name == name and name not in self.suppliers
        return plan.status if plan and is_running else None

    # Progress

    @property
    def progress(self) -> Progress:
        """How far the run has got. Only this class's methods change it."""
        return self._progress

    def advance(self, plan: PresentationPlan, *, count_updates: bool = True) -> None:
        """Add what a plan has just run to the progress."""
        changes = plan.progress_changes(self._progress)
        if not count_updates:
            changes.pop("updates", None)
            changes.pop("good_batches", None)
        self._progress = fast_replace(self._progress, **changes)

    def set_update_count(self, updates: int) -> None:
        """Change how many updates the network is taken to have had."""
        self._progress = fast_replace(self._progress, updates=updates)

    def forget_good_batches(self) -> None:
        """Zero the count of successive batches that met the goal for stopping training.

        Training stops when that count reaches `min_crit_batches`.
        """
        if self._progress.good_batches:
            self._change_progress(good_batches=0)

    def forget_best(self) -> None:
        """Drop the best validation error, after a change that makes it incomparable."""
        progress = self._progress
        if (progress.best_update, progress.best_error, progress.waited) != (None, None, 0):
            self._change_progress(best_update=None, best_error=None, waited=0)

    def note_validation_changed(self) -> None:
        """Drop every run's lowest validation error, as new errors cannot be compared with it."""
        self.forget_best()
        self.recorder.forget_lowest_errors()

    def restore_best(self) -> None:
        """Go back to the weights that had the lowest validation error."""
        self.weights.writable_flat("weight")[:] = self.weights.flat("best")
        self.weights.clear("change")
        self._change_progress(waited=0)

    def clear_momentum(self) -> None:
        """Forget all that the learning rules have kept of earlier updates."""
        self.weights.clear("change", "rate", "mean", "mean_square")
        self._change_progress(adam_steps=0)

    def note_weights_replaced(self) -> None:
        """Record that the weights no longer follow from the seed alone."""
        if not self._progress.weights_replaced:
            self._change_progress(weights_replaced=True)

    def restart(self, seed: int, skipped: Collection[Key] = ()) -> None:
        """Start a new run from a seed's starting weights. The caller draws any `skipped` ones."""
        self._end_run()
        self._progress = Progress(seed=seed)
        self.weights.restart(seed, skipped)
        self.units.start_again()
        self.recorder.start_again()

    def resume(self, run: EarlierRun) -> None:
        """Make an earlier run the present one again, with its network, weights and progress."""
        if run.checkpoint is None:
            raise SimulatorError(
                "That run's weights were not kept: it was saved by an older version, or its "
                f"network had more than {MOST_WEIGHTS_KEPT:,} weights."
            )
        self.require_idle()
        validate_snapshot(self.snapshot().resumed_from(run.checkpoint))
        self._end_run()
        self.recorder.start_again(run)
        self.restore(self.snapshot().resumed_from(run.checkpoint))

    def complete_checkpoint(self) -> None:
        """Copy the weights into the run's checkpoint, before an edit that would lose them."""
        if (checkpoint := self.recorder.checkpoint) is None or checkpoint.progress:
            return
        shapes = self.network.weight_shapes
        fits = self.network.storages == checkpoint.network.storages
        if fits and sum(map(math.prod, shapes.values())) <= MOST_WEIGHTS_KEPT:
            links, carried = self.weights.export(), self.units.carried()
            self.recorder.checkpoint = fast_replace(
                checkpoint, links=links, progress=self.progress, carried=carried
            )
        else:
            self.recorder.checkpoint = None

    @property
    def epochs(self) -> float:
        """How many passes through its training sets the run has made."""
        drawn = self.progress.examples_drawn
        return sum(n / max(1, len(self.sets.get(name, ()))) for name, n in drawn.items())

    def _end_run(self) -> None:
        self.complete_checkpoint()
        measured = self.history.measures.get(EPOCHS)
        if measured is None or measured["update"][-1] < self.recorder.updates:
            self.recorder.measure({EPOCHS: self.epochs})

    def _change_progress(self, **changes: object) -> None:
        self._progress = fast_replace(self._progress, **changes)

    # Random numbers

    @property
    def seed(self) -> int:
        return self._progress.seed

    @property
    def damage_seed(self) -> int:
        """The seed of random damage, which differs for each set of weights that is loaded."""
        return self.seed ^ self.weights.checksum() if self.progress.weights_replaced else self.seed

    def reseed(self, seed: int) -> None:
        """Make later random choices follow from a new seed, and keep the weights."""
        self._change_progress(seed=seed, draws=0, examples_shown=0)

    def rng(self) -> np.random.Generator:
        """Make the random generator for a command.

        The command must call `advance_rng` once it is sure to succeed.
        """
        return np.random.default_rng([self.seed, self.progress.draws])

    def damage_rng(self) -> np.random.Generator:
        """Make the random generator for a command that damages, from `damage_seed`."""
        return np.random.default_rng([self.damage_seed, self.progress.draws])

    def advance_rng(self) -> None:
        """Count a use of `rng`, so that the next command gets other random numbers."""
        self._change_progress(draws=self.progress.draws + 1)

    # History

    @property
    def history(self) -> History:
        return self.recorder.history

    @property
    def earlier_runs(self) -> tuple[EarlierRun, ...]:
        return self.recorder.earlier_runs

    def mark(self, call: Call) -> None:
        """Put a marker for a change on the training plot."""
        self.recorder.mark(call)

    # Hooks

    @property
    def is_in_hook(self) -> bool:
        """Whether a hook that runs between batches is under way."""
        return self._hooks_under_way > 0

    def call_hook(self, hook: Hook) -> None:
        """Call one of the hooks that run between batches, if it is set."""
        if hook in self.hooks:
            self._hooks_under_way += 1
            try:
                self.hooks[hook]()
            finally:
                self._hooks_under_way -= 1

    def require_idle(self) -> None:
        """Refuse a change that cannot be made from inside a hook."""
        if self.is_in_hook or self.units.running:
            raise SimulatorError(
                "A hook cannot change the network's structure, or its choice of sets."
            )

    @property
    def script_code(self) -> ScriptCode | None:
        """The code of the Lens script that goes with the network, as it now stands."""
        return self.live_script.code() if self.live_script else self.script

    def attached_code(self) -> list[str]:
        """Name the Python hooks and the pipes, which no snapshot can hold."""
        hooks = self.live_script.foreign_hooks() if self.live_script else self.hooks
        return [*map(HOOK.format, hooks), *map(PIPE.format, self.suppliers)]

    def lost_code_with(self, names: Iterable[str]) -> tuple[LostCode, ...]:
        """Return the notes of hooks and pipes that could not be saved, with these names added."""
        known = {each.name for each in self.lost_code}
        return *self.lost_code, *(LostCode(name) for name in names if name not in known)

    # Snapshots and copies

    def snapshot(self) -> Snapshot:
        """Take a snapshot, which leaves out Python hooks, pipes and a project's records."""
        fields = {name: getattr(self, name) for name in SAVED_AS_THEY_ARE}
        fields["script"] = self.script_code
        fields["lost_code"] = self.lost_code_with(map(PIPE.format, self.suppliers))
        return Snapshot(
            network=self.network,
            links=self.weights.export(),
            progress=self.progress,
            carried=self.units.carried(),
            history=self.history,
            earlier_runs=self.earlier_runs,
            checkpoint=self.recorder.checkpoint,
            **fields,
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, exactly, to a snapshot."""
        self.require_idle()
        validate_snapshot(snapshot)
        self.engine.restore(snapshot)
        self.recorder = Recorder(snapshot)
        self._progress = snapshot.progress
        for name in SAVED_AS_THEY_ARE:
            setattr(self, name, getattr(snapshot, name))
        self.unit_layout = restricted_to(self.unit_layout, self.network)

    def __getstate__(self) -> dict[str, Any]:
        """Give `copy` and `pickle` a snapshot, and the work in hand that it leaves out."""
        if code := self.attached_code():
            raise SimulatorError(
                f"A copy would share {', '.join(code)} with the original. To go without, use "
                "Simulation.from_snapshot(sim.snapshot())."
            )
        pinnable = self.network.groups if self.units.is_pinned else ()
        return {
            "snapshot": self.snapshot(),
            "gradients": {
                k: self.weights.of(k, "gradient").copy() for k in self.network.weight_shapes
            },
            "pinned": {
                (group.name, field): self.units.values(group.name, field).copy()
                for group in pinnable
                for field in ROLES
            },
        }

    def __setstate__(self, pickled: dict[str, Any]) -> None:
        State.__init__(self, pickled["snapshot"])
        for key, gradient in pickled["gradients"].items():
            self.weights.writable(key, "gradient")[:] = gradient
        for (group, field), values in pickled["pinned"].items():
            self.units.values(group, field)[:] = values
