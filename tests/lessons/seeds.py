"""Running a lesson from many seeds, to test what it claims in general."""

from types import SimpleNamespace

from simulator import lessons

SEEDS = range(1, 21)


def readings_by_seed(name):
    """For each seed, the lesson's readings as attributes."""
    return [SimpleNamespace(**lessons.run(name, seed).outcomes[-1].readings) for seed in SEEDS]


def holds(verdicts, at_least):
    """Prints the count, so that `pytest -rP` shows the margin."""
    times = sum(map(bool, verdicts))
    print(f"Held in {times} seeds, and must in {at_least}.")
    return times >= at_least
