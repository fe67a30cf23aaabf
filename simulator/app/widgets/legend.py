"""The key to a view's tiles."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from simulator.app.document.figures import number
from simulator.app.look import theme
from simulator.app.widgets import tiles
from simulator.app.widgets.drawing import LEFT, RIGHT, write
from simulator.app.widgets.faults import guarded
from simulator.app.widgets.picture import Scale

CELL = 14
COUNT = 5
END = 48  # room for the number at each end
WIDTH = COUNT * CELL + 2 * END


def paint(painter: QPainter, corner: QPointF, scale: Scale) -> None:
    samples, ink = np.linspace(scale.low / scale.high, 1, COUNT)[None], theme.current().muted
    tiles.draw(painter, corner + QPointF(END, 0), CELL, scale.design, tiles.quantised(samples))
    end = QRectF(corner.x(), corner.y(), END - 4, CELL)
    write(painter, end, number(scale.low), ink, RIGHT)
    write(painter, end.translated(WIDTH - END + 4, 0), number(scale.high), ink, LEFT)


@guarded
class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self.setFixedSize(WIDTH, CELL)
        self.scale: Scale | None = None

    def show_scale(self, scale: Scale | None) -> None:
        if scale != self.scale:
            self.scale = scale
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scale:
            with QPainter(self) as painter:
                paint(painter, QPointF(), self.scale)
