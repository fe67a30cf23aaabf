"""Faults in a network's design that can be pointed out, and mended, before it runs."""

import numpy as np

from simulator.engine.compatibility import INPUTS, TARGETS
from simulator.model.errors import SimulatorError
from simulator.model.examples import NO_FIELD, ExampleSet
from simulator.model.network import BIAS, Group, Kind, Network


def cut_off_outputs(network: Network) -> set[str]:
    """Find the output groups that no input can reach."""
    paths = [(source.group, group.name) for group in network.groups for source in group.sources]
    paths += [
        (p.sender, p.receiver)
        for p in network.projections
        if p.lesioned is None or (network.present(p) & ~p.lesioned).any()
    ]
    alive = {group.name for group in network.groups if group.healthy.any()}
    paths = [(start, end) for start, end in paths if start in alive]
    reached = {group.name for group in network.groups if group.is_input}
    while more := {end for start, end in paths if start in reached} - reached:
        reached |= more
    return {group.name for group in network.groups if group.is_output} - reached


def design_warnings(network: Network, examples: ExampleSet, ticks: int) -> list[str]:
    """Return a warning for each reason why the outputs could not learn from the inputs.

    `ticks` is the length of the longest example. Lesions are ignored.
    """
    fed = {p.receiver for p in network.projections if p.sender != BIAS}
    outputs = [
        group
        for group in network.groups
        if group.is_output and group.cost_stages and not (group.is_input or group.sources)
    ]
    notes = [
        f"Nothing is connected to the output group '{group.name}', so it ignores the inputs."
        for group in outputs
        if group.name not in fed
    ]
    senders = {p.sender for p in network.projections}
    senders |= {source.group for group in network.groups for source in group.sources}
    notes += [
        f"The input group '{group.name}' is connected to nothing, so its inputs have no effect."
        for group in network.groups
        if group.is_input and not group.is_output and group.name not in senders
    ]
    if network.kind is Kind.CONTINUOUS and not (network.carries_state or examples.groups):
        distances = network.distances_from_inputs
        notes += [
            f"Each link takes a tick, so inputs need {distances[group.name]} to reach "
            f"'{group.name}', but no example lasts more than {ticks}. Raise max_time (the longest "
            "event) or ticks_per_interval."
            for group in outputs
            if distances.get(group.name, 0) > ticks
        ]
    events = examples.events
    is_silent = (events[TARGETS.field] == NO_FIELD).all()
    if outputs and is_silent and np.isnan(events[TARGETS.default]).all():
        notes.append(f"Set '{examples.name}' has no targets, so it has no error to reduce.")
    return notes


def ticks_needed(network: Network) -> int:
    """Count the ticks that inputs need to reach the nearest output group that learns."""
    if network.kind is not Kind.CONTINUOUS or network.carries_state:
        return 1
    distances = network.distances_from_inputs
    learning = (group for group in network.groups if group.is_output and group.cost_stages)
    return min((distances[group.name] for group in learning if group.name in distances), default=1)


def require_learnable(network: Network, examples: ExampleSet, ticks: int) -> None:
    """Refuse to train a network whose outputs could not learn from the inputs within `ticks`."""
    for group in network.groups:
        refuse_one_unit_softmax(group)
    if (needed := ticks_needed(network)) > ticks and not examples.groups:
        raise SimulatorError(
            f"Each link takes a tick, so inputs need {needed} to reach an output, but no example "
            f"of '{examples.name}' lasts more than {ticks}. Raise max_time (the longest event) or "
            "ticks_per_interval."
        )


def refuse_one_unit_softmax(group: Group) -> None:
    """Refuse a softmax of one unit, whose output is always 1 and whose error is always 0."""
    if group.size == 1 and "softmax" in group.output_stages:
        raise SimulatorError(
            f"The softmax group '{group.name}' has one unit, so its output would always be 1. "
            "Give it a unit for each category or, for yes and no, the type logistic."
        )


def sizes_to_fit(network: Network, examples: ExampleSet) -> dict[str, int]:
    """Find the size that a sole input or output group would need in order to fit a set."""
    sizes = {}
    for side in (INPUTS, TARGETS):
        groups = [group for group in network.groups if side.role in group.traits]
        spans = examples.spans[side.spans_used(examples)]
        if len(groups) == 1 and (needed := (spans["first"] + spans["count"]).max(initial=0)):
            (group,) = groups
            if needed > group.size or (needed < group.size and spans["bare"].any()):
                sizes[group.name] = int(needed)
    return sizes
