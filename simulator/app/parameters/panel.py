"""The Parameters dock, which lists the parameters that matter and finds the others by a search."""

from bisect import insort
from collections.abc import Iterator

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QWidget

from simulator.app.document.document import Document
from simulator.app.look import icons, theme
from simulator.app.manual.links import parameter_link
from simulator.app.parameters.editors import NumberField, editor_for, parameter_tooltip
from simulator.app.parameters.relevance import features_of, is_found
from simulator.app.parameters.schedule import FIELDS, ScheduleSentence
from simulator.app.parameters.scopes import Scope, scopes_of
from simulator.app.widgets.controls import (
    STRETCH,
    ElidedLabel,
    ErrorLabel,
    column,
    container,
    label,
    plain_button,
    row,
    scroll_area,
    tooltip,
)
from simulator.app.widgets.view import DocumentView
from simulator.model.cache import Cache
from simulator.model.parameters import DECLARED, TOPICS, Level, Parameter, Topic, Value
from simulator.model.run_length import RUN_LENGTH

FIELD_WIDTH = 80
# Being set is no reason to list these: one count overrides the other, and the schedule has its own.
UNLISTED = (*RUN_LENGTH, *FIELDS)


class ParameterRow(QWidget):
    """A parameter's label and editor, with a button to restore the value it was opened with."""

    def __init__(self, document: Document, parameter: Parameter, scope: Scope) -> None:
        super().__init__()
        self._document, self.parameter, self._scope = document, parameter, scope
        self.link = parameter_link(parameter)
        self.editor = editor_for(parameter, self._commit)
        self.revert = plain_button("", "small", f"Revert {parameter.label.lower()}")
        self.revert.setIconSize(QSize(13, 13))
        self.revert.clicked.connect(lambda: self._commit(self._original))
        self.error = ErrorLabel()
        if isinstance(self.editor, NumberField):
            self.editor.setFixedWidth(FIELD_WIDTH)
            self.editor.error_changed.connect(self.error.set_message)
        line = row(self.link, STRETCH, self.revert, self.editor, spacing=2)
        line.addStrut(self.fontMetrics().height() + 8)
        self.lines = column(line, self.error, spacing=4)
        self.setLayout(self.lines)

    @property
    def _original(self) -> Value | None:
        """The value that was set in this scope when the project was opened, if any."""
        return self._scope.own(self._document.opened).get(self.parameter.name)

    def refresh(self, scope: Scope) -> None:
        """Show the parameter's value in `scope`, and the revert button if it has changed."""
        self._scope, name, snapshot = scope, self.parameter.name, self._document.frame.snapshot
        self.setToolTip(parameter_tooltip(self.parameter, scope.title))
        self.editor.show_value(scope.value(snapshot, name))
        # A network or set has nothing to inherit but the default, so setting that is no change.
        unset = None if scope.part else self.parameter.default
        original = unset if self._original is None else self._original
        has_changed = scope.own(snapshot).get(name, unset) != original
        self.revert.setVisible(has_changed)
        if has_changed:
            was_inherited = scope.part and original is None
            before = "the inherited value" if was_inherited else self.parameter.text(original)
            self.revert.setIcon(icons.icon("reset", "accent"))
            self.revert.setToolTip(tooltip(f"Go back to {before}, as it was when opened."))

    def _commit(self, value: Value | None) -> None:
        self._document.perform(self._scope.call(self.parameter.name, value))


class Section:
    """A heading, and under it the rows of one topic or of the selection."""

    def __init__(self) -> None:
        self.heading = ElidedLabel("muted")
        self.heading.setFont(theme.font(0.9, bold=True))
        self.heading.setFixedHeight(self.heading.fontMetrics().height() + 8)
        self.lines = column(self.heading, spacing=3)
        self._places: list[int] = []

    def add(self, made: ParameterRow) -> None:
        """Add a row, in the order in which the parameters are declared."""
        insort(self._places, place := DECLARED.index(made.parameter))
        self.lines.insertWidget(1 + self._places.index(place), made)


