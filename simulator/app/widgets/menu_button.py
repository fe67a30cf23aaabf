"""Buttons that open a menu, and the small dialogs that menus lead to. None of them blocks."""

import re
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QToolButton, QWidget

from simulator.app.look import icons
from simulator.app.widgets.controls import literal, tooltip
from simulator.app.widgets.faults import guarded


@guarded
class IconButton(QToolButton):
    """Shows its name, or else an icon that follows the theme."""

    def __init__(self, name: str, icon: str = "", role: str = "small") -> None:
        super().__init__()
        self._icon = icon
        self.setProperty("role", role)
        self.setAccessibleName(name)
        self.setText(literal(name))
        if icon:
            self.setToolTip(tooltip(name))
            self.setIcon(icons.icon(icon))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._icon:
            self.setIcon(icons.icon(self._icon))
        super().changeEvent(event)


class MenuButton(IconButton):
    def __init__(
        self, name: str, fill: Callable[[QMenu], object], icon: str = "", role: str = "small"
    ) -> None:
        """`fill` adds the items each time that the menu opens."""
        super().__init__(name, icon, role)
        self.setProperty("menu", not icon)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setMenu(refilled(QMenu(self), fill))


def refilled(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    def refill() -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.setToolTipsVisible(True)
    menu.aboutToShow.connect(refill)
    return menu


def add_switch(
    menu: QMenu, text: str, on: bool, toggle: Callable[[], object], tip: str = ""
) -> None:
    item = menu.addAction(literal(text), toggle)
    item.setCheckable(True)
    item.setChecked(on)
    item.setToolTip(tip and tooltip(tip))


def ask_for_name(
    parent: QWidget, title: str, name: str, then: Callable[[str], object], label: str = "Name"
) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(label)
    dialog.resize(min(max(300, 8 * len(name)), 640), dialog.sizeHint().height())
    dialog.setTextValue(name)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.textValueSelected.connect(lambda text: then(text.strip()))
    dialog.open()


def ask_for_file(
    parent: QWidget, title: str, kinds: str, start: Path, then: Callable[[Path], object]
) -> None:
    """To write, if `start` names a file, and to read if it is a folder. `kinds` is Qt's filter."""

    def finish(name: str) -> None:
        """Qt adds no suffix to a name with a dot in it, such as `rate 0.1`."""
        if not is_writing or any(fnmatch(name.lower(), pattern) for pattern in _patterns(kinds)):
            then(Path(name))
        elif (path := Path(name + "." + dialog.defaultSuffix())).exists():
            ask_for_file(parent, title, kinds, path, then)  # which asks before replacing it
        else:
            then(path)

    dialog, is_writing = QFileDialog(parent, title, filter=kinds), not start.is_dir()
    if not is_writing:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setDirectory(str(start))
    else:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(start.suffix)
        dialog.selectFile(str(start))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_patterns(kind)[0][1:]))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(finish)
    dialog.open()


def _patterns(kinds: str) -> list[str]:
    return re.findall(r"\*[.\w]*", kinds)
