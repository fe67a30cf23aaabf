"""What the headers of sets, examples and events may say, in text and binary files alike."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from simulator.formats.example_spans import Complain
from simulator.model.errors import SimulatorError
from simulator.model.example_edits import empty_set
from simulator.model.examples import TIMES, Defaults, ExampleSet
from simulator.model.parameters import LARGEST, PARAMETERS

PROCS_NOT_RUN = "Its Tcl procs are kept, but they are not run."


def check_setting(name: str, value: float, position: int, complain: Complain) -> float:
    if name in TIMES and not math.isnan(value):
        try:
            PARAMETERS[name].checked(value)
        except SimulatorError as problem:
            raise complain(str(problem), position) from None
    return value


def check_frequency(value: float, position: int, complain: Complain) -> float:
    if not 0 <= value <= LARGEST**2:
        raise complain(f"{value:g} cannot be a frequency.", position)
    return value


def header_set(
    name: str, source: str, defaults: Defaults, settings: Mapping[str, float], procs: Sequence[str]
) -> ExampleSet:
    """A set of no examples, with the header that has these settings and procs."""
    values = {key: None if math.isnan(value) else value for key, value in settings.items()}
    times = {time: value for time in TIMES if (value := values.pop(time, None)) is not None}
    header = replace(
        empty_set(name),
        settings=times,
        defaults=replace(defaults, **values),
        proc=procs[-1] if procs else "",
        earlier_procs=tuple(procs[:-1]),
        source=Path(source).name,
    )
    return with_notes(header)


def with_notes(examples: ExampleSet) -> ExampleSet:
    procs = examples.proc, examples.earlier_procs, examples.example_procs, examples.event_procs
    note = f"{examples.source}: {PROCS_NOT_RUN}"
    if not any(procs) or note in examples.notes:
        return examples
    return replace(examples, notes=(*examples.notes, note))
