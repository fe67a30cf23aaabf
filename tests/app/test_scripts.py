"""Lens scripts and the console, in the window."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

import simulator
from simulator.app.document.parts import UnitPart
from simulator.app.plots.curves import curves_of, quantities
from simulator.cli import main
from tests.app.user import links, same_weights
from tests.lens.conftest import SCRIPTS

XOR = "I: 0 0 T: 0;\nI: 0 1 T: 1;\nI: 1 0 T: 1;\nI: 1 1 T: 0;\n"
SETUP = "addNet small 2 3 1\nloadExamples xor.ex\n"


@pytest.fixture
def script(tmp_path):
    """Writes a script beside a set of examples."""
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "xor.ex").write_text(XOR)

    def write(text):
        (folder / "s.in").write_text(text)
        return folder / "s.in"

    return write


@pytest.fixture
def bundled(tmp_path):
    """Gives the path of a copy of one of the scripts in `SCRIPTS`."""
    return shutil.copytree(SCRIPTS, tmp_path / "scripts").joinpath


@pytest.fixture
def small(user, script):
    user.open(script(SETUP))
    return user


def printed(user):
    user.wait_for(lambda: not user.views.console.unread)
    return user.views.terminal.transcript.toPlainText()


def command(user, line):
    """Types a line, and gives the last line that it printed."""
    user.type(user.views.terminal.prompt, line)
    return printed(user).splitlines()[-1]


def begin(user, path):
    before = user.window.has_project and user.views
    user.window.opener.open(path)
    user.wait_for(lambda: user.window.has_project and user.views is not before)


def answer(user, text):
    box = user.dialog(QMessageBox)
    question = box.text()
    user.click(next(b for b in box.buttons() if text in b.text()), settle=False)
    user.window.activateWindow()
    # A quick script may ask its next question before the window has become active.
    user.wait_for(lambda: user.window.isActiveWindow() or QApplication.activeModalWidget())
    return question


def test_a_script_builds_trains_and_prints(user, script):
    user.open(path := script(f"{SETUP}puts {{<b>hello</b>}}\ntrain 20\nviewLinks"))
    assert user.snapshot.progress.updates == 20 and user.status == "Ran s.in."
    assert "<b>hello</b>" in printed(user)
    assert user.views.page is user.views.weights
    assert not user.document.frame.undo_label and user.document.modified
    assert same_weights(user.snapshot, simulator.load(path).snapshot())


@pytest.mark.parametrize("endless", ["train 1e9", "while 1 {train 1}"])
def test_training_is_live_and_can_be_stopped(user, script, endless):
    home = Path.cwd()
    begin(user, script(f"{SETUP}setObj minCritBatches 0\n{endless}"))
    user.watch_training()
    user.watch_training()
    assert user.window.preferences.launch_folder == home != Path.cwd()
    user.tool("train")
    assert printed(user).endswith("Stopped.\n") and Path.cwd() == home
    assert int(command(user, "getObj totalUpdates")) == user.snapshot.progress.updates > 0


def test_a_script_that_has_no_examples_yet_can_be_paused(user, script):
    begin(user, script("puts begun; while 1 {}"))
    user.wait_for(lambda: "begun" in printed(user))
    assert user.status == "Running."
    user.tool("train")
    assert printed(user).endswith("Stopped.\n")


def test_a_flood_of_output_can_be_stopped_and_closed(user, script):
    begin(user, script("while 1 {puts [incr n]}"))
    user.wait_for(lambda: user.views.terminal.transcript.blockCount() > 1000)
    user.press("Ctrl+.")
    assert printed(user).endswith("Stopped.\n")
    user.type(user.views.terminal.prompt, "while 1 {}", settle=False)
    user.window.projects.close_project()
    assert not user.window.has_project


def test_a_failed_script_leaves_the_open_project_with_its_undo(on_off, script):
    user, views = on_off, on_off.views
    user.tool("step")
    user.window.opener.open(script(f"{SETUP}train 5\nconnectGroups input hiden"))
    answer(user, "Discard")
    assert "failed after it had trained" in answer(user, "Go Back")
    assert "s.in, line 4" in user.banner and "connectGroups input hiden" in user.banner
    assert user.views is views and views.isVisible() and user.snapshot.progress.updates == 1
    user.tool("undo")
    assert user.snapshot.progress.updates == 0


def test_with_nothing_to_lose_a_failed_script_keeps_what_it_made(user, script):
    user.open(script(f"{SETUP}oops"))
    assert "line 3" in user.banner and "line 3" in printed(user)
    assert command(user, "getObj numGroups") == "4"


def test_a_script_that_fails_after_training_can_be_kept_in_place_of_a_project(on_off, script):
    on_off.window.opener.open(script(f"{SETUP}train 50\noops"))
    answer(on_off, "Keep")
    assert on_off.snapshot.title == "small" and on_off.snapshot.progress.updates == 50
    assert "line 4" in on_off.banner and on_off.document.modified


def test_a_script_that_fails_before_training_asks_nothing(on_off, script):
    views = on_off.views
    on_off.window.opener.open(script(f"{SETUP}oops"))
    on_off.wait_for(lambda: on_off.banner)
    assert on_off.views is views and not QApplication.activeModalWidget()


def test_a_script_waits_for_trust_and_goes_on_from_there(user, bundled):
    user.window.opener.open(path := bundled("save-at-end.in"))
    user.dialog(QMessageBox)
    waiting = user.snapshot
    assert waiting.progress.updates == 5000
    assert "wants to write the file xor.wt" in answer(user, "Trust")
    user.settle()
    assert user.status == "Ran save-at-end.in." and same_weights(user.snapshot, waiting)
    assert printed(user).count("Performing 5000") == 1
    assert command(user, "randWeights; loadWeights xor.wt; getObj totalUpdates") == "5000"
    assert user.window.preferences.trusts(path.parent)


def test_refusing_trust_keeps_the_training(user, bundled):
    user.window.opener.open(path := bundled("save-at-end.in"))
    answer(user, "Cancel")
    user.settle()
    assert "line 5: Only a trusted script may write the file xor.wt." in user.banner
    assert user.snapshot.progress.updates == 5000 and user.document.modified
    assert not path.with_name("xor.wt").exists() and not user.window.preferences.trusted


def test_trust_is_remembered_and_withdrawn_without_losing_hooks_or_networks(user, script):
    hook = "proc slow {} {setObj learningRate 0.03}; setObj postUpdateProc slow"
    path = script(f"addNet other 1 1\n{SETUP}{hook}\nsaveWeights w.wt")
    written = path.with_name("w.wt")
    user.window.opener.open(path)
    answer(user, "Trust")
    user.settle()
    written.unlink()
    user.open(path)
    written.unlink()
    user.window.trusted_folders.fill_menu(menu := QMenu())
    menu.actions()[0].trigger()
    user.settle()
    assert "without its procs and variables. Networks keep their hooks" in printed(user)
    assert command(user, "list [info procs slow] [getObj root.numNetworks]") == "{} 2"
    user.tool("step")
    assert user.snapshot.title == "small"
    assert user.document.network.setting("learning_rate") == pytest.approx(0.03)
    user.type(user.views.terminal.prompt, "saveWeights w.wt", then=None)
    user.press("Return", settle=False)
    answer(user, "Cancel")
    user.settle()
    assert not written.exists() and not user.window.preferences.trusted


@pytest.mark.parametrize(("reply", "updates"), [("Trust", 9), ("Cancel", 4)])
def test_a_hook_that_needs_trust_asks_when_train_is_pressed(user, script, reply, updates):
    hook = "if {[incr n] == 4} {saveWeights w.wt}"
    user.open(path := script(f"{SETUP}setObj numUpdates 9; setObj postUpdateProc {{{hook}}}"))
    user.tool("train", settle=False)
    assert "w.wt" in answer(user, reply)
    user.settle()
    assert user.snapshot.progress.updates == updates
    assert path.with_name("w.wt").exists() == (reply == "Trust")


def test_closing_ends_a_hook_that_is_waiting_for_trust(user, script):
    user.open(script(f"{SETUP}setObj postUpdateProc {{saveWeights w.wt}}"))
    user.tool("step", settle=False)
    user.dialog(QMessageBox)
    user.window.projects.close_project()
    user.wait_for(lambda: not QApplication.activeModalWidget())
    assert not user.window.has_project and not user.window.preferences.trusted


@pytest.mark.parametrize("way", ["Ctrl+W", "F5", "Ctrl+Q", "open"])
def test_a_scripts_other_network_is_not_discarded_unasked(user, bundled, tmp_path, way):
    user.open(bundled("two-networks.in"))
    views = user.views
    user.press("Ctrl+S")
    user.name_file(tmp_path / "second.pdp")
    assert "without 'first'" in user.banner
    user.window.opener.open("xor") if way == "open" else user.press(way, settle=False)
    assert "Save the network “first”?" in answer(user, "Cancel")
    assert user.views is views and user.window.isVisible()


def test_closing_saves_each_trained_network_in_a_file_of_its_own(user, bundled, tmp_path):
    user.open(bundled("two-networks.in"))
    user.press("Ctrl+W", settle=False)
    for name, says in {"second": "also loses “first”", "first": "network “first”?"}.items():
        box = user.dialog(QMessageBox)
        assert says in box.text()
        user.click(box.button(QMessageBox.StandardButton.Save), settle=False)
        user.name_file(tmp_path / f"{name}.pdp", come_back=False, settle=False)
    user.wait_for(lambda: not user.window.has_project)
    for name in ("first", "second"):
        saved = simulator.load(tmp_path / f"{name}.pdp")
        assert saved.title == name and saved.progress.updates > 0


def test_save_does_not_put_one_network_over_another(user, bundled, tmp_path):
    user.open(bundled("two-networks.in"))
    for name in ("second", "first"):
        user.choose(user.views.networks.chooser, name)
        assert user.document.modified
        user.press("Ctrl+S")
        user.name_file(tmp_path / f"{name}.pdp")
    assert not user.document.modified
    assert simulator.load(tmp_path / "second.pdp").title == "second"


def test_the_test_button_and_the_unit_viewer_run_procs_even_in_a_saved_project(
    user, bundled, tmp_path
):
    def check():
        user.tool("test")
        score = user.document.frame.outcome
        assert (score.correct, score.scored) == (2, 2)
        assert score.error == pytest.approx(0.00067, abs=5e-6)
        user.tab("Units")
        for output in (0.99966, 0.00034):
            shown = user.document.frame.trace.output["output"]
            assert shown[-1, 0] == pytest.approx(output, abs=1e-5)
            user.act("next_example")

    user.open(bundled("example-procs.in"))
    check()
    user.press("Ctrl+S")
    user.name_file(tmp_path / "kept.pdp")
    assert not user.banner
    user.open(tmp_path / "kept.pdp")
    check()


def test_only_lines_that_change_the_network_are_undo_steps(small):
    user, before = small, small.snapshot
    assert command(user, "getObj learningRate") == "0.1"
    assert not user.document.frame.undo_label and not user.document.modified
    command(user, "setObj learningRate 0.5; train 3; randWeights")
    assert user.document.network.setting("learning_rate") == 0.5
    user.tool("undo")
    assert same_weights(user.snapshot, before) and not user.document.frame.undo_label
    assert command(user, "getObj learningRate") == "0.1"


def test_the_console_sees_clicks_and_undone_sets(small):
    user = small
    user.type(user.parameter("momentum").editor, "0.25")
    assert command(user, "getObj momentum") == "0.25"
    command(user, "loadExamples xor.ex -s other; useTrainingSet other")
    assert user.views.toolbar.sets.currentText() == "other"
    user.tool("undo")
    assert command(user, "getObj root.numExampleSets") == "1"
    user.tool("redo")
    assert command(user, "getObj trainingSet.name") == "other"


def test_hooks_run_when_train_is_pressed_and_a_project_keeps_them(user, script, tmp_path):
    hook = "setObj learningRate [expr {[incr ::n] / 100.0}]"
    user.open(script(f"{SETUP}setObj numUpdates 7\nsetObj postUpdateProc {{{hook}}}"))
    user.tool("train")
    assert command(user, "set n") == "7"
    user.press("Ctrl+S")
    user.name_file(tmp_path / "kept.pdp")
    assert not user.banner
    saved = simulator.load(tmp_path / "kept.pdp")
    assert same_weights(saved.snapshot(), user.snapshot)
    saved.train(1)
    assert saved.get("learning_rate") == pytest.approx(0.08)


def test_pause_ends_a_hook_that_is_stuck(user, script):
    user.open(script(f"{SETUP}setObj postUpdateProc {{puts stuck; while 1 {{}}}}"))
    user.tool("train", settle=False)
    user.wait_for(lambda: "stuck" in printed(user))
    user.tool("train")
    assert "stopped" in user.banner


def test_each_network_has_its_own_undo(user, script):
    user.open(script(f"{SETUP}addNet large 2 9 1\nuseTrainingSet xor"))
    user.tool("step")
    user.choose(user.views.networks.chooser, "small")
    assert user.document.network.group("hidden").size == 3
    assert not user.document.frame.undo_label and user.document.modified
    command(user, "useNet large")
    assert user.views.networks.chooser.currentText() == "large"
    assert user.document.frame.undo_label == "Train 1 update"
    command(user, "deleteNets *")
    assert command(user, "addNet again 2 1; getObj root.numNetworks") == "1"
    assert user.snapshot.title == "again"


def test_units_are_where_the_script_put_them(user, script):
    layout = "resetPlot 5\nplotRow n input 2 b 2 n output 1\nplotRow b 1 u hidden:2 u hidden:0"
    user.open(script(f"{SETUP}setObj output:0.name odd\n{layout}\nviewUnits"))
    canvas = user.views.units.grids
    grids = {grid.group.name: grid for grid in canvas.picture.grids}
    first, cell = grids["input"].area_of(0), grids["input"].cell
    assert grids["output"].area_of(0) == first.translated(4 * cell, 0)
    assert grids["hidden"].shown == [2, 0]
    user.click(canvas, grids["hidden"].area.topLeft() + first.center() - first.topLeft())
    assert user.document.selection.parts == (UnitPart("hidden", 2),)


def test_history_completion_and_lines_that_go_on(small):
    user, prompt = small, small.views.terminal.prompt
    user.type(prompt, "lesionU", then="Tab")
    QTest.keyClicks(prompt, "hid")
    user.press("Tab")
    assert prompt.text() == "lesionUnits hidden "
    user.type(prompt, "connectG", then="Tab")
    user.press("Tab")
    assert printed(user).endswith("connectGroupToUnits  connectGroups\n")
    command(user, "repeat 3 {")
    command(user, "incr n }")
    assert command(user, "set n") == "3"
    user.press("Up", "Up", "Return", "Up", "Up", "Up", "Down")
    assert prompt.text() == "set n"
    assert command(user, "set n") == "6"


def test_the_console_works_on_a_bundled_example(on_off):
    user = on_off
    user.press("Ctrl+L")
    command(user, "getObj")
    assert "learningRate" in printed(user) and not user.document.modified
    command(user, "freezeWeights -g output; train 5; test")
    assert links("hidden", "output").frozen(user.document.network).whole
    assert user.snapshot.progress.updates == 5 and "6 examples" in printed(user)
    user.tool("step")
    assert command(user, "getObj totalUpdates") == "6"


def test_pdpsim_open_hands_a_script_to_the_window(script, monkeypatch):
    opened, path = [], str(script(SETUP))
    monkeypatch.setattr("simulator.app.launch.launch", lambda source: opened.append(source) or 0)
    with pytest.raises(SystemExit):
        main(["open", path])
    assert opened == [path]


def test_the_window_needs_no_tcl_until_a_script_does():
    check = "import sys, simulator.app.shell.window; sys.exit('simulator.lens.tcl' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_history_outlasts_a_console_line_and_a_save_starts_its_script_anew(on_off, tmp_path):
    user, copy = on_off, on_off.window.menus.actions["copy_script"]
    user.tool("step")
    user.press("Ctrl+L")
    command(user, "randWeights")
    assert not copy.isEnabled() and "Save the project" in copy.toolTip()
    user.press("Ctrl+S")
    user.name_file(tmp_path / "kept.pdp")
    user.tool("step")
    labels = ["Open on-off", "Train 1 update", "randWeights", "Save kept.pdp", "Train 1 update"]
    assert [entry.label for entry in user.snapshot.journal] == labels
    user.act("copy_script")
    exec(QApplication.clipboard().text(), names := {})
    assert same_weights(names["sim"].snapshot(), user.snapshot)


def test_the_plot_offers_a_scripts_own_graph(small):
    command(small, "graphObject learningRate; train 20")
    history = small.window.document.frame.snapshot.history
    assert "graph of learningRate" in quantities(small.window.document.frame.snapshot)
    (curve,) = curves_of(history, "graph of learningRate")
    assert curve.updates.tolist() == [10, 20]


def test_a_long_message_is_wrapped_and_printed_lines_are_not(small):
    bar = small.views.terminal.transcript.horizontalScrollBar()
    command(small, "error [string repeat {no good } 40]")
    assert bar.maximum() == 0
    command(small, "puts [string repeat {0.5 } 80]")
    small.wait_for(bar.maximum)


def test_a_line_that_changes_only_momentum_is_a_step(small):
    command(small, "setObj output:0.incoming2(0).lastWeightDelta 0.25")
    assert max(values.change.max() for values in small.snapshot.links) == 0.25
    small.act("undo")
    assert command(small, "getObj output:0.incoming2(0).lastWeightDelta") == "0"
    assert command(small, "getObj output:0.incoming2(0).lastValue") == "1"
    assert not small.document.frame.undo_label


def test_a_line_that_changes_only_what_units_carry_is_a_step(user, script):
    user.open(script(f"{SETUP}changeGroupType hidden -RESET_ON_EXAMPLE"))
    command(user, "setObj hidden:0.output 0.25")
    user.act("undo")
    assert command(user, "getObj hidden:0.output") == "0.5"


def test_the_derivatives_shown_follow_the_console(small):
    small.tab("Weights")
    page = small.views.weights
    small.choose(page.values, "Derivatives")
    command(small, "doExample -train")
    before = [widget.grab().toImage() for widget in (page.canvas, page.statistics)]
    command(small, "resetDerivs")
    assert page.canvas.grab().toImage() != before[0]
    assert page.statistics.grab().toImage() != before[1]
