"""What the data dialogs have in common."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColor, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from simulator.app.document.courier import Courier
from simulator.app.look import theme
from simulator.app.widgets.controls import Chooser, Item, column, holder, label, set_state, tooltip
from simulator.app.widgets.drawing import LEFT
from simulator.app.widgets.faults import guarded
from simulator.model.errors import SimulatorError
from simulator.model.sheets import Sheet

Button = QDialogButtonBox.StandardButton
DECIMAL_MARKS = {"Point: 1.5": ".", "Comma: 1,5": ","}
CELLS_SHOWN, ROWS_SHOWN = 5, 10
PREVIEW_WIDTH = 28  # digits
HEAD_START = 80  # milliseconds for a dialog to be painted, before another thread competes
PATIENCE = 200  # milliseconds before a dialog says that it is still working


class Verdict(NamedTuple):
    """What accepting a dialog would do."""

    text: str
    act: Callable[[], object] | None = None  # None if it cannot be accepted
    columns: Mapping[str, str] | None = None  # what becomes of each column of a table
    is_fault: bool = True  # if it cannot be accepted: not when a field is only still blank


Trial = Callable[[], Verdict]
Control = TypeVar("Control", bound=QWidget)


@guarded
class Form(QDialog):
    """A dialog with a heading, a remark and two buttons."""

    def __init__(self, parent: QWidget | None, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setObjectName("canvas")
        self.verdict = label(wrap=True)
        self.verdict.setMinimumWidth(400)
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.ok = self.buttons.button(Button.Ok)
        self.ok.setText(verb)
        self.ok.setProperty("role", "primary")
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
        """The remark under its fields."""
        return ""

    def showEvent(self, event: QShowEvent) -> None:
        self.verdict.setText(self.outcome())
        super().showEvent(event)


@guarded
class ChoiceForm(Form):
    """It says what its choices would do, or why they cannot be accepted.

    Finding that out may take seconds for a large table, so it is done on another thread.
    """

    def __init__(self, parent: QWidget | None, title: str, verb: str) -> None:
        super().__init__(parent, title, verb)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.is_reviewing = self._is_out_of_date = self._is_accepted = False
        self._found, self._courier = Verdict(""), Courier(self)
        self._slow = QTimer(self, singleShot=True, interval=PATIENCE)
        self._slow.timeout.connect(lambda: self.tell(Verdict("Working that out…", lambda: None)))

    @abstractmethod
    def trial(self) -> Trial:
        """Read the choices, and give what tries them. Either may raise `SimulatorError`."""

    def review(self) -> None:
        self._is_out_of_date = self.is_reviewing
        if self.is_reviewing:
            return
        self.is_reviewing = True
        self.ok.setEnabled(True)
        self._slow.start()
        try:
            start = partial(self._courier.fetch, self.trial(), self._take, self._refuse)
            QTimer.singleShot(HEAD_START, self, start)
        except SimulatorError as problem:
            self._refuse(problem)

    def tell(self, verdict: Verdict) -> None:
        self.verdict.setText(verdict.text)
        set_state(
            self.verdict, "role", "failed" if verdict.is_fault and not verdict.act else "muted"
        )
        self.ok.setEnabled(verdict.act is not None)

    def accept(self) -> None:
        """If the choices are still being tried, it waits for that."""
        self._is_accepted = self.is_reviewing
        if self._found.act and self.isVisible() and not self.is_reviewing:
            super().accept()
            self._found.act()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.review()

    def _refuse(self, problem: Exception) -> None:
        self._take(Verdict(str(problem)))
        if not isinstance(problem, SimulatorError):
            raise problem

    def _take(self, verdict: Verdict) -> None:
        self.is_reviewing = False
        if self._is_out_of_date:
            self.review()
            return
        self._slow.stop()
        self._found = verdict
        self.tell(verdict)
        if self._is_accepted:
            self.accept()

    def chooser(self, name: str, choices: Sequence[str], chosen: str | None = None) -> Chooser:
        result = Chooser(name)
        result.setMaximumWidth(self.maximumWidth())
        result.offer(choices, chosen or choices[0])
        result.activated.connect(self.review)
        return result

    def cell_chooser(self, name: str, choices: Sequence[str]) -> Chooser:
        """For a row of a table. It does not measure its choices, which may be thousands."""
        result = self.chooser(name, choices)
        result.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        result.setMinimumContentsLength(9)
        return result

    def spinner(self, name: str, value: int, least: int, most: int, suffix: str = "") -> QSpinBox:
        result = QSpinBox(minimum=least, maximum=most, value=value, suffix=suffix)
        result.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        result.setAccessibleName(name)
        result.valueChanged.connect(self.review)
        return result


class Controls(dict[str, Control]):
    """A control for each column of a table. There may be many, so each is made when needed."""

    def __init__(self, make: Callable[[str], Control]) -> None:
        super().__init__()
        self._make = make

    def __missing__(self, heading: str) -> Control:
        return self.setdefault(heading, self._make(heading))


@guarded
class ColumnList(QTableWidget):
    """A row for each column of a table: its first cells, some choices, and what comes of them."""

    def __init__(self, sheet: Sheet, choices: Mapping[str, Mapping[str, QWidget]]) -> None:
        """`choices` has, under each title, a control for each of the table's headings."""
        titles = ["Column", "First cells", *choices, "Becomes"]
        super().__init__(len(sheet.columns), len(titles))
        self._cells, self._headings = sheet.columns, list(sheet.columns)
        self._choices = list(choices.values())
        self._results: Mapping[str, str] = {}
        self.setAccessibleName("Columns")
        self.setHorizontalHeaderLabels(titles)
        self.setShowGrid(False)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 8)
        header, digit = self.horizontalHeader(), self.fontMetrics().horizontalAdvance("0")
        self._preview_room = (PREVIEW_WIDTH - 3) * digit
        self._fill(range(1))
        self.verticalScrollBar().valueChanged.connect(self._fill_those_in_sight)
        header.setDefaultAlignment(LEFT)
        header.setSectionResizeMode(len(titles) - 1, QHeaderView.ResizeMode.Stretch)
        self.resizeColumnsToContents()
        longest = self.fontMetrics().horizontalAdvance(max([*self._headings, titles[0]], key=len))
        header.resizeSection(0, min(longest + 5 * digit, 24 * digit))
        header.resizeSection(1, PREVIEW_WIDTH * digit)
        for place in range(2, len(titles) - 1):  # Qt does not allow for the style's padding
            header.resizeSection(place, header.sectionSize(place) + 2 * digit)

    def sizeHint(self) -> QSize:
        """It has a row to spare, for the remark under it to grow into."""
        rows = min(self.rowCount(), ROWS_SHOWN) + 2
        return QSize(super().sizeHint().width(), rows * self.verticalHeader().defaultSectionSize())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_those_in_sight()

    def explain(self, results: Mapping[str, str]) -> None:
        self._results = results
        self._fill_those_in_sight()

    def _fill_those_in_sight(self) -> None:
        top = self.verticalScrollBar().value()
        in_sight = self.height() // self.verticalHeader().defaultSectionSize() + 1
        self._fill(range(self.rowCount())[top : top + in_sight])

    def _fill(self, rows: range) -> None:
        for row in rows:
            heading = self._headings[row]
            self._put(row, self.columnCount() - 1, self._results.get(heading, ""))
            if self.item(row, 0) is None:
                self._put(row, 0, heading, muted=False)
                self._put(row, 1, self._preview(heading))
                for place, controls in enumerate(self._choices, 2):
                    frame = holder(column(controls[heading], margins=(2, 0, 6, 0)))
                    self.setCellWidget(row, place, frame)

    def _preview(self, heading: str) -> str:
        """As many whole cells as fit."""
        cells = (cell or "–" for cell in self._cells[heading][:CELLS_SHOWN])
        texts = list(accumulate(cells, "{} · {}".format)) or [""]
        width = self.fontMetrics().horizontalAdvance
        return next((text for text in texts[::-1] if width(text) <= self._preview_room), texts[0])

    def _put(self, row: int, place: int, text: str, muted: bool = True) -> None:
        item = QTableWidgetItem(text)
        item.setToolTip(tooltip(text))
        item.setForeground(QColor(theme.current().muted if muted else theme.current().text))
        self.setItem(row, place, item)


def decimal_chooser(form: ChoiceForm, sheet: Sheet) -> Chooser:
    """It shows only if the table leaves its decimal mark in doubt."""
    result = form.chooser("Decimal mark", ["Decimal mark…", *DECIMAL_MARKS])
    if sheet.decimal:
        result.hide()
    return result
