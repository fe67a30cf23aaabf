"""A picture, with its caption and legend, as an image, an SVG or a table. None needs a window."""

import math
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from simulator.app.look import theme
from simulator.app.widgets import legend
from simulator.app.widgets.drawing import LEFT, write
from simulator.app.widgets.picture import Picture
from simulator.formats.files import write_bytes
from simulator.formats.tables import write_table

FOOTER = 28
SHARPNESS = 2  # pixels of an image to each of the picture's


def svg(
    picture: Picture,
    colours: theme.Theme = theme.LIGHT,
    sight: QRectF | None = None,
    *,
    captioned: bool = True,
) -> bytes:
    sight, buffer = sight or picture.area, QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(round(QGuiApplication.primaryScreen().logicalDotsPerInch()))
    generator.setSize(_size(sight))
    generator.setViewBox(QRectF(QPointF(), _size(sight)))
    generator.setTitle(picture.caption)
    generator.setDescription("")
    _render(picture, generator, colours, sight, captioned)
    return bytes(buffer.data().data())


def image(
    picture: Picture,
    colours: theme.Theme = theme.LIGHT,
    sight: QRectF | None = None,
    *,
    captioned: bool = True,
) -> QImage:
    sight = sight or picture.area
    result = QImage(_size(sight) * SHARPNESS, QImage.Format.Format_RGB32)
    result.setDevicePixelRatio(SHARPNESS)
    _render(picture, result, colours, sight, captioned)
    return result


def save(picture: Picture, path: Path, colours: theme.Theme, sight: QRectF | None = None) -> None:
    """As a table, an SVG or else a PNG, by the name's ending."""
    match path.suffix.lower():
        case ".csv":
            write_table(path, picture.table())
        case ".svg":
            write_bytes(path, svg(picture, colours, sight))
        case _:
            write_bytes(path, png(image(picture, colours, sight)))


def png(pixels: QImage) -> bytes:
    buffer = QBuffer()
    pixels.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _size(sight: QRectF) -> QSize:
    return QSize(math.ceil(sight.width()), math.ceil(sight.height()) + FOOTER)


def _render(
    picture: Picture, device: QPaintDevice, colours: theme.Theme, sight: QRectF, captioned: bool
) -> None:
    with theme.using(colours), QPainter(device) as painter:
        painter.fillRect(QRectF(QPointF(), _size(sight)), QColor(colours.canvas))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-sight.topLeft())
        picture.paint(painter, sight)
        picture.paint_selection(painter)
        footer = QRectF(sight.left(), sight.bottom(), sight.width(), FOOTER)
        painter.fillRect(footer, QColor(colours.canvas))
        if scale := picture.scale:
            footer.adjust(0, 0, -legend.width_of(scale) - 12, 0)
            legend.paint(painter, footer.topRight() + QPointF(0, (FOOTER - legend.CELL) / 2), scale)
        if captioned:
            write(painter, footer.adjusted(12, 0, -8, 0), picture.caption, colours.muted, LEFT)
