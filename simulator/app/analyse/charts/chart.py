"""What all charts have in common: things to point at, and a key."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from simulator.app.document.figures import number
from simulator.app.look import theme
from simulator.app.look.theme import Theme
from simulator.app.widgets import tiles
from simulator.app.widgets.drawing import LEFT, rounded, selection_ring, square, text_width, write
from simulator.app.widgets.picture import Picture, Table
from simulator.studies.bands import Doubles

REACH = 12  # pixels; a point nearer the pointer than this is under it
KEY_ROW, KEY_MARK, MOST_KEY_ROWS, LONGEST_LABEL = 18, 22, 4, 180
LAPS = (Qt.PenStyle.SolidLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)


class Example(NamedTuple):
    on: str
    number: int


class Damage(NamedTuple):
    """A place in a lesion study."""

    target: int
    severity: int


class Spot(NamedTuple):
    """Something under the pointer."""

    area: QRectF
    reading: str
    subject: Example | Damage | None = None  # what a click on it is about


class KeyEntry(NamedTuple):
    name: str
    pen: QPen


@dataclass(eq=False, kw_only=True)
class Chart(Picture):
    title: str = ""

    @property
    def caption(self) -> str:
        return self.title

    @property
    def drawn_from(self) -> object:
        return self.chosen

    @property
    def chosen(self) -> Example:
        return Example(self.scene.selection.on or "", self.scene.selection.example)

    def height_for(self, width: float) -> float:
        """The height at which it looks best, where nothing else decides."""
        return self.least_size(QSizeF(width, 0)).height() or 0.48 * width

    def spot_at(self, point: QPointF) -> Spot | None:
        return None

    def reading_at(self, point: QPointF) -> str:
        return spot.reading if (spot := self.spot_at(point)) else ""

    def paint_hover(self, painter: QPainter, point: QPointF) -> None:
        if spot := self.spot_at(point):
            rounded(painter, spot.area, 4, outline=theme.pen(theme.current().text, 1.5))


@dataclass(eq=False, kw_only=True)
class Remark(Chart):
    """In place of a chart that cannot be drawn."""

    text: str = ""

    def paint(self, painter: QPainter, sight: QRectF) -> None:
        painter.setFont(theme.font())
        painter.setPen(QColor(theme.current().muted))
        flags = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
        painter.drawText(self.area.adjusted(40, 0, -40, 0), flags, self.text)

    def height_for(self, width: float) -> float:
        return 60

    def table(self) -> Table:
        return [[self.text]]


def percent(share: float) -> str:
    return f"{share:z.0%}".replace("-", "−")


def wording(is_share: bool) -> Callable[[float], str]:
    return percent if is_share else number


def series_pen(place: int, width: float = 2) -> QPen:
    """When the colours run out, they come round again in another line style."""
    lap, ink = divmod(place, len(inks := theme.current().series))
    return theme.pen(inks[ink], width, LAPS[lap % len(LAPS)])


def dashed() -> QPen:
    return theme.pen(theme.current().muted, 1.2, Qt.PenStyle.DashLine)


def dot(painter: QPainter, centre: QPointF, colour: str | QColor, size: float = 9) -> None:
    rounded(painter, square(centre, size), size / 2, colour, theme.pen(theme.current().canvas))


def ring(painter: QPainter, centre: QPointF) -> None:
    selection_ring(painter, square(centre, 16), 8)


def swatch(painter: QPainter, tile: QRectF, value: float, colours: Theme) -> None:
    """A tile of the legend for plain shades."""
    painter.fillRect(tile, tiles.shade(value, colours))


def nearest(pixels: Doubles, point: QPointF) -> int | None:
    distances = np.nan_to_num(np.hypot(*(pixels - (point.x(), point.y())).T), nan=np.inf)
    return int(distances.argmin()) if distances.size and distances.min() <= REACH else None


def widest(labels: Sequence[str]) -> float:
    return min(max(map(text_width, labels), default=0) + 2, LONGEST_LABEL)


def key_height(entries: Sequence[KeyEntry], width: float) -> float:
    return max((area.bottom() for area in _key_areas(entries, width)), default=0)


def paint_key(painter: QPainter, corner: QPointF, width: float, key: Sequence[KeyEntry]) -> None:
    for (name, pen), place in zip(key, _key_areas(key, width), strict=False):
        area = place.translated(corner)
        middle, inset = area.center().y(), pen.widthF() / 2
        painter.setPen(pen)
        painter.drawLine(QLineF(area.left() + inset, middle, area.left() + 16 - inset, middle))
        write(painter, area.adjusted(KEY_MARK, 0, 0, 0), name, theme.current().text, LEFT)


def _key_areas(entries: Sequence[KeyEntry], width: float) -> Iterator[QRectF]:
    left, row = 0.0, 0
    for entry in entries:
        needed = min(text_width(entry.name) + KEY_MARK + 2, width)
        if left + needed > width:
            left, row = 0, row + 1
        if row == MOST_KEY_ROWS:
            return
        yield QRectF(left, row * KEY_ROW, needed, KEY_ROW)
        left += needed + 18
