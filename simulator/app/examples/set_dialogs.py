"""The dialogs that split, generate and import example sets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from simulator.app.document import new_sets
from simulator.app.document.document import Document
from simulator.app.examples.column_list import ColumnList, Controls
from simulator.app.examples.form_dialog import DryRun, Preview, PreviewDialog
from simulator.app.examples.table_options import TableOptions, read_and_preview
from simulator.app.widgets.controls import STRETCH, DropDown, row, tooltip
from simulator.datasets.destinations import Destinations
from simulator.datasets.generators import GENERATORS, generate
from simulator.datasets.new_rows import encode_new, with_known_headings
from simulator.datasets.unit_tables import examples_from_sheet, known_headings, names_for_units
from simulator.engine.compatibility import check_compatible
from simulator.formats.sheet_files import TableFile
from simulator.model.encoding import Encoding
from simulator.model.errors import SimulatorError
from simulator.model.event_values import SideUnits
from simulator.model.examples import ExampleSet
from simulator.model.parameters import Parameter
from simulator.model.read_options import read_options
from simulator.model.sheets import Sheet
from simulator.model.words import count
from simulator.simulation.calls import Call
from simulator.simulation.commands.whole_sets import require_free_set_name
from simulator.simulation.simulation import Simulation

AUTOMATIC, ENCODED, RAW = "automatic", "As the first table was", "A column for each unit"


class PreparedCall(Call):
    """A call whose example set has been made already, so that running it only adds the set.

    The history records the original call.
    """

    examples: ExampleSet
    rest: tuple[Call, ...]  # the original call's other effects, such as naming units

    def __init__(self, call: Call, examples: ExampleSet, *rest: Call) -> None:
        vars(self).update(vars(call), examples=examples, rest=rest)

    def __call__(self, simulation: object) -> None:
        for call in Call(Simulation.add_examples, self.examples.name, self.examples), *self.rest:
            call(simulation)


class SetDialog(PreviewDialog):
    """A dialog with a form of fields, which acts on a document's example sets."""

    def __init__(self, parent: QWidget, document: Document, title: str, verb: str) -> None:
        super().__init__(parent, title, verb)
        self.document, self.snapshot = document, document.frame.snapshot
        self.fields = QFormLayout(horizontalSpacing=16, verticalSpacing=8)

    def preview_of_call(self, call: Call, text: str) -> Preview:
        """Return a preview that performs `call` when it is accepted."""
        return Preview(text, partial(self.document.perform, call))


class NewSetDialog(SetDialog):
    """A dialog that makes a set, with a field for its name."""

    def __init__(self, parent: QWidget, document: Document, title: str, verb: str, name: str):
        super().__init__(parent, document, title, verb)
        self.name = QLineEdit(unused_set_name(document, name))
        self.name.selectAll()
        self.name.textEdited.connect(self.update_preview)
        self.fields.addRow("Name", self.name)

    @property
    def new_name(self) -> str:
        """The name that has been typed. Reading it raises `SimulatorError` if it is not free."""
        name = self.name.text().strip()
        require_free_set_name(name, self.snapshot.sets)
        return name

    def preview_of_adding(self, call: PreparedCall, text: str) -> Preview:
        """Return a preview that adds the prepared set when it is accepted."""
        return Preview(text, partial(new_sets.add_set, self.document, call, call.examples))


