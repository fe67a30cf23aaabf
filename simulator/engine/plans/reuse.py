"""Deciding whether a plan can be reused after an edit of its network."""

from collections.abc import Mapping, Sequence
from dataclasses import fields

import numpy as np

from simulator.engine.extensions import registered
from simulator.engine.runtime.weights import Weights
from simulator.engine.updates.planning import CONSTRAINTS, RATES
from simulator.model.network import Group, Network, Projection
from simulator.model.run_length import RUN_LENGTH

RUNTIME_PARAMETERS = {*RATES, "criterion", "min_crit_batches", "report_interval", *RUN_LENGTH}
"""The parameters that ops read as they run, so that a new value changes no step."""
UPDATE_PARAMETERS = {*RUNTIME_PARAMETERS, *CONSTRAINTS, "algorithm"}
"""The parameters that change no step outside the weight update."""

GROUP_FIELDS = tuple(each.name for each in fields(Group) if each.name != "lesioned")
PROJECTION_FIELDS = tuple(each.name for each in fields(Projection))


def differing_settings(old: Network, new: Network) -> set[str]:
    """Name the network-wide parameters that differ between two networks."""
    if old.settings is new.settings:
        return set()
    return {name for name, _ in old.settings.items() ^ new.settings.items()}


class PlanRevision:
    """Counts the edits of a network that call for new plans.

    Every edit does, except a change of `UPDATE_PARAMETERS` or of which units are lesioned.
    """

    def __init__(self, weights: Weights) -> None:
        self._weights, self._count = weights, 0
        self._network = weights.network  # as it was when last compared
        self._others: object = None

    def current(self) -> int:
        """Return a number that rises once the network needs new plans."""
        weights = self._weights
        others = weights.buffers_revision, registered()  # Steps hold the weights' addresses.
        if weights.network is not self._network or others != self._others:
            if others != self._others or not share_plans(self._network, weights.network):
                self._count += 1
            self._network, self._others = weights.network, others
        return self._count


def share_plans(old: Network, new: Network) -> bool:
    """Return whether two networks differ only in ways that a plan can follow."""
    return (
        old.kind is new.kind
        and (old.rule is new.rule or old.rule == new.rule)
        and differing_settings(old, new) <= UPDATE_PARAMETERS
        and _are_alike(old.groups, new.groups, GROUP_FIELDS)
        and _are_alike(old.projections, new.projections, PROJECTION_FIELDS)
    )


def _are_alike(old: Sequence[object], new: Sequence[object], names: Sequence[str]) -> bool:
    """Whether two lists of groups, or of projections, agree in the named fields."""
    if old is new or len(old) != len(new):
        return old is new
    for before, after in zip(old, new, strict=True):
        for name in () if before is after else names:
            first, second = getattr(before, name), getattr(after, name)
            if first is not second and not _is_same(first, second):
                return False
    return True


def _is_same(first: object, second: object) -> bool:
    """Compare two values of a field. An array never changes, so it equals only itself."""
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return first is second
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        return first.keys() == second.keys() and all(_is_same(first[n], second[n]) for n in first)
    return first == second
