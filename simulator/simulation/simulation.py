"""The class `Simulation`, whose methods are the commands defined in the package `commands`."""

import copy
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NoReturn, Self

from simulator.engine.hooks import Hooks
from simulator.engine.plans.unit_state import UnitState
from simulator.engine.runtime.weights import SharedWeights
from simulator.model.display import repr_html
from simulator.model.encoding import Encoding
from simulator.model.errors import SimulatorError
from simulator.model.examples import ExampleSet
from simulator.model.history import History
from simulator.model.network import Network
from simulator.model.parameters import PARAMETERS
from simulator.model.snapshot import (
    DEFAULT_SEED,
    KeptLesson,
    KeptStudy,
    KeptWeights,
    Progress,
    Snapshot,
)
from simulator.simulation import seeds
from simulator.simulation.arguments import checked
from simulator.simulation.command import COMMANDS
from simulator.simulation.commands import (
    activations,
    building,
    checkpoints,
    damage,
    editing,
    example_sets,
    parameters,
    projects,
    reports,
    runs,
    set_editing,
    stepping,
    tables,
    testing,
    training,
    weight_files,
    weights,
    whole_sets,
)
from simulator.simulation.edits import structure
from simulator.simulation.project import Project
from simulator.simulation.state import State

PARAMETER_SPELLINGS = {
    spelling: each.name for each in PARAMETERS.values() for spelling in (each.name, each.lens_name)
}


