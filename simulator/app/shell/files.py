"""Opening, saving and closing projects, without ever losing work."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from simulator.app.document.courier import Courier
from simulator.app.document.document import Document
from simulator.formats.bundled import EXAMPLES
from simulator.model.errors import SimulatorWarning
from simulator.simulation.loading import find_source, is_model, load
from simulator.simulation.simulation import Simulation

if TYPE_CHECKING:
    from simulator.app.shell.window import Window

Then = Callable[[], object]
Answer = QMessageBox.StandardButton


class Files:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._courier = Courier(window)
        self._wanted: object = None  # only the latest request to open is honoured

    def choose(self) -> None:
        kinds = "Projects and models (*.pdp *.toml);;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", str(self._folder()), kinds)
        if name:
            self.open(name)

    def open(self, source: str | Path) -> None:
        """The open project is touched only once the new one has been read."""
        self._wanted = request = object()
        self._window.status.show_errand(f"Opening {Path(source).name}…")

        def finish(then: Callable[..., object], result: object) -> None:
            if self._wanted is request:
                self._window.status.show_errand("")
                then(result)

        self._courier.fetch(
            partial(_read, source),
            partial(finish, self._offer),
            partial(finish, self._window.banner.report),
        )

    def save(self, then: Then = lambda: None) -> None:
        if path := self._window.document.path:
            self._write(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        document = self._window.document
        dialog = QFileDialog(self._window, "Save As", filter="Projects (*.pdp)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("pdp")
        dialog.selectFile(str(document.path or self._folder() / f"{document.name}.pdp"))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: self._write(Path(name), then))
        dialog.open()

    def close(self) -> None:
        self.when_safe(partial(self._window.show_project, None))

    def when_safe(self, then: Then) -> None:
        """Call `then` once any unsaved work has been saved or given up."""
        window = self._window
        if not (window.has_project and window.document.modified):
            then()
            return
        window.document.pause()
        question = f"Save the changes to “{window.document.name}”?"
        answers = Answer.Save | Answer.Discard | Answer.Cancel
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Unsaved work", question, answers, window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(Answer.Save)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        moves: dict[int, Then] = {
            Answer.Save.value: partial(self.save, then),
            Answer.Discard.value: then,
        }
        box.finished.connect(lambda answer: moves[answer]() if answer in moves else None)
        box.open()

    def _offer(self, loaded: tuple[Simulation, Path]) -> None:
        self.when_safe(partial(self._adopt, *loaded))

    def _adopt(self, simulation: Simulation, path: Path) -> None:
        window = self._window
        document = Document(
            simulation, path.resolve().parent.name if is_model(path) else path.stem, window.warmup
        )
        document.path = None if is_model(path) else path  # a model is never overwritten
        if not path.is_relative_to(EXAMPLES):
            window.preferences.add_recent(path)
        window.show_project(document)
        if notes := [note for examples in document.opened.sets.values() for note in examples.notes]:
            window.banner.note(" ".join(dict.fromkeys(notes)))

    def _write(self, path: Path, then: Then) -> None:
        def finish() -> None:
            self._window.preferences.add_recent(path)
            then()

        self._window.document.save(path, finish)

    def _folder(self) -> Path:
        return next((path.parent for path in self._window.preferences.recent), Path.cwd())


def _read(source: str | Path) -> tuple[Simulation, Path]:
    with warnings.catch_warnings(action="ignore", category=SimulatorWarning):  # the banner has them
        return load(source), find_source(source)
