"""The examples of a set, each with its response, its error and whether it is correct."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from simulator.app.document.document import Document
from simulator.app.document.evaluation import Extras
from simulator.app.document.formatting import number
from simulator.app.document.scoring import counts_error, known_error, result_of
from simulator.app.look import icons, theme
from simulator.app.widgets.controls import DropDown, column, container, label, tooltip
from simulator.app.widgets.drawing import LEFT, RIGHT
from simulator.app.widgets.exceptions import reports_exceptions
from simulator.app.widgets.rows import ROOT, Index, Role, RowTable
from simulator.app.widgets.view import DocumentView
from simulator.engine.runtime.records import WRONG
from simulator.engine.scoring.answers import correctness
from simulator.engine.scoring.score import Score
from simulator.engine.trace import Response, response_phrase, response_text
from simulator.model.arrays import Floats
from simulator.model.cache import Cache
from simulator.model.examples import ExampleSet
from simulator.model.words import count

NAME_WIDTH, MARK_WIDTH, PADDING = 160, 26, 18  # pixels
NARROWEST_RESPONSE, WIDEST_RESPONSE = 76, 140
NAMES_MEASURED, RESPONSES_MEASURED = 200, 20  # for the widths of the columns
MOST_RESPONSES = 12  # of a sequence, in one cell
NAME, RESPONSE, ERROR = range(3)  # the columns; each group's error follows
TITLES, TOTAL_ERROR = {NAME: "Shown", RESPONSE: "Answered"}, "Total error"
HEADINGS_HELP = {
    NAME: "The example. A tick or a cross says whether it is correct, by the scoring rule.",
    RESPONSE: "The response, or one for each scored event of a sequence. "
    "Sorting by it brings the wrong ones together.",
    ERROR: "The example's error, added up over its ticks.",
}
SETS_HELP = "The set to look at and to test. The toolbar chooses the set to train on."


@reports_exceptions
class ExampleListModel(QAbstractTableModel):
    """The Qt model of the example list.

    It filters and sorts with NumPy, so that a large set can be refreshed during training.
    """

    def __init__(self) -> None:
        super().__init__()
        self.order = np.arange(0)  # the example on each row
        self._examples: ExampleSet | None = None
        self._score: Score | None = None
        self._errors: list[tuple[str, Floats | None]] = [(TOTAL_ERROR, None)]  # a column each
        self._search = ""
        self._matches = Cache[NDArray[np.intp]]()
        self._sorted = Cache[None]()
        self._sorting = (0, Qt.SortOrder.AscendingOrder)

    def show(self, examples: ExampleSet | None, score: Score | None, search: str) -> None:
        """List the examples whose names contain `search`, with their results from `score`."""
        self._examples, self._score, self._search = examples, score, search
        self._sorted.get((examples, score, search), lambda: self.sort(*self._sorting))

    def _find_matches(self) -> NDArray[np.intp]:
        if not (self._examples and self._search):
            return np.arange(len(self._examples or ()))
        labels = map(self._examples.label, range(len(self._examples)))
        return np.flatnonzero([self._search in text.casefold() for text in labels])

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Order the rows by a column, and reset the model only if its shape has changed."""
        self._sorting, score = (column, order), self._score
        errors: list[tuple[str, Floats | None]] = [(TOTAL_ERROR, score.errors if score else None)]
        errors += score.group_errors.items() if score and len(score.group_errors) > 1 else ()
        rows = self._matches.get((self._examples, self._search), self._find_matches)
        keys = [None, -score.verdicts if score else None, *(values for _, values in errors)]
        if 0 <= column < len(keys) and (key := keys[column]) is not None:
            rows = rows[np.argsort(key[rows], kind="stable")]
        rows = rows[::-1] if order == Qt.SortOrder.DescendingOrder else rows
        if (len(rows), len(errors)) == (len(self.order), len(self._errors)):
            self.order, self._errors = rows, errors
            if len(rows):
                self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(keys) - 1))
        else:
            self.beginResetModel()
            self.order, self._errors = rows, errors
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return ERROR + len(self._errors)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return TITLES.get(section) or self._errors[section - ERROR][0]
        if role == Role.ToolTipRole:
            return tooltip(HEADINGS_HELP[min(section, ERROR)])
        return (LEFT if section in TITLES else RIGHT) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        example, score = int(self.order[index.row()]), self._score
        if role == Role.TextAlignmentRole:
            return LEFT if index.column() in TITLES else RIGHT
        if index.column() == RESPONSE:
            return _response_data(score, example, role) if score and score.blocks else None
        if index.column() >= ERROR:
            errors = self._errors[index.column() - ERROR][1]
            if role != Role.DisplayRole or errors is None or score is None:
                return None
            error = known_error(score, example, errors[example])
            return f"{error:.4f}" if 0 <= error < 0.1 else number(error, padded=True)
        if role == Role.DisplayRole and self._examples:
            return self._examples.label(example)
        if role == Role.ToolTipRole and self._examples:
            return tooltip(self._examples.label(example))
        if role == Role.DecorationRole and score and score.is_scored[example]:
            return icons.icon(
                *(("check", "passed") if score.passed[example] else ("cross", "failed"))
            )
        if role == Role.AccessibleDescriptionRole and score and score.is_scored[example]:
            return "correct" if score.passed[example] else "wrong"
        return None


