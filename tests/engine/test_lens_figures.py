"""The errors that Lens reaches on xor.in and on-off.in, with those rebuilt from Python."""

import numpy as np
from pytest import approx

from simulator import Simulation


def load_fixed_weights(sim, spread):
    """The scripts' starting weights: their generator's numbers, in a weight file's order."""
    state = 1
    for group in sim.network.groups:
        blocks = {str(p.key): np.zeros(sim.network.shape(p)) for p in sim.network.incoming(group)}
        for receiver in range(group.size):
            for block in blocks.values():
                for sender in range(len(block)):
                    state = state * 48271 % 2147483647
                    block[sender, receiver] = spread * (state % 2001 - 1000) / 1000
        for name, block in blocks.items():
            sim.set_weights(name, block)


def test_xor():
    sim = Simulation(min_crit_batches=0)
    sim.add_group("input", 2, "input")
    sim.add_group("hidden", 2)
    sim.add_group("output", 1, "output")
    sim.connect("input", "hidden", "output")
    sim.add_examples("train", inputs=[[0, 0], [0, 1], [1, 0], [1, 1]], targets=[0, 1, 1, 0])
    load_fixed_weights(sim, 0.5)
    assert sim.train(200).error == approx(1.705661, rel=1e-4)


def test_on_off():
    sim = Simulation("continuous", ticks_per_interval=10, time_intervals=4, clamp_strength=0.9)
    sim.set(train_group_crit=0.05, group_crit_required=True, min_crit_batches=0)
    sim.add_group("cue", 6, "input", "dot_product", "soft_clamp", "biased", "integrate_input")
    sim.add_group("middle", 10, "integrate_input")
    sim.add_group("lamp", 6, "output", "integrate_input")
    sim.connect("middle", "cue")
    sim.connect(["cue", "middle", "lamp"], "middle")
    sim.connect(["middle", "lamp"], "lamp")
    patterns = np.stack([np.eye(6), np.zeros((6, 6))], axis=1)
    sim.add_examples("train", inputs=patterns, targets=patterns, min_time=0.5, max_time=2)
    load_fixed_weights(sim, 1.0)
    assert sim.train(10).error == approx(34.9438, rel=1e-4)
    sim.reset()
    load_fixed_weights(sim, 1.0)
    assert sim.train(500).error == approx(16.22639, rel=1e-4)
