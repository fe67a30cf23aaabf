"""Compiling many ops on two cores. Numba holds the GIL, so the second is another process's."""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from simulator.compiling.cpu import cores
from simulator.compiling.op import Op

WORTH_ASSISTANCE = 10  # ops; the assistant takes as long to start as five take to compile
ASSISTANT = """
import sys, simulator.compiling.op as ops
for name in sys.argv[1:]:
    ops.OPS[name].address
"""


@contextmanager
def assisted(ops: Iterable[Op]) -> Iterator[None]:
    """While the caller compiles ops from the first, an assistant fills the cache from the last."""
    names = [op.name for op in dict.fromkeys(ops) if not op.is_compiled]
    with ExitStack() as cleanup:
        if len(names) >= WORTH_ASSISTANCE and cores() > 1:
            with suppress(OSError):  # Without one, it only takes longer.
                command = [sys.executable, "-P", "-c", ASSISTANT, *reversed(names)]
                assistant = subprocess.Popen(command, stderr=subprocess.DEVNULL)
                cleanup.enter_context(assistant)
                cleanup.callback(assistant.kill)
        yield
