"""The thread on which a simulation runs, so that the window never waits for it."""

import threading
from collections import deque
from collections.abc import Callable
from typing import NamedTuple


class Job(NamedTuple):
    run: Callable[[], object]
    live: bool  # it may run between two updates of the training that is under way


class Worker:
    """Runs jobs one at a time, in the order in which they came."""

    def __init__(self) -> None:
        self._jobs: deque[Job | None] = deque()
        self._arrival = threading.Condition()
        self._thread = threading.Thread(target=self._serve, name="simulation", daemon=True)
        self._thread.start()

    @property
    def has_jobs(self) -> bool:
        return bool(self._jobs)

    def submit(self, job: Job | None) -> None:
        """Queue a job. None ends the thread."""
        with self._arrival:
            self._jobs.append(job)
            self._arrival.notify()

    def run_live_jobs(self) -> None:
        """For a long job to call now and then, so that short ones need not wait for its end."""
        while self._jobs and (job := self._jobs[0]) and job.live:
            self._jobs.popleft()
            job.run()

    def join(self) -> None:
        self._thread.join()

    def _serve(self) -> None:
        while job := self._next():
            job.run()

    def _next(self) -> Job | None:
        with self._arrival:
            self._arrival.wait_for(lambda: self._jobs)
            return self._jobs.popleft()
