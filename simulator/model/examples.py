"""Example sets, which are stored in flat arrays and belong to no particular network.

An example is a sequence of events. An event points at one field for its inputs and one for its
targets, and several events may share a field. A field is a sequence of spans, applied in order. A
span gives values to a range of consecutive units.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, overload

import numpy as np

from simulator.model.arrays import Floats, Integers, Mask, Records, runs, starts_of
from simulator.model.choices import expand_mask
from simulator.model.errors import SimulatorError, unknown
from simulator.model.parameters import Settings, inherited

NO_FIELD = -1
NO_GROUP = -1
EVERY_UNIT = -1
SPANS_AT_ONCE = 2**16  # so that checking a large set takes little memory
SIDES = ("inputs", "targets")
TIMES = ("max_time", "min_time", "grace_time")

EVENT = np.dtype(
    [
        *((time, "f4") for time in TIMES),  # NaN: the set's
        ("default_input", "f4"),
        ("active_input", "f4"),
        ("default_target", "f4"),
        ("active_target", "f4"),
        ("inputs", "i4"),  # a field, or NO_FIELD
        ("targets", "i4"),
    ]
)

SPAN = np.dtype(
    [
        ("start", "i8"),  # where its values begin in `values`
        ("first", "i4"),  # its first unit
        ("count", "i4"),  # how many units, or EVERY_UNIT
        ("group", "i4"),  # an index into `groups`; NO_GROUP counts through all inputs or outputs
        ("dense", "?"),  # a value for each unit, rather than one for them all
        ("bare", "?"),  # a dense row that names no group or offset, so must fill whole groups
        ("opens", "?"),  # the first span of a range as it was written
    ]
)


@dataclass(frozen=True)
class Defaults:
    """The input and target values that a set's events have unless they give their own.

    A unit gets the default value if an event does not mention it, and the active value if the event
    lists it without a value. None means no value.
    """

    default_input: float | None = 0.0
    active_input: float | None = 1.0
    default_target: float | None = 0.0
    active_target: float | None = 1.0

    @property
    def of_an_event(self) -> dict[str, float]:
        """The times and values of a new event, with NaN for no value."""
        values = dict.fromkeys(TIMES) | vars(self)
        return {name: math.nan if value is None else value for name, value in values.items()}

    def events(self, count: int) -> Records:
        """Make `count` new events, with no inputs or targets of their own."""
        with np.errstate(over="ignore"):
            return np.full(count, np.array((*self.of_an_event.values(), NO_FIELD, NO_FIELD), EVENT))


@dataclass(frozen=True, eq=False)
class Example:
    """One example of a set, whose `inputs` and `targets` are events x units.

    A set knows no network, so they reach as far as the last unit that any of its examples mentions.
    If the set names groups they are dicts by group, with None for the values that name no group.
    """

    name: str
    frequency: float
    tags: Mapping[str, str]
    inputs: Floats | dict[str | None, Floats]
    targets: Floats | dict[str | None, Floats]


@dataclass(frozen=True, eq=False, repr=False)
class ExampleSet:
    """An immutable, named set of examples, in the flat arrays that the module describes.

    Indexing it by a number or a name gives an `Example`. A slice, a list or a mask gives a new set.
    """

    name: str
    names: tuple[str, ...]  # of the examples; "" for none
    frequencies: Floats
    event_starts: Integers  # example k has events[event_starts[k]:event_starts[k + 1]]
    events: Records
    span_starts: Integers  # field k has spans[span_starts[k]:span_starts[k + 1]]
    spans: Records
    values: Floats
    groups: tuple[str, ...] = ()
    settings: Settings = field(default_factory=dict)
    defaults: Defaults = Defaults()
    proc: str = ""  # Tcl, kept as text
    earlier_procs: tuple[str, ...] = ()  # of the same header; on loading they run before `proc`
    example_procs: Mapping[int, str] = field(default_factory=dict)
    event_procs: Mapping[int, str] = field(default_factory=dict)
    source: str = ""  # the name of the file that it came from
    lines: Integers | None = None  # each field's line in that file
    notes: tuple[str, ...] = ()  # what the reader wants the user to know
    tags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # a value for each example
    origin: str = ""  # a sentence that says how it was split from other examples, if it was

    def __len__(self) -> int:
        return len(self.names)

    @overload
    def __getitem__(self, index: int | str) -> Example: ...  # type: ignore[overload-overlap]

    @overload
    def __getitem__(self, index: slice | Iterable[int | str | bool]) -> "ExampleSet": ...

    def __getitem__(self, index: Any) -> "Example | ExampleSet":
        if isinstance(index, slice):
            return selected(self, range(len(self))[index], self.name)
        if isinstance(index, Iterable) and not isinstance(index, str):
            return selected(self, self.find_all(index), self.name)
        is_from_end = not isinstance(index, str) and -len(self) <= index < 0
        (number,) = self.find_all([index + len(self) if is_from_end else index])
        tags = {tag: texts[number] for tag, texts in self.tags.items()}
        inputs, targets = (self._example_values(side, number) for side in SIDES)
        return Example(self.label(number), float(self.frequencies[number]), tags, inputs, targets)

    def __iter__(self) -> Iterator[Example]:
        return (self[number] for number in range(len(self)))

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __repr__(self) -> str:
        return f"ExampleSet({self.name!r}, examples={len(self)}, events={len(self.events)})"

    def setting(self, name: str) -> Any:
        """Return the set's value of a parameter, or the default."""
        return inherited(name, self.settings)

    @cached_property
    def events_with_targets(self) -> Mask:
        """A mask of the events that have a target. The others are neither right nor wrong."""
        given = ~np.isnan(self.events["default_target"])
        doubtful = np.flatnonzero(~given & (self.events["targets"] != NO_FIELD))
        if doubtful.size:
            fields = self.events["targets"][doubtful]
            sizes = self.span_starts[fields + 1] - self.span_starts[fields]
            spans = runs(self.span_starts[fields], sizes)
            starts = self.spans["start"][spans]
            ends = starts + np.where(self.spans["dense"][spans], self.spans["count"][spans], 1)
            values_before = starts_of(~np.isnan(self.values))
            given[doubtful.repeat(sizes)[values_before[ends] > values_before[starts]]] = True
        return np.asarray(given)

    @property
    def has_procs(self) -> bool:
        """Whether any of the set's examples or events has Tcl to run."""
        return bool(self.example_procs or self.event_procs)

    def label(self, example: int) -> str:
        """Return an example's name, or its number if it has none."""
        return self.names[example] or str(example)

    def find(self, example: int | str) -> int:
        """Return the number of an example that is given by number or by name."""
        if isinstance(example, str):
            if example not in self.names:
                raise unknown(f"example in '{self.name}' called", example, filter(None, self.names))
            return self.names.index(example)
        if not 0 <= example < len(self) or example % 1:
            raise SimulatorError(
                f"Set '{self.name}' has no example {example}: it holds {len(self)}, counted from 0."
            )
        return int(example)

    def find_all(self, examples: Iterable[int | str | bool]) -> list[int]:
        """Return the numbers of the examples that are given by number, by name or by a mask."""
        is_one_name = isinstance(examples, str)
        chosen: list[Any] = (
            [examples] if is_one_name else expand_mask(examples, len(self), "example")
        )
        if names := {example for example in chosen if isinstance(example, str)}:
            for name, times in Counter(name for name in self.names if name in names).items():
                if times > 1:
                    raise SimulatorError(
                        f"{times:,} examples of '{self.name}' are called '{name}'. "
                        "Choose them by number, or by a mask."
                    )
        return list(map(self.find, chosen))

    def spans_of(self, side: str, event: int) -> Records:
        """Return the spans of an event's `inputs` or `targets`."""
        field, starts = self.events[side][event], self.span_starts
        return self.spans[slice(0) if field == NO_FIELD else slice(*starts[field : field + 2])]

    def read_event(
        self, side: str, event: int, size: int, places: Mapping[str | None, range]
    ) -> tuple[Floats, Mask]:
        """Return a row of an event's `inputs` or `targets`, and a mask of those that it lists.

        `places` says which of the row's columns each group takes. None is for the spans that name
        no group.
        """
        default = self.events[f"default_{side.removesuffix('s')}"][event]
        values, given = np.full(size, default, np.float32), np.zeros(size, bool)
        for start, first, count, group, dense, *_ in self.spans_of(side, event).tolist():
            room = places.get(None if group == NO_GROUP else self.groups[group], range(0))
            units = room if count == EVERY_UNIT else room[first : first + count]
            where = slice(units.start, units.stop)
            values[where] = self.values[start : start + (len(units) if dense else 1)]
            given[where] = True
        return values, given

    def _example_values(self, side: str, example: int) -> Floats | dict[str | None, Floats]:
        events = self.events_of(example)
        by_group = {
            group: np.array(
                [self.read_event(side, e, size, {group: range(size)})[0] for e in events]
            )
            for group, size in self._units_mentioned[side].items()
        }
        return by_group[None] if list(by_group) == [None] else by_group

    @cached_property
    def _units_mentioned(self) -> dict[str, dict[str | None, int]]:
        """For each side and group, the number of units up to the last that any span reaches."""
        found: dict[str, dict[str | None, int]] = {}
        for side in SIDES:
            fields = np.setdiff1d(self.events[side], NO_FIELD).astype(np.int64)
            spans = self.spans[_gathered(self.span_starts, fields)[0]]
            ends = spans["first"] + np.maximum(spans["count"], 1)
            found[side] = {
                None if group == NO_GROUP else self.groups[group]: int(
                    ends[spans["group"] == group].max()
                )
                for group in np.unique(spans["group"])
            } or {None: 0}
        return found

    def events_of(self, example: int) -> range:
        """Return the numbers of an example's events."""
        return range(self.event_starts[example], self.event_starts[example + 1])

    def place(self, event: int, field: int) -> str:
        """Describe, for a message, the example and the line that an event's field came from."""
        example = int(np.searchsorted(self.event_starts, event, "right")) - 1
        place = f"Set '{self.name}', example {self.label(example)}"
        if self.lines is None or field == NO_FIELD:
            return place
        return f"{place} ({self.source}, line {self.lines[field]})"


