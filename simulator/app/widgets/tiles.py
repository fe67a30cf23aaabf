"""Drawing a great many small squares at once.

Each possible square is painted once, as a tile. A grid is then one NumPy lookup and one image,
so its cost follows the pixels on screen and not the number of values.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from simulator.app.look import theme
from simulator.app.look.theme import Theme

STEPS = 127  # on each side of zero
BLANK = 2 * STEPS + 1  # the index of the tile with nothing on it
FORMAT = QImage.Format.Format_ARGB32_Premultiplied

Indices = NDArray[np.uint8]
# Paints a value from -1 to 1 in a square, given in device pixels.
Design = Callable[[QPainter, QRectF, float, Theme], None]


def quantised(values: NDArray[Any]) -> Indices:
    """The tile for each value, clipped to the range -1 to 1. NaN is blank."""
    steps = np.rint(np.clip(values, -1, 1) * STEPS) + STEPS
    return np.asarray(np.nan_to_num(steps, nan=BLANK), np.uint8)


def shade(value: float, colours: Theme) -> QColor:
    """The colour of a value from -1 to 1: from negative, through the zero tile, to positive."""
    start, end = QColor(colours.zero), QColor(colours.positive if value > 0 else colours.negative)
    channels = zip(start.getRgbF(), end.getRgbF(), strict=True)  # type: ignore[call-overload]
    return QColor.fromRgbF(*(a + (b - a) * abs(value) for a, b in channels))


def draw(painter: QPainter, corner: QPointF, cell: float, design: Design, indices: Indices) -> None:
    """Draw rows x columns of tiles, each `cell` wide, with the first at `corner`."""
    rows, columns = indices.shape
    used = np.flatnonzero(np.bincount(indices.ravel(), minlength=BLANK)[:BLANK])
    if not used.size:
        return
    side = max(1, round(cell * painter.device().devicePixelRatioF()))
    tiles = _tile_set(design, side, theme.current()).with_painted(used)
    pixels = np.ascontiguousarray(tiles[indices].transpose(0, 2, 1, 3))
    image = QImage(pixels.data, columns * side, rows * side, FORMAT)
    painter.drawImage(QRectF(corner.x(), corner.y(), columns * cell, rows * cell), image)


def in_sight(area: QRectF, cell: float, sight: QRectF) -> tuple[slice, slice]:
    """The rows and columns of a grid that fall within `sight`."""

    def span(start: float, low: float, high: float) -> slice:
        return slice(max(0, int((low - start) / cell)), max(0, int((high - start) / cell) + 1))

    return (
        span(area.top(), sight.top(), sight.bottom()),
        span(area.left(), sight.left(), sight.right()),
    )


class _TileSet:
    """Tiles are painted when first needed, so that resizing a view stays quick."""

    def __init__(self, design: Design, side: int, colours: Theme) -> None:
        self._design, self._side, self._colours = design, side, colours
        self._tiles = np.zeros((BLANK + 1, side, side), np.uint32)
        self._painted = np.zeros(BLANK, bool)

    def with_painted(self, wanted: NDArray[np.intp]) -> NDArray[np.uint32]:
        side = self._side
        for index in wanted[~self._painted[wanted]]:
            image = QImage(self._tiles[index].data, side, side, FORMAT)
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                value = (int(index) - STEPS) / STEPS
                self._design(painter, QRectF(0, 0, side, side), value, self._colours)
        self._painted[wanted] = True
        return self._tiles


_tile_set = lru_cache(maxsize=16)(_TileSet)
