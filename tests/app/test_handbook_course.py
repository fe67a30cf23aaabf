"""What the window must do for the handbook's lessons to be followed by hand."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from simulator.app.document.parts import UnitPart
from simulator.simulation.calls import Call
from simulator.simulation.simulation import Simulation
from tests.app.user import NO_KEYS, links


@pytest.fixture
def student(user):
    user.window.resize(1366, 745)
    return user


@pytest.mark.parametrize(("shown", "tested"), [("five", "cues"), ("fourteen", "fourteen")])
def test_test_scores_the_set_shown_or_for_the_training_set_the_test_split(student, shown, tested):
    student.open("hopfield")
    student.tab("Units")
    student.choose(student.views.units.examples.sets, shown)
    student.tool("test")
    assert student.views.scores.model.results.score.on == student.document.selection.on == tested


def test_the_traces_give_way_to_the_units_unless_some_are_selected(student):
    student.open("jets-sharks")
    student.tab("Units")
    page = student.views.units
    assert list(page.traces.picture.subplots()[0].y.labels.values()) == [
        *("gang", "age", "school", "status", "job")
    ]
    student.tool("test")
    student.wait_for(page.traces.isHidden)
    student.wait_for(lambda: min(grid.cell for grid in page.grids.picture.grids) >= 8)
    student.document.select(parts=(UnitPart("job"),))
    student.wait_for(page.traces.isVisible)
    student.document.select(parts=())
    student.act("toggle_test")
    student.wait_for(page.traces.isVisible)


def test_a_hand_wired_diagram_has_no_snowflakes_and_no_arrows_that_cross(student):
    student.open("jets-sharks")
    diagram = student.views.network.canvas.picture.diagram
    assert not diagram.marks and not student.views.chip.frozen.isVisible()
    for pool in ("gang", "age", "school", "status", "job"):
        there, back = (
            diagram.arrows[links(*ends).key] for ends in (("member", pool), (pool, "member"))
        )
        assert not there.crosses(back.path)


def test_the_plot_keeps_its_height_after_a_network_that_had_none(student):
    student.open("maxnet")
    student.tool("test")
    student.act("close")
    student.open("xor")
    assert student.views.docks["Plot"].height() == pytest.approx(student.views.height() / 4, abs=8)


def test_the_last_epochs_error_is_over_all_of_a_set_that_has_grown(student):
    student.open("rule-of-78")
    for name, epochs in ("early", 20), ("everything", 10):
        student.document.perform(Call(Simulation.train_on, name))
        student.document.perform(Call(Simulation.set, num_epochs=epochs))
        student.tool("train")
    mean = np.mean(student.snapshot.history.error_per_example[-18:])
    assert student.views.error_plot.latest.text() == f"mean {mean:.3g} in epoch 30"


def test_a_lesson_scrolls_to_an_explanation_that_appears(student):
    student.open("hebb-and-delta")
    student.tool("train")
    lesson = student.views.lesson
    student.click(lesson.body.prediction.fix)
    view = lesson.scroller.viewport()
    student.wait_for(lambda: lesson.scroller.verticalScrollBar().value() > 0)
    student.wait_for(
        lambda: lesson.body.mapTo(view, lesson.body.rect().bottomLeft()).y() <= view.height()
    )


def test_going_back_from_the_last_step_leaves_the_lesson_as_wide(student):
    student.open("xor")
    lesson, width = student.views.lesson, student.views.lesson.width()
    student.click(lesson.headings[-1])
    student.act("previous_step")
    assert lesson.width() == width


def test_a_network_without_targets_shows_no_error_of_zero(student):
    student.open("competitive")
    student.tool("train")
    assert not student.views.error_plot.plot.lines
    student.tool("test")
    assert student.status == "Ran 'shapes'. Nothing is scored, as no example has a target."


def test_the_inspector_names_the_pattern_that_links_each_unit_to_the_others(student):
    student.open("distributed-memory")
    student.point_at(links("memory", "memory"))
    assert student.views.inspector.links.pattern.currentText() == "others"


def test_showing_the_other_letters_first_helps_to_choose_the_fourth(student):
    def accuracy():
        student.settle()
        return student.document.frame.trace.forced_choice.best

    def point(column, holding=NO_KEYS):
        cell = table.rows.index(2, column)
        table.scrollTo(cell)
        student.click(table.viewport(), table.visualRect(cell).center(), holding=holding)

    student.open("word-superiority")
    student.tab("Examples")
    student.choose(student.views.examples.sets, "words")
    table = student.views.examples.table
    second = [k for k, heading in enumerate(table.grid.headings) if heading.group == "strokes2"]
    point(second[0])
    together = accuracy()
    student.press("Ctrl+D")
    point(second[0])
    point(second[-1], Qt.KeyboardModifier.ShiftModifier)  # by now, the first is out of sight
    student.press("Backspace")
    assert student.status == "Done: Clear 28 cells in words."
    assert table.grid.cell(2, 0).text == "READ: E or O"
    assert accuracy() > together + 0.1
