"""The events of an example file, and the rules for which event gets which data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from simulator.formats.example_spans import Complain
from simulator.formats.numbers import as_singles
from simulator.model.arrays import Floats, Integers, Records
from simulator.model.errors import SimulatorError
from simulator.model.example_edits import runs, starts_of
from simulator.model.examples import EVENT, NO_FIELD, TIMES, Defaults
from simulator.model.memory import require_memory
from simulator.model.words import count

BYTES_TO_READ_AN_EVENT = 4 * EVENT.itemsize
SETTINGS = {  # by keyword, in the order in which binary files hold them
    "max": "max_time",
    "min": "min_time",
    "grace": "grace_time",
    "defI": "default_input",
    "actI": "active_input",
    "defT": "default_target",
    "actT": "active_target",
}


def require_room(events: int) -> None:
    require_memory("Reading so many events", events * BYTES_TO_READ_AN_EVENT)


def check_size(events: int) -> None:
    if events < 1:
        raise SimulatorError(f"An example needs at least 1 event, not {events}.")
    require_room(events)


def initial_settings(defaults: Defaults) -> dict[str, float]:
    """What an event has until it is given something else."""
    values = dict.fromkeys(TIMES) | asdict(defaults)
    return {name: math.nan if value is None else value for name, value in values.items()}


def new_events(total: int, defaults: Defaults) -> Records:
    require_room(total)
    event = (*as_singles(list(initial_settings(defaults).values())), NO_FIELD, NO_FIELD)
    return np.full(total, np.array(event, EVENT))


class Gifts(NamedTuple):
    """Fields, and the events that they go to. There is an entry for each pair."""

    events: Integers
    fields: Integers  # NO_FIELD for an empty one
    positions: Integers

    def deliver(self, events: Records, side: str, starts: Integers, complain: Complain) -> None:
        filled = self.fields != NO_FIELD
        filled_at = np.full(len(events), np.iinfo(np.int64).max)
        np.minimum.at(filled_at, self.events[filled], self.positions[filled])
        if (late := np.flatnonzero(self.positions > filled_at[self.events])).size:
            gift = late[self.positions[late].argmin()]
            event = self.events[gift] - starts[starts.searchsorted(self.events[gift], "right") - 1]
            raise complain(f"Event {event} already has {side}.", self.positions[gift])
        events[side][self.events[filled]] = self.fields[filled]


class Events:
    """The examples and event lists of a text. Events are numbered through all the examples."""

    def __init__(self) -> None:
        self.starts = [0]
        self.procs: dict[int, str] = {}
        self.example_positions: list[int] = []
        # Flat rows of position, lowest event, end of the highest, and size. The first is a dummy.
        self.lists = [-1, 0, 0, 0]
        self.spans: list[int] = []  # flat rows: first event, size
        self.changes: dict[str, list[tuple[int, float]]] = {}  # by setting: a list and its value

    @property
    def example(self) -> range:
        """The events of the example being read."""
        return range(*self.starts[-2:])

    def add_example(self, position: int, size: int) -> None:
        check_size(size)
        self.starts.append(self.starts[-1] + size)
        self.example_positions.append(position)

    def add_list(
        self, position: int, spans: Sequence[range], settings: Mapping[str, float], proc: str | None
    ) -> None:
        """Select these spans of the example's events; all of them, if there are none."""
        example = self.example
        if (end := max((span.stop for span in spans), default=0)) > len(example):
            raise SimulatorError(
                f"There is no event {end - 1}: the example has "
                f"{count(len(example), 'event')}, counted from 0."
            )
        spans = [example[span.start : span.stop] for span in spans] or [example]
        for name, value in settings.items():
            self.changes.setdefault(name, []).append((len(self.lists) // 4, value))
        lowest, end = min(span.start for span in spans), max(span.stop for span in spans)
        self.lists += position, lowest, end, sum(map(len, spans))
        for span in spans:
            self.spans += span.start, len(span)
            if proc is not None:
                self.procs |= dict.fromkeys(span, proc)


class Schedule:
    """Works out, for all the fields at once, what reading them in turn would have done."""

    def __init__(self, read: Events, defaults: Defaults) -> None:
        self.starts = np.array(read.starts, np.int64)
        self._example_positions = np.array(read.example_positions, np.int64)
        lists = np.array(read.lists, np.int64).reshape(-1, 4)
        self._list_positions, self._lowest, self._ends, self._sizes = lists.T
        require_room(self._sizes.sum())
        self._members = runs(*np.array(read.spans, np.int64).reshape(-1, 2).T)
        self._member_starts = starts_of(self._sizes)
        self._initial, self._changes = initial_settings(defaults), read.changes
        self.events = new_events(self.starts[-1], defaults)
        everyone = np.arange(len(self.events))
        for name in self._changes:
            self.events[name] = self.setting(name, everyone, self._list_positions[-1:] + 1)

    def setting(self, name: str, events: Integers, positions: Integers) -> Floats:
        """The value that each of these events had when the reading got to its position."""
        if name not in self._changes:
            return as_singles(np.full(len(events), self._initial[name]))
        lists, values = map(np.array, zip(*self._changes[name], strict=True))
        sizes, scale = self._sizes[lists], len(self._sizes)
        changed = self._selected_by(lists)
        # As one number each, changes sort by event and then by time.
        keys = np.append(-1, changed * scale + np.repeat(lists, sizes))
        values = np.append(math.nan, np.repeat(values, sizes))
        order = keys.argsort()
        latest = order[
            keys[order].searchsorted(events * scale + self._list_before(positions), "right") - 1
        ]
        return as_singles(
            np.where(keys[latest] // scale == events, values[latest], self._initial[name])
        )

    def give(
        self, side: str, positions: Integers, fields: Integers, complain: Complain
    ) -> Integers:
        """Give out the fields of one side, and return the first event that each went to.

        The first field after an event list goes to its events, and moves a counter past them unless
        it is further on. Any other goes to the counter's event, and moves the counter on by one.
        """
        examples = self._example_positions.searchsorted(positions, "right") - 1
        lists = self._list_before(positions)
        in_example = self._list_positions[lists] >= self._example_positions[examples]
        listed = in_example & (np.diff(lists, prepend=0) > 0)
        steps = np.cumsum(~listed)
        at_least = np.where(listed, self._ends[lists], self.starts[examples] + 1)
        counter = steps + np.maximum.accumulate(at_least - steps)
        if (beyond := counter > self.starts[examples + 1]).any():
            size = np.diff(self.starts)[examples[beyond.argmax()]]
            problem = (
                f"No event is left for these {side}: the example has "
                f"{count(size, 'event')}. Is a ';' missing, or an event count?"
            )
            raise complain(problem, positions[beyond.argmax()])

        sizes = np.where(listed, self._sizes[lists], 1)
        events = np.repeat(counter - 1, sizes)
        events[np.repeat(listed, sizes)] = self._selected_by(lists[listed])
        gifts = Gifts(events, np.repeat(fields, sizes), np.repeat(positions, sizes))
        gifts.deliver(self.events, side, self.starts, complain)
        return np.where(listed, self._lowest[lists], counter - 1)

    def _list_before(self, positions: Integers) -> Integers:
        return self._list_positions.searchsorted(positions) - 1

    def _selected_by(self, lists: Integers) -> Integers:
        return self._members[runs(self._member_starts[lists], self._sizes[lists])]
