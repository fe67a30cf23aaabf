"""Running a study's jobs, many at once."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from threading import Event

from simulator.engine.runtime.crew import cores
from simulator.model.errors import SimulatorError
from simulator.simulation.state import FilePath
from simulator.studies import pools
from simulator.studies.ledger import ledger
from simulator.studies.pools import Batch, Pool
from simulator.studies.study import Row, SomeResults, Study, at_least

BATCH_SECONDS = 0.25  # quick jobs go in batches of about this length, which share their plans
BATCHES_AHEAD = 4  # for each thread, so that a slow batch leaves none idle
WAIT_SECONDS = 0.05


def run(
    study: Study[SomeResults],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    out: FilePath | None = None,
    watch: Callable[[Row, SomeResults], object] | None = None,
    cancel: Event | None = None,
) -> SomeResults:
    """Do the jobs on `workers` threads, by default one a core, or on the Dask `cluster`.

    Each new row goes, in order and in this thread, to the CSV `out` and then to `watch`.
    If any thread sets `cancel`, the results so far are returned.
    """
    if workers is not None and cluster is not None:
        raise SimulatorError("A cluster has workers of its own: give one or the other.")
    width = cores() if workers is None else at_least(1, "workers", workers)
    results = study.blank()
    with ExitStack() as stack:
        jobs = _one_thread_each(study) if len(study) >= width else study
        place = pools.threads(jobs, width) if cluster is None else pools.cluster(jobs, cluster)
        pool = stack.enter_context(place)
        write = None if out is None else stack.enter_context(ledger(Path(out), results))
        for row in _rows(pool, range(results.done, len(study)), cancel or Event()):
            results.add(row)
            if write:
                write(row)
            if watch:
                watch(row, results)
    return results


def _one_thread_each(study: Study[SomeResults]) -> Study[SomeResults]:
    """When every core has a job, the engine's own threads would only get in the way."""
    network = study.source.network
    network = replace(network, settings={**network.settings, "threads": 1})
    return replace(study, source=replace(study.source, network=network))


def _rows(pool: Pool, waiting: range, cancel: Event) -> Iterator[Row]:
    started: deque[Future[Batch]] = deque()
    size, jobs, seconds = 1, 0, 0.0
    while (waiting or started) and not cancel.is_set():
        while waiting and len(started) < BATCHES_AHEAD * pool.width:
            share = max(1, min(size, len(waiting) // pool.width))  # so that all finish together
            started.append(pool.start(waiting[:share]))
            waiting = waiting[share:]
        wait([started[0]], WAIT_SECONDS)
        if started[0].done():
            batch = _outcome(started.popleft())
            jobs, seconds = jobs + len(batch.rows), seconds + batch.seconds
            size = min(2 * size, 1 + int(BATCH_SECONDS * jobs / seconds))
            yield from (row for row in batch.rows if not cancel.is_set())


def _outcome(future: Future[Batch]) -> Batch:
    """A job's own failure is a row. This is the failure of the place where it ran."""
    try:
        return future.result()
    except CancelledError:
        raise SimulatorError("The cluster has gone away, or has cancelled the study.") from None
    except Exception as problem:
        raise SimulatorError(f"The workers could not go on: {problem!r}") from problem
