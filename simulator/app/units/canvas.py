"""The canvas of the grids, on which inputs can be painted."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from simulator.app.document import commands
from simulator.app.document.document import Document
from simulator.app.document.parts import UnitPart
from simulator.app.units.grids import (
    UnitGrids,
)
from simulator.app.widgets.canvas import Gesture, PartCanvas
from simulator.app.widgets.view import Actions


class GridCanvas(PartCanvas[UnitGrids]):
    """While `painting`, a click flips an input, and a drag spreads the same value."""

    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document, actions, "Units", UnitGrids)
        self.painting = False

    def input_at(self, point: QPointF) -> tuple[str, int] | None:
        match self.picture.part_at(point):
            case UnitPart(group, int(unit)) if self.document.network.group(group).is_input:
                return group, unit
        return None

    def press(self, event: QMouseEvent) -> Gesture | None:
        found = self.input_at(event.position()) if self.painting else None
        if not found or (given := self.document.values("external", found[0])) is None:
            return super().press(event)
        brush = _Brush(self, event.position(), float(not given[found[1]] > 0.5))
        brush.move(event.position())
        return brush

    def cursor_at(self, point: QPointF) -> Qt.CursorShape:
        paints = self.painting and self.input_at(point)
        return Qt.CursorShape.CrossCursor if paints else super().cursor_at(point)


class _Brush(Gesture):
    def __init__(self, canvas: GridCanvas, start: QPointF, value: float) -> None:
        super().__init__(start)
        self._canvas, self._value = canvas, value

    def move(self, point: QPointF) -> None:
        if found := self._canvas.input_at(point):
            commands.paint_input(self._canvas.document, *found, self._value)
