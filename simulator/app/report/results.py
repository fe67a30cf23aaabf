"""The sections that say what came of the work: curves, scores, weights and analyses."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from simulator import studies
from simulator.app.analyse.drawings import RULES, drawings_of
from simulator.app.analyse.result_drawings import means_of, summary
from simulator.app.document.figures import number, percent
from simulator.app.report import figures
from simulator.app.report.content import Block, Figure, Note, Section, Table
from simulator.app.report.inline import sealed
from simulator.app.report.method import uses_of
from simulator.app.weights.maps import map_in
from simulator.model.arrays import Floats
from simulator.model.errors import SimulatorError
from simulator.model.network import Group
from simulator.model.snapshot import Snapshot
from simulator.simulation.simulation import Simulation
from simulator.studies.results import Results
from simulator.studies.sources import copy_of

MOST_EXAMPLES = 50
MOST_VALUES = 10  # of a group with more units, only the largest is named
CHOOSING = {"softmax", "winner"}  # stages that make a group give one answer of several


def learning(snapshot: Snapshot) -> Iterator[Block]:
    if (errors := snapshot.history.error_per_example).any():
        epochs, log = snapshot.network.setting("batch_size") > 0, errors[0] > 100 * errors[-1] > 0
        if snapshot.lesson:  # its own figures compare the runs
            snapshot = replace(snapshot, earlier_runs=())
        picture = figures.error(snapshot, log=bool(log), epochs=epochs)
        earlier = " Earlier runs are in grey." * bool(snapshot.earlier_runs)
        yield figures.figure(picture, f"The error per example during training.{earlier}")


def scores(snapshot: Snapshot) -> Iterator[Block]:
    simulation, rows, predictions = copy_of(snapshot), {}, []
    outputs = [group for group in snapshot.network.groups if group.is_output]
    chooses = any(CHOOSING & set(group.output_stages) for group in outputs)
    rules = "criterion", "largest" if chooses else "threshold"
    for name, examples in snapshot.sets.items() if outputs else ():
        try:
            if _has_targets(simulation, name, outputs):
                rows[name] = _score_row(simulation, name, rules)
            elif len(examples) <= MOST_EXAMPLES:
                predictions.append(_each_example(simulation, name, outputs, scored=False))
        except SimulatorError as problem:
            yield Note(f"Set '{name}' was not scored. {problem}")
    header = ["Set", "Used for", "Examples", "Error per example"]
    header += [f"Right {RULES[rule]}" for rule in rules]
    if rows:
        caption = "Scores. The baseline, in brackets, is for always giving the commonest answer"
        yield Table(caption, [header, *rows.values()])
    if (tested := snapshot.testing_set or snapshot.training_set or "") in rows:
        if len(outputs) == 1 and (chooses or outputs[0].size == 1):
            drawing = drawings_of(studies.confusion(snapshot))[0]
            yield figures.figure(figures.chart(drawing, snapshot), "Answers wanted and given.")
        yield _each_example(simulation, tested, outputs, scored=True)
    yield from predictions


def weights(snapshot: Snapshot) -> Iterator[Block]:
    if snapshot.network.projections:
        caption = "Orange is positive and blue negative; the area of a square is the magnitude."
        yield figures.figure(figures.weights(snapshot), caption)
    if map_in(snapshot.network):
        yield figures.figure(figures.map_of(snapshot))


def analyses(snapshot: Snapshot, told_already: Collection[str]) -> Iterator[Block]:
    state = studies.state_of(snapshot)
    for name, kept in snapshot.studies.items():
        if name not in told_already:
            yield Section(name, list(_analysis(snapshot, name, kept.made_from != state)))


def tables_of(finding: studies.Finding) -> Iterator[Block]:
    if isinstance(finding, Results) and (finding.problems or not finding.is_complete):
        yield Note(finding.explanation)
    if isinstance(finding, studies.SweepResults):
        yield Table(means_of(finding, "seed"), summary(finding))


def clippings(snapshot: Snapshot) -> Iterator[Block]:
    for each in snapshot.clippings:
        yield Figure(sealed(each.svg, each.caption), each.caption)


def _analysis(snapshot: Snapshot, name: str, is_stale: bool) -> Iterator[Block]:
    if is_stale:
        yield Note("The network has changed since this was found.")
    try:
        finding = studies.recall(snapshot, name)
    except SimulatorError as problem:
        yield Note(str(problem))
        return
    for place, drawing in enumerate(drawings_of(finding)):
        if drawing.in_report or not place:
            yield figures.figure(figures.chart(drawing, snapshot))
    yield from tables_of(finding)


def _has_targets(simulation: Simulation, on: str, outputs: list[Group]) -> bool:
    targets = (simulation.outputs(group.name, on, field="target") for group in outputs)
    return not all(np.isnan(each).all() for each in targets)


def _score_row(simulation: Simulation, on: str, rules: Sequence[str]) -> list[str]:
    score = simulation.test(on)
    error = number(score.error / max(1, score.examples), padded=True)
    shares = (_beside_baseline(studies.accuracy(simulation, on, rule)) for rule in rules)
    return [on, uses_of(simulation, on), f"{score.examples:,}", error, *shares]


def _beside_baseline(score: studies.Accuracy) -> str:
    return percent(score.share) + f" ({percent(score.baseline)})" * math.isfinite(score.baseline)


def _each_example(simulation: Simulation, on: str, outputs: list[Group], scored: bool) -> Table:
    score = simulation.test(on)
    examples, shown = simulation.examples(score.on), range(min(score.examples, MOST_EXAMPLES))
    columns = {"Example": list(map(examples.label, shown))}
    last = outputs[-1]
    for field in ("target", "output"):
        values = simulation.outputs(last.name, on, field=field)[: len(shown)]
        heading = field.capitalize() + f" of {last.name}" * (len(outputs) > 1)
        columns[heading] = [_answer(last, row) for row in values]
    if scored:
        columns["Error"] = [number(score.errors[k], padded=True) for k in shown]
    if scored and score.is_judged:
        columns["Correct"] = ["✓ yes" if score.passed[k] else "✗ no" for k in shown]
    which = "Each example" if len(shown) == score.examples else f"The first {len(shown)} examples"
    return Table(f"{which} of '{score.on}'", [list(columns), *zip(*columns.values(), strict=True)])


def _answer(group: Group, values: Floats) -> str:
    if np.isnan(values).all():
        return ""
    if group.size <= MOST_VALUES and not CHOOSING & set(group.output_stages):
        style = "g" if np.isin(values, (-1, 0, 1)).all() else "z.2f"
        return " ".join("–" if np.isnan(value) else format(value, style) for value in values)
    unit = int(np.nanargmax(values))
    name = group.unit_names[unit] if group.unit_names else f"unit {unit}"
    return f"{name} ({values[unit]:.2f})"
