"""Hinton's squares: area is magnitude and colour is sign."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from simulator.app.look import theme
from simulator.app.look.theme import Theme
from simulator.app.weights.blocks import Block
from simulator.app.widgets import tiles
from simulator.app.widgets.cells import cross
from simulator.app.widgets.drawing import grown, rounded, square
from simulator.model.arrays import Floats, Mask
from simulator.model.network import Network

SMALLEST_SQUARES = 5  # device pixels; in smaller cells the shade stands for the area
MOST_SAMPLED = 20_000


def scale_for(matrices: Iterable[Floats]) -> float:
    """The magnitude that fills a cell: the 99th percentile, rounded up to two figures."""
    flat = [matrix.ravel() for matrix in matrices]
    stride = (sum(values.size for values in flat) // MOST_SAMPLED) | 1
    sample = np.abs(np.concatenate([np.zeros(1), *(values[::stride] for values in flat)]))
    top = float(np.percentile(sample[np.isfinite(sample)], 99, method="higher"))
    if top == 0:
        return 1.0
    unit = 10.0 ** (math.floor(math.log10(top)) - 1)
    return math.ceil(top / unit) * unit


def paint_block(
    painter: QPainter, sight: QRectF, block: Block, network: Network, weights: Floats, scale: float
) -> None:
    """Only the links in sight are looked at."""
    projection, pixel = block.projection, 1 / painter.device().devicePixelRatioF()
    rows, columns = region = tiles.in_sight(block.area, block.cell, sight)
    if not weights[region].size:
        return
    corner = block.area.topLeft() + QPointF(columns.start, rows.start) * block.cell
    pool = max(1, round(pixel / block.cell))
    values = largest_in_patches(weights[region], pool) / scale

    def marked(mask: Mask | None) -> Mask:
        return np.zeros(values.shape, bool) if mask is None else mask[region][::pool, ::pool]

    def layer(design: tiles.Design, indices: tiles.Indices | int, where: Mask) -> None:
        if where.any():
            shown = np.where(where, indices, tiles.BLANK).astype(np.uint8)
            tiles.draw(painter, corner, block.cell * pool, design, shown)

    ends = (network.group(projection.sender), network.group(projection.receiver))
    damaged = any(holder.lesioned is not None for holder in (projection, *ends))
    present, cut = (
        ~marked(projection.absent),
        marked(network.silenced(projection) if damaged else None),
    )
    indices = tiles.quantised(values)
    layer(hinton_square, indices, present & ~cut)
    layer(_faint_square, indices, present & cut)
    layer(cross, tiles.STEPS, present & cut)
    if round(block.cell / pixel) >= SMALLEST_SQUARES:
        layer(_dot, tiles.STEPS, present & ~cut & (abs(values) > 1))
        layer(_outline, tiles.STEPS, present & marked(projection.frozen))


def hinton_square(painter: QPainter, tile: QRectF, value: float, colours: Theme) -> None:
    if tile.width() < SMALLEST_SQUARES:
        painter.fillRect(tile, tiles.shade(value, colours))
        return
    face = _face(tile)
    rounded(painter, face, tile.width() / 12, colours.zero)
    mark = square(face.center(), face.width() * math.sqrt(abs(value)))
    rounded(painter, mark, mark.width() / 12, colours.positive if value > 0 else colours.negative)


def _faint_square(painter: QPainter, tile: QRectF, value: float, colours: Theme) -> None:
    """A lesioned link keeps its weight, for when it is healed."""
    painter.setOpacity(0.22)
    hinton_square(painter, tile, value, colours)


def _dot(painter: QPainter, tile: QRectF, value: float, colours: Theme) -> None:
    """The mark of a weight too large for its cell."""
    rounded(
        painter,
        square(_face(tile).center(), tile.width() / 4),
        tile.width(),
        QColor(colours.canvas),
    )


def _outline(painter: QPainter, tile: QRectF, value: float, colours: Theme) -> None:
    """The mark of a frozen link."""
    width = max(1, tile.width() // 18)
    rounded(
        painter,
        grown(_face(tile), -width / 2),
        tile.width() / 12,
        outline=theme.pen(colours.muted, width),
    )


def _face(tile: QRectF) -> QRectF:
    gap = max(1, round(tile.width() / 16))
    return tile.adjusted(0, 0, -gap, -gap)


def largest_in_patches(values: NDArray[Any], pool: int) -> NDArray[Any]:
    """The value of largest magnitude in each `pool` x `pool` patch."""
    if pool == 1:
        return values
    high = low = values
    for _ in "rows", "columns":
        high, low = _fold(np.maximum, high, pool).T, _fold(np.minimum, low, pool).T
    return np.where(high >= -low, high, low)


def _fold(keep: np.ufunc, values: NDArray[Any], pool: int) -> NDArray[Any]:
    result = values[::pool].copy()
    for offset in range(1, pool):
        rows = values[offset::pool]
        keep(result[: len(rows)], rows, out=result[: len(rows)])
    return result
