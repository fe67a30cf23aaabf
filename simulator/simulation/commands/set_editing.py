"""The commands that edit the examples, events and values within a set.

An example is given by its number or name. Events are numbered through the whole set, from 0.
A list of True and False, with one for each example, event or unit, is a mask.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simulator.engine.compatibility import check_compatible
from simulator.model.arrays import Integers
from simulator.model.choices import expand_mask, one_for_each
from simulator.model.errors import SimulatorError, unknown
from simulator.model.event_values import SideUnits
from simulator.model.example_order import BLANK, example_of_each_event, with_events, with_examples
from simulator.model.examples import EVENT, TIMES, ExampleSet
from simulator.model.memory import require_memory
from simulator.model.numerals import read_number
from simulator.model.parameters import PARAMETERS
from simulator.model.tags import as_text, name_parts
from simulator.model.words import count
from simulator.simulation.arguments import at_least
from simulator.simulation.command import command
from simulator.simulation.state import State

Chosen = Iterable[int | str | bool]
Numbered = Sequence[int | bool]


# Examples and events


@command()
def insert_examples(
    state: State, name: str, count: int = 1, *, at: int | None = None, events: int = 1
) -> None:
    """Add examples that have default inputs and no targets.

    Args:
        name: The name of the set.
        count: How many examples to add.
        at: The number of the example that they go before. By default they go at the end.
        events: How many events each has.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.insert_examples("xor", 2)
        >>> len(sim.examples())
        6
    """
    source = state.examples(name)
    added = at_least(1, "count", count) * at_least(1, "events", events)
    require_memory("Adding them", 4 * added * EVENT.itemsize)
    place = len(source) if at in (None, len(source)) else source.find(at or 0)
    order = [*range(place), *[BLANK] * count, *range(place, len(source))]
    state.put_examples(with_examples(source, order, events))


@command()
def pad_examples(state: State, name: str, events: int) -> None:
    """Add blank examples of one event until a set has at least so many events.

    Args:
        name: The name of the set.
        events: The number of events that it should have.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.pad_examples("xor", 10)
        >>> len(sim.examples())
        10
    """
    if (lacking := events - len(state.examples(name).events)) > 0:
        insert_examples(state, name, lacking)


@command()
def duplicate_examples(state: State, name: str, examples: Chosen) -> None:
    """Copy some examples, and put the copies after the last of them.

    Args:
        name: The name of the set.
        examples: Their numbers or names, or a mask.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.duplicate_examples("xor", ["both"])
        >>> sim.examples().names[-2:]
        ('both', 'both')
    """
    source = state.examples(name)
    chosen = source.find_all(examples)
    place = max(chosen, default=0) + 1
    order = list(range(len(source)))
    state.put_examples(with_examples(source, [*order[:place], *chosen, *order[place:]]))


@command()
def delete_examples(state: State, name: str, examples: Chosen) -> None:
    """Delete some examples of a set.

    Args:
        name: The name of the set.
        examples: Their numbers or names, or a mask.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.delete_examples("xor", [False, False, True, True])
        >>> sim.examples().names
        ('neither', 'B only')
    """
    source = state.examples(name)
    kept = sorted(set(range(len(source))) - set(source.find_all(examples)))
    state.put_examples(with_examples(source, kept))


@command()
def insert_events(state: State, name: str, after: int, count: int = 1) -> None:
    """Add events that have default inputs and no targets to an example.

    Args:
        name: The name of the set.
        after: The event that they follow, numbered through the whole set.
        count: How many events to add.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.insert_events("xor", after=0, count=2)
        >>> len(sim.trace(example=0).events)
        3
    """
    require_memory("Adding them", 4 * at_least(1, "count", count) * EVENT.itemsize)
    _add_events(state, name, [after] * count, blank=True)


@command()
def duplicate_events(state: State, name: str, events: Numbered) -> None:
    """Repeat each of some events straight after itself.

    Args:
        name: The name of the set.
        events: Their numbers through the whole set, or a mask.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.duplicate_events("xor", [3])
        >>> len(sim.trace(example="both").events)
        2
    """
    _add_events(state, name, events, blank=False)


@command()
def delete_events(state: State, name: str, events: Numbered) -> None:
    """Delete some events. An example that loses all its events goes too.

    Args:
        name: The name of the set.
        events: Their numbers through the whole set, or a mask.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.delete_events("xor", [0])
        >>> len(sim.examples())
        3
    """
    source = state.examples(name)
    kept = np.delete(np.arange(len(source.events)), _events(source, events))
    state.put_examples(with_events(source, kept, example_of_each_event(source)[kept]))


# Cells


@command()
def edit_values(
    state: State, name: str, side: str, events: Numbered, units: Numbered, values: Any
) -> None:
    """Change the inputs or the targets of some events.

    Args:
        name: The name of the set.
        side: `inputs` or `targets`.
        events: Their numbers through the whole set, or a mask.
        units: Their numbers through all the input or output groups, or a mask.
        values: A row for each event, or one row or one value to fill them all with. "-" is no
            value, and None goes back to the default.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.edit_values("xor", "targets", events=[3], units=[0], values=1)  # It is now OR.
        >>> sim.outputs("output", field="target")[:, 0].tolist()
        [0.0, 1.0, 1.0, 1.0]
    """
    source, layout = state.examples(name), SideUnits.of(state.network, side)
    check_compatible(state.network, source)  # or rewriting a row would cut it short
    rows, columns = _events(source, events), _within(units, layout.size, "The network", "unit")
    cells = np.array(values, object)
    try:
        numbers = np.broadcast_to(_numbers(cells), (len(rows), len(columns)))
    except ValueError:
        raise SimulatorError(
            f"The values must be {len(rows)} rows of {len(columns)}, one row, or one value."
        ) from None
    if numbers.size:
        old = [layout.read(source, event) for event in rows.tolist()]
        table, given = map(np.array, zip(*old, strict=True))
        table[:, columns], given[:, columns] = numbers, np.not_equal(cells, np.array(None))
        state.put_examples(layout.written(source, rows.tolist(), table, given))


@command()
def name_examples(state: State, name: str, examples: Chosen, names: str | Sequence[str]) -> None:
    """Rename some examples.

    Args:
        name: The name of the set.
        examples: Their numbers or names, or a mask.
        names: A new name for each, or one for them all.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.name_examples("xor", [0, 3], ["00", "11"])
    """
    source = state.examples(name)
    state.put_examples(replace(source, names=_with_texts(source, source.names, examples, names)))


@command()
def tag_examples(
    state: State,
    name: str,
    tag: str,
    examples: Chosen,
    values: str | float | Sequence[str | float | bool],
) -> None:
    """Label examples with words or numbers, to split, choose or compare them by.

    Args:
        name: The name of the set.
        tag: The name of the tag, which may be new.
        examples: Their numbers or names, or a mask.
        values: A value for each, or one for them all.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.tag_examples("xor", "active", range(4), [0, 1, 1, 2])
        >>> sim.examples().tags["active"]
        ('0', '1', '1', '2')
    """
    source = state.examples(name)
    tagged = _with_texts(source, source.tags.get(tag, ("",) * len(source)), examples, values)
    state.put_examples(replace(source, tags={**source.tags, tag: tagged}))


@command()
def tag_from_names(
    state: State, name: str, tags: Sequence[str], separator: str | None = None
) -> None:
    """Tag each example with the parts of its name, such as those of `high_regular_cat`.

    Args:
        name: The name of the set.
        tags: A tag for each part, in order. An empty one passes its part over.
        separator: What lies between the parts. By default it is any space, underscore or
            punctuation.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.name_examples("xor", range(4), ["off_off", "off_on", "on_off", "on_on"])
        >>> sim.tag_from_names("xor", ["A", "B"])
        >>> sim.examples().tags["B"]
        ('off', 'on', 'off', 'on')
    """
    source, wanted = state.examples(name), [tags] if isinstance(tags, str) else list(tags)
    if len(parts := name_parts(source.names, separator)) < len(wanted):
        raise SimulatorError(
            f"No name in '{name}' has more than {count(len(parts), 'part')}, "
            f"so there cannot be {count(len(wanted), 'tag')}."
        )
    found = {tag: part for tag, part in zip(wanted, parts, strict=False) if tag}
    state.put_examples(replace(source, tags={**source.tags, **found}))


@command()
def edit_frequencies(state: State, name: str, examples: Chosen, values: Any) -> None:
    """Set the frequencies of some examples.

    Args:
        name: The name of the set.
        examples: Their numbers or names, or a mask.
        values: A frequency for each, or one for them all. None goes back to 1.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.edit_frequencies("xor", ["both"], 5)
        >>> sim.examples().frequencies.tolist()
        [1.0, 1.0, 1.0, 5.0]
    """
    source = state.examples(name)
    chosen, frequencies = source.find_all(examples), source.frequencies.copy()
    frequencies[chosen] = np.nan_to_num(_numbers(one_for_each(values, len(chosen))), nan=1)
    if (frequencies < 0).any():
        raise SimulatorError("A frequency cannot be negative.")
    state.put_examples(replace(source, frequencies=frequencies))


@command()
def edit_times(state: State, name: str, time: str, events: Numbered, values: Any) -> None:
    """Set how long some events last.

    Args:
        name: The name of the set.
        time: `max_time`, `min_time` or `grace_time`.
        events: Their numbers through the whole set, or a mask.
        values: A time in intervals for each, or one for them all. None goes back to the set's.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.edit_times("xor", "max_time", [0], 3)
        >>> sim.trace(example=0).ticks
        3
    """
    if time not in TIMES:
        raise unknown("time called", time, TIMES)
    source = state.examples(name)
    rows, table = _events(source, events), source.events.copy()
    table[time][rows] = [
        np.nan if value is None else PARAMETERS[time].checked(value)
        for value in one_for_each(values, len(rows))
    ]
    state.put_examples(replace(source, events=table))


def _add_events(state: State, name: str, after: Numbered, blank: bool) -> None:
    source = state.examples(name)
    places, belonging = _events(source, after), example_of_each_event(source)
    order = np.insert(np.arange(len(belonging)), places + 1, BLANK if blank else places)
    belonging = np.insert(belonging, places + 1, belonging[places])
    state.put_examples(with_events(source, order, np.sort(belonging)))


def _events(source: ExampleSet, events: Numbered) -> Integers:
    return _within(events, len(source.events), f"Set '{source.name}'", "event")


def _within(numbers: Numbered, size: int, owner: str, noun: str) -> Integers:
    for number in (listed := np.ravel(expand_mask(numbers, size, noun))).tolist():
        if not isinstance(number, int) or not 0 <= number < size:
            raise SimulatorError(f"{owner} has no {noun} {number}: it has {size}, counted from 0.")
    return listed.astype(np.int64)


def _numbers(cells: np.ndarray) -> np.ndarray:
    read = [read_number("" if cell is None else str(cell), ".") for cell in cells.flat]
    return np.reshape(read, cells.shape)


def _with_texts(
    source: ExampleSet, old: Sequence[str], examples: Chosen, new: object
) -> tuple[str, ...]:
    chosen = source.find_all(examples)
    changes = dict(zip(chosen, map(as_text, one_for_each(new, len(chosen))), strict=True))
    return tuple(changes.get(example, text) for example, text in enumerate(old))
