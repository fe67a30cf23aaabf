"""The plan that presents a set's next examples to the network, and calls hooks as it goes.

Unlike a test, it leaves its values in the network's `UnitState`, where scripts can read them.
"""

import weakref
from collections.abc import Callable
from ctypes import c_void_p, cast
from typing import Any, NamedTuple

from simulator.compiling.op import Kernel, Steps
from simulator.engine.events.binding import Binding
from simulator.engine.hooks import BEFORE_BACKWARD, MID_TICK, PHASE_OF, Hook
from simulator.engine.plans.plan import PHASES, Plan, new_context
from simulator.engine.plans.shards import shard_count
from simulator.engine.plans.sizing import example_ticks, own_workspace
from simulator.engine.plans.unit_state import UnitState
from simulator.engine.results import Totals
from simulator.engine.runtime.loop import INTERRUPTED, StopFlag, call_python, run_if
from simulator.engine.runtime.randomness import stream_seed
from simulator.engine.runtime.weights import Weights
from simulator.engine.scoring.blocks import ScoredBlock
from simulator.model.network import Kind
from simulator.model.snapshot import Progress

HOOKS = tuple(Hook)
BETWEEN_BATCHES = set(Hook) - PHASE_OF.keys()
NOT_IN_BOLTZMANN = MID_TICK - {Hook.EVENT_LOADED} | {Hook.POST_EVENT, Hook.PRE_EXAMPLE_BACK}


