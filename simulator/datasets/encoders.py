"""Encoding the rows of a table as the values of input and target units."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from simulator.model.array_examples import examples_with_blank_inputs
from simulator.model.arrays import Floats, Integers
from simulator.model.encoding import Column, Encoding, Use
from simulator.model.errors import SimulatorError
from simulator.model.examples import ExampleSet
from simulator.model.number_cells import LARGEST_EXACT, cells_at
from simulator.model.numerals import is_missing, non_numbers, possible_numbers
from simulator.model.read_ahead import read_ahead
from simulator.model.sheets import Sheet

FAR_OUT = 10  # standard deviations
MAX_NOTES = 8
UNITS_AT_ONCE = 64  # as writing one unit of every example would miss the cache each time


def category_keys(cells: Sequence[str]) -> list[str]:
    """Normalise cells so that `Red` and `red`, or `1` and `1,0`, are the same category."""
    distinct = set(cells)
    words = non_numbers(distinct)
    keys = {word: _word_key(word) for word in words}
    keys |= {cell: _number_key(cell) for cell in distinct - words}
    keys |= dict.fromkeys("–−", "-")
    return [*map(keys.__getitem__, cells)]


def _number_key(cell: str) -> str:
    values = set(possible_numbers(cell).values())
    if len(values) == 1 and abs(value := values.pop()) < LARGEST_EXACT:
        return f"{value:.15g}"
    return _word_key(cell)


def _word_key(cell: str) -> str:
    return normalize("NFKC", cell).casefold().removesuffix(".") or cell


def encode(
    encoding: Encoding, sheet: Sheet, parts: Mapping[str, Integers]
) -> tuple[list[ExampleSet], list[str]]:
    """Encode a table's rows as example sets, and return the sets with notes on unusual cells.

    `parts` gives the name of each set and the numbers of its rows.
    """
    textual = (c for c in encoding.columns if c.categories or c.use in (Use.NAME, Use.IGNORED))
    sheet = sheet.with_text(filter(None, (sheet.find(column.name) for column in textual)))
    notes, target_notes = list[str](), list[str]()
    targets = np.concatenate([*_blocks(encoding.used_as(Use.TARGET), sheet, target_notes)])
    sets, inputs, width = [], [], len(encoding.units(Use.INPUT))
    for name, rows in parts.items():
        names, tags = _names_and_tags(encoding, sheet, rows)
        size, own_targets = (len(rows), width), targets.T[rows]
        examples, blank = examples_with_blank_inputs(name, size, own_targets, names)
        sets.append(replace(examples, tags=tags, source=sheet.source))
        inputs.append(blank)
    start = 0
    for block in read_ahead(_blocks(encoding.used_as(Use.INPUT), sheet, notes)):
        units = slice(start, start := start + len(block))
        for blank, rows in zip(inputs, parts.values(), strict=True):
            blank[:, units] = block.take(rows, axis=1).T
    if len(notes := notes + target_notes) > MAX_NOTES:
        notes[MAX_NOTES - 1 :] = [f"There are {len(notes) - MAX_NOTES + 1:,} more such notes."]
    return sets, notes


def _names_and_tags(
    encoding: Encoding, sheet: Sheet, rows: Integers
) -> tuple[tuple[str, ...], dict[str, tuple[str, ...]]]:
    """Return the names of the examples in some rows, and the columns left out as their tags."""
    tags = {
        column.name: tuple(cells_at(sheet.columns[heading], rows))
        for column in (*encoding.used_as(Use.NAME), *encoding.used_as(Use.IGNORED))
        if (heading := sheet.find(column.name))
    }
    names = [tags.pop(column.name) for column in encoding.used_as(Use.NAME) if column.name in tags]
    return names[-1] if names else tuple(f"row {sheet.rows[row]}" for row in rows.tolist()), tags


def _blocks(columns: Sequence[Column], sheet: Sheet, notes: list[str]) -> Iterator[Floats]:
    """Encode columns a few at a time, as blocks of units x rows."""
    waiting: list[Floats] = []
    for column in columns:
        waiting.append(_values(column, sheet, notes))
        if sum(map(len, waiting)) >= UNITS_AT_ONCE or column is columns[-1]:
            yield np.concatenate(waiting)
            waiting = []


def _values(column: Column, sheet: Sheet, notes: list[str]) -> Floats:
    """Encode one column, as units x rows."""
    is_target = column.use is Use.TARGET
    if is_target and sheet.find(column.name) is None:
        notes.append(f"{sheet.source} has no column '{column.name}' to score predictions against.")
        return np.full((len(column.units), len(sheet)), np.nan, np.float32)
    heading = sheet.heading(column.name)
    if column.categories:
        values = _one_hot(column, sheet.columns[heading])
        lacking, fate = ~values.any(axis=0), "all its units are 0"
        if is_target:
            values[:, lacking] = np.nan
    else:
        scaled = _scaled(column, sheet, heading)
        lacking, fate = np.isnan(scaled), "the training mean stands in"
        notes += _far_out(column, sheet, heading, abs(scaled))
        scaled[lacking] = np.nan if is_target else 0
        values = np.array([scaled, lacking], np.float32) if column.flags_missing else scaled[None]
    fate = "it is not scored" if is_target else fate
    cells, rows = sheet.columns[heading], np.flatnonzero(lacking).tolist()
    # Only a category can be new.
    unseen = [row for row in rows if not is_missing(cells[row])] if column.categories else []
    missing = sorted({*rows} - {*unseen})
    if missing:
        notes.append(sheet.note(missing, heading, f"the cell is missing, so {fate}"))
    if unseen:
        cause = f"'{cells[unseen[0]]}' was not in the training rows, so {fate}"
        notes.append(sheet.note(unseen, heading, cause))
    return values


def _scaled(column: Column, sheet: Sheet, heading: str) -> Floats:
    """Return a column of numbers as standard deviations from the training mean."""
    values = sheet.numbers(heading)
    values -= column.mean
    values /= column.spread
    with np.errstate(over="ignore"):
        scaled = values.astype(np.float32)
    for row in np.flatnonzero(np.isinf(scaled)).tolist():
        cell = sheet.columns[heading][row]
        raise SimulatorError(f"{sheet.place(row, heading)}: '{cell}' is too large.")
    return scaled


def _far_out(column: Column, sheet: Sheet, heading: str, distances: Floats) -> list[str]:
    """Warn if most of a column is far from the training rows, as when millimetres follow metres."""
    far = np.flatnonzero(distances > FAR_OUT).tolist()
    if not far or 2 * len(far) <= np.isfinite(distances).sum():
        return []
    remark = (
        f"'{sheet.columns[heading][far[0]]}' is {distances[far[0]]:,.0f} s.d. from the training "
        f"mean of {column.mean:.4g}, so check that it is in the same units"
    )
    return [sheet.note(far, heading, remark)]


def _one_hot(column: Column, cells: Sequence[str]) -> Floats:
    keys, size = category_keys([*column.categories, *cells]), len(column.categories)
    units = {key: unit for unit, key in enumerate(keys[:size])}
    chosen = np.array([units.get(key, -1) for key in keys[size:]])
    return np.asarray(chosen == np.arange(size)[:, None], np.float32)
