"""Every action, as data. Menus, keys, buttons and tests all reach the same one by its name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from simulator.app.document import commands
from simulator.app.document.document import Document
from simulator.app.document.parts import frozen_parts, lesioned_parts
from simulator.app.look import theme
from simulator.simulation.calls import Call

if TYPE_CHECKING:
    from simulator.app.shell.window import Window

Need = Callable[[Document], str]  # why the action cannot be taken now, or ""


class Face(NamedTuple):
    text: str
    icon: str = ""
    short: str = ""  # for a button, if `text` is too long


@dataclass(frozen=True)
class Action:
    name: str
    face: Face
    run: Callable[[Window], object]
    keys: tuple[str, ...] = ()
    help: str = ""
    need: Need | None = lambda _: ""  # None: it does not even need an open project
    other_face: Callable[[Window], Face | None] = lambda _: None  # such as Pause, for Train
    checked: Callable[[Window], bool] | None = None
    in_view: bool = False  # its keys work only while a view has the focus


def on_document(command: Callable[..., object], *arguments: object) -> Callable[[Window], object]:
    return lambda window: command(window.document, *arguments)


def calling(command: str) -> Callable[[Window], object]:
    return lambda window: window.document.perform(Call(command))


def when(holds: Callable[[Document], object], face: Face) -> Callable[[Window], Face | None]:
    return lambda window: face if holds(window.document) else None


def unless(holds: Callable[[Document], object], reason: str) -> Need:
    return lambda document: "" if holds(document) else reason


def needs_engine(document: Document) -> str:
    waiting = document.frame.missing_kernels
    return needs_examples(document) or "The engine is still being prepared." * bool(waiting)


needs_examples = unless(
    lambda d: d.frame.snapshot.training_set, "This network has nothing to learn yet."
)
needs_part = unless(lambda d: d.selection.parts, "First select a group, a unit or some links.")
needs_ticks = unless(
    lambda d: d.frame.trace and d.frame.trace.ticks > 1, "This example has one tick."
)


def needs_links(document: Document) -> str:
    linked = all(part.frozen(document.network).total for part in document.selection.parts)
    return needs_part(document) or "No links come into these units." * (not linked)


def naming(verb: str, step: Callable[[Document], str]) -> Callable[[Window], Face]:
    """The face of Undo or Redo, which names its step."""
    return lambda window: Face(f"{verb} {step(window.document)}".strip(), verb.lower(), verb)


def tab(number: int, name: str) -> Action:
    return Action(
        f"show_{name.lower()}_tab",
        Face(name),
        lambda w: w.workspace.show_tab(name),
        (f"Ctrl+{number}",),
    )


def dock(name: str) -> Action:
    return Action(
        f"toggle_{name.lower()}", Face(f"{name} Panel"), lambda w: w.workspace.toggle_dock(name),
        checked=lambda w: not w.workspace.docks[name].isHidden(),
    )  # fmt: skip


def look(choice: str) -> Action:
    return Action(
        f"{choice}_theme", Face(f"{choice.capitalize()} Theme"), lambda w: w.choose_theme(choice),
        need=None, checked=lambda w: w.preferences.theme == choice,
    )  # fmt: skip


ViewAction = partial(Action, in_view=True)
SEPARATOR = None
RECENT = "Open Recent"

# fmt: off
MENUS: dict[str, tuple[Action | str | None, ...]] = {
    "&File": (
        Action("open", Face("Open…", "open"), lambda w: w.files.choose(), ("Ctrl+O",),
               "Open a .pdp project or a model.toml.", need=None),
        RECENT,
        SEPARATOR,
        Action("save", Face("Save"), lambda w: w.files.save(), ("Ctrl+S",)),
        Action("save_as", Face("Save As…"), lambda w: w.files.save_as(), ("Ctrl+Shift+S",)),
        SEPARATOR,
        Action("close", Face("Close Project"), lambda w: w.files.close(), ("Ctrl+W",)),
        Action("quit", Face("Quit"), lambda w: w.close(), ("Ctrl+Q",), need=None),
    ),
    "&Edit": (
        Action("undo", Face("Undo", "undo"), on_document(Document.undo), ("Ctrl+Z",),
               need=unless(lambda d: d.frame.undo_label, "There is nothing to undo."),
               other_face=naming("Undo", lambda d: d.frame.undo_label)),
        Action("redo", Face("Redo", "redo"), on_document(Document.redo), ("Ctrl+Shift+Z", "Ctrl+Y"),
               need=unless(lambda d: d.frame.redo_label, "There is nothing to redo."),
               other_face=naming("Redo", lambda d: d.frame.redo_label)),
        SEPARATOR,
        ViewAction("next_unit", Face("Select Next Unit"),
                   on_document(commands.move_unit, 1), ("Ctrl+Shift+Right",)),
        ViewAction("previous_unit", Face("Select Previous Unit"),
                   on_document(commands.move_unit, -1), ("Ctrl+Shift+Left",)),
        ViewAction("unit_above", Face("Select Unit Above"),
                   on_document(commands.move_unit, 0, 1), ("Ctrl+Shift+Up",)),
        ViewAction("unit_below", Face("Select Unit Below"),
                   on_document(commands.move_unit, 0, -1), ("Ctrl+Shift+Down",)),
        ViewAction("deselect", Face("Deselect"), lambda w: w.document.select(parts=()), ("Esc",),
                   need=needs_part),
    ),
    "&Network": (
        ViewAction("lesion", Face("Lesion", "lesion"), on_document(commands.toggle_lesion), ("L",),
                   "A lesion silences what is selected. Healing brings it back exactly.",
                   needs_part, when(commands.selection_is_lesioned, Face("Heal", "heal"))),
        Action("lesion_share", Face("Lesion a Random Share", "dice", "Lesion at random"),
               lambda w: w.workspace.inspector.lesion_share(), (),
               "Lesion the share of the selection that the inspector shows.", needs_part),
        ViewAction("freeze", Face("Freeze", "freeze"), on_document(commands.toggle_freeze), ("F",),
                   "Frozen links do not learn. For units, it is the links into them.",
                   needs_links, when(commands.selection_is_frozen, Face("Thaw", "freeze"))),
        ViewAction("show_weights", Face("Show Weights", "weights", "Weights"),
                   lambda w: w.workspace.show_weights(), ("W",), need=needs_part),
        SEPARATOR,
        Action("heal_all", Face("Heal All", short="Heal all"), calling("heal"),
               need=unless(lambda d: lesioned_parts(d.network), "Nothing is lesioned.")),
        Action("thaw_all", Face("Thaw All", short="Thaw all"), calling("thaw"),
               need=unless(lambda d: frozen_parts(d.network), "Nothing is frozen.")),
    ),
    "&Run": (
        Action("train", Face("Train", "play"), on_document(commands.toggle_training),
               ("Ctrl+Return", "Ctrl+Enter"), "Pausing never changes the result.",
               needs_examples, when(lambda d: d.training, Face("Pause", "pause"))),
        Action("stop", Face("Stop"), on_document(Document.pause), ("Ctrl+.",),
               need=unless(lambda d: d.training, "Nothing is running.")),
        Action("step", Face("Step", "step"), on_document(Document.step), ("Ctrl+U",),
               "Make one weight update.", needs_engine),
        Action("test", Face("Test", "test"), lambda w: w.workspace.test(), ("Ctrl+T",),
               "Score every example, without learning.", needs_engine),
        SEPARATOR,
        Action("reset", Face("Reset", "reset"), calling("reset"), ("Ctrl+R",),
               "Go back to the starting weights of this seed. The curve stays, in grey."),
        Action("reseed", Face("Reset with New Seed", "dice"), on_document(commands.reset_with_seed),
               ("Ctrl+Shift+R",), "Start again from other random weights."),
        SEPARATOR,
        Action("train_anyway", Face("Train Anyway", short="Train anyway"),
               on_document(commands.train_anyway), (),
               "Set 'Good batches to stop' to 0, and train.", needs_examples),
        Action("halve_rate", Face("Go Back and Halve the Rate", short="Go back and halve the rate"),
               on_document(commands.go_back_and_halve_rate), (),
               "Undo the last stretch of training, and halve the learning rate."),
    ),
    "E&xample": (
        ViewAction("previous_example", Face("Previous Example"),
                   on_document(commands.move_example, -1), ("Up",), need=needs_examples),
        ViewAction("next_example", Face("Next Example"),
                   on_document(commands.move_example, 1), ("Down",), need=needs_examples),
        SEPARATOR,
        ViewAction("play", Face("Play", "play"), lambda w: w.workspace.playback.toggle(),
                   ("Space",), need=needs_ticks, other_face=lambda w:
                   Face("Stop Playing", "pause") if w.workspace.playback.isActive() else None),
        ViewAction("previous_tick", Face("Previous Tick", "previous"),
                   on_document(commands.move_tick, -1), ("Left",), need=needs_ticks),
        ViewAction("next_tick", Face("Next Tick", "next"),
                   on_document(commands.move_tick, 1), ("Right",), need=needs_ticks),
        ViewAction("previous_event", Face("Previous Event"),
                   on_document(commands.move_event, -1), ("Shift+Left",), need=needs_ticks),
        ViewAction("next_event", Face("Next Event"),
                   on_document(commands.move_event, 1), ("Shift+Right",), need=needs_ticks),
        ViewAction("first_tick", Face("First Tick", "first"),
                   lambda w: w.document.select(tick=0), ("Home",), need=needs_ticks),
        ViewAction("last_tick", Face("Last Tick", "last"),
                   lambda w: w.document.select(tick=None), ("End",), need=needs_ticks),
    ),
    "&View": (
        tab(1, "Network"), tab(2, "Units"), tab(3, "Weights"),
        SEPARATOR,
        ViewAction("zoom_in", Face("Zoom In", "plus"),
                   lambda w: w.workspace.page.zoomer.zoom_by(1), ("+", "=")),
        ViewAction("zoom_out", Face("Zoom Out", "minus"),
                   lambda w: w.workspace.page.zoomer.zoom_by(-1), ("-",)),
        ViewAction("zoom_fit", Face("Fit", "fit"), lambda w: w.workspace.page.zoomer.fit(), ("0",)),
        Action("log_scale", Face("Error on a Log Scale", short="Log scale"),
               lambda w: w.workspace.error_plot.toggle_log(),
               checked=lambda w: w.workspace.error_plot.log),
        SEPARATOR,
        dock("Inspector"), dock("Parameters"), dock("Error"),
        Action("reset_layout", Face("Reset Layout"), lambda w: w.workspace.reset_layout()),
        SEPARATOR,
        *map(look, theme.CHOICES),
    ),
    "&Help": (
        Action("keys", Face("Keys"), lambda w: w.menus.show_keys(), ("F1",), need=None),
    ),
}
# fmt: on

ACTIONS = {item.name: item for menu in MENUS.values() for item in menu if isinstance(item, Action)}
