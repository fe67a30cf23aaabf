"""The canvas on which a plot can be zoomed, panned and read with a crosshair."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from simulator.app.document.document import Document
from simulator.app.document.parts import Part, UnitPart
from simulator.app.look import theme
from simulator.app.plots.axes import FIRST_X, Range, Ranges
from simulator.app.plots.plane import Plane, Pointer
from simulator.app.plots.plot import Hotspot, Plot
from simulator.app.plots.preload import import_step
from simulator.app.plots.range_dialog import RangeDialog
from simulator.app.widgets.canvas import Canvas, PictureType
from simulator.app.widgets.controls import container, row
from simulator.app.widgets.drawing import draw_rounded, grown, square
from simulator.app.widgets.exceptions import reports_exceptions
from simulator.app.widgets.menu_button import IconButton
from simulator.app.widgets.picture import Picture
from simulator.app.widgets.view import Actions

if TYPE_CHECKING:
    from simulator.app.plots.graphics.view import PlotView

LEFT_BUTTON = Qt.MouseButton.LeftButton
BUTTON_SIZE = 22  # pixels


class PlotCanvas(Canvas[PictureType]):
    """A canvas that shows its picture in a pyqtgraph view whenever that is a `Plot`.

    It keeps the user's ranges and hidden names, so that they outlast each picture.
    """

    x_range_changed = Signal(object)  # the first x axis's range, or None for the whole
    has_zoom_buttons = True

    def __init__(
        self, document: Document, actions: Actions, name: str, kind: type[PictureType]
    ) -> None:
        super().__init__(document, actions, name, kind)
        self.ranges: Ranges = {}
        self.hidden = frozenset[str]()
        self._plot: Plot | None = None  # the one in the view
        self._plot_key: object = None
        self._pressed_at: QPointF | None = None
        self._update_timer = QTimer(self, singleShot=True)  # makes many changes into one update
        self._update_timer.timeout.connect(self._update_view)
        self._overlay = _Overlay(self)
        self._menu_items = [QAction("Axis Ranges…", self), QAction("Show All", self)]
        self.buttons = [IconButton("Type the ranges", "more"), IconButton("Show all", "fit")]
        acts = self.ask_for_ranges, self.show_all
        for item, button, act in zip(self._menu_items, self.buttons, acts, strict=True):
            item.triggered.connect(act)
            item.setVisible(False)
            button.clicked.connect(act)
            button.setFixedSize(BUTTON_SIZE, BUTTON_SIZE)
        self.addActions(self._menu_items)
        self._zoom_bar = container(row(*self.buttons, spacing=0, margins=(2, 0, 0, 0)))
        self._zoom_bar.setParent(self)
        self._zoom_bar.hide()

    @cached_property
    def view(self) -> "PlotView":
        """The pyqtgraph view, which is made when a plot is first shown."""
        from simulator.app.plots.graphics.view import PlotView  # pyqtgraph is slow to import

        view = PlotView(self)
        view.lower()
        view.viewport().installEventFilter(self)
        view.zoomed.connect(self._add_ranges)
        view.legend_clicked.connect(self._toggle_hidden)
        return view

    @property
    def planes(self) -> list[Plane]:
        """The conversion between data and pixels for each subplot that is shown."""
        return self.view.planes if self._plot else []

    @property
    def figure(self) -> Picture:
        """The picture to export. A plot keeps its zoom and its hidden curves."""
        picture = self.picture
        if isinstance(picture, Plot):
            return replace(picture, ranges=self.ranges, hidden=self.hidden)
        return picture

    @property
    def hover_text(self) -> str:
        if self._plot and self.pointer is not None and (pointer := self.pointer_at(self.pointer)):
            return self._plot.reading_at(pointer)
        return super().hover_text

    def pointer_at(self, point: QPointF) -> Pointer | None:
        """Return where a point is on the plot, or None if it is not between a pair of axes."""
        pointers = (Pointer(point, index, plane) for index, plane in enumerate(self.planes))
        return next((each for each in pointers if self._reach(each).contains(point)), None)

    def hotspot_at(self, point: QPointF) -> Hotspot | None:
        """Return the part of the plot at a point that responds to the pointer, if there is one."""
        pointer = self.pointer_at(point)
        return self._plot.hotspot_under(pointer) if self._plot and pointer else None

    def part_at(self, point: QPointF) -> Part | None:
        subject = hotspot.subject if (hotspot := self.hotspot_at(point)) else None
        return subject if isinstance(subject, UnitPart) else super().part_at(point)

    def share_x_with(self, other: "PlotCanvas[Any]") -> None:
        """Make this plot's x axis zoom and pan with another's, from now on."""
        self.set_x_range(other.ranges.get(FIRST_X))
        self.x_range_changed.connect(other.set_x_range)
        other.x_range_changed.connect(self.set_x_range)

    def set_x_range(self, ends: Range | None) -> None:
        """Zoom the first x axis to a range or, for None, show the whole of it."""
        others = {axis: each for axis, each in self.ranges.items() if axis != FIRST_X}
        self.set_ranges({**others, FIRST_X: ends} if ends else others)

    def set_ranges(self, ranges: Ranges) -> None:
        """Zoom some axes to these ranges, and show the whole of the others."""
        before, self.ranges = self.ranges, ranges
        if self._plot:
            self.view.set_ranges(ranges)
        self._zoom_bar.setVisible(bool(ranges) and self.has_zoom_buttons)
        if before.get(FIRST_X) != ranges.get(FIRST_X):
            self.x_range_changed.emit(ranges.get(FIRST_X))

    def zoom_by(self, factor: float) -> bool:
        if self._plot:
            self.view.zoom_by(factor)
        return bool(self._plot)

    def show_all(self) -> None:
        self.set_ranges({})

    def ask_for_ranges(self) -> None:
        """Open a dialog in which the range of each axis can be typed."""
        axes = self.view.content.axes
        shown = {axis: self.view.range_of(axis) for axis in axes}
        RangeDialog(self, axes, shown, self._add_ranges).open()

    def click(self, point: QPointF) -> None:
        """Act on a press and release of the left button that was not a drag."""

    def redraw(self) -> None:
        """Have the view show the present plot soon, or hide it for another kind of picture."""
        if isinstance(self.picture, Plot):
            self._update_timer.start()
        else:
            self._show_plot(None)
            super().redraw()

    def paint_hover(self, painter: QPainter, point: QPointF) -> None:
        """Outline the hotspot at a point, or else draw the crosshair with a dot on each line."""
        if not (self._plot and (pointer := self.pointer_at(point))):
            super().paint_hover(painter, point)
            return
        colours, plane = theme.current(), pointer.plane
        painter.setPen(theme.pen(theme.faded(colours.muted, 0.6)))
        painter.drawLine(QLineF(point.x(), plane.area.top(), point.x(), plane.area.bottom()))
        if not self.view.content.subplots[pointer.subplot].y.is_rows:
            painter.drawLine(QLineF(plane.area.left(), point.y(), plane.area.right(), point.y()))
        if hotspot := self._plot.hotspot_under(pointer):
            draw_rounded(painter, hotspot.area, 4, outline=theme.pen(colours.text, 1.5))
            return
        for line, value in self._plot.crossings(pointer):
            if plane.area.contains(dot := plane.point(pointer.values[0], value)):
                draw_rounded(painter, square(dot, 6), 3, line.pen.color())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Handle the view's mouse events too, and keep from it those that it must not act on."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            is_plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier  # type: ignore[attr-defined]
            return is_plain and _can_scroll(self)
        if isinstance(event, QMouseEvent):
            had_gesture = self.gesture is not None
            self.event(event)
            event.accept()
            return had_gesture or bool(self.gesture) or event.button() == Qt.MouseButton.RightButton
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        if not isinstance(picture := self.picture, Plot):
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(self.background))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            picture.paint_outside(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._overlay.resize(self.size())
        if self.isVisible():
            self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position() if event.button() == LEFT_BUTTON else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = event.position() - (self._pressed_at or event.position())
        if moved.manhattanLength() >= QApplication.startDragDistance():
            self._pressed_at = None
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._pressed_at is not None:
            self._pressed_at = None
            self.click(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.pointer_at(event.position()):
            self.show_all()

    def _update_view(self) -> None:
        picture = self.picture
        key = self._paint_key, picture.selection_key, self.hidden, theme.current()
        if not (isinstance(picture, Plot) and self.isVisible()):
            return
        if not import_step():
            self._update_timer.start()
        elif self._plot is None or key != self._plot_key:
            self._plot_key = key
            self._show_plot(replace(picture, hidden=self.hidden))

    def _show_plot(self, plot: Plot | None) -> None:
        if plot is None and self._plot is None:
            return
        before = self.view.content.axes if self._plot else None
        self._plot = None
        if plot is None:
            self.show_all()
        else:
            content = plot.content
            axes = content.axes
            # A range means nothing once its axis shows another quantity, or has another scale.
            self.set_ranges(
                {
                    each: ends
                    for each, ends in self.ranges.items()
                    if each in axes and (before is None or axes[each].is_like(before.get(each)))
                }
            )
            self.view.display(content, plot.plot_area.size(), self.ranges)
            is_above = content.subplots[0].x_side == "top"  # The corner beside the x axis is free.
            self._zoom_bar.move(0, 0 if is_above else self.view.height() - BUTTON_SIZE)
        self._plot = plot
        self.view.setVisible(plot is not None)
        self._overlay.setVisible(plot is not None)
        for item in self._menu_items:
            item.setVisible(plot is not None)
        # The view asks for its own repaint, and would be painted twice if we asked too.
        self.update(self.visibleRegion().subtracted(self.view.geometry() if plot else QRect()))

    def _reach(self, pointer: Pointer) -> QRectF:
        """Return the area of a subplot that answers the pointer, which takes in rows' labels."""
        area = grown(pointer.plane.area, 1)
        if self.view.content.subplots[pointer.subplot].y.is_rows:
            area.setLeft(0)
        return area

    def _add_ranges(self, ranges: Ranges) -> None:
        self.set_ranges({**self.ranges, **ranges})

    def _toggle_hidden(self, name: str) -> None:
        self.hidden ^= {name}
        self.redraw()


@reports_exceptions
class _Overlay(QWidget):
    """A transparent sheet over the view, on which the canvas draws its crosshair and text."""

    def __init__(self, canvas: Canvas[Any]) -> None:
        super().__init__(canvas)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        canvas = self.parent()
        assert isinstance(canvas, Canvas)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            canvas.paint_pointer(painter, QRectF(canvas.visible_area))


def _can_scroll(widget: QWidget | None) -> bool:
    """Whether a widget is in a scroll area that has more above or below, which the wheel is for."""
    while widget and not isinstance(widget, QScrollArea):
        widget = widget.parentWidget()
    return isinstance(widget, QScrollArea) and widget.verticalScrollBar().maximum() > 0
