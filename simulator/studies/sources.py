"""The copies on which studies work, and telling whether two of them are the same."""

import hashlib
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass, replace

import numpy as np

from simulator.model.errors import SimulatorError, warn
from simulator.model.history import History
from simulator.model.snapshot import Snapshot
from simulator.simulation.simulation import Simulation

Source = Simulation | Snapshot


def essentials(source: Source) -> Snapshot:
    """All that decides what a network will do, without the record of what it has done."""
    snapshot = source if isinstance(source, Snapshot) else source.snapshot()
    return replace(
        snapshot,
        history=History(),
        earlier_runs=(),
        journal=(),
        kept_weights={},
        studies={},
        clippings=(),
        lesson=None,
        notes=(),
    )


def copy_of(source: Source) -> Simulation:
    return Simulation.from_snapshot(essentials(source))


def faithful_copy(source: Source) -> Simulation:
    """A copy that will train just as its source would, or else the reason why there is none."""
    if isinstance(source, Simulation) and (code := source.attached_code()):
        raise SimulatorError(
            f"A study runs on copies, and {', '.join(code)} cannot be copied. "
            "To go without, give the study the simulation's snapshot()."
        )
    for note in source.notes:
        warn(note)
    return copy_of(source)


def fingerprint(data: object) -> str:
    """A digest that is the same for equal data, in any process."""
    return hashlib.sha256(repr(_plain(data)).encode()).hexdigest()


def _plain(data: object) -> object:
    match data:
        case np.ndarray():
            return data.shape, hashlib.sha256(data.tobytes()).hexdigest()
        case np.generic():
            return data.item()
        case str():
            return str(data)
        case Mapping():
            return _plain(sorted(data.items()))
        case Set():
            return _plain(sorted(data))
        case tuple() | list():
            return [_plain(item) for item in data]
    return [_plain(getattr(data, f.name)) for f in fields(data)] if is_dataclass(data) else data
