"""Deciding how each column of a table becomes units, and which rows to learn from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from simulator.datasets import splits
from simulator.datasets.contents import Content, guess, plain_content
from simulator.datasets.encoders import category_keys
from simulator.model.encoding import Column, Encoding, Use
from simulator.model.errors import SimulatorError, unknown
from simulator.model.memory import require_memory
from simulator.model.numerals import is_missing
from simulator.model.sheets import Sheet
from simulator.model.words import count

FEWEST_TO_SPLIT = 40  # rows
HELD_OUT = 0.15  # for validation, and as much again for the test
USUAL_CLASS = 5  # rows
BYTES_PER_VALUE = 24  # while the rows are being encoded


@dataclass(frozen=True, eq=False)
class Survey:
    sheet: Sheet  # only the rows that have a target
    encoding: Encoding
    split: splits.Split
    notes: tuple[str, ...]


def survey(sheet: Sheet, targets: Sequence[str], read_as: Mapping[str, str], seed: int) -> Survey:
    """`read_as` gives the `Content` of any column for which the guess would be wrong."""
    targets = list(dict.fromkeys(map(sheet.heading, targets)))
    if not targets:
        raise SimulatorError("Choose at least one column to predict.")
    for content in set(read_as.values()) - set(Content):
        raise unknown("way to read a column called", content, Content)
    sheet, notes = _rows_with_targets(sheet, targets)
    chosen = {sheet.heading(name): (Content(content), "") for name, content in read_as.items()}
    guesses = {
        heading: chosen.get(heading) or guess(sheet, heading, heading in targets)
        for heading in sheet.columns
    }
    others = [heading for heading in guesses if heading not in targets]
    if not any(guesses[heading][0] in (Content.NUMBER, Content.CATEGORY) for heading in others):
        # With nothing else to go by, what looked like an ID is the input.
        named = (h for h in others if guesses[h][0] is Content.NAME and h not in chosen)
        guesses |= {heading: (plain_content(sheet, heading), "") for heading in named}

    categorical = [heading for heading in targets if guesses[heading][0] is Content.CATEGORY]
    notes += [note for heading in categorical for note in _lone_classes(sheet, heading)]
    split = _split(sheet, categorical, seed)
    training, columns = sheet.only(split.training.tolist()), list[Column]()
    for heading, (content, reason) in guesses.items():
        if content is Content.NAME and any(column.use is Use.NAME for column in columns):
            content = Content.IGNORED
        rows = sheet if heading in categorical else training
        columns.append(_fitted(rows, heading, content, reason, heading in targets))
    encoding = Encoding(tuple(columns))
    if not encoding.used_as(Use.INPUT):
        raise SimulatorError(f"{sheet.source} has no column left to predict from.")
    width = len(encoding.units(Use.INPUT)) + len(encoding.units(Use.TARGET))
    require_memory(f"Encoding {sheet.source}", len(sheet) * width * BYTES_PER_VALUE)
    return Survey(sheet, encoding, split, (*sheet.notes, *notes))


def _rows_with_targets(sheet: Sheet, targets: Sequence[str]) -> tuple[Sheet, list[str]]:
    keys = [category_keys(sheet.columns[target]) for target in targets]
    blank = np.array([not any(row) for row in zip(*keys, strict=True)])
    if blank.all():
        raise SimulatorError(f"{sheet.source}: column '{targets[0]}' is empty.")
    if not blank.any():
        return sheet, []
    first = sheet.rows[int(blank.argmax())]
    note = f"Left out {count(int(blank.sum()), 'row')} with no target, starting at row {first}."
    return sheet.only(np.flatnonzero(~blank).tolist()), [note]


def _lone_classes(sheet: Sheet, heading: str) -> list[str]:
    """Among classes that are otherwise common, one with a single row is likely a slip."""
    keys = category_keys(sheet.columns[heading])
    sizes = Counter(filter(None, keys))
    lone = [row for row, key in enumerate(keys) if sizes[key] == 1]
    if not lone or len(sheet) < USUAL_CLASS * len(sizes):
        return []
    remark = f"no other row has '{sheet.columns[heading][lone[0]]}', which gets a unit of its own"
    return [sheet.note(lone, heading, remark)]


def _split(sheet: Sheet, categorical: Sequence[str], seed: int) -> splits.Split:
    share = HELD_OUT * (len(sheet) >= FEWEST_TO_SPLIT)
    classes = sheet.columns[categorical[0]] if categorical else ("",) * len(sheet)
    return splits.stratified(category_keys(classes), share, share, seed)


def _fitted(rows: Sheet, heading: str, content: Content, reason: str, is_target: bool) -> Column:
    use, because = Use.TARGET if is_target else Use.INPUT, f", as {reason}" * bool(reason)
    has_gaps = any(map(is_missing, rows.columns[heading]))
    if content in (Content.NAME, Content.IGNORED):
        if is_target:
            raise SimulatorError(f"Column '{heading}' cannot be both predicted and left out.")
        fate = "names the examples" if content is Content.NAME else "left out"
        return Column(heading, Use(content), treatment=fate + because)
    if not _varies(rows, heading, content, has_gaps and not is_target):
        if is_target:
            raise SimulatorError(f"Column '{heading}' never varies: there is nothing to predict.")
        return Column(heading, Use.IGNORED, treatment="left out, as it never varies in training")
    if content is Content.CATEGORY:
        categories = _categories(rows.columns[heading])
        treatment = f"{count(len(categories), 'category', 'categories')}, a unit each{because}"
        return Column(heading, use, categories, treatment=treatment)
    values = rows.numbers(heading)
    column = Column(heading, use, (), float(np.nanmean(values)), float(np.nanstd(values)) or 1.0)
    treatment = f"a number, scaled by mean {column.mean:.4g} and s.d. {column.spread:.4g}"
    if has_gaps and not is_target:
        return replace(column, flags_missing=True, treatment=f"{treatment}; a unit marks gaps")
    return replace(column, treatment=treatment)


def _varies(rows: Sheet, heading: str, content: Content, gaps_count: bool) -> bool:
    if content is Content.CATEGORY:
        distinct = len(_categories(rows.columns[heading]))
    else:
        distinct = int(np.isfinite(np.unique(rows.numbers(heading))).sum())
    return distinct + gaps_count > 1


def _categories(cells: Sequence[str]) -> tuple[str, ...]:
    """Each in its commonest spelling, in an order that does not depend on the rows'."""
    spellings: dict[str, str] = {}
    for (key, cell), _ in Counter(zip(category_keys(cells), cells, strict=True)).most_common():
        spellings.setdefault(key, cell)
    keys = sorted(filter(None, spellings), key=lambda key: (len(key) * key.isdecimal(), key))
    return tuple(spellings[key] for key in keys)
