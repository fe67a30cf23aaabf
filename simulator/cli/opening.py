"""Loading a command's SOURCE."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from simulator import sources
from simulator.cli import interruptions, terminal
from simulator.formats.tables import is_table
from simulator.model.errors import SimulatorError
from simulator.simulation.simulation import Simulation


def load(source: str, trust: bool) -> Simulation:
    if is_table(Path(source)):
        raise SimulatorError(f"{source} is a table. First make a network of it with `pdpsim new`.")
    if sources.is_script(source):
        return sources.run_script(source, trust=trust, output=terminal.pass_on, around=_stoppable)
    return sources.load(source)


@contextmanager
def _stoppable(stop: Callable[[], object]) -> Iterator[None]:
    """Tcl would lose a KeyboardInterrupt, and a script's `catch` could then go on."""
    with interruptions.asking_first(stop) as asked:
        try:
            yield
        finally:
            if asked.is_set():
                raise KeyboardInterrupt(asked.number)
