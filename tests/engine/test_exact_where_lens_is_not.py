"""Each combination whose gradient Lens gets wrong, on its own, against finite differences."""

import numpy as np
import pytest

from simulator import Simulation
from tests.engine.random_networks import add_random_examples, assert_matches_reference

CASES = {
    "integrators in continuous time": ("continuous", "integrate_input", "", {}),
    "integrators in SRBPTT": ("srbptt", "integrate_output", "", {}),
    "truncation": ("standard", "", "", {"backprop_ticks": 2}),
    "tanh with a gain": ("standard", "tanh", "", {"gain": 2}),
    "unit costs in continuous time": ("continuous", "quadratic_cost", "", {}),
    "cosine cost": ("standard", "cosine_cost", "", {}),
    "change cost": ("srbptt", "change_cost", "", {}),
    "cosine, scaled": ("standard", "", "tanh cosine", {"pseudo_example_freq": True}),
    "cosine, satisfied": ("standard", "", "cosine", {"target_radius": 0.25}),
    "divergence, satisfied": ("standard", "", "softmax", {"target_radius": 0.25}),
    "a state that is not reset": ("standard", "integrate_input -reset_on_example", "", {}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_gradient_is_exact(case):
    """All have several ticks to an interval, partly clamped inputs, and links that lead back."""
    kind, hidden, output, parameters = CASES[case]
    sim = Simulation(kind, ticks_per_interval=4, output_cost_strength=0.3, **parameters)
    sim.add_group("in", 9, "input", "biased", "dot_product", "logistic", "hard_clamp")
    sim.add_group("hidden", 3, *hidden.split())
    sim.add_group("out", 3, "output", *output.split(), error_scale=2)
    sim.connect("in", "hidden", "out")
    sim.connect(["hidden", "out"], "hidden")
    rng = np.random.default_rng(0)
    examples = add_random_examples(sim, rng, count=4, length=2)
    assert any(np.isnan(event.external["in"]).any() for events in examples for event in events)
    assert_matches_reference(sim, examples, rng)
