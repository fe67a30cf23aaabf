"""`pdpsim report`. It imports Qt itself, so that other commands need not."""

from pathlib import Path
from typing import Annotated

import typer

from simulator.cli import options, terminal
from simulator.cli.opening import load
from simulator.model.errors import SimulatorError
from simulator.simulation.simulation import Simulation

Page = Annotated[Path, typer.Option(metavar="F.html", help="Where to write the report.")]


def report(source: options.Source, out: Page, trust: options.Trust = False) -> None:
    """Write one HTML file on a network and its results.

    It includes the project's analyses and lesson, and trains nothing.
    """
    options.check_destination(out, ".html")
    write(load(source, trust), out, source)


def write(simulation: Simulation, path: Path, source: str) -> None:
    try:
        from simulator.app.report.page import write_report
    except ImportError as problem:
        raise SimulatorError(
            f"The figures need a system library that could not be loaded ({problem}). On Debian or "
            "Ubuntu: sudo apt install libegl1 libgl1 libdbus-1-3 libfontconfig1 libxkbcommon0 "
            "fonts-dejavu-core"
        ) from None
    with terminal.progress_bar("Writing the report"):
        write_report(simulation.snapshot(), path, Path(source).stem)
    terminal.say(f"Wrote {path}.")
