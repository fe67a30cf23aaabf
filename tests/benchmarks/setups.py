"""What a workload's script does before it trains."""

import re
from pathlib import Path

import simulator


def setup_text(name):
    script = Path(__file__).with_name(f"{name}.in").read_text("utf-8")
    return re.split(r"(?m)^train ", script)[0]


def saved_setup(name, folder):
    """A project with the workload's network, examples and starting weights."""
    script, project = folder / "setup.in", folder / f"{name}.pdp"
    script.write_text(setup_text(name), "utf-8")
    simulator.load(script, trust=True).save(project)
    return project
