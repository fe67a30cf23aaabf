"""Calls as Python. Every argument is written as a literal, so users' text stays text."""

import ast
import os
from collections.abc import Iterable, Mapping

import numpy as np

from simulator.model.snapshot import Entry
from simulator.simulation.calls import Call

NOT_FINITE = ("nan", "inf")
LITERALS = (ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.UnaryOp, ast.USub, ast.Load)


def line_for(call: Call) -> str:
    """`sim.lesion('hidden', proportion=0.3)`."""
    return f"sim.{_written(call)}"


def opening_line(call: Call) -> str:
    """`sim = simulator.load('xor')`."""
    return f"sim = simulator.{_written(call)}"


def script(journal: Iterable[Entry]) -> str:
    lines = [line for entry in journal for line in entry.lines]
    names = {node.id for node in ast.walk(ast.parse("\n".join(lines))) if type(node) is ast.Name}
    constants = ", ".join(sorted(names & set(NOT_FINITE)))
    imports = [f"from math import {constants}", ""] * bool(constants)
    return "\n".join([*imports, "import simulator", "", *lines, ""])


def is_plain(line: str) -> bool:
    """Whether a line, perhaps from a project, is one public call with literal arguments."""
    try:
        statements = ast.parse(line).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    match statements:
        case [ast.Expr(call) | ast.Assign([ast.Name("sim")], call)]:
            return _is_plain_call(call)
    return False


def _is_plain_call(call: ast.expr) -> bool:
    match call:
        case ast.Call(ast.Attribute(ast.Name("sim" | "simulator"), name), arguments, keywords):
            values = [*arguments, *(keyword.value for keyword in keywords)]
            return not name.startswith(("_", "save")) and all(
                node.id in NOT_FINITE if isinstance(node, ast.Name) else isinstance(node, LITERALS)
                for value in values
                for node in ast.walk(value)
            )
    return False


def _written(call: Call) -> str:
    arguments = list(call.arguments)
    while arguments and arguments[-1] is None and call.command == "set":
        arguments.pop()
    parts = [repr(_literal(value)) for value in arguments]
    parts += [f"{name}={_literal(value)!r}" for name, value in call.keywords.items()]
    return f"{call.command}({', '.join(parts)})"


def _literal(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, str | os.PathLike):
        return "".join(os.fspath(value))  # a plain string, even from an enumeration
    if isinstance(value, Mapping):
        return {_literal(key): _literal(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_literal(item) for item in value]
    return value
