"""The status bar: what just happened, why, and the next move."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from simulator.app.document.document import Document
from simulator.app.document.figures import number
from simulator.app.document.warmup import Warmup
from simulator.app.widgets.controls import STRETCH, Line, holder, label, plain_button, row
from simulator.app.widgets.view import Actions
from simulator.engine.results import Run, Stop
from simulator.model.words import count

PATIENCE = 300  # milliseconds before a command counts as slow
NEXT_MOVES = {
    Stop.UPDATES: {"train": "Train more"},
    Stop.INTERRUPTED: {"train": "Continue"},
    Stop.CRITERION: {"test": "Test", "train_anyway": "Train anyway"},
    Stop.ERROR: {"test": "Test", "train_anyway": "Train anyway"},
    Stop.VALIDATION: {"test": "Test", "train_on_regardless": "Train anyway"},
    Stop.DIVERGED: {"halve_rate": "Go back and halve the rate"},
}


class StatusBar(QStatusBar):
    def __init__(self, actions: Actions, warmup: Warmup) -> None:
        super().__init__(sizeGripEnabled=False)
        self._warmup = warmup
        self._document: Document | None = None
        self._errand = ""
        self._began: tuple[float, int] | None = None  # when a run was first seen, and how far on
        self._slow = QTimer(self, singleShot=True, interval=PATIENCE)
        self._slow.timeout.connect(self._show_activity)
        self.message = Line()
        self.progress, self._compiled = _bar("Progress"), _bar("Preparing the engine")
        self.preparing = holder(
            row(label("Preparing the engine (first launch only)", "muted"), self._compiled)
        )
        self.offers = {}
        for stop, moves in NEXT_MOVES.items():
            for name, text in moves.items():
                self.offers[stop, name] = offer = plain_button(text, "link")
                offer.hide()
                offer.clicked.connect(actions[name].trigger)
        line = row(
            self.progress,
            self.message,
            *self.offers.values(),
            STRETCH,
            self.preparing,
            margins=(12, 0, 8, 0),
        )
        line.addStrut(self.fontMetrics().height() + 8)
        self.addPermanentWidget(holder(line), 1)
        warmup.changed.connect(self.refresh)
        self.refresh()

    def follow(self, document: Document | None) -> None:
        self._document = document
        if document:
            document.changed.connect(self.refresh)
            document.began.connect(self._slow.start)
        self.refresh()

    def show_errand(self, errand: str) -> None:
        """Say what the window itself is waiting for or, with "", that it no longer is."""
        self._errand = errand
        self._slow.start()
        self.refresh()

    def refresh(self) -> None:
        self.preparing.setVisible(self._warmup.running)
        self._compiled.setRange(0, self._warmup.total)
        self._compiled.setValue(self._warmup.done)

        document = self._document
        training = document is not None and document.training
        outcome = document.frame.outcome if document else ""
        stopped_by = outcome.stopped_by if isinstance(outcome, Run) and not training else None
        for (stop, _), offer in self.offers.items():
            offer.setVisible(stop is stopped_by)
        said = outcome if isinstance(outcome, str) else outcome.explanation
        if document and training and (run := document.frame.run):
            self.message.setText(f"{self._under_way(run)}  {said}".strip())
            self.progress.setRange(0, 1000)
            self.progress.setValue(1000 * run.updates // max(1, run.requested))
            self.progress.show()
            return
        self._began = None
        self.progress.setVisible(self.progress.isVisible() and self._is_waiting)
        self.message.setText(self._errand or (_situation(document, said) if document else ""))

    @property
    def _is_waiting(self) -> bool:
        document = self._document
        return bool(self._errand or (document and document.busy and document.frame.ready))

    def _under_way(self, run: Run) -> str:
        now = time.monotonic()
        self._began = start, first = self._began or (now, run.updates)
        text = f"Training on '{run.on}': update {run.total_updates:,}"
        if run.updates:
            text += f", batch error {number(run.error)}"
        if now - start > 1 and run.updates > first:
            seconds = (run.requested - run.updates) * (now - start) / (run.updates - first)
            text += f"; about {_duration(seconds)} left"
        return text + "."

    def _show_activity(self) -> None:
        if self.progress.isHidden() and self._is_waiting:
            self.progress.setRange(0, 0)
            self.progress.show()


def _bar(name: str) -> QProgressBar:
    bar = QProgressBar(textVisible=False)
    bar.setAccessibleName(name)
    bar.setFixedWidth(120)
    return bar


def _situation(document: Document, said: str) -> str:
    if document.training and document.frame.missing_kernels:
        return f"{document.task or 'Training'} will start as soon as the engine is ready."
    updates = document.frame.snapshot.progress.updates
    so_far = f"Trained for {count(updates, 'update')} so far." if updates else "Not trained yet."
    return said or ("Training." if document.training else so_far)


def _duration(seconds: float) -> str:
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return count(round(seconds / length), unit)
    return count(max(1, round(seconds)), "second")
