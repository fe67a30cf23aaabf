"""How commands speak: results on standard output, everything else on standard error."""

import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec
import typer

from simulator.model.errors import SimulatorError, SimulatorWarning

FAILED = 1
INTERRUPTED = 128 + signal.SIGINT
DEBUG = "PDPSIM_DEBUG"


def tell(message: object) -> None:
    typer.echo(message, err=True)


def pass_on(text: str) -> None:
    """What a script prints while it is opened, which is no result of ours."""
    typer.echo(text, err=True, nl=False)


def print_json(**fields: object) -> None:
    """One object. A number that is not finite is null."""
    typer.echo(msgspec.json.format(msgspec.json.encode(fields), indent=0))


@contextmanager
def plain_messages() -> Iterator[None]:
    """Show each warning as one line, and a failure as one message."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console can show every name
    with warnings.catch_warnings(action="default", category=SimulatorWarning):
        warnings.showwarning = lambda message, *_, **__: tell(f"Note: {message}")
        try:
            yield
        except Exception as problem:
            if os.environ.get(DEBUG):
                raise
            tell(f"Error: {_explained(problem)}")
            sys.exit(FAILED)


def _explained(problem: Exception) -> str:
    if isinstance(problem, SimulatorError | OSError):
        return str(problem)
    if isinstance(problem, MemoryError):
        return "The computer ran out of memory."
    return f"PDP Simulator has a bug: {problem!r}. Run again with {DEBUG}=1 to see where."


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int, str], None]]:
    """A function of (done, total, remark), which draws a bar only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total, remark: None
        return
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    columns = *Progress.get_default_columns(), TextColumn("{task.fields[remark]}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None, remark="")
        yield lambda done, total, remark: bar.update(
            task, completed=done, total=total, remark=remark
        )


@contextmanager
def on_interrupt(action: Callable[[], object]) -> Iterator[None]:
    """Make the first Ctrl-C call `action`. A second one interrupts as usual."""

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        action()

    usual = signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
