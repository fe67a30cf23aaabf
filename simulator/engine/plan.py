"""A plan: the buffers and steps that run one network on one example set."""

import math
from collections.abc import Iterator

import numpy as np

from simulator.engine.binding import ENDLESS, Binding
from simulator.engine.buffers import Workspace, constant, padded
from simulator.engine.circuit import Circuit
from simulator.engine.clocks import EventRules, advance_clocks, start_examples
from simulator.engine.fit import INPUTS, TARGETS
from simulator.engine.layer import Context
from simulator.engine.loop import PHASES, LogEntry, Program, Switch, enter, run_batches
from simulator.engine.op import Op, Steps
from simulator.engine.operands import Array
from simulator.engine.ordering import plan_choice
from simulator.engine.records import Clock, Status
from simulator.engine.weights import Weights
from simulator.model.errors import SimulatorError
from simulator.model.memory import require_memory
from simulator.model.network import Kind, Network

# How many examples run side by side: few enough that their values stay in the cache.
ROWS_FOR_ONE_TICK, ROWS_OVER_TIME = 128, 48
WORKSPACE_BYTES = 256e6  # long examples run fewer at a time, to stay within this
TIMELINES_PER_GROUP = 5
NEVER_LOADED = -1


class Plan:
    """The forward pass. Subclasses add what training, testing and tracing each do with it."""

    learning = False
    recording = False
    log_length = 1

    def __init__(
        self, weights: Weights, binding: Binding, batch_size: int, switch: Array | None = None
    ) -> None:
        self.weights, self.network, self.binding = weights, weights.network, binding
        self.examples = binding.examples
        self.space = _workspace(self.network, binding, batch_size)
        rows, ticks = self.space.rows, self.space.ticks
        self.program, self.status, self.clocks = Program.array(), Status.array(), Clock.array(rows)
        self.program["batch_size"], self.program["rows"] = batch_size, rows
        self.clocks["loaded"] = NEVER_LOADED
        self.scored = [group.name for group in self.network.groups if group.cost_stages]
        self.errors = np.zeros((len(self.scored), rows))
        self.log = LogEntry.array(self.log_length)
        self.steps = {phase: Steps(ticks) for phase in PHASES}
        self._entry = Steps(1)
        switch = Switch.array() if switch is None else switch
        self._entry.add(run_batches, self.program, self.status, switch, self.errors, self.log)

        context = Context(self.network, self.space, self.clocks, self.learning, self.recording)
        self.circuit = Circuit(context, weights, self.steps["begin"])
        self._plan_events()

    @property
    def opening_ticks(self) -> int:
        """A continuous network's tick 0 only holds its starting state."""
        return int(self.network.kind is Kind.CONTINUOUS)

    def ops(self) -> Iterator[Op]:
        for steps in (self._entry, *self.steps.values()):
            yield from steps.ops()

    def run(self, batches: int = 1) -> None:
        for phase, steps in self.steps.items():
            self.program[phase] = steps.address
        self.status["batches_wanted"] = batches
        enter(self._entry)

    def _plan_events(self) -> None:
        steps, clocks, status, timings = self.steps, self.clocks, self.status, self.binding.timings
        rules = EventRules.array()
        rules["last_tick"] = self.space.ticks - 1
        rules["criterion_required"] = self.network.setting("group_crit_required")
        rules["no_criterion"] = not any(group.criterion for group in self.network.groups)

        order = self.examples.setting("order") if self.learning else "ordered"
        plan_choice(steps["start"], self.examples, order, clocks, status)
        steps["start"].add(
            start_examples, self.examples.event_starts, timings, clocks, rules, status
        )
        for layer in self.circuit.layers.values():
            blanks = constant(np.where(layer.group.healthy, 0, np.nan), padding=np.nan)
            for side, values in ((INPUTS, layer.external), (TARGETS, layer.target)):
                self.binding.plan_loading(steps["load"], layer.group, side, clocks, blanks, values)
        self.circuit.plan_reset(steps["reset"])
        self.circuit.plan_forward(
            steps["forward"], dict(zip(self.scored, self.errors, strict=True))
        )
        steps["forward"].add(advance_clocks, timings, clocks, rules, status)


def _workspace(network: Network, binding: Binding, batch_size: int) -> Workspace:
    ticks, limit = binding.longest, network.setting("time_intervals")
    if limit is not None:
        ticks = min(ticks, limit * network.setting("ticks_per_interval"))
    elif ticks >= ENDLESS:
        raise SimulatorError(
            f"Set '{binding.examples.name}' has an event with no end. "
            "Give it a max_time, or the network a limit in time_intervals."
        )
    units = sum(padded(group.size) for group in network.groups)
    row_bytes = 4 * TIMELINES_PER_GROUP * units * (ticks + 2)
    require_memory(f"Running an example of {ticks:,} ticks", row_bytes)
    most = ROWS_FOR_ONE_TICK if ticks == 1 else ROWS_OVER_TIME
    most = max(1, min(most, int(WORKSPACE_BYTES // row_bytes)))
    chunks = math.ceil(batch_size / most)
    return Workspace(math.ceil(batch_size / chunks), ticks)
