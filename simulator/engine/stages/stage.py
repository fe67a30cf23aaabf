"""What a stage declares: its names, and its forward and backward ops side by side.

The planner gives an op whatever its arguments are called:

    x, y        what arrives at the stage and what leaves it
    dy, dx      the derivative that arrives on the way back, and the one that goes on
    external    the external inputs; NaN where there is none, as in `target`
    target
    healthy     1 for each unit, but 0 for a lesioned one and for the padding after the last
    state       rows that last from tick to tick; `carry` does so on the way back
    step        the integration step
    clocks      each row's `Clock`
    gain, ...   the group's value of any parameter; NaN if it is absent

A cost op also gets `errors` to add to, the `scale` of the error, and the derivative `so_far`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from simulator.engine.op import Op

if TYPE_CHECKING:
    from simulator.engine.links import LinkRule

Bounds = tuple[float | None, float | None]


class Pipeline(Enum):
    INPUT = "input_stages"
    OUTPUT = "output_stages"
    COST = "cost_stages"
    CRITERION = "criterion"


@dataclass(frozen=True)
class Stage:
    name: str
    lens_name: str
    pipeline: Pipeline
    help: str
    forward: Op | None = None
    backward: Op | None = None  # None: the derivative passes through unchanged
    links: "type[LinkRule] | None" = None  # for a stage that combines a group's incoming links
    basic: bool = False  # it overwrites whatever its pipeline had computed
    clamp: bool = False
    integrates: bool = False
    state: str | None = None  # the parameter that `state` starts from
    bounds: Bounds | None = None  # of the outputs that it gives
    rest: Callable[[int], float] | None = None  # the starting output, given the group's size
    badge: str = ""
