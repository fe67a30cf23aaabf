"""Tables that have a column for each unit and a row for each event, to and from example sets."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

import numpy as np

from simulator.datasets.destinations import DETAILS, TAG, Destinations
from simulator.model.array_examples import examples_from_arrays
from simulator.model.arrays import starts_of
from simulator.model.errors import SimulatorError, located
from simulator.model.example_order import example_of_each_event
from simulator.model.examples import TIMES, ExampleSet
from simulator.model.network import Network
from simulator.model.sheets import Sheet
from simulator.model.words import count, plain

NO_VALUE = "NA"
WORD = re.compile(r"[^\W\d_]+")


def examples_from_sheet(
    name: str, sheet: Sheet, network: Network, columns: Mapping[str, str]
) -> ExampleSet:
    """Make a set from a table. Consecutive rows with the same `example` are its events."""
    destinations = Destinations(network)
    if not destinations.sides[0].size:
        raise SimulatorError("The network needs an input group before it can take a table.")
    mapping = destinations.guess(sheet, columns)
    with located(sheet.source):
        headings = destinations.checked(mapping)
        _refuse_shifts(sheet, destinations, mapping, columns)
    sheet = sheet.with_text(h for h, place in mapping.items() if place in ("example", "name", TAG))

    def numbers(place: str) -> np.ndarray:
        return sheet.numbers(headings[place]) if place in headings else np.full(len(sheet), np.nan)

    def amounts(detail: str) -> np.ndarray:
        values = numbers(detail)
        for row in np.flatnonzero(values < 0).tolist():
            raise SimulatorError(f"{sheet.place(row, headings[detail])}: it cannot be negative.")
        return values

    table = np.empty((len(destinations.units), len(sheet)), np.float32)
    for unit, place in enumerate(destinations.units):
        table[unit] = numbers(place)
    inputs, targets = np.hsplit(table.T, [destinations.sides[0].size])
    examples = examples_from_arrays(name, inputs, targets if targets.size else None)
    for time in TIMES:
        examples.events[time] = amounts(time)
    keys = sheet.columns[headings["example"]] if "example" in headings else sheet.rows
    starts = starts_of([len(list(rows)) for _, rows in groupby(keys)])
    firsts = sheet.only(starts[:-1]).columns
    return replace(
        examples,
        names=tuple(firsts[headings["name"]]) if "name" in headings else ("",) * (len(starts) - 1),
        tags={
            h.removeprefix(f"{TAG}:"): tuple(firsts[h]) for h, to in mapping.items() if to == TAG
        },
        frequencies=np.nan_to_num(amounts("frequency"), nan=1)[starts[:-1]].astype(np.float32),
        event_starts=starts,
        source=sheet.source,
        notes=(*sheet.notes, *_notes_on_guesses(sheet, destinations, mapping, columns)),
    )


def known_headings(network: Network, given: Mapping[str, str]) -> list[str]:
    """List the headings that, if found in a table's first row, show that row to be a header."""
    destinations = Destinations(network)
    names = (name for name in destinations.unit_names.values() if not name.isdecimal())
    return [*given] or [*DETAILS, *destinations.units, *names]


def names_for_units(
    sheet: Sheet, network: Network, given: Mapping[str, str]
) -> dict[str, list[str]]:
    """Take unit names from the headings, for each group that has none yet."""
    destinations = Destinations(network)
    own, mapping = (
        destinations.stated(sheet, {}),
        destinations.addressed(destinations.guess(sheet, given)),
    )
    headings = {
        unit: heading
        for heading, unit in mapping.items()
        if not own[heading] and not re.fullmatch(r"(column )?[\d\W]*", heading)
    }
    return {
        group.name: [headings[unit] for unit in destinations.groups[group.name]]
        for side in destinations.sides
        for group in side.groups
        if not group.unit_names and headings.keys() >= set(destinations.groups[group.name])
    }


