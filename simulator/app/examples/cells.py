"""The Qt model of the table of examples, and the painting of its cells and headers."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from simulator.app.document.formatting import number
from simulator.app.examples.grid import NO_VALUE, Cell, ExampleGrid
from simulator.app.look import theme
from simulator.app.widgets.controls import tooltip
from simulator.app.widgets.drawing import CENTRE, LEFT, RIGHT, SMALL, draw_rounded, draw_text, grown
from simulator.app.widgets.exceptions import reports_exceptions
from simulator.app.widgets.frozen_column import FrozenHeader
from simulator.app.widgets.rows import ROOT, Index, Role
from simulator.app.widgets.tiles import shade, text_colour_on
from simulator.model.example_edits import empty_set
from simulator.model.network import Network

RETURNS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


@reports_exceptions
class GridModel(QAbstractTableModel):
    """The rows of an `ExampleGrid`, followed by a spare row in which to type a new example."""

    typed = Signal(QModelIndex, str)

    def __init__(self) -> None:
        super().__init__()
        self.grid = ExampleGrid(empty_set(""), Network())
        self._rows = 1

    def show(self, grid: ExampleGrid) -> bool:
        """Switch to a grid, and return whether the model had to be reset.

        It is not reset while the set and the columns stay the same, so that typing can go on.
        """
        old = self.grid
        if (grid.examples.name, grid.headings) == (old.examples.name, old.headings):
            self.grid = grid
            return False
        self.beginResetModel()
        self.grid, self._rows = grid, len(grid) + 1
        self.endResetModel()
        return True

    def set_rows(self, rows: int) -> None:
        """Insert or remove rows at the end, so that there are this many."""
        if rows > self._rows:
            self.beginInsertRows(ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.headings)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or not 0 <= section < self.columnCount():
            return None
        heading = self.grid.headings[section]
        if role == Role.ToolTipRole:
            return tooltip(heading.band, heading.title)
        return heading.title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole):
            return self.grid.cell(index.row(), index.column()).text
        if role == Role.ToolTipRole and (cell := self.grid.cell(index.row(), index.column())).text:
            text = "No value" if cell.text == NO_VALUE else cell.text
            return tooltip(f"{text} (the default)" if cell.inherited else text)
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.typed.emit(self.index(index.row(), index.column()), value)
        return True


@reports_exceptions
class CellPainter(QStyledItemDelegate):
    """Paints a unit's value as a shaded tile and other cells as text, and hosts the editor."""

    def __init__(self, view: QTableView, model: GridModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Leave Return to the table, which moves on before the next key can arrive."""
        is_return = isinstance(event, QKeyEvent) and event.key() in RETURNS
        return not is_return and super().eventFilter(editor, event)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, _: Index) -> None:
        editor.setGeometry(option.rect)

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            model.setData(index, editor.text())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Draw one cell, with an outline if it is selected or current."""
        grid, colours, area = self._model.grid, theme.current(), QRectF(option.rect)
        row, heading = index.row(), grid.headings[index.column()]
        cell, tile = grid.cell(row, index.column()), grown(area, -2)
        painter.save()
        _draw_separator(painter, grid, row, area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:  # A fill would look like a value.
            draw_rounded(painter, grown(area, -1), 5, outline=theme.pen(colours.accent, 1.5))
        if row >= len(grid) and heading.group:
            draw_rounded(painter, grown(tile, -0.5), 4, outline=theme.pen(colours.band))
        elif row >= len(grid) and heading.field == "name":
            cell = Cell("New example", inherited=True)
        text, ink = cell.text, colours.ghost if cell.inherited else colours.text
        if cell.value is not None and not math.isnan(cell.value):
            level = max(-1.0, min(cell.value, 1.0))
            text = number(round(cell.value, 3))
            fill = theme.faded(colours.zero, 0.45) if cell.inherited else shade(level, colours)
            draw_rounded(painter, tile, 4, fill)
            ink = ink if cell.inherited else text_colour_on(level, colours)
        is_text = heading.field in ("name", "tag")
        inside = tile.adjusted(6 if is_text else 0, 0, 0, 0)
        draw_text(painter, inside, text, ink, LEFT if is_text else CENTRE, self._view.font())
        if index == self._view.currentIndex():
            ring = colours.text if self._view.hasFocus() else colours.ghost
            draw_rounded(painter, grown(area, -1), 5, outline=theme.pen(ring, 2))
        painter.restore()


@reports_exceptions
class ColumnHeader(FrozenHeader):
    """A header of two lines: the names of units, under the names of their groups."""

    def __init__(self, model: GridModel) -> None:
        super().__init__()
        self._model = model

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 16)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, headings, half = theme.current(), self._model.grid.headings, self.height() / 2
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.rect(), QColor(colours.canvas))
            painter.fillRect(QRectF(0, self.height() - 1, self.width(), 1), QColor(colours.line))
            if covered := self.covered_width:
                name = QRectF(8, half, covered - 10, half)
                draw_text(painter, name, headings[0].title, colours.muted, LEFT)
            painter.setClipRect(shown := QRectF(self.rect()).adjusted(covered, 0, 0, 0))
            for band, run in groupby(self._visible_columns(), lambda column: headings[column].band):
                whole = QRectF()
                for column in run:
                    left, width = self.sectionViewportPosition(column), self.sectionSize(column)
                    area, heading = QRectF(left, half, width, half), headings[column]
                    is_text = heading.field in ("name", "tag")
                    inside = area.adjusted(8 if is_text else 2, 0, -2, 0)
                    draw_text(
                        painter, inside, heading.title, colours.muted, LEFT if is_text else CENTRE
                    )
                    whole |= area.translated(0, -half)
                if band:
                    whole = (whole & shown).adjusted(3, 0, -3, 0)
                    draw_text(
                        painter, whole, band, colours.text, LEFT, theme.font(SMALL, bold=True)
                    )
                    line = QRectF(whole.left(), half - 2, whole.width(), 2)
                    is_target = heading.field == "targets"
                    painter.fillRect(line, QColor(colours.accent if is_target else colours.line))

    def _visible_columns(self) -> Iterator[int]:
        for column in range(max(self.logicalIndexAt(0), 0), self.count()):
            if self.sectionViewportPosition(column) >= self.width():
                return
            yield column


