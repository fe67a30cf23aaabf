"""What can be taken out of a project, or brought into it, short of opening and saving it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMenu

from simulator.app.document.courier import Courier
from simulator.app.look import theme
from simulator.app.widgets import exporting
from simulator.app.widgets.controls import literal
from simulator.app.widgets.menu_button import ask_for_file, ask_for_name
from simulator.formats.tables import write_table
from simulator.model.errors import SimulatorError
from simulator.model.snapshot import Snapshot
from simulator.simulation.calls import Call
from simulator.simulation.outputs import output_rows
from simulator.simulation.script import script

if TYPE_CHECKING:
    from simulator.app.shell.window import Window

IMAGES, TABLES = "PNG image (*.png);;SVG drawing (*.svg)", "Table (*.csv)"
REPORTS = "Web page (*.html)"
WEIGHTS = "Lens weight file (*.wt);;All files (*)"


class Exports:
    """A picture is exported as it is seen: in the present theme and, if zoomed, only that part."""

    def __init__(self, window: Window) -> None:
        self._window, self._courier = window, Courier(window)

    def copy_image(self) -> None:
        if canvas := self._window.workspace.canvas:
            image = exporting.image(canvas.figure, theme.current(), canvas.exported_area)
            QGuiApplication.clipboard().setImage(image)
            self._say("Copied the picture.")

    def save_image(self) -> None:
        if canvas := self._window.workspace.canvas:
            save = partial(
                exporting.save, canvas.figure, colours=theme.current(), sight=canvas.exported_area
            )
            self._ask("Save Image", IMAGES, f" {canvas.accessibleName().lower()}.png", save)

    def save_table(self) -> None:
        """A large one takes a while, so it is written on a thread of its own."""

        def save(path: Path) -> None:
            done = partial(self._say, f"Saved {path.name}.")
            self._window.status.show_errand(f"Saving {path.name}…")
            self._courier.fetch(lambda: write_table(path, rows), lambda _: done(), self._fail)

        if canvas := self._window.workspace.canvas:
            rows = canvas.figure.table()
            self._ask(
                "Save Table", TABLES, f" {canvas.accessibleName().lower()}.csv", save, says=False
            )

    def write_report(self) -> None:
        """It is drawn on a thread of its own, and then opened in the browser."""

        def write(path: Path, snapshot: Snapshot, name: str) -> Path:
            from simulator.app.report.page import write_report  # slow to import

            write_report(snapshot, path, name)
            return path

        def show(path: Path) -> None:
            self._say(f"Saved {path.name}.")
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

        def begin(path: Path) -> None:
            self._window.status.show_errand(f"Writing {path.name}…")
            work = partial(write, path, document.frame.snapshot, document.name)
            self._courier.fetch(work, show, self._fail)

        document = self._window.document
        self._ask("Report", REPORTS, " report.html", begin, says=False)

    def add_to_report(self) -> None:
        from simulator.app.report import figures, inline  # slow to import

        def keep(caption: str) -> None:
            call = Call("keep_clipping", caption, svg)
            self._window.document.perform(call, label="Add a picture to the report")

        document, canvas = self._window.document, self._window.workspace.canvas
        if canvas:
            picture, sight = canvas.figure, canvas.exported_area
        elif document.examples:
            picture, sight = figures.examples(document.frame.snapshot, document.examples), None
        else:
            return
        svg = inline.svg_of(picture, sight)
        ask_for_name(self._window, "Add to Report", picture.caption, keep, "Caption")

    def list_clippings(self, menu: QMenu) -> None:
        window = self._window
        for place, each in enumerate(
            window.document.frame.snapshot.clippings if window.has_project else ()
        ):
            label = "Remove a picture from the report"
            remove = partial(window.document.perform, Call("forget_clipping", place), label=label)
            menu.addAction(literal(f"{place + 1}. {shorten(each.caption, 60)}"), remove)
        if menu.isEmpty():
            menu.addAction("None added yet").setEnabled(False)

    def save_outputs(self) -> None:
        document = self._window.document
        on = document.selection.on or ""

        def save(path: Path) -> None:
            document.consult(
                lambda sim: write_table(path, output_rows(sim, on)), f"Saved {path.name}."
            )

        self._ask("Record Outputs", TABLES, " outputs.csv", save, says=False)

    def save_weights(self) -> None:
        def save(path: Path) -> None:
            self._window.document.consult(Call("save_weights", path), f"Saved {path.name}.")

        self._ask("Save Weights", WEIGHTS, ".wt", save, says=False)

    def load_weights(self) -> None:
        def load(path: Path) -> None:
            self._window.document.perform(Call("load_weights", path), label=f"Load {path.name}")

        ask_for_file(self._window, "Load Weights", WEIGHTS, self._window.files.folder, load)

    def keep_weights(self) -> None:
        document = self._window.document
        name = f"update {document.frame.snapshot.progress.updates:,}"
        ask_for_name(
            self._window, "Snapshot", name, lambda n: document.perform(Call("keep_weights", n))
        )

    def copy_script(self) -> None:
        QGuiApplication.clipboard().setText(script(self._window.document.frame.snapshot.journal))
        self._say("Copied a Python script that repeats every step.")

    def _ask(
        self, title: str, kinds: str, ending: str, save: Callable[[Path], object], says: bool = True
    ) -> None:
        def attempt(path: Path) -> None:
            try:
                save(path)
            except SimulatorError as problem:
                self._fail(problem)
            else:
                if says:
                    self._say(f"Saved {path.name}.")

        start = self._window.files.folder / f"{self._window.document.name}{ending}"
        ask_for_file(self._window, title, kinds, start, attempt)

    def _say(self, outcome: str) -> None:
        self._window.status.show_errand("")
        if self._window.has_project:
            self._window.document.consult(lambda _: None, outcome)

    def _fail(self, problem: Exception) -> None:
        self._window.status.show_errand("")
        self._window.banner.report(problem)