def selected(examples: ExampleSet, indices: Sequence[int] | Integers, name: str) -> ExampleSet:
    """Make a set of these examples, in this order, with the same settings and no unused data."""
    chosen = np.asarray(indices, np.int64)
    for outside in chosen[(chosen < 0) | (chosen >= len(examples))]:
        examples.find(int(outside))  # refuses it
    kept_events, event_starts = _gathered(examples.event_starts, chosen)
    events = examples.events[kept_events]
    fields = np.setdiff1d([events[side] for side in SIDES], NO_FIELD).astype(np.int64)
    for side in SIDES:
        events[side] = np.where(
            events[side] == NO_FIELD, NO_FIELD, fields.searchsorted(events[side])
        )

    kept_spans, span_starts = _gathered(examples.span_starts, fields)
    spans = examples.spans[kept_spans]
    widths = np.where(spans["dense"], spans["count"], 1)
    values = examples.values[runs(spans["start"], widths)]
    spans["start"] = starts_of(widths)[:-1]
    groups = tuple(examples.groups[group] for group in np.setdiff1d(spans["group"], NO_GROUP))
    regroup(spans, examples.groups, groups)
    return replace(
        examples,
        name=name,
        names=tuple(examples.names[example] for example in chosen.tolist()),
        tags={tag: tuple(own[k] for k in chosen.tolist()) for tag, own in examples.tags.items()},
        frequencies=examples.frequencies[chosen],
        event_starts=event_starts,
        events=events,
        span_starts=span_starts,
        spans=spans,
        values=values,
        groups=groups,
        example_procs=kept_procs(examples.example_procs, chosen),
        event_procs=kept_procs(examples.event_procs, kept_events),
        lines=None if examples.lines is None else examples.lines[fields],
    )


def _gathered(starts: Integers, chosen: Integers) -> tuple[Integers, Integers]:
    """Return the members of the chosen runs, and where each run starts among them."""
    sizes = starts[chosen + 1] - starts[chosen]
    return runs(starts[chosen], sizes), starts_of(sizes)


def regroup(spans: Records, old: Sequence[str], new: Sequence[str]) -> None:
    """Renumber, in place, the groups that spans name, from one list of groups to another."""
    numbers = {name: number for number, name in enumerate(new)}
    renumbered = np.array([*(numbers.get(name, NO_GROUP) for name in old), NO_GROUP])
    spans["group"] = renumbered[spans["group"]]  # NO_GROUP picks the last


def kept_procs(procs: Mapping[int, str], kept: Integers) -> dict[int, str]:
    """Renumber the Tcl scripts of examples or events, when only those in `kept` remain."""
    if not procs:
        return {}
    return {new: procs[old] for new, old in enumerate(kept.tolist()) if old in procs}
