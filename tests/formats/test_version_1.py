"""A project saved in format version 1. Every later release must open it; never write it anew."""

from pathlib import Path

from pytest import approx

import simulator
from simulator import lessons, studies

PROJECT = Path(__file__).with_name("version-1.pdp")


def test_it_opens_whole_and_trains_on():
    sim = simulator.load(PROJECT)
    assert (len(sim.history), len(sim.history.validation), len(sim.earlier_runs)) == (30, 30, 3)
    assert (sim.get("algorithm"), sim.validation_set) == ("adam", "validation")
    assert sim.network.group("hidden").lesioned.tolist() == [False, False, False, True]
    assert None not in lessons.outcomes(sim)
    assert all(studies.recall(sim, name) is not None for name in ("sizes", "code"))
    assert sim.test().error == approx(2.798274, rel=1e-4)
    assert sim.train(5).error == approx(2.803841, rel=1e-4)
