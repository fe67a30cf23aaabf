"""The status bar, which says what is happening or has just happened, and suggests a next step."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from simulator.app.document.document import Document
from simulator.app.document.formatting import number
from simulator.app.document.tasks import TaskList
from simulator.app.document.warmup import Warmup
from simulator.app.plots.curves import epochs_at
from simulator.app.widgets.controls import STRETCH, ElidedLabel, container, label, plain_button, row
from simulator.app.widgets.view import Actions
from simulator.engine.results import Run, Stop
from simulator.model.run_length import length_unit
from simulator.model.words import count

SLOW_AFTER = 200  # milliseconds before a command counts as slow, and between looks at its progress
STEPS = 1000  # of the progress bar
SUGGESTIONS = {  # the actions to offer, and their texts, for each reason that training stopped
    Stop.UPDATES: {"train": "Train more"},
    Stop.INTERRUPTED: {"train": "Continue"},
    Stop.CRITERION: {"test": "Test", "train_anyway": "Train anyway"},
    Stop.ERROR: {"test": "Test", "train_anyway": "Train anyway"},
    Stop.VALIDATION: {"test": "Test", "train_on_regardless": "Train anyway"},
    Stop.DIVERGED: {"halve_rate": "Go back and halve the rate"},
}


class StatusBar(QStatusBar):
    """Shows the progress of training and of slow tasks, or else the last outcome."""

    def __init__(self, actions: Actions, warmup: Warmup, tasks: TaskList) -> None:
        super().__init__(sizeGripEnabled=False)
        self._warmup, self._tasks = warmup, tasks
        self._document: Document | None = None
        self._is_slow = False
        self._first_seen: tuple[float, int] | None = (
            None  # when a run was first seen, and how far on
        )
        self._timer = QTimer(self, interval=SLOW_AFTER)
        self._timer.timeout.connect(self._note_slowness)
        self.message = ElidedLabel()
        self.progress, self._compiled = _bar("Progress"), _bar("Preparing the engine")
        self.preparing = container(
            row(label("Preparing the engine (first launch only)", "muted"), self._compiled)
        )
        self.cancel = plain_button("Cancel", "link")
        self.cancel.clicked.connect(lambda: tasks.cancel())
        self.cancel.clicked.connect(self.refresh)
        self.offers = {}
        for stop, suggested in SUGGESTIONS.items():
            for name, text in suggested.items():
                self.offers[stop, name] = offer = plain_button(text, "link")
                offer.hide()
                offer.clicked.connect(actions[name].trigger)
        line = row(
            self.progress,
            self.message,
            self.cancel,
            *self.offers.values(),
            STRETCH,
            self.preparing,
            margins=(12, 0, 8, 0),
        )
        line.addStrut(self.fontMetrics().height() + 8)
        self.addPermanentWidget(container(line), 1)
        warmup.changed.connect(self.refresh)
        tasks.added.connect(self._start_timer)
        tasks.ended.connect(self.refresh)
        self.refresh()

    def follow(self, document: Document | None) -> None:
        """Show the status of this document from now on. None means that no project is open."""
        self._document = document
        if document:
            document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """Bring the message, the progress bars and the buttons up to date."""
        compiling = self._warmup.task
        self.preparing.setVisible(compiling is not None)
        _show_share(self._compiled, compiling.share_done if compiling else None)

        if self._is_waiting:
            self._start_timer()
        else:
            self._timer.stop()
            self._is_slow = False

        document, task = self._document, self._tasks.progress if self._is_slow else None
        training = document is not None and document.training
        outcome = document.frame.outcome if document else ""
        is_over = isinstance(outcome, Run) and not (training or task)
        for (stop, _), offer in self.offers.items():
            offer.setVisible(is_over and stop is getattr(outcome, "stopped_by", None))
        self.cancel.setVisible(task is not None)
        outcome_text = _outcome_text(document) if document else ""
        if task:
            self._show(f"{task.label}…", task.share)
        elif document and training and (run := document.frame.run):
            share = run.updates / max(1, run.requested)
            self._show(f"{self._training_message(document, run)}  {outcome_text}".strip(), share)
        else:
            self._first_seen = None
            self._show(_idle_message(document, outcome_text) if document else "", None)

    @property
    def _is_waiting(self) -> bool:
        """Whether the user is waiting for anything but training, which reports for itself."""
        if self._tasks.progress:
            return True
        if (document := self._document) is None:
            return False
        is_unseen = document.training and not document.frame.run
        return document.frame.ready and (document.has_commands or is_unseen)

    def _show(self, message: str, share: float | None) -> None:
        self.message.setText(message)
        self.progress.setVisible(share is not None or self._is_slow)
        _show_share(self.progress, share)

    def _start_timer(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _note_slowness(self) -> None:
        self._is_slow = True
        self.refresh()

    def _training_message(self, document: Document, run: Run) -> str:
        now = time.monotonic()
        self._first_seen = start, first = self._first_seen or (now, run.updates)
        text = f"Training on '{run.on}': {_position(document, run.total_updates)}"
        if run.updates:
            text += f", total error of the batch {number(run.error)}"
        if now - start > 1 and run.updates > first:
            seconds = (run.requested - run.updates) * (now - start) / (run.updates - first)
            text += f"; about {_duration(seconds)} left"
        return text + "."


def _bar(name: str) -> QProgressBar:
    bar = QProgressBar(textVisible=False)
    bar.setAccessibleName(name)
    bar.setFixedWidth(120)
    return bar


def _show_share(bar: QProgressBar, share: float | None) -> None:
    bar.setRange(0, 0 if share is None else STEPS)
    bar.setValue(round(STEPS * (share or 0)))


def _counting(document: Document) -> tuple[str, Callable[[int], float]]:
    """Return the unit in which the project counts training, and what converts updates to it."""
    snapshot = document.frame.snapshot
    if length_unit(snapshot.network) == "update":
        return "update", int
    return "epoch", partial(epochs_at, snapshot, snapshot.history)


def _position(document: Document, updates: int) -> str:
    unit, convert = _counting(document)
    return f"{unit} {round(convert(updates)):,}"


def _outcome_text(document: Document) -> str:
    if isinstance(outcome := document.frame.outcome, Run):
        return outcome.explained_in(*_counting(document))
    return outcome if isinstance(outcome, str) else outcome.explanation


def _idle_message(document: Document, outcome_text: str) -> str:
    if document.training and document.frame.missing_kernels:
        return f"{document.task_label or 'Training'} will start as soon as the engine is ready."
    unit, convert = _counting(document)
    if updates := document.frame.snapshot.progress.updates:
        so_far = f"Trained for {count(round(convert(updates)), unit)} so far."
    elif document.network.setting("hand_wired"):
        so_far = "This network's weights are set by hand. Choose an example, and press Run."
    else:
        so_far = "Not trained yet."
    under_way = "Running." if document.task_label else "Training."
    return outcome_text or (under_way if document.training else so_far)


def _duration(seconds: float) -> str:
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return count(round(seconds / length), unit)
    return count(max(1, round(seconds)), "second")
