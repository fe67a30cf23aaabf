"""The error of each update, with earlier runs behind it in grey."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout

from simulator.app.document.document import Document
from simulator.app.document.figures import number
from simulator.app.look import theme
from simulator.app.plots.axes import Axis
from simulator.app.plots.envelope import Points, envelope
from simulator.app.plots.markers import Markers
from simulator.app.widgets.controls import STRETCH, Line, button, column, label, row
from simulator.app.widgets.view import Actions, View
from simulator.model.history import History
from simulator.model.words import count
from simulator.simulation.recorder import RUNS_KEPT

HEADROOM = 0.14  # of the height, for the markers' labels


class ErrorPlot(View):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document)
        self.setObjectName("canvas")
        self.setMinimumHeight(130)
        self.log = False
        self._drawn: object = None
        self._colours: theme.Theme | None = None
        self._thinned: dict[History, tuple[Points, Points]] = {}

        self._axes = {
            "left": Axis("left", "per example", 22),
            "bottom": Axis("bottom", "weight updates", 80),
        }
        self._axes["left"].setWidth(64)
        self.plot = pg.PlotWidget(axisItems=self._axes, enableMenu=False)
        self.plot.setAccessibleName("Error plot")
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.getViewBox().setZValue(1)  # over the grid
        self._axes["bottom"].setHeight(2 * self.fontMetrics().height() + 4)
        self.plot.showGrid(y=True, alpha=1)
        self.plot.getPlotItem().layout.setContentsMargins(8, 4, 20, 4)
        self.ghosts = [self._add_curve() for _ in range(RUNS_KEPT)]
        self.curve = self._add_curve()
        self._tip = pg.ScatterPlotItem(size=6, pen=None)
        self.plot.getViewBox().addItem(self._tip)
        self.markers = Markers(self.plot.getViewBox())

        self.invitation = label("Press Train to see the error fall.", "muted")
        self.invitation.setObjectName("canvas")
        self.invitation.setMargin(6)
        over_plot = QVBoxLayout(self.plot)
        over_plot.setContentsMargins(64, 0, 0, 40)
        over_plot.addWidget(self.invitation, alignment=Qt.AlignmentFlag.AlignCenter)
        self.latest, self._key = Line(), Line("muted")
        self.latest.setFont(theme.figures_font())
        self.log_button = button(actions["log_scale"], "small")
        header = row(
            label("ERROR", "heading"), self.latest, STRETCH, self._key, self.log_button,
            spacing=12, margins=(16, 5, 8, 0),
        )  # fmt: skip
        self.setLayout(column(header, self.plot, spacing=0))

    def toggle_log(self) -> None:
        self.log = not self.log
        self.refresh()

    def refresh(self) -> None:
        snapshot, log = self.document.frame.snapshot, self.log
        if self._colours is not theme.current():
            self._recolour()
        if self._drawn == (snapshot, log):
            return
        self._drawn = (snapshot, log)
        history, earlier = snapshot.history, snapshot.earlier_runs[-RUNS_KEPT:]
        runs = (history, *earlier)
        self._thinned = {
            run: self._thinned.get(run) or envelope(run.error_per_example) for run in runs
        }
        lines = [(x, _logarithm(y) if log else y) for x, y in map(self._thinned.__getitem__, runs)]
        lines += [(np.zeros(0), np.zeros(0))] * (RUNS_KEPT - len(earlier))
        for item, (x, y) in zip((self.curve, *self.ghosts), lines, strict=True):
            self._draw(item, x, y)
        last = history.error_per_example[-1:].astype(float)
        tip = _logarithm(last) if log else last
        self._tip.setData(lines[0][0][-1:][np.isfinite(tip)], tip[np.isfinite(tip)])
        self._fit(max(map(len, runs)), np.concatenate([y for _, y in lines]), log)
        self.markers.mark(history.markers)
        self.invitation.setVisible(not any(runs))
        self.latest.setText(
            f"{number(last[0])} per example after {count(len(history), 'update')}"
            if history
            else ""
        )
        self._key.setText(f"{count(len(earlier), 'earlier run')} in grey" if earlier else "")

    def _add_curve(self) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(antialias=True)
        self.plot.getViewBox().addItem(curve)
        return curve

    def _draw(self, curve: pg.PlotCurveItem, x: Points, y: Points) -> None:
        """A smooth curve is one wide path. That would be slow for a jagged one."""
        colours, is_present, is_jagged = theme.current(), curve is self.curve, _is_jagged(y)
        width = 1 if is_jagged else (1.6 if is_present else 1) * self.devicePixelRatioF()
        pen = pg.mkPen(colours.text if is_present else colours.ghost, width=width)
        curve.setSegmentedLineMode("on" if is_jagged else "off")
        curve.setData(x, y, pen=pen, connect="finite")

    def _fit(self, updates: int, values: Points, log: bool) -> None:
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        if log:  # most of a decade at least, so that the axis has numbers
            low, high = min(low - 0.1, high - 0.8), high
        else:
            low, high = 0.0, high or 1.0
        self._axes["left"].setLogMode(log)
        right = (
            max(10, math.ceil(updates * 1.01))
            if updates
            else self.document.network.setting("num_updates") or 10
        )
        self.plot.setRange(
            xRange=(0, right), yRange=(low, high + (high - low) * HEADROOM), padding=0
        )

    def _recolour(self) -> None:
        self._colours = colours = theme.current()
        self.plot.setBackground(colours.canvas)
        for axis in self._axes.values():
            axis.recolour()
        self._tip.setBrush(colours.text)
        self._drawn = None


def _is_jagged(values: Points) -> bool:
    finite = values[np.isfinite(values)]
    return bool(finite.size and np.abs(np.diff(finite)).sum() > 6 * np.ptp(finite))


def _logarithm(values: Points) -> Points:
    """An error of exactly zero leaves a gap."""
    return np.log10(np.where(values > 0, values, np.nan))
