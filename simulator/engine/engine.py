"""One network's live weights, and its plans, each made when it is first needed."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from simulator.engine.binding import Binding, bind, shape_for_binding
from simulator.engine.kernels import cached_code
from simulator.engine.loop import Switch
from simulator.engine.operands import Array
from simulator.engine.plan import Plan
from simulator.engine.results import Score
from simulator.engine.scoring import ScoringPlan
from simulator.engine.trace import Trace
from simulator.engine.tracing import TracingPlan
from simulator.engine.training import TrainingPlan
from simulator.engine.weights import Weights
from simulator.model.examples import ExampleSet
from simulator.model.network import Network
from simulator.model.snapshot import LinkValues

SomePlan = TypeVar("SomePlan", bound=Plan)


class Engine:
    def __init__(self) -> None:
        self.weights = Weights()
        self._switch = Switch.array()
        self._bindings: dict[str, Binding] = {}
        self._plans: dict[tuple[type[Plan], str], Plan] = {}

    @property
    def network(self) -> Network:
        return self.weights.network

    def adopt(self, network: Network, seed: int, links: Sequence[LinkValues] | None = None) -> None:
        """Run another network from now on. New projections start from `seed`, unless in `links`."""
        old = self.network
        self.weights.adopt(network, seed, links)
        if network is not old:
            self._plans.clear()
            if shape_for_binding(network) != shape_for_binding(old):
                self._bindings.clear()

    def training_plan(self, examples: ExampleSet) -> TrainingPlan:
        return self._plan(TrainingPlan, examples, self._switch)

    def stop(self) -> None:
        self._switch["stop"] = True

    def forget_stop(self) -> None:
        self._switch["stop"] = False

    def test(self, examples: ExampleSet) -> Score:
        return self._plan(ScoringPlan, examples).score()

    def trace(self, examples: ExampleSet, example: int) -> Trace:
        return self._plan(TracingPlan, examples).trace(example)

    def traces(self, examples: ExampleSet) -> Iterator[Trace]:
        return (self.trace(examples, example) for example in range(len(examples)))

    def missing_kernels(self, examples: ExampleSet) -> list[str]:
        plans = self._plan(TracingPlan, examples), self._plan(ScoringPlan, examples)
        ops = dict.fromkeys(
            op for plan in (*plans, self.training_plan(examples)) for op in plan.ops()
        )
        return [op.name for op in ops if cached_code(op.name, op.function) is None]

    def _plan(self, kind: type[SomePlan], examples: ExampleSet, *more: Array) -> SomePlan:
        plan = self._plans.get((kind, examples.name))
        if not isinstance(plan, kind) or plan.examples is not examples:
            binding = self._bindings.get(examples.name)
            if binding is None or binding.examples is not examples:
                binding = self._bindings[examples.name] = bind(self.network, examples)
            plan = self._plans[kind, examples.name] = kind(self.weights, binding, *more)  # type: ignore[arg-type]
        return plan
