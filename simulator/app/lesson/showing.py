"""Opening the view that a step is about, on the things that it names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from simulator.app.document.document import Document
from simulator.app.document.parts import LinkPart, Part, UnitPart
from simulator.lessons import View
from simulator.model.errors import SimulatorError
from simulator.model.network import Network
from simulator.model.sites import Units, sites_at

if TYPE_CHECKING:
    from simulator.app.shell.workspace import Workspace


def show(workspace: Workspace, view: View) -> None:
    """What does not exist, yet or any longer, is passed over."""
    document = workspace.document
    _select(document, view)
    if view.view == "error":
        workspace.show_dock("Plot")
        for option in ("epochs", "log"):
            if getattr(view, option) and not getattr(workspace.error_plot.plot, option):
                workspace.error_plot.toggle(option)
    elif view.study is None:
        workspace.show_tab(view.view.capitalize())
    elif view.study in document.frame.snapshot.studies:
        workspace.show_tab("Analyse")
        workspace.analyse.show_study(view.study, view.column, view.by_example)
    if view.view == "weights":
        workspace.weights.show_weights_of(tuple(_parts(document.network, view)))
        workspace.weights.show_change_since(view.since)
    document.changed.emit()


def _select(document: Document, view: View) -> None:
    if view.on in document.frame.snapshot.sets:
        document.select(on=view.on)
    if view.example is not None and document.examples:
        with suppress(SimulatorError):
            document.select(example=document.examples.find(view.example), tick=None)
    if view.tick is not None:
        document.select(tick=view.tick)
    document.select(parts=() if view.view == "weights" else tuple(_parts(document.network, view)))


def _parts(network: Network, view: View) -> Iterator[Part]:
    for address in view.select:
        with suppress(SimulatorError):
            for site in sites_at(network, address):
                if not isinstance(site, Units):
                    yield LinkPart(site.projection.key)
                elif site.chosen.all():
                    yield UnitPart(site.group.name)
                else:
                    yield from (
                        UnitPart(site.group.name, int(n)) for n in np.flatnonzero(site.chosen)
                    )
