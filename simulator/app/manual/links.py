"""The controls that lead from the main window into the manual."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from simulator.app.widgets.controls import ElidedLabel
from simulator.app.widgets.exceptions import reports_exceptions
from simulator.app.widgets.menu_button import IconButton
from simulator.model.parameters import Parameter


def open_manual(page: str, heading: str = "") -> None:
    """Show a page of the manual, from its top or from one of its headings."""
    from simulator.app.manual.window import manual_window  # not before, to keep start-up quick

    manual_window().open(page, heading)


def help_button(name: str, view: Callable[[], str]) -> IconButton:
    """Return a button that opens the manual at the tab or panel whose name `view` returns."""
    result = IconButton(name, "help")
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: open_manual("window.md", view()))
    return result


@reports_exceptions
class ManualLink(ElidedLabel):
    """A label on which a click opens a page of the manual at one of its headings."""

    def __init__(self, text: str, page: str, heading: str) -> None:
        super().__init__("link")
        self._page, self._heading = page, heading
        self.setText(text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            open_manual(self._page, self._heading)


def parameter_link(parameter: Parameter, text: str = "") -> ManualLink:
    """Return a label that opens the manual at a parameter, by default with that one's name."""
    return ManualLink(text or parameter.label, "reference.md", parameter.label)
