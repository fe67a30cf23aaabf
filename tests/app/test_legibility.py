"""Names sit by their units, marks explain themselves, and Fit shows everything."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSizeF

import simulator
from simulator import Simulation
from simulator.app.document.frame import Frame
from simulator.app.document.parts import PartSet, UnitPart
from simulator.app.document.scene import StaticScene
from simulator.app.network.captions import badge_areas
from simulator.app.network.picture import NetworkPicture
from simulator.app.units.grids import UnitGrids
from simulator.app.units.names import NamedGrid, callout_areas
from simulator.app.weights.blocks import flow_layout
from simulator.app.weights.hinton import Hinton
from simulator.app.widgets.cells import UnitGrid
from simulator.app.widgets.drawing import text_width
from simulator.model.network import Group
from simulator.simulation.calls import Call
from tests.app.user import links

LAPTOP = QSizeF(730, 400)  # what a 1366 x 768 screen leaves for a picture


def scene_of(sim):
    return StaticScene(Frame(sim.snapshot(), trace=sim.trace() if sim.sets else None))


def gap(one, other):
    across = max(0, one.left() - other.right(), other.left() - one.right())
    down = max(0, one.top() - other.bottom(), other.top() - one.bottom())
    return np.hypot(across, down)


def random_names(rng, size):
    return tuple(f"{'w' * rng.integers(1, 9)}{unit}" for unit in range(size))


@pytest.mark.parametrize("seed", range(12))
def test_each_name_touches_its_own_cell_and_covers_nothing(qapp, seed):
    rng, sim = np.random.default_rng(seed), Simulation()
    for name, role in (("a", "input"), ("b", "input"), ("c", "output")):
        size = int(rng.integers(1, 15))
        sim.add_group(name, size, role, units=random_names(rng, size))
    sim.connect(["a", "b"], "c")
    room = QSizeF(*rng.integers(300, 800, 2))
    least = UnitGrids(scene_of(sim), room, painting=True).least_size(room)
    picture = UnitGrids(scene_of(sim), room.expandedTo(least), painting=True)
    named = [grid for grid in picture.grids if isinstance(grid, NamedGrid)]
    assert {"a", "b"} <= {grid.group.name for grid in named}
    areas = [grid.area_of(unit) for grid in picture.grids for unit in grid.shown]
    for grid in named:
        for unit, name in enumerate(grid.group.unit_names):
            areas.append(area := grid.name_area(unit))
            assert gap(area, grid.area_of(unit)) <= 2
            assert text_width(name) <= area.width()
            assert picture.part_at(area.center()) == UnitPart(grid.group.name, unit)
    assert all(map(picture.area.contains, areas))
    assert not any(one.intersects(other) for one, other in combinations(areas, 2))


@pytest.mark.parametrize("seed", range(12))
def test_callouts_keep_their_units_order_and_do_not_overlap(qapp, seed):
    rng = np.random.default_rng(seed)
    grid = UnitGrid(Group("g", 30, unit_names=random_names(rng, 30)), 30, 8, QPointF(50, 0))
    units = rng.permutation(30)[:5].tolist()
    areas = callout_areas(grid, units, 260)
    assert units[0] in areas
    edges = [edge for _, a in sorted(areas.items()) for edge in (a.left(), a.right())]
    assert (np.diff([50, *edges, 310]) > -1e-6).all()


def test_an_input_is_painted_by_clicking_its_name(user):
    user.open("semantics")
    user.tab("Units")
    user.act("paint")
    canvas = user.views.units.grids
    grid = next(grid for grid in canvas.picture.grids if grid.group.is_input)
    user.click(canvas, grid.name_area(grid.group.unit_names.index("canary")).center())
    (override,) = user.document.selection.overrides
    assert (grid.group.unit_names[override.unit], override.value) == ("canary", 1)


def test_every_mark_of_the_diagram_explains_itself(qapp):
    sim = simulator.load("grasping")
    sim.freeze("Z->RXH")
    sim.lesion("Z->RXH", proportion=0.5)
    picture = NetworkPicture(scene_of(sim), LAPTOP)
    diagram, hover = picture.diagram, picture.hover_text_at
    texts = [hover(mark.area.center()) for mark in diagram.marks if mark.key.sender == "Z"]
    for text, words in zip(texts, ("cross", "snowflake", "no error passes back"), strict=True):
        assert text.startswith("Z → RXH")
        assert words in text
    (copy,) = diagram.copies.values()
    assert "a copy of Y1" in hover(copy.middle)
    box = diagram.boxes["Y2"]
    (error_off, *_) = (area for _, area in badge_areas(box.grid.group, box.caption))
    assert "Its error does not count" in hover(error_off.center())


def test_the_marks_of_neighbouring_arrows_keep_apart(qapp):
    sim = simulator.load("on-off")
    sim.freeze([str(projection.key) for projection in sim.network.projections])
    marks = NetworkPicture(scene_of(sim), QSizeF(400, 330)).diagram.marks
    assert len(marks) == 6
    assert not any(one.area.intersects(other.area) for one, other in combinations(marks, 2))


def test_the_notch_and_the_dot_explain_themselves(qapp):
    sim = simulator.load("xor")
    units = UnitGrids(scene_of(sim), LAPTOP)
    assert "notch" in units.hover_text_at(units.grids[0].area_of(0).center())
    sim.set_weights("input->hidden", [[3, 1, 0, 0], [0, 0, 0, 0]])
    hinton = Hinton(scene_of(sim), LAPTOP, locked=2)
    texts = (hinton.hover_text_at(hinton.blocks[0].area_of(0, k).center()) for k in (0, 1))
    assert ["beyond the scale" in text for text in texts] == [True, False]


def test_chosen_projections_line_up_and_their_rows_are_centred(qapp):
    scene = scene_of(simulator.load("grasping"))
    chosen = PartSet((links("X", "P2"), links("P2", "Z"), links("P2", "Y1")))
    blocks = Hinton(scene, LAPTOP, only=chosen).blocks
    assert len({block.area.top() for block in blocks}) == 1
    rows = {}
    for block in Hinton(scene, QSizeF(720, 460), layout=flow_layout).blocks:
        if block.projection.sender != "bias":
            rows[block.area.top()] = rows.get(block.area.top(), QRectF()) | block.area
    assert len(rows) == 2
    assert all(abs(row.center().x() - 360) < 50 for row in rows.values())


@pytest.mark.parametrize(("layers", "size"), [(9, 80), (16, 10), (4, 1000)])
def test_a_deep_or_wide_network_fits_whole(qapp, layers, size):
    sim, names = Simulation(), [f"layer{k}" for k in range(layers)]
    for name in names:
        sim.add_group(name, size, *["input"] * (name == names[0]))
    sim.connect(*names, pattern="one_to_one")
    picture = NetworkPicture(scene_of(sim), LAPTOP)
    areas = [box.area for box in picture.diagram.boxes.values()]
    assert picture.least_size(LAPTOP).boundedTo(LAPTOP) == picture.least_size(LAPTOP)
    assert all(map(picture.area.contains, areas))
    assert not any(one.intersects(other) for one, other in combinations(areas, 2))


def test_fit_shows_every_weight_though_the_names_need_scrolling(user):
    user.open("deep-dyslexia")
    user.tab("Weights")
    canvas = user.views.weights.canvas
    assert not all(canvas.visible_area.contains(block.area) for block in canvas.picture.blocks)
    user.press("0")
    assert all(canvas.visible_area.contains(block.area) for block in canvas.picture.blocks)


def test_a_lesion_is_offered_beside_its_group_and_compared_legibly(user):
    user.window.resize(1366, 740)
    user.open("grasping")
    canvas = user.views.network.canvas
    bar, boxes = canvas.bar, canvas.diagram.boxes
    for name in ("Y1", "Y2", "G"):
        user.point_at(UnitPart(name))
        gaps = {other: gap(box.area, QRectF(bar.geometry())) for other, box in boxes.items()}
        assert bar.title.text() == name
        assert gaps[name] <= min(gaps.values()) + 8
    user.document.perform(Call(Simulation.lesion, "P2:1"))
    user.settle()
    user.act("compare")
    for half in user.views.units.grids.picture.halves:
        assert user.views.units.grids.visible_area.contains(half.area)
        assert all(grid.cell >= 12 for grid in half.picture.grids)


def test_the_inspector_is_as_wide_with_its_scroll_bar_as_without(user):
    user.open("deep-dyslexia")
    user.point_at(UnitPart("hidden", 1))
    inspector, seen = user.views.inspector, {}
    for height in 150, 900:
        inspector.scroller.setFixedHeight(height)
        user.settle()
        seen[inspector.scroller.verticalScrollBar().isEnabled()] = inspector.weights.width()
    assert seen[True] == seen[False]


def test_a_narrow_list_shows_no_part_of_a_column(user):
    user.window.resize(1366, 740)
    user.open("deep-dyslexia")
    user.document.perform(Call(Simulation.lesion, "hidden:1"))
    user.settle()
    user.act("compare")
    table = user.views.units.examples.table
    ends = [table.columnViewportPosition(k) + table.columnWidth(k) for k in range(3)]
    assert table.viewport().width() in ends


def test_the_list_never_shows_the_score_of_a_set_as_it_was_before_an_edit(user):
    user.open("xor")
    user.tab("Units")
    document, model, before = user.document, user.views.units.examples.model, user.document.score
    document.perform(Call(Simulation.duplicate_examples, "xor", [0]))
    user.settle()
    assert all(model.index(row, 2).data() for row in range(5))
    document.frame = replace(document.frame, score=before)  # as until the set is tested again
    document.changed.emit()
    assert [model.index(row, 2).data() for row in range(model.rowCount())] == [None] * 5


def test_each_row_of_the_timeline_explains_its_marks(on_off):
    on_off.tab("Units")
    timeline = on_off.views.units.timeline
    for row, words in (("event", "dotted line"), ("error", "height"), ("criterion", "green")):
        on_off.hover(timeline, QPointF(timeline.axis.x(3), timeline.picture.rows[row] + 6))
        assert words in timeline.hover_text
