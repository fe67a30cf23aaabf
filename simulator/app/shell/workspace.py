"""The views of one open project, in tabs and docks."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from simulator.app.document.document import Document
from simulator.app.inspector.panel import Inspector
from simulator.app.network.page import NetworkPage
from simulator.app.parameters.panel import ParameterPanel
from simulator.app.plots.error_plot import ErrorPlot
from simulator.app.shell.actions import ACTIONS
from simulator.app.shell.damage_chip import DamageChip
from simulator.app.shell.toolbar import Toolbar
from simulator.app.units.page import UnitsPage
from simulator.app.units.playback import Playback
from simulator.app.weights.page import WeightsPage
from simulator.app.widgets.page import Page
from simulator.app.widgets.view import Actions

SIDE_WIDTH = 300
PLOT_SHARE = 0.24  # of the height
Area = Qt.DockWidgetArea


class Workspace(QMainWindow):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.document = document
        document.setParent(self)
        self.playback: Playback = Playback(document)
        self.toolbar = Toolbar(document, actions)
        self.setMenuWidget(self.toolbar)

        self.network = NetworkPage(document, actions)
        self.units = UnitsPage(document, actions)
        self.weights = WeightsPage(document, actions)
        self._pages = {"Network": self.network, "Units": self.units, "Weights": self.weights}
        self.tabs = QTabWidget()
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.addActions([actions[name] for name, action in ACTIONS.items() if action.in_view])
        for name, page in self._pages.items():
            self.tabs.addTab(page, name)
        self.tabs.currentChanged.connect(lambda: self.page.setFocus())
        self.chip = DamageChip(document, actions)
        self.tabs.setCornerWidget(self.chip)
        self.setCentralWidget(self.tabs)

        self.inspector: Inspector = Inspector(document, actions)
        self.parameters = ParameterPanel(document)
        self.error_plot: ErrorPlot = ErrorPlot(document, actions)
        self.docks: dict[str, QDockWidget] = {}
        self.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self._dock("Inspector", self.inspector, Area.RightDockWidgetArea)
        self._dock("Parameters", self.parameters, Area.RightDockWidgetArea)
        self._dock("Error", self.error_plot, Area.BottomDockWidgetArea)

    @property
    def page(self) -> Page:
        """The tab that is showing."""
        page = self.tabs.currentWidget()
        assert isinstance(page, Page)
        return page

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentWidget(self._pages[name])

    def show_weights(self) -> None:
        self.show_tab("Weights")
        self.weights.show_weights_of(self.document.selection.parts)

    def test(self) -> None:
        self.document.test()
        self.show_tab("Units")

    def toggle_dock(self, name: str) -> None:
        self.docks[name].setVisible(self.docks[name].isHidden())

    def reset_layout(self) -> None:
        for dock in self.docks.values():
            dock.show()
        self.resizeDocks([self.docks["Parameters"]], [SIDE_WIDTH], Qt.Orientation.Horizontal)
        plot_height = round(self.height() * PLOT_SHARE)
        self.resizeDocks([self.docks["Error"]], [plot_height], Qt.Orientation.Vertical)

    def _dock(self, name: str, view: QWidget, area: Qt.DockWidgetArea) -> None:
        self.docks[name] = dock = QDockWidget(name)
        dock.setObjectName(name)
        dock.setTitleBarWidget(QWidget())  # each view has its own heading
        dock.setWidget(view)
        self.addDockWidget(area, dock)
