"""How the columns of a table became units. A project keeps it, to treat new rows alike."""

from dataclasses import dataclass
from enum import StrEnum


class Use(StrEnum):
    INPUT = "input"
    TARGET = "target"
    NAME = "name"  # it names the examples
    IGNORED = "ignored"


@dataclass(frozen=True)
class Column:
    """A category has a unit for each value. A number has one: (value − mean) / spread."""

    name: str
    use: Use
    categories: tuple[str, ...] = ()  # none for a number
    mean: float = 0.0
    spread: float = 1.0
    flags_missing: bool = False  # a further unit is 1 where the number is missing
    treatment: str = ""  # all this and its reason, in words

    @property
    def account(self) -> str:
        """`Input: 3 categories, a unit each`."""
        text = f"{self.use}: " * (self.use in (Use.INPUT, Use.TARGET)) + self.treatment
        return text[:1].upper() + text[1:]

    @property
    def units(self) -> tuple[str, ...]:
        if self.use is Use.TARGET:
            return self.categories or (self.name,)
        if self.categories:
            return tuple(f"{self.name}={category}" for category in self.categories)
        return (self.name, f"{self.name} missing")[: 1 + self.flags_missing]


@dataclass(frozen=True)
class Encoding:
    columns: tuple[Column, ...]

    def used_as(self, use: Use) -> list[Column]:
        return [column for column in self.columns if column.use is use]

    def units(self, use: Use) -> list[str]:
        return [unit for column in self.used_as(use) for unit in column.units]
