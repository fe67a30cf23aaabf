"""Make the pictures in docs/images, with no display: `uv run python docs/make_screenshots.py`."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from simulator.app.document.parts import LinkPart, UnitPart
from simulator.app.shell.preferences import Preferences
from simulator.app.shell.window import Window
from simulator.engine import warmup
from simulator.model.network import Key
from simulator.simulation.calls import Call

IMAGES = Path(__file__).parent / "images"


def wait_for(condition: Callable[[], object]) -> None:
    while not condition():
        QTest.qWait(10)


def take_pictures(window: Window) -> None:
    def do(*actions: str) -> None:
        for name in actions:
            window.menus.actions[name].trigger()
            wait_for(lambda: not window.document.busy)

    def save(name: str, widget: QWidget) -> None:
        wait_for(lambda: not window.document.busy)
        QTest.qWait(100)  # for layouts to settle
        widget.grab().save(str(IMAGES / f"{name}.png"))

    window.files.open("on-off")
    wait_for(lambda: window.has_project and window.document.frame.trace)
    document, views = window.document, window.workspace
    do("show_units_tab")
    save("untrained", views.tabs)

    do("train", "train", "train", "next_example", "next_example", "previous_event")
    save("window", window)

    do("show_network_tab", "last_tick")
    document.select(parts=(LinkPart(Key("hidden", "output", "hidden")),))
    do("lesion")
    save("lesion", views.tabs)

    do("undo", "dark_theme", "show_weights_tab", "reset")
    document.perform(Call("set", learning_rate=0.2))
    do("train")
    document.perform(Call("lesion", "hidden:3"))
    document.select(parts=(UnitPart("hidden", 5),))
    do("train")
    save("weights", window)


def main() -> None:
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "2"}
    list(warmup.prepare())
    application = QApplication([])
    application.setFont(QFont(["Inter", application.font().family()], 10))
    with tempfile.TemporaryDirectory() as settings:
        window = Window(Preferences(Path(settings)))
        window.resize(1280, 800)
        window.show()
        take_pictures(window)
        window.show_project(None)


if __name__ == "__main__":
    main()
