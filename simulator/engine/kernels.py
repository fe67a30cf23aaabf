"""The cache of compiled ops.

It holds machine code, which loads without Numba. Numba's own cache would cost every start about
a second, and would miss an edit to a helper in another file.
"""

import contextlib
import hashlib
import inspect
import os
import threading
import uuid
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import llvmlite
import platformdirs
from llvmlite import binding

from simulator.engine import cpu
from simulator.engine.operands import Operand

ENTRY = "kernel"

_llvm_lock = threading.Lock()  # LLVM's shared context is for one thread at a time
_loaded: list[binding.ExecutionEngine] = []  # each owns the memory that its kernel runs from


def kernel_address(name: str, function: Callable[..., None], operands: Sequence[Operand]) -> int:
    """Load an op's machine code, compiling it first if need be."""
    with _llvm_lock:
        code = cached_code(name, function)
        if code is None:
            from simulator.engine.compiler import compile_op

            code = compile_op(function, operands, ENTRY)
            _store(_path(name, function), code)
        loader = binding.create_mcjit_compiler(binding.parse_assembly(""), cpu.target_machine())
        loader.add_object_file(binding.ObjectFileRef.from_data(code))
        loader.finalize_object()
        _loaded.append(loader)
        return int(loader.get_function_address(ENTRY))


def cached_code(name: str, function: Callable[..., None]) -> bytes | None:
    try:
        return zlib.decompress(_path(name, function).read_bytes())  # its checksum finds damage
    except (OSError, zlib.error):
        return None


def _store(path: Path, code: bytes) -> None:
    with contextlib.suppress(OSError):  # without a cache we only start more slowly
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(uuid.uuid4().hex)
        partial.write_bytes(zlib.compress(code))
        partial.replace(path)


def _path(name: str, function: Callable[..., None]) -> Path:
    root = os.environ.get("PDPSIM_CACHE") or platformdirs.user_cache_dir("pdp-simulator", False)
    return Path(root, _fingerprint(Path(inspect.getfile(function))), name)


@cache
def _fingerprint(source: Path) -> str:
    """Changes with anything that could change the machine code of the ops in `source`."""
    engine = Path(__file__).parent
    if source.is_relative_to(engine) and source != engine:
        return _fingerprint(engine)
    digest = hashlib.sha256(f"{llvmlite.__version__} {cpu.NAME} {cpu.FEATURES}".encode())
    for path in sorted({source, *engine.rglob("*.py")}):
        digest.update(path.read_bytes() if path.is_file() else b"")
    return digest.hexdigest()[:16]
