"""How many examples a network gets right, beside how many it could without looking at them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.model.arrays import Integers, Mask
from simulator.model.errors import SimulatorError
from simulator.model.memory import require_memory
from simulator.model.sites import Units
from simulator.model.words import count
from simulator.simulation.arguments import checked
from simulator.simulation.simulation import Simulation
from simulator.studies.answers import Answers, answers
from simulator.studies.names import example_labels, unit_labels
from simulator.studies.rules import Rule, as_rule
from simulator.studies.sources import Source, copy_of


@dataclass(frozen=True, eq=False, repr=False)
class Accuracy:
    on: str
    rule: Rule
    labels: tuple[str, ...]
    right: Mask  # by example
    baseline: float  # the share right by always giving the training set's commonest answer

    @property
    def share(self) -> float:
        return float(self.right.mean())

    def __repr__(self) -> str:
        return (
            f"Accuracy(on={self.on!r}, by={self.rule.by!r}, share={self.share:.3f}, "
            f"baseline={self.baseline:.3f})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Confusion:
    """How often each answer was given where each was wanted, over the events that want one."""

    on: str
    labels: tuple[str, ...]
    counts: Integers  # wanted x given
    undecided: Integers  # by what was wanted: ties, which give no answer
    accuracy: Accuracy

    def __repr__(self) -> str:
        return f"Confusion({count(len(self.labels), 'answer')}, {self.accuracy})"


class Verdict(NamedTuple):
    error: float  # NaN if the engine had to leave lesioned output units out
    correct: Mask  # by the criterion
    right: Mask  # by the rule


@checked
def accuracy(source: Source, on: str | None = None, rule: Rule | str = "criterion") -> Accuracy:
    """Score a set, by default the one that `test` would."""
    simulation, rule = copy_of(source), as_rule(rule)
    examples = simulation.tested(on)
    on, right = examples.name, verdict(simulation, examples.name, rule).right
    return Accuracy(on, rule, example_labels(examples), right, baseline(simulation, on, rule))


@checked
def confusion(source: Source, on: str | None = None, block: str | None = None) -> Confusion:
    """The answer of a group or block is its largest unit, or for one unit `off` or `on`."""
    simulation = copy_of(source)
    network, rule = simulation.network, Rule("largest", {block: block} if block else {})
    if len(blocks := rule.find_blocks(network)) != 1:
        raise SimulatorError(f"Name one group or block of outputs, such as: {', '.join(blocks)}.")
    (units,), score = blocks.values(), accuracy(simulation, on, rule)
    names = np.array(unit_labels(units.group))[units.chosen]
    labels = tuple(names.tolist()) if len(names) > 1 else ("off", "on")
    require_memory("The confusion matrix", 8 * len(labels) ** 2)

    output, target = _answers(simulation, score.on, rule).of(units)
    given, wanted = (
        rule.essence(network, units, values)[:, 0]
        for values in (np.where(np.isnan(target), np.nan, output), target)
    )
    asked, table = ~np.isnan(wanted), np.zeros((len(labels), len(labels) + 1), np.int64)
    cells = wanted[asked], np.nan_to_num(given[asked], nan=len(labels))
    np.add.at(table, tuple(np.array(cells, int)), 1)
    return Confusion(score.on, labels, table[:, :-1], table[:, -1], score)


def verdict(simulation: Simulation, on: str, rule: Rule) -> Verdict:
    """The engine excuses lesioned output units, so losing them would look like a gain.

    Here their silence is judged like any other output.
    """
    score, network = simulation.test(on), simulation.network
    error, correct = score.error, score.passed
    if score.unscored_units:
        error, own = math.nan, Rule()
        silent = [Units(b.group, ~b.group.healthy) for b in own.find_blocks(network).values()]
        correct = correct & _right(simulation, own, silent, _answers(simulation, on, own))
    if rule.by == "criterion":
        return Verdict(error, correct, correct)
    blocks, given = list(rule.find_blocks(network).values()), _answers(simulation, on, rule)
    if all(np.isnan(target).all() for target in given.target.values()):
        raise SimulatorError(f"Set '{on}' has no targets for those units, so none can be right.")
    return Verdict(error, correct, _right(simulation, rule, blocks, given))


def baseline(simulation: Simulation, on: str, rule: Rule) -> float:
    """The share of a set that the training set's commonest answer gets right; NaN if none."""
    network, blocks = simulation.network, list(rule.find_blocks(simulation.network).values())
    if not blocks:
        return math.nan
    taught = _answers(simulation, simulation.training_set or on, rule)
    kinds = np.hstack([rule.essence(network, block, taught.of(block)[1]) for block in blocks])
    if not len(events := np.flatnonzero(~np.isnan(kinds).all(axis=1))):
        return math.nan
    comparable = np.nan_to_num(kinds[events], nan=np.inf)
    _, firsts, times = np.unique(comparable, axis=0, return_index=True, return_counts=True)
    commonest, asked = events[firsts[times.argmax()]], _answers(simulation, on, rule)
    always = {
        name: np.broadcast_to(np.nan_to_num(taught.target[name][commonest]), target.shape)
        for name, target in asked.target.items()
    }
    guesses = Answers(always, asked.target, asked.finished, asked.event_starts)
    return float(_right(simulation, rule, blocks, guesses).mean())


def _answers(simulation: Simulation, on: str, rule: Rule) -> Answers:
    blocks = rule.find_blocks(simulation.network).values()
    return answers(simulation, on, {block.group.name for block in blocks})


def _right(simulation: Simulation, rule: Rule, blocks: list[Units], given: Answers) -> Mask:
    right = np.ones_like(given.finished)
    for block in blocks:
        right &= rule.right(simulation.network, block, *given.of(block))
    return given.by_example(right)
