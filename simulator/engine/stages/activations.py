"""Stages that turn a unit's net input into its output."""

from simulator.engine.buffers import copy
from simulator.engine.maths import sigmoid
from simulator.engine.op import op
from simulator.engine.operands import Rows
from simulator.engine.stages.stage import Pipeline, Stage

LINEAR = Stage(
    "linear", "LINEAR", Pipeline.OUTPUT, "The input itself.", copy, basic=True, badge="linear"
)


@op
def logistic(x: Rows, y: Rows, gain: float) -> None:
    for i in range(len(y)):
        y[i] = sigmoid(gain * x[i])


@op
def logistic_back(y: Rows, dy: Rows, dx: Rows, gain: float) -> None:
    for i in range(len(y)):
        dx[i] = dy[i] * (gain * y[i] * (1.0 - y[i]))


LOGISTIC = Stage(
    "logistic",
    "LOGISTIC",
    Pipeline.OUTPUT,
    "1 / (1 + exp(−gain × input)).",
    logistic,
    logistic_back,
    basic=True,
    bounds=(0, 1),
)
