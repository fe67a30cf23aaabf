"""A script's example set, which all its networks share, with its position in the examples."""

from collections.abc import Callable
from dataclasses import replace

from simulator.lens.pipes import Pipe
from simulator.model.errors import SimulatorError
from simulator.model.examples import ExampleSet
from simulator.model.parameters import PARAMETERS
from simulator.simulation.commands.example_sets import rewind
from simulator.simulation.state import State

ORDERED, PIPE, CUSTOM = "ORDERED", "PIPE", "CUSTOM"
RANDOM_MODES = ("RANDOMIZED", "PROBABILISTIC")
MODES = (*(order.upper() for order in PARAMETERS["order"].choices), PIPE, CUSTOM)


class SharedSet:
    """An example set that all of a script's networks hold, with its mode, pipe and position."""

    def __init__(self, examples: ExampleSet, on_change: Callable[["SharedSet"], None]) -> None:
        self.examples, self._on_change = examples, on_change
        self.mode = ORDERED
        self.choose_example = ""
        self.pipe: Pipe | None = None
        self.pipe_loop = True
        self.piped = examples  # what came out of the pipe last
        self.missing_groups: set[str] = set()  # those that have been warned of
        self._runner: State | None = None  # which ran the set last, and keeps its position
        self._position = self._rewound_to = 0
        self._last_example: int | None = None

    @property
    def name(self) -> str:
        return self.examples.name

    def replace_examples(self, examples: ExampleSet) -> None:
        """Give the set other contents, in every network that holds it."""
        self.examples = examples
        self._on_change(self)

    def set_mode(self, mode: str) -> None:
        """Choose how the set picks its examples, and rewind it."""
        self.mode = mode
        order = "ordered" if mode in (PIPE, CUSTOM) else mode.lower()
        examples = self.examples
        if order != examples.setting("order"):
            examples = replace(examples, settings={**examples.settings, "order": order})
        self.replace_examples(examples)
        self.rewind()

    @property
    def in_use(self) -> ExampleSet:
        """The examples that the network runs: the set's own or, in PIPE mode, those read last."""
        return self.piped if self.mode == PIPE else self.examples

    @property
    def current(self) -> int | None:
        """The number of the example that is running or that ran last, if there is one."""
        self.note_current()
        last = self._last_example
        return last if last is not None and last < len(self.in_use) else None

    def note_current(self) -> None:
        """Remember which of this set's examples ran last, before the network runs another set."""
        units = self._runner.units if self._runner else None
        if units and (ran := units.examples) is not None and ran.name == self.examples.name:
            self._last_example = units.example

    @property
    def position(self) -> int:
        """How many examples have been taken from the set, which decides the next."""
        return self._runner.position(self.name) if self._runner else self._position

    def start_at(self, position: int) -> None:
        """Move to a position, and forget where the set was last rewound."""
        self._rewound_to = 0
        self.seek(position)

    def seek(self, position: int) -> None:
        """Set how many examples count as already taken, which decides the next one."""
        self._position = position
        if self._runner:
            self._runner.seek(self.name, position)

    def rewind(self) -> None:
        """Move to the start of a new pass through the set."""
        if self._runner:
            rewind.unchecked(self._runner, self.name)
        else:
            self._position = 0
        self._rewound_to = self.position

    @property
    def index_in_pass(self) -> int:
        """The index in this pass of the example that was taken last; -1 just after rewinding.

        A set that is drawn at random has no passes, and gives the example's number.
        """
        if self.mode == CUSTOM or self.position in (0, self._rewound_to):
            return -1
        if self.mode in RANDOM_MODES and (current := self.current) is not None:
            return current
        return (self.position - 1) % max(len(self.examples), 1)

    def set_runner(self, runner: State | None) -> None:
        """Hand the set's position to the state of the network that will run it.

        With None, the set keeps its position itself again.
        """
        if runner is not self._runner:
            position, self._runner = self.position, runner
            self._position = position
            if self.position != position:
                self.seek(position)

    def required_pipe(self) -> Pipe:
        """Return the set's pipe, which it must have."""
        if self.pipe is None:
            raise SimulatorError(f"Set '{self.name}' has no pipe: load it with -mode PIPE.")
        return self.pipe

    def close_pipe(self) -> None:
        """Close the set's pipe, if it has one."""
        pipe, self.pipe = self.pipe, None
        if pipe:
            pipe.close()

    def supply(self, count: int) -> ExampleSet:
        """Read the next examples from the pipe."""
        self.piped = as_lens_reads(self.required_pipe().take(count, self.pipe_loop))
        return self.piped


def as_lens_reads(examples: ExampleSet) -> ExampleSet:
    """Return the set with Lens's defaults: events may end at once, and short rows are padded."""
    spans = examples.spans.copy()
    spans["bare"] = False
    return replace(examples, spans=spans, settings={"min_time": 0.0, **examples.settings}, notes=())
