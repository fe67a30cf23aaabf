"""The Inspector dock, which describes and edits whatever is selected."""

import html
import re
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSpinBox

from simulator.app.document import commands, readings
from simulator.app.document.document import Document
from simulator.app.document.parts import LinkPart, UnitPart
from simulator.app.inspector.forms import GroupForm, LinkForm, NetworkForm
from simulator.app.inspector.unit_pictures import Explanation, UnitWeights
from simulator.app.look import theme
from simulator.app.widgets.canvas import PART_ACTIONS, Canvas
from simulator.app.widgets.controls import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    container,
    label,
    plain_button,
    row,
    scroll_area,
    tooltip,
)
from simulator.app.widgets.view import Actions, DocumentView
from simulator.model.cache import Cache
from simulator.model.network import Network
from simulator.model.words import count
from simulator.simulation.simulation import Simulation

HINT = "Click a group, a unit or a link to inspect it. Drag across arrows to cut them."


class Inset(Canvas[Any]):
    """A canvas inside the Inspector, as tall as its picture needs."""

    @property
    def background(self) -> str:
        return theme.current().panel

    def refresh(self) -> None:
        """Fit the height to the picture, and repaint if it has changed."""
        self.setFixedHeight(round(self.picture.least_size(self.picture.size).height()))
        super().refresh()

    def resizeEvent(self, event: object) -> None:
        self.refresh()


class Inspector(DocumentView):
    """The panel that describes the selection, with forms and buttons that act on it."""

    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document)
        self.title = ElidedLabel()
        self.title.setFont(theme.font(1.1, bold=True))
        self.whole_group = plain_button("Edit group", "link")
        self.whole_group.clicked.connect(self.select_group)
        self.facts, self._about = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self._about.setTextFormat(Qt.TextFormat.RichText)
        self.buttons = {name: button(actions[name], "outlined") for name in PART_ACTIONS}
        self.share = QSpinBox(minimum=1, maximum=99, value=30, suffix="%", singleStep=5)
        self.share.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.share.setAccessibleName("Share to lesion")
        self.share.setToolTip(tooltip("The chance that each unit or link has of being lesioned."))
        self.share.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]
        self.buttons["lesion_share"] = button(actions["lesion_share"], "outlined")
        self._whole = container(
            row(*(self.buttons[name] for name in PART_ACTIONS), STRETCH, spacing=4)
        )
        self._partly = container(row(self.buttons["lesion_share"], self.share, STRETCH, spacing=4))
        self.network, self.group, self.links = (
            NetworkForm(document),
            GroupForm(document),
            LinkForm(document),
        )
        self.explanation = Inset(document, actions, "Explanation of this value", Explanation)
        self.weights = Inset(document, actions, "Weights of this unit", UnitWeights)
        self._unit = container(column(self.explanation, self.weights, margins=(0, 4, 0, 0)))
        self._forms = column(self.network, self.group, self.links, margins=(0, 4, 0, 4))
        body = column(
            row(self.title, STRETCH, self.whole_group),
            self.facts,
            self._whole,
            self._partly,
            self._forms,
            self._unit,
            self._about,
            STRETCH,
            spacing=4,
            margins=(16, 0, 2, 6),
        )
        self.scroller = scroll_area(body)
        _reserve_scroll_bar(self.scroller)
        self.setLayout(column(self.scroller))
        self.setMinimumSize(self._whole.sizeHint().width() + 38, 80)
        self._overview = Cache[str]()

    def lesion_share(self) -> None:
        """Lesion a random share of the selection, as given in the percentage field."""
        commands.on_selection(self.document, Simulation.lesion, proportion=self.share.value() / 100)

    def select_group(self) -> None:
        """Select the whole group of the first selected unit."""
        if isinstance(part := self.document.selection.parts[0], UnitPart):
            self.document.select(parts=(UnitPart(part.group),))

    def rename(self) -> None:
        """Select the group, and put the cursor in the field for its name."""
        self.select_group()
        self.scroller.ensureWidgetVisible(self.group.name)
        self.group.name.setFocus(Qt.FocusReason.TabFocusReason)
        self.group.name.selectAll()

    def refresh(self) -> None:
        """Show the facts and controls that apply to the selection."""
        document, selection = self.document, self.document.selection
        parts = selection.parts
        is_one = bool(selection.unit) or any(
            isinstance(p, LinkPart) and p.is_one_link for p in parts
        )
        for widget, shown in (
            (self.whole_group, selection.unit),
            (self._unit, selection.unit),
            (self._whole, parts),
            (self._partly, len(parts) > 1 or (parts and not is_one)),
            (self._about, not parts),
            (self.network, not parts),
            (self.group, self.group.group),
            (self.links, self.links.part),
        ):
            widget.setVisible(bool(shown))
        if len(parts) == 1:
            self.title.setText(readings.heading(document, parts[0]))
            self.facts.setText(" · ".join(readings.facts(document, parts[0])))
        elif parts:
            self.title.setText(f"{len(parts)} selected")
            self.facts.setText(selection.title)
        else:
            network = document.network
            self.title.setText(document.frame.snapshot.title or document.name)
            self.facts.setText(self._overview.get(network, lambda: _overview(network)))
            self._about.setText(
                _paragraphs(document.frame.snapshot.description) + _paragraphs(HINT)
            )


def _reserve_scroll_bar(area: QScrollArea) -> None:
    """Always leave room for an area's scroll bar, and draw the bar only when it is of use.

    A narrower `Inset` can be shorter. So a bar that took its room only when needed could make
    itself unneeded, and Qt would show and hide it until the stack overflowed.
    """
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar = area.verticalScrollBar()
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda least, most: bar.setEnabled(most > least))


def _paragraphs(text: str) -> str:
    """Convert text to HTML paragraphs. A line that ends a sentence ends a paragraph."""
    parts = filter(None, re.split(r"(?<=[.?!])\n+|\n\n+", text))
    return "".join(f'<p style="margin: 0 0 6px">{html.escape(part)}</p>' for part in parts)


def _overview(network: Network) -> str:
    units = sum(group.size for group in network.groups if not group.is_bias)
    return f"{count(units, 'unit')} · {count(network.link_count, 'link')}"
