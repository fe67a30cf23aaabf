"""A view that paints itself, and whose parts can be hovered, selected and acted on."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent

from simulator.app.document import readings
from simulator.app.document.document import Document
from simulator.app.document.parts import Part
from simulator.app.look import theme
from simulator.app.widgets.drawing import rounded, text_width, write
from simulator.app.widgets.view import Actions, View

PART_ACTIONS = ("lesion", "freeze", "show_weights")
ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class Canvas(View):
    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document)
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.pointer: QPointF | None = None

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def reading_at(self, point: QPointF) -> str:
        """What to say beside the pointer. It is asked at each repaint, so it stays live."""
        raise NotImplementedError

    @property
    def reading(self) -> str:
        return "" if self.pointer is None else self.reading_at(self.pointer)

    @property
    def in_sight(self) -> QRectF:
        return QRectF(self.visibleRegion().boundingRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.current().canvas))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter)
            if self.pointer is not None and (reading := self.reading):
                self._paint_reading(painter, self.pointer, reading)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.update()

    def _paint_reading(self, painter: QPainter, pointer: QPointF, reading: str) -> None:
        colours, font, sight = theme.current(), theme.font(0.95), self.in_sight
        width = min(text_width(reading, font) + 18, sight.width() - 8)
        bubble = QRectF(pointer.x() + 14, pointer.y() + 18, width, 24)
        bubble.moveRight(min(bubble.right(), sight.right() - 4))
        if bubble.bottom() > sight.bottom():
            bubble.moveTop(max(sight.top(), pointer.y() - 32))
        rounded(painter, bubble, 6, colours.text)
        write(painter, bubble, reading, colours.canvas, font=font)


class PartCanvas(Canvas):
    """A picture of parts of the network. It fits itself to its size, which zooming enlarges."""

    def __init__(self, document: Document, actions: Actions, name: str) -> None:
        super().__init__(document, name)
        self.zoom = 1.0
        self.addActions([actions[action] for action in PART_ACTIONS])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def part_at(self, point: QPointF) -> Part | None:
        raise NotImplementedError

    def least_height(self, width: int) -> int:
        """How tall it must be to show everything; if there is less room, it scrolls."""
        return 0

    def reading_at(self, point: QPointF) -> str:
        part = self.part_at(point)
        return readings.summary(self.document, part) if part else ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        shapes = Qt.CursorShape
        self.setCursor(
            shapes.PointingHandCursor if self.part_at(event.position()) else shapes.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        selection, part = self.document.selection, self.part_at(event.position())
        self.pointer = None  # the reading would cover what the click brings up
        if part and event.modifiers() & ADDING:
            self.document.select(parts=selection.toggled(part))
        elif event.button() == Qt.MouseButton.LeftButton or part not in selection.parts:
            self.document.select(parts=(part,) if part else ())
