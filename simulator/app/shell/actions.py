"""The declarations of all the actions, which menus, keys, buttons and tests look up by name."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMainWindow, QMenu

from simulator.app.document import building, commands
from simulator.app.document.document import Document
from simulator.app.document.tasks import TaskList
from simulator.app.lesson.guide import Guide
from simulator.app.look import theme
from simulator.app.manual.links import open_manual
from simulator.app.preferences import Preferences
from simulator.app.shell import preconditions as pre
from simulator.app.shell.action import (
    SEPARATOR,
    Action,
    DynamicSubmenu,
    Label,
    MenuItems,
    Submenu,
    actions_in,
)
from simulator.app.shell.exports import Exports
from simulator.app.shell.opener import Opener
from simulator.app.shell.project_view import TABS, ProjectView
from simulator.app.shell.saver import Saver
from simulator.app.shell.search import CommandSearch
from simulator.app.shell.shortcuts import ShortcutList
from simulator.app.shell.trusted_folders import TrustedFolders
from simulator.app.widgets.controls import escape_mnemonics
from simulator.simulation.calls import Call
from simulator.simulation.command import Command
from simulator.simulation.simulation import Simulation
from simulator.simulation.starters import STARTERS

OnProjectView = Callable[[ProjectView], object]


def _new_action(name: str, keys: tuple[str, ...] = ()) -> Action[Opener]:
    starter = STARTERS[name]
    label = Label(starter.title + ("…" if starter.build else ""))
    return Action(f"new_{name}", label, Opener, lambda o: o.new(starter), keys, starter.help)


def _tab_action(number: int, name: str) -> Action[ProjectView]:
    keys = (f"Ctrl+{number}",)
    return Action(
        f"show_{name.lower()}_tab", Label(name), ProjectView, lambda v: v.show_tab(name), keys
    )


def _dock_action(
    name: str, icon: str = "", keys: tuple[str, ...] = (), requires: pre.Precondition | None = None
) -> Action[ProjectView]:
    return Action(
        f"toggle_{name.lower()}", Label(f"{name} Panel", icon),
        ProjectView, lambda v: v.toggle_dock(name), keys, requires=requires,
        checked=lambda v: name in v.docks and not v.docks[name].isHidden(),
    )  # fmt: skip


def _theme_action(choice: str) -> Action[Preferences]:
    def choose(preferences: Preferences) -> None:
        preferences.theme = choice
        theme.apply(choice)

    label = Label(f"{choice.capitalize()} Theme")
    return Action(
        f"{choice}_theme", label, Preferences, choose, checked=lambda p: p.theme == choice
    )


def _manual_action(name: str, label: Label, page: str) -> Action[QMainWindow]:
    return Action(f"help_{name}", label, QMainWindow, lambda _: open_manual(page))


def _perform(command: Command[Any, [], Any]) -> Callable[[Document], object]:
    """Return a function that gives a document a command that takes no arguments."""
    return lambda document: document.perform(Call(command))


def _in_tab(name: str, run: OnProjectView) -> OnProjectView:
    """Return a function that brings a tab forward, and then calls `run`."""

    def show_and_run(view: ProjectView) -> None:
        view.show_tab(name)
        run(view)

    return show_and_run


def _tab_option(name: str, read: OnProjectView) -> Callable[[ProjectView], bool]:
    """Return a function that reads a tab's option, which is off until the tab has been built."""
    return lambda view: view.is_built(name) and bool(read(view))


def _undo_label(verb: str, step: str) -> Label:
    return Label(f"{verb} {step}".strip(), verb.lower(), verb)


def _do_step_label(guide: Guide) -> Label | None:
    if guide.is_doing:
        return Label("Stop Doing This Step", short="Stop")
    return None if guide.step.do else Label("Show This Step", short="Show me")


def _expand_plot_label(view: ProjectView) -> Label | None:
    if view.is_plot_expanded:
        return Label("Shrink the Plot", short="Shrink")
    has_runs = view.document.frame.snapshot.earlier_runs
    return Label("Compare Runs", short="Compare runs") if has_runs else None


def _list_snapshots(document: Document, menu: QMenu) -> None:
    for name in document.frame.snapshot.kept_weights:
        submenu, perform = menu.addMenu(escape_mnemonics(name)), document.perform
        submenu.addAction("Go Back to It", partial(perform, Call(Simulation.recall_weights, name)))
        submenu.addAction("Delete", partial(perform, Call(Simulation.forget_weights, name)))


