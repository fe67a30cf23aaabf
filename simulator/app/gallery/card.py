"""One bundled example: its network in miniature, its title and the question that it answers."""

from functools import cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from simulator.app.look import theme
from simulator.app.network.diagram import THUMBNAIL, Diagram
from simulator.app.network.layout import least_size
from simulator.app.widgets.controls import STRETCH, column, label, row, tooltip
from simulator.app.widgets.drawing import rounded
from simulator.app.widgets.faults import guarded
from simulator.formats.bundled import Bundled
from simulator.model.arrays import Floats
from simulator.model.network import Group, Network
from simulator.model.snapshot import Snapshot

WIDTH, PICTURE_HEIGHT = 272, 140
CORNER = 40  # pixels at each side, kept clear for the labels


@guarded
class Thumbnail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(PICTURE_HEIGHT)
        self.snapshot: Snapshot | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        room = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            rounded(painter, room, 7, theme.current().panel)
            if self.snapshot:
                painter.translate(CORNER, 0)
                room.setWidth(room.width() - 2 * CORNER)
                shrink, diagram = _miniature(self.snapshot.network, room.width(), room.height())
                painter.scale(1 / shrink, 1 / shrink)
                room.setSize(room.size() * shrink)
                diagram.paint(painter, room, self.snapshot, _decoration)


class Card(QPushButton):
    def __init__(self, example: Bundled) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(example.title)
        self.setAccessibleDescription(example.question)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAutoDefault(True)  # so that Enter opens it too
        self.setFixedSize(WIDTH, PICTURE_HEIGHT + 4 * self.fontMetrics().height() + 40)
        self.thumbnail = Thumbnail()
        title = label(example.title, wrap=True)
        title.setFont(theme.font(1.1, bold=True))
        start, minutes = label("Start here"), label(f"{example.minutes} min", "muted")
        start.setObjectName("pill")
        for small in (start, minutes):
            small.setFont(theme.font(0.88))
        corners = row(*[start] * example.start_here, STRETCH, minutes)
        self.thumbnail.setLayout(column(corners, STRETCH, margins=(6, 6, 8, 6)))
        words = column(
            title,
            label(example.question, "muted", wrap=True),
            STRETCH,
            spacing=4,
            margins=(8, 2, 8, 0),
        )
        self.setLayout(column(self.thumbnail, words, margins=(7, 7, 7, 7)))

    def show_network(self, snapshot: Snapshot) -> None:
        self.thumbnail.snapshot = snapshot
        self.thumbnail.update()
        self.setToolTip(tooltip(snapshot.description) if snapshot.description else "")


@cache
def _miniature(network: Network, width: float, height: float) -> tuple[float, Diagram]:
    """By how much a network must shrink to fit, and its layout before that."""
    needed = least_size(network, THUMBNAIL)
    shrink = max(1, needed.width() / width, needed.height() / height)
    return shrink, Diagram(network, QRectF(0, 0, width * shrink, height * shrink), THUMBNAIL)


def _decoration(group: Group) -> Floats:
    """A fixed pattern of activity, as the gallery must not wait for the engine."""
    return np.random.default_rng(list(group.name.encode())).random(group.size, np.float32) ** 1.5
