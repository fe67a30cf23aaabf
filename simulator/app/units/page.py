"""The Units tab: the example list, the grids, the timeline and the sentence under them."""

from PySide6.QtWidgets import QSplitter

from simulator.app.document.document import Document
from simulator.app.units.example_list import ExampleList
from simulator.app.units.grids import CHOICES, UnitGrids
from simulator.app.units.timeline import Timeline
from simulator.app.units.traces import Traces
from simulator.app.widgets.cells import whole_cell
from simulator.app.widgets.controls import STRETCH, Chooser, button, column, holder, label, row
from simulator.app.widgets.legend import Legend
from simulator.app.widgets.page import Page
from simulator.app.widgets.view import Actions
from simulator.engine.trace import Trace

TRANSPORT = ("first_tick", "previous_tick", "play", "next_tick", "last_tick")
MOST_EVENTS_EXPLAINED = 3


class UnitsPage(Page):
    def __init__(self, document: Document, actions: Actions) -> None:
        self.grids = grids = UnitGrids(document, actions)
        super().__init__(document, actions, grids)
        self.examples = ExampleList(document)
        self.timeline, self.traces = Timeline(document), Traces(document)
        self.values = Chooser("Values to show")
        self.values.offer([choice.label for choice in CHOICES], grids.shown.label)
        self.values.activated.connect(self._show_values)
        self._legend = Legend(whole_cell)
        self.sentence = label(wrap=True)
        self.sentence.setObjectName("sentence")
        self.transport = {name: button(actions[name], "small", text=False) for name in TRANSPORT}
        self._transport = holder(row(*self.transport.values(), spacing=0))

        body = column(
            self.header(self.values, self._legend, STRETCH, self._transport, STRETCH),
            self.zoomer,
            row(self.timeline, margins=(0, 6, 0, 0)),
            self.traces,
            row(self.sentence, margins=(12, 4, 12, 8)),
            spacing=0,
        )
        body.setStretchFactor(self.zoomer, 5)
        body.setStretchFactor(self.traces, 3)
        splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(self.examples)
        splitter.addWidget(holder(body))
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([210, 700])
        self.setLayout(column(splitter))

    def refresh(self) -> None:
        frame = self.document.frame
        for widget in (self.timeline, self.traces, self._transport):
            widget.setVisible(frame.trace is not None and frame.trace.ticks > 1)
        self._legend.show_range(*self.grids.value_range)
        waiting = "The example will run as soon as the engine is ready."
        self.sentence.setText(
            self._explain(frame.trace) if frame.trace else frame.obstacle or waiting
        )

    def _explain(self, trace: Trace) -> str:
        """Every event or, in a long example, those from the selected tick on."""
        if len(trace.events) <= MOST_EVENTS_EXPLAINED:
            return trace.explanation
        first = max(0, int(trace.event[self.document.tick]))
        return " ".join(event.explanation for event in trace.events[first : first + 2])

    def _show_values(self, choice: int) -> None:
        self.grids.shown = CHOICES[choice]
        self.grids.update()
        self.refresh()
