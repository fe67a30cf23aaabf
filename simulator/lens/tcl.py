"""The bridge to the standard library's Tcl. It belongs to the thread that made it."""

import os
import re
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from threading import Event, current_thread, main_thread
from time import monotonic
from typing import Any, NamedTuple

from simulator.formats.files import explaining_os_errors
from simulator.lens.errors import ScriptAbort, ScriptError, Stopped
from simulator.model.errors import SIGNALS, SimulatorError

PRELUDE = "prelude", "integers", "definitions", "library"  # the .tcl files that every script has
GLOBAL, CALLER = "#0", "1"
MAX_DEPTH = 25  # scripts within commands within scripts; Python's own stack ends soon after
SCRIPT_LINE = re.compile(r'(?s)(.*)\n    \("uplevel" body line (\d+)\)')
# Numbers that Tcl 9 reads otherwise than Tcl 8: octal ones from 010 on, and names such as 1_2.
CHANGED_NUMBER = re.compile(r"(?<![\w.:/%\\])(0+[1-7][0-7]+|[\d.]*\d_+\d[\d_.]*)(?![\w.:/])")
NO_TCL = "Lens scripts need Tcl, which this Python lacks ({}). {} uv's Python has it already."
HOW_TO_GET_TCL = {
    "linux": "On Debian or Ubuntu: sudo apt install python3-tk. "
    "On Fedora: sudo dnf install python3-tkinter.",
    "darwin": "With Homebrew: brew install python-tk.",
    "win32": "Run Python's installer again, choose Modify, and tick tcl/tk.",
}


class TailCall(NamedTuple):
    """A command's result that asks Tcl to run these words in its place, in the caller's frame."""

    words: tuple[object, ...]


