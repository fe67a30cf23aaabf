"""The dialog that splits a set into training, validation and test sets."""

from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from simulator.app.document.document import Document
from simulator.app.examples.form_dialog import DryRun, Preview
from simulator.app.examples.set_dialogs import SetDialog
from simulator.app.widgets.controls import label, row
from simulator.model.errors import SimulatorError
from simulator.model.examples import ExampleSet
from simulator.model.parameters import Parameter
from simulator.simulation.calls import Call
from simulator.simulation.commands.whole_sets import split_of
from simulator.simulation.simulation import Simulation

AT_RANDOM, EVERY_NTH, BY_TAG = "At random", "Every nth", "Keeping together: "
USUAL_SHARE = "20%"


class SplitDialog(SetDialog):
    """Asks how many examples go to validation and to testing, as counts or as percentages."""

    def __init__(self, parent: QWidget, document: Document, examples: ExampleSet) -> None:
        super().__init__(parent, document, f"Split “{examples.name}”", "Split")
        self._examples = examples
        ways = [AT_RANDOM, EVERY_NTH, *(BY_TAG + tag for tag in examples.tags)]
        self.way = self.drop_down("Hold out", ways)
        self.every = self.spin_box("One example in", 5, 2, 1_000_000)
        self.offset = self.spin_box("Starting at example", 0, 0, 1_000_000)
        for field in self.way, self.every, self.offset:
            self.fields.addRow(field.accessibleName(), field)
        self.validation, self.test = QLineEdit(), QLineEdit()
        self._totals = [label(role="muted"), label(role="muted")]
        names = {"Validation": self.validation, "Test": self.test}
        for (name, amount), total in zip(names.items(), self._totals, strict=True):
            amount.setAccessibleName(name)
            amount.setFixedWidth(90)
            amount.textEdited.connect(self.update_preview)
            self.fields.addRow(name, row(amount, total))
        self.arrange(self.fields, fixed_size=True)

    def dry_run(self) -> DryRun:
        """Return a function that makes the split and reports the sizes of its parts."""
        way, examples = self.way.currentText(), self._examples
        how: dict[str, Any] = {}
        total, things = len(examples), "examples"
        if way == EVERY_NTH:
            how = {"every": self.every.value(), "offset": self.offset.value()}
            total, things = len(range(how["offset"], total, how["every"])), "held out"
        elif way != AT_RANDOM:
            how = {"by": (tag := way.removeprefix(BY_TAG))}
            total, things = len(set(examples.tags[tag])), f"values of {tag}"
        self._show_fields(way == EVERY_NTH, f"of the {total:,} {things}")
        shares = self._counts_held_out(total) if way == EVERY_NTH else self._shares(total)

        def divide() -> Preview:
            split = split_of(examples, self.snapshot.progress.seed, *shares, **how)
            training, validation, test = map(len, split.parts.values())
            return self.preview_of_call(
                Call(Simulation.split_examples, examples.name, *shares, **how),
                f"{training:,} to train on, {validation:,} to validate and {test:,} to test. "
                f"“{examples.name}” itself is kept.",
            )

        return divide

    def _show_fields(self, is_every_nth: bool, total: str) -> None:
        for field in self.every, self.offset:
            self.fields.setRowVisible(field, is_every_nth)
        for amount in self.validation, self.test:
            amount.setPlaceholderText(USUAL_SHARE)
        for each in self._totals:
            each.setText(total)

    def _shares(self, total: int) -> tuple[float, float]:
        """Return the shares of the whole set that validate and that test."""
        validation, test = (
            _share(field.accessibleName(), field.text().strip() or USUAL_SHARE, total)
            for field in (self.validation, self.test)
        )
        if validation + test >= 1:
            raise SimulatorError("That would leave nothing to train on.")
        return validation, test

    def _counts_held_out(self, total: int) -> tuple[int, int]:
        """Return how many of the held-out examples validate and test. A blank shows the rest."""
        given = {
            field: round(total * _share(field.accessibleName(), field.text().strip(), total))
            for field in (self.validation, self.test)
            if field.text().strip()
        }
        test = given.get(self.test, total - given.get(self.validation, total // 2))
        validation = given.get(self.validation, total - test)
        if validation + test != total:
            raise SimulatorError(
                f"Validation and test must add up to the {total:,} that are held out. "
                "Leave one blank to give it the rest."
            )
        self.validation.setPlaceholderText(str(validation))
        self.test.setPlaceholderText(str(test))
        return validation, test


def _share(name: str, text: str, total: int) -> float:
    """Read a count such as `20`, or a percentage such as `20%`, as a share of a total."""
    if text.endswith("%"):
        return float(Parameter(name, "", name, 0, "", most=100).checked(text[:-1])) / 100
    return float(Parameter(name, "", name, 0, "", int, most=total).checked(text)) / max(1, total)
