"""Start-up time, and peak memory on large inputs. Each is measured in a process of its own."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

FIRST_UPDATE = "import simulator; simulator.load('on-off').train(1)"
LINKS = """
import numpy as np, simulator
sim = simulator.Simulation(rand_range=0.01)
for name, size, *types in ("in", 2000, "input"), ("hidden", {units}), ("out", 2000, "output"):
    sim.add_group(name, size, *types)
sim.connect("in", "hidden", "out")
sim.add_examples("train", inputs=np.eye(64, 2000), targets=np.eye(64, 2000))
sim.train(10)
"""
EXAMPLES = """
import simulator
sim = simulator.Simulation()
for name, size, *types in ("in", 100, "input"), ("hidden", 10), ("out", 100, "output"):
    sim.add_group(name, size, *types)
sim.connect("in", "hidden", "out")
sim.add_examples("train", {path!r})
sim.train(1)
"""
THIN = """
import numpy as np, simulator
sim = simulator.Simulation()
for name in "input", "output":
    sim.add_group(name, 20_000, name)
sim.connect("input", "output", pattern="random", strength=0.001)
sim.add_examples("train", inputs=np.eye(20, 20_000), targets=np.eye(20, 20_000))
sim.train(10)
"""
GROUPS = """
import simulator
sim = simulator.Simulation()
sim.add_group("0", 5, "input")
for number in range(1, {n}):
    sim.add_group(f"{{number}}", 5)
    sim.connect(f"{{number - 1}}", f"{{number}}")
"""
TABLE = "import simulator; simulator.from_table({path!r}, targets='label')"
TABLE_IN_PANDAS = "import pandas; pandas.read_csv({path!r})"
UPDATES = "import simulator; s = simulator.load('xor'); s.set(min_crit_batches=0); s.train({n})"
TICKS = "import simulator; s = simulator.load('on-off'); s.set(max_time={n}); s.train(10)"
PEAK = "\nprint(next(l.split()[1] for l in open('/proc/self/status') if 'VmHWM' in l))"


def show(label, code, **environment):
    began = time.perf_counter()
    command = [sys.executable, "-c", code + PEAK]
    kilobytes = subprocess.check_output(command, env=os.environ | environment)
    print(f"{label:42}{time.perf_counter() - began:7.2f} s{int(kilobytes) / 1000:7.0f} MB")


def sparse_examples(path, count):
    rows = np.random.default_rng(0).integers(100, size=(count, 10, 3)).tolist()
    events = (" ".join(f"i: {a} {b} t: {c}" for a, b, c in row) for row in rows)
    path.write_text(";\n" + "".join(f"10 {example};\n" for example in events))


def pixel_table(path):
    """Write a table of the size of MNIST's, in which most pixels are 0."""
    rng = np.random.default_rng(0)
    cells = rng.integers(256, size=(60_000, 785)) * (rng.random((60_000, 785)) < 0.2)
    cells[:, 0] = rng.integers(10, size=len(cells))
    header = ",".join(["label", *(f"p{pixel}" for pixel in range(784))])
    np.savetxt(path, cells, "%d", ",", header=header, comments="")


def main():
    with tempfile.TemporaryDirectory() as folder:
        for cache in "cold", "warm":
            show(f"First update of on-off, {cache}", FIRST_UPDATE, PDPSIM_CACHE=folder)
        subprocess.run([sys.executable, "-m", "simulator", "prepare"], check=True)
        for units in 250, 2500:
            show(f"{4000 * units:,} links, 10 updates", LINKS.format(units=units))
        show("20,000 x 20,000 at 0.1%, 10 updates", THIN)
        for groups in 20, 200:
            show(f"Building {groups} groups", GROUPS.format(n=groups))
        pixel_table(table := Path(folder, "pixels.csv"))
        show("A network from 60,000 x 785 cells", TABLE.format(path=str(table)))
        show("The same cells read by pandas", TABLE_IN_PANDAS.format(path=str(table)))
        for count in 10_000, 100_000:
            sparse_examples(path := Path(folder, "sparse.ex"), count)
            show(f"{count:,} examples of 10 events, 1 update", EXAMPLES.format(path=str(path)))
        for intervals in 1000, 10_000:
            show(f"Events of {10 * intervals:,} ticks, 10 updates", TICKS.format(n=intervals))
        for updates in 10**6, 10**7:
            show(f"{updates:,} updates of xor", UPDATES.format(n=updates))


if __name__ == "__main__":
    main()