# fmt: off
FILE_MENU: MenuItems = (
    Submenu("New", (
        _new_action("feed_forward", ("Ctrl+N",)),
        _new_action("simple_recurrent"),
        _new_action("continuous"),
        Action("new_from_table", Label("From My Table…", short="From my table…"),
               Opener, Opener.choose_table, (),
               "Make a network that learns a column of a CSV file or a workbook."),
        _new_action("empty"),
    )),
    Action("open", Label("Open…", "open"), Opener, Opener.choose_file, ("Ctrl+O",),
           "Open a .pdp project, a model.toml, a Lens script or a table."),
    DynamicSubmenu("Open Recent", Opener, Opener.list_recent, "Nothing yet"),
    Action("rerun_script", Label("Run the Script Again", short="Run again"),
           Opener, Opener.rerun_script, ("F5",), "Open it afresh, as it is now.", pre.has_script),
    DynamicSubmenu("Trusted Folders", TrustedFolders, TrustedFolders.fill_menu, "None"),
    SEPARATOR,
    Action("save", Label("Save"), Saver, Saver.save, ("Ctrl+S",)),
    Action("save_as", Label("Save As…"), Saver, Saver.save_as, ("Ctrl+Shift+S",)),
    SEPARATOR,
    Action("report", Label("Save Report…", short="Save report…"), Exports, Exports.write_report,
           ("Ctrl+E",), "Write the report as one HTML file, and open it in your browser."),
    Action("add_to_report", Label("Add Picture to Report", "report"),
           Exports, Exports.add_to_report, (), "As it is now. Its caption is in the Report tab."),
    Action("add_numbers", Label("Add Picture's Numbers to Report"), Exports, Exports.add_numbers),
    SEPARATOR,
    Action("save_image", Label("Save Picture…"), Exports, Exports.save_image),
    Action("save_table", Label("Save Picture's Numbers as CSV…"), Exports, Exports.save_table),
    Action("save_outputs", Label("Record Outputs…"), Exports, Exports.save_outputs, (),
           "Write the outputs and targets of each example of the set shown.", pre.can_run),
    SEPARATOR,
    Action("save_weights", Label("Save Weights…"), Exports, Exports.save_weights),
    Action("load_weights", Label("Load Weights…"), Exports, Exports.load_weights),
    SEPARATOR,
    Action("close", Label("Close Project"), Saver, Saver.close_project, ("Ctrl+W",)),
    Action("quit", Label("Quit"), QMainWindow, QMainWindow.close, ("Ctrl+Q",)),
)

EDIT_MENU: MenuItems = (
    Action("undo", Label("Undo", "undo"), Document, Document.undo, ("Ctrl+Z",),
           requires=pre.can_undo, relabel=lambda d: _undo_label("Undo", d.frame.undo_label)),
    Action("redo", Label("Redo", "redo"), Document, Document.redo, ("Ctrl+Shift+Z", "Ctrl+Y"),
           requires=pre.can_redo, relabel=lambda d: _undo_label("Redo", d.frame.redo_label)),
    SEPARATOR,
    Action("copy_image", Label("Copy Picture"), Exports, Exports.copy_image, ("Ctrl+Shift+C",)),
    Action("copy_script", Label("Copy History as Python", short="Copy as Python"),
           Exports, Exports.copy_script, (), "A script that repeats every step, exactly.",
           pre.can_repeat),
    SEPARATOR,
    Action("next_unit", Label("Select Next Unit"),
           Document, lambda d: commands.move_unit(d, 1), ("Ctrl+Shift+Right",), in_view=True),
    Action("previous_unit", Label("Select Previous Unit"),
           Document, lambda d: commands.move_unit(d, -1), ("Ctrl+Shift+Left",), in_view=True),
    Action("unit_above", Label("Select Unit Above"),
           Document, lambda d: commands.move_unit(d, 0, 1), ("Ctrl+Shift+Up",), in_view=True),
    Action("unit_below", Label("Select Unit Below"),
           Document, lambda d: commands.move_unit(d, 0, -1), ("Ctrl+Shift+Down",), in_view=True),
    Action("deselect", Label("Deselect"), Document, lambda d: d.select(parts=()), ("Esc",),
           requires=pre.has_selection, in_view=True),
)

