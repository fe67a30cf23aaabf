"""New from my table: choose what to predict, and see how each column will be read."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog, QMessageBox, QWidget

from simulator.app.examples.forms import (
    DECIMAL_MARKS,
    TABLE_PATTERNS,
    ColumnList,
    Form,
    decimal_chooser,
)
from simulator.app.widgets.controls import STRETCH, label, row, tooltip
from simulator.datasets.survey import Content, survey
from simulator.formats.sheet_files import read_sheet
from simulator.model.errors import SimulatorError
from simulator.model.snapshot import DEFAULT_SEED, Entry
from simulator.model.words import count
from simulator.simulation.calls import Call
from simulator.simulation.from_table import from_survey, summary, usual_hidden
from simulator.simulation.script import opening_line
from simulator.simulation.simulation import Simulation

AUTOMATIC = "automatic"
MOST_HIDDEN = 10_000
NOTES_SHOWN = 3


def new_from_table(parent: QWidget | None, path: Path | str | None = None) -> Simulation | None:
    """Ask for a table, unless `path` is one, and how to read it. None if the user gives up."""
    kinds = f"Tables ({TABLE_PATTERNS});;All files (*)"
    path = path or QFileDialog.getOpenFileName(parent, "New from my table", filter=kinds)[0]
    if not path:
        return None
    try:
        dialog = NewDialog(parent, Path(path))
        accepted = dialog.exec()
        dialog.deleteLater()
        return dialog.simulation() if accepted else None
    except SimulatorError as problem:
        QMessageBox.warning(parent, "New from my table", tooltip(str(problem)))
        return None


class NewDialog(Form):
    def __init__(self, parent: QWidget | None, path: Path) -> None:
        sheet = read_sheet(path)
        super().__init__(parent, "New from my table", "Create network")
        self._path, self._sheet = path.resolve(), sheet
        self.targets = {heading: QCheckBox() for heading in sheet.columns}
        for heading, box in self.targets.items():
            box.setAccessibleName(f"Predict {heading}")
            box.setChecked(heading == next(reversed(sheet.columns)))
            box.toggled.connect(self.review)
        self.contents = {
            heading: self.chooser(f"Read {heading} as", [AUTOMATIC, *Content])
            for heading in sheet.columns
        }
        self.columns = ColumnList(sheet, {"Predict": self.targets, "Read as": self.contents})
        self.hidden = self.spinner("Hidden units", -1, -1, MOST_HIDDEN)
        self.hidden.setSpecialValueText(AUTOMATIC)
        self.decimal = decimal_chooser(self, sheet)
        extent = f"{count(len(sheet), 'row')} and {count(len(sheet.columns), 'column')}"
        self.arrange(
            label(f"{sheet.source} has {extent}. Tick what the network should predict.", wrap=True),
            self.columns,
            row(label("Hidden units"), self.hidden, self.decimal, STRETCH),
        )
        self.resize(980, 540)

    def outcome(self) -> str:
        self.columns.explain({})
        decimal = DECIMAL_MARKS.get(self.decimal.currentText(), self._sheet.decimal)
        targets = [heading for heading, box in self.targets.items() if box.isChecked()]
        chosen = {heading: chooser.currentText() for heading, chooser in self.contents.items()}
        read_as = {heading: content for heading, content in chosen.items() if content != AUTOMATIC}
        self._survey = found = survey(
            replace(self._sheet, decimal=decimal), targets, read_as, DEFAULT_SEED
        )
        how = {"hidden": self._hidden_units, "read_as": read_as, "decimal": decimal}
        self._call = Call("from_table", self._path, targets, **how)
        self.columns.explain({column.name: column.account for column in found.encoding.columns})
        return " ".join([summary(found, self._hidden_units), *found.notes[:NOTES_SHOWN]])

    def simulation(self) -> Simulation:
        simulation = from_survey(self._survey, self._hidden_units)
        simulation.journal = (Entry(f"New from {self._path.name}", (opening_line(self._call),)),)
        return simulation

    @property
    def _hidden_units(self) -> int:
        return usual_hidden(self._survey) if self.hidden.value() < 0 else self.hidden.value()
