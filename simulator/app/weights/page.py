"""The Weights tab: what to show of which links, with their statistics."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from simulator.app.document import commands
from simulator.app.document.document import Document
from simulator.app.document.observer import Wish
from simulator.app.document.parts import LinkPart, Part, Several, UnitPart
from simulator.app.look import theme
from simulator.app.parameters.editors import WEIGHT, NumberField
from simulator.app.weights import blocks
from simulator.app.weights.fields import Fields
from simulator.app.weights.hinton import Hinton, LinkPicture
from simulator.app.weights.values import DERIVATIVES, LAST_STEP, WEIGHTS, LinkValue, statistics
from simulator.app.widgets.canvas import Gesture, PartCanvas
from simulator.app.widgets.controls import STRETCH, Chooser, Line, button, column, row
from simulator.app.widgets.drawing import rounded
from simulator.app.widgets.page import PicturePage
from simulator.app.widgets.view import Actions
from simulator.model.snapshot import KeptWeights

EVERYTHING = "All projections"
LAYOUTS: dict[str, tuple[type[LinkPicture], blocks.Layout | None]] = {
    "Best fit": (Hinton, None),
    "One matrix": (Hinton, blocks.matrix),
    "Blocks": (Hinton, blocks.shelves),
    "Receptive fields": (Fields, None),
}


class LinkCanvas(PartCanvas[LinkPicture]):
    """A drag selects links, and a double click opens a field for one link's weight."""

    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document, actions, "Hinton diagram", Hinton)
        self.editor = NumberField(WEIGHT, partial(commands.set_weight, document))
        self.editor.setParent(self)
        self.editor.setFixedWidth(84)
        self.editor.hide()
        self.editor.settled.connect(self._close_editor)

    def press(self, event: QMouseEvent) -> Gesture | None:
        self._close_editor()
        super().press(event)
        return _Marquee(self, event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        part, editor = self.picture.part_at(event.position()), self.editor
        if isinstance(part, LinkPart) and part.is_one_link:
            self.document.select(parts=(part,))
            editor.show_value(self.document.frame.snapshot.weights(part.key)[part.region].item())
            editor.adjustSize()
            editor.move(event.position().toPoint() - editor.rect().center())
            editor.show()
            editor.setFocus(Qt.FocusReason.TabFocusReason)

    def _close_editor(self) -> None:
        if self.editor.hasFocus():
            self.setFocus()
        self.editor.hide()


class _Marquee(Gesture):
    def __init__(self, canvas: LinkCanvas, start: QPointF) -> None:
        super().__init__(start)
        self._canvas = canvas

    @property
    def _area(self) -> QRectF:
        return QRectF(self.start, self.end).normalized().adjusted(0, 0, 1e-3, 1e-3)

    def paint(self, painter: QPainter) -> None:
        accent = theme.current().accent
        rounded(painter, self._area, 2, theme.faded(accent, 0.15), theme.pen(accent))

    def finish(self) -> None:
        if isinstance(picture := self._canvas.picture, Hinton):
            self._canvas.document.select(parts=picture.links_in(self._area))


class WeightsPage(PicturePage):
    def __init__(self, document: Document, actions: Actions) -> None:
        self.canvas = canvas = LinkCanvas(document, actions)
        super().__init__(document, actions, canvas)
        self._opened = KeptWeights(tuple((v.key, v.weight) for v in document.opened.links))
        self.values, self.filter = Chooser("Values to show"), Chooser("Projections to show")
        self.values.textActivated.connect(lambda text: self.show_values(self._choices()[text]))
        self.filter.textActivated.connect(lambda text: self.narrow_to(self._filters()[text]))
        self.layouts = Chooser("Arrangement")
        self.layouts.offer(list(LAYOUTS), "Best fit")
        self.layouts.textActivated.connect(self._arrange)
        for chooser in (self.values, self.filter, self.layouts):
            chooser.setMinimumWidth(90)
        self.lock = button(actions["lock_scale"], "small", text=False)
        self.statistics = Line("muted")
        self.statistics.setFont(theme.font(0.9))
        self._described: object = None
        kept = button(actions["keep_weights"], "link")
        header = self.header(
            self.values, self.filter, self.layouts, STRETCH, self.legend, self.lock
        )
        footer = row(self.statistics, STRETCH, kept, margins=(16, 0, 8, 4))
        self.setLayout(column(header, self.zoomer, footer, spacing=4))

    def show_weights_of(self, parts: Sequence[Part]) -> None:
        """Narrow the view to the groups and projections of some parts."""
        match parts:
            case [UnitPart(group)]:
                self.narrow_to(UnitPart(group))
            case [LinkPart(key)]:
                self.narrow_to(LinkPart(key))
            case _:
                self.narrow_to(Several(tuple(parts)) if parts else None)

    def show_change_since(self, name: str | None) -> None:
        """Since some kept weights or, if there are none of that name, the weights themselves."""
        self.show_values(self._choices().get(_change_since(name), WEIGHTS))

    def narrow_to(self, part: Part | Several | None) -> None:
        self.choose(only=part)
        self.zoomer.fit()

    def show_values(self, shown: LinkValue) -> None:
        self.wish_for(Wish.GRADIENTS if shown == DERIVATIVES else Wish.NONE)
        self.choose(shown=shown, locked=None)

    def toggle_lock(self) -> None:
        picture = self.canvas.picture
        self.choose(locked=None if picture.locked else picture.reach)

    def toggle_greyscale(self) -> None:
        self.choose(greyscale=not self.canvas.picture.greyscale)

    def choose(self, **options: object) -> None:
        self.canvas.choose(**options)
        self.document.changed.emit()

    def refresh(self) -> None:
        canvas, filters, choices = self.canvas, self._filters(), self._choices()
        only = canvas.picture.only if canvas.picture.only in filters.values() else None
        canvas.choose(only=only, shown=choices.get(canvas.picture.shown.label, WEIGHTS))
        picture = canvas.picture
        self.filter.offer(list(filters), next(k for k, part in filters.items() if part == only))
        self.values.offer(list(choices), picture.shown.label)
        self.legend.show_scale(picture.scale)
        self._describe(picture)

    def _describe(self, picture: LinkPicture) -> None:
        """The selected links if some are in view, and else all that are."""
        network, values, frame = self.document.network, picture.values, self.document.frame
        parts = self.document.selection.parts
        chosen = [part for part in parts if isinstance(part, LinkPart) and part.key in values]
        basis = (frame.snapshot, bool(frame.gradients), picture.shown, picture.only, chosen)
        if basis != self._described:
            self._described, arrays = basis, []
            for part in chosen or map(LinkPart, values):
                absent, some = part.projection(network).absent, values[part.key][part.region]
                arrays.append(some if absent is None else some[~absent[part.region]])
            self.statistics.setText("Selected: " * bool(chosen) + statistics(arrays))

    def _arrange(self, name: str) -> None:
        self.canvas.kind, layout = LAYOUTS[name]
        self.choose(layout=layout)
        self.zoomer.fit()

    def _choices(self) -> dict[str, LinkValue]:
        kept = self.document.frame.snapshot.kept_weights
        changes = [LinkValue("Change since opening", self._opened)]
        changes += [LinkValue(_change_since(name), weights) for name, weights in kept.items()]
        return {shown.label: shown for shown in (WEIGHTS, DERIVATIVES, LAST_STEP, *changes)}

    def _filters(self) -> dict[str, Part | Several | None]:
        network = self.document.network
        groups = {
            f"To and from {g.name}": UnitPart(g.name) for g in network.groups if not g.is_bias
        }
        links = {LinkPart(p.key).title: LinkPart(p.key) for p in network.projections}
        only = self.canvas.picture.only
        is_several = isinstance(only, Several) and all(p.exists(network) for p in only.parts)
        return {
            EVERYTHING: None,
            **({"Those chosen": only} if is_several else {}),
            **groups,
            **links,
        }


def _change_since(name: str | None) -> str:
    return f"Change since '{name}'"
