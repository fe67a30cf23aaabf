"""Reading and writing files, so that a failure gives one clear message and destroys no data."""

import bz2
import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from stat import S_ISDIR
from threading import Event
from types import ModuleType
from typing import Any, BinaryIO

from simulator.formats.locks import locked, remove_abandoned_temp_files
from simulator.formats.size_limit import read_within_limit
from simulator.formats.text_encoding import as_text
from simulator.model.errors import Cancelled, SimulatorError, located
from simulator.model.memory import require_memory

DEEPEST_NESTING = 200
IMPLIED_SUFFIXES = (".gz", ".Z", ".bz2", ".bz")
COMPRESSORS: dict[str, ModuleType] = {".gz": gzip, ".bz2": bz2, ".bz": bz2}
LFS_POINTER = b"version https://git-lfs"
NOT_IN_WINDOWS_NAMES = '<>:"|?*'
SAVE_WAIT, PROBE_WAIT = 10, 0.25  # seconds, for another writer to finish

_cancelled = ContextVar[Event | None]("cancelled", default=None)


@contextmanager
def explaining_os_errors(action: str, path: Path) -> Iterator[None]:
    """Turn an `OSError` into a `SimulatorError` that starts "Cannot ACTION PATH"."""
    if "\0" in str(path):
        raise SimulatorError(f"Cannot {action} {str(path)!r}: that is not a file name.")
    try:
        yield
    except OSError as problem:
        message = f"Cannot {action} {path}: {str(problem.strerror or problem).rstrip('.')}."
        if sys.platform == "win32" and isinstance(problem, PermissionError):
            message += " If another program, such as Excel, has it open, close it there."
        raise SimulatorError(message) from None


def locate(path: Path) -> Path:
    """Return `path` or, if it is missing, the compressed file that its name implies."""
    with explaining_os_errors("read", path):
        if path.exists():
            return path
        candidates = (Path(f"{path}{suffix}") for suffix in IMPLIED_SUFFIXES)
        return next(filter(Path.exists, candidates), path)


def read_bytes(path: Path) -> bytes:
    """Read a whole file, and decompress it if its name says that it is compressed."""
    path = locate(path)
    with _reading(path), _open(path) as stream:
        if path.suffix in COMPRESSORS:
            with located(path):
                return read_within_limit(stream)
        require_memory(f"Reading {path}", path.stat().st_size)
        return stream.read()


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a whole file as text, decompressing and decoding it."""
    data = read_bytes(path)
    with located(path):
        return as_text(data, encoding)


def open_for_reading(path: Path) -> BinaryIO:
    """Open a stream of what `read_bytes` returns. `read1` waits for no more than has arrived."""
    path = locate(path)
    with _reading(path):
        return io.BufferedReader(_ExplainedStream(_open(path), partial(_reading, path)))


def open_for_writing(path: Path, append: bool = False) -> BinaryIO:
    """Open a stream that compresses if the name says so. Such a file is whole only once closed."""
    with explaining_os_errors("write", path):
        stream = _open(path, "ab" if append else "wb")
    return io.BufferedWriter(_ExplainedStream(stream, partial(explaining_os_errors, "write", path)))


def write_bytes(path: Path, data: bytes, *, append: bool = False) -> None:
    """Write a whole file, compressed if its name says so, or add to its end."""
    if append or _is_device(path):
        with open_for_writing(path, append) as stream:
            stream.write(data)
        return
    compressor = _compressor(path)
    with replacing(path) as stream:
        stream.write(compressor.compress(data) if compressor else data)


def _is_device(path: Path) -> bool:
    """Return whether a path is like /dev/null or a named pipe, which cannot be replaced."""
    with explaining_os_errors("write", path):
        return path.is_char_device() or path.is_fifo()


def _compressor(path: Path) -> ModuleType | None:
    if path.suffix == ".Z":
        raise SimulatorError(f"{path}: .Z files are not supported. Use gunzip to unpack, or .gz.")
    return COMPRESSORS.get(path.suffix)


def _open(path: Path, mode: str = "rb") -> BinaryIO:
    stream: BinaryIO = (_compressor(path) or io).open(path, mode)
    return stream


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Explain errors as `explaining_os_errors` does, and also a file that will not decompress."""
    with explaining_os_errors("read", path):
        try:
            yield
        except (OSError, EOFError, zlib.error) as problem:
            if getattr(problem, "errno", None):  # the system's refusal, not the unpacker's
                raise
            cause = f"This is not a {path.suffix} file, or it is damaged or cut short."
            with path.open("rb") as stream:
                if stream.read(len(LFS_POINTER)) == LFS_POINTER:
                    cause = "This is a Git LFS pointer, not the data. Fetch it: git lfs pull"
            raise SimulatorError(f"{path}: {cause}") from None


