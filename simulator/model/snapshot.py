"""Everything about a simulation at one moment: what undo restores, views draw and projects hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from simulator.model.arrays import Floats
from simulator.model.examples import ExampleSet
from simulator.model.history import History
from simulator.model.network import Key, Network

DEFAULT_SEED = 1


@dataclass(frozen=True, eq=False)
class LinkValues:
    """One projection's numbers, each senders x receivers. A lesioned link keeps its own."""

    key: Key
    weight: Floats
    change: Floats  # what the last update did to the weight


@dataclass(frozen=True)
class Progress:
    """How far a run has got. Every random choice follows from the seed and these counts."""

    seed: int = DEFAULT_SEED
    updates: int = 0
    good_batches: int = 0  # in a row, towards min_crit_batches
    examples_drawn: Mapping[str, int] = field(default_factory=dict)  # by set
    random_lesions: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    network: Network
    links: tuple[LinkValues, ...] = ()  # one for each projection
    sets: Mapping[str, ExampleSet] = field(default_factory=dict)
    training_set: str | None = None
    testing_set: str | None = None  # the test split, if there is one
    progress: Progress = field(default_factory=Progress)
    history: History = field(default_factory=History)
    earlier_runs: tuple[History, ...] = ()  # what Reset left behind, oldest first
    title: str = ""
    description: str = ""

    def weights(self, key: Key) -> Floats:
        return next(values.weight for values in self.links if values.key == key)
