"""The commands that make, rename and split whole example sets."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simulator.datasets import splits
from simulator.model.errors import SimulatorError, unknown
from simulator.model.example_edits import empty_set
from simulator.model.examples import ExampleSet, selected
from simulator.simulation.command import command
from simulator.simulation.commands.example_sets import (
    add_examples,
    redirect_references,
    remove_examples,
    test_on,
    train_on,
    validate_on,
)
from simulator.simulation.commands.set_editing import Chosen
from simulator.simulation.state import State


@command()
def new_set(state: State, name: str) -> None:
    """Add an example set that has no examples yet.

    Args:
        name: A name that no set has.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.new_set("mine")
        >>> len(sim.examples("mine"))
        0
    """
    add_examples(state, _free(state, name), empty_set(name))


@command()
def generate_examples(state: State, name: str, generator: str, /, **settings: Any) -> None:
    """Add an example set that a generator makes from the seed.

    Args:
        name: The name of the new set.
        generator: Its name, such as `one_hot`, `binary_codes` or `noisy_copies`.
        settings: The generator's own settings, such as `size`.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.generate_examples("parity", "binary_codes", size=2, target="parity")
        >>> len(sim.examples("parity"))
        4
    """
    from simulator.datasets.generators import generate

    add_examples(state, name, generate(name, generator, settings, state.seed))


@command()
def rename_set(state: State, old: str, new: str) -> None:
    """Rename an example set. If it is the training, validation or test set, it stays so.

    Args:
        old: Its present name.
        new: A name that no set has.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.rename_set("xor", "patterns")
        >>> sim.training_set
        'patterns'
    """
    state.require_idle()
    renamed, position = replace(state.examples(old), name=_free(state, new)), state.position(old)
    sets = (renamed if name == old else examples for name, examples in state.sets.items())
    state.sets = {examples.name: examples for examples in sets} | {old: state.sets[old]}
    redirect_references(state, old, new)
    if old in state.suppliers:
        state.suppliers[new] = state.suppliers[old]
    state.seek(new, position)
    remove_examples(state, old)


@command()
def subset(
    state: State,
    name: str,
    new: str,
    examples: Chosen | None = None,
    /,
    **tags: str | Sequence[str],
) -> None:
    """Make a new set from some of the examples of another.

    Args:
        name: The set to choose from.
        new: The name of the new set.
        examples: Their numbers or names, or a mask. By default it is all of them.
        tags: For each tag, the value or values that an example must have.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.subset("xor", "odd", ["A only", "B only"])
        >>> len(sim.examples("odd"))
        2
    """
    source = state.examples(name)
    kept = list(range(len(source))) if examples is None else source.find_all(examples)
    for tag, wanted in tags.items():
        values, allowed = _tag(source, tag), set(np.atleast_1d(wanted).astype(str).tolist())
        kept = [example for example in kept if values[example] in allowed]
    if not kept:
        raise SimulatorError(f"No example of '{name}' fits that choice.")
    add_examples(state, new, selected(replace(source, notes=()), kept, new))


@command()
def split_examples(
    state: State,
    name: str,
    validation: float = 0.2,
    test: float = 0.2,
    *,
    every: int | None = None,
    offset: int = 0,
    by: str | None = None,
) -> None:
    """Split a set into `NAME-training`, `NAME-validation` and `NAME-test`, and use those sets.

    Args:
        name: The set to split, which stays as it is.
        validation: The share that validates, drawn from the seed.
        test: The share that tests.
        every: Hold out every nth example instead, and deal those out as validation : test.
        offset: The first example that `every` holds out.
        by: A tag. Examples that have the same value of it stay together.

    Example:
        >>> sim = simulator.load("elman")
        >>> sim.split_examples("stream", validation=0.1, test=0.25)
        >>> sim.testing_set
        'stream-test'
    """
    split = split_of(state.examples(name), state.seed, validation, test, every, offset, by)
    use_split(state, name, split)


def use_split(state: State, name: str, split: splits.Split) -> None:
    """Make a set of each part of a split, and train, validate and test on those."""
    state.require_idle()
    source = replace(state.examples(name), notes=(), origin=split.origin(name))
    choosers = train_on, validate_on, test_on
    for (part, rows), choose in zip(split.parts.items(), choosers, strict=True):
        part_name = f"{name}-{part}"
        if len(rows):
            state.put_examples(selected(source, rows, part_name))
        elif part_name in state.sets:
            remove_examples(state, part_name)
        choose(state, part_name if len(rows) else None)


def _free(state: State, name: str) -> str:
    require_free_set_name(name, state.sets)
    return name


def require_free_set_name(name: str, taken: Container[str]) -> None:
    """Refuse a name for a new set that is empty or is taken."""
    if not isinstance(name, str) or not name.strip():
        raise SimulatorError("A set needs a name.")
    if name in taken:
        raise SimulatorError(f"There is already a set '{name}'.")


def split_of(
    examples: ExampleSet,
    seed: int,
    validation: float,
    test: float,
    every: int | None = None,
    offset: int = 0,
    by: str | None = None,
) -> splits.Split:
    """Work out which examples `split_examples` would put in each part."""
    if every is None:
        keys = range(len(examples)) if by is None else _tag(examples, by)
        return splits.by_share(keys, validation, test, seed, by)
    if by is not None:
        raise SimulatorError("Split either by a tag or by every nth, not both.")
    return splits.every_nth(len(examples), every, offset, validation, test, seed)


def _tag(examples: ExampleSet, tag: str) -> tuple[str, ...]:
    if tag not in examples.tags:
        raise unknown(f"tag in '{examples.name}' called", tag, examples.tags)
    return examples.tags[tag]
