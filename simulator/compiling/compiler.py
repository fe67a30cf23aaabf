"""Compiling one op to machine code that needs neither Python nor Numba."""

import zlib
from collections.abc import Callable

import numba
from llvmlite import binding
from numba.extending import register_jitable

from simulator.compiling import cpu, llvm
from simulator.compiling.operands import WORD, operands_of
from simulator.compiling.vector import INLINED

# Ops never raise and never allocate.
OPTIONS = {"error_model": "numpy", "_nrt": False}
INLINE = {**OPTIONS, "forceinline": True, "no_cfunc_wrapper": True}
CACHE_LINE, PAGE = 64, 4096  # bytes

# Most of an op's loops run only a few times, and unrolling them costs more than it saves. Numba has
# no switch for this, so it is set in LLVM, for the whole process. It changes no result.
binding.set_option("simulator", "-unroll-runtime=false")


def compile_op(name: str, function: Callable[..., None], entry: str) -> bytes:
    """Return an object file with one function, `entry(step, tick)`, which returns the next step."""
    while INLINED:
        register_jitable(**INLINE)(INLINED.pop())
    body = numba.njit(no_cpython_wrapper=True, **INLINE)(function)
    operands = list(operands_of(function).values())
    arguments = llvm.argument_reader(operands)
    length = WORD * (1 + sum(operand.words for operand in operands))

    def kernel(step: int, tick: int) -> int:
        body(*arguments(step, tick))
        return step + length

    compiled = numba.cfunc("int64(int64, int64)", **OPTIONS)(kernel)
    module = _standalone(compiled.inspect_llvm(), compiled.native_name, entry)
    return bytes(cpu.target_machine().emit_object(_staggered(module, name)))


def _standalone(assembly: str, function: str, entry: str) -> binding.ModuleRef:
    """Optimise Numba's LLVM assembly into a module that exports only `entry`."""
    # Numba keeps a cfunc apart from its wrapper, which would cost every step a second call.
    module = binding.parse_assembly(assembly.replace("{ noinline }", "{ alwaysinline }"))
    for value in (*module.functions, *module.global_variables):
        if value.name == function:
            value.name = entry
        elif not value.is_declaration:
            value.linkage = "internal"
    machine = cpu.target_machine()
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(2))
    passes.getModulePassManager().run(module, passes)
    if strays := [f.name for f in module.functions if f.name.startswith(("Py", "numba_", "NRT"))]:
        raise TypeError(f"An op may not raise or allocate, but this one calls {strays}.")
    return module


def _staggered(module: binding.ModuleRef, name: str) -> binding.ModuleRef:
    """Put padding before an op's code, of a length that follows from its name.

    Each kernel is loaded into pages of its own. If all began at the start of a page, they would
    compete for the same few sets of the processor's instruction caches.
    """
    length = CACHE_LINE * zlib.crc32(name.encode()) % PAGE
    padded = binding.parse_assembly(
        f"define void @padding() prefix [{length} x i8] zeroinitializer {{ ret void }}"
    )
    padded.link_in(module)
    return padded
