"""What the worker hands to the views. A frame never changes, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from simulator.app.document.figures import number, percent
from simulator.engine.results import Run, Score
from simulator.engine.trace import Trace
from simulator.model.arrays import Floats
from simulator.model.network import Key
from simulator.model.snapshot import Snapshot
from simulator.model.words import count


@dataclass(frozen=True)
class Cost:
    """What a lesion, or healing one, did to the score."""

    label: str
    before: Score
    after: Score

    @property
    def change(self) -> str:
        before, after = self.before, self.after
        sentence = f"Error {number(before.error)} to {number(after.error)}"
        if after.is_judged:
            shares = (percent(score.passed[score.judged].mean()) for score in (before, after))
            sentence += f"; correct {' to '.join(shares)}"
        if after.unscored_units:
            sentence += f" ({count(after.unscored_units, 'lesioned output')} not scored)"
        return sentence

    @property
    def explanation(self) -> str:
        return f"{self.label}, tested on '{self.after.on}'. {self.change}."


Outcome = Run | Score | Cost | str


@dataclass(frozen=True, eq=False)
class Frame:
    snapshot: Snapshot
    outcome: Outcome = ""  # of the latest command
    run: Run | None = None  # the training that is under way
    trace: Trace | None = None  # of the selected example
    score: Score | None = None  # of the selected set, if a view wants it
    obstacle: str = ""  # why the selected example cannot run
    missing_kernels: tuple[str, ...] | None = None  # None until the worker has looked
    undo_label: str = ""
    redo_label: str = ""
    modified: bool = False
    intact: "Frame | None" = None  # the same with nothing lesioned, if a view wants it
    gradients: Mapping[Key, Floats] = field(default_factory=dict)  # of the last batch, likewise

    @property
    def ready(self) -> bool:
        """Whether the network can run without waiting for the compiler."""
        return self.missing_kernels == ()
