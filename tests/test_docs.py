"""The manual's code runs, its links lead somewhere, and its reference is up to date."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def python_in(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S))


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_code_runs(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(python_in(page), {})
    assert "every example met criterion" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "docs/make_reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["reference"]()


def test_one_new_file_adds_a_unit_type(tmp_path):
    for folder in "simulator", "examples":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    stage = python_in("docs/architecture.md")
    (tmp_path / "simulator/engine/stages/softsign.py").write_text(stage, "utf-8")
    use = """
import simulator
sim = simulator.load("xor")
sim.set_types("hidden", "softsign")
x, y = sim.outputs("hidden", field="input"), sim.outputs("hidden")
print(abs(y - x / (1 + abs(x))).max() < 1e-6, sim.train(2000).stopped_by)
"""
    done = subprocess.run([sys.executable, "-c", use], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["True", "criterion"], done.stderr
