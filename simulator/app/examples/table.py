"""The table of examples, which is edited as a spreadsheet is."""

import csv
import io
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication, QMenu, QTableView, QWidget

from simulator.app.document.document import Document
from simulator.app.document.parts import UnitPart
from simulator.app.examples.cells import (
    RETURNS,
    CellPainter,
    ColumnHeader,
    GridModel,
    RowHeader,
)
from simulator.app.examples.grid import NO_VALUE, ExampleGrid
from simulator.app.look import theme
from simulator.app.widgets.dialogs import ask_for_name
from simulator.app.widgets.drawing import text_width
from simulator.app.widgets.exceptions import reports_exceptions
from simulator.app.widgets.frozen_column import FrozenColumnTable
from simulator.app.widgets.menu_button import fill_on_show
from simulator.app.widgets.rows import Index
from simulator.formats.sheet_files import pasted_cells
from simulator.formats.tables import escape_formula
from simulator.model.errors import SimulatorError
from simulator.model.examples import SIDES, TIMES
from simulator.model.words import count
from simulator.simulation.calls import Call
from simulator.simulation.command import AnyCommand
from simulator.simulation.simulation import Simulation

Hint = QAbstractItemDelegate.EndEditHint
COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
MOST_COPIED = 1_000_000  # cells
FIRST_UNIT = 1  # the column after the names
DUPLICATE = "Duplicate", Simulation.duplicate_examples, Simulation.duplicate_events
DELETE = "Delete", Simulation.delete_examples, Simulation.delete_events


