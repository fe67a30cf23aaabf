"""Every parameter, declared once. Validation, forms, files and the manual come from here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Flag, auto

from simulator.model.errors import SimulatorError, located, unknown
from simulator.model.words import plain

Value = bool | int | float | str
Settings = Mapping[str, Value]

LARGEST = 1e9
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
TRUTHS |= {"1": True, "0": False}


class Level(Flag):
    """Where a parameter can be set. The most specific value wins."""

    NETWORK = auto()
    GROUP = auto()
    PROJECTION = auto()
    SET = auto()


@dataclass(frozen=True)
class Parameter:
    name: str
    lens_name: str
    label: str
    default: Value | None  # None: absent, which `help` explains
    help: str
    kind: type[Value] = float
    levels: Level = Level.NETWORK
    least: float = 0
    most: float = LARGEST
    choices: tuple[str, ...] = ()
    featured: bool = False  # shown without searching

    @property
    def allowed(self) -> str:
        """The range, in words."""
        if self.kind is bool:
            return "true or false"
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        noun = "a whole number" if self.kind is int else "a number"
        return f"{noun} from {self.least:,.10g} to {self.most:,.10g}"

    def checked(self, value: object) -> Value:
        """`value`, which may be typed text, as this parameter's kind."""
        text = str(value).strip()
        if self.choices:
            with located(self.name):
                return self._choice(text)
        if (
            read := TRUTHS.get(text.casefold()) if self.kind is bool else self._number(text)
        ) is None:
            raise SimulatorError(f"{self.name} must be {self.allowed}, not '{text}'.")
        return read

    def _choice(self, text: str) -> str:
        for choice in self.choices:
            if plain(choice) == plain(text):
                return choice
        raise unknown("choice", text, self.choices)

    def _number(self, text: str) -> float | None:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not self.least <= number <= self.most:
            return None
        if self.kind is int:
            return int(number) if number.is_integer() else None
        return number


UNITS = Level.NETWORK | Level.GROUP
LINKS = UNITS | Level.PROJECTION

