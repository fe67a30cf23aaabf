"""Refusing what cannot fit, before any of it is allocated."""

import psutil

from simulator.model.errors import SimulatorError

ALWAYS_FITS = 50_000_000  # bytes; asking the system costs more than such a request risks


def require_memory(what: str, needed: float) -> None:
    if needed > ALWAYS_FITS and needed > (free := psutil.virtual_memory().available):
        raise SimulatorError(
            f"{what} needs {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free."
        )