class _ExplainedStream(io.RawIOBase):
    """A stream whose failures, however late they come, are turned into messages by `guard`."""

    def __init__(self, stream: Any, guard: Callable[[], AbstractContextManager[None]]) -> None:
        self._stream, self._guard = stream, guard

    def readable(self) -> bool:
        return bool(self._stream.readable())

    def writable(self) -> bool:
        return bool(self._stream.writable())

    def readinto(self, buffer: Any) -> int:
        with self._guard():
            return int(self._stream.readinto1(buffer))

    def write(self, data: Any) -> int:
        with self._guard():
            written = int(self._stream.write(data))
            self._stream.flush()
            return written

    def close(self) -> None:
        super().close()
        with self._guard():
            self._stream.close()


@contextmanager
def cancelled_by(event: Event) -> Iterator[None]:
    """Within this block, setting `event` makes a write by `replacing` raise `Cancelled`.

    The old file is then kept.
    """
    token = _cancelled.set(event)
    try:
        yield
    finally:
        _cancelled.reset(token)


class _CancellableWriter(io.BufferedWriter):
    """A writer that raises `Cancelled` once the event of `cancelled_by` is set."""

    def write(self, data: Any) -> int:
        self.raise_if_cancelled()
        return super().write(data)

    def raise_if_cancelled(self) -> None:
        """Raise `Cancelled` if the write has been cancelled."""
        if (event := _cancelled.get()) and event.is_set():
            raise Cancelled("The writing was cancelled.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write atomically: yield a new file that replaces `path` only once it is complete."""
    with write_lock(path) as temp_file, explaining_os_errors("write", path):
        with _CancellableWriter(io.FileIO(temp_file, "x")) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            stream.raise_if_cancelled()
        if (target := real_path(path)).exists():
            shutil.copymode(target, temp_file)
        temp_file.replace(target)


def require_writable(path: Path) -> None:
    """Refuse a path that cannot be written, before the work whose result it is to hold."""
    with write_lock(path, PROBE_WAIT) as temp_file, explaining_os_errors("write", path):
        remove_abandoned_temp_files(temp_file.parent)
        temp_file.write_bytes(b"\0")  # a full disk still has room for an empty file
        if (target := real_path(path)).exists():
            target.rename(target)  # Windows refuses this too if another program has it open.
        else:
            target.touch(exist_ok=False)  # Only the drive knows which names it allows.
            target.unlink()


@contextmanager
def write_lock(path: Path, wait: float = SAVE_WAIT, *, reentrant: bool = True) -> Iterator[Path]:
    """Lock `path` against other writers, and yield the name of a temporary file beside it."""
    with ExitStack() as stack:
        with explaining_os_errors("write", path):
            _require_replaceable(target := real_path(path))
            try:
                temp_file = stack.enter_context(locked(target, wait, reentrant=reentrant))
            except TimeoutError:
                raise OSError(
                    "another study or save is writing it. Let that finish, or choose another name"
                ) from None
        yield temp_file


def real_path(path: Path) -> Path:
    """Return the file that a write to `path` replaces, so that a symbolic link stays a link."""
    with explaining_os_errors("find", path):
        return Path(os.path.realpath(path))


def _require_replaceable(target: Path) -> None:
    if sys.platform == "win32" and set(target.name) & set(NOT_IN_WINDOWS_NAMES):
        raise OSError(f"Windows allows none of {NOT_IN_WINDOWS_NAMES} in a name. Choose another")
    if target.is_file():
        if os.access(target, os.W_OK):
            return
        raise OSError("it is read-only")
    if target.exists():
        raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
    with suppress(FileNotFoundError):  # `is_dir` would take a forbidden folder for a missing one.
        if S_ISDIR(target.parent.stat().st_mode):
            return
    raise OSError("its folder does not exist")
