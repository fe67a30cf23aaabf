"""Zooming, panning and reading the plots with the mouse, and drawing them with no window."""

import subprocess
import sys
from dataclasses import dataclass, replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest

import simulator
from simulator.app.document.formatting import number
from simulator.app.document.frame import Frame
from simulator.app.document.scene import StaticScene
from simulator.app.look import theme
from simulator.app.plots.axes import FIRST_X, Axis, AxisId, Subplot, Y
from simulator.app.plots.history_plot import HistoryPlot
from simulator.app.plots.marks import Dots, Line
from simulator.app.plots.plot import Plot
from simulator.app.plots.range_dialog import RangeDialog
from simulator.app.plots.runs import run_colour
from simulator.app.report import figures
from simulator.app.widgets.export_picture import Export
from simulator.simulation.calls import Call
from simulator.simulation.simulation import Simulation
from tests.app.test_analyse import Analyst
from tests.app.user import CONTROL

FIRST_Y = AxisId(0, Y)


@pytest.fixture
def trained(on_off):
    on_off.tool("train")
    return on_off


def training_plot(user, pane=0):
    return user.views.error_plot.panes[pane].canvas


def ranges(canvas):
    return np.array([canvas.view.range_of(axis) for axis in (FIRST_X, FIRST_Y)])


def middle(canvas):
    return QPointF(canvas.planes[0].area.center().toPoint())


def click_legend(user, canvas, name):
    legend = canvas.view.legend
    user.click(canvas, legend.items[legend.names.index(name)][1].sceneBoundingRect().center())


