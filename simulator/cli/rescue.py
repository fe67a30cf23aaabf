"""Saving a trained network somewhere, when it cannot be saved where it was meant to go."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import typer

from simulator.cli import interruptions, options, terminal
from simulator.model.errors import SimulatorError
from simulator.simulation.simulation import Simulation


def save_somewhere(simulation: Simulation, path: Path) -> Path:
    """Save to `path` or, saying why not, elsewhere. Gives the file that was written."""
    for place in _places(path):
        try:
            with interruptions.ignored():
                options.check_destination(place, ".pdp")
                simulation.save(place)
        except SimulatorError as problem:
            if place is path or terminal.can_ask():
                terminal.tell(f"Error: {problem}")
        else:
            return place
    raise SimulatorError("The network could not be saved in the home or temporary folder either.")


def unused_name(folder: Path, stem: str) -> Path:
    names = (f"{stem}-{number}.pdp" if number > 1 else f"{stem}.pdp" for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


def _places(path: Path) -> Iterator[Path]:
    yield path
    with suppress(RuntimeError):  # a user who has no home
        yield unused_name(Path.home(), f"{path.stem}-rescued")
    with suppress(OSError):
        folder = Path(tempfile.mkdtemp(prefix="pdpsim-"))  # which others cannot read
        yield folder / path.name
        folder.rmdir()
    while terminal.can_ask():
        question = "Free some space and press Return, or name another file"
        yield Path(typer.prompt(question, str(path), err=True)).expanduser()