class Simulation:
    """A network with its examples, weights, random state and history.

    A command that raises `SimulatorError` has changed nothing. Use a simulation from one thread at
    a time; only `stop` and `stop_test` may come from any.
    """

    @checked
    def __init__(self, kind: str = "standard", *, seed: int = DEFAULT_SEED, **values: Any) -> None:
        """Make an empty network.

        Args:
            kind: `standard`, `srbptt`, `continuous` or `boltzmann`.
            seed: The seed from which the starting weights and every other random choice follow.
            values: Parameters of the network, such as `learning_rate`.

        Example:
            >>> sim = simulator.Simulation(seed=2, learning_rate=0.2)
            >>> sim.add_group("input", 2, "input")
            >>> sim.add_group("output", 1, "output")
            >>> sim.connect("input", "output")
        """
        progress = Progress(seed=seeds.checked(seed))
        self.project = Project(
            State(Snapshot(structure.empty_network(kind, values), progress=progress))
        )

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot) -> "Simulation":
        """Make a new, independent simulation in the state that a snapshot holds.

        Args:
            snapshot: What `snapshot` returned.

        Example:
            >>> sim = simulator.load("xor")
            >>> copy = simulator.Simulation.from_snapshot(sim.snapshot())
        """
        return simulation_for(Project.from_snapshot(snapshot))

    # Building
    add_group = building.add_group
    set_types = building.set_types
    change_types = building.change_types
    remove_group = building.remove_group
    order_groups = building.order_groups
    connect = building.connect
    add_links = building.add_links
    disconnect = building.disconnect
    connect_context = building.connect_context
    connect_copy = building.connect_copy
    rename_group = editing.rename_group
    resize_group = editing.resize_group
    remove_units = editing.remove_units
    name_units = editing.name_units
    retype_group = editing.retype_group
    set_kind = editing.set_kind
    set_pattern = editing.set_pattern
    place_group = editing.place_group
    place_units = editing.place_units
    tidy_layout = editing.tidy_layout

    # Parameters
    set = parameters.set
    get = parameters.get

    # Example sets
    examples = example_sets.examples
    add_examples = example_sets.add_examples
    remove_examples = example_sets.remove_examples
    save_examples = example_sets.save_examples
    train_on = example_sets.train_on
    validate_on = example_sets.validate_on
    test_on = example_sets.test_on
    rewind = example_sets.rewind
    new_set = whole_sets.new_set
    generate_examples = whole_sets.generate_examples
    rename_set = whole_sets.rename_set
    subset = whole_sets.subset
    split_examples = whole_sets.split_examples
    insert_examples = set_editing.insert_examples
    pad_examples = set_editing.pad_examples
    duplicate_examples = set_editing.duplicate_examples
    delete_examples = set_editing.delete_examples
    insert_events = set_editing.insert_events
    duplicate_events = set_editing.duplicate_events
    delete_events = set_editing.delete_events
    edit_values = set_editing.edit_values
    name_examples = set_editing.name_examples
    tag_examples = set_editing.tag_examples
    tag_from_names = set_editing.tag_from_names
    edit_frequencies = set_editing.edit_frequencies
    edit_times = set_editing.edit_times
    add_table = tables.add_table
    predictions = tables.predictions
    save_predictions = tables.save_predictions
    import_examples = tables.import_examples
    export_examples = tables.export_examples

    # Training
    train = training.train
    stop = training.stop
    gcor = training.gcor
    present = stepping.present
    update = stepping.update
    edit_run = runs.edit_run
    remove_run = runs.remove_run
    resume_run = runs.resume_run
    plot = runs.plot

    # Testing
    score_by = testing.score_by
    baseline = testing.baseline
    test = testing.test
    stop_test = testing.stop_test
    trace = testing.trace
    traces = testing.traces
    outputs = activations.outputs
    activations = activations.activations

    # Damage
    lesion = damage.lesion
    heal = damage.heal
    freeze = damage.freeze
    thaw = damage.thaw

    # Weights
    derivatives = weights.derivatives
    set_weights = weights.set_weights
    randomize = weights.randomize
    add_noise = weights.add_noise
    reset = weights.reset
    clear_momentum = weights.clear_momentum
    restore_best = weights.restore_best
    weights = weights.weights
    save_weights = weight_files.save_weights
    load_weights = weight_files.load_weights
    keep_weights = checkpoints.keep_weights
    recall_weights = checkpoints.recall_weights
    forget_weights = checkpoints.forget_weights

    # The project
    snapshot = projects.snapshot
    restore = projects.restore
    save = projects.save
    keep_study = projects.keep_study
    forget_study = projects.forget_study

    # The report
    edit_report = reports.edit_report
    add_report_text = reports.add_report_text
    add_report_figure = reports.add_report_figure
    add_report_table = reports.add_report_table
    edit_report_entry = reports.edit_report_entry
    move_report_entry = reports.move_report_entry
    remove_report_entry = reports.remove_report_entry

    # What it holds

    @property
    def state(self) -> State:
        """What the commands work on. Only the author of a new command needs it."""
        return self.project.state

    @property
    def title(self) -> str:
        """The name that the window and the report show."""
        return self.state.title

    @title.setter
    def title(self, text: str) -> None:
        self.state.title = str(text)

    @property
    def description(self) -> str:
        """A few sentences about the model, or about how its table was read."""
        return self.state.description

    @description.setter
    def description(self, text: str) -> None:
        self.state.description = str(text)

    @property
    def network(self) -> Network:
        """The groups, projections and parameters. It is immutable, so commands replace it."""
        return self.state.network

    @property
    def sets(self) -> Mapping[str, ExampleSet]:
        """The example sets, by name."""
        return self.state.sets

    @property
    def training_set(self) -> str | None:
        """The name of the set that `train` uses, which `train_on` chooses."""
        return self.state.training_set

    @property
    def validation_set(self) -> str | None:
        """The name of the set whose error can stop training, which `validate_on` chooses."""
        return self.state.validation_set

    @property
    def testing_set(self) -> str | None:
        """The name of the test split, which `test_on` chooses."""
        return self.state.testing_set

    @property
    def encoding(self) -> Encoding | None:
        """How the columns became units, if the network was made from a table."""
        return self.state.encoding

    @property
    def seed(self) -> int:
        """The seed from which every random choice follows."""
        return self.state.seed

    @property
    def progress(self) -> Progress:
        """How far the run has got. `progress.updates` counts its updates."""
        return self.state.progress

    @property
    def history(self) -> History:
        """The errors and other measures of the present run, by update."""
        return self.state.history

    @property
    def earlier_runs(self) -> tuple[History, ...]:
        """The histories that `reset` has left behind, oldest first."""
        return self.state.earlier_runs

    @property
    def kept_weights(self) -> Mapping[str, KeptWeights]:
        """The copies that `keep_weights` has made, by name."""
        return self.state.kept_weights

    @property
    def hooks(self) -> Hooks:
        """The functions to call during `train` and `present`, by moment."""
        return self.state.hooks

    @property
    def units(self) -> UnitState:
        """The values that `train` or `present` has left in the units, to read or write."""
        return self.state.units

    @property
    def studies(self) -> Mapping[str, KeptStudy]:
        """The findings that `keep_study` has kept, by name."""
        return self.project.studies

    @property
    def lesson(self) -> KeptLesson | None:
        """The project's lesson, if it has one, with the student's answers."""
        return self.project.lesson

    @property
    def links(self) -> SharedWeights:
        """The weights themselves, rather than copies. Writing to them takes effect at once."""
        return self.state.weights.shared()

    _repr_html_ = repr_html

    def __repr__(self) -> str:
        groups = ", ".join(f"{g.name} {g.size}" for g in self.network.groups if not g.is_bias)
        return (
            f"<Simulation {self.title or 'untitled'}: {self.network.kind}; "
            f"{groups or 'no groups'}; seed {self.seed}, update {self.progress.updates:,}>"
        )

    def __copy__(self) -> Self:
        """A copy that shared its state would be no copy."""
        return copy.deepcopy(self)

    if not TYPE_CHECKING:  # or mypy would take any misspelt attribute for a real one

        def __getattr__(self, name: str) -> NoReturn:
            if parameter := PARAMETER_SPELLINGS.get(name):
                raise AttributeError(f"{parameter} is a parameter: use get('{parameter}').")
            if name in COMMANDS and not COMMANDS[name].is_method:
                raise AttributeError(f"{name} is a function: use {COMMANDS[name].path}(sim, ...).")
            raise AttributeError(f"A simulation has no attribute '{name}'.", name=name, obj=self)

        def __setattr__(self, name: str, value: object) -> None:
            """Without this, `sim.momentum = 0` would succeed and do nothing."""
            if parameter := PARAMETER_SPELLINGS.get(name):
                raise SimulatorError(f"{parameter} is a parameter: use set({parameter}={value!r}).")
            super().__setattr__(name, value)


def simulation_for(project: Project) -> Simulation:
    """Make a simulation that works on an existing project, rather than on a copy of it."""
    simulation = Simulation.__new__(Simulation)
    simulation.project = project
    return simulation