@reports_exceptions
class ExampleTable(FrozenColumnTable):
    """A spreadsheet of an example set, whose edits become undoable commands."""

    def __init__(self, document: Document) -> None:
        super().__init__(ColumnHeader(rows := GridModel()))
        self.document, self.rows = document, rows
        self._followed: object = None  # the selection that the current cell last agreed with
        self._is_following = self._is_leading = False  # whose selection is moving the other
        self._tab_start_column: int | None = None  # the column from which Tab has been moving
        self.setAccessibleName("Examples")
        self.setFont(theme.tabular_font())
        self.setVerticalHeader(RowHeader(self.rows))
        self.setModel(self.rows)
        self.setItemDelegate(CellPainter(self, self.rows))
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setStyleSheet("QTableCornerButton::section { background: transparent; border: none; }")
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.rows.typed.connect(self._type)
        self.pressed.connect(lambda: setattr(self, "_tab_start_column", None))

        self._commands: list[QAction] = []
        self.menu = fill_on_show(QMenu(self), self.fill_menu)
        # Laptops often lack Insert, and the key that a MacBook calls Delete is Backspace.
        self._add_action("Add example", self.add_example, "Ctrl+I", "Insert")
        self._add_action("Add event to this example", self.add_event, "Shift+Return")
        self._add_action("Duplicate", lambda: self._on_rows(*DUPLICATE), "Ctrl+D")
        self._add_action("New set of these examples…", self._ask_for_subset)
        self._add_action(
            "Delete rows", lambda: self._on_rows(*DELETE), "Ctrl+Backspace", "Ctrl+Delete"
        )
        self._add_action("Copy", self.copy, "Ctrl+C")
        self._add_action("Paste", self.paste, "Ctrl+V")
        self._add_action("Fill with this cell's value", self.fill, "Ctrl+Shift+F")
        self._add_action("Clear to the default", self.clear, "Backspace", "Delete")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._pop_up)

    @property
    def grid(self) -> ExampleGrid:
        return self.rows.grid

    def show_grid(self, grid: ExampleGrid) -> None:
        """Show a grid, and move the current cell to the document's selection."""
        self._is_following, is_new, old = True, grid is not self.grid, self.grid.examples
        if is_new and self.rows.show(grid):
            self._size_columns()
            self._followed = None
        # While commands are waiting, keep the rows that have been typed but not yet added.
        pending = self.rows.rowCount() if self.document.busy else 0
        self.rows.set_rows(max(len(grid) + 1, pending))
        self._follow_selection()
        self._is_following = False
        added = [tag for tag in grid.examples.tags if tag not in old.tags]
        if added and grid.examples.name == old.name:  # A new tag's column is far to the right.
            self.go_to_tag(added[0])
        if is_new:  # a frame of training changes nothing here, and the cells are slow to paint
            self.updateGeometries()
            self.viewport().update()
            self.verticalHeader().viewport().update()

    def fill_menu(self, menu: QMenu) -> None:
        """Add the table's editing commands to a menu."""
        menu.addActions(self._commands)

    def go_to_spare_row(self) -> None:
        """Put the cursor in the empty last row, where typing adds an example."""
        self._move(len(self.grid), FIRST_UNIT)

    def go_to_tag(self, tag: str) -> None:
        """Put the cursor in a tag's column, with the other tags in view if there is room."""
        columns = [(heading.field, heading.title) for heading in self.grid.headings]
        self.updateGeometries()
        self.scrollTo(self.rows.index(self._row, len(columns) - 1))
        self._move(self._row, columns.index(("tag", tag)))
        self.setFocus()

    # Commands

    def add_example(self) -> None:
        """Insert an example after the current one."""
        example = self.grid.examples_in([self._row])[0] + 1
        at = min(example, len(self.grid.examples))
        self._perform("Add an example", Call(Simulation.insert_examples, self._name, at=at))
        self._go_to_new_row(int(self.grid.examples.event_starts[at]))

    def add_event(self) -> None:
        """Insert an event after the current row or, from the spare row, in the last example."""
        after = min(self._row, self.rows.rowCount() - 2)
        if after < 0:
            self.add_example()
            return
        self._perform("Add an event", Call(Simulation.insert_events, self._name, after))
        self._go_to_new_row(after + 1)

    def copy(self) -> None:
        """Copy the selected cells to the clipboard as tab-separated text."""
        rows, columns = self._block(existing=True)
        if len(rows) * len(columns) > MOST_COPIED:
            self.document.noted.emit("That is too much for the clipboard. Export the set instead.")
            return

        def text(row: int, column: int) -> object:
            cell, field = self.grid.cell(row, column).text, self.grid.headings[column].field
            if field in ("name", "tag"):
                return escape_formula(cell)
            return "NA" if cell == NO_VALUE else cell

        stream = io.StringIO()
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerows([text(row, column) for column in columns] for row in rows)
        QApplication.clipboard().setText(stream.getvalue())

    def paste(self) -> None:
        """Write the clipboard's cells into the table, starting at the selection."""
        self._enter(QApplication.clipboard().text(), "Paste")

    def fill(self) -> None:
        """Give every selected cell the value of the current one."""
        text = self.grid.cell(self._row, self._column).text
        self._write(*self._block(), [[text]], ".", "Fill")

    def clear(self) -> None:
        """Reset the selected cells to their defaults or, if whole rows, delete those rows."""
        rows, columns = self._block(existing=True)
        if len(columns) == len(self.grid.headings):
            self._on_rows(*DELETE)
        else:
            self._write(rows, columns, [[""]], ".", "Clear")

    # Keys

    def event(self, event: QEvent) -> bool:
        """Keep ordinary keys for typing, rather than leave them to the window's commands."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_plain = not event.modifiers() & COMMAND_KEYS and event.key() != Qt.Key.Key_F1
            is_ours = self._action_for(event) or event.matches(QKeySequence.StandardKey.SelectAll)
            event.setAccepted(bool(is_plain or is_ours))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if action := self._action_for(event):
            self._finish_typing()
            action.trigger()
        elif event.key() in RETURNS:
            self._finish_typing()
            self._go_to(self._row + 1)
        elif event.key() == Qt.Key.Key_Escape:  # Tab moves between cells, so this is the way out
            QWidget.focusNextPrevChild(self, False)
        else:
            if Qt.Key.Key_Home <= event.key() <= Qt.Key.Key_PageDown:
                self._tab_start_column = None
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        """Let Tab move on without opening the next cell, and leave Return to `keyPressEvent`."""
        super().closeEditor(editor, Hint.NoHint)
        if hint in (Hint.EditNextItem, Hint.EditPreviousItem):
            self._tab_start_column = (
                self._column if self._tab_start_column is None else self._tab_start_column
            )
            step = 1 if hint == Hint.EditNextItem else -1
            column = max(0, min(self._column + step, len(self.grid.headings) - 1))
            self._move(self._row, column)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if self._is_following or not current.isValid():
            return
        heading, example = self.grid.headings[self._column], self.grid.examples_in([self._row])[0]
        parts = (UnitPart(heading.group, heading.unit),) if heading.group else ()
        self._is_leading = True
        self.document.select(example=example, parts=parts)
        self._is_leading = False

    # Helpers

    @property
    def _name(self) -> str:
        return self.grid.examples.name

    @property
    def _row(self) -> int:
        return max(self.currentIndex().row(), 0)

    @property
    def _column(self) -> int:
        return max(self.currentIndex().column(), 0)

    def _add_action(self, text: str, command: Callable[[], object], *keys: str) -> None:
        action = QAction(text, self)
        action.setShortcuts([QKeySequence(each) for each in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: command())
        self._commands.append(action)

    def _pop_up(self, point: QPoint) -> None:
        self.menu.popup(self.viewport().mapToGlobal(point))

    def _action_for(self, event: QKeyEvent) -> QAction | None:
        keys = QKeySequence(event.keyCombination())
        return next((action for action in self._commands if keys in action.shortcuts()), None)

    def _finish_typing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, Hint.NoHint)

    def _block(self, existing: bool = False) -> tuple[range, range]:
        """Return the selected rows and columns. The spare row counts only if chosen alone."""
        top, bottom, left, right = self._row, self._row, self._column, self._column
        for chosen in self.selectionModel().selection().toList():
            top, bottom = min(top, chosen.top()), max(bottom, chosen.bottom())
            left, right = min(left, chosen.left()), max(right, chosen.right())
        if existing or top < bottom:
            bottom = min(bottom, len(self.grid) - 1)
        return range(top, bottom + 1), range(left, right + 1)

    def _type(self, index: QModelIndex, text: str) -> None:
        if self.grid.headings[index.column()].field in (*SIDES, *TIMES) and len(text.split()) > 1:
            self._enter(text, "Edit")
        else:
            self._write(*self._block(), [[text.strip()]], "," if "," in text else ".", "Edit")

    def _enter(self, text: str, verb: str) -> None:
        """Fill the selection with one value, or spread several from its corner, adding rows."""
        try:
            texts, decimal = pasted_cells(text)
        except SimulatorError as problem:
            self.document.failed.emit(problem)
            return
        (rows, columns), width = self._block(), max(map(len, texts), default=0)
        titles = [heading.title for heading in self.grid.headings[columns[0] :]]
        if len(texts) * width > 1:
            rows = range(rows.start, rows.start + len(texts))
            columns = range(columns.start, columns.start + width)
        if width > len(titles):
            problem_text = f"That is {width:,} columns, and there is room for {len(titles):,}."
            self.document.failed.emit(SimulatorError(problem_text))
        elif width:
            padded = [[*row, *[""] * (width - len(row))] for row in texts]
            self._write(rows, columns, padded, decimal, verb)

    def _write(
        self,
        rows: range,
        columns: range,
        texts: Sequence[Sequence[str]],
        decimal: str | None,
        verb: str,
    ) -> None:
        if not rows:
            return
        try:
            calls = list(self.grid.edits(rows, columns, texts, decimal))
        except SimulatorError as problem:
            self.document.failed.emit(problem)
            return
        self._perform(f"{verb} {count(len(rows) * len(columns), 'cell')}", *calls)
        self.rows.set_rows(max(self.rows.rowCount(), rows.stop + 1))

    def _on_rows(self, verb: str, on_examples: AnyCommand, on_events: AnyCommand) -> None:
        """Act on whole examples if those are what is selected, and otherwise on events."""
        if not (rows := self._block(existing=True)[0]):
            return
        is_whole = not self.grid.event_number(rows.start) and (
            rows.stop == len(self.grid) or not self.grid.event_number(rows.stop)
        )
        noun, command = ("example", on_examples) if is_whole else ("event", on_events)
        chosen = sorted(set(self.grid.examples_in(rows))) if is_whole else list(rows)
        label = f"{verb} {count(len(chosen), noun)}"
        self._perform(label, Call(command, self._name, chosen))

    def _ask_for_subset(self) -> None:
        def make(new: str) -> None:
            self.document.perform(
                Call(Simulation.subset, name, new, chosen), label=f"Make the set {new}"
            )

        if rows := self._block(existing=True)[0]:
            name, chosen = self._name, sorted(set(self.grid.examples_in(rows)))
            ask_for_name(self, "New Set", f"{name}-part", make)

    def _perform(self, label: str, *calls: Call) -> None:
        self.document.perform(*calls, label=f"{label} in {self._name}")

    def _go_to_new_row(self, row: int) -> None:
        self.rows.set_rows(self.rows.rowCount() + 1)
        self._go_to(row)

    def _go_to(self, row: int) -> None:
        column = self._column if self._tab_start_column is None else self._tab_start_column
        self._tab_start_column = None
        self._move(min(row, self.rows.rowCount() - 1), column)

    def _move(self, row: int, column: int) -> None:
        """Move the cursor without extending the selection, even if Shift is down."""
        replace_selection = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(self.rows.index(row, column), replace_selection)

    def _follow_selection(self) -> None:
        selection, grid = self.document.selection, self.grid
        before, self._followed = self._followed, (selection.example, selection.parts)
        if self._followed == before or self._is_leading:
            return
        row, column = self._row, self._column if self.currentIndex().isValid() else FIRST_UNIT
        if len(grid) and grid.examples_in([row]) != [selection.example]:
            row = int(grid.examples.event_starts[selection.example])
        if selection.parts and isinstance(part := selection.parts[-1], UnitPart):
            columns = grid.columns_of(part.group, part.unit)
            column = columns[0] if columns and column not in columns else column
        self._move(row, column)

    def _size_columns(self) -> None:
        header, digit = self.horizontalHeader(), self.fontMetrics().horizontalAdvance("0")
        names = self.grid.examples.names
        longest = self.fontMetrics().horizontalAdvance(max(names, key=len, default=""))
        header.setMinimumSectionSize(4 * digit)
        header.setDefaultSectionSize(7 * digit)
        for column, heading in enumerate(self.grid.headings):
            least = {"name": max(longest + 20, 14 * digit), "tag": 12 * digit}.get(heading.field, 0)
            is_numeral = heading.title.isdecimal()  # Thousands of them would be slow to measure.
            title = digit * len(heading.title) if is_numeral else round(text_width(heading.title))
            header.resizeSection(column, min(max(title + 12, 7 * digit, least), 24 * digit))
