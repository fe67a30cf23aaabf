"""The plan that records every tick of one example."""

from collections.abc import Iterator, Mapping
from typing import Annotated

import numpy as np

from simulator.engine.binding import Binding
from simulator.engine.buffers import copy
from simulator.engine.op import op
from simulator.engine.operands import Array, Axes, Int32, Record
from simulator.engine.plan import Plan
from simulator.engine.records import Clocks
from simulator.engine.trace import NO_EVENT, Ending, EventTrace, Miss, Trace
from simulator.engine.vector import View
from simulator.engine.weights import Weights
from simulator.model.arrays import Floats


class TickNote(Record):
    event: Int32
    met: Int32
    ending: Int32


@op
def note_tick(clocks: Clocks, notes: Annotated[View[TickNote], Axes("rows")]) -> None:
    for row in range(len(clocks)):
        clock, note = clocks[row], notes[row]
        note.event, note.met, note.ending = clock.loaded, clock.met, clock.ending


class TracingPlan(Plan):
    recording = True

    def __init__(self, weights: Weights, binding: Binding) -> None:
        super().__init__(weights, binding, batch_size=1)
        self._notes = TickNote.array(self.space.ticks, 1)
        forward = self.steps["forward"]
        forward.add(note_tick, self.clocks, self._notes)
        for layer in self.circuit.layers.values():
            forward.add(copy, layer.net_input, layer.history("input"))
            forward.add(copy, layer.external, layer.history("external"))
            forward.add(copy, layer.target, layer.history("target"))

    def trace(self, example: int) -> Trace:
        self.status["drawn"] = example
        self.run()
        layers, first_event = self.circuit.layers, self.examples.event_starts[example]
        notes = self._notes[: self.clocks[0]["ticks"], 0]
        output, net_input, external, target = (
            self._by_group(name, len(notes)) for name in ("output", "input", "external", "target")
        )
        if self.opening_ticks:
            for name, layer in layers.items():
                net_input[name][0] = layer.setting("init_input")
                external[name][0], target[name][0] = external[name][1], np.nan
        tolerance = {
            name: layer.tolerance for name, layer in layers.items() if layer.group.criterion
        }
        opening = (self.opening_ticks, 0)
        return Trace(
            self.examples.name,
            example,
            self.examples.label(example),
            output,
            net_input,
            external,
            target,
            tolerance,
            event=np.pad(notes["event"] - first_event, opening, constant_values=NO_EVENT),
            met=np.pad(notes["met"].astype(bool), opening),
            events=tuple(self._events(example, notes, output, target, tolerance)),
            error=float(self.errors.sum()),
            correct=bool(self.clocks[0]["correct"]),
        )

    def _by_group(self, value: str, ticks: int) -> dict[str, Floats]:
        recorded = {}
        for group in self.network.groups:
            timeline = self.space.timeline((group.name, value), group.size)
            before = timeline.before[: self.opening_ticks]
            recorded[group.name] = np.concatenate([before, timeline.now[:ticks]])[
                :, 0, : group.size
            ]
        return recorded

    def _events(
        self,
        example: int,
        notes: Array,
        output: Mapping[str, Floats],
        target: Mapping[str, Floats],
        tolerance: Mapping[str, float],
    ) -> Iterator[EventTrace]:
        ends, done = iter(np.flatnonzero(notes["ending"]).tolist()), 0
        for number, event in enumerate(self.examples.events_of(example)):
            least, most, grace = self.binding.timings[event].tolist()
            first_tick = done + self.opening_ticks
            if (end := next(ends, None)) is None:
                yield EventTrace(
                    number, first_tick, 0, least, most, grace, Ending.SKIPPED, False, None
                )
                done += most
                continue
            ending, passed = Ending(notes[end]["ending"]), bool(notes[end]["met"])
            tick = end + self.opening_ticks
            miss = None if passed else _worst_miss(output, target, tolerance, tick)
            yield EventTrace(
                number, first_tick, end + 1 - done, least, most, grace, ending, passed, miss
            )
            done = end + 1


def _worst_miss(
    output: Mapping[str, Floats],
    target: Mapping[str, Floats],
    tolerance: Mapping[str, float],
    tick: int,
) -> Miss | None:
    misses = []
    for name, allowed in tolerance.items():
        y, t = output[name][tick], target[name][tick]
        excess = np.where(np.isnan(t), -np.inf, np.nan_to_num(abs(y - t) - allowed, nan=np.inf))
        unit = int(excess.argmax())
        misses.append((excess[unit], Miss(name, unit, float(y[unit]), float(t[unit]), allowed)))
    return max(misses)[1] if misses else None
