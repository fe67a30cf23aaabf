"""The threads that serve one plan. They sleep between its runs, and end with it."""

import contextlib
import ctypes
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache


@cache
def yield_address() -> int:
    """Of the system's function that lets another thread have this one's core."""
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value or 0


@cache
def _system() -> ctypes.PyDLL:
    return ctypes.PyDLL(None)  # It keeps the GIL, so that a call cannot move the thread.


class Helpers:
    def __init__(self, count: int) -> None:
        self.count = count
        self._ids: list[int] = []
        ids = self._ids  # The threads must not keep their owner alive.
        self._pool = ThreadPoolExecutor(
            count, "helper", lambda: ids.append(threading.get_native_id())
        )

    def start(self, work: Callable[[], None]) -> None:
        """Nothing waits for them: a helper that never begins only makes a run slower."""
        with contextlib.suppress(RuntimeError, OSError):  # as when Python is exiting
            self._keep_off_this_core()
            for _ in range(self.count):
                self._pool.submit(work)

    def _keep_off_this_core(self) -> None:
        """Linux tends to wake a thread on its waker's core, and to leave it there for long."""
        if sys.platform == "linux":
            others = os.sched_getaffinity(0) - {_system().sched_getcpu()}
            for helper in self._ids if others else ():
                os.sched_setaffinity(helper, others)