# fmt: off
DECLARED = (
    # Learning
    Parameter("learning_rate", "learningRate", "Learning rate", 0.1,
              "How far each update moves the weights down the gradient.",
              levels=LINKS, featured=True),
    Parameter("momentum", "momentum", "Momentum", 0.9,
              "The share of its last change that a weight repeats.",
              levels=LINKS, most=1, featured=True),
    Parameter("algorithm", "algorithm", "Algorithm", "dougs_momentum",
              "The update rule. Doug's momentum first shortens a gradient longer than 1.",
              str, choices=("steepest", "momentum", "dougs_momentum"), featured=True),
    Parameter("batch_size", "batchSize", "Batch size", 0,
              "Examples per update: 0 is the whole set and 1 is online learning.",
              int, featured=True),
    Parameter("weight_decay", "weightDecay", "Weight decay", 0.0,
              "The share of itself that a weight loses at each update.", levels=LINKS, most=1),
    Parameter("rand_mean", "randMean", "Starting mean", 0.0,
              "The middle of the range from which weights start.", levels=LINKS, least=-LARGEST),
    Parameter("rand_range", "randRange", "Starting range", 1.0,
              "Weights start within this distance of the starting mean.", levels=LINKS),
    # Stopping
    Parameter("num_updates", "numUpdates", "Updates", 100,
              "How many updates one press of Train makes at most.", int),
    Parameter("train_group_crit", "trainGroupCrit", "Training criterion", 0.0,
              "In training, an output is right when it is nearer its target than this.",
              levels=UNITS, featured=True),
    Parameter("test_group_crit", "testGroupCrit", "Testing criterion", 0.5,
              "In testing, an output is right when it is nearer its target than this.",
              levels=UNITS, featured=True),
    Parameter("group_crit_required", "groupCritRequired", "Require criterion", False,
              "An example ends at the first event that misses the criterion.",
              bool, featured=True),
    Parameter("min_crit_batches", "minCritBatches", "Good batches to stop", 1,
              "Training stops after this many good batches running; 0 never stops it. "
              "A batch is good if every example is correct, or its error is under the goal.",
              int, featured=True),
    Parameter("criterion", "criterion", "Error goal", 0.0,
              "A batch whose total error is under this is good."),
    # Units
    Parameter("gain", "gain", "Gain", 1.0,
              "The steepness of the activation function.", levels=UNITS, least=1e-8),
    Parameter("clamp_strength", "clampStrength", "Clamp strength", 0.5,
              "How far a soft clamp pulls a unit from its starting output to its external input.",
              levels=UNITS),
    Parameter("init_output", "initOutput", "Starting output", 0.5,
              "A unit's output when an example begins.", levels=UNITS, least=-LARGEST),
    Parameter("init_input", "initInput", "Starting input", 0.0,
              "A unit's integrated input when an example begins.", levels=UNITS, least=-LARGEST),
    Parameter("min_output", "minOutput", "Lowest output", None,
              "The lower bound of a group's outputs. Absent: there is none.",
              levels=Level.GROUP, least=-LARGEST),
    Parameter("max_output", "maxOutput", "Highest output", None,
              "The upper bound of a group's outputs. Absent: there is none.",
              levels=Level.GROUP, least=-LARGEST),
    Parameter("error_scale", "errorScale", "Error scale", 1.0,
              "Multiplies a group's error and its gradient.", levels=Level.GROUP),
    Parameter("num_columns", "numColumns", "Columns", 0,
              "Units per row when a group is drawn; 0 leaves it to the view.", int, Level.GROUP),
    # Time
    Parameter("ticks_per_interval", "ticksPerInterval", "Ticks per interval", 1,
              "How many ticks make one interval of time.", int, least=1),
    Parameter("time_intervals", "timeIntervals", "Time limit", None,
              "The most intervals that an example may take; one that is cut off is never correct. "
              "Absent: as many as it needs.", int, least=1),
    Parameter("dt", "dt", "Integration step", None,
              "The share of the way that an integrator moves in a tick. "
              "Absent: 1 / ticks per interval."),
    Parameter("dt_scale", "dtScale", "Integration speed", 1.0,
              "Multiplies a group's integration step.", levels=Level.GROUP),
    # Example sets
    Parameter("max_time", "maxTime", "Longest event", 1.0,
              "An event ends after this many intervals.", levels=Level.SET, most=math.inf),
    Parameter("min_time", "minTime", "Shortest event", None,
              "After this many intervals an event ends as soon as the criterion is met. "
              "Absent: it runs to its full length.", levels=Level.SET, most=math.inf),
    Parameter("grace_time", "graceTime", "Grace time", 0.0,
              "No error is counted for this many intervals at the start of an event.",
              levels=Level.SET, most=math.inf),
    Parameter("order", "exampleSetMode", "Order", "ordered",
              "How training picks examples: in turn, shuffled on each pass, at random, "
              "or at random in proportion to frequency.",
              str, Level.SET, choices=("ordered", "permuted", "randomized", "probabilistic")),
)
# fmt: on

PARAMETERS = {parameter.name: parameter for parameter in DECLARED}
_BY_ANY_NAME = {plain(name): p for p in DECLARED for name in (p.name, p.lens_name)}


def parameter(name: str) -> Parameter:
    """The declaration with this name or Lens name."""
    if found := _BY_ANY_NAME.get(plain(name)):
        return found
    raise unknown("parameter", name, PARAMETERS)


def inherited(name: str, *levels: Settings) -> Value | None:
    """The value at the first level that has one, or else the default."""
    for settings in levels:
        if name in settings:
            return settings[name]
    return PARAMETERS[name].default


def changed(settings: Settings, changes: Mapping[str, object], level: Level) -> Settings:
    """`settings` with checked `changes`. None removes a value, so that it is inherited again."""
    result = dict(settings)
    for name, value in changes.items():
        declared = parameter(name)
        if level not in declared.levels:
            places = " or ".join(f"a {place.name}".lower() for place in declared.levels)
            raise SimulatorError(
                f"{declared.name} belongs to {places}, not a {f'{level.name}'.lower()}."
            )
        if value is None:
            result.pop(declared.name, None)
        else:
            result[declared.name] = declared.checked(value)
    return result
