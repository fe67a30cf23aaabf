"""New from my table: choose what to predict, and see how each column will be read."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from simulator.app.examples.forms import (
    DECIMAL_MARKS,
    ChoiceForm,
    ColumnList,
    Controls,
    Trial,
    Verdict,
    decimal_chooser,
)
from simulator.app.widgets.controls import STRETCH, label, row
from simulator.datasets.contents import Content
from simulator.datasets.survey import Survey, survey
from simulator.model.sheets import Sheet
from simulator.model.snapshot import DEFAULT_SEED, Entry
from simulator.model.words import count
from simulator.simulation.calls import Call
from simulator.simulation.from_table import from_survey, summary, usual_hidden
from simulator.simulation.script import opening_line
from simulator.simulation.simulation import Simulation

AUTOMATIC = "automatic"
MOST_HIDDEN = 10_000
NOTES_SHOWN = 3


class NewDialog(ChoiceForm):
    chosen = Signal(object)  # what makes the simulation

    def __init__(self, parent: QWidget | None, path: Path, sheet: Sheet) -> None:
        super().__init__(parent, "New from my table", "Create network")
        self._path, self._sheet = path.resolve(), sheet
        self.targets = Controls(self._tick_box)
        self.targets[next(reversed(sheet.columns))].setChecked(True)
        contents = [AUTOMATIC, *Content]
        self.contents = Controls(lambda heading: self.cell_chooser(f"Read {heading} as", contents))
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
        self.resize(1060, self.sizeHint().height())

    def trial(self) -> Trial:
        decimal = DECIMAL_MARKS.get(self.decimal.currentText(), self._sheet.decimal)
        ticked = {heading for heading, box in self.targets.items() if box.isChecked()}
        targets = [heading for heading in self._sheet.columns if heading in ticked]
        chosen = {heading: chooser.currentText() for heading, chooser in self.contents.items()}
        read_as = {heading: content for heading, content in chosen.items() if content != AUTOMATIC}
        wanted = self.hidden.value()

        def look_over() -> Verdict:
            found = survey(replace(self._sheet, decimal=decimal), targets, read_as, DEFAULT_SEED)
            hidden = usual_hidden(found) if wanted < 0 else wanted
            how = {"hidden": hidden, "read_as": read_as, "decimal": decimal}
            call = Call("from_table", self._path, targets, **how)
            first = Entry(f"New from {self._path.name}", (opening_line(call),))
            return Verdict(
                " ".join([summary(found, hidden), *found.notes[:NOTES_SHOWN]]),
                lambda: self.chosen.emit(partial(_simulation, found, hidden, first)),
                {column.name: column.account for column in found.encoding.columns},
            )

        return look_over

    def tell(self, verdict: Verdict) -> None:
        super().tell(verdict)
        self.columns.explain(verdict.columns or {})

    def _tick_box(self, heading: str) -> QCheckBox:
        box = QCheckBox()
        box.setAccessibleName(f"Predict {heading}")
        box.clicked.connect(self.review)
        return box


def _simulation(found: Survey, hidden: int, first: Entry) -> Simulation:
    simulation = from_survey(found, hidden)
    simulation.journal = (first,)
    return simulation
