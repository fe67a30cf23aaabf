"""The worker's side of a document: it runs commands, records undo steps and makes frames."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from simulator.app.document.frame import Cost, Frame, Outcome
from simulator.app.document.observer import Observer, Pace
from simulator.app.document.undo import MOST_BYTES, UndoStack
from simulator.app.document.worker import Worker
from simulator.engine.results import Run
from simulator.model.words import count
from simulator.simulation.calls import Call
from simulator.simulation.simulation import Simulation

COSTED = frozenset({"lesion", "heal"})


class Driver:
    """Apart from `pause`, call its methods only from jobs on the worker."""

    def __init__(
        self,
        simulation: Simulation,
        worker: Worker,
        show: Callable[[Frame], None],
        note: Callable[[str], None],
    ) -> None:
        self._simulation, self._worker, self._show, self._note = simulation, worker, show, note
        self.opened = self._saved = simulation.snapshot()
        self.observer = Observer(simulation)
        self._steps = UndoStack(self.opened)
        self._outcome: Outcome = ""
        self._paused: threading.Event | None = None  # of the training that is under way
        self._run: Run | None = None
        self._frame_pace, self._score_pace = Pace(), Pace()
        self._has_forgotten = False

    def perform(self, calls: Sequence[Call], label: str) -> None:
        """Make some calls as one undo step: all of them or, if one fails, none."""
        self._end_stretch()
        self.observer.update_trace()
        costed = self.observer.can_run and any(call.command in COSTED for call in calls)
        before = self.observer.fresh_score() if costed else None
        for done, call in enumerate(calls):
            try:
                call(self._simulation)
            except Exception:
                if done:
                    self._simulation.restore(self._steps.present)
                raise
        self._record(label)
        self._outcome = f"{label}."
        if before:
            addresses = tuple(address for call in calls for address in call.arguments)
            self._outcome = Cost(label, addresses, before, self.observer.fresh_score())

    def train(self, updates: int | None, paused: threading.Event) -> None:
        self._paused, self._outcome = paused, ""
        try:
            if not paused.is_set():
                self._outcome = Call("train", updates, watch=self._watch)(self._simulation)
        finally:
            self._paused = self._run = None
            self._end_stretch()

    def pause(self, paused: threading.Event) -> None:
        """End the training that was given `paused`, begun or not. Safe from any thread."""
        paused.set()
        if self._paused is paused:
            self._simulation.stop()

    def test(self) -> None:
        self._outcome = Call("test")(self._simulation)

    def undo(self) -> None:
        if label := self._steps.undo_label:
            self._steps.undo()
            self._return_to_present(f"Undone: {label}.")

    def redo(self) -> None:
        if label := self._steps.redo_label:
            self._steps.redo()
            self._return_to_present(f"Redone: {label}.")

    def save(self, path: Path) -> None:
        self._end_stretch()
        Call("save", path)(self._simulation)
        self._saved, self._outcome = self._steps.present, f"Saved {path.name}."

    def publish(self) -> None:
        """Show the present state: at once, and again with the score, which may take a while."""
        self.observer.update_trace()
        self._show(self._frame())
        if self.observer.owes_score and not self._worker.has_jobs and self._paused is None:
            self.observer.fresh_score()
            self._show(self._frame())

    def _watch(self, run: Run) -> None:
        if self._paused and self._paused.is_set():  # a stop that came too early is forgotten
            self._simulation.stop()
            return
        self._run = run
        self.observer.invalidate()
        self._worker.run_live_jobs()
        if self._frame_pace.due:
            if self._score_pace.due and self.observer.owes_score:
                with self._score_pace.timed():
                    self.observer.fresh_score()
            with self._frame_pace.timed():
                self.publish()

    def _end_stretch(self) -> None:
        """Make an undo step of any training since the last step."""
        before, now = self._steps.present.progress, self._simulation.progress
        if now != before:
            self._record(f"Train {count(now.updates - before.updates, 'update')}")

    def _record(self, label: str) -> None:
        self.observer.invalidate()
        if self._steps.push(label, self._simulation.snapshot()) and not self._has_forgotten:
            self._has_forgotten = True
            self._note(f"Undo keeps {MOST_BYTES >> 20} MB, so its oldest steps are now dropped.")

    def _return_to_present(self, outcome: str) -> None:
        self._simulation.restore(self._steps.present)
        self.observer.invalidate()
        self._outcome = outcome

    def _frame(self) -> Frame:
        observer, training = self.observer, self._paused is not None
        snapshot = self._simulation.snapshot() if training else self._steps.present
        return Frame(
            snapshot,
            self._outcome,
            self._run,
            observer.trace,
            observer.score if observer.interest.scored else None,
            observer.obstacle,
            observer.missing_kernels,
            undo_label="Train" if training else self._steps.undo_label,
            redo_label="" if training else self._steps.redo_label,
            modified=snapshot is not self._saved,
        )
