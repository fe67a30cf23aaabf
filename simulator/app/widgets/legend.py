"""The key to a view's tiles."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from simulator.app.document.figures import number
from simulator.app.look import theme
from simulator.app.widgets import tiles
from simulator.app.widgets.drawing import LEFT, RIGHT, write

CELL = 16
COUNT = 7
END = 42  # room for the number at each end


class Legend(QWidget):
    def __init__(self, design: tiles.Design) -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self.setFixedSize(COUNT * CELL + 2 * END, CELL)
        self._design = design
        self.low, self.high = 0.0, 1.0

    def show_range(self, low: float, high: float) -> None:
        if (low, high) != (self.low, self.high):
            self.low, self.high = low, high
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        samples = np.linspace(self.low / self.high, 1, COUNT)[None]
        ink = theme.current().muted
        with QPainter(self) as painter:
            tiles.draw(painter, QPointF(END, 0), CELL, self._design, tiles.quantised(samples))
            write(painter, QRectF(0, 0, END - 4, CELL), number(self.low), ink, RIGHT)
            write(
                painter,
                QRectF(self.width() - END + 4, 0, END - 4, CELL),
                number(self.high),
                ink,
                LEFT,
            )
