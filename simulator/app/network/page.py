"""The Network tab: the live diagram, with buttons beside whatever is selected."""

from functools import lru_cache
from itertools import product, starmap

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent

from simulator.app.document import building
from simulator.app.document.document import Document
from simulator.app.document.frame import Cost
from simulator.app.document.parts import Part
from simulator.app.look import icons, theme
from simulator.app.network.diagram import Diagram
from simulator.app.network.gestures import Connecting, Cutting, Moving
from simulator.app.network.picture import NetworkPicture
from simulator.app.widgets.canvas import PART_ACTIONS, Gesture, PartCanvas
from simulator.app.widgets.controls import STRETCH, Line, button, column, holder, label, row
from simulator.app.widgets.drawing import grown, rounded, square, write
from simulator.app.widgets.notice import Notice
from simulator.app.widgets.page import PicturePage
from simulator.app.widgets.view import Actions

HANDLE, TALLEST_BAR = 18, 76
INVITATION = "Double-click to add a group: low for inputs, high for outputs."


class NetworkCanvas(PartCanvas[NetworkPicture]):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document, actions, "Network diagram", NetworkPicture)
        self._rename = actions["rename"]
        self.insertAction(actions["remove"], actions["add_group"])
        self.buttons = {name: button(actions[name]) for name in PART_ACTIONS}
        self.cost = label(wrap=True)
        self.cost.setContentsMargins(8, 2, 8, 4)
        buttons = row(*self.buttons.values(), spacing=0)
        self._bar = holder(column(buttons, self.cost, spacing=0, margins=(3, 3, 3, 3)), "floating")
        self._bar.setParent(self)
        self._bar.hide()

    @property
    def diagram(self) -> Diagram:
        return self.picture.diagram

    def handle_of(self, group: str) -> QRectF:
        """From where a group is connected to another."""
        return square(self.diagram.boxes[group].area.topRight() + QPointF(-4, 2), HANDLE)

    def press(self, event: QMouseEvent) -> Gesture | None:
        point = event.position()
        if sender := self._handle_at(point):
            return Connecting(self, self.handle_of(sender).center(), sender)
        super().press(event)
        if group := self.diagram.group_at(point):
            return Moving(self, point, group)
        return None if self.picture.part_at(point) else Cutting(self, point)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self.diagram.group_at(point):
            self._rename.trigger()
        elif self.picture.part_at(point) is None:
            building.add_group(self.document, height=1 - point.y() / self.height())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.gesture and self.gesture.begun:
            self._bar.hide()

    def cursor_at(self, point: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor if self._handle_at(point) else super().cursor_at(point)

    @property
    def reading(self) -> str:
        at_handle = self.pointer is not None and self._handle_at(self.pointer)
        return "Drag to a group to connect to it" if at_handle else super().reading

    def paint_marks(self, painter: QPainter) -> None:
        """Handles show near the pointer, and on any group that sends to nothing yet."""
        colours, network = theme.current(), self.document.network
        near = self.pointer is not None and self.diagram.group_at(self.pointer, HANDLE)
        for name in self.diagram.boxes:
            group = network.group(name)
            if name == near or not (group.is_output or network.outgoing(group)):
                handle = self.handle_of(name)
                rounded(painter, handle, HANDLE / 2, colours.accent, theme.pen(colours.canvas, 2))
                icons.draw(painter, "next", grown(handle, -3), colours.canvas, 3.5)
        if not self.diagram.boxes:
            write(painter, self.in_sight, INVITATION, colours.muted, font=theme.font(1.1))

    def refresh(self) -> None:
        if self.options.get("moving") and not (self.gesture or self.document.has_commands):
            self.choose(moving=None)
        self._place_bar()
        self.update()

    def _handle_at(self, point: QPointF) -> str | None:
        return next(
            (name for name in self.diagram.boxes if self.handle_of(name).contains(point)), None
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_bar()

    def _place_bar(self) -> None:
        parts, outcome = self.document.selection.parts, self.document.frame.outcome
        anchor = self.diagram.area_of(parts[-1]) if parts else None
        self._bar.setVisible(anchor is not None and not (self.gesture and self.gesture.begun))
        if anchor is None:
            return
        is_about_this = isinstance(outcome, Cost) and self.document.selection.title in outcome.label
        self.cost.setText(outcome.change.replace("; c", "\nC") if isinstance(outcome, Cost) else "")
        self.cost.setVisible(is_about_this)
        width = sum(each.sizeHint().width() for each in self.buttons.values()) + 6
        self._bar.resize(
            width, max(self._bar.heightForWidth(width), self._bar.minimumSizeHint().height())
        )
        sight = self.in_sight
        seen = (sight.x(), sight.y(), sight.width(), sight.height())
        self._bar.move(_clear_place(self.diagram, parts[-1], width, seen).toPoint())


@lru_cache(maxsize=1)
def _clear_place(diagram: Diagram, part: Part, width: int, seen: tuple[float, ...]) -> QPointF:
    """Near the selection, where the bar hides the least, with or without a cost under it."""
    anchor, sight = diagram.area_of(part) or QRectF(), grown(QRectF(*seen), -4)
    drawn = [grown(box.area, 8) for box in diagram.boxes.values()]
    drawn += [grown(arrow.path.boundingRect(), 8) for arrow in diagram.every_arrow]
    level, beside = anchor.center().y() - 26, anchor.left() - 8 - width
    corners = [(x, level) for a in drawn for x in (a.left() - 8 - width, a.right() + 8)]
    tops = [y for area in drawn for y in (area.top() - TALLEST_BAR, area.bottom())]
    corners += product((beside, sight.left(), sight.right()), tops)

    def kept_in_sight(x: float, y: float) -> QRectF:
        x = max(sight.left(), min(x, sight.right() - width))
        return QRectF(x, max(sight.top(), min(y, sight.bottom() - TALLEST_BAR)), width, TALLEST_BAR)

    def badness(place: QRectF) -> float:
        hidden = sum((both := place & area).width() * both.height() for area in drawn)
        distance = abs(place.center().x() - anchor.center().x()) + 8 * abs(place.top() - level)
        return hidden + distance + 1e6 * place.intersects(anchor)

    return min(starmap(kept_in_sight, corners), key=badness).topLeft()


class NetworkPage(PicturePage):
    def __init__(self, document: Document, actions: Actions) -> None:
        self.canvas = canvas = NetworkCanvas(document, actions)
        super().__init__(document, actions, canvas)
        self._caption, self.notice = Line("muted"), Notice(document, actions)
        self.tools = {n: button(actions[n], "small") for n in ("add_group", "single_links", "tidy")}
        header = self.header(self._caption, STRETCH, row(*self.tools.values(), spacing=4))
        body = column(header, self.zoomer, self.notice, spacing=0)
        body.setStretchFactor(self.zoomer, 1)
        self.setLayout(body)

    def toggle_links(self) -> None:
        self.canvas.choose(single_links=not self.canvas.picture.single_links)
        self.document.changed.emit()

    def refresh(self) -> None:
        hint = "Click to select; drag across arrows to cut them."
        if not any(self.canvas.diagram.arrows or self.canvas.diagram.links.keys):
            hint = "Drag from a group's round handle to connect it." * bool(
                self.canvas.diagram.boxes
            )
        self._caption.setText(".  ".join(filter(None, (self.document.moment, hint))))
