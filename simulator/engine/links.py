"""How a group's incoming links make its net input, pass derivatives back and find their own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simulator.engine.buffers import Workspace, padded
from simulator.engine.op import Steps
from simulator.engine.products import multiply, transpose
from simulator.model.arrays import Floats
from simulator.model.network import Projection


@dataclass(frozen=True, eq=False)
class Wire:
    """A projection as a plan sees it."""

    projection: Projection
    senders: int
    receivers: int
    sent: Floats  # by tick, the senders' outputs that arrive on it
    lagged: bool  # they are those of the tick before
    constant: bool  # one sender, whose output is always 1
    weights: Floats  # with lesioned links at 0
    gradient: Floats | None  # None if no link can learn


class LinkRule(ABC):
    """The steps for one group's incoming links. `delta` is the derivative of its net input."""

    def __init__(self, wires: Sequence[Wire], space: Workspace, begin: Steps) -> None:
        self.wires, self.space, self.begin = wires, space, begin

    @abstractmethod
    def forward(self, steps: Steps, result: Floats) -> None:
        """Plan the net input."""

    @abstractmethod
    def backward(self, steps: Steps, wire: Wire, delta: Floats, so_far: Floats, dy: Floats) -> None:
        """Plan dy = so_far + what goes back along `wire` to its senders' outputs."""

    @abstractmethod
    def gradient(self, steps: Steps, wire: Wire, delta: Floats, so_far: Floats) -> None:
        """Plan wire.gradient = so_far + the weights' derivatives over all ticks that have run."""


class DotProduct(LinkRule):
    def __init__(self, wires: Sequence[Wire], space: Workspace, begin: Steps) -> None:
        super().__init__(wires, space, begin)
        self._transposed: dict[Wire, Floats] = {}

    def forward(self, steps: Steps, result: Floats) -> None:
        wires, start = list(self.wires), self.space.zeros(result.shape[-1])
        bias = next((wire for wire in wires if wire.constant), None)
        if bias and len(wires) > 1:  # Starting the sum from the biases saves a step.
            wires.remove(bias)
            start = np.broadcast_to(bias.weights, start.shape)
        for wire in wires:
            multiply(steps, wire.sent[..., : wire.senders], wire.weights, start, result)
            start = result

    def backward(self, steps: Steps, wire: Wire, delta: Floats, so_far: Floats, dy: Floats) -> None:
        if wire not in self._transposed:
            name = wire.projection.key, "transposed"
            self._transposed[wire] = self.space.buffer(name, padded(wire.receivers), wire.senders)
            self.begin.add(transpose, wire.weights, self._transposed[wire])
        weights = self._transposed[wire][: wire.receivers]
        multiply(steps, delta[..., : wire.receivers], weights, so_far, dy)

    def gradient(self, steps: Steps, wire: Wire, delta: Floats, so_far: Floats) -> None:
        assert wire.gradient is not None
        sent, delta = (values.reshape(-1, values.shape[-1]) for values in (wire.sent, delta))
        per_tick = self.space.rows if self.space.ticks > 1 else None
        multiply(steps, sent[:, : wire.senders].T, delta, so_far, wire.gradient, per_tick)
