#!/usr/bin/env python3
"""Time studies of the `on-off` network, and optionally the same sweep in a peer.

    studies.py [--peer "lens -batch"] [--seeds N] [--updates N]

The peer runs one script that loops over the seeds. Start-up is not counted on either side.
"""

import argparse
import tempfile
import threading
import time
from pathlib import Path

import psutil
from compare import run_once

import simulator
from simulator import studies
from simulator.compiling.cpu import cores
from simulator.formats.bundled import bundled_folders

PEER_SCRIPT = """
addNet onoff -i 4 -t 10 CONTINUOUS
addGroup input 6 INPUT DOT_PRODUCT SOFT_CLAMP BIASED IN_INTEGR
addGroup hidden 10 IN_INTEGR
addGroup output 6 OUTPUT IN_INTEGR
connectGroups hidden input
connectGroups {input hidden output} hidden
connectGroups {hidden output} output
loadExamples {EXAMPLES} -s train
setObj clampStrength 0.9
setObj trainGroupCrit 0.05
setObj testGroupCrit 0.1
setObj groupCritRequired 1
setObj minCritBatches 5
setObj reportInterval 0
set total 0
set start [clock microseconds]
for {set run 1} {$run <= SEEDS} {incr run} {
  seed $run
  resetNet
  train UPDATES
  set total [expr {$total + [getObj error]}]
}
puts "= seconds [expr {([clock microseconds] - $start) / 1e6}]"
puts "= error [expr {$total / SEEDS}]"
exit
"""


def timed(label, study, **how):
    began = time.perf_counter()
    results = studies.run(study, **how)
    seconds, megabytes = time.perf_counter() - began, psutil.Process().memory_info().rss / 1e6
    assert not results.problems, results.problems
    print(f"{label:<44}{seconds:8.2f} s{megabytes:8.0f} MB", flush=True)
    return seconds, results


def in_peer(command, seeds, updates):
    examples = (bundled_folders()["on-off"] / "on-off.ex").as_posix()
    text = PEER_SCRIPT.replace("SEEDS", str(seeds)).replace("UPDATES", str(updates))
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "sweep.in")
        script.write_text(text.replace("EXAMPLES", examples))
        return run_once(command, script, timeout=3600)


def time_to_cancel(simulation):
    """Until `run` has returned and every thread has ended."""
    cancel, delay = threading.Event(), 0.5
    endless = studies.sweep(simulation, {"min_crit_batches": [0]}, updates=10**9)
    threading.Timer(delay, cancel.set).start()
    began = time.perf_counter()
    studies.run(endless, cancel=cancel)
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
    return time.perf_counter() - began - delay


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peer", help="command that runs a Lens script")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--updates", type=int, default=2500)
    arguments = parser.parse_args()
    seeds, updates = arguments.seeds, arguments.updates

    simulation = simulator.load("on-off")
    simulation.train(updates, on="on-off")  # which also warms the engine
    sweep = studies.sweep(simulation, seeds=seeds, updates=updates)
    timed(f"{seeds} seeds x {updates} updates, 1 thread", sweep, workers=1)
    seconds, results = timed(f"{seeds} seeds x {updates} updates, {cores()} threads", sweep)
    if arguments.peer:
        peer, error = in_peer(arguments.peer, seeds, updates), results.band("error").mean
        print(f"{'the same in the peer':<44}{peer.seconds:8.2f} s: {peer.seconds / seconds:.1f}x")
        print(f"mean final error: {error:.3f} here, {peer.error:.3f} in the peer")

    projections = ["input->hidden", "hidden->hidden", "hidden->output"]
    for by, targets in [
        ("links", projections),
        ("noise", projections),
        ("units", ["input", "hidden", "hidden:0-4"]),
    ]:
        timed(f"3 x 11 x 20 lesions by {by}", studies.lesion_study(simulation, targets, by=by))
    for runs in 100, 1000, 10_000:
        timed(f"{runs} seeds x 20 updates", studies.sweep(simulation, seeds=runs, updates=20))
    print(f"{'cancelling':<44}{time_to_cancel(simulation):8.2f} s")


if __name__ == "__main__":
    main()