class Tcl:
    """A child Tcl interpreter for a script, and the parent that can restrict and stop it."""

    def __init__(self, dispatch: Callable[..., object], *, safe: bool) -> None:
        """Start Tcl. `dispatch` is called with the words of each of our commands."""
        try:
            import _tkinter

            # Unlike tkinter.Tcl(), this runs none of the user's profile files.
            self._app: Any = _tkinter.create(None, "pdpsim", "Tk", False, False, False)
        except Exception as problem:
            cause, advice = str(problem).partition("\n")[0], HOW_TO_GET_TCL.get(sys.platform, "")
            raise SimulatorError(NO_TCL.format(cause, advice)) from None
        self._failure, self._dispatch = _tkinter.TclError, dispatch
        self._callbacks: list[str] = []
        self._abort: BaseException | None = None
        self._depth = 0
        self.stopping = Event()
        self.is_stuck: Callable[[float], bool] | None = None
        """Given for how many seconds Tcl has been running, whether to end it with an error."""
        self._entered = 0.0
        self.revision = 0
        """Rises whenever anything but Tcl and `getObj` may have had a turn to change a network."""
        self._is_tcl9 = not self.call_parent("info", "tclversion").startswith("8.")
        self.register("python", self._run_command)
        self.register("poll", self._poll)
        self._app.eval(_source_of("parent"))
        self._app.call("start", safe, _source_of(*PRELUDE))

    def define(self, names: Iterable[str]) -> None:
        """Add the named commands to the script's interpreter, with Tcl 8's where Tcl 9 differs."""
        self.call("::pdp::define", tuple(names))
        if self._is_tcl9:
            from simulator.lens.tcl9 import Numbers

            self.register("spell_number", Numbers(self._app.interpaddr()).spell)
            self._app.eval(_source_of("tcl9"))

    def register(self, name: str, function: Callable[..., object]) -> None:
        """Make a command of the parent interpreter out of a function that never raises."""
        self._app.createcommand(name, function)
        self._callbacks.append(name)

    def close(self) -> None:
        """Close the script's channels, and free Tcl now: freeing it in another thread crashes."""
        if self._app is not None:
            self._app.call("finish")
            for name in self._callbacks:
                self._app.deletecommand(name)
            self._app = None

    def run(self, script: object, level: str = GLOBAL, location: str = "") -> str:
        """Evaluate some text, or a tuple of words. `location` names it in the trace of an error."""
        self.guard_comparisons_with([str(script)])
        return self._run_located(location, "in_script", ("uplevel", level, script))

    def guard_comparisons_with(self, texts: Iterable[str]) -> None:
        """Switch conditions to Tcl 8's reading of numbers, if Tcl 9 would misread these texts."""
        if self._is_tcl9 and CHANGED_NUMBER.search("\n".join(texts)):
            self.call("::pdp::tcl9::rewrite_conditions")

    def run_cached(self, script: str, location: str) -> str:
        """Evaluate text at global level, compiling it only the first time."""
        return self._run_located(location, "in_script_again", script)

    def call(self, *words: object) -> str:
        """Run one command as the script would, with its rights and its channels."""
        return self._enter("in_script", words)

    def _run_located(self, location: str, entry_proc: str, script: object) -> str:
        try:
            return self._enter(entry_proc, script)
        except ScriptError as problem:
            if found := SCRIPT_LINE.match(self._trace(problem)):
                problem.trace = _with_location(found[1], location, found[2])
            elif not problem.is_located:
                problem.trace = _with_location(problem.message, location, "1")
            raise

    def _enter(self, entry_proc: str, script: object) -> str:
        if self._depth >= MAX_DEPTH:
            raise ScriptError(f"Scripts and hooks are nested more than {MAX_DEPTH} deep.")
        if self.is_stuck and not self._depth:
            self._entered = monotonic()
        self._depth += 1
        self.revision += 1
        try:
            result = self.call_parent(entry_proc, script)
            if self._abort is None:
                return result
        except ScriptError as problem:
            if self._abort is None:
                raise (Stopped() if problem.code.startswith("TCL CANCEL") else problem) from None
            if isinstance(self._abort, ScriptError) and not self._abort.is_located:
                self._abort.trace = problem.trace
        finally:
            self._depth -= 1
            abort = self._abort
            if not self._depth:
                self._abort = None
        assert abort is not None
        raise abort

    def call_for_cleanup(self, *words: object) -> None:
        """Run one command as `call` does, unless the script is being aborted."""
        if self._abort is None:
            self.call(*words)

    def call_parent(self, *words: object) -> str:
        """Run one command with the user's full rights, whatever the script's are."""
        try:
            return str(self._app.call(*words))
        except self._failure as error:
            trace, code = (str(self._app.globalgetvar(name)) for name in ("errorInfo", "errorCode"))
            raise ScriptError(str(error), trace, code) from None

    def split(self, text: str) -> tuple[str, ...]:
        """Split a Tcl list into its items."""
        try:
            return tuple(self._app.splitlist(text))
        except (self._failure, TypeError, ValueError) as error:
            raise SimulatorError(f"'{text}' is not a list: {error}.") from None

    def join(self, *words: object) -> str:
        """Make a Tcl list of some items."""
        return self.call_parent("list", *words)

    @contextmanager
    def in_directory(self, folder: str | Path) -> Iterator[None]:
        """Change the working directory, which is the whole process's, for a while."""
        before = Path.cwd()  # Tcl 9 may have decoded its `pwd` by the locale.
        self._change_directory(Path(folder))
        try:
            yield
        finally:
            self._change_directory(before)

    def _change_directory(self, folder: Path) -> None:
        """Move in Python and let Tcl follow, as on Windows Tcl 8.6 refuses a path with an emoji."""
        with explaining_os_errors("enter", folder):
            os.chdir(folder)
        self.call_parent("cd", ".")

    @contextmanager
    def handling_signals(self) -> Iterator[None]:
        """Make what a signal handler raises, such as Ctrl-C, end the script.

        Otherwise Tcl drops one that comes just as a command begins, and a `catch` would go on.
        """

        def handle(number: int, frame: object) -> None:
            try:
                usual[number](number, frame)
            except BaseException as problem:
                if self._depth:
                    self._abort = self._abort or problem
                    self.stopping.set()
                raise

        handlers = {number: signal.getsignal(number) for number in SIGNALS}
        is_main = current_thread() is main_thread()
        usual: dict[int, Any] = {n: h for n, h in handlers.items() if callable(h) and is_main}
        try:
            for number in usual:
                signal.signal(number, handle)
            yield
        finally:
            for number, handler in usual.items():
                signal.signal(number, handler)

    def check_stop(self) -> None:
        """Raise `Stopped` if a stop has been requested."""
        if self.stopping.is_set():
            self.stopping.clear()
            raise Stopped

    def _trace(self, problem: ScriptError) -> str:
        """The part of a trace that is still to be given its location."""
        return "" if isinstance(problem, ScriptAbort) and problem.is_located else problem.trace

    def _run_command(self, *words: str) -> tuple[object, object]:
        """Run one of our commands, and return Tcl's options for `return` with the result.

        No exception may get out, as Tcl would lose its text.
        """
        try:
            if self._abort is not None:
                raise self._abort
            self.revision += 1
            result = self._dispatch(*words)
            self.check_stop()
        except BaseException as problem:
            if isinstance(problem, ScriptAbort) or not isinstance(problem, SimulatorError):
                self._end(problem)
            if isinstance(problem, ScriptError):
                return ("-errorinfo", problem.trace, "-errorcode", problem.code), problem.message
            return ("-errorcode", "NONE"), str(problem)
        finally:
            self.revision += 1
        if isinstance(result, TailCall):
            return "tail", result.words
        return "", "" if result is None else result

    def _poll(self) -> None:
        if self._depth and self.stopping.is_set():
            self.stopping.clear()
            self._end(Stopped())
        elif self._depth and self.is_stuck and self.is_stuck(took := monotonic() - self._entered):
            self._end(ScriptAbort(f"It had not ended after {took:.0f} s."))

    def _end(self, problem: BaseException) -> None:
        self._abort = self._abort or problem
        self._app.call("unwind")


def _with_location(trace: str, location: str, line: str) -> str:
    return f"{trace}\n    ({location} line {line})" if location else trace


def _source_of(*names: str) -> str:
    return "\n".join((files(__package__) / f"{name}.tcl").read_text("utf-8") for name in names)
