"""What the user is looking at. Every view reads and writes the one selection."""

from dataclasses import dataclass, replace
from typing import Self

from simulator.app.document.parts import Part, UnitPart
from simulator.engine.trace import Trace
from simulator.model.snapshot import Snapshot


@dataclass(frozen=True)
class Selection:
    on: str | None = None  # the example set
    example: int = 0
    tick: int | None = None  # None follows the last tick, however long the example runs
    parts: tuple[Part, ...] = ()

    def tick_in(self, trace: Trace) -> int:
        last = trace.ticks - 1
        return last if self.tick is None else min(self.tick, last)

    def units_of(self, group: str) -> list[int]:
        """The units of a group that were chosen one by one."""
        return [
            part.unit
            for part in self.parts
            if isinstance(part, UnitPart) and part.group == group and part.unit is not None
        ]

    def toggled(self, part: Part) -> tuple[Part, ...]:
        """The parts with `part` added or, if it is among them, removed."""
        others = tuple(other for other in self.parts if other != part)
        return others if part in self.parts else (*others, part)

    def fitted(self, snapshot: Snapshot) -> Self:
        """This selection, less whatever `snapshot` does not hold."""
        on = self.on if self.on in snapshot.sets else snapshot.training_set
        examples = len(snapshot.sets[on]) if on else 0
        return replace(
            self,
            on=on,
            example=max(0, min(self.example, examples - 1)),
            parts=tuple(part for part in self.parts if part.exists(snapshot.network)),
        )