@reports_exceptions
class RowHeader(QHeaderView):
    """A header that numbers each example and, in a set of sequences, each event."""

    def __init__(self, model: GridModel) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._model = model
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        digits = "0" * (len(f"{len(self._model.grid.examples):,}") + 1)
        return QSize(self.fontMetrics().horizontalAdvance(digits) + self._event_room + 12, 0)

    @property
    def _event_room(self) -> int:
        grid = self._model.grid
        has_sequences = len(grid) > len(grid.examples)
        return self.fontMetrics().horizontalAdvance("event 00") if has_sequences else 0

    def paintSection(self, painter: QPainter, rect: QRect, row: int) -> None:
        grid, colours, area = self._model.grid, theme.current(), QRectF(rect)
        painter.fillRect(area, QColor(colours.canvas))
        _draw_separator(painter, grid, row, area)
        numbers = area.adjusted(0, 0, -6 - self._event_room, 0)
        if row >= len(grid):
            draw_text(painter, numbers, "+", colours.ghost, RIGHT)
            return
        if not grid.event_number(row):
            draw_text(painter, numbers, f"{grid.owners[row]:,}", colours.muted, RIGHT)
        if self._event_room:
            draw_text(
                painter,
                area.adjusted(0, 0, -6, 0),
                f"event {grid.event_number(row)}",
                colours.ghost,
                RIGHT,
            )


def _draw_separator(painter: QPainter, grid: ExampleGrid, row: int, area: QRectF) -> None:
    """Draw a line above an example's first row, if any example has several rows."""
    if row and len(grid) > len(grid.examples) and (row >= len(grid) or not grid.event_number(row)):
        line = QRectF(area.left(), area.top(), area.width(), 1)
        painter.fillRect(line, QColor(theme.current().line))
