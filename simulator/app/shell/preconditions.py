"""The preconditions of actions. Each returns why it is not met, or "" if it is."""

from collections.abc import Callable

from simulator.app.document import building
from simulator.app.document.document import Document
from simulator.app.document.journal import is_repeatable
from simulator.app.document.parts import UnitPart, frozen_parts, lesioned_parts
from simulator.app.network.single_links import MOST_UNITS, is_small
from simulator.lessons.progress import NO_STUDENT, has_begun, lesson_of

Precondition = Callable[[Document], str]


def require(
    holds: Callable[[Document], object], reason: str, after: Precondition = lambda _: ""
) -> Precondition:
    """Make a precondition that fails with `reason` unless `holds(document)` is true.

    The precondition `after` is checked first.
    """
    return lambda document: after(document) or ("" if holds(document) else reason)


has_sets = require(lambda d: d.frame.snapshot.sets, "There are no sets yet.")
has_examples = require(
    lambda d: d.frame.snapshot.sets.get(d.frame.snapshot.training_set or ""),
    "This network has nothing to learn yet.",
)


def can_train_or_pause(document: Document) -> str:
    """Give the reason why Train cannot be pressed. A script can be paused before it has a set."""
    return "" if document.training else has_examples(document)


can_run = require(
    lambda d: not d.frame.missing_kernels, "The engine is still being prepared.", has_examples
)
has_ticks = require(
    lambda d: d.frame.trace and d.frame.trace.ticks > 1, "This example has one tick."
)
has_unit_updates = require(
    lambda d: d.frame.trace and d.frame.trace.updates, "These units are not updated one at a time."
)

has_selection = require(lambda d: d.selection.parts, "First select a group, a unit or some links.")
has_selected_links = require(
    lambda d: all(part.frozen(d.network).total for part in d.selection.parts),
    "No links come into these units.",
    has_selection,
)
has_selected_group = require(
    lambda d: [type(part) for part in d.selection.parts] == [UnitPart], "First select one group."
)

has_lesions = require(lambda d: lesioned_parts(d.network), "Nothing is lesioned.")
has_frozen_links = require(lambda d: frozen_parts(d.network), "Nothing is frozen.")
has_wrong_size = require(building.sizes_needed, "No group is known to be the wrong size.")
has_few_units = require(lambda d: is_small(d.network), f"Only for up to {MOST_UNITS} units.")
has_moved_groups = require(
    lambda d: any(group.place for group in d.network.groups), "No group has been moved."
)

can_undo = require(lambda d: d.frame.undo_label, "There is nothing to undo.")
can_redo = require(lambda d: d.frame.redo_label, "There is nothing to redo.")
can_repeat = require(
    lambda d: is_repeatable(d.frame.snapshot.journal),
    "Python cannot repeat what Lens commands did. Save the project, to start a script from there.",
)
has_script = require(lambda d: d.script, "This project did not come from a Lens script.")
has_lesson = require(lambda d: d.frame.snapshot.lesson, "This project has no lesson.")
has_whole_lesson = require(
    lambda d: not lesson_of(d.frame.snapshot).handout, "This is already a handout.", has_lesson
)
has_begun_lesson = require(lambda d: has_begun(d.frame.snapshot), NO_STUDENT, has_lesson)
can_check_step = require(lambda d: not d.training, "Wait for training to end.", has_begun_lesson)
