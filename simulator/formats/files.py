"""Reading and writing whole files, so that a failure is one message and loses nothing."""

import bz2
import gzip
import math
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer

from simulator.model.errors import SimulatorError, located
from simulator.model.memory import require_memory

MOST_UNPACKED = 2_000_000_000  # bytes
IMPLIED_SUFFIXES = ("", ".gz", ".Z", ".bz2", ".bz")
UNPACKERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".bz": bz2.open}
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
LFS_POINTER = b"version https://git-lfs"


@contextmanager
def failing_to(action: str, path: Path) -> Iterator[None]:
    """Turn the operating system's refusals into messages."""
    if "\0" in str(path):
        raise SimulatorError(f"Cannot {action} {str(path)!r}: that is not a file name.")
    try:
        yield
    except OSError as problem:
        raise SimulatorError(f"Cannot {action} {path}: {problem.strerror or problem}.") from None


def locate(path: Path) -> Path:
    """`path` or, if it is missing, the compressed file that its name implies."""
    with failing_to("read", path):
        candidates = (Path(f"{path}{suffix}") for suffix in IMPLIED_SUFFIXES)
        return next(filter(Path.exists, candidates), path)


def read_bytes(path: Path) -> bytes:
    """The contents of a file, unpacked if its name says that it is compressed."""
    path = locate(path)
    with failing_to("read", path):
        require_memory(f"Reading {path}", path.stat().st_size)
        if path.suffix == ".Z":
            raise SimulatorError(f"{path}: .Z files cannot be read. Unpack it with gunzip first.")
        if path.suffix in UNPACKERS:
            with located(path):
                return _unpacked(path)
        return path.read_bytes()


def read_text(path: Path) -> str:
    data = read_bytes(path)
    with located(path):
        return as_text(data)


def as_text(data: bytes) -> str:
    text = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf).best()
    if text is None:
        raise SimulatorError("This is not a text file.")
    return str(text)


def require_unpackable(size: int) -> None:
    if size > MOST_UNPACKED:
        raise SimulatorError(f"It unpacks to more than the limit of {MOST_UNPACKED / 1e9:g} GB.")
    require_memory("Unpacking it", size)


def _unpacked(path: Path) -> bytes:
    with UNPACKERS[path.suffix](path) as stream:
        try:
            require_unpackable(stream.seek(MOST_UNPACKED + 1))  # measures it, keeping nothing
            stream.seek(0)
            return bytes(stream.read())
        except (OSError, EOFError, zlib.error):
            pass
    if path.read_bytes().startswith(LFS_POINTER):
        raise SimulatorError("This is a Git LFS pointer, not the data. Fetch it: git lfs pull")
    raise SimulatorError(f"This is not a {path.suffix} file, or it is damaged or cut short.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only once it is completely written."""
    with _draft_of(path) as (draft, target):
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def require_writable(path: Path) -> None:
    """Fail now, rather than after the work whose result `path` is to hold."""
    with _draft_of(path) as (draft, _):
        draft.touch()


@contextmanager
def _draft_of(path: Path) -> Iterator[tuple[Path, Path]]:
    with failing_to("write", path):
        target = Path(os.path.realpath(path))  # a link stays a link
        if target.exists() and not target.is_file():
            raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        if not target.parent.is_dir():
            raise OSError("its folder does not exist")
        draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
