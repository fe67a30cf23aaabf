"""Where each projection's block goes: left to right, in as many shelves as it takes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF

from simulator.app.document.parts import LinkPart
from simulator.app.look import theme
from simulator.app.widgets.drawing import text_width
from simulator.model.network import Network, Projection

LARGEST_CELL = 44
TITLE, NUMBERS = 18, 15  # the heights of the two rows above a block
SIDE = 26  # for the senders' numbers
GAP = 10
TITLE_TEXT = 0.9


@dataclass(frozen=True)
class Block:
    """Senders are its rows and receivers its columns."""

    projection: Projection
    area: QRectF
    cell: float  # under a pixel, if the block has more links than there is room for

    @property
    def title_area(self) -> QRectF:
        width = max(self.area.width(), _title_width(self.projection))
        return QRectF(self.area.left(), self.area.top() - NUMBERS - TITLE, width, TITLE)

    def area_of(self, sender: int | None, receiver: int | None) -> QRectF:
        """Of one link or, with None for either end, a whole row or column."""
        area = QRectF(self.area)
        if sender is not None:
            area.setRect(area.x(), area.y() + sender * self.cell, area.width(), self.cell)
        if receiver is not None:
            area.setRect(area.x() + receiver * self.cell, area.y(), self.cell, area.height())
        return area

    def part_at(self, point: QPointF) -> LinkPart | None:
        if self.title_area.contains(point):
            return LinkPart(self.projection.key)
        offset = point - self.area.topLeft()
        if 0 <= offset.x() < self.area.width() and 0 <= offset.y() < self.area.height():
            return LinkPart(
                self.projection.key, int(offset.y() / self.cell), int(offset.x() / self.cell)
            )
        return None


def arrange(
    network: Network, projections: Sequence[Projection], room: QSizeF, zoom: float, pixel: float
) -> list[Block]:
    """The blocks at the largest size that fits, centred. `pixel` is the size of a device pixel."""
    blocks: list[Block] = []
    for cell in _cell_sizes(LARGEST_CELL * min(zoom, 2), pixel) if projections else ():
        blocks = _shelve(network, projections, room.width(), cell)
        extent = extent_of(blocks)
        if extent.boundedTo(room) == extent:
            break
    spare = (room - extent_of(blocks)).expandedTo(QSizeF(0, 0)) / 2
    shift = QPointF(round(spare.width()), round(spare.height())) * (zoom == 1)
    return [Block(b.projection, b.area.translated(shift), b.cell) for b in blocks]


def least_height(network: Network, projections: Sequence[Projection], width: float) -> float:
    """Room enough for the largest block to be worth looking at."""
    longest = max((max(network.shape(projection)) for projection in projections), default=1)
    return extent_of(_shelve(network, projections, width, min(8, 240 / longest))).height()


def extent_of(blocks: Sequence[Block]) -> QSizeF:
    right = max((block.title_area.right() for block in blocks), default=0)
    bottom = max((block.area.bottom() for block in blocks), default=0)
    return QSizeF(right + GAP, bottom + GAP)


def _cell_sizes(largest: float, pixel: float) -> Iterator[float]:
    """Whole device pixels while there are squares to keep sharp; at last, links to a pixel."""
    yield from (pixels * pixel for pixels in range(int(largest / pixel), 4, -1))
    yield from (quarters * pixel / 4 for quarters in range(17, 3, -1))
    yield from (pixel / links for links in (2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128, 256, 1024))


def _shelve(
    network: Network, projections: Sequence[Projection], width: float, cell: float
) -> list[Block]:
    blocks: list[Block] = []
    left = top = bottom = 0.0
    for projection in projections:
        senders, receivers = network.shape(projection)
        needed = SIDE + max(receivers * cell, _title_width(projection)) + GAP
        if left and left + needed > width:
            left, top = 0, math.ceil(bottom + GAP)
        area = QRectF(left + SIDE, top + TITLE + NUMBERS, receivers * cell, senders * cell)
        blocks.append(Block(projection, area, cell))
        left, bottom = math.ceil(left + needed), max(bottom, area.bottom())
    return blocks


def _title_width(projection: Projection) -> float:
    return text_width(LinkPart(projection.key).title, theme.font(TITLE_TEXT, bold=True))
