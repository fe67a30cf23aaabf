"""What a report is made of. The template says how each kind of block looks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from markupsafe import Markup


@dataclass(frozen=True)
class Figure:
    drawing: Markup
    caption: str
    note: str = ""  # how to read it


@dataclass(frozen=True)
class Table:
    caption: str
    rows: Sequence[Sequence[str]]  # the first is the header


@dataclass(frozen=True)
class Facts:
    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Prose:
    markdown: str


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Check:
    passed: bool
    sentence: str
    expected: str


@dataclass(frozen=True)
class Question:
    kind: str
    markdown: str
    answer: str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence["Block"] = field(default_factory=list)


Block = Figure | Table | Facts | Prose | Note | Check | Question | Section
