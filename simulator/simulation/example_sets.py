"""Making example sets from files and arrays."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from numpy.typing import ArrayLike

from simulator.engine import fit
from simulator.formats.example_text import read_examples
from simulator.model.errors import SimulatorError, located
from simulator.model.examples import ExampleSet
from simulator.model.network import Network
from simulator.model.parameters import Level, changed
from simulator.model.tables import examples_from_arrays

TEST_SPLIT = "test"


def build(
    name: str,
    source: str | os.PathLike[str] | ExampleSet | None,
    inputs: ArrayLike | None,
    targets: ArrayLike | None,
    names: Sequence[str],
    values: Mapping[str, object],
) -> ExampleSet:
    if not isinstance(name, str) or not name:
        raise SimulatorError("A set needs a name first, as in add_examples('train', 'train.ex').")
    if isinstance(source, ExampleSet) and inputs is None and targets is None:
        examples = replace(source, name=name)
    elif isinstance(source, str | os.PathLike) and inputs is None and targets is None:
        examples = read_examples(Path(source), name)
    elif source is None and inputs is not None:
        with located(f"Set '{name}'"):
            examples = examples_from_arrays(name, inputs, targets, names)
    else:
        raise SimulatorError(f"Set '{name}' needs either a file, or inputs= and targets= arrays.")
    with located(f"Set '{name}'"):
        return replace(examples, settings=changed(examples.settings, values, Level.SET))


def checked(network: Network, examples: ExampleSet) -> ExampleSet:
    """The set, with notes on how it fits. An unfinished network is checked when it first runs."""
    if not (any(g.is_input for g in network.groups) and any(g.is_output for g in network.groups)):
        return examples
    fit.check_fit(network, examples)
    notes = dict.fromkeys([*examples.notes, *fit.skipped_groups(network, examples)])
    return replace(examples, notes=tuple(notes))
