"""The plan that learns."""

import zlib
from dataclasses import replace

import numpy as np

from simulator.engine.binding import Binding
from simulator.engine.buffers import clear
from simulator.engine.learning import plan_update
from simulator.engine.loop import OUTCOMES
from simulator.engine.operands import Array
from simulator.engine.plan import Plan
from simulator.engine.results import Stop
from simulator.engine.weights import Weights
from simulator.model.snapshot import Progress


class TrainingPlan(Plan):
    learning = True
    log_length = 100_000

    def __init__(self, weights: Weights, binding: Binding, switch: Array) -> None:
        network = weights.network
        self.batch_size: int = network.setting("batch_size") or len(binding.examples)
        super().__init__(weights, binding, self.batch_size, switch)
        self.program["learning"] = True
        self.program["error_goal"] = network.setting("criterion")
        self.program["good_batches_needed"] = network.setting("min_crit_batches")
        self._seed: int | None = None

        in_chunks = self.batch_size > self.space.rows
        if in_chunks:
            self.steps["begin"].add(clear, weights.gradient[None])
        self.circuit.plan_backward(self.steps["finish"], accumulate=in_chunks)
        plan_update(self.steps["review"], self.steps["update"], weights, self.status)

    def resume(self, progress: Progress) -> None:
        """Take up a run where `progress` says that it is."""
        status, name = self.status, self.examples.name
        if progress.seed != self._seed:
            stream = np.random.SeedSequence([progress.seed, zlib.crc32(name.encode())])
            self._seed, status["shuffled_pass"] = progress.seed, -1
            status["seed"] = stream.generate_state(1, np.uint64).view(np.int64)[0]
        status["drawn"] = progress.examples_drawn.get(name, 0)
        status["good_batches"] = progress.good_batches
        status["batches"] = status["outcome"] = 0

    def advanced(self, progress: Progress) -> Progress:
        """`progress`, after the batches that ran last."""
        finished = self.outcome in (Stop.ERROR, Stop.CRITERION)
        return replace(
            progress,
            updates=progress.updates + len(self.batches),
            good_batches=0 if finished else int(self.status["good_batches"]),
            examples_drawn={
                **progress.examples_drawn,
                self.examples.name: int(self.status["drawn"]),
            },
        )

    @property
    def batches(self) -> Array:
        """The log of the batches that ran last."""
        return self.log[: self.status["batches"]]

    @property
    def outcome(self) -> Stop | None:
        return OUTCOMES[int(self.status["outcome"])]
