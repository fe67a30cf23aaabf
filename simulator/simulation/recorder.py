"""Writing the history as training goes on."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.model.history import History, Marker
from simulator.simulation.calls import Call

RUNS_KEPT = 5


class Series:
    """An array that grows at its end. The views that it has given out never change."""

    def __init__(self, values: NDArray[Any]) -> None:
        self.values = self._room = values  # full, so the first addition copies it

    def extend(self, more: NDArray[Any]) -> None:
        length, new_length = len(self.values), len(self.values) + len(more)
        if new_length > len(self._room):
            self._room = np.empty(new_length * 3 // 2, self.values.dtype)
            self._room[:length] = self.values
        self._room[length:new_length] = more
        self.values = self._room[:new_length]


class Recorder:
    history: History
    _errors: Series
    _shares: Series

    def __init__(self, history: History, earlier_runs: tuple[History, ...]) -> None:
        self.earlier_runs = earlier_runs
        self._take_up(history)

    def add(self, error_per_example: NDArray[Any], share_correct: NDArray[Any]) -> None:
        if len(error_per_example):
            self._errors.extend(error_per_example)
            self._shares.extend(share_correct)
            self.history = History(self._errors.values, self._shares.values, self.history.markers)

    def mark(self, call: Call) -> None:
        """Note a change on the curve. Those made before any training are just the set-up."""
        if len(self.history):
            marker = Marker(len(self.history), call.command, call.label)
            self.history = replace(self.history, markers=(*self.history.markers, marker))

    def start_again(self) -> None:
        if len(self.history):
            self.earlier_runs = (*self.earlier_runs, self.history)[-RUNS_KEPT:]
        self._take_up(History())

    def _take_up(self, history: History) -> None:
        self.history = history
        self._errors, self._shares = (
            Series(history.error_per_example),
            Series(history.share_correct),
        )