class GenerateDialog(NewSetDialog):
    """Makes a set with one of the generators, and has a field for each of its settings."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Generate examples", "Generate", "generated")
        self._rules = {name.replace("_", " ").capitalize(): name for name in GENERATORS}
        self.rule = self.drop_down("Rule", list(self._rules))
        self.fields.addRow("Rule", self.rule)
        self.settings = {
            (name, setting.name): self._field(setting)
            for name, generator in GENERATORS.items()
            for setting in generator.settings
        }
        self._choose_fitting_rule()
        self.arrange(self.fields, fixed_size=True)

    def _choose_fitting_rule(self) -> None:
        """Start with a rule that fits the network: one hot needs as many outputs as inputs."""
        inputs, targets = (
            SideUnits.of(self.snapshot.network, side).size for side in ("inputs", "targets")
        )
        if targets and targets != inputs:
            self.rule.setCurrentText("Noisy copies")
            prototypes = self.settings["noisy_copies", "prototypes"]
            assert isinstance(prototypes, QLineEdit)
            prototypes.setText(str(targets))

    def dry_run(self) -> DryRun:
        """Return a function that generates the examples and checks that they fit the network."""
        rule, settings = self._rules[self.rule.currentText()], {}
        for (owner, _), field in self.settings.items():
            self.fields.setRowVisible(field, owner == rule)
        for setting in GENERATORS[rule].settings:
            field = self.settings[rule, setting.name]
            text = field.currentText() if isinstance(field, DropDown) else field.text()
            settings[setting.name] = setting.checked(text)
        return partial(self._generate, self.new_name, rule, settings)

    def _generate(self, name: str, rule: str, settings: dict[str, Any]) -> Preview:
        examples = generate(name, rule, settings, self.snapshot.progress.seed)
        check_compatible(self.snapshot.network, examples)
        call = PreparedCall(Call(Simulation.generate_examples, name, rule, **settings), examples)
        return self.preview_of_adding(
            call, f"{GENERATORS[rule].help} {count(len(examples), 'example')}."
        )

    def _field(self, setting: Parameter) -> DropDown | QLineEdit:
        field: DropDown | QLineEdit
        if setting.choices:
            field = self.drop_down(setting.label, setting.choices)
        else:
            inputs = SideUnits.of(self.snapshot.network, "inputs").size
            field = QLineEdit(str(inputs if setting.name == "size" else setting.default))
            field.textEdited.connect(self.update_preview)
        field.setToolTip(tooltip(setting.help))
        self.fields.addRow(setting.label, field)
        return field


class ImportDialog(NewSetDialog):
    """Imports a table as a set, and shows to which units each of its columns would go."""

    def __init__(self, parent: QWidget, document: Document, path: Path, table: TableFile) -> None:
        super().__init__(parent, document, f"Import {table.name}", "Import", path.stem)
        self._path, self._table = path, table
        self._places = Destinations(self.snapshot.network)
        self.way = self.drop_down("Read it", [ENCODED, RAW] if self.snapshot.encoding else [RAW])
        self.fields.addRow("Read it", self.way)
        self.fields.setRowVisible(self.way, self.way.count() > 1)
        self.options = TableOptions(self, table)
        choices = [AUTOMATIC, *self._places.choices]
        self.places = Controls(lambda heading: self.cell_drop_down(f"Send {heading} to", choices))
        self.columns = ColumnList({"Send to": self.places})
        self._show_sheet(table.latest)
        self.arrange(row(self.fields, STRETCH), self.options, self.columns)
        self.resize(1000, self.sizeHint().height())

    def dry_run(self) -> DryRun:
        """Return a function that reads the table and makes examples of its rows."""
        encoding = self.snapshot.encoding if self.way.currentText() == ENCODED else None
        self.columns.setColumnHidden(2, encoding is not None)
        name, how = self.new_name, self.options.given()
        options = read_options(**how)
        if encoding:
            make_preview = partial(self._preview_encoded, encoding, name, how)
            options, expected = encoding.options_for_new_rows(options), encoding.headings
        else:
            chosen = {
                heading: drop_down.currentText() for heading, drop_down in self.places.items()
            }
            given = {heading: place for heading, place in chosen.items() if place != AUTOMATIC}
            make_preview = partial(self._preview_raw, self.columns.headings, given, name, how)
            expected = known_headings(self.snapshot.network, given)
        return partial(read_and_preview, self._table, options, expected, make_preview)

    def show_preview(self, preview: Preview) -> None:
        """Show the preview, with the table as it was read and where each column goes."""
        super().show_preview(preview)
        self._show_sheet(preview.sheet)
        self.columns.explain(preview.columns or {})

    def _show_sheet(self, sheet: Sheet | None) -> None:
        if sheet:
            self.options.show_choices(sheet)
            self.columns.show_sheet(sheet)

    def _preview_encoded(
        self, encoding: Encoding, name: str, how: dict[str, Any], sheet: Sheet
    ) -> Preview:
        known = with_known_headings(encoding, sheet)
        call = Call(Simulation.add_table, name, str(self._path), **how)
        columns = {known.find(column.name) or "": column.description for column in encoding.columns}
        preview = self._preview_import(
            lambda: PreparedCall(call, encode_new(encoding, sheet, name))
        )
        return preview._replace(columns=columns, sheet=known)

    def _preview_raw(
        self, shown: list[str], given: dict[str, str], name: str, how: dict[str, Any], sheet: Sheet
    ) -> Preview:
        given = given if [*sheet.columns] == shown else {}  # They were for other columns.
        network, call = (
            self.snapshot.network,
            Call(Simulation.import_examples, name, str(self._path), given, **how),
        )

        def prepare() -> PreparedCall:
            examples = examples_from_sheet(name, sheet, network, given)
            names = names_for_units(sheet, network, given)
            return PreparedCall(
                call, examples, *(Call(Simulation.name_units, *named) for named in names.items())
            )

        columns = self._places.addressed(self._places.guess(sheet, given))
        return self._preview_import(prepare)._replace(columns=columns)

    def _preview_import(self, prepare: Callable[[], PreparedCall]) -> Preview:
        try:
            call = prepare()
        except SimulatorError as problem:  # seeing where the columns go helps to mend it
            return Preview(str(problem))
        return self.preview_of_adding(
            call, " ".join([f"{extent(call.examples)}.", *call.examples.notes])
        )


def unused_set_name(document: Document, wanted: str) -> str:
    """Return `wanted` or, if a set has that name, the first free one such as `wanted 2`."""
    taken = document.frame.snapshot.sets
    names = (wanted, *(f"{wanted} {number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name not in taken)


def extent(examples: ExampleSet) -> str:
    """Describe the size of a set, as in `4 examples, 8 events`."""
    size, events = count(len(examples), "example"), len(examples.events)
    return f"{size}, {events:,} events" if events > len(examples) else size