def count_of(colour, image):
    """Count the pixels of an image that are close to a colour."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.array(image.constBits()).reshape(-1, 4).astype(int)
    return int((abs(pixels - QColor(colour).getRgb()).max(axis=1) < 50).sum())


def texts_in(picture, colours=theme.LIGHT):
    root = ElementTree.fromstring(Export(picture, colours, captioned=False).svg())
    return {each.text.strip(): each.attrib for each in root.iterfind(".//{*}text") if each.text}


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans(trained):
    canvas = training_plot(trained)
    whole, at = ranges(canvas), middle(canvas) - QPointF(90, 5)
    under = canvas.planes[0].values_at(at)
    trained.roll_wheel(canvas, at, 3)
    zoomed = ranges(canvas)
    assert (np.diff(zoomed) < 0.6 * np.diff(whole)).all()
    assert canvas.planes[0].values_at(at) == pytest.approx(under, rel=1e-3)
    trained.drag(canvas, at, at + QPointF(60, 10))
    assert canvas.planes[0].values_at(at + QPointF(60, 10)) == pytest.approx(under, rel=1e-3)
    assert np.diff(ranges(canvas)) == pytest.approx(np.diff(zoomed))
    trained.click(canvas.buttons[1])
    assert ranges(canvas) == pytest.approx(whole) and not canvas.buttons[1].isVisible()
    trained.roll_wheel(canvas, canvas.planes[0].area.bottomLeft() + QPointF(90, 12), 2)
    assert list(canvas.ranges) == [FIRST_X]
    trained.double_click(canvas, at)
    assert ranges(canvas) == pytest.approx(whole)


@pytest.mark.parametrize("updates", [300, 1500])
def test_the_curve_is_on_the_screen_where_its_values_are(on_off, updates):
    canvas = training_plot(on_off)
    on_off.document.perform(Call(Simulation.set, min_crit_batches=0))
    for more in 5, updates:  # The first few are drawn on a much shorter axis.
        on_off.document.perform(Call(Simulation.train, more))
        on_off.settle()
        on_off.wait_for(lambda more=more: more <= ranges(canvas)[0, 1] < 1.1 * more)
        canvas.grab()
    error = on_off.snapshot.history.error_per_example[100]
    for view in {}, {FIRST_X: (90, 110), FIRST_Y: (error - 0.05, error + 0.05)}:
        canvas.set_ranges(view)
        around = canvas.planes[0].around((100, error), 6).toRect()
        assert count_of(theme.current().text, canvas.grab(around).toImage()) > 2


def test_a_zoomed_plot_stays_put_while_training_goes_on(on_off):
    canvas = training_plot(on_off)
    on_off.train_endlessly()
    on_off.wait_for(lambda: ranges(canvas)[0, 1] < 1e8)  # rather than the planned updates
    at = canvas.mapTo(on_off.window, middle(canvas))
    QTest.wheelEvent(on_off.window.windowHandle(), at, QPoint(0, 240))
    zoomed = ranges(canvas)
    for _ in range(3):
        on_off.watch_training()
    on_off.tool("train")
    assert ranges(canvas) == pytest.approx(zoomed)
    on_off.click(canvas.buttons[1])
    assert ranges(canvas)[0, 1] >= on_off.snapshot.progress.updates > zoomed[0, 1]


def test_ranges_are_typed_and_checked_and_go_when_the_scale_changes(trained):
    canvas = training_plot(trained)
    trained.act("log_scale")
    next(each for each in canvas.actions() if each.text() == "Axis Ranges…").trigger()
    dialog = trained.dialog(RangeDialog)
    for typed, problem in [
        (("ten", "50", "1", "2"), "'ten' is not a number"),
        (("10", "inf", "1", "2"), "'inf' is not a number"),
        (("50", "10", "1", "2"), "50 is not less than 10"),
        (("10", "50", "0", "2"), "must start above 0"),
        (("10", "50", "0.01", "2"), None),
    ]:
        for field, text in zip(dialog.fields[FIRST_X] + dialog.fields[FIRST_Y], typed, strict=True):
            field.selectAll()
            QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        assert problem in dialog.error.text() if problem else not dialog.isVisible()
    assert ranges(canvas) == pytest.approx(np.array([(10, 50), (0.01, 2)]))
    trained.act("log_scale")
    assert canvas.ranges == {FIRST_X: (10, 50)}


def test_the_crosshair_reads_the_curve_at_any_zoom(trained):
    canvas, errors = training_plot(trained), trained.snapshot.history.error_per_example
    canvas.set_x_range((20, 40))
    trained.hover(canvas, QPointF(canvas.planes[0].point(33, 0).x(), middle(canvas).y()))
    assert (
        canvas.hover_text == f"update 33 · mean error per example · training: {number(errors[33])}"
    )


def test_an_earlier_run_keeps_its_colour_and_splits_and_the_legend_hides_it(opened):
    sim = simulator.load("xor")
    for name in "validation", "test":
        sim.add_examples(name, inputs=[[0, 1]], targets=[[1]])
    sim.train(60)
    sim.reset()
    sim.set(learning_rate=0.01)
    sim.train(60)
    user = opened(sim)
    canvas, (run,) = training_plot(user), user.snapshot.earlier_runs
    earlier = [line for line in canvas.picture.lines if line.is_earlier_run]
    assert [line.curve.split for line in earlier] == ["training", "validation", "test"]
    assert len({line.pen.style() for line in earlier}) == 3
    name = earlier[0].name

    def look():
        pixels = count_of(run_colour(run), Export(canvas.figure).image())
        user.hover(canvas, middle(canvas))
        return pixels > 100, f"{name}, validation: " in canvas.hover_text

    assert look() == (True, True)
    click_legend(user, canvas, name)
    assert look() == (False, False)
    click_legend(user, canvas, name)
    assert look() == (True, True)


def test_the_training_plots_share_their_x_axis(trained):
    trained.act("add_plot")
    trained.act("add_plot")
    first, second, third = (training_plot(trained, pane) for pane in range(3))
    heights = ranges(second)[1]
    trained.roll_wheel(third, middle(third), 2)
    assert first.ranges == second.ranges == {FIRST_X: third.ranges[FIRST_X]}
    assert ranges(second) == pytest.approx(np.array([ranges(third)[0], heights]))


def test_a_step_of_one_tick_paints_the_timeline_once(on_off, monkeypatch):
    on_off.tab("Units")
    timeline, painted = on_off.views.units.timeline, []
    on_off.click(timeline)
    monkeypatch.setattr(timeline.view.scene(), "prepareForPaint", lambda: painted.append(True))
    on_off.press("Right")
    on_off.wait_for(lambda: painted)
    on_off.settle()
    assert len(painted) == 1


def test_the_timeline_zooms_with_the_traces_and_a_click_selects_a_tick(on_off):
    on_off.tab("Units")
    timeline, traces = on_off.views.units.timeline, on_off.views.units.traces
    width = timeline.axis.slot_width
    on_off.roll_wheel(traces, QPointF(traces.axis.x(3.5), middle(traces).y()), 2)
    assert timeline.axis.slot_width > 1.5 * width
    assert timeline.axis.x(4) == pytest.approx(traces.axis.x(4))
    on_off.click(traces, QPointF(traces.axis.x(4.5), middle(traces).y()))
    assert on_off.document.tick == 4
    on_off.drag(traces, middle(traces), middle(traces) + QPointF(40, 0))
    assert on_off.document.tick == 4
    assert timeline.axis.x(4) == pytest.approx(traces.axis.x(4))


def test_a_chart_zooms_by_key_and_a_pan_from_a_point_does_no_lesion(user):
    xor = Analyst(user, "xor")
    xor.run("Lesion study", Sites="input->hidden", Severities="0, 0.5, 1", Repeats="3")
    canvas = xor.page.canvas
    whole, point = ranges(canvas), canvas.planes[0].point(0.5, xor.chart.series[0].band.mean[1])
    assert canvas.hotspot_at(point).subject == (0, 1)
    user.drag(canvas, point, point + QPointF(50, 0))
    assert ranges(canvas)[0, 0] < whole[0, 0] and not canvas.damage_in_place
    user.press("0")
    assert ranges(canvas) == pytest.approx(whole)
    user.press("+")
    assert np.diff(ranges(canvas)) == pytest.approx(np.diff(whole) / 1.3)


def test_the_wheel_scrolls_a_tall_chart_and_zooms_it_with_control(user):
    family = Analyst(user, "family-trees", train=False)
    family.run("Representations")
    user.choose(family.page.views, "Dendrogram")
    canvas, bar = family.page.canvas, family.page.zoom_area.verticalScrollBar()
    user.roll_wheel(canvas, QPointF(400, 200), -1)
    scrolled = bar.value()
    assert scrolled > 0 and not canvas.ranges
    user.roll_wheel(canvas, QPointF(400, 200), 1, CONTROL)
    assert bar.value() == scrolled and list(canvas.ranges) == [FIRST_X]


def test_the_report_takes_a_plot_at_the_size_of_its_page_and_as_it_is_zoomed(trained):
    canvas = training_plot(trained)
    canvas.set_x_range((101, 107))
    trained.click(canvas, middle(canvas))
    trained.act("add_to_report")
    root = ElementTree.fromstring(trained.snapshot.report.entries[-1].svg)
    *_, width, height = map(float, root.get("viewBox").split())
    assert width == figures.WIDTH and height > 250 > canvas.height()
    assert "104" in {each.text for each in root.iterfind(".//{*}text")}


def test_crowded_flags_become_one(qapp, compiled):
    sim = simulator.load("xor")
    sim.set(min_crit_batches=0)
    for step in range(300):
        sim.train(1)
        sim.set(momentum=step / 1000)
    plot = HistoryPlot(StaticScene(Frame(sim.snapshot())), QSizeF(700, 200))
    assert "300 changes" in texts_in(plot)
    assert "Set momentum to 0.1" in texts_in(replace(plot, ranges={FIRST_X: (99.5, 101.5)}))


@dataclass(eq=False, kw_only=True)
class Sketch(Plot):
    marks: list
    y: Axis

    caption = "A sketch"

    def subplots(self):
        return [Subplot(Axis("along"), self.y, self.marks)]

    def table(self):
        return []


def sketch(*marks, y=None):
    return Sketch(None, QSizeF(500, 300), marks=list(marks), y=y or Axis("height"))


@pytest.mark.parametrize("log", [False, True])
def test_a_long_curve_is_drawn_as_its_mean_and_keeps_its_spikes(qapp, log):
    values = np.tile(np.float32([0.02, 1.98]), 250_000)
    values[234_567] = 9
    line = Line(np.arange(len(values)), values, theme.pen("red", 2), shows_range=True)
    level = Dots(np.array([[0, 1], [0, 9]]), "blue")
    plot = sketch(line, level, y=Axis(range=(0.01, 10), log=log))
    image = Export(plot).image().convertToFormat(QImage.Format.Format_RGBX8888)
    red, _, blue, _ = np.array(image.constBits(), int).reshape(image.height(), -1, 4).T
    dots = np.flatnonzero((blue - red > 200).any(axis=0))
    mean, spike = (np.flatnonzero((red - blue > least).any(axis=0)) for least in (200, 15))
    assert np.median(mean) == pytest.approx(dots[-1] - 8, abs=3)
    assert spike[0] == pytest.approx(dots[0] + 8, abs=3)


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("values", [[np.nan] * 3, [0, 0, 0], [1, np.inf, 3e38], [-1, 1e-40, 5]])
def test_values_that_no_axis_can_show_are_left_out(qapp, values, log):
    x, y = np.arange(3), np.float32(values)
    plot = sketch(Line(x, y, theme.pen("red")), Dots(np.c_[x, y], "red"), y=Axis("up", log=log))
    assert {"along", "up", "1"} <= set(texts_in(plot))


def test_names_stay_text_and_take_the_font_of_the_theme(qapp):
    name = "<b>a</b> & b"
    plot = sketch(Line(np.arange(3), np.arange(3), theme.pen("red"), name), y=Axis("<i>up"))
    small, large = (texts_in(plot, replace(theme.LIGHT, font_size=size)) for size in (8, 16))
    for text in name, "<i>up", "along", "1":
        ratio = float(large[text]["font-size"]) / float(small[text]["font-size"])
        assert ratio == pytest.approx(2, rel=0.1)


def test_lines_and_dots_grow_with_the_painter(qapp):
    line = Line(np.arange(3), np.array([0, 2, 1]), theme.pen("red", 3))
    plot = sketch(line, Dots(np.array([[0.5, 0.2]]), "blue", 20))

    def ink(scale):
        image = QImage((plot.size * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            plot.paint(painter, plot.area)
        return np.array([count_of(colour, image) for colour in ("red", "blue")])

    assert ink(4) == pytest.approx(4 * ink(2), rel=0.15)
    paths = ElementTree.fromstring(Export(plot).svg()).iterfind(".//*[@stroke='#ff0000']/*")
    assert {path.get("vector-effect") for path in paths} == {"none"}


def test_the_gallery_needs_no_pyqtgraph():
    code = "import sys, simulator.app.shell.window; sys.exit('pyqtgraph' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
