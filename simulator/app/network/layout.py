"""Placing the groups' boxes in levels, with the inputs at the bottom."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSizeF

from simulator.app.network.levels import levels_of
from simulator.app.widgets.cells import USUAL_ASPECT, UnitGrid, grid_for, longest_row
from simulator.app.widgets.drawing import grown
from simulator.model.network import Group, Network


@dataclass(frozen=True)
class Metrics:
    """The sizes of a diagram's parts in pixels, which are smaller for a thumbnail."""

    largest_cell: int
    smallest_cell: int
    padding: float
    caption: Callable[[Group, float], QSizeF]  # given the scale for its text
    gap: float  # the least between levels
    margin: float
    stroke: float = 1  # a scale for arrows
    spread: float = 1  # how many more gaps may go between levels, if there is room
    beside: bool = False  # captions go beside their cells, not above, to save height
    text: float = 1  # a scale for captions
    aspect: int = USUAL_ASPECT  # how many times wider than tall a large group is

    def grid(self, group: Group, cell: int) -> UnitGrid:
        """Return a group's cells, at the origin."""
        return grid_for(group, cell, longest_row(group, self.aspect))


@dataclass(frozen=True)
class Box:
    """Where one group is drawn: its outline, its caption and its grid of units."""

    area: QRectF
    caption: QRectF
    grid: UnitGrid
    level: int

    def is_in_line_with(self, other: "Box") -> bool:
        """Return whether a vertical line could join this box to another."""
        return self.area.left() <= other.area.right() and other.area.left() <= self.area.right()

    def is_clear_of(self, other: "Box") -> bool:
        """Return whether two boxes are far enough apart vertically for an arrow between them."""
        one, two = self.area, other.area
        gap = max(one.top(), two.top()) - min(one.bottom(), two.bottom())
        across = max(one.left(), two.left()) - min(one.right(), two.right())
        is_dragged = self.grid.group.place or other.grid.group.place
        return gap >= (2 if across < 0 else 12 + (min(across / 6, 40) if is_dragged else 0))


def least_size(network: Network, metrics: Metrics, *, as_placed: bool = False) -> QSizeF:
    """Return the size that the diagram needs with its smallest cells.

    With `as_placed`, groups that the user has dragged out of their levels do not widen them.
    """
    is_dragged = as_placed and any(group.place for group in network.groups)
    return _least_extent(network, metrics, is_dragged) + _margins(metrics)


@lru_cache(maxsize=32)  # Each set of metrics is tried again whenever the room changes.
def _least_extent(network: Network, metrics: Metrics, is_dragged: bool) -> QSizeF:
    levels, cell = levels_of(network), metrics.smallest_cell
    extent = _extent(levels, cell, metrics)
    if is_dragged:
        rows = [[group] for level in levels for group in level]
        rows += filter(None, ([group for group in level if not group.place] for level in levels))
        extent.setWidth(_extent(rows, cell, metrics).width())
    return extent


def arrange(network: Network, room: QRectF, metrics: Metrics) -> dict[str, Box]:
    """Return a box for each group, by name, with the largest cells that fit."""
    levels = levels_of(network)
    free = room.size() - _margins(metrics)

    def fits(cell: int) -> bool:
        extent = _extent(levels, cell, metrics)
        return extent.boundedTo(free) == extent

    larger = range(metrics.largest_cell, metrics.smallest_cell, -1)
    cell = metrics.largest_cell - bisect_left(larger, True, key=fits)
    extent = _extent(levels, cell, metrics)
    gaps = max(1, len(levels) - 1)
    slack = max(0.0, min((free.height() - extent.height()) / gaps, metrics.gap * metrics.spread))
    bottom = room.center().y() + (extent.height() + slack * (len(levels) - 1)) / 2

    boxes: dict[str, Box] = {}
    for level, groups in enumerate(levels):
        span = _level_size(groups, cell, metrics)
        left = room.center().x() - span.width() / 2
        for group in sorted(groups, key=lambda group: _mean_sender_x(network, group, boxes)):
            size = _box_size(group, cell, metrics)
            top = bottom - (span.height() + size.height()) / 2
            area = QRectF(QPointF(round(left), round(top)), size)
            boxes[group.name] = _make_box(group, area, cell, level, metrics)
            left += size.width() + 1.5 * metrics.gap
        bottom -= span.height() + metrics.gap + slack
    for name, box in boxes.items():
        if place := box.grid.group.place:
            area = _placed(box.area, place, grown(room, -metrics.margin))
            boxes[name] = _make_box(box.grid.group, area, cell, box.level, metrics)
    return boxes


def _margins(metrics: Metrics) -> QSizeF:
    """Return the size of the margins, with room at the sides for loops."""
    return QSizeF(2 * max(metrics.gap, 32 * metrics.stroke), 0) + QSizeF(2, 2) * metrics.margin


def _placed(area: QRectF, place: tuple[float, float], room: QRectF) -> QRectF:
    def along(share: float, start: float, length: float, own: float) -> int:
        wanted = share * (length + 2 * start) - own / 2
        return round(max(start, min(wanted, start + length - own)))

    left = along(place[0], room.left(), room.width(), area.width())
    top = along(place[1], room.top(), room.height(), area.height())
    return QRectF(QPointF(left, top), area.size())


def _mean_sender_x(network: Network, group: Group, placed: dict[str, Box]) -> float:
    """Return the mean x of a group's senders. Sorting a level by it avoids crossings."""
    places = [
        placed[p.sender].area.center().x() for p in network.incoming(group) if p.sender in placed
    ]
    return sum(places) / len(places) if places else math.inf


def _box_size(group: Group, cell: int, metrics: Metrics) -> QSizeF:
    grid, caption = metrics.grid(group, cell).area, metrics.caption(group, metrics.text)
    if metrics.beside:
        inside = QSizeF(caption.width() + grid.width(), max(caption.height(), grid.height()))
    else:
        inside = QSizeF(max(caption.width(), grid.width()), caption.height() + grid.height())
    return inside + QSizeF(2, 2) * metrics.padding


def _make_box(group: Group, area: QRectF, cell: int, level: int, metrics: Metrics) -> Box:
    """Share out the inside of a box between its caption and its cells."""
    caption, rest = grown(area, -metrics.padding), grown(area, -metrics.padding)
    needed = metrics.caption(group, metrics.text)
    if metrics.beside:
        caption.setWidth(needed.width())
        rest.setLeft(caption.right())
    else:
        caption.setHeight(needed.height())
        rest.setTop(caption.bottom())
        caption.translate(0, -2)
    grid = metrics.grid(group, cell)
    corner = (rest.center() - grid.area.center()).toPoint()
    return Box(area, caption, replace(grid, corner=QPointF(corner)), level)


def _level_size(groups: list[Group], cell: int, metrics: Metrics) -> QSizeF:
    sizes = [_box_size(group, cell, metrics) for group in groups]
    width = sum(size.width() for size in sizes) + 1.5 * metrics.gap * (len(sizes) - 1)
    return QSizeF(width, max(size.height() for size in sizes))


def _extent(levels: list[list[Group]], cell: int, metrics: Metrics) -> QSizeF:
    sizes = [_level_size(groups, cell, metrics) for groups in levels]
    height = sum(size.height() for size in sizes) + metrics.gap * (len(sizes) - 1)
    return QSizeF(max((size.width() for size in sizes), default=0), height)
