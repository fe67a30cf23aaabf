"""Guided lessons. A lesson is data, and runs the same with a window or without one."""

from simulator.lessons.actions import Action, StudyCall
from simulator.lessons.lesson import Figure, Lesson, Step, View
from simulator.lessons.outcomes import Outcome, Verdict
from simulator.lessons.runner import (
    LessonRun,
    answer,
    attach,
    do_step,
    has_lesson,
    keep,
    lesson_of,
    observe,
    outcomes,
    record,
    restart,
    run,
    start,
)

__all__ = [
    "Action",
    "Figure",
    "Lesson",
    "LessonRun",
    "Outcome",
    "Step",
    "StudyCall",
    "Verdict",
    "View",
    "answer",
    "attach",
    "do_step",
    "has_lesson",
    "keep",
    "lesson_of",
    "observe",
    "outcomes",
    "record",
    "restart",
    "run",
    "start",
]
