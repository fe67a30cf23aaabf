"""The table of a sweep's runs, any of which opens as a project."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from simulator.app.analyse.charts.chart import wording
from simulator.app.analyse.result_drawings import level_text
from simulator.app.document.document import Document
from simulator.app.widgets.controls import tooltip
from simulator.app.widgets.drawing import LEFT
from simulator.app.widgets.faults import guarded
from simulator.studies import SweepResults

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
ROWS_MEASURED = 10  # for the widths of the columns


@guarded
class RunsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.results: SweepResults | None = None
        self._header: list[str] = []

    def show(self, results: SweepResults | None) -> None:
        """More rows of the same study leave the selection and the scrolling as they are."""
        old = self.results
        if old and results and old.study is results.study and results.done > old.done:
            self.beginInsertRows(ROOT, old.done, results.done - 1)
            self.results = results
            self.endInsertRows()
        else:
            self.beginResetModel()
            self.results, self._header = results, list(results.cells(0)) if results else []
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.results.done if self.results and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._header)

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_title = role == Role.DisplayRole and way == Qt.Orientation.Horizontal
        return self._header[section] if is_title else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole or self.results is None:
            return None
        name = self._header[index.column()]
        value = self.results.cells(index.row())[name]
        if isinstance(value, int | float) and name in self.results.figures:
            return wording(name.endswith((".accuracy", ".baseline")))(value)
        return level_text(value) if isinstance(value, int | float | str) else ""


class Runs(QTableView):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._model = document, RunsModel()
        self.setModel(self._model)
        self.setAccessibleName("Runs")
        self.setToolTip(tooltip("Double-click a run to open it as a project."))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(ROWS_MEASURED)
        self._model.modelReset.connect(self.resizeColumnsToContents)
        self.activated.connect(self._open)

    def show_results(self, results: SweepResults | None) -> None:
        self.setVisible(results is not None)
        if results is not self._model.results:
            self._model.show(results)

    def _open(self, index: QModelIndex) -> None:
        if results := self._model.results:
            study, place = results.study, results.study.place(index.row())
            words = (
                f"{key} {level_text(value)}" for key, value in study.conditions(*place).items()
            )
            self._document.offered.emit(", ".join(words), partial(study.simulation, *place))
