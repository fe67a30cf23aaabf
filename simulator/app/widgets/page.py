"""A view that fills a centre tab."""

from PySide6.QtWidgets import QBoxLayout

from simulator.app.document.document import Document
from simulator.app.widgets.canvas import PartCanvas
from simulator.app.widgets.controls import Item, button, row
from simulator.app.widgets.view import Actions, View
from simulator.app.widgets.zoomer import Zoomer

ZOOM_ACTIONS = ("zoom_out", "zoom_in", "zoom_fit")


class Page(View):
    """Built around one picture, which takes the keyboard and can be zoomed."""

    def __init__(self, document: Document, actions: Actions, picture: PartCanvas) -> None:
        super().__init__(document)
        self.setObjectName("canvas")
        self._actions = actions
        self.zoomer = Zoomer(picture)
        self.setFocusProxy(picture)

    def header(self, *items: Item) -> QBoxLayout:
        """The row above the picture: `items`, and then the zoom buttons."""
        zoom = (button(self._actions[name], "small", text=False) for name in ZOOM_ACTIONS)
        return row(*items, row(*zoom, spacing=0), margins=(16, 8, 8, 0))
