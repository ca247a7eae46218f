"""Figures as files. They are always drawn on white, for reports."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from nntool.figures.model import PICTURES, Figure, FigureKey
from nntool.files.disk import replacing
from nntool.gui import theme
from nntool.gui.plots.figure_view import FigureView

SHARPNESS = 2


def file_stem(key: FigureKey) -> str:
    return f"figure{key}" if isinstance(key, int) else re.sub(r"\W+", "_", key[0].lower() + key[1:])


@contextmanager
def _laid_out(figure: Figure) -> Iterator[FigureView]:
    view = FigureView(theme.LIGHT)
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    wide = any(tile.left > 0 for tile in figure.panels)
    view.resize(QSize(960 if wide else 680, 720 if any(t.top > 0 for t in figure.panels) else 460))
    view.show_figure(figure)
    view.show()
    view.grab()  # the axes settle their sizes when first drawn
    try:
        yield view
    finally:
        view.hide()
        view.deleteLater()


def figure_image(figure: Figure) -> QImage:
    with _laid_out(figure) as view:
        image = QImage(view.size() * SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SHARPNESS)
        view.render(image)
    return image


def figure_bytes(figure: Figure, kind: str) -> bytes:
    """`kind` is "svg", "pdf", or a kind of picture such as "png"."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if kind == "pdf":
        with _laid_out(figure) as view:
            pages = QPdfWriter(buffer)
            pages.setResolution(view.logicalDpiX())
            pages.setPageSize(QPageSize(view.size() * (72 / view.logicalDpiX())))
            pages.setPageMargins(QMarginsF())
            with QPainter(pages) as painter:
                view.render(painter, QPoint())
    elif kind != "svg":
        QImageWriter(buffer, kind.encode()).write(figure_image(figure))
    else:
        with _laid_out(figure) as view:
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            svg.setOutputDevice(buffer)
            svg.setSize(view.size())
            svg.setViewBox(QRect(QPoint(), view.size()))
            svg.setResolution(view.logicalDpiX())
            with QPainter(svg) as painter:
                view.render(painter, QPoint())
    return bytes(buffer.data().data())


def save_figure(figure: Figure, path: Path) -> None:
    suffix = path.suffix.lower()
    content = figure_bytes(figure, suffix[1:] if suffix in PICTURES else "png")
    with replacing(path) as stream:
        stream.write(content)