NETWORK_MENU: MenuItems = (
    Action("add_group", Label("Add Group", short="Add group"), Document, building.add_group,
           ("Ctrl+G",), "Or double-click the diagram."),
    Action("rename", Label("Rename Group"), ProjectView, ProjectView.rename_group, ("F2",),
           requires=pre.has_selected_group, in_view=True),
    Action("place_units", Label("Place Units Freely"), Document, building.toggle_unit_places, (),
           "Then drag each unit of the group, in the Network tab.", pre.has_selected_group,
           lambda d: Label("Put Units in Rows") if building.selection_is_placed(d) else None),
    Action("remove", Label("Remove"), Document, building.remove_selection, ("Del", "Backspace"),
           "Take out what is selected.", pre.has_selection, in_view=True),
    Action("resize_to_fit", Label("Resize Groups to Fit the Set", short="Resize group"),
           Document, building.resize_to_fit, requires=pre.has_wrong_size),
    SEPARATOR,
    Action("lesion", Label("Lesion", "lesion"), Document, commands.toggle_lesion, ("L",),
           "A lesion silences what is selected. Healing brings it back exactly.", pre.has_selection,
           lambda d: Label("Heal", "heal") if commands.selection_is_lesioned(d) else None,
           in_view=True),
    Action("lesion_share", Label("Lesion a Random Share", "dice", "Lesion at random"),
           ProjectView, lambda v: v.inspector.lesion_share(), (),
           "Lesion the share of the selection that the inspector shows.", pre.has_selection),
    Action("freeze", Label("Freeze", "freeze"), Document, commands.toggle_freeze, ("F",),
           "Frozen links do not learn. For units, it is the links into them.",
           pre.has_selected_links,
           lambda d: Label("Thaw", "freeze") if commands.selection_is_frozen(d) else None,
           in_view=True),
    Action("show_weights", Label("Show Weights", "weights", "Weights"),
           ProjectView, ProjectView.show_weights, ("W",), requires=pre.has_selection, in_view=True),
    SEPARATOR,
    Action("randomize", Label("Randomise"),
           Document, lambda d: commands.on_selection(d, Simulation.randomize), (),
           "Draw new weights for the selected links, or those into the selected units.",
           pre.has_selected_links),
    Action("heal_all", Label("Heal All", short="Heal all"), Document, _perform(Simulation.heal),
           requires=pre.has_lesions),
    Action("thaw_all", Label("Thaw All", short="Thaw all"), Document, _perform(Simulation.thaw),
           requires=pre.has_frozen_links),
    SEPARATOR,
    Action("keep_weights", Label("Take a Snapshot of the Weights…", short="Take a snapshot…"),
           Exports, Exports.keep_weights, (), "Keep a copy, to compare with or go back to."),
    DynamicSubmenu("Snapshots", Document, _list_snapshots, "None yet"),
)

RUN_MENU: MenuItems = (
    Action("train", Label("Train", "play"), Document, commands.toggle_training,
           ("Ctrl+Return", "Ctrl+Enter"), "Pausing never changes the result.",
           pre.can_train_or_pause, lambda d: Label("Pause", "pause") if d.training else None),
    Action("stop", Label("Stop"), TaskList, TaskList.cancel, ("Ctrl+.",),
           "Pause training, and cancel whatever else is under way."),
    Action("step", Label("Step", "step"), Document, Document.step, ("Ctrl+U",),
           "Make one weight update.", pre.can_run),
    Action("test", Label("Test", "test"), ProjectView, ProjectView.test, ("Ctrl+T",),
           "Score every example, without learning.", pre.can_run),
    Action("scoring_rule", Label("Scoring Rule and Reaction Time…", short="Scoring rule…"),
           ProjectView, ProjectView.choose_rule, (),
           "Choose how responses are read and judged, and when an event has settled."),
    SEPARATOR,
    Action("reset", Label("Reset", "reset"), Document, _perform(Simulation.reset), ("Ctrl+R",),
           "Go back to the starting weights of this seed. The run is kept, to compare with."),
    Action("reseed", Label("Reset with New Seed", "dice"), Document, commands.reset_with_seed,
           ("Ctrl+Shift+R",), "Start again from other random weights."),
    Action("clear_momentum", Label("Clear Momentum"), Document, _perform(Simulation.clear_momentum),
           (), "Forget earlier updates, so that a new stage of training starts from rest."),
    SEPARATOR,
    Action("train_anyway", Label("Train Anyway", short="Train anyway"),
           Document, lambda d: commands.train_anyway(d, "min_crit_batches"), (),
           "Set 'Good batches to stop' to 0, and train.", pre.has_examples),
    Action("train_on_regardless", Label("Train Past the Best Validation"),
           Document, lambda d: commands.train_anyway(d, "patience"), (),
           "Set 'Patience' to 0, and train.", pre.has_examples),
    Action("halve_rate", Label("Go Back and Halve the Rate", short="Go back and halve the rate"),
           Document, commands.go_back_and_halve_rate, (),
           "Undo the last stretch of training, and halve the learning rate."),
)

