"""The Test dock: how each example, and each output group, did in the latest Test."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor

from simulator.app.document.changes import RUN_FROM, differ
from simulator.app.document.document import Document
from simulator.app.document.errands import Errand
from simulator.app.document.figures import number, percent
from simulator.app.document.frame import Frame
from simulator.app.look import theme
from simulator.app.widgets.controls import STRETCH, Line, column, holder, row, tooltip
from simulator.app.widgets.drawing import LEFT, RIGHT
from simulator.app.widgets.faults import guarded
from simulator.app.widgets.rows import ROOT, Index, Role, RowTable
from simulator.app.widgets.view import View
from simulator.engine.results import Score
from simulator.model.snapshot import Snapshot
from simulator.studies.answers import answers
from simulator.studies.rules import Rule
from simulator.studies.sources import copy_of

ERROR, RIGHT_SIDE, AT_CRITERION = "Error", "Right side", "At criterion"
MEANINGS = {
    ERROR: "The error, added up over the ticks.",
    RIGHT_SIDE: "At the end of each event, every output is on its target's side of the middle.",
    AT_CRITERION: "At the end of each event, every output is within criterion of its target.",
}
TITLE_PADDING = 18
RULES = {RIGHT_SIDE: Rule("threshold"), AT_CRITERION: Rule("criterion")}
Columns = dict[tuple[str, str], NDArray[Any]]  # by group, or "" for all, and measure


class Results(NamedTuple):
    snapshot: Snapshot
    score: Score
    columns: Columns


def scored(score: Score) -> Columns:
    """The columns that a score has ready."""
    columns: Columns = {("", ERROR): score.errors}
    return columns | ({("", AT_CRITERION): score.passed} if score.is_judged else {})


def by_group(snapshot: Snapshot, score: Score) -> Columns:
    """All the columns. It runs the set again, on a copy."""
    network = snapshot.network
    blocks = Rule().find_blocks(network) if score.is_judged else {}
    given, groups = answers(copy_of(snapshot), score.on, set(blocks)), Columns()
    for name in dict.fromkeys([*score.group_errors, *blocks]):
        if name in score.group_errors:
            groups[name, ERROR] = score.group_errors[name]
        for measure, rule in RULES.items() if name in blocks else ():
            right = rule.right(network, blocks[name], *given.of(blocks[name]))
            groups[name, measure] = given.by_example(right)
    whole = scored(score)
    if blocks:
        whole["", RIGHT_SIDE] = np.all([groups[name, RIGHT_SIDE] for name in blocks], axis=0)
    return whole | (groups if len({name for name, _ in groups}) > 1 else {})


@guarded
class ScoresTable(QAbstractTableModel):
    """A row for the whole set, and then one for each example."""

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self._keys: list[tuple[str, str]] = []

    def show(self, results: Results) -> None:
        self.beginResetModel()
        self.results, self._keys = results, list(results.columns)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 1 + self.results.score.examples if self.results else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1 + len(self._keys)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or not 0 <= section < self.columnCount():
            return None
        group, measure = self._keys[section - 1] if section else ("", "Example")
        if role == Role.DisplayRole:
            return f"{group}: {measure.lower()}" if group else measure
        if role == Role.ToolTipRole and section:
            return tooltip(MEANINGS[measure])
        return (RIGHT if section else LEFT) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return RIGHT if index.column() else LEFT
        if role == Role.FontRole and not index.row():
            return theme.font(bold=True)
        if role not in (Role.DisplayRole, Role.ForegroundRole) or not self.results:
            return None
        text, ink = self._cell(self.results, index.row() - 1, index.column() - 1)
        return text if role == Role.DisplayRole else QColor(getattr(theme.current(), ink))

    def _cell(self, results: Results, example: int, place: int) -> tuple[str, str]:
        """Its text, and the role of its colour."""
        if place < 0:
            examples = results.snapshot.sets[results.score.on]
            return f"All {len(examples):,}" if example < 0 else examples.label(example), "text"
        values = results.columns[self._keys[place]]
        if values.dtype != bool:
            return number(values.sum() if example < 0 else values[example], padded=True), "text"
        if example < 0:
            return percent(values[results.score.judged].mean()), "text"
        if not results.score.judged[example]:
            return "–", "muted"
        return ("✓", "passed") if values[example] else ("✗", "failed")


class ScoresPanel(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setObjectName("canvas")
        self._errand: Errand | None = None
        self.model = ScoresTable()
        self.table = table = RowTable("Test results", self.model)
        table.setMinimumSize(200, 40)
        table.setHorizontalScrollMode(RowTable.ScrollMode.ScrollPerPixel)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        table.selectionModel().currentRowChanged.connect(self._open)
        self.caption = Line("muted")
        self.controls = holder(row(self.caption, STRETCH))
        self.setLayout(column(table, margins=(4, 0, 0, 0)))

    def present(self, tested: Frame) -> None:
        """Show the score at once, and the rest when it has been worked out."""
        snapshot, score, document = tested.snapshot, tested.score, self.document
        assert score is not None
        if self._errand:
            document.errands.cancel(self._errand)
        self._fill(Results(snapshot, score, scored(score)))
        self._errand = document.errands.run(
            Errand("Scoring each group"),
            lambda _: Results(snapshot, score, by_group(snapshot, score)),
            self._fill,
            document.failed.emit,
        )

    def refresh(self) -> None:
        if (results := self.model.results) is None:
            self.caption.setText("No test yet")
            return
        present, tested = self.document.frame.snapshot, results.snapshot
        when = f"'{results.score.on}', update {tested.progress.updates:,}"
        self.caption.setText("Out of date: " * differ(present, tested, RUN_FROM) + when)

    def _fill(self, results: Results) -> None:
        self.model.show(results)
        metrics, across = self.table.fontMetrics(), Qt.Orientation.Horizontal
        for place in range(self.model.columnCount()):  # Qt would keep room for a sorting mark
            title = metrics.horizontalAdvance(self.model.headerData(place, across)) + TITLE_PADDING
            self.table.setColumnWidth(place, max(title, self.table.sizeHintForColumn(place)))
        self.refresh()

    def _open(self, index: QModelIndex) -> None:
        if index.row() > 0 and self.model.results:
            self.document.select(on=self.model.results.score.on, example=index.row() - 1)
