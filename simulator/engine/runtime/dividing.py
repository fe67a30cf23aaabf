"""Cutting large steps into tasks. Each task gets whole results, so no sum changes its order."""

import math
from typing import Any

from simulator.compiling.op import Op, Steps, in_any_order
from simulator.compiling.operands import ViewOperand
from simulator.engine.runtime.crew import Crew

WORTH_DIVIDING = 20e-6  # seconds


def divide_large_steps(steps: Steps, crew: Crew, worth: float = WORTH_DIVIDING) -> None:
    """Have the crew share every step whose op allows it and that is large enough."""
    for op, arguments in steps.take():
        for argument in arguments.values():
            if isinstance(argument, Steps):
                divide_large_steps(argument, crew, worth)
        is_divided = op is in_any_order
        tasks = (
            arguments["tasks"]
            if is_divided
            else _tasks(op, arguments, steps.ticks, crew.threads, worth)
        )
        if tasks:
            crew.plan_offer(steps, tasks[1:])
            steps.extend(tasks[0])  # Always the same part, which so stays in this core's cache.
            crew.plan_finish(steps)
        else:
            steps.add(op, **arguments)


def _tasks(
    op: Op, arguments: dict[str, Any], ticks: int, threads: int, worth: float
) -> list[Steps]:
    if op.division is None:
        return []
    axis, quantum, seconds_per_element = op.division
    views = {
        name: kind.axes.names for name, kind in op.operands.items() if isinstance(kind, ViewOperand)
    }
    sizes = {
        axis_name: length
        for name, axes in views.items()
        for axis_name, length in zip(axes, arguments[name].shape[-len(axes) :], strict=True)
        if length
    }
    seconds, quanta = (
        math.prod(n for name, n in sizes.items() if not name.startswith("padded"))
        * seconds_per_element,
        sizes[axis] // quantum,
    )
    parts = min(threads, quanta, int(2 * seconds / worth))
    tasks = [Steps(ticks) for _ in range(parts if parts > 1 else 0)]
    for part, task in enumerate(tasks):
        cut = slice(*(quanta * end // parts * quantum for end in (part, part + 1)))
        pieces = {
            name: arguments[name][..., *(cut if a == axis else slice(None) for a in axes)]
            for name, axes in views.items()
        }
        task.add(op, **arguments | pieces)
    return tasks
