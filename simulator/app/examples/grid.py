"""An example set as rows and columns of text. Only the rows that are looked at are computed."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from simulator.model.errors import located
from simulator.model.event_values import SideUnits
from simulator.model.example_order import example_of_each_event
from simulator.model.examples import SIDES, TIMES, ExampleSet
from simulator.model.network import Network
from simulator.model.numerals import read_number
from simulator.simulation.calls import Call
from simulator.simulation.simulation import Simulation

NO_VALUE = "–"
CACHED_ROWS = 256


class Heading(NamedTuple):
    """What one column of the table of examples holds, and its title."""

    field: str  # `name`, `inputs`, `targets`, `frequency`, a time, or `tag`
    title: str
    band: str = ""  # the title above a run of columns
    place: int = 0  # among the inputs or targets
    group: str = ""
    unit: int = 0  # in its group


class Cell(NamedTuple):
    """The contents of one cell of the table of examples."""

    text: str = ""
    value: float | None = None  # of a unit
    inherited: bool = False


class ExampleGrid:
    """An example set as a table, with a row for each event and a column for each unit or field."""

    def __init__(self, examples: ExampleSet, network: Network) -> None:
        self.examples = examples
        self.owners = example_of_each_event(examples)
        self._sides = {side: SideUnits.of(network, side) for side in SIDES}
        self._read = lru_cache(CACHED_ROWS)(lambda side, row: self._sides[side].read(examples, row))
        self.headings = [
            Heading("name", "Name"),
            *self._unit_headings(),
            Heading("frequency", "Frequency"),
            *(Heading(time, time.removesuffix("_time").capitalize(), "Time") for time in TIMES),
            *(Heading("tag", tag, "Tags") for tag in examples.tags),
        ]

    def __len__(self) -> int:
        return len(self.owners)

    def event_number(self, row: int) -> int:
        """Return the number of a row's event within its example."""
        return row - int(self.examples.event_starts[self.owners[row]])

    def examples_in(self, rows: Sequence[int]) -> list[int]:
        """Return the example of each row. Each row past the end is an example yet to be added."""
        beyond = len(self.examples) - len(self)
        return [int(self.owners[row]) if row < len(self) else row + beyond for row in rows]

    def columns_of(self, group: str, unit: int | None) -> list[int]:
        """Return the columns of a unit, which may have one for its input and one for its target."""
        headings = enumerate(self.headings)
        return [column for column, each in headings if each.unit == unit and each.group == group]

    def cell(self, row: int, column: int) -> Cell:
        """Return the contents of a cell, which are empty past the last row."""
        if row >= len(self):
            return Cell()
        heading, examples, example = self.headings[column], self.examples, self.owners[row]
        if heading.field in SIDES:
            values, given = self._read(heading.field, row)
            value = values[heading.place]
            return Cell(_text(value), float(value), not given[heading.place])
        if heading.field in TIMES:
            if not math.isnan(own := examples.events[heading.field][row]):
                return Cell(_text(own))
            return Cell(_text(examples.setting(heading.field)), inherited=True)
        if self.event_number(row):
            return Cell()
        if heading.field == "frequency":
            frequency = examples.frequencies[example]
            return Cell(_text(frequency), inherited=bool(frequency == 1))
        texts = examples.names if heading.field == "name" else examples.tags[heading.title]
        return Cell(texts[example])

    def edits(
        self,
        rows: Sequence[int],
        columns: Sequence[int],
        texts: Sequence[Sequence[str]],
        decimal: str | None,
    ) -> Iterator[Call]:
        """Yield the calls that write `texts` to a block of cells.

        If `texts` is a single row or cell, it is repeated to fill the block.
        """
        name, table = self.examples.name, np.array(texts, object)
        if rows[-1] >= len(self):
            yield Call(Simulation.pad_examples, name, rows[-1] + 1)

        def kind(place: int) -> object:
            field = self.headings[columns[place]].field
            return field if field in SIDES else place

        for _, run in groupby(range(len(columns)), kind):
            places = list(run)
            headings = [self.headings[columns[place]] for place in places]
            yield self._edit(rows, headings, table[:, places] if table.size > 1 else table, decimal)

    def _edit(
        self, rows: Sequence[int], headings: list[Heading], texts: np.ndarray, decimal: str | None
    ) -> Call:
        name, field = self.examples.name, headings[0].field
        if field not in ("name", "tag"):
            texts = texts.copy()
            for (row, column), text in np.ndenumerate(texts):
                with located(self._place(rows[row], headings[column])):
                    texts[row, column] = _value(text, decimal, field)
        if field in SIDES:
            units = [heading.place for heading in headings]
            values = texts.item() if texts.size == 1 else texts.tolist()
            return Call(Simulation.edit_values, name, field, list(rows), units, values)
        each = np.broadcast_to(texts[:, 0], len(rows)).tolist()
        if field in TIMES:
            return Call(Simulation.edit_times, name, field, list(rows), each)
        firsts = dict(zip(self.examples_in(rows)[::-1], each[::-1], strict=True))
        examples, values = list(firsts)[::-1], list(firsts.values())[::-1]
        if field == "tag":
            return Call(Simulation.tag_examples, name, headings[0].title, examples, values)
        if field == "name":
            return Call(Simulation.name_examples, name, examples, values)
        return Call(Simulation.edit_frequencies, name, examples, values)

    def _place(self, row: int, heading: Heading) -> str:
        column = f"{heading.group}:{heading.unit}" if heading.group else heading.field
        return f"Example {self.examples_in([row])[0]}, {column}"

    def _unit_headings(self) -> Iterator[Heading]:
        for side, units in self._sides.items():
            for group in units.groups:
                if side == "targets" and "kohonen" in group.stages:  # a map is given none
                    continue
                band = f"{side.capitalize()} · {group.name}"
                band = side.capitalize() if group.name in ("input", "output") else band
                for unit, index in enumerate(units.places[group.name]):
                    title = group.unit_names[unit] if group.unit_names else str(unit)
                    yield Heading(side, title, band, index, group.name, unit)


def _text(value: float | None) -> str:
    """Write a number with the fewest digits that read back the same."""
    return NO_VALUE if value is None or math.isnan(value) else str(value).removesuffix(".0")


def _value(text: str, decimal: str | None, field: str) -> float | str | None:
    """Convert typed text to a command's argument. An empty cell goes back to its default."""
    if not text or (text == "inf" and field in TIMES):
        return text or None
    if math.isnan(value := read_number(text, decimal)):
        return "-" if field in SIDES else None
    return int(value) if value.is_integer() else value
