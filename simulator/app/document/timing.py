"""How long events last in what is built by hand. A continuous network needs several ticks."""

import numpy as np

from simulator.app.document.document import Document
from simulator.model.examples import TIMES, ExampleSet
from simulator.model.network import Kind
from simulator.model.parameters import PARAMETERS
from simulator.model.snapshot import Snapshot
from simulator.simulation.calls import Call

TICKS = "ticks_per_interval"
SETTLING_TICKS = 4
SETTLING_TIMES = {"max_time": 4.0, "grace_time": 3.0}


def for_kind(snapshot: Snapshot, kind: Kind) -> list[Call]:
    """Give time to settle, or take it back. Times that the user chose stay."""
    network, sets = snapshot.network, snapshot.sets.items()
    if kind is Kind.CONTINUOUS:
        calls = [Call("set", **{TICKS: SETTLING_TICKS})] * (network.setting(TICKS) == 1)
        return calls + [Call("set", name, **SETTLING_TIMES) for name, s in sets if _is_untimed(s)]
    if network.kind is not Kind.CONTINUOUS or kind is Kind.BOLTZMANN:
        return []
    timed = {name: _times(examples) for name, examples in sets}
    if network.setting(TICKS) != SETTLING_TICKS or any(t != SETTLING_TIMES for t in timed.values()):
        return []
    unset = dict.fromkeys(SETTLING_TIMES)
    return [Call("set", **{TICKS: 1}), *(Call("set", name, **unset) for name in timed)]


def add_set(document: Document, call: Call, examples: ExampleSet) -> None:
    """`call` adds `examples`. Without times of their own, they get the training set's."""
    snapshot = document.frame.snapshot
    if (training := snapshot.sets.get(snapshot.training_set or "")) is not None:
        times = _times(training)
    else:
        times = SETTLING_TIMES if snapshot.network.kind is Kind.CONTINUOUS else {}
    timing = [Call("set", examples.name, **times)] if times and _is_untimed(examples) else []
    document.perform(call, *timing, label=call.label)


def _times(examples: ExampleSet) -> dict[str, float]:
    """Those of the set that are not the defaults."""
    return {t: examples.setting(t) for t in TIMES if examples.setting(t) != PARAMETERS[t].default}


def _is_untimed(examples: ExampleSet) -> bool:
    return not _times(examples) and all(np.isnan(examples.events[time]).all() for time in TIMES)
