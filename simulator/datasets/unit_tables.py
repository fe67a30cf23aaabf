"""Tables that have a column for each unit and a row for each event, to and from example sets."""

import re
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
ANSWERS = ("target", "label", "output", "out")  # headings that mean the only output group
MOST_LISTED = 6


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
        found = self.stated(sheet, given)
        taken = set(self.addressed(found).values())
        free = (unit.rpartition(":")[0] for unit in self.units if unit not in taken)
        has_room = not taken.issuperset(self.units)
        for heading in [heading for heading, place in found.items() if not place]:
            if not sheet.holds_numbers(heading) or sheet.holds_ids(heading):
                found[heading] = TAG if "name" in found.values() else "name"
            else:  # Any too many go to the last group, to be refused: which is the odd one?
                found[heading] = next(free, [*self.groups][-1]) if has_room else TAG
        return found

    def stated(self, sheet: Sheet, given: Mapping[str, str]) -> dict[str, str]:
        """Each column's destination, as given or by its heading, or else ""."""
        repeats = Counter(map(plain, self.unit_names.values()))
        known = {plain(detail): detail for detail in DETAILS}
        for unit, name in self.unit_names.items():
            known[plain(unit.rpartition(":")[0] + name)] = unit
            if repeats[plain(name)] == 1:
                known[plain(name)] = unit
        known.pop("", None)  # as for units called + and −
        addresses = {_tight(unit): unit for unit in self.units} | {u: u for u in self.units}
        found = {
            h: addresses.get(h) or addresses.get(_tight(h)) or known.get(plain(h), "")
            for h in sheet.columns
        }
        found |= {heading: TAG for heading in sheet.columns if heading.startswith(f"{TAG}:")}
        found |= {sheet.heading(name): place for name, place in given.items()}
        rest = (heading for heading, place in found.items() if not place)
        return found | self._by_group(list(filter(sheet.holds_numbers, rest)))

    def _by_group(self, headings: list[str]) -> dict[str, str]:
        """`input1`, `input2` and so on fill their group, whether they count from 0 or from 1."""
        found: dict[str, str] = {}
        outputs = list(self.groups)[len(self.sides[0].groups) :]
        for group, units in self.groups.items():
            stems = "|".join([plain(group), *ANSWERS * (outputs == [group])])
            numbers = {h: re.fullmatch(rf"(?:{stems})(\d{{0,9}})", plain(h)) for h in headings}
            own = sorted((int(match[1] or 0), h) for h, match in numbers.items() if match)
            if len(own) == len(units) == len(dict(own)):
                found |= {heading: unit for (_, heading), unit in zip(own, units, strict=True)}
        return found

    def checked(self, mapping: Mapping[str, str]) -> dict[str, str]:
        """The heading for each unit and detail. Only targets may be left out, a group at a time."""
        allowed = {*self.choices, *self.units}
        for place in set(mapping.values()) - allowed:
            raise unknown("place for a column called", place, self.choices)
        for index, (name, units) in enumerate(self.groups.items()):
            own = {name, *units}
            columns = [heading for heading, place in mapping.items() if place in own]
            if len(columns) != len(units) and (columns or index < len(self.sides[0].groups)):
                raise SimulatorError(
                    f"It has {count(len(columns), 'column')} for group '{name}', "
                    f"which has {count(len(units), 'unit')}{_listed(columns)}."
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


def _tight(address: str) -> str:
    return address.casefold().replace(" ", "")


def _listed(headings: list[str]) -> str:
    quoted = [f"'{heading}'" for heading in headings]
    if len(quoted) > MOST_LISTED:
        quoted[MOST_LISTED - 2 : -1] = ["…"]
    return f": {', '.join(quoted)}" * bool(quoted)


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
