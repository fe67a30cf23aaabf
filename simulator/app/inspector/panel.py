"""The Inspector dock."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox

from simulator.app.document import commands, readings
from simulator.app.document.document import Document
from simulator.app.look import theme
from simulator.app.widgets.canvas import PART_ACTIONS
from simulator.app.widgets.controls import (
    STRETCH,
    Line,
    button,
    column,
    holder,
    label,
    row,
    tooltip,
)
from simulator.app.widgets.view import Actions, View
from simulator.model.network import Network
from simulator.model.words import count


class Inspector(View):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document)
        self.title = Line()
        self.title.setFont(theme.font(1.1, bold=True))
        self.facts = label(role="muted", wrap=True)
        self.facts.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.buttons = {name: button(actions[name], "outlined") for name in PART_ACTIONS}
        self.share = QSpinBox(minimum=1, maximum=99, value=30, suffix="%", singleStep=5)
        self.share.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.share.setAccessibleName("Share to lesion")
        self.share.setToolTip(tooltip("The chance that each unit or link has of being lesioned."))
        self.share.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]
        self.buttons["lesion_share"] = button(actions["lesion_share"], "outlined")
        whole = row(*(self.buttons[name] for name in PART_ACTIONS), STRETCH, spacing=4)
        partly = row(self.buttons["lesion_share"], self.share, STRETCH, spacing=4)
        self._controls = holder(column(whole, partly, spacing=4))
        body = column(
            label("INSPECTOR", "heading"),
            self.title,
            self.facts,
            self._controls,
            spacing=4,
            margins=(16, 10, 8, 10),
        )
        body.setStretchFactor(self.facts, 1)
        self.setLayout(body)
        # A steady size, so that nothing else moves when something is selected.
        self.setMinimumWidth(self.minimumSizeHint().width())
        self.setFixedHeight(6 * self.fontMetrics().height() + 76)
        self._overview: tuple[Network | None, str] = (None, "")

    def lesion_share(self) -> None:
        commands.on_selection(self.document, "lesion", proportion=self.share.value() / 100)

    def refresh(self) -> None:
        document, parts = self.document, self.document.selection.parts
        self._controls.setVisible(bool(parts))
        description = "" if parts else document.frame.snapshot.description
        self.setToolTip(description and tooltip(description))
        if len(parts) == 1:
            self.title.setText(readings.heading(document, parts[0]))
            self.facts.setText(" · ".join(readings.facts(document, parts[0])))
        elif parts:
            self.title.setText(f"{len(parts)} selected")
            self.facts.setText(", ".join(part.title for part in parts[:6]) + "…" * (len(parts) > 6))
        else:
            if self._overview[0] is not document.network:
                self._overview = (document.network, _overview(document.network))
            self.title.setText(document.frame.snapshot.title or document.name)
            self.facts.setText(self._overview[1])


def _overview(network: Network) -> str:
    units = sum(group.size for group in network.groups if not group.is_bias)
    links = count(network.link_count, "link")
    return (
        f"{count(units, 'unit')} · {links} · {network.kind}"
        "\n\nClick a group, a unit or a link in any view to inspect it."
    )
