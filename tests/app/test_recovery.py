import subprocess
import sys

import pytest
from PySide6.QtWidgets import QToolButton

import simulator
from simulator.app.shell import recovery
from simulator.simulation.script import script
from tests.app.user import same_weights


@pytest.mark.parametrize("moment", ["training", "saving"])
def test_work_outlives_a_kill_and_the_saved_file_is_whole(user, tmp_path, moment):
    simulator.load("xor").save(path := tmp_path / "mine.pdp")
    saved, root = path.read_bytes(), user.window.preferences.recovery
    command = [sys.executable, "-m", "tests.app.sudden_death", root.parent, path, moment]
    assert subprocess.run(command, timeout=300).returncode not in (0, 1)
    assert path.read_bytes() == saved

    user.window.gallery.hide()
    user.window.gallery.show()
    user.settle()
    (offer,) = user.window.gallery.leftovers
    user.click(offer.findChild(QToolButton), settle=False)
    user.wait_for(lambda: user.window.has_project)
    assert user.snapshot.progress.updates > 0
    assert user.window.isWindowModified()
    exec(script(user.snapshot.journal), names := {})
    assert same_weights(names["sim"].snapshot(), user.snapshot)

    user.press("Ctrl+S")
    assert same_weights(simulator.load(path).snapshot(), user.snapshot)
    assert not list(root.iterdir())


def test_the_work_of_a_living_window_is_not_offered_and_goes_when_given_up(on_off):
    user, root = on_off, on_off.window.preferences.recovery
    assert user.window.autosave.isActive() and user.window.autosave.interval() < 60_000
    user.tool("step")
    user.window.autosave.keep()
    user.wait_for(lambda: list(root.glob(f"*/{recovery.PROJECT}")))
    assert not recovery.leftovers(root)
    user.window.show_project(None)
    assert not list(root.iterdir())
