"""The events of an example file, and the rules for which event gets which data."""

import math
from array import array
from collections.abc import Mapping, Sequence

import numpy as np

from simulator.model.arrays import Records
from simulator.model.errors import SimulatorError
from simulator.model.examples import EVENT, NO_FIELD, TIMES
from simulator.model.memory import require_memory
from simulator.model.words import count

BYTES_TO_READ_AN_EVENT = 4 * EVENT.itemsize


class NoSuchEvent(SimulatorError):
    """An example has fewer events than its data needs."""


class Side:
    """The inputs, or the targets, of every event. Events are numbered through the whole file."""

    def __init__(self, noun: str) -> None:
        self.noun = noun
        self.fields = array("i")
        self.example = range(0)  # the events of the example being read
        self.selected: Sequence[int] = ()  # by an event list, and still waiting for a field
        self._next = 0

    def begin(self, example: range) -> None:
        self.fields += array("i", [NO_FIELD]) * len(example)
        self.example, self.selected, self._next = example, (), example.start

    def give(self, field: int) -> int:
        """Give a field to the events whose turn it is, and return the first of them."""
        if events := self.selected:
            self.selected, self._next = (), max(self._next, events[-1] + 1)
        elif self._next < self.example.stop:
            events = (self._next,)
            self._next += 1
        else:
            raise NoSuchEvent(
                f"No event is left for these {self.noun}: the example has "
                f"{count(len(self.example), 'event')}. Is a ';' missing, or an event count?"
            )
        for event in events:
            if self.fields[event] != NO_FIELD:
                raise SimulatorError(f"Event {event - self.example.start} already has {self.noun}.")
            self.fields[event] = field
        return events[0]


class Events:
    """Every event read so far."""

    def __init__(self, defaults: Mapping[str, float]) -> None:
        self.starts = [0]
        self.inputs, self.targets = Side("inputs"), Side("targets")
        self.procs: dict[int, str] = {}
        initial = dict.fromkeys(TIMES, math.nan) | dict(defaults)
        self._initial = {name: array("f", [value]) for name, value in initial.items()}
        self.settings = {name: array("f") for name in initial}

    def begin_example(self, size: int) -> None:
        require_memory(f"An example of {count(size, 'event')}", size * BYTES_TO_READ_AN_EVENT)
        example = range(self.starts[-1], self.starts[-1] + size)
        self.starts.append(example.stop)
        self.inputs.begin(example)
        self.targets.begin(example)
        for name, value in self._initial.items():
            self.settings[name] += value * size

    def select(self, spans: Sequence[range]) -> Sequence[int]:
        """Send the next inputs and the next targets to these events; to all, if there are none."""
        example = self.inputs.example
        if (highest := max((span[-1] for span in spans), default=0)) >= len(example):
            raise NoSuchEvent(
                f"There is no event {highest}: the example has "
                f"{count(len(example), 'event')}, counted from 0."
            )
        selected = sorted({example[event] for span in spans for event in span}) or example
        self.inputs.selected = self.targets.selected = selected
        return selected

    def finish(self) -> Records:
        events = np.zeros(self.starts[-1], EVENT)
        events["inputs"], events["targets"] = self.inputs.fields, self.targets.fields
        for name, values in self.settings.items():
            events[name] = values
        return events
