"""Seeded random networks and examples, and the comparison of the engine with the reference."""

from dataclasses import replace

import numpy as np
from pytest import approx

from simulator import Simulation
from simulator.model.tables import examples_from_arrays
from tests.engine.reference import Event, Reference

SIZES = [1, 2, 3, 7, 8, 9, 15, 16, 17, 33]  # on both sides of every vector width
INPUTS = ["", "soft_clamp biased dot_product", "biased dot_product logistic hard_clamp"]
INTEGRATORS = ["", "integrate_input", "integrate_output", "integrate_input integrate_output"]
OUTPUTS = ["logistic cross_entropy", "logistic squared_error", "linear"]


def random_network(rng):
    def pick(options):
        return options[rng.integers(len(options))]

    sim = Simulation(pick(["standard", "continuous"]), seed=int(rng.integers(1000)))
    sim.set(ticks_per_interval=pick([1, 2, 3]), rand_range=0.4, init_input=pick([0, 0.3]))
    sim.set(train_group_crit=pick([0, 0.5, 0.7]), group_crit_required=pick([False, True]))
    clamp = pick(INPUTS)
    kinds = {
        "in": f"input {clamp} {pick(INTEGRATORS[:2]) if clamp else ''}",
        "a": f"{pick(['logistic', 'linear'])} {pick(INTEGRATORS)}",
        "b": f"logistic {pick(INTEGRATORS)}",
        "out": f"output {pick(OUTPUTS)} {pick(INTEGRATORS)}",
    }
    for name, types in kinds.items():
        sim.add_group(name, pick(SIZES), *types.split(), gain=pick([1, 0.7, 1.5]))
        sim.set(name, dt_scale=pick([1, 0.6]), error_scale=pick([1, 2]))
    sim.connect(*kinds)
    extras = [("in", "out"), ("a", "a"), ("b", "a"), ("out", "b"), ("out", "out")]
    for pair in extras + [("a", "in")] * bool(clamp):
        if rng.random() < 0.4:
            sim.connect(*pair)
    for damage in ("a", "out", "in", "a->b", "b->out"):
        if rng.random() < 0.15:
            sim.lesion(damage, proportion=0.3)
    return sim


def add_random_examples(sim, rng, count, length):
    """Give the network a set, with gaps and uneven times, and return it in the reference's form."""
    shape = (count, length)
    inputs, targets = (
        rng.choice([0, 1, 0.25, 0.875, np.nan], (*shape, sim.network.group(name).size), p=chances)
        for name, chances in (
            ("in", [0.3, 0.3, 0.15, 0.2, 0.05]),
            ("out", [0.2, 0.2, 0.1, 0.1, 0.4]),
        )
    )
    times = {
        "max_time": rng.choice([0.5, 1, 2], shape),
        "min_time": rng.choice([0, 0.5, 1.5], shape),
        "grace_time": rng.choice([0, 0, 0.5], shape),
    }
    examples = examples_from_arrays("train", inputs, targets)
    events = examples.events.copy()
    for name, values in times.items():
        events[name] = values.ravel()
    sim.add_examples("train", replace(examples, events=events))
    return [
        [
            Event({"in": inputs[k, e]}, {"out": targets[k, e]}, *(t[k, e] for t in times.values()))
            for e in range(length)
        ]
        for k in range(count)
    ]


def assert_matches_reference(sim, examples, rng):
    """Check one batch's error, score and gradient. Returns how many ticks each example took."""
    reference = Reference(sim)
    runs, correct = zip(*map(reference.run, examples), strict=True)
    sim.set(learning_rate=0, momentum=0)
    batch = sim.train(1)
    assert batch.error == approx(sum(map(reference.objective, runs)), rel=1e-4, abs=1e-5)
    assert batch.correct == sum(correct)
    for projection in sim.network.projections:
        gradient = sim.derivatives(str(projection.key))
        for direction in (np.sign(gradient), rng.normal(size=gradient.shape)):
            direction = direction * sim.network.learning(projection)
            expected = reference.slope(runs, projection.key, direction)
            room = 2e-4 * float(abs(gradient * direction).sum()) + 1e-5
            assert (gradient * direction).sum() == approx(expected, abs=room), projection.key
    return [len(ticks) for ticks in runs]
