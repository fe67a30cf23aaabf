"""A script runs the same however it was saved, and wherever."""

import os
import subprocess
import sys

import pytest

from simulator.lens.errors import ScriptError
from simulator.lens.interpreter import Interpreter
from tests.systems import limit_of_tcl_8_on_windows

SCRIPT = """# Réseau “naïf”
addNet café 2 \\
    3 1
proc twice {a} {
    expr {$a * \\
        2}
}
list [getObj name] [getObj numLinks] [twice 4]
"""
RESULT = "café 13 8"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
LINE_ENDS = {"lf": "\n", "crlf": "\r\n", "cr": "\r"}
EDITS = {
    "plain": lambda text: text,
    "no last newline": str.rstrip,
    "ctrl-z": lambda text: text + "\x1a",
    "pasted": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
}
NAMES = ["my models", "modèle é", "模型", "run [1]", "$HOME", "{open", "a;b", "~x", "-x"]
NAMES += [pytest.param("🧠", marks=limit_of_tcl_8_on_windows)]


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_form_gives_the_same_result_and_line_numbers(lens, encoding, edit):
    for end in LINE_ENDS.values():
        good, bad = (
            lens.file(name, EDITS[edit](text.replace("\n", end)).encode(encoding))
            for name, text in {"good.in": SCRIPT, "bad.in": SCRIPT + "error oops\n"}.items()
        )
        assert lens.lens.source(good) == lens("source good.in") == RESULT
        with pytest.raises(ScriptError, match="line 9: oops"):
            lens.lens.source(bad)


@pytest.mark.parametrize("trusted", [True, False])
def test_a_script_runs_in_a_folder_named_with_an_emoji_on_every_system(tmp_path, trusted):
    (folder := tmp_path / "🧠").mkdir()
    (folder / "a.ex").write_text("I: 0 1 T: 1; I: 1 1 T: 0;")
    (folder / "🧠.tcl").write_text("addNet n 2 1")
    (folder / "a.in").write_text("source 🧠.tcl; loadExamples a.ex", "utf-8")
    with Interpreter(folder, trusted=trusted) as lens:
        lens.source(folder / "a.in")
        assert lens.evaluate("test -r").startswith("Test results on 2 examples")


@pytest.mark.parametrize("trusted", [True, False])
@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_any_name_will_do_for_a_folder_a_script_or_its_data(tmp_path, name, trusted):
    (folder := tmp_path / name).mkdir()
    (folder / f"{name}.ex").write_text("I: 0 1 T: 1; I: 1 1 T: 0;")
    (folder / f"{name}.tcl").write_text("addNet n 2 1")
    (script := folder / f"{name}.in").write_text(
        "set stem [file rootname [info script]]\n"
        "source $stem.tcl; loadExamples $stem.ex; close [open $stem.ex]; test -r\n"
    )
    with Interpreter(folder, trusted=trusted) as lens:
        assert lens.source(script).startswith("Test results on 2 examples")
        assert lens.evaluate("getObj trainingSet.name") == name


def test_accents_survive_a_locale_without_them(tmp_path):
    (folder := tmp_path / "modèle").mkdir()
    (script := folder / "s.in").write_text("puts café; close [open é.txt w]", "utf-8")
    program = "from simulator.cli.commands import app; app()"
    done = subprocess.run(
        [sys.executable, "-c", program, "run", script],
        env={**os.environ, "LC_ALL": "C"},
        capture_output=True,
        check=True,
    )
    assert done.stdout.decode().strip() == "café"
    assert (folder / "é.txt").exists()
