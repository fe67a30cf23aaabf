"""The Hinton diagram: a block for each projection, with a square for each link."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from simulator.app.document.figures import number
from simulator.app.document.frame import Frame
from simulator.app.document.parts import LinkPart, Part, Several, UnitPart
from simulator.app.look import theme
from simulator.app.weights import blocks
from simulator.app.weights.blocks import (
    LABEL_TEXT,
    LONGEST_NAME,
    NAMED_FROM,
    NUMBERS,
    TITLE_TEXT,
    Block,
    Layout,
    Ruler,
    Sheet,
    ruler_depth,
)
from simulator.app.weights.squares import hinton_square, paint_block, printed_square
from simulator.app.weights.values import WEIGHTS, LinkValue
from simulator.app.widgets import drawing, tiles
from simulator.app.widgets.drawing import LEFT, RIGHT, grown, label_step, text_width, write
from simulator.app.widgets.picture import Picture, Scale, Table
from simulator.model.arrays import Floats
from simulator.model.network import Key, Projection

LEGIBLE_CELL = 10  # pixels; a matrix with smaller cells gives way to shelves


@lru_cache(maxsize=1)
def _values(
    frame: Frame, shown: LinkValue, keys: tuple[Key, ...]
) -> tuple[dict[Key, Floats], float]:
    values = {key: shown.of(frame, key) for key in keys}
    return values, tiles.scale_for(values.values())


@dataclass(eq=False)
class LinkPicture(Picture):
    """Some value of each link of some projections."""

    shown: LinkValue = WEIGHTS
    only: Part | Several | None = None  # the group or projection that it is narrowed to
    locked: float | None = None  # the scale, if it is not to follow the values
    layout: Layout | None = None  # None: a matrix, if that can be read
    greyscale: bool = False

    @property
    def drawn_from(self) -> object:
        frame = self.scene.frame
        return frame.snapshot, bool(frame.gradients), self.scene.selection.parts

    @cached_property
    def projections(self) -> tuple[Projection, ...]:
        """By receiver, each one's biases last."""
        network = self.scene.network
        return tuple(
            projection
            for group in network.groups
            for projection in sorted(
                network.incoming(group), key=lambda p: network.group(p.sender).is_bias
            )
            if self.only is None or self.only.touches(projection.key)
        )

    @property
    def values(self) -> dict[Key, Floats]:
        return _values(self.scene.frame, self.shown, tuple(p.key for p in self.projections))[0]

    @property
    def reach(self) -> float:
        keys = tuple(p.key for p in self.projections)
        return self.locked or _values(self.scene.frame, self.shown, keys)[1]

    def reading_at(self, point: QPointF) -> str:
        part = self.part_at(point)
        if isinstance(part, LinkPart) and part.is_one_link and self.shown != WEIGHTS:
            value = self.values[part.key][part.region].item()
            return f"{part.title}: {self.shown.label.lower()} {number(value)}"
        return super().reading_at(point)

    def table(self) -> Table:
        yield "projection", "sender", "receiver", self.shown.label.lower()
        for projection in self.projections:
            present, name = self.scene.network.present(projection), str(projection.key)
            values = self.values[projection.key][present]
            for link, value in zip(np.argwhere(present).tolist(), values, strict=True):
                yield name, *link, value