def weakly(method: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Wrap a method of two arguments so that it does not keep its object alive."""
    function, owner = method.__func__, weakref.ref(method.__self__)  # type: ignore[attr-defined]
    return lambda first, second: function(owner(), first, second)


class PlanOptions(NamedTuple):
    """The options that a `PresentationPlan` is built for, besides its network and example set."""

    batch_size: int  # 0: one example at a time, in the units' own workspace, however many
    recording: bool = False
    hooks: frozenset[Hook] = frozenset()
    report_interval: int = 0


class PresentationPlan(Plan):
    """Presents a set's next examples, calls hooks, and leaves its values in the unit state."""

    learning = private = False
    was_rebuilt = False

    def __init__(
        self,
        weights: Weights,
        binding: Binding,
        blocks: tuple[ScoredBlock, ...],
        options: PlanOptions,
        units: UnitState,
        on_hook: Callable[["PresentationPlan", Hook], Any],
        stop_flag: StopFlag | None = None,
    ) -> None:
        network, persistent = weights.network, not options.batch_size
        # The units hold their last plan, so a weak tie back lets a dropped one be freed at once.
        self.options, self.units, self.is_running = options, weakref.proxy(units), False
        self._on_hook = on_hook
        self._callback = Kernel(weakly(self._call_hook))
        self._problem: BaseException | None = None
        self.shard_count = 1
        if self.learning and not persistent:
            self.shard_count = shard_count(
                weights, options.batch_size, example_ticks(network, binding)
            )
        if persistent:
            space = units.workspace(example_ticks(network, binding))
        else:
            space = own_workspace(network, binding, -(-options.batch_size // self.shard_count))
        context = new_context(
            weights,
            space,
            learning=self.learning,
            recording=options.recording,
            persistent=persistent,
            private=self.private,
        )
        super().__init__(context, binding, blocks, stop_flag)

    @property
    def is_reusable(self) -> bool:
        """Whether the plan can run again: it is idle, not rebuilt, and its buffers are current."""
        if self.context.persistent and self.space is not self.units.workspace():
            return False
        if self.is_running or self.was_rebuilt:
            return False
        return self.network is self.weights.network or super().is_reusable

    def order(self) -> str:
        """Return the set's own order."""
        return str(self.binding.examples.setting("order"))

    def build(self) -> None:
        """Make the steps, with a call of each hook at the end of its phase."""
        super().build()
        self.starting = Steps(self.space.ticks)  # an example's start, without its hook
        self.starting.extend(self.steps["start"])
        self.known_hooks = self.options.hooks | BETWEEN_BATCHES
        self.space.plan_keeping_recent(self.steps["finish"])
        for hook in self.options.hooks:
            if self._is_called(hook):
                call = Steps(self.space.ticks)
                call.add(call_python, cast(self._callback, c_void_p).value, HOOKS.index(hook))
                if hook is Hook.POST_EVENT:
                    self.steps[PHASE_OF[hook]].add(run_if, self.clocks["ending"], call)
                else:
                    self.steps[PHASE_OF[hook]].extend(call)

    def _is_called(self, hook: Hook) -> bool:
        kind = self.network.kind
        if kind is Kind.BOLTZMANN and hook in NOT_IN_BOLTZMANN:
            return False
        if hook in BEFORE_BACKWARD:
            return self.learning and (kind is Kind.STANDARD) == (hook is Hook.PRE_TICK_BACK)
        return True

    def rebuild(
        self, binding: Binding, blocks: tuple[ScoredBlock, ...], hooks: frozenset[Hook]
    ) -> None:
        """Make the steps again in mid-example, for what a hook has changed."""
        self._retired = self.steps  # the loop is still inside one of these
        self.network, self.binding, self.blocks = self.weights.network, binding, blocks
        self.last_binding, self.options = binding, self.options._replace(hooks=hooks)
        self.was_rebuilt = True  # Its buffers may not suit the next batch.
        self.build()
        self.load_kernels()
        self.steps["prepare"].run()

    def _call_hook(self, index: int, _: int) -> int:
        self.units.running = self
        self.hook = hook = HOOKS[index]
        try:
            self._on_hook(self, hook)
        except BaseException as problem:  # `run` raises it, as compiled code cannot.
            self._problem = problem
            self.skip(*PHASES)
            self.status.running, self.status.outcome = 0, INTERRUPTED
        return 0

    def resume(self, progress: Progress, batch_size: int) -> None:
        """Get ready to continue a run from where `progress` says that it is."""
        status, name = self.status, self.binding.examples.name
        self.load_kernels()
        self.loop_settings.batch_size = batch_size
        status.seed = stream_seed(progress.seed, name)
        status.drawn, status.shown = progress.examples_drawn.get(name, 0), progress.examples_shown
        status.batches = status.outcome = 0

    def resume_presenting(self, progress: Progress, position: int, count: int) -> None:
        """Get ready to `present` so many examples, from a position in the set."""
        PresentationPlan.resume(self, progress, count)  # No count of updates is needed.
        self.loop_settings.runs_examples, self.loop_settings.updates_weights = True, False
        self.status.drawn, self.status.left = position, count

    def present(self, chosen: int | None) -> None:
        """Run the next examples or a `chosen` one. Any gradient adds to the one that is there."""
        status = self.status
        if chosen is None:
            self.skip("begin")
            self.run()
            return
        self.skip("begin", "choose")
        self.row_clocks[0].example = chosen
        status.drawn -= 1  # It is counted as it ends, but was not taken from the set.
        try:
            self.run()
        finally:
            status.drawn += status.left

    def run(self) -> None:
        """Run the loop, record the run in the unit state, and re-raise any hook's exception."""
        units, settings = self.units, self.loop_settings
        outer, self.is_running = units.running, True
        if settings.runs_examples:
            self.last_binding = self.binding
        try:
            self.run_loop()
        finally:
            units.running, self.is_running = outer, False
            if settings.runs_examples and self.status.left < settings.batch_size:
                units.record_run(self)
        if problem := self._problem:
            self._problem = None
            raise problem

    def progress_changes(self, progress: Progress) -> dict[str, Any]:
        """Return the fields of `Progress` that the latest run has changed."""
        drawn = {**progress.examples_drawn, self.binding.examples.name: self.status.drawn}
        return {"examples_drawn": drawn, "examples_shown": self.status.shown}

    @property
    def totals(self) -> Totals:
        """The latest batch's counts of examples, of ticks, and of examples that met criterion."""
        status, examples = self.status, self.loop_settings.batch_size - self.status.left
        return Totals(examples, status.ticks + examples * self.opening_ticks, status.passed)