def _response_data(score: Score, example: int, role: int) -> Any:
    if role == Role.ForegroundRole:
        is_wrong = score.verdicts[example] == WRONG
        return QColor(theme.current().failed if is_wrong else theme.current().muted)
    if role == Role.DisplayRole:
        return _responses_of(score, example)
    if role not in (Role.ToolTipRole, Role.AccessibleTextRole):
        return None
    event = score.representative_event(example)
    ((wanted, response),) = score.responses(slice(event, event + 1))
    correct = correctness(score.rows["verdict"][event])
    phrase = response_phrase(wanted, response, correct, score.example_set.label(example))
    events = score.example_set.events_of(example)
    phrase = f"event {events.index(event)}: {phrase}" if len(events) > 1 else phrase
    return tooltip(phrase) if role == Role.ToolTipRole else phrase


def _responses_of(score: Score, example: int) -> str:
    """Join the responses to an example's scored events or, if it has none, to its last event."""
    events = score.scored_events(example).tolist() or [score.representative_event(example)]
    words = [_response_to(score, event) for event in events[:MOST_RESPONSES]]
    between = " · " if any(" " in word for word in words) else " "
    return between.join([*words, "…"] if events[MOST_RESPONSES:] else words)


def _response_to(score: Score, event: int) -> str:
    if not score.rows["ticks"][event]:
        return "never reached"
    ((_, response),) = score.responses(slice(event, event + 1))
    return _in_brief(response)


def _in_brief(response: Response) -> str:
    return number(response) if isinstance(response, float) else response_text(response, "nothing")


