"""A whole network in a plan: its layers, the connections between them, and the forward pass."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

import numpy as np

from simulator.compiling.op import Steps
from simulator.engine.events import annealing
from simulator.engine.events.binding import Binding
from simulator.engine.group_types import asynchronous_stage
from simulator.engine.passes import masks
from simulator.engine.passes.asynchronous import AsynchronousPass
from simulator.engine.passes.layer import Layer, PlanContext, StageSlot
from simulator.engine.runtime.buffers import clear, constant, copy, padded
from simulator.engine.runtime.links import Connection, DotProduct
from simulator.engine.runtime.records import Clock
from simulator.engine.stages.clamps import HARD_CLAMP, hard_clamp
from simulator.engine.stages.noise import add_initial_noise
from simulator.model.arrays import Floats
from simulator.model.network import Field, Group, Key, Kind, Projection, Source

FORWARD_FIELDS = (Field.INPUT, Field.EXTERNAL, Field.TARGET)
LEFT_FROM_LAST_RUN = (Field.INPUT, Field.INPUT_DERIVATIVE, Field.OUTPUT_DERIVATIVE)


class LayerGraph:
    """A network's layers and their connections. The graph plans the forward pass and resets."""

    def __init__(self, context: PlanContext, prepare: Steps, binding: Binding) -> None:
        """Make the layers. Steps that derive something from the weights go in `prepare`."""
        self._binding = binding
        self.without_gradient: set[Key] = set()  # the projections that a backward pass skips
        self.context, self.space, self.network = context, context.space, context.network
        self.layers = {group.name: Layer(group, context) for group in self.network.groups}
        self._position = {name: position for position, name in enumerate(self.layers)}
        taking_turns = [layer for layer in self.layers.values() if asynchronous_stage(layer.group)]
        for layer in taking_turns:  # They run together, in the place of the last.
            self._position[layer.group.name] = self._position[taking_turns[-1].group.name]
        for layer in self.layers.values():
            if layer.inputs and (rule := layer.inputs[0].stage.links):
                connections = [
                    self._connection(projection, prepare)
                    for projection in self.network.incoming(layer.group)
                    if projection.lesioned is None or not projection.lesioned.all()
                ]
                layer.rule = rule(connections, self.space, prepare) if connections else None
            for slot in layer.chain + layer.costs:
                if slot.source:
                    values = self._source(layer, slot, slot.source)
                    layer.sources[slot] = values[..., : padded(layer.group.size)]
        self.asynchronous = AsynchronousPass(taking_turns, prepare) if taking_turns else None

    def can_set_lesions(self, groups: Sequence[Group]) -> bool:
        """Return whether the existing steps can be adapted to the lesions of these groups.

        They can if the same groups have lesions as before and all net inputs are dot products, as
        only each layer's `healthy` mask must then change.
        """
        return all(
            (layer.group.lesioned is None) == (group.lesioned is None)
            and isinstance(layer.rule, DotProduct | None)
            for layer, group in zip(self.layers.values(), groups, strict=True)
        )

    def set_lesions(self, groups: Sequence[Group]) -> None:
        """Replace the lesions that the existing steps apply with those of these groups."""
        for layer, group in zip(self.layers.values(), groups, strict=True):
            if group is not layer.group:
                layer.group, layer.healthy[: group.size] = group, group.healthy
            if layer.is_constant:  # Another plan may have run here with it lesioned.
                _fill_constant(layer)

    def runs_before(self, first: str, second: str) -> bool:
        """Return whether one group is updated before another within a tick."""
        return self._position[first] < self._position[second]

    def connections_from(self, sender: Layer) -> Iterator[tuple[Connection, Layer]]:
        """Yield each connection that leaves a layer, with the layer that it enters."""
        for receiver in self.layers.values():
            for connection in receiver.rule.connections if receiver.rule else ():
                if connection.projection.sender == sender.group.name:
                    yield connection, receiver

    def _connection(self, projection: Projection, prepare: Steps) -> Connection:
        network, weights, key = self.network, self.context.weights, projection.key
        sender = self.layers[key.sender]
        senders, receivers = network.shape(projection)
        lagged = network.kind.is_synchronous or not self.runs_before(key.sender, key.receiver)
        acting = weights.block(key)
        if projection.lesioned is not None:
            stored, acting = acting, self.space.buffer(f"{key} acting", *acting.shape)
            prepare.add(masks.keep_links, stored, constant(~projection.lesioned), acting)
        learns = self.context.learning and not self.context.private
        if learns and not network.has_gradient(projection):
            self.without_gradient.add(key)
        return Connection(
            network,
            projection,
            senders,
            receivers,
            output_rows=sender.output,
            sent_rows=sender.previous if lagged else sender.output,
            lagged=lagged,
            constant=sender.is_constant and senders == 1 and not projection.thin,
            steady=self._is_steady(sender),
            sparse=self._is_only_clamped(sender, self._binding.sparse),
            weights=acting,
            gradient=weights.part(self.context.gradient, key)
            if learns and not (key in self.without_gradient or network.has_local_rule(projection))
            else None,
        )

    def _is_steady(self, layer: Layer) -> bool:
        """Return whether a layer's outputs stay the same throughout an example."""
        if self.network.kind is not Kind.CONTINUOUS or self.context.holds_outputs:
            return False
        if self.network.setting("start_from_blank"):
            return False
        return layer.is_constant or self._is_only_clamped(layer, self._binding.unchanging)

    def _is_only_clamped(self, layer: Layer, among: Collection[str]) -> bool:
        return [slot.stage for slot in layer.chain] == [HARD_CLAMP] and layer.group.name in among

    def _source(self, layer: Layer, slot: StageSlot, source: Source) -> Floats:
        """Return the latest values of a source, at the moment when the stage runs."""
        other = self.layers[source.group]
        if source.field is not Field.OUTPUT:
            return other.latest(source.field)
        is_ready = self.runs_before(source.group, layer.group.name)
        if slot in layer.costs:
            is_ready |= self.network.kind.is_synchronous or other is layer
        elif slot in layer.inputs:
            is_ready &= not self.network.kind.is_synchronous
        return other.output if is_ready else other.previous

    # One tick

    def plan_forward(self, steps: Steps) -> None:
        """Add the steps that compute every layer's inputs and outputs on one tick."""
        for layers in self._updated_together():
            for layer in layers:
                self._plan_input(layer, steps)
            if self.asynchronous and self.asynchronous.layers[0] in layers:
                self.asynchronous.plan_tick(steps)
            for layer in layers:
                self._plan_output(layer, steps)

    def _updated_together(self) -> list[list[Layer]]:
        """List, in their order, the sets of layers that all find their inputs before any output."""

        def turn(layer: Layer) -> int:
            return 0 if self.network.kind.is_synchronous else self._position[layer.group.name]

        layers = sorted((each for each in self.layers.values() if not each.is_constant), key=turn)
        return [list(together) for _, together in groupby(layers, turn)]

    def _plan_input(self, layer: Layer, steps: Steps) -> None:
        if layer.pauses:
            layer.add(steps, masks.pause_when_clamped, paused_step=layer.history("step"))
        if layer.wants("d_net"):
            steps.add(clear, layer.history("d_net"))
        self._plan_stages(layer, layer.inputs, steps)
        if self.context.recording or self._is_copied(layer, Field.INPUT):
            steps.add(copy, layer.net, layer.latest(Field.INPUT))

    def _plan_output(self, layer: Layer, steps: Steps) -> None:
        self._plan_stages(layer, layer.outputs, steps)
        if not layer.outputs:
            steps.add(clear, layer.output)
        unbounded = None in (layer.setting("min_output"), layer.setting("max_output"))
        if self.network.kind is Kind.BOLTZMANN:
            falls_back = layer.group.is_reset and self.context.learning
            layer.add(
                steps,
                annealing.pause,
                y=layer.output,
                share=layer.setting("clamp_strength") if falls_back else 0,
            )
        elif unbounded and layer.rule and self.space.rows > 1 and self.space.ticks > 1:
            layer.add(steps, masks.zero_finished_rows, y=layer.output)
        if self.context.holds_outputs:
            steps.add(copy, layer.output, layer.latest(Field.OUTPUT))

    def _plan_stages(self, layer: Layer, slots: list[StageSlot], steps: Steps) -> None:
        for slot in slots:
            if slot.stage.links and layer.rule:
                layer.rule.forward(steps, layer.result(slot))
            elif slot.stage.links:
                steps.add(clear, layer.result(slot))
            if slot.stage.forward:
                layer.add(steps, slot.stage.forward, slot)
            if layer.backward_reads(slot, "external"):
                steps.add(copy, layer.latest(Field.EXTERNAL), layer.history(Field.EXTERNAL))

    def _is_copied(self, layer: Layer, field: Field) -> bool:
        sources = (source for group in self.network.groups for source in group.sources)
        return any((s.group, s.field) == (layer.group.name, field) for s in sources)

    def plan_tick_opening(self, steps: Steps) -> None:
        """Add the steps that copy the outputs to `previous` as a tick begins, where needed.

        Call this after planning the forward pass and the costs, which decide what must be saved.
        """
        for layer in self.layers.values():
            if self.context.holds_outputs and not layer.is_constant:
                held = layer.latest(Field.OUTPUT)
                if self.network.kind is Kind.BOLTZMANN:
                    layer.add(steps, annealing.start_event, y=held)
                if layer.previous_is_read or self.context.recording or self.context.persistent:
                    steps.add(copy, held, layer.previous)

    def plan_recording(self, steps: Steps) -> None:
        """Add the steps that keep each tick's inputs, external inputs and targets."""
        for layer in self.layers.values():
            for field in FORWARD_FIELDS:
                is_shown = field is Field.TARGET and self.context.private  # even if lesioned
                values = layer.all_targets if is_shown else layer.latest(field)
                steps.add(copy, values, layer.history(field))

    # The start of an example

    def plan_reset(self, steps: Steps, once: Steps | None) -> None:
        """Add the groups' resets: to `steps` if done for each example, and otherwise to `once`."""
        for layer in self.layers.values():
            if layer.is_constant:
                _fill_constant(layer)
                if self.context.persistent:  # A script may write there.
                    ones = layer.space.repeated(np.ones(layer.group.size))
                    steps.add(copy, ones, layer.latest(Field.OUTPUT))
            elif layer.group.is_reset:
                self._plan_rest(layer, steps)
            elif once is not None:
                self._plan_rest(layer, once)
            for field in LEFT_FROM_LAST_RUN:
                if once is not None and self._is_copied(layer, field):
                    once.add(clear, layer.latest(field))
        if self.asynchronous:
            self.asynchronous.plan_start(steps)
        for layer in self.layers.values():
            if layer.rule:
                steps.extend(layer.rule.opening)

    def _plan_rest(self, layer: Layer, steps: Steps) -> None:
        states = layer.resting()
        start = states.pop(Field.OUTPUT)
        for name, values in states.items():
            steps.add(copy, values, layer.scratch(name))
        if self._is_copied(layer, Field.INPUT) and not self.context.holds_outputs:
            steps.add(clear, layer.latest(Field.INPUT))
        if self.context.holds_outputs:
            y = layer.latest(Field.OUTPUT)
        elif layer.previous_is_read or self.context.recording:
            y = layer.previous
        else:
            return
        if layer.group.lesioned is None:
            steps.add(copy, start, y)
        else:
            steps.add(masks.keep_healthy, start, y, layer.healthy)
        if layer.setting("init_output_range"):
            # Before any example has started, the plan's clocks are those of its last run.
            clocks = self.context.clocks if layer.group.is_reset else Clock.array(self.space.rows)
            layer.add(steps, add_initial_noise, y=y, clocks=clocks)
        if self.network.starts_clamped(layer.group):
            layer.add(steps, hard_clamp, x=y, y=y)


def _fill_constant(layer: Layer) -> None:
    layer.timeline(Field.OUTPUT).before[:] = layer.output[:] = layer.latest(Field.OUTPUT)[:] = 1
