"""The Weights tab: a Hinton diagram with a block for each projection."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from simulator.app.document.document import Document
from simulator.app.document.parts import LinkPart, Part, UnitPart
from simulator.app.look import theme
from simulator.app.weights import blocks
from simulator.app.weights.blocks import NUMBERS, SIDE, TITLE_TEXT, Block
from simulator.app.weights.squares import hinton_square, paint_block, scale_for
from simulator.app.widgets import tiles
from simulator.app.widgets.canvas import PartCanvas
from simulator.app.widgets.controls import STRETCH, Chooser, Line, column
from simulator.app.widgets.drawing import (
    LEFT,
    RIGHT,
    grown,
    label_step,
    selection_ring,
    text_width,
    write,
)
from simulator.app.widgets.legend import Legend
from simulator.app.widgets.page import Page
from simulator.app.widgets.view import Actions
from simulator.model.network import Group, Projection

EVERYTHING = "All projections"
LABEL_TEXT = 0.75


class Hinton(PartCanvas):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document, actions, "Hinton diagram")
        self.only: Part | None = None  # the group or projection that the view is narrowed to
        self.scale = 1.0
        self._arranged: tuple[object, list[Block]] = (None, [])

    @property
    def projections(self) -> list[Projection]:
        """Those to show, with the biases last."""
        network = self.document.network
        shown = [p for p in network.projections if self.only is None or self.only.touches(p.key)]
        return sorted(shown, key=lambda projection: network.group(projection.sender).is_bias)

    @property
    def blocks(self) -> list[Block]:
        network, pixel = self.document.network, 1 / self.devicePixelRatioF()
        if self._arranged[0] != (basis := (network, self.only, self.size(), pixel)):
            room = QSizeF(self.size())
            self._arranged = (
                basis,
                blocks.arrange(network, self.projections, room, self.zoom, pixel),
            )
        return self._arranged[1]

    def least_height(self, width: int) -> int:
        return round(blocks.least_height(self.document.network, self.projections, width))

    def part_at(self, point: QPointF) -> Part | None:
        return next(filter(None, (block.part_at(point) for block in self.blocks)), None)

    def paint(self, painter: QPainter) -> None:
        snapshot, sight = self.document.frame.snapshot, self.in_sight
        for block in self.blocks:
            weights = snapshot.weights(block.projection.key)
            paint_block(painter, sight, block, snapshot.network, weights, self.scale)
            self._paint_labels(painter, sight, block)
            for area in self._selected_areas(block):
                selection_ring(painter, grown(area, 0.5), 2)

    def _selected_areas(self, block: Block) -> list[QRectF]:
        key, areas = block.projection.key, []
        for part in self.document.selection.parts:
            if isinstance(part, LinkPart):
                areas += [block.area_of(part.sender, part.receiver)] * (part.key == key)
            elif part.unit is not None:
                areas += [block.area_of(part.unit, None)] * (part.group == key.sender)
                areas += [block.area_of(None, part.unit)] * (part.group == key.receiver)
        return areas

    def _paint_labels(self, painter: QPainter, sight: QRectF, block: Block) -> None:
        colours, key, font = theme.current(), block.projection.key, theme.font(LABEL_TEXT)
        title = LinkPart(key).title
        write(
            painter, block.title_area, title, colours.text, LEFT, theme.font(TITLE_TEXT, bold=True)
        )
        senders, receivers = (self.document.network.group(name) for name in key[:2])
        rows, columns = tiles.in_sight(block.area, block.cell, sight)
        for unit, text in _labels(senders, rows, label_step(block.cell, 12), SIDE - 4):
            y = block.area_of(unit, None).center().y()
            write(
                painter,
                QRectF(block.area.left() - SIDE - 12, y - 7, SIDE + 8, 14),
                text,
                colours.muted,
                RIGHT,
                font,
            )
        needed = text_width(str(receivers.size - 1), font) + 5
        for unit, text in _labels(receivers, columns, label_step(block.cell, needed), block.cell):
            x = block.area_of(None, unit).center().x()
            write(
                painter,
                QRectF(x - 50, block.area.top() - NUMBERS, 100, NUMBERS),
                text,
                colours.muted,
                font=font,
            )


class WeightsPage(Page):
    def __init__(self, document: Document, actions: Actions) -> None:
        self.hinton = hinton = Hinton(document, actions)
        super().__init__(document, actions, hinton)
        self.filter = Chooser("Projections to show")
        self.filter.textActivated.connect(lambda text: self.narrow_to(self._filters()[text]))
        self._legend = Legend(hinton_square)
        hint = Line("muted")
        hint.setText("Rows send, columns receive.")
        self.setLayout(
            column(self.header(self.filter, self._legend, hint, STRETCH), self.zoomer, spacing=4)
        )

    def show_weights_of(self, parts: Sequence[Part]) -> None:
        """Narrow the view to the group or projection of a single part."""
        match parts:
            case [UnitPart(group)]:
                self.narrow_to(UnitPart(group))
            case [LinkPart(key)]:
                self.narrow_to(LinkPart(key))
            case _:
                self.narrow_to(None)

    def narrow_to(self, part: Part | None) -> None:
        self.hinton.only = part
        self.refresh()
        self.zoomer.fit()

    def refresh(self) -> None:
        hinton, snapshot, filters = self.hinton, self.document.frame.snapshot, self._filters()
        if hinton.only not in filters.values():
            hinton.only = None
        self.filter.offer(
            list(filters), next(k for k, part in filters.items() if part == hinton.only)
        )
        hinton.scale = scale_for(snapshot.weights(p.key) for p in hinton.projections)
        self._legend.show_range(-hinton.scale, hinton.scale)
        hinton.update()

    def _filters(self) -> dict[str, Part | None]:
        network = self.document.network
        groups = {
            f"To and from {g.name}": UnitPart(g.name) for g in network.groups if not g.is_bias
        }
        links = {LinkPart(p.key).title: LinkPart(p.key) for p in network.projections}
        return {EVERYTHING: None, **groups, **links}


def _labels(group: Group, span: slice, step: int, room: float) -> list[tuple[int, str]]:
    """Every `step`th unit in sight, by name if all the names fit, and otherwise by number."""
    if group.is_bias:
        return []
    units = range(-(-span.start // step) * step, min(span.stop, group.size), step)
    font = theme.font(LABEL_TEXT)
    named = (
        step == 1
        and group.unit_names
        and all(text_width(group.unit_names[u], font) <= room for u in units)
    )
    return [(unit, group.unit_names[unit] if named else str(unit)) for unit in units]
