"""What the XOR lesson claims, over 20 seeds."""

import pytest

import simulator
from tests.lessons.seeds import SEEDS, holds


def solved(hidden):
    sim = simulator.load("xor")
    if hidden:
        sim.resize_group("hidden", hidden)
    else:
        sim.remove_group("hidden")
        sim.connect("input", "output")
    for seed in SEEDS:
        sim.reset(seed)
        sim.train(1000)
        yield sim.test().correct == 4


def test_it_is_never_solved_without_hidden_units():
    assert not any(solved(0))


@pytest.mark.parametrize(("hidden", "seeds"), [(2, 14), (4, 20)])
def test_it_is_solved_with_them(hidden, seeds):
    assert holds(solved(hidden), seeds)
