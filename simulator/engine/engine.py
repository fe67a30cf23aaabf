"""The engine of one network, which holds its weights and units and makes plans on demand.

A plan is the buffers and compiled calls that do one job, such as testing, on one example set.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any, TypeVar

from simulator.engine.events.binding import Binding, bind, binding_cache_key
from simulator.engine.hooks import PHASE_OF, Hook, Hooks
from simulator.engine.plans.collecting import CollectingPlan
from simulator.engine.plans.hooked_test import HookedDerivativesPlan, HookedTestPlan
from simulator.engine.plans.plan import Plan
from simulator.engine.plans.presentation import PlanOptions, PresentationPlan, weakly
from simulator.engine.plans.replay import replay
from simulator.engine.plans.reuse import PlanRevision, share_plans
from simulator.engine.plans.scoring import ScoringPlan, TestPlan
from simulator.engine.plans.tracing import TracingPlan
from simulator.engine.plans.training import TrainingPlan
from simulator.engine.plans.unit_state import UnitState
from simulator.engine.runtime.loop import StopFlag
from simulator.engine.runtime.weights import Weights
from simulator.engine.scoring.baseline import baseline
from simulator.engine.scoring.blocks import ScoredBlock, checked_blocks, scored_blocks, with_rule
from simulator.model.cache import Cache
from simulator.model.encoding import Encoding
from simulator.model.errors import SimulatorError
from simulator.model.examples import ExampleSet
from simulator.model.network import Field, Network
from simulator.model.rules import Rule
from simulator.model.snapshot import Snapshot

SomePlan = TypeVar("SomePlan", bound=Plan)
Presenting = TypeVar("Presenting", bound=PresentationPlan)
Blocks = tuple[ScoredBlock, ...]
Plans = dict[tuple[str, object, bool], Cache[Any]]
"""The latest plan, by its set's name, its kind and its variant."""
INNER_HOOKS = frozenset(PHASE_OF)
NO_HOOKS = frozenset[Hook]()


