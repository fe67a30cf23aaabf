"""Where jobs run: on this computer's threads, or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

from simulator.compiling.cpu import cores
from simulator.model.errors import SimulatorError, warn
from simulator.studies.study import Flag, Row, Study

CONNECT_SECONDS = 10


class Batch(NamedTuple):
    rows: list[Row]
    seconds: float


class Pool(NamedTuple):
    start: Callable[[Sequence[int]], Future[Batch]]  # begin the jobs with these numbers
    width: int  # how many batches can run at once


def work(study: Study[Any], halt: Flag, numbers: Sequence[int]) -> Batch:
    began = perf_counter()
    return Batch(study.rows(numbers, halt), perf_counter() - began)


@contextmanager
def threads(study: Study[Any], width: int) -> Iterator[Pool]:
    """Threads are enough, because compiled ops let go of the GIL."""
    executor, halt = ThreadPoolExecutor(width, "study"), threading.Event()
    try:
        yield Pool(lambda numbers: executor.submit(work, study, halt, numbers), width)
    finally:
        halt.set()
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def cluster(study: Study[Any], address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise SimulatorError(
            "Running on a cluster needs Dask: pip install 'pdp-simulator[cluster]'"
        ) from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as problem:
        raise SimulatorError(f"Cannot reach a Dask scheduler at {address}: {problem}") from None
    with client:
        if not (width := sum(client.nthreads().values())):
            warn(f"Waiting for workers to join {address}.")
        # Sent once, as a task rather than as scattered data, so that it outlives any worker.
        shared = client.submit(partial(_itself, study), pure=False)
        executor, halt = client.get_executor(pure=False), distributed.Event(client=client)
        try:
            yield Pool(partial(executor.submit, work, shared, halt), width or cores())
        finally:
            if client.status == "running":
                with suppress(OSError):
                    halt.set()  # Dask cannot take back a task that has begun


def _itself(study: Study[Any]) -> Study[Any]:
    return study
