"""Example sets from a file, or from a string."""

import math
from pathlib import Path

from simulator.formats.example_files import decode_examples, read_whole
from simulator.formats.example_parser import TextReader
from simulator.formats.files import locate, read_bytes
from simulator.model.examples import Defaults, ExampleSet


def read_examples(path: Path, name: str) -> ExampleSet:
    """The set in a file, which may be text or binary, and compressed."""
    path = locate(path)
    return decode_examples(read_bytes(path), name, str(path))


def parse_examples(text: str, name: str, source: str = "examples") -> ExampleSet:
    """The set that `text` describes. Messages call the text `source`."""
    return read_whole(TextReader(source, text), name, math.inf, Defaults())
