"""The Network tab: the live diagram, with buttons beside whatever is selected."""

import math

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QResizeEvent

from simulator.app.document.document import Document
from simulator.app.document.frame import Cost
from simulator.app.document.parts import Part
from simulator.app.network.diagram import Diagram, metrics_for
from simulator.app.network.layout import least_height
from simulator.app.widgets.canvas import PART_ACTIONS, PartCanvas
from simulator.app.widgets.controls import STRETCH, Line, button, column, holder, label, row
from simulator.app.widgets.drawing import grown
from simulator.app.widgets.page import Page
from simulator.app.widgets.view import Actions

HINT = "Click an arrow, a group or a unit to lesion it."


class NetworkCanvas(PartCanvas):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document, actions, "Network diagram")
        self._diagram: Diagram | None = None
        self.buttons = {name: button(actions[name]) for name in PART_ACTIONS}
        self.cost = label(wrap=True)
        self.cost.setContentsMargins(8, 2, 8, 4)
        buttons = row(*self.buttons.values(), spacing=0)
        self._bar = holder(column(buttons, self.cost, spacing=0, margins=(3, 3, 3, 3)), "floating")
        self._bar.setParent(self)
        self._bar.hide()

    @property
    def diagram(self) -> Diagram:
        """Laid out again only when the network or the room changes."""
        snapshot, room, kept = self.document.frame.snapshot, QRectF(self.rect()), self._diagram
        if kept is None or kept.network is not snapshot.network or kept.room != room:
            self._diagram = kept = Diagram(
                snapshot, room, metrics_for(snapshot.network, room.height(), self.zoom)
            )
        kept.weigh(snapshot)
        return kept

    def least_height(self, width: int) -> int:
        network = self.document.network
        return math.ceil(least_height(network, metrics_for(network, height=0)))

    def part_at(self, point: QPointF) -> Part | None:
        return self.diagram.part_at(point)

    def paint(self, painter: QPainter) -> None:
        document = self.document
        self.diagram.paint(
            painter,
            self.in_sight,
            lambda group: document.values("output", group.name),
            document.selection.parts,
            None if self.pointer is None else self.part_at(self.pointer),
        )

    def refresh(self) -> None:
        self._place_bar()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_bar()

    def _place_bar(self) -> None:
        parts, outcome = self.document.selection.parts, self.document.frame.outcome
        anchor = self.diagram.area_of(parts[-1]) if parts else None
        self._bar.setVisible(anchor is not None)
        if anchor is None:
            return
        is_about_this = isinstance(outcome, Cost) and parts[-1].address in outcome.addresses
        self.cost.setText(outcome.change if isinstance(outcome, Cost) else "")
        self.cost.setVisible(is_about_this)
        width = sum(each.sizeHint().width() for each in self.buttons.values()) + 6
        self._bar.resize(
            width, max(self._bar.heightForWidth(width), self._bar.minimumSizeHint().height())
        )
        self._bar.move(self._clear_place(anchor).topLeft().toPoint())

    def _clear_place(self, anchor: QRectF) -> QRectF:
        """The nearest place, level with the selection, where the bar hides the least."""
        diagram, size, sight = self.diagram, QSizeF(self._bar.size()), grown(self.in_sight, -4)
        drawn = [box.area for box in diagram.boxes.values()]
        drawn += [grown(arrow.path.boundingRect(), 8) for arrow in diagram.arrows.values()]
        top = anchor.center().y() - 26
        edges = [x for area in drawn for x in (area.left() - 8 - size.width(), area.right() + 8)]
        places = [
            QRectF(
                QPointF(
                    max(sight.left(), min(x, sight.right() - size.width())),
                    max(sight.top(), min(top, sight.bottom() - size.height())),
                ),
                size,
            )
            for x in edges
        ]

        def badness(place: QRectF) -> float:
            # Only the buttons count, so that they stay put when the cost appears under them.
            buttons = QRectF(place.topLeft(), QSizeF(size.width(), 36))
            hidden = sum((both := buttons & area).width() * both.height() for area in drawn)
            return hidden + abs(place.center().x() - anchor.center().x())

        return min(places, key=badness)


class NetworkPage(Page):
    def __init__(self, document: Document, actions: Actions) -> None:
        self.canvas = canvas = NetworkCanvas(document, actions)
        super().__init__(document, actions, canvas)
        self._caption = Line("muted")
        self.setLayout(column(self.header(self._caption, STRETCH), self.zoomer, spacing=0))

    def refresh(self) -> None:
        document, trace = self.document, self.document.frame.trace
        shown = ""
        if trace and (examples := document.frame.snapshot.sets.get(trace.on)):
            tick = f", tick {document.tick}" * (trace.ticks > 1)
            shown = f"Set '{trace.on}', example '{examples.label(trace.example)}'{tick}.  "
        self._caption.setText(document.frame.obstacle or shown + HINT)
