"""Where a project's script begins."""

from dataclasses import replace
from pathlib import Path

from simulator.model.snapshot import Entry
from simulator.simulation.calls import Call
from simulator.simulation.script import is_plain, line_for, opening_line
from simulator.simulation.simulation import Simulation
from simulator.simulation.starters import Starter


def opening(source: str | Path) -> Entry:
    """`source` is a bundled example's name, or a path."""
    where = source.resolve() if isinstance(source, Path) else source
    return Entry(f"Open {Path(source).name}", (opening_line(Call("load", where)),))


def take_up(simulation: Simulation, source: str | Path | None) -> None:
    """Go on with the journal that was saved, if it is nothing but commands; else start one."""
    lines = [line for entry in simulation.journal for line in entry.lines]
    if not (lines and all(map(is_plain, lines))):
        simulation.journal = (opening(source),) if source else ()


def begin_lesson(simulation: Simulation) -> None:
    """A lesson has a seed of its own. Its start keeps the journal, for restarting from."""
    (first,), kept = simulation.journal, simulation.lesson
    assert kept is not None
    lines = (*first.lines, line_for(Call("reset", simulation.seed)))
    simulation.journal = (replace(first, lines=lines),)
    simulation.lesson = replace(kept, start=replace(kept.start, journal=simulation.journal))


def started(starter: Starter) -> Simulation:
    simulation = Simulation(starter.kind)
    for call in starter.calls:
        call(simulation)
    lines = (opening_line(Call("Simulation", starter.kind)), *map(line_for, starter.calls))
    journal = (Entry(f"New {starter.title.lower()} network", lines),)
    return Simulation.from_snapshot(replace(simulation.snapshot(), journal=journal))