class ParameterPanel(DocumentView):
    """Lists parameters under the questions that they answer, and then those of the selection."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a parameter")
        self.search.setToolTip(tooltip("Find a parameter by its name or by what it does."))
        self.search.textChanged.connect(self.refresh)
        self.show_all = plain_button("All", "small", name="Show all parameters")
        self.show_all.setCheckable(True)
        self.show_all.setToolTip(tooltip("Show every parameter, with those of the selection."))
        self.show_all.toggled.connect(self.refresh)
        self.rows: dict[tuple[Level, str], ParameterRow] = {}  # each is made when first shown
        self._sections = {
            key: Section() for key in (*TOPICS, *Level)
        }  # A level is the selection's.
        self._nothing = label("No parameter matches that.", "muted", wrap=True)
        self._filled = Cache[None]()
        document.failed.connect(self._fill)  # a refused edit must not stay in its field

        self.schedule = ScheduleSentence(document)
        self.schedule.hide()
        self.controls = container(row(self.search, self.show_all, spacing=4))
        sections = (section.lines for section in self._sections.values())
        self._body = column(*sections, self._nothing, STRETCH, spacing=4, margins=(16, 2, 12, 8))
        self.setLayout(column(scroll_area(self._body)))
        self.setMinimumHeight(80)

    def refresh(self) -> None:
        """Fill the rows if what they show has changed, which is seldom during training."""
        snapshot, scopes = self.document.frame.snapshot, scopes_of(self.document)
        settings = snapshot.network, snapshot.sets, snapshot.validation_set, self.document.opened
        filters = self.search.text(), self.show_all.isChecked()
        self._filled.get((settings, scopes, filters, theme.current()), self._fill)

    def _fill(self) -> None:
        wanted = {(s.level, p.name): (topic, p, s) for topic, p, s in self._wanted()}
        self._body.setEnabled(False)  # or Qt would lay out every row again for each that is shown
        for key in self.rows.keys() - wanted.keys():
            self.rows[key].hide()
        titles = {}
        for topic, parameter, scope in wanted.values():
            section = self._sections[scope.level if scope.part else topic]
            titles[section] = scope.title if scope.part else topic.question
            self._row(section, parameter, scope).refresh(scope)
        for section in self._sections.values():
            section.heading.setText(titles.get(section, ""))
            section.heading.setVisible(section in titles)
        self._nothing.setVisible(not wanted)
        is_scheduled = self.document.network.setting("schedule") != "none"
        self.schedule.setVisible(is_scheduled and (Level.NETWORK, "schedule") in wanted)
        self._body.setEnabled(True)
        self._body.activate()

    def _wanted(self) -> Iterator[tuple[Topic, Parameter, Scope]]:
        """Yield the parameters that the search finds, or all of them, or else those that matter.

        One matters if the project has a feature that it is declared for, or has given it a value.
        """
        snapshot, sought = self.document.frame.snapshot, self.search.text().strip()
        features = features_of(snapshot)

        def is_wanted(topic: Topic, parameter: Parameter, scope: Scope) -> bool:
            if sought or self.show_all.isChecked():
                return is_found(parameter, sought)
            if topic.about_learning and snapshot.network.setting("hand_wired"):
                return False
            is_set = any(parameter.name in scope.own(s) for s in (snapshot, self.document.opened))
            is_featured = not scope.part and not features.isdisjoint(parameter.shown_for)
            return is_featured or (is_set and parameter.name not in UNLISTED)

        for level, scope in scopes_of(self.document).items():
            for topic in TOPICS:
                for parameter in topic.parameters:
                    if level in parameter.levels and is_wanted(topic, parameter, scope):
                        yield topic, parameter, scope

    def _row(self, section: Section, parameter: Parameter, scope: Scope) -> ParameterRow:
        key = scope.level, parameter.name
        if key not in self.rows:
            self.rows[key] = made = ParameterRow(self.document, parameter, scope)
            section.add(made)
            if parameter.name == "schedule":
                made.lines.addWidget(self.schedule)
        self.rows[key].show()
        return self.rows[key]
