"""Every group as a named grid of cells, at the selected tick."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from simulator.app.document.document import Document
from simulator.app.document.parts import Part, UnitPart
from simulator.app.look import theme
from simulator.app.network.layout import levels_of
from simulator.app.units.axis import GUTTER, MARGIN
from simulator.app.widgets.canvas import PartCanvas
from simulator.app.widgets.cells import Grid, columns_for
from simulator.app.widgets.drawing import RIGHT, selection_ring, text_width, write
from simulator.app.widgets.view import Actions
from simulator.model.arrays import Floats, Mask
from simulator.model.network import Group, Network

LARGEST_CELL, SMALLEST_CELL = 72, 5
GAP = 6
NAME_ROW = 14  # under a single row of named units


@dataclass(frozen=True)
class Shown:
    """One choice of what the cells show."""

    label: str
    field: str  # of a Trace
    with_targets: bool = False


CHOICES = (
    Shown("Output and target", "output", with_targets=True),
    Shown("Output", "output"),
    Shown("Target", "target"),
    Shown("Input", "input"),
    Shown("External input", "external"),
)


def stack(network: Network, width: float, cell: int) -> list[Grid]:
    """A grid for each group, from the outputs at the top down to the inputs."""
    widest = max((text_width(g.name, theme.font(bold=True)) for g in network.groups), default=0)
    gutter = max(GUTTER, min(round(widest) + 20, 2 * GUTTER))
    longest = max(1, int((width - gutter - MARGIN) / cell))
    grids, top = [], 0.0
    for group in (group for level in reversed(levels_of(network)) for group in level):
        grids.append(Grid(group, columns_for(group, longest), cell, QPointF(gutter, top)))
        top = _bottom(grids[-1]) + GAP * (2 if grids[-1].rows > 1 else 1)
    return grids


class UnitGrids(PartCanvas):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document, actions, "Units")
        self.shown = CHOICES[0]
        self._fitted: tuple[object, list[Grid]] = (None, [])

    @property
    def grids(self) -> list[Grid]:
        """With the largest cells that fit."""
        network = self.document.network
        if self._fitted[0] != (network, self.size()):
            cell = round(LARGEST_CELL * min(self.zoom, 2))
            while (grids := stack(network, self.width(), cell)) and cell > SMALLEST_CELL:
                widest = max(grid.area.right() for grid in grids)
                if _bottom(grids[-1]) + 2 * GAP <= self.height() and widest <= self.width():
                    break
                cell -= 1
            spare = self.height() - _bottom(grids[-1]) if grids else 0
            down = QPointF(0, round(max(GAP, spare / 2 if self.zoom == 1 else 0)))
            moved = [replace(grid, corner=grid.corner + down) for grid in grids]
            self._fitted = ((network, self.size()), moved)
        return self._fitted[1]

    @property
    def value_range(self) -> tuple[float, float]:
        """From 0 to 1 if that holds the whole example, and otherwise even about zero."""
        by_group = getattr(self.document.frame.trace, self.shown.field, {}).values()
        low = min((np.fmin.reduce(values, None, initial=0) for values in by_group), default=0)
        high = max((np.fmax.reduce(values, None, initial=1) for values in by_group), default=1)
        reach = float(np.ceil(min(max(high, -low), 1e9) - 1e-3))
        return -reach if low < 0 else 0.0, reach

    def least_height(self, width: int) -> int:
        grids = stack(self.document.network, width, SMALLEST_CELL)
        return round(_bottom(grids[-1]) + 2 * GAP) if grids else 0

    def part_at(self, point: QPointF) -> Part | None:
        for grid in self.grids:
            if (unit := grid.unit_at(point)) is not None:
                return UnitPart(grid.group.name, unit)
            if _name_area(grid).contains(point):
                return UnitPart(grid.group.name)
        return None

    def paint(self, painter: QPainter) -> None:
        document, sight, (_, scale) = self.document, self.in_sight, self.value_range
        for grid in self.grids:
            name = grid.group.name
            write(
                painter, _name_area(grid), name, theme.current().text, RIGHT, theme.font(bold=True)
            )
            values = document.values(self.shown.field, name)
            if values is None:
                values = np.full(grid.group.size, np.nan, np.float32)
            targets = document.values("target", name) if self.shown.with_targets else None
            if targets is None:
                grid.paint(painter, sight, values / scale)
            else:
                outside = self._outside_criterion(grid.group, values, targets)
                grid.paint(painter, sight, values / scale, targets / scale, outside)
            grid.paint_numbers(painter, sight, values, scale)
            _paint_unit_names(painter, grid)
            for unit in document.selection.units_of(name):
                selection_ring(painter, grid.area_of(unit), grid.cell / 6)
            if UnitPart(name) in document.selection.parts:
                selection_ring(painter, grid.area.adjusted(-1, -1, 1, 1), grid.cell / 6)

    def _outside_criterion(self, group: Group, outputs: Floats, targets: Floats) -> Mask | None:
        trace = self.document.frame.trace
        if trace is None or group.name not in trace.tolerance:
            return None
        outside: Mask = (abs(outputs - targets) >= trace.tolerance[group.name]) & group.healthy
        return outside


def _has_name_row(grid: Grid) -> bool:
    return bool(grid.group.unit_names) and grid.rows == 1 and grid.cell >= 20


def _bottom(grid: Grid) -> float:
    return grid.corner.y() + max(grid.area.height(), 16) + NAME_ROW * _has_name_row(grid)


def _name_area(grid: Grid) -> QRectF:
    return QRectF(
        4, grid.corner.y(), grid.corner.x() - 14, max(16, min(grid.area.height(), 2 * grid.cell))
    )


def _paint_unit_names(painter: QPainter, grid: Grid) -> None:
    for unit, name in enumerate(grid.group.unit_names if _has_name_row(grid) else ()):
        place = grid.area_of(unit).translated(0, grid.cell)
        place.setHeight(NAME_ROW)
        write(painter, place, name, theme.current().muted)
