import numpy as np
import pytest

import simulator


@pytest.fixture
def xor():
    simulation = simulator.load("xor")
    simulation.train()
    return simulation


@pytest.fixture
def on():
    simulation = simulator.load("on-off")
    simulation.train(2000)
    return simulation


@pytest.fixture
def echo():
    """Makes a linear network whose outputs are its inputs, so that a test can dictate them."""

    def make(outputs, targets=None, name="output", **more):
        size = np.shape(outputs)[-1]
        simulation = simulator.Simulation()
        simulation.add_group("input", size, "input")
        simulation.add_group(name, size, "output", "linear", **more)
        simulation.connect("input", name, rand_range=0)
        if any(p.sender == "bias" for p in simulation.network.projections):
            simulation.disconnect(f"bias->{name}")
        simulation.set_weights(f"input->{name}", np.eye(size))
        simulation.add_examples("train", inputs=outputs, targets=targets)
        return simulation

    return make
