"""How a group's incoming links make its net input, pass derivatives back and find their own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulator.compiling.op import Steps
from simulator.engine.runtime.buffers import Workspace, clear, constant, copy, padded, sum_ticks
from simulator.engine.runtime.products import multiply, multiply_by_transpose
from simulator.engine.runtime.sparse import blame_active_links, sum_active_links
from simulator.engine.runtime.tiles import transpose
from simulator.model.arrays import Floats
from simulator.model.network import Network, Projection


@dataclass(frozen=True, eq=False)
class Wire:
    """A projection as a plan sees it."""

    network: Network
    projection: Projection
    senders: int
    receivers: int
    output_rows: Floats  # the senders' outputs by tick, with their padding
    sent_rows: Floats  # likewise, those that arrive on each tick
    lagged: bool  # they are those of the tick before
    constant: bool  # one sender, whose output is always 1
    steady: bool  # what it carries stays the same throughout an example
    sparse: bool  # nearly all of its senders are 0 at any one time
    weights: Floats  # with lesioned links at 0
    gradient: Floats | None  # None if no link can learn

    @property
    def sent(self) -> Floats:
        return self.sent_rows[..., : self.senders]

    @cached_property
    def carries(self) -> Floats:
        """1 for each link that is there and not lesioned."""
        network, projection = self.network, self.projection
        return constant(network.present(projection) & ~network.silenced(projection))


@dataclass(frozen=True)
class Span:
    """The ticks that a gradient step sums over: the present one, or all that have run."""

    rows: int
    whole: bool

    def of(self, values: Floats) -> Floats:
        """Values by tick, with the ticks stacked as further rows if the sum is over them all."""
        return values.reshape(-1, values.shape[-1], copy=False) if self.whole else values


class LinkRule(ABC):
    """The steps for one group's incoming links. `delta` is the derivative of its net input."""

    def __init__(self, wires: Sequence[Wire], space: Workspace, prepare: Steps) -> None:
        self.wires, self.space, self.prepare = wires, space, prepare
        self.opening = Steps(1)  # for the start of each example, once the groups are reset

    @abstractmethod
    def forward(self, steps: Steps, result: Floats) -> None:
        """Plan the net input."""

    @abstractmethod
    def backward(self, steps: Steps, wire: Wire, delta: Floats, so_far: Floats, dy: Floats) -> None:
        """Plan dy = so_far + what goes back along `wire` to its senders' outputs."""

    @abstractmethod
    def gradient(self, steps: Steps, wire: Wire, delta: Floats, span: Span, so_far: Floats) -> None:
        """Plan wire.gradient = so_far + the derivatives of its weights. so_far is 0, or itself."""


def repays_transposing(receivers: int, uses: int) -> bool:
    """A dot product ends in a slow sum over lanes, but a transposed copy is made every batch."""
    return receivers <= max(2 * uses, 24)


class DotProduct(LinkRule):
    def __init__(self, wires: Sequence[Wire], space: Workspace, prepare: Steps) -> None:
        super().__init__(wires, space, prepare)
        self._transposed: dict[Wire, Floats] = {}

    def forward(self, steps: Steps, result: Floats) -> None:
        wires, start = list(self.wires), self.space.zeros(result.shape[-1])
        bias = next((wire for wire in wires if wire.constant), None)
        if bias and len(wires) > 1:  # Starting the sum from the biases saves a step.
            wires.remove(bias)
            start = np.broadcast_to(bias.weights, start.shape)
        for wire in sorted(wires, key=lambda wire: not wire.steady):
            when, sent, summed = steps, wire.sent_rows, result
            if wire.steady:
                when, sent, summed = self.opening, sent[0], self._scratch("steady input")
            if wire.sparse:
                when.add(sum_active_links, sent, wire.weights, start, summed)
            else:
                multiply(when, sent[..., : wire.senders], wire.weights, start, summed)
            start = summed
        if start is not result:
            steps.add(copy, start, result)

    def _scratch(self, name: str) -> Floats:
        return self.space.scratch(
            f"{self.wires[0].projection.receiver}/{name}", self.wires[0].receivers
        )

    def backward(self, steps: Steps, wire: Wire, delta: Floats, so_far: Floats, dy: Floats) -> None:
        if not repays_transposing(wire.receivers, uses=self.space.rows * self.space.ticks):
            multiply_by_transpose(steps, delta, wire.weights, so_far, dy)
            return
        if wire not in self._transposed:
            name = f"{wire.projection.key} transposed"
            self._transposed[wire] = self.space.buffer(name, padded(wire.receivers), wire.senders)
            self.prepare.add(transpose, wire.weights, self._transposed[wire])
        weights = self._transposed[wire][: wire.receivers]
        multiply(steps, delta[..., : wire.receivers], weights, so_far, dy)

    def gradient(self, steps: Steps, wire: Wire, delta: Floats, span: Span, so_far: Floats) -> None:
        assert wire.gradient is not None
        if wire.steady:  # Its senders' outputs can be taken out of the sum over the ticks.
            summed = self._scratch("summed delta")
            if wire is next(
                other for other in self.wires if other.steady and other.gradient is not None
            ):
                steps.add(sum_ticks, span.of(delta), summed)
            sent, delta, per_tick = wire.sent_rows[0], summed, None
        else:
            per_tick = span.rows if span.whole and len(delta) > 1 else None
            sent, delta = span.of(wire.sent_rows), span.of(delta)
        if wire.sparse:
            if so_far is not wire.gradient:
                steps.add(clear, wire.gradient)
            steps.add(blame_active_links, sent, delta, wire.gradient, per_tick or span.rows)
        else:
            turned = sent[..., : wire.senders].swapaxes(-1, -2)
            multiply(steps, turned, delta, so_far, wire.gradient, per_tick)
