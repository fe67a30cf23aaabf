"""Tables that have a column for each unit and a row for each event, to and from example sets."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

import numpy as np

from simulator.datasets.destinations import DETAILS, TAG, Destinations
from simulator.model.arranging import owners
from simulator.model.arrays import starts_of
from simulator.model.errors import SimulatorError, located
from simulator.model.examples import TIMES, ExampleSet
from simulator.model.network import Network
from simulator.model.sheets import Sheet
from simulator.model.tables import examples_from_arrays
from simulator.model.words import count

NO_VALUE = "NA"


def examples_from_sheet(
    name: str, sheet: Sheet, network: Network, columns: Mapping[str, str]
) -> ExampleSet:
    """Rows that follow one another with the same `example` are the events of one example."""
    places = Destinations(network)
    if not places.sides[0].size:
        raise SimulatorError("The network needs an input group before it can take a table.")
    mapping = places.guess(sheet, columns)
    with located(sheet.source):
        headings = places.checked(mapping)

    def numbers(place: str) -> np.ndarray:
        return sheet.numbers(headings[place]) if place in headings else np.full(len(sheet), np.nan)

    def amounts(detail: str) -> np.ndarray:
        values = numbers(detail)
        for row in np.flatnonzero(values < 0).tolist():
            raise SimulatorError(f"{sheet.place(row, headings[detail])}: it cannot be negative.")
        return values

    table = np.column_stack(list(map(numbers, places.units)))
    inputs, targets = np.hsplit(table, [places.sides[0].size])
    examples = examples_from_arrays(name, inputs, targets if targets.size else None)
    for time in TIMES:
        examples.events[time] = amounts(time)
    keys = sheet.columns[headings["example"]] if "example" in headings else sheet.rows
    starts = starts_of([len(list(rows)) for _, rows in groupby(keys)])
    firsts = sheet.only(starts[:-1].tolist()).columns
    return replace(
        examples,
        names=firsts[headings["name"]] if "name" in headings else ("",) * (len(starts) - 1),
        tags={h.removeprefix(f"{TAG}:"): firsts[h] for h, to in mapping.items() if to == TAG},
        frequencies=np.nan_to_num(amounts("frequency"), nan=1)[starts[:-1]].astype(np.float32),
        event_starts=starts,
        source=sheet.source,
        notes=(*sheet.notes, *_doubts(sheet, places, mapping, columns)),
    )


def names_for_units(
    sheet: Sheet, network: Network, given: Mapping[str, str]
) -> dict[str, list[str]]:
    """The headings of each group that has no names yet, so that the next table goes by them."""
    places = Destinations(network)
    own, mapping = places.stated(sheet, {}), places.addressed(places.guess(sheet, given))
    headings = {
        unit: heading
        for heading, unit in mapping.items()
        if not own[heading] and not re.fullmatch(r"(column )?[\d\W]*", heading)
    }
    return {
        group.name: [headings[unit] for unit in places.groups[group.name]]
        for side in places.sides
        for group in side.groups
        if not group.unit_names and headings.keys() >= set(places.groups[group.name])
    }


def _doubts(
    sheet: Sheet, places: Destinations, mapping: Mapping[str, str], given: Mapping[str, str]
) -> Iterator[str]:
    """What was guessed about columns, where the guess may be wrong."""
    stated, addressed = places.stated(sheet, given), places.addressed(mapping)
    lacks_targets = not set(places.units) <= set(addressed.values())
    chosen, strangers = set(map(sheet.heading, given)), []
    for heading, place in addressed.items():
        column, is_guess = f"{sheet.source}: column '{heading}'", not stated[heading]
        if is_guess and place in places.unit_names and not heading.startswith("column "):
            unit = f"{place.rpartition(':')[0]}:{places.unit_names[place]}"
            strangers.append(f"{column} names no unit, so by its position it goes to '{unit}'.")
        elif lacks_targets and (
            place in (TAG, "name") if is_guess else place == "frequency" and heading not in chosen
        ):
            yield f"{column} is read as a {place}, not as a unit, and some outputs have no targets."
        elif is_guess and place == TAG and sheet.holds_numbers(heading):
            yield f"{column} names no unit, so it is kept as a tag."
    if strangers:
        others = len(strangers) - 1
        yield strangers[0] + f" Likewise {count(others, 'more column')}." * bool(others)


def table_rows(examples: ExampleSet, network: Network) -> Iterator[list[object]]:
    """A header and then each event, in the form that `examples_from_sheet` reads by itself."""
    places = Destinations(network)
    yield [*DETAILS, *(f"{TAG}:{tag}" for tag in examples.tags), *places.units]
    for event, example in enumerate(owners(examples).tolist()):
        own = [(examples.events[time][event], examples.settings.get(time)) for time in TIMES]
        values = np.concatenate([side.read(examples, event)[0] for side in places.sides])
        yield [
            example,
            examples.names[example],
            examples.frequencies[example],
            *(shared if np.isnan(time) else time for time, shared in own),
            *(tagged[example] for tagged in examples.tags.values()),
            *(NO_VALUE if np.isnan(value) else value for value in values),
        ]
