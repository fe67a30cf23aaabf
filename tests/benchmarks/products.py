"""Our matrix product beside NumPy's BLAS, each on one thread, in GFLOP/s."""

import os
import timeit

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

from simulator.compiling.op import Steps
from simulator.engine.runtime.buffers import aligned, constant
from simulator.engine.runtime.products import multiply

for rows, depth, units in (64, 1000, 800), (128, 2000, 2000), (1000, 64, 800):
    rng, steps = np.random.default_rng(0), Steps(1)
    a, b = (constant(rng.random(shape)) for shape in ((rows, depth), (depth, units)))
    a = a[:, :depth]  # without its padding
    ours, theirs = aligned(2, rows, units)
    multiply(steps, a, b, np.broadcast_to(aligned(units), ours.shape), ours)
    runs = steps.run, lambda a=a, b=b, out=theirs: np.matmul(a, b, out=out)
    speeds = [
        2e-9 * rows * depth * units / min(timeit.repeat(run, number=1, repeat=30)) for run in runs
    ]
    np.testing.assert_allclose(ours, theirs, rtol=1e-4)
    print(f"{rows} x {depth} x {units}: ours {speeds[0]:.0f}, BLAS {speeds[1]:.0f}")
