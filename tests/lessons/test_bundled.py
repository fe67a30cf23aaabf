"""Every bundled lesson, with its own seed."""

import pytest

from simulator import lessons
from simulator.formats.bundled import bundled_folders
from simulator.model import sites


@pytest.mark.parametrize("name", [*filter(lessons.has_lesson, bundled_folders())])
def test_every_check_passes_and_every_step_can_be_ticked_by_hand(name):
    simulation = lessons.start(name)
    for number, step in enumerate(lessons.lesson_of(simulation).steps):
        if step.do:
            assert lessons.observe(simulation, number) is None, f"'{step.title}' ticks too soon"
        outcome = lessons.do_step(simulation, number)
        assert outcome.passed, (step.title, outcome.record.problem, outcome.verdicts)
        if step.done_when:
            assert lessons.observe(simulation, number), f"'{step.title}' never ticks"
        for view in filter(None, [step.show, *step.figures]):
            sites.sites_at(simulation.network, view.select)
            simulation.examples(view.on).find(view.example or 0)
            assert view.since in (None, *simulation.kept_weights)


@pytest.mark.parametrize("name", [*filter(lessons.has_lesson, bundled_folders())])
def test_every_step_says_how_to_do_it_by_hand(name):
    for step in lessons.lesson_of(lessons.start(name)).steps:
        assert "Do it" not in step.text
        for action in step.actions:
            if isinstance(action, lessons.StudyCall) and f"kept('{action.name}')" in step.done_when:
                assert f"*{action.name}*" in step.text