@dataclass(eq=False)
class Hinton(LinkPicture):
    @property
    def caption(self) -> str:
        updates = self.scene.frame.snapshot.progress.updates
        return f"{self.shown.label} at update {updates:,}. Rows send, columns receive."

    @property
    def scale(self) -> Scale:
        return Scale(printed_square if self.greyscale else hinton_square, -self.reach, self.reach)

    @cached_property
    def sheet(self) -> Sheet:
        return self._fitted(self._layout, self.zoom)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self.sheet.blocks

    def least_size(self, room: QSizeF) -> QSizeF:
        """Room enough for the largest block to be worth looking at."""
        network, projections = self.scene.network, self.projections
        if not projections:
            return QSizeF(0, 0)
        longest = max(max(network.shape(projection)) for projection in projections)
        return (self.layout or blocks.shelves)(
            network, projections, room.width(), min(6, 160 / longest)
        ).size

    def part_at(self, point: QPointF) -> Part | None:
        titled = (heading.part for heading in self.sheet.headings if heading.area.contains(point))
        return next(titled, None) or next(iter(self.links_in(drawing.square(point, 1e-3))), None)

    def links_in(self, area: QRectF) -> tuple[LinkPart, ...]:
        return tuple(filter(None, (block.links_in(area) for block in self.blocks)))

    def paint(self, painter: QPainter, sight: QRectF) -> None:
        colours, bold = theme.current(), theme.font(TITLE_TEXT, bold=True)
        if not self.blocks:
            write(painter, self.area, "There are no links yet.", colours.muted, font=theme.font())
        with theme.using(theme.PRINT) if self.greyscale else nullcontext():
            for block in self.blocks:
                if self.greyscale:  # or white squares would run into the gaps
                    painter.fillRect(block.area.adjusted(-1, -1, 0, 0), QColor(theme.PRINT.ghost))
                values = self.values[block.projection.key]
                paint_block(painter, sight, block, self.scene.network, values, self.reach)
        for heading in self.sheet.headings:
            title = heading.part.title
            if text_width(title, bold) > heading.area.width() and isinstance(
                heading.part, LinkPart
            ):
                title = heading.part.key.sender
            write(painter, heading.area, title, colours.text, LEFT, bold)
        for ruler in self.sheet.rulers:
            _paint_ruler(painter, sight, ruler)
        for block in self.blocks:
            for area in self._selected_areas(block):
                drawing.selection_ring(painter, grown(area, 0.5), 2)

    @property
    def _layout(self) -> Layout:
        """Chosen as if it were not zoomed. A matrix has one place for each pair of groups."""
        if len({p.key[:2] for p in self.projections}) < len(self.projections):
            return blocks.shelves
        if self.layout or not self.projections:
            return self.layout or blocks.shelves
        cell = self._fitted(blocks.matrix, 1).blocks[0].cell
        return blocks.matrix if min(cell.width(), cell.height()) >= LEGIBLE_CELL else blocks.shelves

    def _fitted(self, layout: Layout, zoom: float) -> Sheet:
        room = (self.size * zoom / self.zoom).toSize()
        return blocks.fitted(
            layout,
            self.scene.network,
            self.projections,
            (room.width(), room.height()),
            zoom,
            self.pixel,
        )

    def _selected_areas(self, block: Block) -> list[QRectF]:
        key, areas = block.projection.key, []
        for part in self.scene.selection.parts:
            match part:
                case LinkPart(its_key, sender, receiver) if its_key == key:
                    areas.append(block.area_of(sender, receiver))
                case UnitPart(group, int(unit)):
                    areas += [block.area_of(unit, None)] if group == key.sender else []
                    areas += [block.area_of(None, unit)] if group == key.receiver else []
        return areas


def _paint_ruler(painter: QPainter, sight: QRectF, ruler: Ruler) -> None:
    """Every so many units in sight: or each by its name if the cells are large enough."""
    group, area, font = ruler.group, ruler.area, theme.font(LABEL_TEXT)
    if group.is_bias:
        return
    cell = (area.height() if ruler.senders else area.width()) / group.size
    span = tiles.in_sight(area, cell, sight)[not ruler.senders]
    named = any(group.unit_names) and cell >= NAMED_FROM
    depth = ruler_depth(group, cell, senders=ruler.senders)
    step = (
        1
        if named
        else label_step(
            cell,
            (11 if cell >= 4 else 24)
            if ruler.senders
            else text_width(str(group.size - 1), font) + 5,
        )
    )
    units = range(-(-span.start // step) * step, min(span.stop, group.size), step)
    for unit in units:
        text, along, ink = (
            group.unit_names[unit] if named else str(unit),
            (unit + 0.5) * cell,
            theme.current().muted,
        )
        if ruler.senders:
            place = QRectF(area.left() - 4 - LONGEST_NAME, area.top() + along - 7, LONGEST_NAME, 14)
            write(painter, place, text, ink, RIGHT, font)
        elif depth > NUMBERS:
            painter.save()
            painter.translate(area.left() + along, area.top() - 4)
            painter.rotate(-90)
            write(painter, QRectF(0, -7, LONGEST_NAME, 14), text, ink, LEFT, font)
            painter.restore()
        else:
            place = QRectF(area.left() + along - 50, area.top() - NUMBERS, 100, NUMBERS)
            write(painter, place, text, ink, font=font)