def _refuse_shifts(
    sheet: Sheet, destinations: Destinations, mapping: Mapping[str, str], given: Mapping[str, str]
) -> None:
    """Refuse to fill units in order where that would likely put a column in the wrong place."""
    stated, addressed = destinations.stated(sheet, given), destinations.addressed(mapping)
    chosen = set(map(sheet.heading, given))
    in_order = [h for h, place in addressed.items() if not stated[h] and place not in (TAG, "name")]
    advice = "Rename it, or say where it goes (in Python or model.toml, with `columns`)."
    goes_by_names = any(
        plain(heading) == plain(destinations.unit_names.get(place, "")) != ""
        and heading not in chosen
        for heading, place in stated.items()
    )
    for heading in in_order if goes_by_names and sheet.options.header else ():
        if unit := destinations.unit_names.get(addressed[heading]):
            raise SimulatorError(
                f"Column '{heading}' names no unit, and no column names '{unit}'. {advice}"
            )
    units = {name.casefold(): unit for unit, name in destinations.unit_names.items() if name[1:]}
    for heading in in_order if sheet.options.header else ():  # such as `Mass (kg)` for `mass`
        named = {units[word]: word for word in WORD.findall(heading.casefold()) if word in units}
        if named and addressed[heading] not in named:
            raise SimulatorError(
                f"Column '{heading}' would go by its position to {addressed[heading]}, not to "
                f"the unit called '{next(iter(named.values()))}'. {advice}"
            )
    if not in_order or set(destinations.units) <= set(addressed.values()):
        return
    headings = [*sheet.columns]
    after = set(headings[headings.index(in_order[-1]) :])
    for heading, place in addressed.items():
        is_text_last = heading in after and not stated[heading] and place in (TAG, "name")
        if heading not in chosen and (place == "frequency" or is_text_last):
            raise SimulatorError(
                f"Column '{heading}' would be read as a {place}, not as a unit's numbers, and "
                f"leave some outputs without targets. {advice}"
            )


def _notes_on_guesses(
    sheet: Sheet, destinations: Destinations, mapping: Mapping[str, str], given: Mapping[str, str]
) -> Iterator[str]:
    """Yield a note for each guess about a column that may be wrong."""
    stated, addressed = destinations.stated(sheet, given), destinations.addressed(mapping)
    lacks_targets = not set(destinations.units) <= set(addressed.values())
    by_position = []
    for heading, place in addressed.items():
        column, is_guess = f"{sheet.source}: column '{heading}'", not stated[heading]
        if is_guess and place in destinations.unit_names and not heading.startswith("column "):
            unit = f"{place.rpartition(':')[0]}:{destinations.unit_names[place]}"
            by_position.append(f"{column} names no unit, so by its position it goes to '{unit}'.")
        elif lacks_targets and is_guess and place in (TAG, "name"):
            yield f"{column} is read as a {place}, not as a unit, and some outputs have no targets."
        elif is_guess and place == TAG and sheet.holds_numbers(heading):
            yield f"{column} names no unit, so it is kept as a tag."
    if by_position:
        first, *others = by_position
        yield f"{first} Likewise {count(len(others), 'more column')}." if others else first


def table_rows(examples: ExampleSet, network: Network) -> Iterator[list[object]]:
    """Yield a header and a row for each event, in the form that `examples_from_sheet` reads."""
    destinations = Destinations(network)
    yield [*DETAILS, *(f"{TAG}:{tag}" for tag in examples.tags), *destinations.units]
    for event, example in enumerate(example_of_each_event(examples).tolist()):
        own = [(examples.events[time][event], examples.settings.get(time)) for time in TIMES]
        values = np.concatenate([side.read(examples, event)[0] for side in destinations.sides])
        yield [
            example,
            examples.names[example],
            examples.frequencies[example],
            *(shared if np.isnan(time) else time for time, shared in own),
            *(tagged[example] for tagged in examples.tags.values()),
            *(NO_VALUE if math.isnan(value) else value for value in values),
        ]
