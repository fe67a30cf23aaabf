"""Tables that have a column for each unit and a row for each event, to and from example sets."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, groupby

import numpy as np

from simulator.model.arranging import owners
from simulator.model.arrays import starts_of
from simulator.model.errors import SimulatorError, located, unknown
from simulator.model.event_values import Units
from simulator.model.example_edits import SIDES
from simulator.model.examples import TIMES, ExampleSet
from simulator.model.network import Network
from simulator.model.sheets import Sheet
from simulator.model.tables import examples_from_arrays
from simulator.model.words import count, plain

DETAILS = ("example", "name", "frequency", *TIMES)
TAG, SKIP = "tag", "skip"
NO_VALUE = "NA"


class Destinations:
    """Where a column can go: a group (`input`), one unit (`input:3`), a detail, a tag or nowhere.

    The targets of a group that also takes inputs are `target GROUP`.
    """

    def __init__(self, network: Network) -> None:
        self.sides = [Units.of(network, side) for side in SIDES]
        self.groups: dict[str, list[str]] = {}  # the address of each unit, inputs first
        self.unit_names: dict[str, str] = {}  # by address
        for group in chain.from_iterable(side.groups for side in self.sides):
            name = "target " * (group.name in self.groups) + group.name
            self.groups[name] = [f"{name}:{unit}" for unit in range(group.size)]
            self.unit_names |= zip(self.groups[name], group.unit_names, strict=False)
        self.units = list(chain.from_iterable(self.groups.values()))

    @property
    def choices(self) -> list[str]:
        return [*self.groups, *DETAILS, TAG, SKIP]

    def guess(self, sheet: Sheet, given: Mapping[str, str]) -> dict[str, str]:
        """Each column's destination: as given, or by its heading, or else the next free unit."""
        repeats = Counter(map(plain, self.unit_names.values()))
        known = {plain(detail): detail for detail in DETAILS}
        for unit, name in self.unit_names.items():
            known[plain(unit.rpartition(":")[0] + name)] = unit
            if repeats[plain(name)] == 1:
                known[plain(name)] = unit
        addresses = set(self.units)
        known |= {plain(unit): unit for unit in self.units}
        known.pop("", None)  # as for units called + and −
        found = {h: h if h in addresses else known.get(plain(h), "") for h in sheet.columns}
        found |= {heading: TAG for heading in sheet.columns if heading.startswith(f"{TAG}:")}
        found |= {sheet.heading(name): place for name, place in given.items()}
        taken = set(self.addressed(found).values())
        free = (unit.rpartition(":")[0] for unit in self.units if unit not in taken)
        for heading in [heading for heading, place in found.items() if not place]:
            if sheet.holds_numbers(heading) and not sheet.holds_ids(heading):
                # Any too many go to the last group, to be refused.
                found[heading] = next(free, [SKIP, *self.groups][-1])
            else:
                found[heading] = TAG if "name" in found.values() else "name"
        return found

    def checked(self, mapping: Mapping[str, str]) -> dict[str, str]:
        """The heading for each unit and detail. Only targets may be left out, a group at a time."""
        allowed = {*self.choices, *self.units}
        for place in set(mapping.values()) - allowed:
            raise unknown("place for a column called", place, self.choices)
        for index, (name, units) in enumerate(self.groups.items()):
            own = {name, *units}
            columns = sum(place in own for place in mapping.values())
            if columns != len(units) and (columns or index < len(self.sides[0].groups)):
                raise SimulatorError(
                    f"It has {count(columns, 'column')} for group '{name}', "
                    f"which has {count(len(units), 'unit')}."
                )
        headings: dict[str, str] = {}
        for heading, place in self.addressed(mapping).items():
            if place not in (TAG, SKIP) and headings.setdefault(place, heading) != heading:
                raise SimulatorError(f"'{headings[place]}' and '{heading}' both go to {place}.")
        return headings

    def addressed(self, mapping: Mapping[str, str]) -> dict[str, str]:
        """The mapping with each group replaced by its next free unit."""
        taken = set(mapping.values())
        free = {name: iter([u for u in own if u not in taken]) for name, own in self.groups.items()}
        return {h: next(free[to], to) if to in free else to for h, to in mapping.items()}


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


def _doubts(
    sheet: Sheet, places: Destinations, mapping: Mapping[str, str], given: Mapping[str, str]
) -> Iterator[str]:
    """While some targets are lacking, a column that went to no unit may be a slip."""
    if set(places.units) <= set(places.addressed(mapping).values()):
        return
    chosen = set(map(sheet.heading, given))
    for heading, place in mapping.items():
        is_stated = heading in chosen or heading.startswith(f"{TAG}:") or plain(heading) == place
        if place in (TAG, "name") and not is_stated:
            yield (
                f"{sheet.source}: column '{heading}' is read as a {place}, not as numbers, "
                "and some outputs have no targets."
            )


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