EXAMPLE_MENU: MenuItems = (
    Action("add_examples", Label("Add Examples", short="Add examples"),
           ProjectView, _in_tab("Examples", lambda v: v.examples.add_examples())),
    Action("generate_examples", Label("Generate…", short="Generate"),
           ProjectView, _in_tab("Examples", lambda v: v.examples.generate())),
    Action("import_examples", Label("Import…", short="Import"),
           ProjectView, _in_tab("Examples", lambda v: v.examples.choose_import())),
    Action("choose_set", Label("Choose the Training Set", short="Choose another set"),
           ProjectView, lambda v: v.toolbar.sets.showPopup(), requires=pre.has_sets),
    SEPARATOR,
    Action("paint", Label("Paint Inputs", "paint"),
           ProjectView, _in_tab("Units", lambda v: v.units.toggle_painting()), (),
           "Change the inputs by hand, and watch the response.", pre.has_examples,
           checked=_tab_option("Units", lambda v: v.units.grids.painting)),
    Action("compare", Label("Intact Beside Lesioned", "compare"),
           ProjectView, _in_tab("Units", lambda v: v.units.toggle_comparing()), (),
           "Show what the network would do if it were healed.", pre.has_lesions,
           checked=_tab_option("Units", lambda v: v.document.frame.intact)),
    SEPARATOR,
    Action("previous_example", Label("Previous Example"),
           Document, lambda d: commands.move_example(d, -1), ("Up",),
           requires=pre.has_examples, in_view=True),
    Action("next_example", Label("Next Example"),
           Document, lambda d: commands.move_example(d, 1), ("Down",),
           requires=pre.has_examples, in_view=True),
    SEPARATOR,
    Action("run_example", Label("Run the Example", "play", "Run"),
           ProjectView, ProjectView.run_example, (), "Watch the units respond, tick by tick.",
           pre.has_examples,
           lambda v: Label("Stop Running", "pause", "Stop") if v.playback.isActive() else None),
    Action("play", Label("Play", "play"), ProjectView, lambda v: v.playback.toggle(), ("Space",),
           requires=pre.has_ticks, in_view=True,
           relabel=lambda v: Label("Stop Playing", "pause") if v.playback.isActive() else None),
    Action("previous_tick", Label("Previous Tick", "previous"),
           Document, lambda d: commands.move_tick(d, -1), ("Left",),
           requires=pre.has_ticks, in_view=True),
    Action("next_tick", Label("Next Tick", "next"),
           Document, lambda d: commands.move_tick(d, 1), ("Right",),
           requires=pre.has_ticks, in_view=True),
    Action("previous_event", Label("Previous Event"),
           Document, lambda d: commands.move_event(d, -1), ("Shift+Left",),
           requires=pre.has_ticks, in_view=True),
    Action("next_event", Label("Next Event"),
           Document, lambda d: commands.move_event(d, 1), ("Shift+Right",),
           requires=pre.has_ticks, in_view=True),
    Action("previous_update", Label("Previous Unit Update", "previous", "Back"),
           Document, lambda d: commands.move_update(d, -1), (",",),
           requires=pre.has_unit_updates, in_view=True),
    Action("next_update", Label("Next Unit Update", "next", "Update one unit"),
           Document, lambda d: commands.move_update(d, 1), (".",),
           "A green ring marks the unit. After the last update comes the first.",
           pre.has_unit_updates, in_view=True),
    Action("replay", Label("Settle Again", "dice", "Settle again"), Document, commands.replay,
           ("R",), "Run this example again, with new random numbers.", pre.has_examples,
           in_view=True),
    Action("first_tick", Label("First Tick", "first"), Document, lambda d: d.select(tick=0),
           ("Home",), requires=pre.has_ticks, in_view=True),
    Action("last_tick", Label("Last Tick", "last"), Document, lambda d: d.select(tick=None),
           ("End",), requires=pre.has_ticks, in_view=True),
)

LESSON_MENU: MenuItems = (
    Action("do_step", Label("Do This Step", short="Do it"), Guide, Guide.do_or_stop,
           ("Ctrl+Shift+D",), "Have it done for you. One Undo takes it back.", pre.has_lesson,
           _do_step_label),
    Action("check_step", Label("Check This Step", short="Check"), Guide, Guide.check, (),
           "Count it as done, and see what came of it.", pre.can_check_step),
    Action("restart_step", Label("Restart Here", short="Restart here"), Guide, Guide.restart, (),
           "Rebuild the state in which this step begins. Your answers stay.", pre.has_lesson),
    SEPARATOR,
    Action("previous_step", Label("Previous Step"), Guide, lambda g: g.go_to(g.number - 1),
           ("Ctrl+[",), requires=pre.has_lesson),
    Action("next_step", Label("Next Step", short="Next"), Guide, Guide.go_on, ("Ctrl+]",),
           requires=pre.has_begun_lesson),
    SEPARATOR,
    Action("make_handout", Label("Make a Handout…"), Exports, Exports.make_handout, (),
           "Write one file for a class, without explanations, answers or Do it.",
           pre.has_whole_lesson),
)

