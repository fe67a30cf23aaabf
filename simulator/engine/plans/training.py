"""The plan that trains a network."""

import math
from typing import Any

import numpy as np

from simulator.compiling.op import Steps
from simulator.compiling.operands import Array, as_records
from simulator.engine.events.binding import Binding
from simulator.engine.plans.presentation import PresentationPlan
from simulator.engine.plans.reuse import RUNTIME_PARAMETERS, differing_settings
from simulator.engine.plans.scoring import ScoringPlan
from simulator.engine.plans.shards import plan_gradient, plan_shards
from simulator.engine.plans.validation import NO_BEST, plan_validation
from simulator.engine.results import Report, Stop
from simulator.engine.runtime.loop import ALL_PASSED, LOW_ERROR, OUTCOMES
from simulator.engine.runtime.records import REPORTED, SCORED, LogEntry
from simulator.engine.updates.gradient_correlation import plan_keeping_gradients
from simulator.engine.updates.planning import UpdatePlanner
from simulator.engine.updates.reports import Reporting, plan_reported_descent
from simulator.engine.updates.schedule import plan_schedule
from simulator.model.history import SCORE
from simulator.model.snapshot import Progress

BATCH_TOTALS = ("error", "passed", "scored", "correct")


class TrainingPlan(PresentationPlan):
    """Runs batches, updates the weights, scores other sets, and logs each update."""

    learning = True
    log_length = 65_536
    slice_size = 1  # how many updates `train` last asked for at a time

    def __init__(self, *arguments: Any) -> None:
        """Take a `PresentationPlan`'s arguments, and then the plan that scores each split."""
        self.scorers: dict[str, ScoringPlan] = arguments[-1]
        self.reporting = Reporting.new()
        super().__init__(*arguments[:-1])
        self._entries = as_records(self.log)
        self._curves = self.log["error_per_example"], self.log["share_correct"]

    @property
    def batch_size(self) -> int:
        """The number of examples in a batch; the whole set if the parameter is 0."""
        return int(self.network.setting("batch_size")) or len(self.binding.examples)

    def add_own_steps(self) -> None:
        """Add the backward pass, the batch's other shards, and the weight update."""
        size, count = self.options.batch_size, self.shard_count
        plan_gradient(self, examples=-(-size // count))
        self._shards = plan_shards(self, count, size)
        self._plan_update()

    def follow_edit(self) -> None:
        """Adapt to new update parameters, planning the update again only if they need it."""
        changed = differing_settings(self.network, self.weights.network)
        super().follow_edit()
        if changed <= RUNTIME_PARAMETERS:
            self._set_runtime_parameters()
            return
        updating = "measure", "update", "validate"
        self.steps |= {phase: Steps(1) for phase in updating}
        self._are_kernels_loaded = False
        self._plan_update()
        self.split_steps(*updating)

    def follow_examples(self, binding: Binding) -> None:
        """Point this plan and its shards at other examples."""
        super().follow_examples(binding)
        for shard in self._shards:
            shard.follow_examples(binding)

    def load_kernels(self) -> None:
        """Load the kernels of this plan and of its shards."""
        super().load_kernels()
        for share in self._shards:
            share.load_kernels()

    def _plan_update(self) -> None:
        steps, network, weights, status = self.steps, self.network, self.weights, self.status
        self._update = update = UpdatePlanner(weights, self.space, status, self.shard_count)
        sizes = len(self.binding.examples), self.batch_size
        update.plan_gradient_norm(steps["measure"])
        if network.setting("vector_measures"):
            plan_keeping_gradients(steps["update"], weights)
        plan_schedule(steps["update"], network, status, *sizes)
        if interval := self.options.report_interval:
            plan_reported_descent(
                steps["update"], update, interval, self.reporting, self.costs.array, self.log
            )
        else:
            update.plan_descent(steps["update"])
        plan_validation(steps["validate"], self.scorers, weights, *sizes, status, self.log)
        self._set_runtime_parameters()

    def _set_runtime_parameters(self) -> None:
        self.loop_settings.error_goal = self.network.setting("criterion")
        self.loop_settings.good_batches_needed = self.network.setting("min_crit_batches")
        self._update.set_rates()

    def resume(self, progress: Progress, batch_size: int) -> None:
        """Get ready to continue training from where `progress` says that it is."""
        super().resume(progress, batch_size)
        status = self.status
        status.updates, status.good_batches = progress.updates, progress.good_batches
        status.corrections, status.adam_steps = progress.corrections, progress.adam_steps
        status.best_update = NO_BEST if progress.best_update is None else progress.best_update
        status.best_error = math.inf if progress.best_error is None else progress.best_error
        status.waited = progress.waited
        self._first_update = progress.updates + 1
        for scorer in self.scorers.values():
            scorer.prepare(progress.seed)

    def copy_batch_totals(self, other: "TrainingPlan") -> None:
        """Copy the totals of a batch that another plan ran, so that this one can do its update."""
        for total in BATCH_TOTALS:
            setattr(self.status, total, getattr(other.status, total))
        costs = other.costs.array.sum(axis=1)
        self.costs.array[:] = 0
        self.costs.array[:, 0] = costs

    def run_batches(self, batches: int, run_examples: bool = True, learn: bool = True) -> None:
        """Run a number of batches, each followed by a weight update.

        Without `learn` the updates are left out, and without `run_examples` only they are made.
        """
        self.loop_settings.runs_examples, self.loop_settings.updates_weights = run_examples, learn
        self.status.batches_wanted = batches
        try:
            self.run()
        finally:  # Ctrl-C may arrive just as the loop returns.
            self.weights.count_write()

    def progress_changes(self, progress: Progress) -> dict[str, Any]:
        """Return the fields of `Progress` that the latest run has changed."""
        changes, status = super().progress_changes(progress), self.status
        if status.batches:
            has_met_goal = status.outcome in (LOW_ERROR, ALL_PASSED)
            changes["good_batches"] = 0 if has_met_goal else status.good_batches
            changes["updates"], changes["waited"] = status.updates, status.waited
            changes["corrections"], changes["adam_steps"] = status.corrections, status.adam_steps
            if status.best_update != NO_BEST:
                changes.update(best_update=status.best_update, best_error=status.best_error)
        return changes

    def curves(self) -> tuple[Array, Array]:
        """Return the error per example and the share correct of each batch of the latest run."""
        (errors, shares), batches = self._curves, self.status.batches
        return errors[:batches], shares[:batches]

    @property
    def last_batch(self) -> LogEntry:
        """The log's entry for the last batch of the latest run, until the plan runs again."""
        entry: LogEntry = self._entries[self.status.batches - 1]
        return entry

    @property
    def outcome(self) -> Stop | None:
        """Why the latest run stopped early, or None if it made all of its updates."""
        return OUTCOMES[self.status.outcome]

    def reports(self) -> list[Report]:
        """Return the progress reports that fell due in the latest run."""
        interval, last = self.options.report_interval, self.status.batches - 1
        if not interval or last < 0:
            return []
        first_due = (self.reporting.first - self._first_update) % interval
        return [
            Report(self._first_update + i, it.error, it.cost, it.weight_cost, it.gradient_linearity)
            for i in (*range(first_due, last, interval), last)
            if (it := self._entries[i]).extras & REPORTED
        ]

    def scores(self, split: str) -> Array:
        """Return the latest run's scores on the `validation` or `test` split.

        Each has the number of its update, counted from 1 within that run.
        """
        due = np.flatnonzero(self.log["extras"][: self.status.batches] & SCORED)
        scores = np.zeros(len(due), SCORE)
        scores["update"] = due + 1
        scores["error_per_example"] = self.log[f"{split}_error"][due]
        scores["share_correct"] = self.log[f"{split}_correct"][due]
        return scores
