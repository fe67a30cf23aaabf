"""Figures from the studies that the project keeps."""

from collections.abc import Mapping

import numpy as np

from simulator import studies
from simulator.lessons.measures import Reading, measure
from simulator.model.errors import SimulatorError, unknown
from simulator.simulation.simulation import Simulation
from simulator.studies.results import Results

Conditions = Mapping[str, Reading]


@measure
def study_mean(
    simulation: Simulation, study: str, column: str, where: Conditions | None = None
) -> float:
    """The mean of a column of a sweep or lesion study, over rows such as `{'hidden.size': 4}`."""
    return float(np.mean(_cells(simulation, study, column, where or {})))


@measure
def study_count(
    simulation: Simulation,
    study: str,
    column: str,
    where: Conditions | None = None,
    at_least: float = 1,
) -> int:
    """In how many of those rows the column reaches a value."""
    return sum(cell >= at_least for cell in _cells(simulation, study, column, where or {}))


def _cells(simulation: Simulation, study: str, column: str, where: Conditions) -> list[float]:
    results = studies.recall(simulation, study)
    if not isinstance(results, Results):
        raise SimulatorError(f"'{study}' is neither a sweep nor a lesion study.")
    if column not in results.figures:
        raise unknown("column", column, results.figures)
    places = map(results.study.place, range(results.done))
    chosen = [p for p in places if where.items() <= results.study.conditions(*p).items()]
    if not chosen:
        raise SimulatorError(f"Study '{study}' has no row with {dict(where)}.")
    return [float(results.figures[column][place]) for place in chosen]
