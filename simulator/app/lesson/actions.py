"""The Lesson menu, whose actions the panel's buttons share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from simulator.app.document.document import Document
from simulator.app.shell.action import Action, Face, Items, unless

if TYPE_CHECKING:
    from simulator.app.lesson.guide import Guide
    from simulator.app.shell.window import Window

needs_lesson = unless(lambda d: d.frame.snapshot.lesson, "This project has no lesson.")


def _needs_rest(document: Document) -> str:
    return needs_lesson(document) or "Wait for training to end." * document.training


def _guided(act: Callable[[Guide], object]) -> Callable[[Window], object]:
    return lambda window: window.workspace.lesson and act(window.workspace.lesson.guide)


def _face_of_do(window: Window) -> Face | None:
    if (panel := window.workspace.lesson) is None:
        return None
    if panel.guide.is_doing:
        return Face("Stop Doing This Step", short="Stop")
    return None if panel.guide.step.do else Face("Show This Step", short="Show me")


# fmt: off
LESSON_MENU: Items = (
    Action("do_step", Face("Do This Step", short="Do it"), _guided(lambda g: g.do_or_stop()),
           ("Ctrl+Shift+D",), "Have it done for you. One Undo takes it back.",
           needs_lesson, _face_of_do),
    Action("check_step", Face("Check This Step", short="Check"), _guided(lambda g: g.check()), (),
           "Count it as done, and see what came of it.", _needs_rest),
    Action("restart_step", Face("Restart Here", short="Restart here"),
           _guided(lambda g: g.restart()), (),
           "Rebuild the state in which this step begins. Your answers stay.", needs_lesson),
    None,
    Action("previous_step", Face("Previous Step"), _guided(lambda g: g.go_to(g.number - 1)),
           ("Ctrl+[",), need=needs_lesson),
    Action("next_step", Face("Next Step", short="Next"), _guided(lambda g: g.go_on()),
           ("Ctrl+]",), need=needs_lesson),
)
# fmt: on
