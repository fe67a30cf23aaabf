"""Training in slices, so that a run can be watched and stopped. Slicing never changes a result."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from simulator.engine.engine import Engine
from simulator.engine.results import Run, Stop
from simulator.engine.training import TrainingPlan
from simulator.model.errors import SimulatorError
from simulator.model.parameters import PARAMETERS
from simulator.simulation.recorder import Recorder

if TYPE_CHECKING:
    from simulator.simulation.simulation import Simulation

SLICE_SECONDS = 0.025
FASTEST_GROWTH = 50  # of one slice over the last, whose timing may have been a fluke


def train(
    sim: "Simulation",
    engine: Engine,
    recorder: Recorder,
    updates: int | None,
    on: str | None,
    watch: Callable[[Run], object] | None,
) -> Run:
    engine.forget_stop()
    wanted = int(
        sim.get("num_updates") if updates is None else PARAMETERS["num_updates"].checked(updates)
    )
    examples = sim.examples(on)
    if not any(group.cost_stages for group in sim.network.groups):
        raise SimulatorError("There is no error to reduce: give a group the type 'output'.")
    plan = engine.training_plan(examples)
    sim.train_on(examples.name)
    run = Run(examples.name, 0, math.nan, None, sim.progress.updates, wanted, plan.batch_size, 0, 0)
    size, last_watched = 1, -math.inf
    while run.stopped_by is None and run.updates < wanted:
        plan = engine.training_plan(sim.examples())
        began = time.perf_counter()
        plan.resume(sim.progress)
        try:
            plan.run(min(size, wanted - run.updates))
        finally:  # Ctrl-C arrives just here, and the weights have already moved.
            sim.progress = plan.advanced(sim.progress)
            recorder.add(*(plan.batches[name] / plan.batch_size for name in ("error", "correct")))
        ended = time.perf_counter()
        pace = min(SLICE_SECONDS / max(ended - began, 1e-9), FASTEST_GROWTH)
        size = max(1, int(len(plan.batches) * pace))
        run = _after_slice(run, plan)
        if watch and run.stopped_by is None and ended - last_watched > SLICE_SECONDS / 2:
            watch(run)
            last_watched = time.perf_counter()
    return replace(run, stopped_by=run.stopped_by or Stop.UPDATES)


def _after_slice(run: Run, plan: TrainingPlan) -> Run:
    made = len(plan.batches)
    if made:
        error, correct = plan.batches[-1].tolist()
        run = replace(run, error=error, correct=int(correct), examples=plan.batch_size)
    return replace(
        run,
        on=plan.examples.name,
        updates=run.updates + made,
        total_updates=run.total_updates + made,
        good_batches=int(plan.status["good_batches"]),
        stopped_by=plan.outcome,
    )
