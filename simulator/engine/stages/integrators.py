"""Stages that make a value change gradually over time."""

from simulator.engine.op import op
from simulator.engine.operands import Rows
from simulator.engine.stages.stage import Pipeline, Stage


@op
def integrate(x: Rows, y: Rows, state: Rows, step: Rows) -> None:
    for i in range(len(y)):
        y[i] = state[i] = state[i] + step[i] * (x[i] - state[i])


@op
def integrate_back(dy: Rows, dx: Rows, carry: Rows, step: Rows) -> None:
    for i in range(len(dy)):
        now_and_later = dy[i] + carry[i]
        dx[i] = taken = step[i] * now_and_later
        carry[i] = now_and_later - taken


INTEGRATE_INPUT = Stage(
    "integrate_input",
    "IN_INTEGR",
    Pipeline.INPUT,
    "The input moves one integration step towards its new value on each tick.",
    integrate,
    integrate_back,
    integrates=True,
    state="init_input",
    badge="integrates input",
)

INTEGRATE_OUTPUT = Stage(
    "integrate_output",
    "OUT_INTEGR",
    Pipeline.OUTPUT,
    "The output moves one integration step towards its new value on each tick.",
    integrate,
    integrate_back,
    integrates=True,
    state="init_output",
    badge="integrates output",
)
