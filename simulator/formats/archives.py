"""Many small text files of one kind, whether they come alone, in a folder or in a zip."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath

from simulator.formats.files import failing_to, read_bytes, require_unpackable
from simulator.model.errors import SimulatorError, located


def holds_files(path: Path, suffix: str) -> bool:
    with failing_to("read", path):
        return path.is_dir() or path.suffix.lower() in (suffix, ".zip")


def members(path: Path, suffix: str) -> Iterator[tuple[PurePath, bytes]]:
    """The name and the contents of each file that has the suffix, in order of name."""

    def is_wanted(name: PurePath) -> bool:
        return name.suffix.lower() == suffix and not name.name.startswith(".")

    with failing_to("read", path):
        if path.suffix.lower() != ".zip" or path.is_dir():
            files = sorted(filter(is_wanted, path.rglob("*"))) if path.is_dir() else [path]
            yield from ((file, read_bytes(file)) for file in files)
            return
        try:
            with zipfile.ZipFile(path) as archive, located(path):
                require_unpackable(sum(member.file_size for member in archive.infolist()))
                for name in sorted(archive.namelist()):
                    if is_wanted(PurePath(name)):
                        yield PurePath(name), archive.read(name)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as problem:
            raise SimulatorError(f"{path}: This zip cannot be read ({problem}).") from None
