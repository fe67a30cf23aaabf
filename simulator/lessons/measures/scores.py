"""How well a set is answered. By default, it is the set that Test would use."""

from simulator import studies
from simulator.lessons.measures import measure
from simulator.model import sites
from simulator.simulation.simulation import Simulation
from simulator.studies import Rule
from simulator.studies.rules import as_rule
from simulator.studies.scores import verdict
from simulator.studies.sources import copy_of


@measure
def error(simulation: Simulation, on: str | None = None) -> float:
    """The error per example."""
    score = simulation.test(on)
    return score.error / score.examples


@measure
def right(
    simulation: Simulation,
    on: str | None = None,
    *,
    rule: Rule | str = "criterion",
    without: sites.What | None = None,
) -> int:
    """How many examples are right by a rule, if need be in a copy that is lesioned `without`."""
    if without is not None:
        simulation = copy_of(simulation)
        simulation.lesion(without)
    return int(verdict(simulation, simulation.tested(on).name, as_rule(rule)).right.sum())


@measure
def accuracy(
    simulation: Simulation,
    on: str | None = None,
    *,
    rule: Rule | str = "criterion",
    without: sites.What | None = None,
) -> float:
    """The same, as a share of the set."""
    return right(simulation, on, rule=rule, without=without) / len(simulation.tested(on))


@measure
def baseline(
    simulation: Simulation, on: str | None = None, *, rule: Rule | str = "criterion"
) -> float:
    """The share that is right by always giving the training set's commonest answer."""
    return studies.accuracy(simulation, on, rule).baseline


@measure
def output(
    simulation: Simulation,
    what: str,
    on: str | None = None,
    example: int | str | None = None,
    tick: int | None = None,
) -> float:
    """The mean output of some units, over a set or for one example, at a tick or at the end."""
    found = sites.find_units(simulation.network, what)
    rows = slice(None) if example is None else [simulation.tested(on).find(example)]
    return float(simulation.outputs(found.group.name, on, tick)[rows][:, found.chosen].mean())
