"""Where the groups go: in levels, with the inputs at the bottom."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF

from simulator.app.widgets.cells import Grid, columns_for
from simulator.app.widgets.drawing import grown
from simulator.model.network import Group, Network


@dataclass(frozen=True)
class Metrics:
    """The sizes, in pixels, that tell a full diagram from a thumbnail."""

    largest_cell: int
    smallest_cell: int
    padding: float
    caption: Callable[[Group], QSizeF]
    gap: float  # the least between levels; it may grow to twice this
    margin: float
    stroke: float = 1  # a scale for arrows
    beside: bool = False  # captions go beside their cells, not above, to save height


@dataclass(frozen=True)
class Box:
    area: QRectF
    caption: QRectF
    grid: Grid
    level: int


def levels_of(network: Network) -> list[list[Group]]:
    """Each group goes just above the highest earlier group that feeds it."""
    level: dict[str, int] = {}
    groups = [group for group in network.groups if not group.is_bias]
    for group in groups:
        below = [level[p.sender] for p in network.incoming(group) if p.sender in level]
        level[group.name] = 0 if group.is_input else max(below, default=-1) + 1
    for group in groups:  # a group with nothing below it, such as a context, sits under its target
        above = [level[p.receiver] for p in network.outgoing(group) if p.receiver != group.name]
        if level[group.name] == 0 and not group.is_input and above:
            level[group.name] = max(0, min(above) - 1)
    heights = sorted(set(level.values()))
    return [[group for group in groups if level[group.name] == height] for height in heights]


def least_height(network: Network, metrics: Metrics) -> float:
    return _extent(levels_of(network), metrics.smallest_cell, metrics).height() + 2 * metrics.margin


def arrange(network: Network, room: QRectF, metrics: Metrics) -> dict[str, Box]:
    """A box for each group, by name, with the largest cells that fit."""
    levels = levels_of(network)
    free = room.size() - QSizeF(2 * metrics.gap, 0) - QSizeF(2, 2) * metrics.margin
    for cell in range(metrics.largest_cell, metrics.smallest_cell - 1, -1):
        extent = _extent(levels, cell, metrics)
        if extent.boundedTo(free) == extent:
            break
    gaps = max(1, len(levels) - 1)
    slack = max(0.0, min((free.height() - extent.height()) / gaps, metrics.gap))
    bottom = room.center().y() + (extent.height() + slack * (len(levels) - 1)) / 2

    boxes: dict[str, Box] = {}
    for level, groups in enumerate(levels):
        span = _level_size(groups, cell, metrics)
        left = room.center().x() - span.width() / 2
        for group in sorted(groups, key=lambda group: _pull(network, group, boxes)):
            size = _box_size(group, cell, metrics)
            top = bottom - (span.height() + size.height()) / 2
            area = QRectF(QPointF(round(left), round(top)), size)
            boxes[group.name] = _furnish(group, area, cell, level, metrics)
            left += size.width() + 1.5 * metrics.gap
        bottom -= span.height() + metrics.gap + slack
    return boxes


def _pull(network: Network, group: Group, placed: dict[str, Box]) -> float:
    """The mean position of a group's senders. Sorting a level by it avoids crossings."""
    places = [
        placed[p.sender].area.center().x() for p in network.incoming(group) if p.sender in placed
    ]
    return sum(places) / len(places) if places else math.inf


def _box_size(group: Group, cell: int, metrics: Metrics) -> QSizeF:
    grid, caption = Grid(group, columns_for(group), cell, QPointF()).area, metrics.caption(group)
    if metrics.beside:
        inside = QSizeF(caption.width() + grid.width(), max(caption.height(), grid.height()))
    else:
        inside = QSizeF(max(caption.width(), grid.width()), caption.height() + grid.height())
    return inside + QSizeF(2, 2) * metrics.padding


def _furnish(group: Group, area: QRectF, cell: int, level: int, metrics: Metrics) -> Box:
    """Share out the inside of a box between its caption and its cells."""
    caption, rest = grown(area, -metrics.padding), grown(area, -metrics.padding)
    if metrics.beside:
        caption.setWidth(metrics.caption(group).width())
        rest.setLeft(caption.right())
    else:
        caption.setHeight(metrics.caption(group).height())
        rest.setTop(caption.bottom())
        caption.translate(0, -2)
    grid = Grid(group, columns_for(group), cell, QPointF())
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
