"""Flags on a plot for what was done between updates."""

from itertools import groupby

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from simulator.app.look import theme
from simulator.app.widgets.drawing import LEFT, rounded, text_width, write
from simulator.app.widgets.faults import guarded
from simulator.model.history import Marker

MOST_SHOWN = 200
FLAG_HEIGHT = 15


@guarded
class Markers(pg.GraphicsWidget):  # type: ignore[misc]
    """Painted in pixels over a view box, so that a label shows only where there is room for it."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box)
        self._box = box
        self._markers: tuple[Marker, ...] = ()
        box.sigResized.connect(self._fill_box)

    @property
    def captions(self) -> list[tuple[int, str, bool]]:
        """For each marked update: its number, its latest label, and whether that is damage."""
        flags = []
        for update, together in groupby(self._markers[-MOST_SHOWN:], lambda marker: marker.update):
            *earlier, last = together
            text = last.label.replace("->", " → ") + f" (+{len(earlier)})" * bool(earlier)
            flags.append((update, text, last.command == "lesion"))
        return flags

    def mark(self, markers: tuple[Marker, ...]) -> None:
        self._markers = markers
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        colours, area = theme.current(), self.rect()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        taken: list[QRectF] = []
        for update, text, is_damage in reversed(self.captions):
            x = self._box.mapFromView(QPointF(update, 0)).x()
            ink = colours.failed if is_damage else colours.muted
            flag = QRectF(x + 5, 0, text_width(text) + 6, FLAG_HEIGHT)
            if flag.right() > area.right():
                flag.moveRight(x - 5)
            painter.setPen(theme.pen(ink, 1, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(x, FLAG_HEIGHT, x, area.bottom()))
            if not any(other.left() - 4 < x < other.right() + 4 for other in taken):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(ink))
                painter.drawPolygon([QPointF(x - 4, 4), QPointF(x + 4, 4), QPointF(x, 12)])
            if not any(flag.intersects(other) for other in taken):
                rounded(painter, flag, 3, theme.faded(colours.canvas, 0.85))
                write(painter, flag.adjusted(3, 0, 0, 0), text, ink, LEFT)
                taken.append(flag | QRectF(x - 4, 0, 8, FLAG_HEIGHT))

    def _fill_box(self) -> None:
        self.setGeometry(self._box.rect())
