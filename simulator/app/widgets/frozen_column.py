"""A table whose first column, which names its rows, stays in view as the others scroll."""

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    Qt,
)
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyleOptionViewItem,
    QTableView,
)

from simulator.app.look import theme
from simulator.app.widgets.exceptions import reports_exceptions

Hint = QAbstractItemView.ScrollHint


@reports_exceptions
class FrozenHeader(QHeaderView):
    """The header of a `FrozenColumnTable`, which draws its first heading over the others."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSectionsClickable(True)

    @property
    def frozen_width(self) -> int:
        """The width of the first column, or 0 if that would leave the others too little room."""
        return width if (width := self.sectionSize(0)) < self.width() // 2 else 0

    @property
    def covered_width(self) -> int:
        """How much of the other columns the first one hides, at the left."""
        return self.frozen_width if self.offset() else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if width := self.covered_width:
            with QPainter(self.viewport()) as painter:
                painter.fillRect(area := QRect(0, 0, width, self.height()), theme.current().canvas)
                self.paintSection(painter, area, 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Scroll back before a click on the first heading, so that no hidden one takes it."""
        if event.position().x() < self.covered_width:
            table = self.parentWidget()
            assert isinstance(table, QTableView)
            table.horizontalScrollBar().setValue(0)
        super().mousePressEvent(event)


@reports_exceptions
class FrozenColumnTable(QTableView):
    """A table without grid lines that draws its first column over those that scroll under it."""

    def __init__(self, header: FrozenHeader) -> None:
        super().__init__(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
        self._header = header
        self.setHorizontalHeader(header)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

    def indexAt(self, point: QPoint) -> QModelIndex:
        index = super().indexAt(point)
        return index.siblingAtColumn(0) if point.x() < self._header.covered_width else index

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Scroll back before a click on the first column, so that a drag starts from it."""
        if event.position().x() < self._header.covered_width:
            self.horizontalScrollBar().setValue(0)
        super().mousePressEvent(event)

    def setSelection(self, area: QRect, how: QItemSelectionModel.SelectionFlag) -> None:
        """Select a block of cells, whose first corner may have scrolled under the first column."""
        first, last = super().indexAt(area.topLeft()), super().indexAt(area.bottomRight())
        if first.isValid() and last.isValid():
            self.selectionModel().select(QItemSelection(first, last), how)

    def scrollTo(
        self, index: QModelIndex | QPersistentModelIndex, hint: Hint = Hint.EnsureVisible
    ) -> None:
        """Scroll to a cell, and then far enough back that the first column does not hide it."""
        super().scrollTo(index, hint)
        hidden = self._header.covered_width - self.columnViewportPosition(index.column())
        if index.column() > 0 and hidden > 0:
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - hidden)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:  # Qt has moved the pixels, with those of the first column.
            self.viewport().update()
            self._header.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not (width := self._header.covered_width):
            return
        colours, height, model = theme.current(), self.viewport().height(), self.model()
        last = self.rowAt(height) % max(1, model.rowCount())  # -1 below the last row
        with QPainter(self.viewport()) as painter:
            painter.fillRect(0, 0, width, height, QColor(colours.canvas))
            for row in range(max(0, self.rowAt(0)), min(last + 1, model.rowCount())):
                self.initViewItemOption(option := QStyleOptionViewItem())
                option.rect = QRect(0, self.rowViewportPosition(row), width, self.rowHeight(row))
                if self.selectionModel().isSelected(index := model.index(row, 0)):
                    option.state |= QStyle.StateFlag.State_Selected
                self.itemDelegateForIndex(index).paint(painter, option, index)
            painter.fillRect(width - 1, 0, 1, height, QColor(colours.line))
