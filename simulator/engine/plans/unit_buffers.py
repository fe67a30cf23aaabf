"""The buffers in which the network's own units keep their values, from one plan to the next."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from simulator.compiling.operands import NOTHING
from simulator.engine.passes.costs import ADJUSTED
from simulator.engine.passes.layer import Layer, PlanContext
from simulator.engine.plans.plan import Plan, new_context
from simulator.engine.plans.sizing import row_bytes
from simulator.engine.runtime.buffers import Workspace
from simulator.engine.runtime.weights import Weights
from simulator.model.arrays import Floats
from simulator.model.cache import DictCache
from simulator.model.fast_replace import fast_replace
from simulator.model.network import Field, Group, Kind, Network

DERIVATIVES = (Field.INPUT_DERIVATIVE, Field.OUTPUT_DERIVATIVE)


class UnitBuffers:
    """Buffers for one example at a time, whose values survive edits of the network."""

    def __init__(self, weights: Weights, carried: Mapping[str, Floats]) -> None:
        """Start with every unit at rest, or where `carried` says that it was."""
        self.network = Network()  # the one that the buffers were last fitted to
        self.space = Workspace(1, 1)
        self._weights, self._carried = weights, carried
        self._layers: DictCache[str, Layer] = DictCache()

    @cached_property
    def _context(self) -> PlanContext:
        """What the layers share. Each run of a sweep has new buffers, and most never need it."""
        return new_context(self._weights, self.space, NOTHING, persistent=True)

    def layer(self, group: str) -> Layer:
        """Return a group's layer. It is made on demand, as a script may edit between examples."""
        layers = self._layers[self.network, self.space]
        if group not in layers:
            context = fast_replace(self._context, network=self.network, space=self.space)
            layers[group] = Layer(self.network.group(group), context)
        return layers[group]

    def reserve(self, ticks: int) -> None:
        """Make room for an example of so many ticks."""
        if ticks > self.space.ticks - self.space.lead:
            row_bytes(self.network, ticks + self.space.lead)
            self.space = self.space.resized(ticks, self.space.lead)

    def fit_to(self, network: Network) -> None:
        """Adapt the buffers to an edited network.

        A group that is new, or has a new size or new stages, starts at its resting values.
        """
        old, space = self.network, self.space
        reaches_back = network.kind is Kind.STANDARD and network.carries_state
        lead = network.setting("backprop_ticks") - 1 if reaches_back else 0
        if lead != space.lead:
            row_bytes(network, space.ticks + lead)
            self.space = space.resized(space.ticks - space.lead, lead)
        self.network = network
        for group in () if network.groups is old.groups else network.groups:
            if not old.has_group(group.name) or _makeup(old.group(group.name)) != _makeup(group):
                _put_at_rest(self.layer(group.name))
        if self._carried:
            self._load_carried()

    def carried(self) -> dict[str, Floats]:
        """Copy, by name, the values that the next example depends on."""
        lasting = {name: values.copy() for name, values in self._lasting().items()}
        recent = self.space.timelines() if self.space.lead else {}
        return lasting | {
            f"{name} recent": line[: self.space.lead].copy() for name, line in recent.items()
        }

    def _lasting(self) -> dict[str, Floats]:
        return {
            f"{layer.group.name}/{name}": layer.scratch(name)[0, : layer.group.size]
            for layer in (self.layer(group.name) for group in self.network.groups)
            for name in (*layer.resting(), Field.INPUT, *DERIVATIVES)
        }

    def _load_carried(self) -> None:
        lasting = self._lasting()
        for name, values in self._carried.items():
            if name in lasting and lasting[name].shape == values.shape:
                lasting[name][:] = values
            elif values.ndim == 2 and len(values) == self.space.lead:
                size = values.shape[1]
                timeline = self.space.timeline(name.removesuffix(" recent"), size)
                timeline.now[: len(values), 0, :size] = values
        self._carried = {}

    def copy_last_example(self, plan: Plan) -> None:
        """Copy in the values of a plan's last example, for a plan that did not record them here."""
        row = plan.status.rows_in_use - 1
        ticks = plan.clocks["ticks"].item(row)
        if not ticks:
            return
        self.reserve(ticks)
        span, there = (slice(space.lead, space.lead + ticks) for space in (self.space, plan.space))
        for name, theirs in plan.graph.layers.items():
            ours = self.layer(name) if self.network.has_group(name) else None
            if ours is None or ours.group.size != theirs.group.size:
                continue
            net = theirs.net[there][-1] if theirs.net.ndim == 3 else theirs.net
            ours.latest(Field.INPUT)[0] = net[row]
            if plan.space is not self.space:
                ours.output[span, 0] = theirs.output[there, row]
                ours.previous[span, 0] = theirs.previous[there, row]
                ours.latest(Field.OUTPUT)[0] = ours.output[span][-1, 0]
                for field in (Field.EXTERNAL, Field.TARGET):
                    ours.latest(field)[0] = theirs.latest(field)[row]
                ours.scratch(ADJUSTED)[0] = theirs.scratch(ADJUSTED, np.nan)[row]


def _makeup(group: Group) -> object:
    return group.size, group.input_stages, group.output_stages


def _put_at_rest(layer: Layer) -> None:
    for name, values in layer.resting().items():
        layer.scratch(name)[:] = values
    layer.latest(Field.OUTPUT)[:] *= layer.healthy
    layer.latest(Field.EXTERNAL)[:] = layer.latest(Field.TARGET)[:] = np.nan
