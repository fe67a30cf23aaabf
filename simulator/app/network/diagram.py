"""A network laid out and painted, for the Network tab and for the gallery's thumbnails."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from simulator.app.document.parts import LinkPart, Part, UnitPart
from simulator.app.document.readings import root_mean_square
from simulator.app.look import theme
from simulator.app.network.arrows import route
from simulator.app.network.layout import Box, Metrics, arrange, least_height
from simulator.app.widgets import drawing
from simulator.app.widgets.drawing import LEFT, grown, rounded, text_width, write
from simulator.engine.stages import STAGES
from simulator.model.arrays import Floats
from simulator.model.network import Group, Key, Network
from simulator.model.snapshot import Snapshot

CAPTION = 22
BADGE_TEXT = 0.78
BADGE_PADDING, BADGE_GAP = 12, 4
PICKABLE_CELL = 6  # pixels; a click on smaller cells means their group

THUMBNAIL = Metrics(14, 1, padding=3, caption=lambda _: QSizeF(0, 0), gap=14, margin=8, stroke=0.45)


def metrics_for(network: Network, height: float, zoom: float = 1.0) -> Metrics:
    """Roomy boxes if they fit in `height`, and otherwise low ones."""
    largest_group = max((group.size for group in network.groups), default=1)
    smallest_cell = max(2, min(int(130 / math.sqrt(largest_group)), 16))
    roomy = Metrics(round(34 * zoom), smallest_cell, 8, _caption_size, 44 * zoom**0.5, margin=10)
    if least_height(network, roomy) <= height:
        return roomy
    return replace(roomy, padding=4, gap=26 * zoom**0.5, margin=6, stroke=0.8, beside=True)


def badges(group: Group) -> list[str]:
    """A word or two for each thing that sets a group apart."""
    words = [STAGES[stage].badge for stage in group.stages] + ["targets"] * group.is_output
    return list(dict.fromkeys(filter(None, words)))


class Diagram:
    def __init__(self, snapshot: Snapshot, room: QRectF, metrics: Metrics) -> None:
        self.network, self.room, self._metrics = snapshot.network, room, metrics
        self.boxes = arrange(self.network, room, metrics)
        self.arrows = route(self.network, self.boxes, metrics.stroke)
        self._weighed: Snapshot | None = None
        self._widths: dict[Key, float] = {}
        self._marks = {key: self._marks_of(LinkPart(key)) for key in self.arrows}
        self.weigh(snapshot)

    def weigh(self, snapshot: Snapshot) -> None:
        """Make each arrow thicker with the RMS of its weights."""
        if snapshot is not self._weighed:
            self._weighed = snapshot
            for key in self.arrows:
                strength = math.tanh(root_mean_square(snapshot.weights(key)) / 2.5)
                self._widths[key] = max(1.0, (1.2 + 3.8 * strength) * self._metrics.stroke)

    def part_at(self, point: QPointF) -> Part | None:
        for name, box in self.boxes.items():
            if box.area.contains(point):
                pickable = box.grid.cell >= PICKABLE_CELL
                return UnitPart(name, box.grid.unit_at(point) if pickable else None)
        return next((LinkPart(key) for key, a in self.arrows.items() if a.is_at(point)), None)

    def area_of(self, part: Part) -> QRectF | None:
        """Where a part is drawn, if it is."""
        if isinstance(part, LinkPart):
            arrow = self.arrows.get(part.key)
            return drawing.square(arrow.middle, 20) if arrow else None
        if (box := self.boxes.get(part.group)) is None:
            return None
        return box.area if part.unit is None else box.grid.area_of(part.unit)

    def paint(
        self,
        painter: QPainter,
        sight: QRectF,
        outputs: Callable[[Group], Floats | None],
        selected: Collection[Part] = (),
        hovered: Part | None = None,
    ) -> None:
        chosen = {part.key for part in selected if isinstance(part, LinkPart)}
        for key in self.arrows:
            self._paint_arrow(painter, key, key in chosen, hovered == LinkPart(key))
        holding = {part.group for part in selected if isinstance(part, UnitPart)}
        for name, box in self.boxes.items():
            self._paint_box(painter, box, name in holding or hovered == UnitPart(name))
            box.grid.paint(painter, sight, outputs(box.grid.group))
        for part in selected:
            if isinstance(part, UnitPart) and (area := self.area_of(part)):
                drawing.selection_ring(painter, area, 10 if part.unit is None else 4)

    def _marks_of(self, part: LinkPart) -> tuple[bool, list[str]]:
        """Whether a projection is wholly cut, and the icons that it carries."""
        lesioned, frozen = part.lesioned(self.network), part.frozen(self.network)
        return lesioned.whole, ["cross"] * (lesioned.marked > 0) + ["freeze"] * (frozen.marked > 0)

    def _paint_arrow(self, painter: QPainter, key: Key, selected: bool, hovered: bool) -> None:
        colours, arrow, (cut, marks) = theme.current(), self.arrows[key], self._marks[key]
        if selected or hovered:
            halo = theme.faded(colours.accent, 0.22 if selected else 0.1)
            painter.strokePath(arrow.path, theme.pen(halo, 16))
        ink = colours.failed if cut else colours.text if selected else colours.ghost
        arrow.paint(painter, ink, 2 if cut else self._widths[key], dashed=cut)
        for place, mark in enumerate(marks):
            centre = arrow.middle + QPointF(22 * (place - (len(marks) - 1) / 2), 0)
            drawing.medallion(
                painter, centre, mark, colours.failed if mark == "cross" else colours.accent
            )

    def _paint_box(self, painter: QPainter, box: Box, emphasised: bool) -> None:
        colours, group = theme.current(), box.grid.group
        outline = theme.pen(colours.muted if emphasised else colours.line)
        if not group.healthy.any():
            outline = theme.pen(colours.failed, 1.5, Qt.PenStyle.DashLine)
        rounded(painter, grown(box.area, -0.5), self._metrics.padding + 2, colours.canvas, outline)
        if not box.caption.isEmpty():
            self._paint_caption(painter, group, box.caption.adjusted(4, 0, -4, 0))

    def _paint_caption(self, painter: QPainter, group: Group, line: QRectF) -> None:
        colours, bold, small = theme.current(), theme.font(bold=True), theme.font(BADGE_TEXT)
        write(painter, line, group.name, colours.text, LEFT, bold)
        after_name = line.adjusted(text_width(group.name, bold) + 6, 1, 0, 0)
        write(painter, after_name, f"{group.size:,}", colours.muted, LEFT)
        right = line.right()
        for badge in reversed(badges(group)):
            width = text_width(badge, small) + BADGE_PADDING
            pill = QRectF(right - width, line.center().y() - 8, width, 16)
            rounded(painter, pill, pill.height() / 2, colours.tint)
            write(painter, pill, badge, colours.accent, font=small)
            right -= width + BADGE_GAP


def _caption_size(group: Group) -> QSizeF:
    small = theme.font(BADGE_TEXT)
    pills = sum(text_width(badge, small) + BADGE_PADDING + BADGE_GAP for badge in badges(group))
    words = text_width(group.name, theme.font(bold=True)) + text_width(f"{group.size:,}")
    return QSizeF(math.ceil(words + pills + 22), CAPTION)
