"""One group in a plan: its buffers, and its stages chained together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simulator.engine import silence
from simulator.engine.buffers import Workspace, clear, constant, copy
from simulator.engine.links import LinkRule
from simulator.engine.op import Op, Steps
from simulator.engine.operands import Array
from simulator.engine.stages import STAGES
from simulator.engine.stages.clamps import BIAS_CLAMP, HARD_CLAMP, hard_clamp
from simulator.engine.stages.stage import Stage
from simulator.model.arrays import Floats
from simulator.model.network import Group, Kind, Network


@dataclass(frozen=True)
class Context:
    """What all the layers of a plan share."""

    network: Network
    space: Workspace
    clocks: Array
    learning: bool
    recording: bool


@dataclass(frozen=True, eq=False)
class Joint:
    """A stage in its place in the chain."""

    stage: Stage
    position: int
    x: Floats
    y: Floats


def _effective(names: Sequence[str]) -> list[Stage]:
    """A pipeline from its last basic stage on, as that overwrites what came before."""
    stages = [STAGES[name] for name in names]
    return stages[max((i for i, stage in enumerate(stages) if stage.basic), default=0) :]


class Layer:
    def __init__(self, group: Group, context: Context) -> None:
        self.group, self.context, self.space = group, context, context.space
        self.output = self.space.timeline((group.name, "output"), group.size)
        self.zeros = self.space.zeros(group.size)
        self.rule: LinkRule | None = None  # set by the planner if any link reaches the group
        inputs, outputs = _effective(group.input_stages), _effective(group.output_stages)
        self.is_constant = outputs == [BIAS_CLAMP] and not inputs and group.lesioned is None
        self.uses_input = bool(outputs) and outputs[0].basic
        self.link_stage = inputs[0] if inputs and inputs[0].links else None
        self.pauses = HARD_CLAMP in outputs and any(stage.integrates for stage in inputs)
        self.inputs, self.outputs = self._chain(inputs, outputs)

    # Buffers

    def scratch(self, name: object) -> Floats:
        return self.space.scratch((self.group.name, name), self.group.size)

    def history(self, name: object) -> Floats:
        return self.space.timeline((self.group.name, name), self.group.size).now

    @cached_property
    def external(self) -> Floats:
        return self._absent("external")

    @cached_property
    def target(self) -> Floats:
        return self._absent("target")

    @cached_property
    def healthy(self) -> Floats:
        return constant(self.group.healthy)

    @cached_property
    def step(self) -> Floats:
        dt = self.setting("dt")
        dt = 1 / self.setting("ticks_per_interval") if dt is None else dt
        return self.space.repeated(np.full(self.group.size, dt * self.setting("dt_scale")))

    @property
    def net_input(self) -> Floats:
        return self.inputs[-1].y if self.inputs else self.zeros

    @property
    def tolerance(self) -> float:
        return float(
            self.setting("train_group_crit" if self.context.learning else "test_group_crit")
        )

    def setting(self, name: str) -> Any:
        return self.context.network.setting(name, self.group)

    def _absent(self, name: str) -> Floats:
        values = self.scratch(name)
        values[:] = np.nan
        return values

    def _chain(self, inputs: list[Stage], outputs: list[Stage]) -> tuple[list[Joint], list[Joint]]:
        if self.group.lesioned is not None:
            outputs = [*outputs, silence.LESION]
        stages, joints, value = inputs + outputs, [], self.zeros
        for position, stage in enumerate(stages):
            if position == len(inputs) and not self.uses_input:
                value = self.zeros
            following = stages[position + 1] if position + 1 < len(stages) else None
            kept = self._read_going_back(stage, "y") or self._read_going_back(following, "x")
            if outputs and following is None:
                result = self.output.now
            elif kept or (self.context.recording and position == len(inputs) - 1):
                result = self.history(position)
            else:
                result = self.scratch(position)
            joints.append(Joint(stage, position, value, result))
            value = result
        return joints[: len(inputs)], joints[len(inputs) :]

    def _read_going_back(self, stage: Stage | None, name: str) -> bool:
        return bool(
            self.context.learning and stage and stage.backward and name in stage.backward.needs
        )

    def add(self, steps: Steps, op: Op, joint: Joint | None = None, **given: Any) -> None:
        """Add a step, finding each argument that is not given by its name."""
        found = {
            name: given[name] if name in given else self._argument(name, joint) for name in op.needs
        }
        steps.add(op, **found)

    def _argument(self, name: str, joint: Joint | None) -> Any:
        if joint and name in ("x", "y"):
            return getattr(joint, name)
        if joint and name in ("state", "carry"):
            return self.scratch((name, joint.position))
        if name == "step" and self.pauses and joint in self.inputs:
            return self.history("step")
        if name in ("external", "target", "healthy", "step", "tolerance"):
            return getattr(self, name)
        if name == "clocks":
            return self.context.clocks
        value = self.setting(name)
        return np.nan if value is None else value

    # Steps

    def plan_reset(self, steps: Steps, previous_is_read: bool) -> None:
        """Give the group the outputs and states with which an example begins."""
        if self.is_constant:
            self.output.before[:] = self.output.now[:] = 1
            return
        for joint in self.inputs + self.outputs:
            if joint.stage.state:
                start = self.space.repeated(
                    np.full(self.group.size, self.setting(joint.stage.state))
                )
                self.add(steps, copy, x=start, y=self._argument("state", joint))
        if not previous_is_read:
            return
        start = self.space.repeated(self.setting("init_output") * self.group.healthy)
        clamped = HARD_CLAMP.name in self.group.output_stages or not self.inputs
        shows_input = clamped and self.context.network.kind is Kind.CONTINUOUS
        self.add(steps, hard_clamp if shows_input else copy, x=start, y=self.output.before)
        if shows_input and self.group.lesioned is not None:
            self.add(steps, silence.keep_healthy, x=self.output.before, y=self.output.before)

    def plan_forward(self, steps: Steps) -> None:
        if self.is_constant:
            return
        if self.pauses:
            self.add(steps, silence.pause_when_clamped, paused_step=self.history("step"))
        for joint in self.inputs + self.outputs:
            if joint.stage.forward:
                self.add(steps, joint.stage.forward, joint)
            elif self.rule:
                self.rule.forward(steps, joint.y)
            if self._read_going_back(joint.stage, "external"):
                steps.add(copy, self.external, self.history("external"))
        unbounded = None in (self.setting("min_output"), self.setting("max_output"))
        if unbounded and self.rule and self.space.rows > 1 and self.space.ticks > 1:
            self.add(steps, silence.quiet_finished, y=self.output.now)

    def plan_costs(self, steps: Steps, errors: Array) -> None:
        """Measure the error, leaving its derivative in `cost_slope`, and test the criterion."""
        scale = self.setting("error_scale") / self.setting("ticks_per_interval")
        given = {"y": self.output.now, "errors": errors, "scale": scale, "dy": self.cost_slope}
        so_far = self.zeros
        for name in filter(None, (*self.group.cost_stages, self.group.criterion)):
            op = STAGES[name].forward
            assert op is not None
            self.add(steps, op, so_far=so_far, **given)
            so_far = self.cost_slope

    @property
    def cost_slope(self) -> Floats:
        if not self.group.cost_stages:
            return self.zeros
        return self.history("cost slope") if self.context.learning else self.scratch("cost slope")

    def plan_forgetting(self, steps: Steps) -> None:
        """Start a backward pass with nothing carried over from later ticks."""
        for joint in self.inputs + self.outputs:
            if self._read_going_back(joint.stage, "carry"):
                steps.add(clear, self._argument("carry", joint))

    def plan_backward(self, steps: Steps, dy: Floats, delta: Floats) -> None:
        """Take the derivative of the outputs back through the stages, to that of the links' sum."""
        for joint in reversed(self.inputs + self.outputs):
            if op := joint.stage.backward:
                past = {"external": self.history("external")} if "external" in op.needs else {}
                self.add(steps, op, joint, dy=dy, dx=delta, **past)
                dy = delta
        if dy is not delta:
            steps.add(copy, dy, delta)
