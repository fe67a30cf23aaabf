"""The views of one open project, in tabs and docks."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QWidget

from simulator.app.analyse.page import AnalysePage
from simulator.app.console.console import Console
from simulator.app.console.networks import NetworkChooser
from simulator.app.console.panel import ConsolePanel
from simulator.app.document.document import Document
from simulator.app.examples.page import ExamplesPage
from simulator.app.inspector.panel import Inspector
from simulator.app.lesson.guide import Guide
from simulator.app.lesson.panel import LessonPanel
from simulator.app.lesson.showing import show
from simulator.app.network.page import NetworkPage
from simulator.app.parameters.panel import ParameterPanel
from simulator.app.plots.error_plot import ErrorPlot
from simulator.app.shell.actions import ACTIONS, TABS
from simulator.app.shell.damage_chip import DamageChip
from simulator.app.shell.dock import Dock
from simulator.app.shell.history import HistoryPanel
from simulator.app.shell.preferences import Preferences
from simulator.app.shell.toolbar import Toolbar
from simulator.app.units.page import UnitsPage
from simulator.app.units.playback import Playback
from simulator.app.weights.page import WeightsPage
from simulator.app.widgets.canvas import Canvas
from simulator.app.widgets.controls import column
from simulator.app.widgets.faults import guarded
from simulator.app.widgets.page import Page, PicturePage
from simulator.app.widgets.view import Actions
from simulator.lens.display import ViewKind

SIDE_WIDTH = 320
LESSON_SHARE, WIDEST_LESSON = 0.23, 400  # of the width; pixels
ROOM_FOR_LESSON = 1200  # in a narrower window, it shares the inspector's dock
PLOT_SHARE, CONSOLE_SHARE = 0.25, 0.33  # of the height
ASKED_FOR = {  # the tab or dock for each of Lens's windows
    ViewKind.MAIN: "Parameters",
    ViewKind.CONSOLE: "Console",
    ViewKind.UNITS: "Units",
    ViewKind.LINKS: "Weights",
    ViewKind.OBJECT: "Parameters",
    ViewKind.GRAPH: "Plot",
}
Area = Qt.DockWidgetArea
SIDES = {
    "Lesson": Area.LeftDockWidgetArea,
    "Inspector": Area.RightDockWidgetArea,
    "Parameters": Area.RightDockWidgetArea,
}
SomePage = TypeVar("SomePage", bound=Page)


@guarded
class Tab(QWidget):
    """Makes its page only when that is first needed, so that a project opens quickly."""

    def __init__(self, make: Callable[[], Page], actions: Actions) -> None:
        super().__init__()
        self._make, self._layout = make, column()
        self.setLayout(self._layout)
        self.setMinimumWidth(SIDE_WIDTH)  # so that two tabs side by side never widen the window
        self.addActions([actions[name] for name, action in ACTIONS.items() if action.in_view])

    @cached_property
    def page(self) -> Page:
        page = self._make()
        self._layout.addWidget(page)
        page.show()
        return page

    @property
    def is_made(self) -> bool:
        return "page" in vars(self)

    def showEvent(self, event: object) -> None:
        self.setFocusProxy(self.page)


class Workspace(QMainWindow):
    def __init__(
        self, document: Document, actions: Actions, parent: QWidget, console: Console
    ) -> None:
        super().__init__(parent)
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.document: Document = document
        document.setParent(self)
        self.playback: Playback = Playback(document)
        self.console: Console = console
        console.stocked.connect(self._show_what_was_asked)
        self.networks = NetworkChooser(document, console)
        self.toolbar: Toolbar = Toolbar(document, actions, self.networks)
        self.setMenuWidget(self.toolbar)

        pages: tuple[Callable[[], Page], ...] = (
            partial(NetworkPage, document, actions),
            partial(UnitsPage, document, actions),
            partial(WeightsPage, document, actions),
            partial(ExamplesPage, document),
            partial(AnalysePage, document, actions),
        )
        self._tabs = {name: Tab(make, actions) for name, make in zip(TABS, pages, strict=True)}
        self.tabs = QTabWidget()
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.tabBar().addActions([actions["tab_beside"], actions["tab_apart"]])
        self.tabs.tabBar().setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for name, tab in self._tabs.items():
            self.tabs.addTab(tab, name)
        self.tabs.currentChanged.connect(lambda: self.tabs.currentWidget().setFocus())
        self.chip = DamageChip(document, actions)
        self.tabs.setCornerWidget(self.chip)
        self.setCentralWidget(self.tabs)

        self.inspector: Inspector = Inspector(document, actions)
        self.parameters = ParameterPanel(document)
        self.error_plot: ErrorPlot = ErrorPlot(document, actions)
        self.history = HistoryPanel(document, actions)
        self.terminal = ConsolePanel(document, actions, console)
        self.lesson: LessonPanel | None = None
        if document.opened.lesson:
            self.lesson = LessonPanel(document, actions, guide := Guide(document))
            guide.pointed.connect(partial(show, self))
        self._is_narrow = False
        self.detached: dict[str, Dock] = {}

    def make_docks(self) -> None:
        """The second half of making it."""
        self.docks = {
            "Inspector": Dock("Inspector", self.inspector),
            "Parameters": Dock("Parameters", self.parameters, self.parameters.controls),
            "Plot": Dock("Plot", self.error_plot, self.error_plot.controls),
            "History": Dock("History", self.history, self.history.controls),
            "Console": Dock("Console", self.terminal, self.terminal.controls),
        }
        if self.lesson:
            self.docks["Lesson"] = Dock("Lesson", self.lesson, self.lesson.controls)
        self.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self._place_docks()

    @property
    def network(self) -> NetworkPage:
        return self._page("Network", NetworkPage)

    @property
    def units(self) -> UnitsPage:
        return self._page("Units", UnitsPage)

    @property
    def weights(self) -> WeightsPage:
        return self._page("Weights", WeightsPage)

    @property
    def examples(self) -> ExamplesPage:
        return self._page("Examples", ExamplesPage)

    @property
    def analyse(self) -> AnalysePage:
        return self._page("Analyse", AnalysePage)

    def is_made(self, name: str) -> bool:
        return self._tabs[name].is_made

    @property
    def page(self) -> Page:
        """The tab that has the focus, or else the one in the centre."""
        focus = QApplication.focusWidget()
        held = (name for name, dock in self.detached.items() if focus and dock.isAncestorOf(focus))
        return self._page(next(held, self.tabs.tabText(self.tabs.currentIndex())), Page)

    @property
    def canvas(self) -> Canvas[Any] | None:
        """The picture that has the focus, or else that of the tab."""
        if isinstance(focus := QApplication.focusWidget() or self.focusWidget(), Canvas):
            return focus
        return self.page.zoomer.canvas if isinstance(self.page, PicturePage) else None

    def zoom(self, steps: int | None) -> None:
        """None fits the picture."""
        if isinstance(page := self.page, PicturePage):
            page.zoomer.fit() if steps is None else page.zoomer.zoom_by(steps)

    def show_tab(self, name: str) -> None:
        if name in self.detached:
            self.detached[name].activateWindow()
        else:
            self.tabs.setCurrentWidget(self._tabs[name])
        self._tabs[name].setFocus()

    def show_weights(self) -> None:
        """One unit's go on the grid of units, and any others in the Hinton diagram."""
        if self.document.selection.unit:
            self.show_tab("Units")
            self.units.cycle_weights()
        else:
            self.show_tab("Weights")
            self.weights.show_weights_of(self.document.selection.parts)

    def test(self) -> None:
        self.document.test()
        self.show_tab("Units")

    def rename(self) -> None:
        self.docks["Inspector"].show()
        self.inspector.rename()

    # Layout

    def toggle_dock(self, name: str) -> None:
        dock = self.docks[name]
        dock.setVisible(dock.isHidden())
        if name == "History":
            self.resizeDocks([dock], [dock.minimumSizeHint().width()], Qt.Orientation.Horizontal)
        elif name == "Console" and dock.isVisible():
            self.resizeDocks([dock, self.docks["Plot"]], [1, 1], Qt.Orientation.Horizontal)
            height = max(self.docks["Plot"].height(), round(self.height() * CONSOLE_SHARE))
            self.resizeDocks([dock], [height], Qt.Orientation.Vertical)
            self.terminal.setFocus()

    def show_dock(self, name: str) -> None:
        if self.docks[name].isHidden():
            self.toggle_dock(name)

    def detach(self, name: str = "", *, floating: bool = False) -> None:
        """Move a tab, by default the one in the centre, to a dock. Closing that brings it back."""
        name = name or self.tabs.tabText(self.tabs.currentIndex())
        if self.tabs.count() == 1 or name in self.detached:
            return
        tab, size = self._tabs[name], self.tabs.size()
        self.tabs.removeTab(self.tabs.indexOf(tab))
        self.detached[name] = dock = Dock(name, tab)
        dock.closed.connect(partial(self._attach, name))
        self.addDockWidget(Area.LeftDockWidgetArea, dock)
        tab.show()
        self.resizeDocks([dock], [size.width() // 2], Qt.Orientation.Horizontal)
        if floating:
            dock.setFloating(True)
            dock.resize(size)

    def reset_layout(self) -> None:
        for name in list(self.detached):
            self._attach(name)
        self._place_docks()
        inspector, parameters, error, *_ = self.docks.values()
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        self.resizeDocks([parameters], [SIDE_WIDTH], across)
        self.resizeDocks([inspector, parameters], [self.height() * 48, self.height() * 52], down)
        self.resizeDocks([error], [round(self.height() * PLOT_SHARE)], down)
        self._place_lesson()

    def keep_layout(self, preferences: Preferences) -> None:
        preferences.detached = list(self.detached)
        preferences.keep_layout("docks", self.saveState())

    def restore_layout(self, preferences: Preferences) -> None:
        for name in preferences.detached:
            if name in self._tabs:
                self.detach(name)
        if not self.restoreState(preferences.layout("docks")):
            self.reset_layout()
        self.docks["Console"].hide()
        self._place_lesson()

    def fit_to(self, width: int) -> None:
        if self._is_narrow != (width < ROOM_FOR_LESSON):
            self._is_narrow = not self._is_narrow
            if self.lesson and self.lesson.isVisible() and not self.docks["Lesson"].isFloating():
                self._place_lesson()

    def _place_lesson(self) -> None:
        if (dock := self.docks.get("Lesson")) is None:
            return
        inspector, parameters = self.docks["Inspector"], self.docks["Parameters"]
        if self.tabifiedDockWidgets(dock):
            self.resizeDocks([dock, parameters], [480, 520], Qt.Orientation.Vertical)
        self.addDockWidget(SIDES["Lesson"], dock)
        if dock.isFloating():
            dock.setFloating(False)
        dock.show()
        self.setCorner(Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea)
        if self._is_narrow and not (inspector.isHidden() or inspector.isFloating()):
            self.tabifyDockWidget(inspector, dock)
            dock.raise_()
            self.resizeDocks([dock, parameters], [700, 300], Qt.Orientation.Vertical)
        share = min(round(self.window().width() * LESSON_SHARE), WIDEST_LESSON)
        self.resizeDocks(
            [dock], [SIDE_WIDTH if self._is_narrow else share], Qt.Orientation.Horizontal
        )

    def _show_what_was_asked(self) -> None:
        for view in self.console.inventory.views:
            name = ASKED_FOR[view.kind]
            self.show_dock(name) if name in self.docks else self.show_tab(name)

    def _place_docks(self) -> None:
        for name, dock in self.docks.items():
            self.addDockWidget(SIDES.get(name, Area.BottomDockWidgetArea), dock)
            if dock.isFloating():
                dock.setFloating(False)
            dock.setVisible(name not in ("History", "Console"))

    def _attach(self, name: str) -> None:
        dock = self.detached.pop(name)
        earlier = sum(other not in self.detached for other in TABS[: TABS.index(name)])
        self.tabs.insertTab(earlier, self._tabs[name], name)
        self.removeDockWidget(dock)
        dock.deleteLater()

    def _page(self, name: str, kind: type[SomePage]) -> SomePage:
        page = self._tabs[name].page
        assert isinstance(page, kind)
        return page
