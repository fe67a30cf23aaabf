"""What the data dialogs have in common."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from simulator.app.look import theme
from simulator.app.widgets.controls import Chooser, Item, column, label, set_state, tooltip
from simulator.app.widgets.drawing import LEFT
from simulator.app.widgets.faults import guarded
from simulator.formats.tables import TABLE_SUFFIXES
from simulator.model.errors import SimulatorError
from simulator.model.sheets import Sheet

Button = QDialogButtonBox.StandardButton
TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
DECIMAL_MARKS = {"Point: 1.5": ".", "Comma: 1,5": ","}
CELLS_SHOWN = 5


@guarded
class Form(QDialog):
    """A dialog that says what its choices would do, or why they cannot be accepted."""

    def __init__(self, parent: QWidget | None, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setObjectName("canvas")
        self.verdict = label(wrap=True)
        self.verdict.setMinimumWidth(400)
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.ok = self.buttons.button(Button.Ok)
        self.ok.setText(verb)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def arrange(self, *items: Item, snug: bool = False) -> None:
        """A `snug` dialog takes just the room that the fields in sight need."""
        heading = label(self.windowTitle())
        heading.setFont(theme.font(1.3, bold=True))
        parts = heading, *items, self.verdict, self.buttons
        self.setLayout(layout := column(*parts, spacing=12, margins=(24, 20, 24, 16)))
        if snug:
            layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)

    def outcome(self) -> str:
        """What accepting would do. It raises `SimulatorError` if that cannot be done."""
        return ""

    def review(self) -> None:
        try:
            text, is_sound = self.outcome(), True
        except SimulatorError as problem:
            text, is_sound = str(problem), False
        self.verdict.setText(text)
        set_state(self.verdict, "role", "muted" if is_sound else "failed")
        self.ok.setEnabled(is_sound)

    def showEvent(self, event: QShowEvent) -> None:
        self.review()
        super().showEvent(event)

    def chooser(self, name: str, choices: Sequence[str], chosen: str | None = None) -> Chooser:
        result = Chooser(name)
        result.offer(choices, chosen or choices[0])
        result.activated.connect(self.review)
        return result

    def spinner(self, name: str, value: int, least: int, most: int, suffix: str = "") -> QSpinBox:
        result = QSpinBox(minimum=least, maximum=most, value=value, suffix=suffix)
        result.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        result.setAccessibleName(name)
        result.valueChanged.connect(self.review)
        return result


class ColumnList(QTableWidget):
    """A row for each column of a table: its first cells, some choices, and what comes of them."""

    def __init__(self, sheet: Sheet, choices: Mapping[str, Mapping[str, QWidget]]) -> None:
        """`choices` has, under each title, a control for each of the table's headings."""
        titles = ["Column", "First cells", *choices, "Becomes"]
        super().__init__(len(sheet.columns), len(titles))
        self._headings = list(sheet.columns)
        self.setAccessibleName("Columns")
        self.setHorizontalHeaderLabels(titles)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 18)
        for row, (heading, cells) in enumerate(sheet.columns.items()):
            self._put(row, 0, heading, muted=False)
            self._put(row, 1, " · ".join(cell or "–" for cell in cells[:CELLS_SHOWN]))
            for place, controls in enumerate(choices.values(), 2):
                frame = QWidget()
                frame.setLayout(column(controls[heading], margins=(6, 0, 6, 0)))
                self.setCellWidget(row, place, frame)
        header, digit = self.horizontalHeader(), self.fontMetrics().horizontalAdvance("0")
        header.setDefaultAlignment(LEFT)
        header.setSectionResizeMode(len(titles) - 1, QHeaderView.ResizeMode.Stretch)
        self.resizeColumnsToContents()
        header.resizeSection(0, min(header.sectionSize(0) + digit, 22 * digit))
        header.resizeSection(1, 24 * digit)
        for place in range(
            2, len(titles) - 1
        ):  # the style pads each cell, which is not allowed for
            header.resizeSection(place, header.sectionSize(place) + 2 * digit)

    def explain(self, results: Mapping[str, str]) -> None:
        for row, heading in enumerate(self._headings):
            self._put(row, self.columnCount() - 1, results.get(heading, ""))

    def _put(self, row: int, place: int, text: str, muted: bool = True) -> None:
        item = QTableWidgetItem(text)
        item.setToolTip(tooltip(text))
        item.setForeground(QColor(theme.current().muted if muted else theme.current().text))
        self.setItem(row, place, item)


def decimal_chooser(form: Form, sheet: Sheet) -> Chooser:
    """It shows only if the table leaves its decimal mark in doubt."""
    result = form.chooser("Decimal mark", ["Decimal mark…", *DECIMAL_MARKS])
    if sheet.decimal:
        result.hide()
    return result
