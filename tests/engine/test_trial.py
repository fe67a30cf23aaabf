"""Choosing whether to use helper threads, from made-up timings."""

import numpy as np

from simulator.engine.runtime import trial


def share_helped(turns, pace):
    """Of so many turns, when `pace(turn, helps)` is the time that a unit of work takes."""
    judge, ways = trial.Trial(), []
    for turn in range(turns):
        ways.append(judge.helps)
        seconds = pace(turn, judge.helps)
        judge.note(seconds, min(seconds, 1), 1)
    return np.array(ways)


def test_helpers_are_kept_only_while_they_make_a_run_faster():
    helped = share_helped(1500, lambda turn, helps: (5 if 500 <= turn < 1000 else 0.6) ** helps)
    assert helped[:500].mean() > 0.95
    assert helped[500:1000].mean() < 0.05
    assert helped[1130:].mean() > 0.95


def test_helpers_are_soon_dismissed_on_a_machine_that_is_busy_from_the_start():
    helped = share_helped(100, lambda turn, helps: 5**helps)
    assert not helped[1:5].any()
    assert helped.sum() < 5


def test_helpers_are_not_tried_while_one_thread_has_no_core_to_itself():
    judge, ways = trial.Trial(), []
    for _ in range(300):
        ways.append(judge.helps)
        judge.note(4 if judge.helps else 2, 1, 1)
    assert sum(ways) == 1


def test_helpers_soon_return_after_a_moment_of_rivalry():
    helped = share_helped(60, lambda turn, helps: (5 if 30 <= turn < 33 else 0.6) ** helps)
    assert not helped[32]
    assert helped[38:50].all()


def test_one_slow_turn_does_not_dismiss_the_helpers():
    helped = share_helped(300, lambda turn, helps: 9 if turn == 100 else 0.6**helps)
    assert helped[100:120].all()


def test_helpers_stay_if_they_gain_in_spite_of_rivals():
    assert share_helped(300, lambda turn, helps: 2 if helps else 3).mean() > 0.98


def test_among_rivals_a_slight_gain_is_not_worth_the_stalls():
    assert share_helped(300, lambda turn, helps: 1.9 if helps else 2).mean() < 0.05
