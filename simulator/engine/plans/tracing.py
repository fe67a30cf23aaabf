"""The plan that records every tick of one example."""

from collections.abc import Iterator, Mapping

import numpy as np

from simulator.compiling.op import op
from simulator.compiling.operands import Array
from simulator.engine.events.binding import Binding
from simulator.engine.passes.backward import Backward
from simulator.engine.plans.plan import Plan, new_context
from simulator.engine.plans.recording import recorded
from simulator.engine.plans.sizing import own_workspace
from simulator.engine.runtime.loop import zero
from simulator.engine.runtime.randomness import stream_seed
from simulator.engine.runtime.records import GroupErrors
from simulator.engine.runtime.weights import Weights
from simulator.engine.stages.criteria import MAX_CRIT
from simulator.engine.trace import NO_EVENT, Ending, EventTrace, Miss, Trace
from simulator.model.arrays import Floats
from simulator.model.network import Field, Kind, Network

DERIVATIVES = (Field.OUTPUT_DERIVATIVE, Field.INPUT_DERIVATIVE)


@op
def clear_errors(errors: GroupErrors) -> None:
    zero(errors)


class TracingPlan(Plan):
    def __init__(self, weights: Weights, binding: Binding, learning: bool) -> None:
        space = own_workspace(weights.network, binding, batch_size=1)
        context = new_context(weights, space, learning=learning, recording=True, private=True)
        super().__init__(context, binding)
        self._could_follow: tuple[object, ...] = ()

    def extend(self) -> None:
        self.steps["start"].add(clear_errors, self.errors.array)
        if self.context.learning:
            Backward(self.circuit).plan(self.steps, accumulate=False)

    def _run(self, example: int, seed: int) -> None:
        """Where examples depend on those before them, run these too unless they have just run."""
        self.link()
        first = example
        if self._could_follow == (example, seed, self.network, self.weights.version):
            self.skip("begin")
        elif self.network.carries_state:
            first = 0
        self.status.seed = stream_seed(seed, "test", self.binding.examples.name)
        self.status.drawn = self.status.shown = first
        self.program.batch_size = example + 1 - first
        self.enter()
        self._could_follow = example + 1, seed, self.network, self.weights.version

    def trace(self, example: int, seed: int) -> Trace:
        self._run(example, seed)
        examples, layers = self.binding.examples, self.circuit.layers
        notes = self.notes[: self.clocks[0]["ticks"], 0]
        values = {
            field: {name: recorded(layer, field, len(notes)) for name, layer in layers.items()}
            if self.context.learning or field not in DERIVATIVES
            else {}
            for field in Field
        }
        judged = [] if self.network.kind is Kind.BOLTZMANN else layers.values()
        tolerance = {layer.group.name: layer.tolerance for layer in judged if layer.criterion}
        events = self._events(example, notes, values[Field.OUTPUT], values[Field.TARGET], tolerance)
        opening = (self.opening_ticks, 0)
        return Trace(
            examples.name,
            example,
            examples.label(example),
            **{str(field): by_group for field, by_group in values.items()},
            tolerance=tolerance,
            event=np.pad(
                notes["event"] - examples.event_starts[example], opening, constant_values=NO_EVENT
            ),
            met=np.pad(notes["met"].astype(bool), opening),
            events=tuple(events),
            error=float(self.errors.array.sum()),
            correct=bool(self.clocks[0]["correct"]),
            is_judged=self.is_judged and bool(self.judged_examples[example]),
        )

    def _events(
        self,
        example: int,
        notes: Array,
        output: Mapping[str, Floats],
        target: Mapping[str, Floats],
        tolerance: Mapping[str, float],
    ) -> Iterator[EventTrace]:
        ends, done = iter(np.flatnonzero(notes["ending"]).tolist()), 0
        for number, event in enumerate(self.binding.examples.events_of(example)):
            least, most, grace = self.binding.timings[event].tolist()
            if self.network.kind is Kind.BOLTZMANN:  # Its positive phase shows as grace time.
                grace = max(grace, least) * self.context.learning + 1
                least, most = grace + (least or most), grace + max(most, least)
            first_tick = done + self.opening_ticks
            if (end := next(ends, None)) is None:
                yield EventTrace(
                    number, first_tick, 0, least, most, grace, Ending.SKIPPED, False, None
                )
                done += most
                continue
            ending, passed = Ending(notes[end]["ending"]), bool(notes[end]["met"])
            tick = end + self.opening_ticks
            miss = None if passed else _worst_miss(self.network, output, target, tolerance, tick)
            yield EventTrace(
                number, first_tick, end + 1 - done, least, most, grace, ending, passed, miss
            )
            done = end + 1


def _worst_miss(
    network: Network,
    output: Mapping[str, Floats],
    target: Mapping[str, Floats],
    tolerance: Mapping[str, float],
    tick: int,
) -> Miss | None:
    misses = []
    for name, allowed in tolerance.items():
        y, t = output[name][tick], target[name][tick]
        excess = np.where(np.isnan(t), -np.inf, np.nan_to_num(abs(y - t) - allowed, nan=np.inf))
        unit, rival = int(excess.argmax()), None
        if network.group(name).criterion == MAX_CRIT.name and not np.isnan(t).all():
            unit, chosen = int(np.nanargmax(t)), int(np.where(np.isnan(t), -np.inf, y).argmax())
            if chosen != unit:
                rival, excess[unit] = chosen, np.inf
        names = network.group(name).unit_names
        miss = Miss(name, unit, float(y[unit]), float(t[unit]), allowed, rival, names)
        misses.append((excess[unit], miss))
    return max(misses, key=lambda pair: pair[0])[1] if misses else None
