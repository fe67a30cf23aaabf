"""Every link of a small network as a line of its own: colour is sign, and width magnitude."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from simulator.app.document.parts import LinkPart
from simulator.app.look import theme
from simulator.app.network.arrows import Arrow
from simulator.app.network.layout import Box
from simulator.model.network import Key, Network
from simulator.model.snapshot import Snapshot

MOST_UNITS = 40
REACH = 4  # how near a click must come, in pixels


def is_small(network: Network) -> bool:
    return sum(group.size for group in network.groups if not group.is_bias) <= MOST_UNITS


class SingleLinks:
    """For the projections between neighbouring rows of units. The others keep their arrows."""

    def __init__(self, network: Network, boxes: dict[str, Box]) -> None:
        self._network = network
        self.lines = {
            part: line
            for projection in network.projections
            for part, line in _lines(network, projection.key, boxes)
        }
        self.arrows = {part: Arrow.straight(line) for part, line in self.lines.items()}
        self.keys = {part.key for part in self.lines}

    def part_at(self, point: QPointF) -> LinkPart | None:
        distances = {part: _distance(line, point) for part, line in self.lines.items()}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest and distances[nearest] <= REACH else None

    def paint(self, painter: QPainter, snapshot: Snapshot) -> None:
        colours, network = theme.current(), self._network
        weights = {key: snapshot.weights(key) for key in self.keys}
        cut = {key: network.silenced(LinkPart(key).projection(network)) for key in self.keys}
        scale = max([1.0, *(float(abs(matrix).max()) for matrix in weights.values())])
        for part, line in self.lines.items():
            share = weights[part.key][part.region].item() / scale
            if cut[part.key][part.region].item():
                painter.setPen(theme.pen(colours.failed, 1, Qt.PenStyle.DashLine))
                painter.drawLine(line)
            else:
                ink = colours.positive if share > 0 else colours.negative
                faded = theme.faded(ink, 0.3 + 0.6 * abs(share))
                self.arrows[part].paint(painter, faded, 0.6 + 2.6 * abs(share))


def _lines(network: Network, key: Key, boxes: dict[str, Box]) -> Iterator[tuple[LinkPart, QLineF]]:
    sender, receiver = boxes.get(key.sender), boxes.get(key.receiver)
    if not (sender and receiver and abs(sender.level - receiver.level) == 1):
        return
    if sender.grid.rows > 1 or receiver.grid.rows > 1 or not sender.is_clear_of(receiver):
        return
    ascends = sender.area.top() > receiver.area.top()
    alongside = [p.key for p in network.projections if set(p.key[:2]) == set(key[:2])]
    lane = (alongside.index(key) + 0.5) / len(alongside) - 0.5

    def port(box: Box, unit: int, at_top: bool) -> QPointF:
        x = box.grid.area_of(unit).center().x() + lane * box.grid.cell * 0.8
        return QPointF(x, box.area.top() - 1 if at_top else box.area.bottom() + 1)

    for start, end in np.argwhere(network.present(LinkPart(key).projection(network))).tolist():
        line = QLineF(port(sender, start, ascends), port(receiver, end, not ascends))
        yield LinkPart(key, start, end), line


def _distance(line: QLineF, point: QPointF) -> float:
    along = QPointF.dotProduct(point - line.p1(), line.p2() - line.p1()) / line.length() ** 2
    return QLineF(point, line.pointAt(max(0.0, min(along, 1.0)))).length()
