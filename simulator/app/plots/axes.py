"""Plot axes with few, round, readable numbers."""

import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF

from simulator.app.look import theme
from simulator.app.widgets.drawing import SMALL, label_step


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str, title: str, spacing: int) -> None:
        """`spacing` is the least distance between numbers, in pixels."""
        super().__init__(side, maxTickLength=0)
        self._title, self._spacing = title, spacing
        self.enableAutoSIPrefix(False)
        self.setStyle(
            tickFont=theme.font(SMALL), tickTextOffset=6, hideOverlappingLabels=False, tickAlpha=255
        )

    def recolour(self) -> None:
        colours = theme.current()
        self.setPen(colours.line)
        self.setTickPen(colours.zero)
        self.setTextPen(colours.muted)
        self.label.setFont(theme.font(SMALL))
        self.setLabel(self._title, color=colours.muted)

    def boundingRect(self) -> QRectF:
        """With room for the numbers at the very ends."""
        return QRectF(super().boundingRect()).adjusted(-10, -10, 10, 10)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        if not (high > low and size > 0):
            return []
        # Updates and powers of ten are whole numbers; other values may be very small.
        unit = (
            1.0
            if self.logMode or self.orientation == "bottom"
            else 10.0 ** (math.floor(math.log10(high - low)) - 2)
        )
        return [(unit * label_step(size * unit / (high - low), self._spacing), 0)]

    def logTickValues(self, low: float, high: float, size: float, decades: object) -> object:
        """Powers of ten, with 2 and 5 between them when they are far apart."""
        if size / max(high - low, 1e-9) < 3.4 * self._spacing:
            return decades
        powers = range(math.floor(low), math.ceil(high))
        marks = (power + math.log10(digit) for power in powers for digit in (1, 2, 5))
        return [(1.0, [mark for mark in marks if low <= mark <= high])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        shown = (10.0**value if self.logMode else value for value in values)
        return [f"{value:z,.0f}" if 1000 <= value < 1e9 else f"{value:z.4g}" for value in shown]
