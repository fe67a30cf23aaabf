"""Opening a Lens script, and asking whether to trust its folder."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QMessageBox

from simulator.app.shell.files import Opened
from simulator.app.widgets.controls import literal
from simulator.lens.errors import NeedsTrust
from simulator.model.errors import SimulatorError
from simulator.simulation.simulation import Simulation

if TYPE_CHECKING:
    from simulator.app.document.document import Document
    from simulator.app.shell.window import Window

LONGEST_WISH = 300  # characters, as a script chooses some of them
AFRESH = "The console will start afresh, and the network will stay as it is."
WARNING = (
    "Trust the folder {folder}?\n\nScripts in it could then do all that you can: read and write "
    "files, run programs and use the network. File > Trusted Folders takes that back.\n\n{next}"
)


class Scripts:
    def __init__(self, window: Window) -> None:
        self._window = window

    def open(self, script: Path) -> None:
        """The open project is set aside while the script runs, and comes back if that fails."""
        window = self._window

        def run() -> None:
            window.workspace.show_dock("Console")
            window.workspace.console.open(script, partial(finish, window.document))

        def finish(document: Document, problem: SimulatorError | None) -> None:
            if not (window.has_project and window.document is document):
                return
            if isinstance(problem, NeedsTrust):
                window.end_trial(keep=False)
                self._ask(script.name, problem, script.parent, script, partial(self.open, script))
            elif problem:  # What it made is kept to look at, unless that would cost a project.
                made = bool(window.workspace.console.inventory.networks)
                window.end_trial(keep=made and not window.has_set_aside)
                window.banner.report(problem)
            else:
                window.end_trial(keep=True)

        window.preferences.add_recent(script)
        window.take_up(Opened(Simulation(), script.stem), run, on_trial=True)

    def rerun(self) -> None:
        if script := self._window.document.script:
            self._window.files.open(script)

    def offer_trust(self, problem: NeedsTrust, line: str = "") -> None:
        """For a hook of the open project, or else a `line` of its console."""
        console, script = self._window.workspace.console, self._window.document.script
        again = partial(console.enter, line) if line else console.take_up_rights
        who = "That command" if line else "A hook"
        self._ask(who, problem, console.folder, script, self.rerun if script else again)

    def list_trusted(self, menu: QMenu) -> None:
        for folder in self._window.preferences.trusted:
            menu.addAction(literal(f"Stop Trusting {folder}"), partial(self._withdraw, folder))
        if menu.isEmpty():
            menu.addAction("None").setEnabled(False)

    def _withdraw(self, folder: Path) -> None:
        window = self._window
        window.preferences.trust(folder, False)
        if window.has_project and window.workspace.console.folder.resolve() == folder:
            window.workspace.console.take_up_rights()

    def _ask(
        self,
        who: str,
        problem: NeedsTrust,
        folder: Path,
        script: Path | None,
        then: Callable[[], object],
    ) -> None:
        def finish() -> None:
            if box.clickedButton() is accept:
                self._window.preferences.trust(folder, True)
                then()

        wish = f"{who} wants to {problem.wanted[:LONGEST_WISH]}."
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Trust", wish, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        again = f"{script.name} will run again from the start." if script else AFRESH
        box.setText(f"{wish}\n\n{WARNING.format(folder=folder.resolve(), next=again)}")
        accept = box.addButton("Trust and run again", QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.finished.connect(finish)
        box.open()