@reports_exceptions
class _ExampleRows(RowTable):
    """The table of the example list, which shares its width among the columns."""

    text_widths = NAME_WIDTH, NARROWEST_RESPONSE  # that the names and the responses need

    def updateGeometries(self) -> None:
        """Fit the names and responses, and then as many of the errors as there is room for."""
        width, header = self.viewport().width(), self.horizontalHeader()
        errors = sum(not self.isColumnHidden(k) for k in range(ERROR, header.count()))
        (names, responses), error = self.text_widths, header.defaultSectionSize()
        responses = 0 if self.isColumnHidden(RESPONSE) else responses
        has_room = width - error >= NARROWEST_RESPONSE + min(responses, NARROWEST_RESPONSE)
        least = min(width - error, min(names, NAME_WIDTH) + responses) if has_room else width
        texts = max(least, width - error * errors)
        response = max(min(responses, texts // 2), texts - names)
        self.setColumnWidth(RESPONSE, response)
        self.setColumnWidth(NAME, texts - (0 if self.isColumnHidden(RESPONSE) else response))
        super().updateGeometries()

    def event(self, event: QEvent) -> bool:
        """Let Up and Down move through the sorted rows, instead of acting as shortcuts."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(
                event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
                and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            )
            return True
        return super().event(event)


class ExampleList(DocumentView):
    """A searchable list of a set's examples with their results, for choosing the one to show."""

    extras = Extras.SCORE

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setMinimumWidth(130)
        self.sets = DropDown("Set to look at")
        self.sets.setMinimumWidth(60)
        self.sets.setMaximumWidth(1000)
        self.sets.textActivated.connect(lambda name: document.select(on=name))
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setAccessibleName("Find an example")
        self.search.textChanged.connect(self.refresh)
        self.total = label(role="muted", wrap=True)
        self.total.setContentsMargins(12, 6, 8, 6)

        self.model = ExampleListModel()
        self.table = table = _ExampleRows("Examples", self.model)
        header = table.horizontalHeader()
        header.setDefaultSectionSize(table.fontMetrics().horizontalAdvance(TOTAL_ERROR) + PADDING)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(self.refresh)
        table.selectionModel().currentRowChanged.connect(self._choose)
        self._following = False

        top = column(self.sets, self.search, spacing=4, margins=(12, 4, 8, 4))
        self.setLayout(column(top, table, container(column(self.total), "footer"), spacing=0))

    def refresh(self) -> None:
        """Show the selected set and its latest score, with the selected example as current row."""
        document, score = self.document, self.document.score
        has_error = counts_error(document.network)
        if score:
            self.table.setColumnHidden(RESPONSE, not score.blocks)
        self.sets.set_choices(list(document.frame.snapshot.sets), document.selection.on)
        self.sets.setToolTip(tooltip(document.selection.on or "", SETS_HELP))
        size = count(len(document.examples or ()), "example")
        self.total.setText(result_of(score) if score and (score.blocks or has_error) else size)
        if self.table.text_widths != (widths := self._text_widths()):
            self.table.text_widths = widths
            self.table.updateGeometries()
        self._following = True
        self.model.show(document.examples, score, self.search.text().casefold())
        for place in range(ERROR, self.model.columnCount()):
            self.table.setColumnHidden(place, not has_error)
        rows = np.flatnonzero(self.model.order == document.selection.example)
        if not rows.size:
            self.table.setCurrentIndex(ROOT)
        elif rows[0] != self.table.currentIndex().row():
            self.table.setCurrentIndex(self.model.index(int(rows[0]), 0))
        self._following = False

    @property
    def wanted_width(self) -> int:
        """The width needed to show the first examples' columns in full, with a scroll bar."""
        widths = *self._text_widths(), self.table.horizontalHeader().defaultSectionSize()
        return sum(w for k, w in enumerate(widths) if not self.table.isColumnHidden(k)) + 12

    def _text_widths(self) -> tuple[int, int]:
        """Return the widths that the names and the responses need.

        The wanted responses are the ones measured, as they stay the same during training.
        """
        examples, score = self.document.examples, self.document.score
        names = map(examples.label, range(min(len(examples), NAMES_MEASURED))) if examples else ()
        pairs = score.responses(slice(RESPONSES_MEASURED)) if score else ()
        advance = self.table.fontMetrics().horizontalAdvance
        name, response = (
            max(map(advance, texts), default=0) + PADDING
            for texts in (names, (_in_brief(wanted) for wanted, _ in pairs))
        )
        return (
            max(name + MARK_WIDTH, NARROWEST_RESPONSE),
            min(max(response, NARROWEST_RESPONSE), WIDEST_RESPONSE),
        )

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            self.document.select(example=int(self.model.order[index.row()]))