VIEW_MENU: MenuItems = (
    *(_tab_action(number, name) for number, name in enumerate(TABS, start=1)),
    Action("tab_beside", Label("Move Tab to the Side"), ProjectView, ProjectView.detach),
    Action("tab_apart", Label("Move Tab to Its Own Window"),
           ProjectView, lambda v: v.detach(floating=True)),
    SEPARATOR,
    Action("zoom_in", Label("Zoom In", "plus"), ProjectView, lambda v: v.zoom(1), ("+", "="),
           in_view=True),
    Action("zoom_out", Label("Zoom Out", "minus"), ProjectView, lambda v: v.zoom(-1), ("-",),
           in_view=True),
    Action("zoom_fit", Label("Fit", "fit"), ProjectView, ProjectView.zoom_to_fit, ("0",),
           in_view=True),
    SEPARATOR,
    Submenu("Diagram", (
        Action("single_links", Label("Single Links", short="Single links"),
               ProjectView, _in_tab("Network", lambda v: v.network.toggle_links()), (),
               "Draw every link, coloured by its sign.", pre.has_few_units,
               checked=_tab_option("Network", lambda v: v.network.canvas.picture.single_links)),
        Action("tidy", Label("Tidy"), Document, _perform(Simulation.tidy_layout), (),
               "Lay the groups out afresh.", pre.has_moved_groups),
    )),
    Submenu("Weights", (
        Action("lock_scale", Label("Lock the Scale", "lock"),
               ProjectView, _in_tab("Weights", lambda v: v.weights.toggle_lock()),
               checked=_tab_option("Weights", lambda v: v.weights.canvas.picture.locked)),
        Action("greyscale", Label("Black and White, for Print"),
               ProjectView, _in_tab("Weights", lambda v: v.weights.toggle_greyscale()),
               checked=_tab_option("Weights", lambda v: v.weights.canvas.picture.greyscale)),
    )),
    Submenu("Plot", (
        Action("expand_plot", Label("Enlarge the Plot", short="Enlarge"),
               ProjectView, ProjectView.toggle_plot_size, ("Ctrl+Shift+P",),
               "Fill the centre with the plot, above a table of the runs.",
               relabel=_expand_plot_label),
        Action("log_scale", Label("Log Scale", short="Log"),
               ProjectView, lambda v: v.error_plot.toggle("log"),
               checked=lambda v: v.error_plot.plot.log),
        Action("epochs", Label("Count in Epochs", short="Epochs"),
               ProjectView, lambda v: v.error_plot.toggle("epochs"),
               checked=lambda v: v.error_plot.plot.epochs),
        Action("add_plot", Label("Add Plot", "plus"),
               ProjectView, lambda v: v.error_plot.add_plot()),
    )),
    SEPARATOR,
    _dock_action("Lesson", requires=pre.has_lesson),
    *map(_dock_action, ("Inspector", "Parameters", "Plot", "Test")),
    _dock_action("History", "history"),
    _dock_action("Console", keys=("Ctrl+L",)),
    Action("reset_layout", Label("Reset Layout"), ProjectView, ProjectView.reset_layout),
    SEPARATOR,
    *map(_theme_action, theme.CHOICES),
)

HELP_MENU: MenuItems = (
    _manual_action("manual", Label("Manual"), "index.md"),
    _manual_action("tutorial", Label("Tutorial", short="Read the 20-minute tutorial"),
                   "tutorial.md"),
    _manual_action("glossary", Label("Glossary"), "glossary.md"),
    SEPARATOR,
    Action("keys", Label("Keys"),
           QMainWindow, lambda window: ShortcutList(window, ACTIONS.values()).show(), ("F1",)),
    Action("search", Label("Find a Command…"),
           QMainWindow, lambda window: CommandSearch(window).open(), ("Ctrl+K",)),
)
# fmt: on

MENUS = {
    "&File": FILE_MENU,
    "&Edit": EDIT_MENU,
    "&Network": NETWORK_MENU,
    "&Run": RUN_MENU,
    "E&xample": EXAMPLE_MENU,
    "&Lesson": LESSON_MENU,
    "&View": VIEW_MENU,
    "&Help": HELP_MENU,
}
ACTIONS: dict[str, Action[Any]] = {
    action.name: action for items in MENUS.values() for action in actions_in(items)
}
