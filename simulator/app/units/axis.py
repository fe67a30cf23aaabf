"""The tick axis and cursor that the timeline and the traces share."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from simulator.app.document.commands import go_to_tick
from simulator.app.look import theme
from simulator.app.widgets.canvas import Canvas
from simulator.engine.trace import EventTrace, Trace

GUTTER = 88  # on the left, for names
MARGIN = 16  # on the right


class Band(NamedTuple):
    """The ticks that an event took or, if it was never reached, might have taken."""

    event: EventTrace
    start: int
    end: int  # the tick after its last


class TickAxis:
    """Tick k fills the slot from k to k + 1."""

    def __init__(self, trace: Trace, width: float) -> None:
        self.trace = trace
        self.bands: list[Band] = []
        end = 0
        for event in trace.events:
            start = max(end, event.first_tick)
            end = start + (event.ticks or _likely_length(event, trace))
            self.bands.append(Band(event, start, end))
        self.slots = max(end, trace.ticks)
        self.slot_width = max(1, width - GUTTER - MARGIN) / self.slots

    def x(self, slot: float) -> float:
        return GUTTER + slot * self.slot_width

    def tick_at(self, point: QPointF) -> int:
        return int((point.x() - GUTTER) // self.slot_width)

    def band_at(self, point: QPointF) -> Band | None:
        return next((b for b in self.bands if b.start <= self.tick_at(point) < b.end), None)


class TickCanvas(Canvas):
    """A picture along the tick axis. Dragging across it scrubs through the example."""

    @property
    def axis(self) -> TickAxis | None:
        trace = self.document.frame.trace
        return TickAxis(trace, self.width()) if trace else None

    def paint_cursor(self, painter: QPainter, axis: TickAxis, top: float, bottom: float) -> None:
        x = axis.x(self.document.tick + 0.5)
        painter.setPen(theme.pen(theme.current().accent, 1.5))
        painter.drawLine(QLineF(x, top, x, bottom))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and (axis := self.axis):
            self.pointer = None
            go_to_tick(self.document, axis.tick_at(event.position()))


def _likely_length(skipped: EventTrace, trace: Trace) -> int:
    """Its limit, unless that is so long that it would squeeze out the ticks that ran."""
    return max(1, min(skipped.max_ticks, 2 * trace.ticks))
