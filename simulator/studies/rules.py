"""The ways in which an answer can count as right."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from simulator.model.arrays import Floats, Integers, Mask
from simulator.model.errors import SimulatorError, unknown
from simulator.model.network import Network
from simulator.model.sites import Units, find_units

WAYS = ("criterion", "threshold", "largest")
UNDECIDED = -1


@dataclass(frozen=True)
class Rule:
    """`criterion` is the network's own test. By `threshold`, each output must be on its target's
    side. By `largest`, the largest output of each block must be where its largest target is.
    """

    by: str = "criterion"
    blocks: Mapping[str, str] = field(default_factory=dict)  # {"grip": "hand:0-2"}
    threshold: float | None = None  # by default, the middle of a group's range

    def __post_init__(self) -> None:
        if self.by not in WAYS:
            raise unknown("way of scoring called", self.by, WAYS)
        if self.blocks and self.by == "criterion":
            raise SimulatorError("The criterion is for the whole network, so it takes no blocks.")

    def find_blocks(self, network: Network) -> dict[str, Units]:
        """The units to judge: by default, each output group whose error counts."""
        addresses = self.blocks or {
            group.name: group.name
            for group in network.groups
            if group.is_output and network.setting("error_on", group)
        }
        return {name: find_units(network, address) for name, address in addresses.items()}

    def right(self, network: Network, block: Units, output: Floats, target: Floats) -> Mask:
        """Whether each row of a block's outputs is right. An output of NaN never is."""
        asked = ~np.isnan(target)
        if self.by == "largest" and target.shape[1] > 1:
            chosen = winners(np.where(asked, output, -np.inf))
            best = target == np.fmax.reduce(target, axis=1, keepdims=True)
            hit = best[np.arange(len(best)), chosen] & (chosen != UNDECIDED)
            return np.asarray(hit | (best == asked).all(axis=1))  # equal targets prefer no unit
        if self.by == "criterion":
            near = abs(output - target) < network.setting("test_group_crit", block.group)
        else:
            level = self._level(network, block)
            near = np.where(target > level, output > level, output <= level)
        return np.asarray((near | ~asked).all(axis=1))

    def essence(self, network: Network, block: Units, values: Floats) -> Floats:
        """Rows that are equal where the values give the same answer, and NaN where none."""
        if self.by == "criterion":
            return values
        if self.by == "largest" and values.shape[1] > 1:
            chosen = winners(np.nan_to_num(values, nan=-np.inf))
            answer = np.where(chosen == UNDECIDED, np.nan, chosen)[:, None]
        else:
            answer = np.where(np.isnan(values), np.nan, values > self._level(network, block))
        return answer.astype(np.float32)

    def _level(self, network: Network, block: Units) -> float:
        if self.threshold is not None:
            return self.threshold
        bounds = [network.setting(name, block.group) for name in ("min_output", "max_output")]
        return 0.5 if None in bounds else float(np.mean(bounds))


def as_rule(rule: Rule | str) -> Rule:
    return Rule(rule) if isinstance(rule, str) else rule


def winners(values: np.ndarray) -> Integers:
    """The largest unit along the last axis. A tie is no answer, rather than the first unit's."""
    leaders = values == values.max(axis=-1, keepdims=True)
    return np.where(leaders.sum(axis=-1) == 1, leaders.argmax(axis=-1), UNDECIDED)
