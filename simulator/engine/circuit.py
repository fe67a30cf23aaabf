"""A whole network in a plan: its layers, the wires between them, and the passes over both."""

from collections.abc import Iterator

import numpy as np

from simulator.engine.buffers import constant
from simulator.engine.layer import Context, Layer
from simulator.engine.learning import keep_links
from simulator.engine.links import Wire
from simulator.engine.loop import sweep_back
from simulator.engine.op import Steps
from simulator.engine.operands import Array
from simulator.engine.weights import Weights
from simulator.model.network import Kind, Projection


class Circuit:
    def __init__(self, context: Context, weights: Weights, begin: Steps) -> None:
        """Steps that prepare the weights for a batch are added to `begin`."""
        self.context, self.space, self.network = context, context.space, context.network
        self.layers = {group.name: Layer(group, context) for group in self.network.groups}
        for layer in self.layers.values():
            if layer.link_stage and layer.link_stage.links:
                wires = [
                    self._wire(projection, weights, begin)
                    for projection in self.network.incoming(layer.group)
                    if projection.lesioned is None or not projection.lesioned.all()
                ]
                layer.rule = layer.link_stage.links(wires, self.space, begin) if wires else None

    def _wire(self, projection: Projection, weights: Weights, begin: Steps) -> Wire:
        network, key = self.network, projection.key
        sender, order = self.layers[projection.sender], list(self.layers)
        runs_later = order.index(projection.sender) >= order.index(projection.receiver)
        lagged = network.kind is Kind.CONTINUOUS or runs_later
        acting = weights.block(weights.weight, key)
        if projection.lesioned is not None:
            stored, acting = acting, self.space.buffer((key, "acting"), *acting.shape)
            begin.add(keep_links, stored, constant(~projection.lesioned), acting)
        learns = self.context.learning and network.learning(projection).any()
        return Wire(
            projection,
            *network.shape(projection),
            sent=sender.output.before if lagged else sender.output.now,
            lagged=lagged,
            constant=sender.is_constant and sender.group.size == 1,
            weights=acting,
            gradient=weights.block(weights.gradient, key) if learns else None,
        )

    def _wires_from(self, sender: Layer) -> Iterator[tuple[Wire, Layer]]:
        for receiver in self.layers.values():
            for wire in receiver.rule.wires if receiver.rule else ():
                if wire.projection.sender == sender.group.name:
                    yield wire, receiver

    def plan_reset(self, steps: Steps) -> None:
        for layer in self.layers.values():
            read = any(wire.lagged for wire, _ in self._wires_from(layer))
            layer.plan_reset(steps, read or self.context.recording)

    def plan_forward(self, steps: Steps, errors: dict[str, Array]) -> None:
        for layer in self.layers.values():
            layer.plan_forward(steps)
        for name, layer in self.layers.items():
            layer.plan_costs(steps, errors.get(name, np.zeros(0)))

    def plan_backward(self, steps: Steps, accumulate: bool) -> None:
        """Plan the gradient of a whole example, as a sum or added to that of earlier chunks."""
        last = self._backward_tick(from_later=False)
        if self.space.ticks == 1:
            steps.extend(last)
        else:
            through_time = self.network.kind is Kind.CONTINUOUS
            steps.add(sweep_back, last, self._backward_tick(True) if through_time else last)
        for layer in self._learners():
            assert layer.rule is not None
            for wire in layer.rule.wires:
                if wire.gradient is not None:
                    zeros = np.broadcast_to(layer.zeros[0], wire.gradient.shape)
                    so_far = wire.gradient if accumulate else zeros
                    layer.rule.gradient(steps, wire, layer.history("delta"), so_far)

    def _learners(self) -> list[Layer]:
        """The layers whose links make a difference."""
        return [layer for layer in self.layers.values() if layer.rule and layer.uses_input]

    def _backward_tick(self, from_later: bool) -> Steps:
        """One tick of the backward pass; `from_later` takes in what later ticks send back."""
        steps, learners = Steps(self.space.ticks), self._learners()
        for layer in reversed(learners):
            if not from_later:
                layer.plan_forgetting(steps)
            dy, summed = layer.cost_slope, layer.scratch("output slope")
            for wire, receiver in self._wires_from(layer):
                if receiver.rule and receiver in learners and (from_later or not wire.lagged):
                    delta = self.space.timeline((receiver.group.name, "delta"), wire.receivers)
                    sent_back = delta.after if wire.lagged else delta.now
                    receiver.rule.backward(steps, wire, sent_back, dy, summed)
                    dy = summed
            layer.plan_backward(steps, dy, layer.history("delta"))
        return steps
