"""Writing rows as they come, so that an interrupted study can go on.

Beside the CSV lies a ledger until the study is complete. Its first line is the study's
fingerprint, and each other line is a whole row, with the curves that the CSV leaves out.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np

from simulator.formats.files import failing_to, write_bytes
from simulator.formats.tables import write_rows
from simulator.model.errors import SimulatorError
from simulator.studies.results import Results
from simulator.studies.sources import fingerprint
from simulator.studies.study import Row


@contextmanager
def ledger(path: Path, results: Results) -> Iterator[Callable[[Row], None]]:
    """Add to `results` what an earlier attempt left, and give the function that writes a row."""
    notes = path.with_name(f"{path.name}.unfinished")
    heading = f"{fingerprint(results.study)}\n".encode()
    with failing_to("write", path):
        is_resumed = path.exists() and notes.exists()
        if is_resumed:
            os.truncate(notes, _replay(notes, heading, results, path))
        results.save(path)
        if not is_resumed:
            write_bytes(notes, heading)
        table, lines = path.open("ab"), notes.open("ab")

    def write(row: Row) -> None:
        plain = msgspec.to_builtins(row, enc_hook=np.ndarray.tolist)
        with failing_to("write", path):
            lines.write(f"{json.dumps(plain)}\n".encode())  # msgspec would turn NaN into null
            lines.flush()
            write_rows(table, [results.cells(row.number).values()])
            table.flush()

    with table, lines:
        yield write
    if results.is_complete:
        notes.unlink(missing_ok=True)


def _replay(notes: Path, heading: bytes, results: Results, path: Path) -> int:
    """Take in the rows, and say how many bytes of the ledger are sound."""
    with notes.open("rb") as stream:
        if stream.readline() != heading:
            raise SimulatorError(
                f"{path} holds an unfinished study with another source, settings or seeds, so it "
                "is left as it is. Run that study to finish it, delete it, or choose another name."
            )
        sound = len(heading)
        for line in stream:
            row = _row(line)
            if row is None or row.number != results.done:
                break
            results.add(row)
            sound += len(line)
    return sound


def _row(line: bytes) -> Row | None:
    """None for a line that was cut short."""
    try:
        row = msgspec.convert(json.loads(line), Row, dec_hook=lambda _, values: np.array(values))
    except ValueError:
        return None
    return row if line.endswith(b"\n") else None
