"""What the on-off lesson promises, each over 20 seeds."""

import numpy as np
import pytest

import simulator

SEEDS = range(1, 21)


def jumps(sim, updates):
    errors = sim.history.error_per_example[:updates]
    return int((errors[1:] > 1.5 * errors[:-1]).sum())


def corners_cut(sim):
    cut = 0
    for unit, trace in enumerate(sim.traces()):
        outputs = trace.output["output"][4 : trace.events[0].last_tick + 1, unit]
        cut += outputs.max() < 0.9 and outputs[-1] <= outputs.max() - 0.05
    return cut


def press_train_until_it_stops(sim):
    while (run := sim.train(on="on")).stopped_by == "updates" and run.total_updates < 3000:
        pass
    return run


@pytest.fixture
def trained_on():
    sims = [simulator.load("on-off", seed=seed) for seed in SEEDS]
    return [(sim, press_train_until_it_stops(sim)) for sim in sims]


def test_the_network_has_398_links():
    assert simulator.load("on-off").network.link_count == 398


def test_1_the_untrained_network_never_reaches_the_second_event():
    for seed in SEEDS:
        for trace in simulator.load("on-off", seed=seed).traces("on"):
            assert [event.ticks for event in trace.events] == [10, 0]
            assert trace.ticks == 11


def test_2_training_on_on_stops_itself_with_all_six_correct(trained_on):
    assert (
        sum(
            run.stopped_by == "criterion"
            and 500 <= run.total_updates <= 2000
            and sim.test().correct == 6
            for sim, run in trained_on
        )
        >= 18
    )


def test_3_another_press_makes_only_a_few_updates(trained_on):
    assert sum(5 <= sim.train().updates <= 25 for sim, _ in trained_on) >= 18


def test_4_the_trained_network_ends_its_events_early(trained_on):
    lengths = [
        np.array([[e.ticks for e in t.events] for t in sim.traces()]) for sim, _ in trained_on
    ]
    assert sum(ticks[:, 0].mean() < 9.5 and (ticks[:, 1] == 5).all() for ticks in lengths) >= 18


def test_5_without_min_crit_batches_all_updates_run(trained_on):
    for sim, _ in trained_on:
        sim.set(min_crit_batches=0)
        assert sim.train().updates == 500


def test_6_the_error_jumps_once_examples_reach_the_second_event(trained_on):
    held = 0
    for sim, _ in trained_on:
        sim.reset()
        sim.train(1500, on="on-off")
        held += jumps(sim, 400) == 0 and jumps(sim, 1500) >= 30
    assert held >= 18


def test_7_on_off_is_learned_in_the_end_but_training_never_stops_itself():
    sims = [simulator.load("on-off", seed=seed) for seed in SEEDS]
    runs = [sim.train(10_000, on="on-off") for sim in sims]
    assert (
        sum(
            run.updates == 10_000 and sim.test().correct >= 5
            for sim, run in zip(sims, runs, strict=True)
        )
        >= 17
    )


def test_8_without_the_required_criterion_the_error_is_smooth_and_corners_are_cut():
    held = 0
    for seed in SEEDS:
        sim = simulator.load("on-off", seed=seed)
        sim.set(group_crit_required=False)
        sim.train(1000, on="on-off")
        held += jumps(sim, 1000) <= 2 and corners_cut(sim) >= 4
    assert held >= 17
