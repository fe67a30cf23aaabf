"""The window against its budgets, on `on-off` and on a million links with 10,000 examples.

    uv run python tests/benchmarks/window.py

It needs no display. Each figure includes painting, and is a median unless it says "longest".
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from simulator.app.document.parts import UnitPart
from simulator.app.launch import SWITCH_INTERVAL
from simulator.app.shell.preferences import Preferences
from simulator.app.shell.window import Window
from simulator.simulation.calls import Call
from simulator.simulation.simulation import Simulation

TABS = ("Network", "Units", "Weights", "Examples")
TRIAL, TRIALS = 0.8, 5  # seconds, and how many on each tab
BUDGETS = {
    "gallery from launch": 1500,
    "open": 300,
    "tick step": 16,
    "hover": 16,
    "selection": 16,
    "run and show an example": 50,
    "pause": 100,
    "longest stall": 100,
    "training slowed, %": 10,
}


class Pulse(QTimer):
    """Notes the longest time for which the window did not get to its events."""

    def __init__(self):
        super().__init__(interval=10)
        self.last, self.longest = time.perf_counter(), 0
        self.timeout.connect(self.beat)
        self.start()

    def beat(self):
        now = time.perf_counter()
        self.last, self.longest = now, max(self.longest, now - self.last)


def wait_for(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def wait(seconds):
    end = time.perf_counter() + seconds
    wait_for(lambda: time.perf_counter() > end)


def timed(act, until=lambda: True, repeats=15):
    times = []
    for repeat in range(repeats):
        start = time.perf_counter()
        act(repeat)
        wait_for(until)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def large_project(folder):
    sim, chance = Simulation(batch_size=100), np.random.default_rng(0)
    sim.add_group("input", 900, "input")
    sim.add_group("hidden", 1000)
    sim.add_group("output", 100, "output")
    sim.connect("input", "hidden", "output", rand_range=0.1)
    inputs, targets = (chance.random((10_000, size)) < 0.1 for size in (900, 100))
    sim.add_examples("random", inputs=inputs, targets=targets)
    sim.save(folder / "large.pdp")
    return folder / "large.pdp"


def launch_time():
    def launch():
        start = time.perf_counter()
        command = [sys.executable, __file__, "--gallery"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            child.stdout.readline()
            return 1000 * (time.perf_counter() - start)

    return statistics.median(launch() for _ in range(3))


def bare_rate(sim):
    """Updates a second, with no window watching."""
    seen = []

    def watch(run):
        seen.append((time.perf_counter(), run.updates))
        if seen[-1][0] - seen[0][0] > TRIAL:
            sim.stop()

    sim.train(watch=watch)
    return (seen[-1][1] - seen[0][1]) / (seen[-1][0] - seen[0][0])


def watched_rate(document):
    document.train()
    start, first = next_frame(document)
    wait(TRIAL)
    end, last = next_frame(document)
    return (last - first) / (end - start)


def next_frame(document):
    """When it came, and how many updates had been made."""
    seen = document.frame.snapshot
    while document.frame.snapshot is seen:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    return time.perf_counter(), document.frame.snapshot.progress.updates


def measure(window, source, pulse):

    def is_shown():
        return window.has_project and window.document.frame.trace and not window.document.busy

    worst, pulse.longest, pulse.last = {}, 0, time.perf_counter()

    def note(name, figure):
        worst[name] = max(worst.get(name, -100), figure)

    openings = []
    for _ in range(3):
        window.show_project(None)
        wait(0.2)
        openings.append(timed(lambda _: window.files.open(source), is_shown, repeats=1))
    note("open", statistics.median(openings))
    document, views = window.document, window.workspace
    for tab in TABS:
        views.show_tab(tab)
        wait_for(is_shown)
        widget = views.canvas or views.examples.table
        middle = widget.mapTo(window, QPointF(widget.rect().center())).toPoint()

        def hover(k, middle=middle):
            QTest.mouseMove(window.windowHandle(), middle + QPointF(k, k).toPoint())

        note("hover", timed(hover))
        note("selection", timed(lambda k: document.select(parts=(UnitPart("hidden", k % 10),))))
        if document.frame.trace.ticks > 1:
            note("tick step", timed(lambda k: document.select(tick=k % 5)))
        note(
            "run and show an example", timed(lambda k: document.select(example=k % 5 + 1), is_shown)
        )

    document.perform(Call("set", num_updates=10**9, min_crit_batches=0))
    watched_rate(document)
    document.pause()
    for tab in TABS:
        views.show_tab(tab)
        shares, pauses = [], []
        for _ in range(TRIALS):  # from the same weights each time, as speed changes with learning
            wait_for(is_shown)
            bare = bare_rate(Simulation.from_snapshot(document.frame.snapshot))
            pulse.last = time.perf_counter()
            shares.append(watched_rate(document) / bare)
            pauses.append(timed(lambda _: document.pause(), lambda: not document.frame.run, 1))
        note("pause", statistics.median(pauses))
        note("training slowed, %", 100 * (1 - statistics.median(shares)))
    note("longest stall", 1000 * pulse.longest)
    return worst


def main():
    application = QApplication([])
    sys.setswitchinterval(SWITCH_INTERVAL)
    with tempfile.TemporaryDirectory() as name:
        window = Window(Preferences(Path(name)))
        window.resize(1280, 720)
        window.show()
        application.processEvents()
        if "--gallery" in sys.argv:
            print(flush=True)
            os._exit(0)
        pulse = Pulse()
        wait(1)
        wait_for(lambda: window.warmup.finished)
        shared = {"longest stall": 1000 * pulse.longest, "gallery from launch": launch_time()}
        columns = [
            measure(window, source, pulse) for source in ("on-off", large_project(Path(name)))
        ]
        window.show_project(None)
    print(f"{'ms, on the slowest tab':26}{'budget':>8}{'gallery':>9}{'on-off':>9}{'large':>9}")
    for figure, budget in BUDGETS.items():
        cells = (f"{c[figure]:9.0f}" if figure in c else f"{'':9}" for c in (shared, *columns))
        print(f"{figure:26}{budget:8}", *cells, sep="")


if __name__ == "__main__":
    main()