class Engine:
    """Owns a network's weights, unit state and hooks, and hands out the plans that run it."""

    def __init__(self) -> None:
        self._sets: Mapping[str, ExampleSet] = {}
        self.training_set: str | None = None
        self.encoding: Encoding | None = None
        self.weights = Weights()
        self.units = UnitState(self.weights, replay)
        self.hooks = Hooks()
        self.stop_flag = StopFlag.new()
        # Plans hold this. Were it not weak, only the cycle collector could free a dropped engine.
        self._on_hook = weakly(self._call_hook)
        self._plan_revision = PlanRevision(self.weights)
        self._plans = Cache[Plans]()  # one for them all, so that outdated plans are freed together
        self._bindings = defaultdict[str, Cache[Binding]](Cache)  # by the set's name
        self._binding_shape = Cache[object]()
        self._blocks = Cache[Blocks]()

    @property
    def network(self) -> Network:
        return self.weights.network

    @property
    def sets(self) -> Mapping[str, ExampleSet]:
        """The example sets, by name."""
        return self._sets

    @sets.setter
    def sets(self, sets: Mapping[str, ExampleSet]) -> None:
        for name, old in self._sets.items():
            if name not in sets or len(sets[name].names) != len(old.names):
                self._release(name)
        self._sets = sets

    def _release(self, name: str) -> None:
        """Free what was made for a set that has gone or changed size, and is of no more use."""
        self._bindings.pop(name, None)
        plans = self._plans.latest or {}
        for key in [key for key in plans if key[0] == name]:
            del plans[key]

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot's network, weights and the unit values kept between examples."""
        self.weights.restore(snapshot.network, snapshot.links)
        self.units.start_again(snapshot.carried)

    def binding(self, examples: ExampleSet) -> Binding:
        """Return how a set feeds the present network, or refuse a set that does not fit it."""
        network, cache = self.network, self._bindings[examples.name]
        shape = self._binding_shape.get(
            self._plan_revision.current(), lambda: binding_cache_key(network)
        )
        return cache.get((examples, shape), lambda: bind(network, examples))

    # Scoring

    def blocks(self, rule: Rule | None = None) -> Blocks:
        """Return the blocks of units that are scored, by `rule` or else the network's own rule."""
        if rule is not None:
            return self._find_blocks(with_rule(self.network, rule))
        revisions = self._plan_revision.current(), self._sets, self.training_set, self.encoding
        return self._blocks.get(revisions, self._find_blocks)

    def _find_blocks(self, network: Network | None = None) -> Blocks:
        network = network or self.network
        found = scored_blocks(network, self._sets, self.training_set, self.encoding)
        return checked_blocks(network, found)

    def baseline(self, examples: ExampleSet, rule: Rule | None = None) -> float:
        """Return the share of a set that the training set's commonest answer gets right."""
        taught = self.sets.get(self.training_set or "", examples)
        return baseline(self.weights, self.blocks(rule), *map(self.binding, (taught, examples)))

    # Plans

    def scoring_plan(self, examples: ExampleSet) -> ScoringPlan:
        """Return the plan that finds a set's total error and number correct during training."""
        return self._plan(ScoringPlan, examples, (self.blocks(),))

    def test_plan(self, examples: ExampleSet, rule: Rule | None = None) -> TestPlan:
        """Return the plan that scores each event of a set, by `rule` or the network's own."""
        return self._plan(TestPlan, examples, (self.blocks(rule),))

    def collecting_plan(self, examples: ExampleSet, group: str, field: Field) -> CollectingPlan:
        """Return the plan that gathers one kind of value of a group from every example."""
        return self._plan(CollectingPlan, examples, (group, field))

    def tracing_plan(self, examples: ExampleSet, learning: bool = False) -> TracingPlan:
        """Return the plan that records one example, with its derivatives if `learning`."""
        return self._plan(TracingPlan, examples, (self.blocks(), learning), variant=learning)

    def hooked_plan(
        self, examples: ExampleSet, rule: Rule | None = None, learning: bool = False
    ) -> HookedTestPlan:
        """Return the plan that tests and traces a set while calling hooks."""
        kind = HookedDerivativesPlan if learning else HookedTestPlan
        return self._presentation(kind, examples, self.blocks(rule), 1, alone=True)

    def presenting_plan(self, examples: ExampleSet, count: int) -> PresentationPlan:
        """Return the plan that runs a set's next `count` examples without learning."""
        return self._presentation(PresentationPlan, examples, (), count, alone=count == 1)

    def training_plan(
        self,
        examples: ExampleSet,
        splits: Mapping[str, ExampleSet] | None = None,
        report_interval: int = 0,
        alone: bool = False,
    ) -> TrainingPlan:
        """Return the plan that trains on a set.

        `splits` are the validation and test sets to score during training. With `alone`, examples
        run one at a time rather than side by side.
        """
        size = self.weights.network.setting("batch_size") or len(examples.names)
        scorers = {role: self.scoring_plan(each) for role, each in splits.items()} if splits else {}
        own = self.stop_flag, scorers
        return self._presentation(
            TrainingPlan, examples, self.blocks(), size, alone, report_interval, own
        )

    def _inner_hooks(self) -> frozenset[Hook]:
        """Return the hooks that are set and are called inside a batch."""
        return INNER_HOOKS.intersection(self.hooks) if self.hooks else NO_HOOKS

    def _presentation(
        self,
        kind: type[Presenting],
        examples: ExampleSet,
        blocks: Blocks,
        batch_size: int,
        alone: bool,
        report_interval: int = 0,
        own_arguments: tuple[object, ...] = (),
    ) -> Presenting:
        units, hooks = self.units, self._inner_hooks()
        recording = alone or bool(hooks)
        if recording or self.weights.network.carries_state or units.is_pinned:
            batch_size = 0
        if alone and not hooks:
            units.expect_example(examples)
        options = PlanOptions(batch_size, recording, hooks, report_interval)
        arguments = (blocks, options, units, self._on_hook, *own_arguments)
        return self._plan(kind, examples, arguments, recording)

    def _plan(
        self,
        kind: Callable[..., SomePlan],
        examples: ExampleSet,
        arguments: tuple[object, ...],
        variant: bool = False,
    ) -> SomePlan:
        """Return `kind(weights, binding, *arguments)`, or the last such plan if it still suits.

        A set keeps one plan of each kind and variant.
        """
        plans = self._plans.get(self._plan_revision.current(), _no_plans)
        cache = plans[examples.name, kind, variant]
        plan: SomePlan | None = cache.current(arguments)
        if plan and plan.is_reusable:
            if plan.network is not self.weights.network:
                plan.follow_edit()
            if plan.binding.examples is examples:
                return plan
            if plan.can_follow_examples(binding := self.binding(examples)):
                plan.follow_examples(binding)
                return plan
        plan = kind(self.weights, self.binding(examples), *arguments)
        cache.put(arguments, plan)
        return plan

    def _call_hook(self, plan: PresentationPlan, hook: Hook) -> None:
        """Call a hook, and bring the running plan up to date with what it changed.

        This may run on every tick, so it first finds cheaply whether anything has changed.
        """
        weights, hooks, examples = self.weights, self.hooks, plan.binding.examples
        network, revision = weights.network, weights.revision
        result = hooks[hook]() if hook in hooks else None
        if result is not None and hook is Hook.CHOOSE_EXAMPLE:
            if isinstance(result, bool) or not isinstance(result, Integral | str):
                raise SimulatorError(f"An example is chosen by number or name, not by {result!r}.")
            plan.row_clocks[0].example = examples.find(result)  # type: ignore[arg-type]
        edited = self._sets.get(examples.name, examples)
        if edited.event_starts is not examples.event_starts:
            edited = examples  # Other examples must wait for the next batch.
        is_outdated = edited is not examples or not plan.known_hooks.issuperset(hooks)
        if weights.network is not network and not is_outdated:
            is_outdated = weights.network.groups != network.groups
            is_outdated |= not share_plans(network, weights.network)
            if not is_outdated:  # Only the update's parameters are new.
                plan.follow_edit()
                plan.load_kernels()
        if is_outdated:
            blocks = self.blocks() if isinstance(plan, TrainingPlan) else plan.blocks
            plan.rebuild(self.binding(edited), blocks, self._inner_hooks())
            if hook is Hook.PRE_EXAMPLE:  # The example's frequency or times may be new.
                plan.starting.run()
        elif weights.revision != revision:
            plan.steps["prepare"].run()


def _no_plans() -> Plans:
    return defaultdict(Cache)


def uncompiled_ops(plans: Iterable[Plan]) -> list[str]:
    """Name the ops of some plans whose machine code is not yet in the cache."""
    ops = dict.fromkeys(op for plan in plans for op in plan.ops())
    return [op.name for op in ops if not op.is_compiled]
