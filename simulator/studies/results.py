"""A study's rows, gathered into arrays that fill in as the rows arrive."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from simulator.engine.results import Stop
from simulator.formats.tables import write_table
from simulator.model.arrays import Doubles, Floats, Integers
from simulator.model.display import repr_html
from simulator.model.errors import SimulatorError, unknown
from simulator.model.memory import require_memory
from simulator.simulation.state import FilePath
from simulator.studies.bands import Band, band
from simulator.studies.frames import table_frame
from simulator.studies.rows import FAILED, Items, Row
from simulator.studies.scoring import SPLIT_MEASURES, Levels, split_column
from simulator.studies.study import Study
from simulator.studies.user_functions import Cells

if TYPE_CHECKING:
    from pandas import DataFrame

STOP_DTYPE = np.array([*Stop]).dtype
CURVES = ("training", "validation", "test")
Line = dict[str, object]
"""A line of a table, by column. None is an empty cell."""


class Lines(NamedTuple):
    """Some lines of a table, which have the same cells in some columns and their own in others."""

    shared: Line
    own: Mapping[str, Iterable[object]] = {}

    def rows(self, others: Line) -> Iterable[list[object]]:
        """Lay the lines out under the headings of `others`, which fills the columns they lack."""
        shared = others | self.shared
        if not self.own:
            return [[*shared.values()]]
        columns = {name: repeat(cell) for name, cell in shared.items()}
        return map(list, zip(*{**columns, **self.own}.values(), strict=False))


@dataclass(eq=False, repr=False)
class Results:
    """The results of a sweep or a lesion study, as far as it has got.

    Each array begins with the study's `shape`, and is NaN where a job has given nothing.
    """

    study: Study[Any]
    figures: dict[str, Doubles]  # by column
    stopped_by: NDArray[np.str_]
    curves: dict[str, Floats] = field(default_factory=dict)  # at the study's `checkpoints`
    times_right: dict[str, Integers] = field(default_factory=dict)  # summed over the last axis
    problems: dict[int, str] = field(default_factory=dict)  # by job
    done: int = 0  # the jobs below this number
    times_unscored: dict[str, Integers] = field(default_factory=dict)  # as `times_right`
    measured: tuple[str, ...] = ()  # the columns that the user's scorer has given
    texts: dict[int, dict[str, str]] = field(default_factory=dict)  # by job, and then by column
    checkpoints: dict[int, list[Cells]] = field(default_factory=dict)  # by job
    items: dict[int, Items] = field(default_factory=dict)  # by job

    _repr_html_ = repr_html

    @classmethod
    def of(cls, study: Study[Any]) -> Self:
        """Make empty results for a study, unless they would not fit in memory."""
        names = [name for name in study.columns() if name != "stopped_by"]
        row_bytes = 8 * len(names) + STOP_DTYPE.itemsize + 4 * len(CURVES) * len(study.checkpoints)
        require_memory("This study", math.prod(study.shape) * row_bytes)
        figures = {name: np.full(study.shape, np.nan) for name in names}
        return cls(study, figures, np.zeros(study.shape, STOP_DTYPE))

    def add(self, row: Row) -> None:
        """Take in the next job's row. Rows must come in the order of their numbers."""
        shape, place = self.study.shape, self.study.place(row.number)
        texts = {"rule": row.rule} if row.rule else {}
        for name, value in row.cells.items():
            if isinstance(value, str):
                texts[name] = value
                continue
            if name not in self.figures:
                self.figures[name] = np.full(shape, np.nan)
            self.figures[name][place] = value
        for name, curve in row.curves.items():
            if name not in self.curves:
                self.curves[name] = np.full((*shape, len(curve)), np.nan, np.float32)
            self.curves[name][place] = curve
        for times, marks in (self.times_right, row.right), (self.times_unscored, row.unscored):
            for name, marked in marks.items():
                if name not in times:
                    times[name] = np.zeros((*shape[:-1], len(marked)), np.int64)
                times[name][place[:-1]] += marked
        by_job: list[tuple[dict[int, Any], object]] = [
            (self.problems, row.problem),
            (self.texts, texts),
            (self.checkpoints, row.checkpoints),
            (self.items, row.items),
        ]
        for gathered, part in by_job:
            if part:
                gathered[row.number] = part
        self.stopped_by[place] = row.stopped_by
        self.measured = tuple(dict.fromkeys([*self.measured, *row.measured]))
        self.done = row.number + 1

    @property
    def is_complete(self) -> bool:
        """Whether every job of the study is done."""
        return self.done == len(self.study)

    @property
    def explanation(self) -> str:
        """A sentence that says how far the study got, and how many jobs went wrong."""
        failures = {why: int((self.stopped_by == why).sum()) for why in (Stop.DIVERGED, FAILED)}
        told = "".join(f", {times:,} {why}" for why, times in failures.items() if times)
        return f"{self.done:,} of {len(self.study):,} done{told}."

    def __getstate__(self) -> dict[str, Any]:
        """Leave the user's functions out of a pickle, as another process may not have them."""
        return vars(self) | {"study": self.study.without_code()}

    def __repr__(self) -> str:
        return f"<Results of {self.study!r}: {self.explanation}>"

    # Means

    def band(self, column: str) -> Band:
        """Return a column's mean over seeds, repeats or subjects, with its 95% interval."""
        if column not in self.figures:
            raise unknown("column of numbers called", column, self.figures)
        return band(self._observations(self.figures[column]))

    def bands(self, column: str) -> dict[str, Band]:
        """Return the `band` of a column such as `words.accuracy` at each level of `split_by`."""
        split = {
            f"{on}.{measure}": conditions
            for on, conditions in self._conditions().items()
            for measure in SPLIT_MEASURES
        }
        if column not in split:
            raise unknown("split column", column, split)
        return {", ".join(each): self.band(split_column(column, each)) for each in split[column]}

    def curve(self, name: str = "training") -> Band:
        """Return a mean at each of the study's `checkpoints`, with its interval.

        `training`, `validation` and `test` give the error per example. A sweep that was given
        checkpoints also has a curve for each column of its scores and of its scorer.
        """
        shape = *self.study.shape, len(self.study.checkpoints)
        if self.study.user_functions and not shape[-1]:
            raise SimulatorError("This study has no curves. A protocol needs checkpoints for them.")
        if name in (columns := self.checkpoint_columns):
            values = np.full(shape, np.nan)
            for number, points in self.checkpoints.items():
                cells = (point.get(name, np.nan) for point in points)
                numbers = [np.nan if isinstance(cell, str) else cell for cell in cells]
                values[self.study.place(number)][: len(numbers)] = numbers
        elif name in CURVES:
            values = np.full(shape, self.curves.get(name, np.nan))
        else:
            raise unknown("curve", name, [*CURVES, *columns])
        return band(self._observations(values), axis=-2)

    @property
    def checkpoint_columns(self) -> list[str]:
        """The columns that some job has filled in at some checkpoint."""
        points = chain.from_iterable(self.checkpoints.values())
        return list(dict.fromkeys(chain.from_iterable(points)))

    def by_example(self, on: str) -> Doubles:
        """Return the share of the seeds, repeats or subjects that got each example of a set right.

        It is NaN for an example that was not scored.
        """
        if (column := f"{on}.accuracy") not in self.figures:
            raise unknown("column", column, self.figures)
        runs = np.isfinite(self.figures[column]).sum(axis=-1, keepdims=True)
        runs = np.maximum(runs - self.times_unscored.get(on, 0), 0)
        with np.errstate(invalid="ignore"):
            return self._observations(np.asarray(self.times_right.get(on, 0) / runs))

    def _observations(self, values: Doubles) -> Doubles:
        """Reduce values by job to the independent observations that a band is taken over."""
        return values

    def _conditions(self) -> dict[str, tuple[Levels, ...]]:
        """Return the conditions of each test that is split, by the start of its columns' names."""
        if not self.study.scoring.split_by:
            raise SimulatorError("This study is not split. Plan it with split_by='TAG'.")
        return {
            prefix + on: conditions
            for prefix in self.study.test_prefixes
            for on, conditions in self.study.scoring.conditions.items()
        }

    # Tables

    def cells(self, number: int) -> Line:
        """Return one job's line of the table, by column. None is an empty cell."""
        place = self.study.place(number)
        found = {name: _cell(values[place]) for name, values in self.figures.items()}
        every = found | {"stopped_by": str(self.stopped_by[place])}
        return {
            **self.study.conditions(*place),
            **{name: every.get(name) for name in (*self.study.columns(), *self.measured, *found)},
            "rule": self.study.scoring.description,
            "problem": self.problems.get(number),
            **self.texts.get(number, {}),
        }

    def table(self, of: str = "runs") -> Iterator[list[object]]:
        """Yield a header, and then the lines of one of the tables that `to_frame` describes."""
        tables = {
            "runs": lambda number: [Lines(self.cells(number))],
            "items": self._item_lines,
            "conditions": self._condition_lines,
            "checkpoints": self._checkpoint_lines,
            "curves": self._curve_lines,
        }
        if of not in tables:
            raise unknown("table", of, tables)
        header = self.cells(0) if of == "runs" else self._settings(0)
        for number in range(self.done):  # The lines are made twice, as they may not fit in memory.
            for lines in tables[of](number):
                header |= dict.fromkeys([*lines.shared, *lines.own])
        yield [*header]
        for number in range(self.done):
            settings = dict.fromkeys(header) | self._settings(number)
            for lines in tables[of](number):
                yield from lines.rows(settings)

    def to_frame(self, of: str = "runs") -> "DataFrame":
        """Return a table as a pandas DataFrame. Each row begins with the settings of its job.

        Args:
            of: `runs`, for a row for each job. The others have a row for each job and each of its
                tested events (`items`), levels of `split_by` (`conditions`), `checkpoints`, or
                points on its learning `curves`.
        """
        return table_frame(self.table(of))

    def save(self, path: FilePath, of: str = "runs") -> None:
        """Write one of the tables that `to_frame` describes as CSV."""
        write_table(Path(path), self.table(of))

    def _settings(self, number: int) -> Line:
        return {**self.study.conditions(*self.study.place(number))}

    def _tag_columns(self, tags: Iterable[str]) -> list[str]:
        """Name the columns of some tags, with `tag:` before any that the study has used itself."""
        taken = {"set", *self._settings(0), *SPLIT_MEASURES}
        return [f"tag:{name}" if name in taken else name for name in tags]

    def _item_lines(self, number: int) -> Iterator[Lines]:
        if not self.study.keeps_items:
            raise SimulatorError("This study has kept no items. Plan it with items=True.")
        for on, columns in self.items.get(number, {}).items():
            cells = (map(_cell, column) for column in columns.values())
            yield Lines({"set": on}, dict(zip(self._tag_columns(columns), cells, strict=True)))

    def _condition_lines(self, number: int) -> Iterator[Lines]:
        cells, names = self.cells(number), self._tag_columns(self.study.scoring.split_by)
        for on, conditions in self._conditions().items():
            for levels in conditions:
                means = {m: cells[split_column(f"{on}.{m}", levels)] for m in SPLIT_MEASURES}
                yield Lines({"set": on, **dict(zip(names, levels, strict=True)), **means})

    def _checkpoint_lines(self, number: int) -> Iterator[Lines]:
        if not self.checkpoints:
            raise SimulatorError("This study has no checkpoints. A sweep takes checkpoints=[...].")
        for cells in self.checkpoints.get(number, ()):
            yield Lines({name: _cell(value) for name, value in cells.items()})

    def _curve_lines(self, number: int) -> Iterator[Lines]:
        for name, curves in self.curves.items():
            errors = curves[self.study.place(number)].tolist()
            own = {
                "update": self.study.checkpoints.tolist(),
                "error_per_example": map(_cell, errors),
            }
            yield Lines({"curve": name}, own)


def _cell(value: object) -> object:
    """Write NaN as an empty cell, and a whole number without a decimal point."""
    if not isinstance(value, float):
        return value
    if math.isnan(value):
        return None
    return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)
