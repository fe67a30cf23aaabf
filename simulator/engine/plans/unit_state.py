"""The present values of a network's units, which scripts can read and write.

Training and `present` change these values. Tests and traces have buffers of their own.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from simulator.engine.hooks import BEFORE_BACKWARD, BEFORE_EVENT, MID_TICK
from simulator.engine.passes.costs import ADJUSTED, COST_DERIVATIVE
from simulator.engine.passes.layer import Layer
from simulator.engine.plans.plan import Plan
from simulator.engine.plans.recording import recorded
from simulator.engine.plans.unit_buffers import DERIVATIVES, UnitBuffers
from simulator.engine.runtime.buffers import Workspace
from simulator.engine.runtime.weights import Weights
from simulator.engine.trace import NO_EVENT
from simulator.model.arrays import Floats, Integers
from simulator.model.cache import DictCache
from simulator.model.choices import enum_member
from simulator.model.errors import SimulatorError, warn
from simulator.model.examples import ExampleSet
from simulator.model.network import Field, Key, Kind, Trait

ROLES = {Field.EXTERNAL: Trait.INPUT, Field.TARGET: Trait.OUTPUT}  # the groups that sets feed
NOT_ALWAYS_KEPT = {Field.INPUT, *DERIVATIVES}
UNATTRIBUTED = ""  # in `errors` and `costs`: what a script has added to the network's total
NOT_KEPT = (
    "Training did not keep this value, and its last example can no longer be repeated, so the "
    "value is absent. Read it straight after training, or set a post-example hook to keep it."
)


class UnitState:
    """Gives access to the units' present values, their errors and the position in the example."""

    def __init__(self, weights: Weights, replay: Callable[[Plan], "UnitState | None"]) -> None:
        """Start at rest. `replay` repeats the last example of a plan that did not record it."""
        self._weights, self._replay = weights, replay
        self.running: Plan | None = None  # the plan whose hook is being called
        self.start_again()

    def start_again(self, carried: Mapping[str, Floats] | None = None) -> None:
        """Put every unit at rest, or give it the value that a snapshot has kept in `carried`."""
        self._buffers = UnitBuffers(self._weights, carried or {})
        self._runs = 0  # counts the calls of `record_run`
        self._last: Plan | None = None
        self._last_learning: Plan | None = None
        self._replays: dict[Plan, UnitState | None] = {}
        self._uncopied: Plan | None = None  # one whose last example is not yet in the buffers
        self._histories: DictCache[tuple[str, Field], Floats] = DictCache()
        self._views: DictCache[tuple[str, Field], Floats] = DictCache()
        self._pinnable: set[tuple[str, Field]] = set()  # what someone has had the chance to write
        self.clear_errors()

    # Values

    def values(self, group: str, field: str) -> Floats:
        """Return a group's present values. Writing to them takes effect at once."""
        field = enum_member(Field, field, "value of a unit called")
        self._sync()
        if field in NOT_ALWAYS_KEPT and (found := self._held_elsewhere(group, field)) is not None:
            return found
        views = self._views[self._buffers.network]
        if (view := views.get((group, field))) is None:
            layer = self._layer(group)
            if field in ROLES:
                self._pinnable.add((group, field))
            view = views[group, field] = layer.latest(field)[0, : layer.group.size]
        return view

    def _held_elsewhere(self, group: str, field: Field) -> Floats | None:
        """Return net inputs or derivatives that the buffers lack, or None if they have them."""
        if (derivatives := self._pending_derivatives(group, field)) is not None:
            latest: Floats = derivatives[-1]
            return latest
        is_kept = (
            self._buffers.network.copies_derivatives
            if field in DERIVATIVES
            else not self._ended_early
        )
        if is_kept or (source := self._source_of(group, field)) is self:
            return None
        return source.values(group, field) if source else self._absent(group)

    def adjusted_targets(self, group: str) -> Floats:
        """Return the targets that a group's error was measured from, after any target radius."""
        layer = self._layer(group)
        radii = ("target_radius", "target_one_radius", "zero_error_radius")
        if not any(map(layer.setting, radii)):
            return self.values(group, Field.TARGET)
        return layer.scratch(ADJUSTED, np.nan)[0, : layer.group.size]

    def history(self, group: str, field: str) -> Floats:
        """Return a group's values in the present or last example, ticks x units."""
        field = enum_member(Field, field, "value of a unit called")
        if (derivatives := self._pending_derivatives(group, field)) is not None:
            return derivatives
        if field is not Field.OUTPUT and (source := self._source_of(group, field)) is not self:
            return source.history(group, field) if source else self._absent(group, self.ticks)
        histories = self._histories[self._weights.network, self._runs]
        if self.running or (group, field) not in histories:
            ran = int(self._clock("ticks")) + self._is_mid_tick
            histories[group, field] = recorded(self._layer(group), field, ran)
        return histories[group, field]

    def skipped_gradient(self, key: Key) -> bool:
        """Return whether the latest backward pass left out a projection that cannot learn."""
        plan = self._learning_plan
        return plan is not None and key in plan.graph.without_gradient

    def clear_derivatives(self) -> None:
        """Zero every unit's derivatives."""
        self._last_learning = None
        for group in self._weights.network.groups:
            for field in DERIVATIVES:
                self.values(group.name, field)[:] = 0

    def _source_of(self, group: str, field: Field) -> "UnitState | None":
        """Return the units that have a value: these, a replay's, or None if it is lost."""
        plan = self._learning_plan if field in DERIVATIVES else self.running or self._last
        layer = plan.graph.layers.get(group) if plan else None
        has_run = layer and layer.group.size == self._weights.network.group(group).size
        return self._recording_of(plan) if has_run else self

    @property
    def _learning_plan(self) -> Plan | None:
        """The plan whose backward pass is under way, or else came last."""
        plan = self.running
        return plan if plan and plan.context.learning else self._last_learning

    def _recording_of(self, plan: Plan | None) -> "UnitState | None":
        """Return the units that recorded a plan's last example, replaying it if need be."""
        if plan is None or plan.context.recording:
            return self
        if plan not in self._replays:
            is_overwritten = plan.context.persistent and plan is not (self.running or self._last)
            self._replays[plan] = None if is_overwritten else self._replay(plan)
        if self._replays[plan] is None:
            warn(NOT_KEPT)
        return self._replays[plan]

    def _absent(self, group: str, *ticks: int) -> Floats:
        return np.full((*ticks, self._weights.network.group(group).size), np.nan, np.float32)

    @property
    def _ended_early(self) -> bool:
        """Whether the last example ran beside longer ones, which overwrote its net inputs."""
        plan = self.running or self._last
        if not plan or plan.context.persistent or not plan.context.learning:
            return False
        return bool(self._clock("ticks") < plan.clocks["ticks"][: plan.status.rows_in_use].max())

    def _pending_derivatives(self, group: str, field: Field) -> Floats | None:
        """Return the output derivatives that a backward pass is about to start from, if one is."""
        plan = self.running
        if not (plan and field is Field.OUTPUT_DERIVATIVE and plan.hook in BEFORE_BACKWARD):
            return None
        layer = plan.graph.layers[self._buffers.network.group(group).name]
        line = layer.timeline(COST_DERIVATIVE)
        by_tick = line.with_opening if plan.opening_ticks else line.now
        return by_tick[plan.space.lead :, 0, : layer.group.size][: self.ticks]

    @property
    def is_pinned(self) -> bool:
        """Whether a user has set inputs or targets on units that the examples do not overwrite."""
        return bool(self._pinnable) and any(
            not np.isnan(layer.latest(field)).all()
            for name, field in self._pinnable
            if self._buffers.network.has_group(name)
            and ROLES[field] not in (layer := self._buffers.layer(name)).group.traits
            and not layer.group.sources
        )

    # Where the run is

    def require_between_batches(self, what: str) -> None:
        """Refuse to do `what` from a hook that runs inside a batch."""
        if self.running:
            raise SimulatorError(f"A hook cannot {what} in the middle of a batch.")

    @property
    def examples(self) -> ExampleSet | None:
        """The set of the present or last example."""
        plan = self.running or self._last
        return plan.last_binding.examples if plan else None

    @property
    def example(self) -> int:
        """The number of the present or last example in its set."""
        return int(self._clock("example"))

    @property
    def event(self) -> int:
        """The number of the present event, counted from the start of the whole set."""
        return int(self._clock("event" if self._is_mid_tick else "ran"))

    @property
    def tick(self) -> int:
        """The tick that is running or, between ticks, the one that ran last."""
        is_yet_to_run = self.running is not None and self.running.hook in BEFORE_EVENT
        return max(self.ticks - 1 - is_yet_to_run, 0)

    @property
    def ticks(self) -> int:
        """How many ticks the example has had, counting one that is under way."""
        plan = self.running or self._last
        return int(self._clock("ticks")) + self._is_mid_tick + plan.opening_ticks if plan else 0

    @property
    def events(self) -> Integers:
        """The number of the event of each tick."""
        plan = self.running or self._last
        if (source := self._recording_of(plan)) and source is not self:
            return source.events
        if not plan or not len(plan.tick_records):
            return np.zeros(0, np.int64)
        first, start = plan.last_binding.examples.event_starts.item(self.example), plan.space.lead
        ran = plan.tick_records["event"][start : start + int(self._clock("ticks")), 0].tolist()
        ran += [self.event] if self._is_mid_tick else []
        return np.array([NO_EVENT] * plan.opening_ticks + [each - first for each in ran], np.int64)

    def grace_ticks(self, group: str) -> Integers:
        """Return the ticks of the example on which a group's targets did not count."""
        plan, last_excused = self.running or self._last, self._layer(group).setting("grace_tick")
        has_grace = plan and (plan.last_binding.has_grace or last_excused >= 0)
        if not (plan and has_grace) or plan.network.kind is Kind.BOLTZMANN:
            return np.zeros(0, np.int64)
        events = self.events
        ticks = np.arange(len(events))
        first_event = plan.last_binding.examples.event_starts[self.example]
        grace = plan.last_binding.timings["grace"][first_event + np.maximum(events, 0)]
        is_early = ticks - events.searchsorted(events) < grace
        return np.nonzero(is_early | (ticks <= last_excused))[0]

    @property
    def annealed_gain(self) -> float | None:
        """The gain of a Boltzmann machine's latest tick."""
        plan = self.running or self._last
        return self._clock("gain") if plan and plan.network.kind is Kind.BOLTZMANN else None

    @property
    def _is_mid_tick(self) -> bool:
        return self.running is not None and self.running.hook in MID_TICK

    def _clock(self, field: str) -> float:
        plan = self.running or self._last
        return getattr(plan.row_clocks[plan.status.rows_in_use - 1], field) if plan else 0

    # Errors, which add up until they are cleared

    def clear_errors(self) -> None:
        """Start adding up errors and unit costs from 0."""
        self.errors: dict[str, float] = defaultdict(float)
        self.costs: dict[str, float] = defaultdict(float)

    def error(self, group: str | None = None) -> float:
        """Return the error of a group, or of all groups, since it was last cleared."""
        done = sum(self.errors.values()) if group is None else self.errors.get(group, 0)
        return done + self.running.errors.total(group) if self.running else done

    def cost(self, group: str | None = None) -> float:
        """Return the unit cost of a group, or of all groups, since it was last cleared."""
        done = sum(self.costs.values()) if group is None else self.costs.get(group, 0)
        return done + self.running.costs.total(group) if self.running else done

    # For the engine

    def workspace(self, ticks: int = 0) -> Workspace:
        """Return the buffers that hold the units' values, with room for this number of ticks."""
        self._sync()
        if ticks:
            self._buffers.reserve(ticks)
        return self._buffers.space

    def expect_example(self, examples: ExampleSet) -> None:
        """Note that an example of this set is about to run.

        If it will overwrite the last example's values, those need not be copied out of their plan.
        """
        if plan := self._uncopied:
            is_same = (
                plan.last_binding.examples is examples and plan.network is self._weights.network
            )
            if is_same and not (plan.context.persistent or plan.network.carries_state):
                self._uncopied = None

    def record_run(self, plan: Plan) -> None:
        """Note that a plan has run, and add its errors and unit costs to the totals.

        The units' values are copied out of the plan only when someone asks for them.
        """
        self._last = plan
        self._runs += 1
        self._uncopied = None if plan.context.recording else plan
        if plan.context.learning:
            self._last_learning = plan
        if self._replays:
            wanted = {self._last_learning} - {plan}
            self._replays = {old: self._replays[old] for old in self._replays if old in wanted}
        plan.errors.add_to(self.errors)
        plan.costs.add_to(self.costs)

    def carried(self) -> dict[str, Floats]:
        """Copy, by name, the values that the next example depends on."""
        if not self._weights.network.carries_state:
            return {}
        self._sync()
        return self._buffers.carried()

    def _layer(self, group: str) -> Layer:
        self._sync()
        return self._buffers.layer(group)

    def _sync(self) -> None:
        """Bring the buffers up to date with the network, and with the plan that ran last."""
        if self._weights.network is not self._buffers.network:
            self._buffers.fit_to(self._weights.network)
        if plan := self._uncopied:
            self._uncopied = None
            self._buffers.copy_last_example(plan)
