"""Opening what Lens accepts as a file name: a path, a pipe to a program or a Tcl channel."""

import os
from contextlib import closing, suppress
from pathlib import Path
from typing import Protocol

from simulator.formats import files
from simulator.lens.errors import AskTrust, NeedsTrust, ScriptError
from simulator.lens.tcl import Tcl
from simulator.model.errors import SimulatorError


class ByteSource(Protocol):
    """Anything that bytes can be read from as they arrive."""

    def read1(self) -> bytes: ...
    def close(self) -> None: ...


class ByteSink(Protocol):
    """Anything that bytes can be written to."""

    def write(self, data: bytes, /) -> object: ...
    def flush(self) -> None: ...
    def close(self) -> None: ...


class Files:
    """Reads and writes files for a script. An untrusted script may only read its own folder."""

    def __init__(self, tcl: Tcl, folder: Path | None, terminal: ByteSink | None) -> None:
        """Restrict the script to reading `folder`, or trust it if that is None.

        `terminal` stands in for the standard output.
        """
        self._tcl, self._terminal = tcl, terminal
        self._folder = folder and folder.resolve()
        self.ask_trust: AskTrust | None = None

    @property
    def is_trusted(self) -> bool:
        """Whether the script may do more than read its own folder."""
        return self._folder is None

    @property
    def is_redirected(self) -> bool:
        """Whether the script prints to the caller's `output` function, not standard output."""
        return self._terminal is not None

    def request_trust(self, wanted: str) -> bool:
        """Ask the user to trust an untrusted script, and return whether it is now trusted.

        `wanted` says what the script wants to do. Without an `ask_trust` callback, nobody is asked.
        """
        if not self.is_trusted and self.ask_trust and self.ask_trust(wanted):
            self._folder = None
            self._tcl.call_parent("trust")
        return self.is_trusted

    def require_trust(self, wanted: str) -> None:
        """Raise `NeedsTrust` unless the script is trusted, or the user agrees to trust it now."""
        if not self.request_trust(wanted):
            raise NeedsTrust(wanted)

    def readable_path(self, path: str | Path) -> Path:
        """Resolve a path, and require trust if it leads outside the script's folder."""
        with files.explaining_os_errors("read", Path(path)):
            real = Path(os.path.realpath(_path(path)))
        if self._folder and not real.is_relative_to(self._folder):
            self.require_trust(f"read {real}, outside its folder")
        return real

    def path_to_read(self, name: str) -> Path:
        """Find the file that a name means, perhaps a compressed one, if the script may read it."""
        path = files.locate(_path(name))
        if not self.is_trusted:
            self.readable_path(path)
        return path

    def read(self, name: str) -> bytes:
        """Return the whole contents of a file, channel or program's output."""
        if not is_stream(name):
            return files.read_bytes(self.path_to_read(name))
        with closing(self.source(name)) as source:
            return b"".join(iter(source.read1, b""))

    def source(self, name: str) -> ByteSource:
        """Open a file, channel or program for reading."""
        if is_stream(name):
            if name == "-":
                self.require_trust("read the standard input")
            return self._channel(name, "r", standard="stdin")
        stream: ByteSource = files.open_for_reading(self.path_to_read(name))  # type: ignore[assignment]
        return stream

    def write(self, name: str, data: bytes, append: bool = False) -> None:
        """Write the whole contents of a file, or send them to a channel or program."""
        if is_stream(name):
            with closing(self.sink(name)) as sink:
                sink.write(data)
        else:
            files.write_bytes(self._path_to_write(name), data, append=append)

    def print(self, text: str) -> None:
        """Write text to the script's standard output."""
        if self._terminal:
            self._terminal.write(text.encode(errors="replace"))
        else:
            self._tcl.call("::tcl::chan::puts", "-nonewline", "stdout", text)

    def sink(self, name: str, append: bool = False) -> ByteSink:
        """Open a file, channel or program for writing."""
        if self._terminal and name in ("-", "-stdout", "-stderr"):
            return self._terminal
        if is_stream(name):
            return self._channel(name, "w", standard="stdout")
        return files.open_for_writing(self._path_to_write(name), append)

    def _path_to_write(self, name: str) -> Path:
        self.require_trust(f"write the file {name}")
        return _path(name)

    def _channel(self, name: str, mode: str, standard: str) -> "Channel":
        if name.startswith("-"):
            return Channel(self._tcl, name[1:] or standard)
        self.require_trust(f"run the program `{name[1:].strip()}`")
        return ProgramChannel(self._tcl, name, mode)


def is_stream(name: str) -> bool:
    """Whether a name means a program (`|command`) or a Tcl channel (`-name`), and not a file."""
    return name.startswith(("|", "-"))


def _path(name: str | Path) -> Path:
    """Expand a `~/` that a script wrote to the home folder."""
    is_home = isinstance(name, str) and name.partition("/")[0] == "~"
    return Path(name).expanduser() if is_home else Path(name)


class Channel:
    """A Tcl channel that the script has opened. It is read a line at a time, and left open."""

    def __init__(self, tcl: Tcl, name: str) -> None:
        self._tcl, self._name = tcl, name
        tcl.call("chan", "eof", name)  # refuses an unknown one

    def read1(self) -> bytes:
        """Read the next line."""
        return self._in_binary("::pdp::read_line", self._name).encode("latin-1")

    def write(self, data: bytes) -> None:
        """Write bytes, whatever the channel's encoding."""
        self._in_binary("chan", "puts", "-nonewline", self._name, data)

    def flush(self) -> None:
        """Send on whatever Tcl has buffered."""
        self._tcl.call("chan", "flush", self._name)

    def close(self) -> None:
        """Do nothing, as the channel is the script's to close."""

    def _in_binary(self, *words: object) -> str:
        return self._tcl.call("::pdp::in_binary", self._name, *words)


class ProgramChannel(Channel):
    """A pipe to or from a program, which a name such as `|sort` has started."""

    def __init__(self, tcl: Tcl, command: str, mode: str) -> None:
        super().__init__(tcl, tcl.call("open", command, f"{mode}b"))
        self._command, self._is_open, self._is_read = command, True, mode == "r"

    def read1(self) -> bytes:
        """Read the bytes that have arrived, and at their end check that the program succeeded."""
        data = self._tcl.call("::pdp::read_some", self._name) if self._is_open else ""
        if not data:
            self._finish()
        return data.encode("latin-1")

    def close(self) -> None:
        """Close the pipe, and raise an error if the program has failed."""
        if self._is_open and self._is_read:  # It may never end, so it is not waited for.
            with suppress(ScriptError):
                self._tcl.call("chan", "configure", self._name, "-blocking", False)
        self._finish()

    def _finish(self) -> None:
        if not self._is_open:
            return
        self._is_open = False
        try:
            self._tcl.call("chan", "close", self._name)
        except ScriptError as problem:
            if problem.code.startswith("CHILD"):
                raise SimulatorError(f"'{self._command}' failed: {problem.message}") from None
            if type(problem) is not ScriptError:
                raise
            self._tcl.call("puts", "stderr", problem.message)  # it only wrote to its stderr
