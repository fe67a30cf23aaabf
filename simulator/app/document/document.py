"""The main thread's side of an open project. Views read its frame and give it commands."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from operator import or_
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from simulator.app.document.controller import Controller
from simulator.app.document.evaluation import Extras, ViewRequest
from simulator.app.document.frame import Frame
from simulator.app.document.main_thread import call_on_main_thread
from simulator.app.document.parts import Part
from simulator.app.document.scene import Scene
from simulator.app.document.selection import Selection
from simulator.app.document.tasks import Task, TaskKind, TaskList, do_nothing
from simulator.app.document.warmup import Warmup
from simulator.app.document.worker import Worker
from simulator.app.document.worker_task import WorkerTask
from simulator.model.sites import with_arrows
from simulator.model.snapshot import Snapshot
from simulator.simulation.calls import Call
from simulator.simulation.simulation import Simulation

PAINT_DELAY = 10  # milliseconds after a refresh, by which time the views have been painted
ResultCallback = Callable[[Any], object]  # It is given the result of some work that succeeded.


class Document(QObject, Scene):
    """An open project: the latest frame, the selection, and the queue to the worker thread."""

    changed = Signal()  # The frame, the selection or the tasks have changed.
    noted = Signal(str)  # There is a note for the banner.
    failed = Signal(Exception)
    offered = Signal(str, object)  # There is another project to open: its name, and what makes it.

    def __init__(self, warmup: Warmup, tasks: TaskList) -> None:
        """Make an empty document, for which views can be built before `open` is called."""
        super().__init__()
        self.name = ""
        self.frame = Frame(Simulation().snapshot())
        self.selection = Selection()
        self.folder = Path.cwd()  # where its file dialogs start
        self.script: Path | None = None  # the Lens script that it came from
        self.tasks = tasks  # the window's list, in which the document owns some
        self._warmup = warmup
        self._extras_by_view: dict[object, Extras] = {}
        self._parts_to_select: tuple[Part, ...] = ()  # once a command has made them
        self._request = ViewRequest()
        self._is_open = False
        self._awaiting_kernels: Task | None = None  # a Train that is not yet queued

    def open(self, simulation: Simulation, name: str, *, saved: bool = True) -> None:
        """Take a simulation over. From now on only the worker thread may touch it."""
        self.name, self._is_open = name, True
        self._worker = Worker()
        self._controller = Controller(
            simulation,
            self._worker,
            show=self._send_frame,
            note=partial(call_on_main_thread, self, self.noted.emit),
            report=partial(call_on_main_thread, self, self.failed.emit),
            saved=saved,
        )
        self.frame = self._newest_frame = Frame(self.opened, modified=not saved)
        self.selection = Selection().restricted_to(self.opened)
        self.tasks.ended.connect(self._note_end_of)
        self._warmup.changed.connect(self._send_request)
        self._send_request()

    # Its state

    @property
    def opened(self) -> Snapshot:
        """The snapshot of the project as it was when it was opened."""
        return self._controller.opened if self._is_open else self.frame.snapshot

    @property
    def path(self) -> Path | None:
        """The file that Save writes. Each of a script's networks has a file of its own."""
        return self._controller.paths.get(self._controller.simulation)

    @path.setter
    def path(self, path: Path) -> None:
        self._controller.paths[self._controller.simulation] = path

    @property
    def training(self) -> bool:
        """Whether training, a script or a lesson step is running, and so can be paused."""
        return self._training_task is not None

    @property
    def task_label(self) -> str:
        """The label of the script or lesson step that is under way. A plain Train has none."""
        return task.label if (task := self._training_task) else ""

    @property
    def modified(self) -> bool:
        """Whether there are unsaved changes, in the network shown or another of the same script."""
        return self.has_changes or bool(self.frame.unsaved_networks)

    @property
    def has_changes(self) -> bool:
        """Whether the network shown has changed since it was saved, or is changing."""
        is_analysing = bool(self.tasks.find(TaskKind.ANALYSIS, owner=self))
        return self.frame.modified or self.training or is_analysing

    @property
    def has_commands(self) -> bool:
        """Whether the worker has anything to do besides training."""
        tasks, training = self.tasks.find(owner=self), self._training_task
        return any(isinstance(task, WorkerTask) and task is not training for task in tasks)

    @property
    def busy(self) -> bool:
        """Whether any task is under way, not counting an analysis, which works on a copy."""
        return any(task.kind is not TaskKind.ANALYSIS for task in self.tasks.find(owner=self))

    @property
    def _training_task(self) -> Task | None:
        tasks = self.tasks.find(TaskKind.TRAINING, owner=self)
        return next((task for task in tasks if not task.cancelled.is_set()), None)

    # What the views show

    def select(self, **changes: Any) -> None:
        """Change some fields of the selection. Choosing a tick shows the end of that tick."""
        if "tick" in changes:
            changes.setdefault("update", None)
        selection = replace(self.selection, **changes).restricted_to(self.frame.snapshot)
        if (selection.on, selection.example) != (self.selection.on, self.selection.example):
            selection = replace(selection, overrides=(), replay=0)
        if selection != self.selection:
            self.selection = selection
            self._send_request_if_changed()
            self.changed.emit()

    def request_extras(self, view: object, extras: Extras) -> None:
        """Say which of the costly parts of a frame a view needs from now on."""
        self._extras_by_view[view] = extras
        self._send_request_if_changed()

    # Short commands

    def perform(
        self,
        *calls: Call,
        label: str = "",
        selecting: tuple[Part, ...] = (),
        then: ResultCallback = do_nothing,
    ) -> None:
        """Have the worker run some command calls as one undo step.

        The parts in `selecting` are then selected, and `then` is given the last call's result.
        """
        self._parts_to_select = selecting
        label = with_arrows(label or "; ".join(call.label for call in calls))
        while_training = len(calls) == 1 and calls[0].command.while_training
        work = partial(self._controller.perform, calls, label)
        self._submit(work, then, while_training=while_training)

    def query(
        self, work: Callable[[Simulation], object], status: str, then: ResultCallback = do_nothing
    ) -> None:
        """Have the worker do something that changes nothing, and then show `status`."""
        self._submit(partial(self._controller.query, work, status), then, while_training=True)

    def set_status(self, status: str) -> None:
        """Put a sentence in the status bar, after the commands that are waiting."""
        self._submit(partial(self._controller.set_status, status), while_training=True)

    def annotate(
        self, work: Callable[[Simulation], object], *, while_training: bool = True
    ) -> None:
        """Queue `work`, which changes only the lesson or the report, and makes no undo step."""
        self._submit(partial(self._controller.annotate, work), while_training=while_training)

    def step(self) -> None:
        """Train for one weight update."""
        self._submit(partial(self._controller.train, 1, threading.Event()))

    def test(self, then: ResultCallback = do_nothing) -> None:
        """Test the set that is shown or, in place of the training set, any test split.

        `then` is given a frame with the score and the tested state.
        """
        snapshot = self.frame.snapshot
        if snapshot.testing_set and self.selection.on == snapshot.training_set:
            self.select(on=snapshot.testing_set)
        self._submit(self._controller.test, then)

    def undo(self) -> None:
        """Take back the last step."""
        self._submit(self._controller.undo)

    def redo(self) -> None:
        """Make again the step that was last taken back."""
        self._submit(self._controller.redo)

    # Training

    def train(self) -> None:
        """Train until a stopping rule or Pause ends it."""
        if not self.training:
            self._start_training(partial(self._controller.train, None))

    def run_task(
        self,
        label: str,
        work: Callable[[Controller, threading.Event], object],
        ended: Callable[[], object] = do_nothing,
    ) -> None:
        """Run a script or a lesson step, which is watched and paused like training.

        `work` makes one undo step, and must return soon after the pause event that it is given is
        set. `ended` is called whether it succeeds, fails or is paused.
        """
        self.pause()
        self._start_training(partial(self._controller.run_task, label, work), label, ended)

    def slow_to(self, updates_per_second: int | None) -> None:
        """Limit the speed of training. None lets it run as fast as it can."""
        self._controller.trainer.speed = updates_per_second

    def pause(self) -> None:
        """End the Train, script or lesson step that is under way."""
        if task := self._training_task:
            self._pause(task)

    def stop(self) -> None:
        """Pause, and cancel any test or analysis. Files go on being read and written."""
        self.tasks.cancel(TaskKind.TRAINING, TaskKind.COMMAND, TaskKind.ANALYSIS, owner=self)

    # Files

    def save(self, path: Path, then: Callable[[], object]) -> None:
        """Write the project and, if that worked, call `then`."""

        def finish(_result: object) -> None:
            self.name, self.folder = path.stem, path.parent
            then()

        self._write(path, lambda _: self._controller.save(path), finish)

    def export(self, path: Path, write: Callable[[Simulation, Task], object]) -> None:
        """Have the worker call `write` to write a file. It gets the task, to report progress."""

        def work(task: Task) -> None:
            write(self._controller.simulation, task)
            self._controller.set_status(f"Saved {path.name}.")

        self._write(path, work, do_nothing)

    def close(self) -> None:
        """Cancel every task but those that write a file, and wait for the worker to end."""
        self.blockSignals(True)
        self.tasks.cancel(TaskKind.READING, owner=self)
        self.stop()
        self._is_open = False
        self._controller.script_session.interrupt()  # A hook may be holding up a Step.
        self._queue(Task(self, lambda: self._controller.script_session.close()))
        self._worker.close()

    # To the worker

    def _submit(
        self,
        work: Callable[[], object],
        then: ResultCallback = do_nothing,
        *,
        while_training: bool = False,
    ) -> None:
        """Queue a command. Unless it can run between two updates, training is paused for it."""

        def done(result: object) -> None:
            if self._is_open:
                then(result)

        if not while_training:
            self.pause()
        if self._is_open:
            task = WorkerTask(self, self._controller, work, kind=TaskKind.COMMAND, done=done)
            self._queue(self.tasks.add(task), while_training=while_training)

    def _write(self, path: Path, work: Callable[[Task], object], done: ResultCallback) -> None:
        if self._is_open:
            task: Task = WorkerTask(
                self,
                self._controller,
                lambda: work(task),
                kind=TaskKind.WRITING,
                label=f"Saving {path.name}",
                done=done,
            )
            self._queue(self.tasks.add(task), while_training=True)

    def _start_training(
        self,
        work: Callable[[threading.Event], object],
        label: str = "",
        ended: Callable[[], object] = do_nothing,
    ) -> None:
        if self._is_open:
            task: Task = WorkerTask(
                self,
                self._controller,
                lambda: work(task.cancelled),
                kind=TaskKind.TRAINING,
                label=label,
                on_cancel=lambda: self._pause(task),
                ended=ended,
            )
            self._awaiting_kernels = self.tasks.add(task)
            self._queue_training_if_ready()
            self.changed.emit()

    def _pause(self, task: Task) -> None:
        """Unlike a cancel, a pause lets a test finish."""
        self._controller.pause(task.cancelled)
        self._queue_training_if_ready()
        self.changed.emit()

    def _queue_training_if_ready(self) -> None:
        """Start the waiting task once the network's kernels are compiled, or it is cancelled.

        A script or a lesson step compiles any others itself, as waiting for all takes a minute.
        """
        if (task := self._awaiting_kernels) and (self.frame.ready or task.cancelled.is_set()):
            self._awaiting_kernels = None
            self._queue(task)

    def _queue(self, task: Task, *, while_training: bool = False) -> None:
        self._worker.submit(task, while_training=while_training)
        self._controller.evaluation.preempt_test()

    def _current_request(self) -> ViewRequest:
        selection, extras = self.selection, reduce(or_, self._extras_by_view.values(), Extras.NONE)
        compiling = not self._warmup.finished
        return ViewRequest(
            selection.on,
            selection.example,
            selection.overrides,
            extras,
            compiling,
            selection.replay,
        )

    def _send_request_if_changed(self) -> None:
        if self._is_open and self._current_request() != self._request:
            self._send_request()

    def _send_request(self) -> None:
        self._request = self._current_request()
        work = partial(self._controller.evaluation.set_request, self._request)
        self._submit(work, while_training=True)

    # From the worker

    def _send_frame(self, frame: Frame) -> None:
        """Hand a frame to the main thread. This alone runs on the worker."""
        self._newest_frame = frame
        call_on_main_thread(self, self._receive_frame)

    def _receive_frame(self) -> None:
        """Take the newest frame, so that a slow window skips frames instead of falling behind."""
        before, self.frame = self.frame, self._newest_frame
        if self.frame is before:
            return
        snapshot, new_parts = self.frame.snapshot, self._parts_to_select
        if snapshot.training_set != before.snapshot.training_set:
            self.selection = replace(self.selection, on=snapshot.training_set)
        if new_parts and all(part.exists(snapshot.network) for part in new_parts):
            self.selection, self._parts_to_select = replace(self.selection, parts=new_parts), ()
        self.selection = self.selection.restricted_to(snapshot)
        self._send_request_if_changed()
        self._warmup.prioritise(self.frame.missing_kernels or ())
        self._queue_training_if_ready()
        QTimer.singleShot(PAINT_DELAY, self, partial(self._note_painting_time, time.thread_time()))
        self.changed.emit()

    def _note_painting_time(self, start: float) -> None:
        self._controller.painting_time = time.thread_time() - start

    def _note_end_of(self, task: Task) -> None:
        if task.owner is self:
            self.changed.emit()
