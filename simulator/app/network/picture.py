"""The network diagram of a scene."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from simulator.app.document.parts import LinkPart, Part, UnitPart
from simulator.app.document.readings import root_mean_square
from simulator.app.network.diagram import Diagram, badges, metrics_for
from simulator.app.network.layout import least_size
from simulator.app.network.single_links import is_small
from simulator.app.widgets.picture import Picture, Table
from simulator.model.network import Network


@lru_cache(maxsize=2)
def _laid_out(network: Network, width: float, height: float, zoom: float, links: bool) -> Diagram:
    metrics = metrics_for(network, width, height, zoom)
    return Diagram(network, QRectF(0, 0, width, height), metrics, single_links=links)


@lru_cache(maxsize=2)
def _least_size(network: Network, width: float, height: float) -> QSizeF:
    return least_size(network, metrics_for(network, width, height))


@dataclass(eq=False)
class NetworkPicture(Picture):
    single_links: bool = False
    moving: tuple[str, float, float] | None = None  # a group that is being dragged, and its place

    @cached_property
    def diagram(self) -> Diagram:
        network, size = self.scene.network, self.size
        if self.moving and network.has_group(name := self.moving[0]):
            network = network.with_group(replace(network.group(name), place=self.moving[1:]))
        links = self.single_links and is_small(network)
        return _laid_out(network, size.width(), size.height(), self.zoom, links)

    def least_size(self, room: QSizeF) -> QSizeF:
        return _least_size(self.scene.network, room.width(), room.height())

    def part_at(self, point: QPointF) -> Part | None:
        return self.diagram.part_at(point)

    def paint(self, painter: QPainter, sight: QRectF) -> None:
        scene = self.scene
        self.diagram.paint(
            painter,
            sight,
            scene.frame.snapshot,
            lambda group: scene.values("output", group.name),
            scene.selection.parts,
        )

    def reading_at(self, point: QPointF) -> str:
        match self.part_at(point):
            case UnitPart(name, None):
                return " · ".join(
                    [super().reading_at(point), *badges(self.scene.network.group(name))]
                )
        return super().reading_at(point)

    def paint_hover(self, painter: QPainter, point: QPointF) -> None:
        if part := self.part_at(point):
            self.diagram.paint_halo(painter, part, 0.1)

    def table(self) -> Table:
        network, snapshot = self.scene.network, self.scene.frame.snapshot
        rows: list[list[object]] = [["part", "size", "lesioned", "frozen", "RMS weight", "types"]]
        for group in network.groups:
            lesioned = UnitPart(group.name).lesioned(network).marked
            rows.append([group.name, group.size, lesioned, None, None, ", ".join(badges(group))])
        for part in (LinkPart(projection.key) for projection in network.projections):
            (lesioned, links), frozen = part.lesioned(network), part.frozen(network).marked
            size = root_mean_square(snapshot, part)
            rows.append([part.address, links, lesioned, frozen, size, None])
        return rows
