"""The worker's side of a document: it runs commands, records undo steps and makes frames."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from simulator.app.document.frame import Cost, Frame, Outcome
from simulator.app.document.journal import opening
from simulator.app.document.observer import Observer, Pace, Wish
from simulator.app.document.trainer import Trainer
from simulator.app.document.undo import MOST_BYTES, UndoStack
from simulator.app.document.worker import Worker
from simulator.engine.results import Run
from simulator.model.snapshot import Entry, Snapshot
from simulator.model.words import count
from simulator.simulation.calls import Call
from simulator.simulation.script import line_for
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
        self.opened = simulation.snapshot()
        self.saved: Snapshot | None = self.opened
        self.trainer = Trainer(simulation, self._watch)
        self.observer = Observer(simulation)
        self._steps = UndoStack(self.opened)
        self._outcome: Outcome = ""
        self._paused: threading.Event | None = None  # of the training that is under way
        self._run: Run | None = None
        self._frame_pace = Pace()
        self._has_forgotten = self._owes_frame = False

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
        self._record(label, calls)
        self._outcome = f"{label}."
        if before:
            self._outcome = Cost(label, before, self.observer.fresh_score())

    def train(self, updates: int | None, paused: threading.Event) -> None:
        self._paused, self._outcome = paused, ""
        self.observer.score_pace.wait_again()
        try:
            if not paused.is_set():
                self._outcome = self.trainer.train(updates, paused)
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
        simulation, start = self._simulation, (opening(path),)
        # A script cannot start from a file that is being overwritten, unless it starts anew.
        starts_anew = simulation.journal[:1] in ((), start)
        simulation.save(path, with_journal=not starts_anew)
        if starts_anew:
            simulation.journal = start
            self._steps.present = replace(self._steps.present, journal=start)
        self.saved, self._outcome = self._steps.present, f"Saved {path.name}."

    def consult(self, work: Callable[[Simulation], object], outcome: str) -> None:
        """Do something that leaves the simulation as it is, such as writing a file."""
        work(self._simulation)
        self._outcome = outcome

    def publish(self) -> None:
        """Show the present state: at once, and again with the score, which may take a while."""
        self.observer.update_trace()
        self._show(self._frame())
        if self.observer.owes_score and not self._worker.has_jobs and self._paused is None:
            self.observer.fresh_score()
            self._show(self._frame())

    def _watch(self, run: Run) -> None:
        if run is not self._run:
            self._run, self._owes_frame = run, True
            self.observer.invalidate()
        self._worker.run_live_jobs()
        if self._owes_frame and self._frame_pace.due:
            self._owes_frame = False
            if self.observer.score_pace.due and self.observer.owes_score:
                self.observer.fresh_score()
            with self._frame_pace.timed():
                self.publish()

    def _end_stretch(self) -> None:
        """Make an undo step of any training since the last step."""
        if self._simulation.progress != self._steps.present.progress:
            self._record(*self._stretch())

    def _stretch(self) -> tuple[str, list[Call]]:
        updates = self._simulation.progress.updates - self._steps.present.progress.updates
        return f"Train {count(updates, 'update')}", [Call("train", updates)]

    def _journal_with(self, label: str, calls: Sequence[Call]) -> tuple[Entry, ...]:
        """A project that has no file or calls to start from has no journal until it is saved."""
        journal = self._simulation.journal
        return journal and (*journal, Entry(label, tuple(map(line_for, calls))))

    def _record(self, label: str, calls: Sequence[Call]) -> None:
        self._simulation.journal = self._journal_with(label, calls)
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
        snapshot = self._steps.present
        if training and self._simulation.progress != snapshot.progress:
            journal = self._journal_with(*self._stretch())
            snapshot = replace(self._simulation.snapshot(), journal=journal)
        return Frame(
            snapshot,
            self._outcome,
            self._run,
            observer.trace,
            observer.score if Wish.SCORE in observer.interest.wishes else None,
            observer.obstacle,
            observer.missing_kernels,
            undo_label="Train" if training else self._steps.undo_label,
            redo_label="" if training else self._steps.redo_label,
            modified=snapshot is not self.saved,
            intact=observer.intact,
            gradients=observer.gradients(),
        )
